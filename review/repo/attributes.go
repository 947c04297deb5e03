package repo

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// An attributeRule is one line of a .gitattributes file.
type attributeRule struct {
	pattern string   // or "[attr]NAME", which defines a macro
	states  []string // "name", "-name", "!name" or "name=value"
}

// maxMacroSteps bounds the macros expanded for one rule, since they may refer to each other.
const maxMacroSteps = 16

// Attribute returns a git attribute of the file at path, by this snapshot's .gitattributes files alone.
// An attribute that is set is "true", and one that is unset "false".
func (s *Snapshot) Attribute(path, name string) (value string, ok bool) {
	for end := len(path); end >= 0; {
		end = strings.LastIndexByte(path[:end], '/')
		dir, rest := path[:end+1], path[end+1:]
		for _, rule := range slices.Backward(s.attributeRules(dir)) {
			steps := maxMacroSteps
			if state := s.stateOf(name, rule.states, &steps); state != "" && rule.matches(rest) {
				return attributeValue(state)
			}
		}
	}
	return "", false
}

// stateOf returns the last of states that concerns name, looking into macros, or "".
func (s *Snapshot) stateOf(name string, states []string, steps *int) string {
	for _, state := range slices.Backward(states) {
		if key, _, _ := strings.Cut(strings.TrimLeft(state, "-!"), "="); key == name {
			return state
		}
		if macro := s.macros()[state]; macro != nil && *steps > 0 {
			*steps--
			if found := s.stateOf(name, macro, steps); found != "" {
				return found
			}
		}
	}
	return ""
}

// readMacros returns git's built-in macro and those of the top folder, the only one that may define any.
func (s *Snapshot) readMacros() map[string][]string {
	macros := map[string][]string{"binary": {"-diff", "-merge", "-text"}}
	for _, rule := range s.attributeRules("") {
		if name, ok := strings.CutPrefix(rule.pattern, "[attr]"); ok {
			macros[name] = rule.states
		}
	}
	return macros
}

func attributeValue(state string) (value string, ok bool) {
	switch state[0] {
	case '!':
		return "", false
	case '-':
		return "false", true
	}
	if _, value, ok := strings.Cut(state, "="); ok {
		return value, true
	}
	return "true", true
}

// matches takes a path relative to the rule's folder.
func (r attributeRule) matches(file string) bool {
	if strings.HasPrefix(r.pattern, "[attr]") || strings.HasSuffix(r.pattern, "/") {
		return false
	}
	if !strings.Contains(r.pattern, "/") {
		file = path.Base(file)
	}
	pattern := strings.TrimPrefix(r.pattern, "/")
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*" // for git, what is inside a folder and not a file of the folder's name
	}
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "{", `\{`), "}", `\}`) // git has no alternatives
	return doublestar.MatchUnvalidated(pattern, file)
}

// attributeRules returns the rules of one folder, which is "" or ends with a slash.
// Like git, it takes a file that is a symlink or unreadable to have none.
func (s *Snapshot) attributeRules(dir string) []attributeRule {
	if cached, ok := s.attributes.Load(dir); ok {
		return cached.([]attributeRule)
	}
	var rules []attributeRule
	if e, err := s.Entry(dir + ".gitattributes"); err == nil && e.Mode != Symlink {
		data, _ := s.Read(e.Path)
		rules = parseAttributes(string(data))
	}
	s.attributes.Store(dir, rules)
	return rules
}

func parseAttributes(text string) []attributeRule {
	var rules []attributeRule
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		fields := strings.Fields(line)
		rule := attributeRule{fields[0], fields[1:]}
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			rule.pattern, _ = strconv.Unquote(quoted)
			rule.states = strings.Fields(line[len(quoted):])
		}
		rule.pattern = strings.ReplaceAll(rule.pattern, "[[:space:]]", "[ \t]") // how git-lfs writes a space
		rules = append(rules, rule)
	}
	return rules
}
