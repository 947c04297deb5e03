package fix

import (
	"context"
	"fmt"
	"strings"

	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/result"
	"reviewer/review/view"
)

const (
	relatedBytes = 4000
	// roomyBytes is the room in a model's window from which a file's surroundings are shown generously.
	roomyBytes = 32 << 10
)

// describeFinding renders a finding with its code, and notes that code as seen.
func (w *workspace) describeFinding(ctx context.Context, f result.Finding, room int) (string, error) {
	whole, err := w.view.Listing(f.File)
	if err != nil {
		return "", err
	}
	reach := view.Reach{File: 150, Function: 80, Margin: 20}
	if room < roomyBytes {
		reach = view.Reach{Function: 30, Margin: 8}
	}
	place := whole.PlaceAt(f.Line)
	place.EndRow = max(place.EndRow, whole.PlaceAt(f.EndLine).EndRow)
	around := w.view.Around(place, reach)
	w.seen.Add(around)
	query := evidence.Query{Bytes: min(relatedBytes, room/8)}
	if around.LastLine() > 0 { // else the file is gone
		query.Spans = []code.Span{{Path: f.File, Start: f.Line, End: f.EndLine}}
	}
	related, err := w.view.Related(ctx, query, w.seen)
	return "<code>\n" + w.view.Heading(f.File) + around.String() + "</code>\n" + related + statement(f) +
		section("A fix for this was undone, because a check then failed", w.task.gateFailure), err
}

func statement(f result.Finding) string {
	s := section(fmt.Sprintf("The finding, at %s:%d", view.Name(f.File), f.Line), text.OneLine(f.Title)+"\n"+f.Rationale)
	confirmation := f.Judgement
	for _, e := range f.Evidence {
		confirmation += fmt.Sprintf("\n%s:%d: %s", view.Name(e.File), e.Line, e.Quote)
	}
	s += section("What the judge made of it", confirmation) + section("Suggestion", f.Suggestion)
	var others []string
	for _, place := range f.OtherPlaces {
		others = append(others, fmt.Sprintf("%s:%d", view.Name(place.File), place.Line))
	}
	s += section("The same cause shows at", strings.Join(others, "\n"))
	if r := f.Replacement; r != nil {
		s += section("The reviewer would replace", "-"+strings.Join(r.Old, "\n-")+"\n+"+strings.Join(r.New, "\n+"))
	}
	return s
}

// section quotes untrusted prose under a heading, or is empty if that is.
func section(heading, prose string) string {
	if strings.TrimSpace(prose) == "" {
		return ""
	}
	return "\n# " + heading + "\n" + view.Quoted(redact.Mask(prose))
}
