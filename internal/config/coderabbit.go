package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"reviewer/checklist"
	"reviewer/internal/text"
	"reviewer/review/result"
)

// CodeRabbitFiles are the names of CodeRabbit's settings, in the order that they are looked for.
var CodeRabbitFiles = []string{".coderabbit.yaml", ".coderabbit.yml", "coderabbit.yaml", "coderabbit.yml"}

var (
	oneOf   = regexp.MustCompile(`@\([^()]*\)`)
	extGlob = regexp.MustCompile(`[!+?*@]\(`)
)

// A rabbit turns CodeRabbit's settings into ours.
type rabbit struct {
	*yamlFile
	Settings
}

// decodeCodeRabbit returns the settings that a file of CodeRabbit's stands for, and records what it leaves out.
func (c *Config) decodeCodeRabbit(name string, data []byte) (Settings, error) {
	file, root, err := parseYAML(name, data)
	if err != nil {
		return Settings{}, err
	}
	r := &rabbit{yamlFile: file}
	r.level(root, true)
	if c.Ignored = r.ignored; len(r.ignored) > 0 {
		const maxListedBytes = 1500
		c.Notes = append(c.Notes, name+": not supported, and so ignored: "+text.Clip(strings.Join(r.ignored, ", "), maxListedBytes))
	}
	return r.Settings, r.err
}

// level reads the top of the file or its reviews table. People put the same keys at either.
func (r *rabbit) level(table yamlValue, top bool) {
	for key, v := range r.members(table) {
		switch {
		case key == "reviews" && top:
			r.level(v, false)
		case key == "language":
			if tag, err := language.Parse(r.text(v)); err == nil {
				r.Run.Language = tag.String()
			} else {
				r.ignoreValue(v)
			}
		case key == "tone_instructions":
			r.Run.Tone = r.text(v)
		case key == "profile" && slices.Contains(profiles, fold(r.text(v))):
			r.Run.Profile = fold(r.text(v))
		case key == "profile":
			r.ignoreValue(v)
		case key == "path_filters":
			r.filters(v)
		case key == "path_instructions":
			for _, entry := range r.list(v) {
				r.pathInstructions(entry)
			}
		case key == "pre_merge_checks":
			for _, entry := range r.list(r.fields(v, "custom_checks")["custom_checks"]) {
				r.customCheck(entry)
			}
		default:
			r.ignore(v.field)
		}
	}
}

// filters keeps CodeRabbit's meaning: one pattern without ! makes the list an allow-list.
func (r *rabbit) filters(list yamlValue) {
	for _, entry := range r.list(list) {
		pattern, excludes := strings.CutPrefix(r.text(entry), "!")
		switch glob := r.glob(entry, pattern); {
		case glob == "":
		case excludes:
			r.Run.Exclude = append(r.Run.Exclude, glob)
		default:
			r.Run.Include = append(r.Run.Include, glob)
		}
	}
}

// glob returns a pattern in our syntax, or "" if it has none.
func (r *rabbit) glob(at yamlValue, pattern string) string {
	glob := oneOf.ReplaceAllStringFunc(strings.TrimSpace(pattern), strings.NewReplacer("@(", "{", "|", ",", ")", "}").Replace)
	if extGlob.MatchString(glob) || strings.HasPrefix(glob, "!") {
		r.ignoreValue(at)
		return ""
	}
	if err := checklist.CheckGlobs([]string{glob}); err != nil {
		r.fail(at, "is "+err.Error(), globHint)
	}
	return glob
}

func (r *rabbit) pathInstructions(entry yamlValue) {
	fields := r.fields(entry, "path", "instructions")
	pattern, instructions := r.text(fields["path"]), r.text(fields["instructions"])
	if pattern == "" || instructions == "" {
		r.fail(entry, "needs both path and instructions", "add the one that is missing, or delete the entry")
	} else if glob := r.glob(fields["path"], pattern); glob != "" {
		r.instruct("path_instructions", []string{glob}, instructions)
	}
}

func (r *rabbit) instruct(kind string, paths []string, instructions string) {
	if r.Instructions == nil {
		r.Instructions = map[string]Instructions{}
	}
	r.Instructions[fmt.Sprintf("coderabbit-%04d", len(r.Instructions)+1)] = Instructions{paths, instructions, r.name + " (" + kind + ")"}
}

func (r *rabbit) customCheck(entry yamlValue) {
	fields := r.fields(entry, "name", "mode", "command", "instructions")
	name, mode := text.OneLine(r.text(fields["name"])), cmp.Or(fold(r.text(fields["mode"])), result.GateWarning)
	command, instructions := r.text(fields["command"]), r.text(fields["instructions"])
	severity, known := map[string]result.Severity{result.GateError: result.Major, result.GateWarning: result.Minor}[mode]
	switch {
	case mode == "off" || mode == "false": // YAML 1.1 writers turn off into false
		return
	case !known:
		r.fail(fields["mode"], fmt.Sprintf("cannot be %q", mode), "use one of: error, warning, off")
	case command == "" && instructions == "":
		r.fail(entry, "needs instructions or a command", "add one of them, or set mode: off")
	}
	if instructions != "" {
		r.instruct("check "+name, nil, instructions+"\nA breach of this is at least "+string(severity)+".")
	}
	if command != "" {
		gate := Gate{Name: name, Command: command, Mode: mode}
		_ = gate.tidy(r.Gates, func(_ []string, cause, hint string) error { r.fail(entry, cause, hint); return r.err }) // fail keeps it
		r.Gates = append(r.Gates, gate)
	}
}
