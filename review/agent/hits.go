package agent

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"reviewer/internal/text"
	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/view"
)

// What a hit's cost is made of. The cheapest hits are listed.
const (
	tierCost        = 8 // for tests, and twice for vendored and generated files
	proseCost       = 6
	unchangedCost   = 1 // for a file that the change leaves alone
	farCost         = 1 // for a folder of which the conversation holds nothing
	commentCost     = 3 // also for an import
	declarationGain = 4
	repeatCost      = 0.25 // for each earlier hit in the same file
)

// maxFilesLeftOut is how many files are named for the hits that a result has no room for.
const maxFilesLeftOut = 15

// fileCosts returns a function that rates how little a file is likely to matter to the conversation.
func (r reader) fileCosts() func(code.Place) float64 {
	near := map[string]bool{}
	for _, held := range r.seen.Paths() {
		near[strings.TrimSuffix(path.Dir(held), ".")] = true
	}
	return func(f code.Place) float64 {
		cost := tierCost * float64(f.Partition.Tier)
		if f.Partition.Family == code.ProseFamily {
			cost += proseCost
		}
		if r.change.Diff(f.Path) == nil {
			cost += unchangedCost
		}
		if !near[f.Folder] {
			cost += farCost
		}
		return cost
	}
}

// ranked returns hits with the most telling first. pattern is what found them, or nil if none declares what was sought.
func (r reader) ranked(hits []code.Hit, pattern *regexp.Regexp) []code.Hit {
	fileCost := r.fileCosts()
	costs := map[code.Hit]float64{}
	earlier := map[string]int{}
	var f *code.File
	for _, hit := range hits {
		if f == nil || f.Path != hit.Path {
			f, _ = r.change.Head.Peek(hit.Path) // the search has just read it
		}
		if f == nil {
			continue
		}
		costs[hit] = fileCost(f.Place)
		switch {
		case pattern != nil && declaresMatch(f, hit, pattern):
			costs[hit] -= declarationGain
		case f.Syntax != lang.PlainText && (f.IsComment(hit.Line) || f.Imports().Lines[hit.Line]):
			costs[hit] += commentCost
		default:
			costs[hit] += repeatCost * float64(earlier[hit.Path])
			earlier[hit.Path]++
		}
	}
	byCost := func(a, b code.Hit) int { return cmp.Compare(costs[a], costs[b]) }
	return slices.SortedStableFunc(slices.Values(hits), byCost)
}

// declaresMatch reports whether a hit declares a name that is, or is part of, what the pattern matched.
func declaresMatch(f *code.File, hit code.Hit, pattern *regexp.Regexp) bool {
	d := f.Declarations().At(hit.Line)
	if d == nil || d.Start != hit.Line {
		return false
	}
	return strings.Contains(pattern.FindString(hit.Text), d.Name) || pattern.MatchString(d.Name)
}

// renderHits lists the best hits under their files. A line that the conversation holds is given by number alone.
func (r reader) renderHits(hits []code.Hit, total int, pattern *regexp.Regexp) string {
	if total == 0 {
		return "No matches."
	}
	var listed, leftOut []code.Hit
	var fresh, held int
	for _, hit := range r.ranked(hits, pattern) {
		count := &fresh
		if r.seen.Has(hit.Path, hit.Line) {
			count = &held
		}
		*count++
		if *count <= maxHits {
			listed = append(listed, hit)
		} else {
			leftOut = append(leftOut, hit)
		}
	}
	var b strings.Builder
	for _, inFile := range byFile(listed) {
		fmt.Fprintf(&b, "## %s\n", view.Name(inFile[0].Path))
		for _, hit := range inFile {
			line := text.Clip(strings.TrimSpace(hit.Text), maxHitBytes)
			if r.seen.Has(hit.Path, hit.Line) {
				line = "(above)"
			}
			fmt.Fprintf(&b, "%d  %s\n", hit.Line, line)
			r.seen.AddHit(hit)
		}
	}
	if total > len(listed) {
		b.WriteString(describeRest(leftOut, total-len(listed), total >= code.MaxCounted))
	}
	return b.String()
}

// describeRest says how many matches are not listed, and in which files the best of them are.
func describeRest(leftOut []code.Hit, count int, mayBeMore bool) string {
	var b strings.Builder
	b.WriteString("(")
	if mayBeMore {
		b.WriteString("At least ")
	}
	fmt.Fprintf(&b, "%d more matches; narrow the pattern or the glob.", count)
	files := byFile(leftOut)
	separator := " They are in "
	for _, inFile := range files[:min(len(files), maxFilesLeftOut)] {
		fmt.Fprintf(&b, "%s%s (%d)", separator, view.Name(inFile[0].Path), len(inFile))
		separator = ", "
	}
	if len(files) > maxFilesLeftOut {
		fmt.Fprintf(&b, " and %d more files", len(files)-maxFilesLeftOut)
	}
	return b.String() + ")\n"
}

// byFile groups hits by file, each in order of line. A file stands where its first hit stood.
func byFile(hits []code.Hit) (files [][]code.Hit) {
	index := map[string]int{}
	for _, hit := range hits {
		if _, ok := index[hit.Path]; !ok {
			index[hit.Path] = len(files)
			files = append(files, nil)
		}
		files[index[hit.Path]] = append(files[index[hit.Path]], hit)
	}
	for _, inFile := range files {
		slices.SortFunc(inFile, func(a, b code.Hit) int { return a.Line - b.Line })
	}
	return files
}
