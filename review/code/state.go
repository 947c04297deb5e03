package code

import "strings"

// maxSharers is how many lines of a file may use a name before it links nothing in particular.
const maxSharers = 24

// followSharedState offers other code that uses the same fields, variables and helpers as the subject.
func (g *gathering) followSharedState(s *subject) {
	followed := map[reference]bool{}
	for _, m := range s.mentions {
		key := reference{name: m.name, write: m.write}
		if s.file == nil || m.weight < contextWeight || followed[key] {
			continue
		}
		meanings := g.resolve(m.reference)
		// Local variables, libraries and types link nothing in particular. A field need not be declared.
		field := m.qualifier != "" && !m.call && s.file.imports().byWord[m.qualifier] == ""
		if len(meanings) == 0 && !field || len(meanings) > 0 && meanings[0].Kind == Type {
			continue
		}
		followed[key] = true
		weight := m.weight * distinctive(m.name, 0.7, 0.5)
		if m.call {
			g.offerUses(sharers(s.file, m.reference), weight/2, "also calls "+m.name)
		} else {
			g.offerUses(sharers(s.file, m.reference), weight, "also uses "+m.name)
		}
		if len(meanings) == 1 && meanings[0].Kind == Value && m.weight > contextWeight {
			g.offerOtherEnd(m, meanings[0], weight)
		}
	}
}

// offerOtherEnd offers, from other files, the readers of a value that the subject sets and the writers of one it reads.
func (g *gathering) offerOtherEnd(m mention, value meaning, weight float64) {
	uses := g.usesOf(value.decl, func(r reference) bool { return r.write != m.write && r.file.Path != m.file.Path })
	why := "sets "
	if m.write {
		why = "reads "
	}
	g.offerUses(uses, weight*value.certainty, why+value.Name)
}

// sharers returns the uses of r's name in f, or none if there are too many. Writes count for most.
func sharers(f *File, r reference) (uses []use) {
	for offset := range occurrences(f.code(), r.name) {
		u := use{f.referenceAt(offset, r.name), f.lineAt(offset), 0.7}
		if f.declares(r.name, u.line) || f.imports().lines[u.line] || (u.qualifier == "") != (r.qualifier == "") && !f.lang.implicitSelf {
			continue
		}
		if u.qualifier != r.qualifier {
			u.certainty *= 0.8
		}
		if u.write {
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
