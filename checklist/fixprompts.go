package checklist

import "strings"

// FixPrompts are the system texts of the agents that plan and make a fix.
type FixPrompts struct {
	Plan, Edit string
}

// DefaultFixPrompts returns the built-in prompts, with a request for summaries in a language if one is named.
func DefaultFixPrompts(language string) FixPrompts {
	read := func(name string) string {
		data, _ := builtIn.ReadFile("prompts/" + name + ".md") // embedded, so it is there
		return strings.TrimSpace(string(data))
	}
	common := "\n\n" + read("fix-reading") + Prompts{}.In(language).Find
	return FixPrompts{Plan: read("fix-plan") + common, Edit: read("fix") + common}
}
