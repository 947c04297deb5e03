package evidence

import (
	"slices"

	"reviewer/review/code"
	"reviewer/review/lang"
)

const (
	thinLines    = 3 // of code in the body of a thin wrapper
	maxWrappers  = 3 // followed, one behind the other
	behindWeight = 0.8
)

// followWrapper offers what d calls, if d does little else. What decides its behaviour is then one step further on.
func (c *collector) followWrapper(d *code.Declaration, score float64, steps int) {
	if steps == 0 || score < minScore || !isThin(d) {
		return
	}
	for _, line := range d.File.LinesBetween(d.SignatureEnd(), d.End) {
		for r := range referencesOn(d.File, line) {
			if !r.call {
				continue
			}
			for _, m := range c.resolve(r) {
				if m.Kind == lang.Function && m.Declaration != d && d.File.IsUnmasked(d.Name, d.Start) {
					behind := score * behindWeight * m.certainty
					c.offerDefinition(m.Declaration, behind, "defines "+m.Name)
					c.followWrapper(m.Declaration, behind, steps-1)
				}
			}
		}
	}
}

func isThin(d *code.Declaration) bool {
	if d.Kind != lang.Function || d.Length() > wholeLines {
		return false
	}
	body := slices.DeleteFunc(d.File.LinesBetween(d.SignatureEnd()+1, d.End-1), func(line int) bool {
		return d.File.IsComment(line) || !d.File.HoldsCode(line)
	})
	return len(body) <= thinLines
}
