package code

import (
	"math"
	"strings"
)

// maxSharers is how many lines of a file may use a name before it links nothing in particular.
const maxSharers = 24

// followSharedState offers other code in the subject's file that uses the same fields, variables and methods.
func (g *gathering) followSharedState(s *subject) {
	if s.file == nil {
		return
	}
	followed := map[reference]bool{}
	for _, m := range s.mentions {
		key, local := reference{name: m.name}, g.isLocal(m.reference)
		if local {
			key.within = m.within
		}
		if followed[key] || m.weight <= contextWeight || m.file != s.file && local || s.file.imports().byWord[m.name] != "" {
			continue
		}
		followed[key] = true
		first, last := 1, s.file.lineCount()
		if local && m.within != nil {
			first, last = m.within.Start, m.within.End
		}
		uses := sharers(s.file, m.reference, first, last)
		weight := m.weight * distinctive(m.name, 0.7, 0.5) / math.Sqrt(max(1, float64(len(uses))/4))
		if _, library := s.file.imports().byWord[m.qualifier]; library || m.call && m.qualifier == "" {
			weight /= 2
		}
		g.offerUses(uses, weight, "also uses "+m.name)
	}
}

// followFunctions offers the stretches of a long function that lie just beyond what is shown of it.
func (g *gathering) followFunctions(s *subject) {
	for _, touched := range s.impacts() {
		if touched.Kind != Function {
			continue
		}
		f, why := s.file, "more of the changed function"
		for line := touched.Start + 1; line < touched.End; line++ {
			// What runs before a change sets its conditions, and so counts for more than what runs after it.
			switch {
			case g.shown.has(f.Path, line):
			case g.shown.has(f.Path, line+1):
				span := Span{f.Path, max(touched.Start, line-openingLines+1), line}
				g.offer(lead{file: f, line: line, full: span, brief: span, why: why}, 0.45)
			case g.shown.has(f.Path, line-1) && line-1 > touched.Start:
				span := Span{f.Path, line, min(touched.End, line+openingLines-1)}
				g.offer(lead{file: f, line: line, full: span, brief: span, why: why}, 0.35)
			}
		}
	}
}

// isLocal reports whether r is a variable of the function that it stands in.
func (g *gathering) isLocal(r reference) bool {
	return r.qualifier == "" && !r.call && len(g.resolve(r)) == 0
}

// sharers returns the uses of r's name between two lines of f, or none if there are too many. Writes count for most.
func sharers(f *File, r reference, first, last int) (uses []use) {
	from, to := f.offsets(first, last)
	for i := range occurrences(f.code()[from:to], r.name) {
		u := use{f.referenceAt(from+i, r.name), f.lineAt(from + i), 0.7}
		if f.declares(r.name, u.line) || f.imports().lines[u.line] || (u.qualifier == "") != (r.qualifier == "") && !f.lang.implicitSelf {
			continue
		}
		if u.qualifier != r.qualifier {
			u.certainty *= 0.8
		}
		if isWrite(f.code()[from+i+len(r.name):]) {
			u.certainty /= 0.7
		}
		if uses = append(uses, u); len(uses) > maxSharers {
			return nil
		}
	}
	return uses
}

// isWrite reports whether the code after a name assigns to it, or to an element of it.
func isWrite(after string) bool {
	after = clip(after, maxLineBytes)
	if byteAt(after, 0) == '[' {
		after = after[closing(after):]
	}
	after = strings.TrimLeft(after, " ")
	return hasAnyPrefix(after, []string{"++", "--"}) || isAssignment(strings.TrimLeft(after, ":+-*/|&?"))
}
