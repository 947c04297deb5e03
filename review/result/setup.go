package result

// Setup is all that shaped a review beside the change. A later run reuses its work only under the same Setup.
type Setup struct {
	Model     string `json:"model"`
	Judge     string `json:"judge"` // "" without judging
	Depth     string `json:"depth"`
	Prompts   string `json:"prompts"` // this and the rest are digests
	Checklist string `json:"checklist"`
	Rules     string `json:"rules"`
}

// Differences names the parts in which two setups differ.
func (s Setup) Differences(other Setup) []string {
	var names []string
	for _, part := range []struct{ name, a, b string }{
		{"model", s.Model, other.Model},
		{"judging", s.Judge, other.Judge},
		{"depth", s.Depth, other.Depth},
		{"prompts", s.Prompts, other.Prompts},
		{"checklist", s.Checklist, other.Checklist},
		{"rules", s.Rules, other.Rules},
	} {
		if part.a != part.b {
			names = append(names, part.name)
		}
	}
	return names
}
