package redact

import (
	"slices"
	"strings"
)

// maxFileName is the most bytes that file systems allow in one name.
const maxFileName = 255

// TokensInNames returns the vendors' tokens in a text, also where they are only a part of a path, as in
// keys/old_TOKEN.json. It goes by form alone, and lists each token once.
func TokensInNames(text string) []string {
	var tokens []string
	tried := map[string]bool{}
	for start, end := range longRuns(text) {
		if run := text[start:end]; !tried[run] && hasGeneratedPart(run) {
			tried[run] = true
			tokens = append(tokens, tokensInPath(run)...)
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// tokensInPath puts each part of a name on a line of its own: most rules know only a token that stands alone.
func tokensInPath(path string) []string {
	var lines strings.Builder
	for name := range strings.SplitSeq(path, "/") {
		if len(name) < minToken || len(name) > maxFileName {
			continue
		}
		for _, start := range tokenStarts(name) {
			for end := start + minToken; end <= len(name); end++ {
				if end == len(name) || !alphanumericBytes[name[end]] {
					lines.WriteString(name[start:end] + "\n")
				}
			}
		}
	}
	s := &scanner{text: lines.String()}
	s.vendorTokens()
	var tokens []string
	for _, found := range s.spans {
		if found.kind != Assigned {
			tokens = append(tokens, s.text[found.start:found.end])
		}
	}
	return tokens
}

// tokenStarts returns the offsets at which a token may begin: the name's start, and each keyword after a sign.
func tokenStarts(name string) []int {
	lower := strings.ToLower(name)
	found := keywordsIn(lower)
	if len(found) == 0 {
		return nil
	}
	starts := []int{0}
	for i := 1; i < len(name); i++ {
		beginsHere := func(k keyword) bool { return strings.HasPrefix(lower[i:], k.text) }
		if !alphanumericBytes[name[i-1]] && slices.ContainsFunc(found, beginsHere) {
			starts = append(starts, i)
		}
	}
	return starts
}
