package checklist

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"
)

// Prompts are the system texts of the three roles.
type Prompts struct {
	Find, Verify, Rule string
}

// DefaultPrompts returns the built-in prompts.
func DefaultPrompts() Prompts {
	read := func(name string) string {
		data, _ := builtIn.ReadFile("prompts/" + name + ".md") // embedded, so it is there
		return strings.TrimSpace(string(data))
	}
	return Prompts{Find: read("find"), Verify: read("verify"), Rule: read("rule")}
}

// In returns the prompts with a request for answers in a language, given as a tag such as "ru" or by name.
func (p Prompts) In(name string) Prompts {
	if name == "" {
		return p
	}
	if tag, err := language.Parse(name); err == nil {
		name = display.English.Tags().Name(tag) + " (" + name + ")"
	}
	request := "\n\nWrite titles, rationales, suggestions, reasons and summaries in " + name +
		". Leave code, quotes, paths and the fixed values of fields as they are."
	return Prompts{Find: p.Find + request, Verify: p.Verify + request, Rule: p.Rule + request}
}
