package precheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// A syntax is a format that can be parsed exactly.
type syntax struct {
	name  string
	parse func(text string) (line int, fault string) // fault is empty for valid text
}

var syntaxes = map[string]syntax{
	".go":   {"Go", parseGo},
	".json": {"JSON", parseJSON},
	".toml": {"TOML", parseTOML},
	".yaml": {"YAML", parseYAML},
	".yml":  {"YAML", parseYAML},
}

var (
	// Files whose readers allow comments and trailing commas.
	lenientJSON = lazyPattern(`(?i)(^|/)(\.vscode/|\.devcontainer|\.zed/|\.config/|[^/]*(tsconfig|jsconfig|appsettings|` +
		`launchsettings|eslintrc|babelrc|oxlintrc|tslint|typedoc|cspell|api-extractor|language-configuration)[^/]*$|` +
		`(deno|turbo|nx|rush|biome|renovate|devcontainer|settings)\.json$)`)
	// Tags of Go, Jinja, ERB and Maven templates, but not the ${{ }} of GitHub Actions, which is plain YAML.
	templateTag = lazyPattern(`(?m)(^|[^$])\{\{[-. ]*[\w.$#/]|\{%|<%|[:=] *@[\w.-]+@|^\s*[%$]\{|["=]:? \$\{\w`)
	goTemplate  = lazyPattern(`\{\{-? ?(\.|range |if |end)|//go:build ignore`)
	jsonComment = lazyPattern(`(?m)(^|\s)/[/*]`)
)

// maxParsedBytes bounds a file that is parsed, since a syntax tree takes many times its size.
const maxParsedBytes = 8 << 20

// brokenSyntax reports files that no longer parse, or are new and do not.
func brokenSyntax(_ context.Context, in Input) ([]result.Finding, error) {
	var findings []result.Finding
	for _, d := range in.Diffs {
		format, known := syntaxes[code.Extension(d.Path)]
		if !known || d.After == nil || len(d.After.Raw()) == 0 || d.New.Mode == repo.Symlink || isFixture(d.Path) {
			continue
		}
		if d.After.Size > maxParsedBytes || d.Before != nil && d.Before.Size > maxParsedBytes {
			continue
		}
		text := rawText(d.After)
		line, fault := format.parse(text)
		if fault == "" || isDialect(d, format, text) || len(addedMarkers(d)) > 0 {
			continue
		}
		if d.Before != nil && len(d.Before.Raw()) > 0 {
			if _, earlier := format.parse(rawText(d.Before)); earlier != "" {
				continue
			}
		}
		if strings.Join(d.After.Lines(), "\n")+"\n" != text {
			fault, _, _ = strings.Cut(fault, ", found ") // Go's parser quotes the literal it met, which may be a secret
		}
		findings = append(findings, placed(result.Finding{
			Severity:   result.Blocker,
			Title:      "File is not valid " + format.name,
			Rationale:  "Whatever loads the file fails, because the parser stops at or near this line: " + fault + ".",
			Suggestion: "Correct the syntax.",
		}, cite(d.After, min(max(line, 1), len(d.After.Raw())))))
	}
	return findings, nil
}

// isDialect reports whether a file is a template or a looser variant of its format, and so not meant to parse.
func isDialect(d *code.Diff, format syntax, text string) bool {
	switch {
	case format.name == "Go":
		return d.Before == nil && goTemplate().MatchString(text)
	case format.name != "JSON":
	case lenientJSON().MatchString(d.Path):
		return true
	case d.Before == nil && code.Stem(d.Path) != "package":
		if jsonLines := json.Valid([]byte(d.After.Raw()[0])); jsonLines || jsonComment().MatchString(text) {
			return true
		}
	}
	// Tags that the file held while it still parsed are inside strings, and excuse nothing unless the change adds one.
	for _, line := range addedLines(d) {
		if templateTag().MatchString(line) {
			return true
		}
	}
	return false
}

func parseGo(text string) (line int, fault string) {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return strings.Count(text[:list[0].Pos.Offset], "\n") + 1, list[0].Msg // Pos.Line obeys //line directives
	}
	return 0, ""
}

func parseJSON(text string) (line int, fault string) {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return strings.Count(text[:bad.Offset-1], "\n") + 1, bad.Error()
	}
	return 0, ""
}

func parseTOML(text string) (line int, fault string) {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if err == nil {
		return 0, ""
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = bad.Position()
	}
	return line, strings.TrimPrefix(err.Error(), "toml: ")
}

// parseYAML reads every document as nodes, which accepts any tag and expands no alias.
func parseYAML(text string) (line int, fault string) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var err error
	for err == nil {
		err = decoder.Decode(new(yaml.Node))
	}
	if errors.Is(err, io.EOF) || strings.Contains(err.Error(), "incompatible YAML document") { // %YAML 1.2
		return 0, ""
	}
	fault = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(fault, "line %d:", &line); err == nil {
		_, fault, _ = strings.Cut(fault, ": ")
	}
	return line, fault
}
