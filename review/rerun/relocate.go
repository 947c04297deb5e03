package rerun

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"reviewer/review/account"
	"reviewer/review/judge"
	"reviewer/review/lang"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// relocate finds the code of a finding from another run, in the file that it names or, if the code has moved, in one
// that search gives.
func relocate(change *view.Change, f result.Finding, search view.Search) (view.Place, bool) {
	if place, ok := locateIn(change, f, f.File); ok {
		return place, true
	}
	fileIsGone := !exists(change, f.File)
	if !fileIsGone && f.Within == "" {
		return view.Place{}, false
	}
	for _, path := range search(f.Quote) {
		if place, ok := locateIn(change, f, path); ok && (fileIsGone || change.Within(path, place.Line) == f.Within) {
			return place, true
		}
	}
	return view.Place{}, false
}

// exists reports whether the head has a file, be it readable or not.
func exists(change *view.Change, path string) bool {
	_, err := change.Head.File(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// locateIn picks, of the places with the finding's quote, the one whose neighbours are most alike, then the nearest.
// An equal line in another function is other code.
func locateIn(change *view.Change, f result.Finding, path string) (view.Place, bool) {
	whole, _ := change.Listing(path) // a file with no text has no rows
	places := whole.Occurrences(f.Quote, f.Placement == result.OldSide)
	elsewhere := func(p view.Place) bool { return change.Within(path, p.Line) != f.Within }
	if slices.ContainsFunc(places, elsewhere) {
		if _, stillDeclared := declaration(change, path, f.Within); stillDeclared {
			places = slices.DeleteFunc(places, elsewhere)
		}
	}
	if len(places) == 0 {
		return view.Place{}, false
	}
	distance := func(p view.Place) int { return max(p.Line-f.Line, f.Line-p.Line) }
	return slices.MinFunc(places, func(a, b view.Place) int {
		return cmp.Or(likeness(f, whole, b)-likeness(f, whole, a), distance(a)-distance(b))
	}), true
}

// likeness counts the rows of a finding's excerpt that stand the same around place.
func likeness(f result.Finding, whole view.Listing, place view.Place) (same int) {
	own := slices.IndexFunc(f.Code, func(line result.CodeLine) bool {
		return line.Line == cmp.Or(f.OldLine, f.Line) && (view.Mark(line.Mark) == view.Removed) == (f.OldLine > 0)
	})
	for i, line := range f.Code {
		row := place.Row + i - own
		if row >= 0 && row < len(whole.Rows) && source.Plain(whole.Rows[row].AsContext().Text) == line.Text {
			same++
		}
	}
	return same
}

func declaration(change *view.Change, path, name string) (lang.Symbol, bool) {
	if file, err := change.Head.File(path); err == nil {
		for _, symbol := range file.Outline() {
			if symbol.Name == name {
				return symbol, true
			}
		}
	}
	return lang.Symbol{}, false
}

// moveTo puts a claim at the place where its code stands now, with its extent and its evidence.
func moveTo(claim *judge.Claim, change *view.Change, place view.Place) {
	from := claim.File
	offset := place.Line - claim.Line
	extent := claim.EndLine - claim.Line
	claim.PutAt(place)
	whole, _ := change.Listing(place.Path) // it was placed there
	claim.EndLine = max(claim.EndLine, min(claim.Line+extent, whole.LastLine()))
	claim.Evidence = slices.Clone(claim.Evidence)
	for i, e := range claim.Evidence {
		if e.File == from {
			claim.Evidence[i].File = place.Path
			claim.Evidence[i].Line = e.Line + offset
		}
	}
	claim.Evidence = judge.Cited(change, claim.Evidence)
}

// basisOf digests the code that a verdict rests on: the function around the claim, and around each line of evidence,
// with the definitions and imports that they use.
func basisOf(change *view.Change, claim *judge.Claim) string {
	const margin = 2 // outside functions
	var parts []string
	for _, e := range append([]result.Evidence{{File: claim.File, Line: claim.Line}}, claim.Evidence...) {
		whole, err := change.Listing(e.File)
		if err != nil || e.OldSide {
			parts = append(parts, e.Quote)
			continue
		}
		file, _ := change.Head.File(e.File) // nil for a deleted file
		around, ok := account.FunctionAt(file, e.Line)
		if !ok {
			around = lang.Symbol{Start: e.Line - margin, End: e.Line + margin}
		}
		for _, row := range whole.Rows[whole.IndexOf(around.Start):whole.IndexOf(around.End+1)] {
			parts = append(parts, account.RowKey(row, nil, file))
		}
		if file != nil && !claim.Mechanical {
			parts = append(parts, change.Bases.Of(file, around.Start, around.End))
		}
	}
	return result.Digest(parts...)
}

// RecordTrail records what a later run needs to recognise a claim's code.
func RecordTrail(claim *judge.Claim, change *view.Change) {
	if claim.Place.Path != "" {
		claim.Within = change.Within(claim.File, claim.Line)
		claim.SecretCheck = secretCheck(change, claim.Place)
		claim.Basis = cmp.Or(claim.Basis, basisOf(change, claim))
	}
}
