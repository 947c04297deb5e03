package evidence

import (
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// maxUsesInFile is how many lines of a file may use a name before it links nothing in particular.
const maxUsesInFile = 24

// followSharedState offers other code that uses the same fields, variables and helpers as the focus.
func (c *collector) followSharedState(s *focus) {
	followed := map[reference]bool{}
	for _, m := range s.references {
		key := reference{name: m.name, qualifier: m.qualifier, write: m.write}
		if s.file == nil || m.weight < contextWeight || followed[key] {
			continue
		}
		resolutions := c.resolve(m.reference)
		// Local variables, libraries and types link nothing in particular. A field need not be declared.
		setsField := m.weight > contextWeight && m.callsSetterOfField()
		field := m.qualifier != "" && !m.call && s.file.Imports().ByWord[m.qualifier] == "" || setsField
		if len(resolutions) == 0 && !field || len(resolutions) > 0 && resolutions[0].Kind == lang.Type {
			continue
		}
		// Nor does a member of an enumeration: it is listed wherever the others are.
		if len(resolutions) > 0 && isBareName(resolutions[0].Declaration) {
			continue
		}
		followed[key] = true
		weight := m.weight * ifCompound(m.name, 0.7, 0.5)
		if setsField {
			c.offerMakers(m.reference, weight)
		}
		if m.call && !setsField {
			c.offerUses(c.usesInFile(s.file, m.reference), weight/2, "also calls "+m.name)
		} else {
			c.offerUses(c.usesInFile(s.file, m.reference), weight, "also uses "+m.name)
		}
		if len(resolutions) == 1 && resolutions[0].Kind == lang.Value && m.weight > contextWeight {
			c.offerOtherEnd(m, resolutions[0], weight)
		}
	}
}

// callsSetterOfField reports whether r alters an object that a field holds, as self.handler.setLevel() does.
func (r reference) callsSetterOfField() bool {
	isSetter := lex.HasAnyPrefix(strings.ToLower(r.name), []string{"set", "add", "remove", "reset", "clear"})
	if !r.call || !isSetter || r.qualifier == "" || r.qualifier == unknownReceiver {
		return false
	}
	return referenceAt(r.file, r.qualifierOffset(), r.qualifier).onSelf()
}

// offerMakers offers the places that create objects of the type of r's receiver. They show who else holds the object.
func (c *collector) offerMakers(r reference, weight float64) {
	if t := c.receiverType(r).decl; t != nil {
		c.offerUsers(t, weight)
	}
}

// offerOtherEnd offers, from other files, the writers of a value that the focus uses, and its readers if the focus
// sets it.
func (c *collector) offerOtherEnd(m weightedReference, value resolution, weight float64) {
	uses := c.usesOf(value.Declaration, func(r reference) bool {
		return (r.write || m.write) && r.file.Path != m.file.Path
	})
	writers := slices.DeleteFunc(slices.Clone(uses), func(u use) bool { return !u.write })
	readers := slices.DeleteFunc(uses, func(u use) bool { return u.write })
	c.offerUses(writers, weight*value.certainty, "sets "+value.Name)
	c.offerUses(readers, weight*value.certainty, "reads "+value.Name)
}

// usesInFile returns the uses of r's name in f, or none if there are too many. Writes count for most.
func (c *collector) usesInFile(f *code.File, r reference) (uses []use) {
	for offset := range f.Occurrences(r.name) {
		u := use{referenceAt(f, offset, r.name), f.LineAt(offset), 0.7}
		qualifiedAlike := (u.qualifier == "") == (r.qualifier == "") || f.Syntax.ImplicitSelf
		if f.Declares(r.name, u.line) || f.Imports().Lines[u.line] || !qualifiedAlike || c.differ(r, u.reference) {
			continue
		}
		if u.qualifier != r.qualifier {
			u.certainty *= 0.8
		}
		if u.write {
			u.certainty /= 0.7
		}
		uses = append(uses, u)
		if len(uses) > maxUsesInFile {
			return nil
		}
	}
	return uses
}

// differ reports whether two references of one name are known to mean different things.
func (c *collector) differ(a, b reference) bool {
	if _, isVariable := b.bindingOf(b.name); b.qualifier == "" && (isVariable || b.isLabel()) {
		return true
	}
	first := c.resolve(a)
	second := c.resolve(b)
	if len(first) > 0 && len(second) > 0 {
		return first[0].Owner != second[0].Owner || first[0].File.Path != second[0].File.Path
	}
	// With no declaration to go by, a plain name such as id is shared only on the same receiver.
	return !lex.IsCompound(a.name) && (a.qualifier != b.qualifier || a.qualifier == unknownReceiver) ||
		a.onSelf() && b.onSelf() && a.owner() != b.owner() && !c.areKin(a, b)
}

// areKin reports whether the type around one reference descends from the type around the other.
func (c *collector) areKin(a, b reference) bool {
	first := c.enclosingType(a)
	second := c.enclosingType(b)
	return first != nil && second != nil &&
		(slices.Contains(c.lineage(first), second) || slices.Contains(c.lineage(second), first))
}

// isWrite reports whether the code after a name assigns to it, or to an element of it.
func isWrite(after string) bool {
	after = lex.Clip(after, maxLineBytes)
	if lex.ByteAt(after, 0) == '[' {
		after = after[lex.ClosingBracket(after):]
	}
	after = strings.TrimLeft(after, " ")
	return lex.HasAnyPrefix(after, []string{"++", "--"}) || lex.IsAssignment(strings.TrimLeft(after, ":+-*/|&?"))
}
