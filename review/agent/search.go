package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"reviewer/review/code"
	"reviewer/review/view"
)

// Bounds of one search result.
const (
	maxHits            = 20  // that the conversation does not hold yet
	maxSoughtInFile    = 100 // so that one file cannot end a search
	maxHitBytes        = 160
	maxDefinitions     = 4
	maxDefinitionLines = 60
)

func (r reader) grep(ctx context.Context, a struct{ Pattern, Glob string }, _ int) (string, error) {
	if a.Pattern == "" {
		return "", errors.New("pattern is required")
	}
	pattern, err := regexp.Compile(a.Pattern)
	note := ""
	if err != nil {
		// Most broken patterns are plain code, such as "Load(".
		pattern = regexp.MustCompile(regexp.QuoteMeta(a.Pattern))
		note = "(That is no valid RE2, so it was searched as plain text.)\n"
	}
	hits, total, err := r.change.Head.GrepInOrder(ctx, code.Search{
		Pattern: pattern, Glob: a.Glob, Cost: r.fileCosts(), Limit: code.MaxCounted, PerFile: maxSoughtInFile,
	})
	return note + r.renderSearch(hits, total, pattern, a.Glob), err
}

func (r reader) findSymbol(ctx context.Context, a struct{ Name string }, room int) (string, error) {
	parts := strings.FieldsFunc(a.Name, func(r rune) bool { return strings.ContainsRune(".:#() ", r) })
	if len(parts) == 0 {
		return "", errors.New("name is required")
	}
	name := parts[len(parts)-1]
	definitions, err := r.change.Head.Definitions(ctx, name)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for i, d := range definitions[:min(len(definitions), maxHits)] {
		fmt.Fprintf(&b, "## %s:%d defines it\n", view.Name(d.Path), d.Start)
		if whole, err := r.change.Listing(d.Path); err == nil && i < maxDefinitions {
			span := spanArguments{Start: d.Start, End: min(d.End, d.Start+maxDefinitionLines)}
			b.WriteString(read(whole, span, r.seen, room/2/min(len(definitions), maxDefinitions)))
		}
	}
	if len(definitions) >= code.MaxCounted {
		fmt.Fprintf(&b, "(At least %d more definitions; grep with a glob to narrow them.)\n", len(definitions)-maxHits)
	}
	if len(definitions) == 0 {
		where := "the repository"
		if r.change.Head.Unsearched("") > 0 {
			where = "the files that were searched"
		}
		fmt.Fprintf(&b, "No definition was found in %s.\n", where)
	}
	hits, total, err := r.change.Head.Uses(ctx, name, code.MaxCounted)
	return b.String() + "Uses:\n" + r.renderSearch(hits, total, nil, ""), err
}

// renderSearch is renderHits with a warning if the search could not cover every file under its glob.
func (r reader) renderSearch(hits []code.Hit, total int, pattern *regexp.Regexp, glob string) string {
	unsearched := r.change.Head.Unsearched(glob)
	if unsearched == 0 {
		return r.renderHits(hits, total, pattern)
	}
	warning := fmt.Sprintf("(The search is incomplete: this partial clone lacks %d of the files. Any of them may match. "+
		"read_file can still read them.)\n", unsearched)
	if total == 0 {
		return warning
	}
	return r.renderHits(hits, total, pattern) + warning
}
