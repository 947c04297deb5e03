package evidence

import (
	"reviewer/review/code"
	"reviewer/review/lang"
)

// followRemovals offers what still uses the declarations that the focus removes or renames.
func (c *collector) followRemovals(s *focus) {
	for _, line := range s.removed {
		d := s.before.Declarations().At(line)
		if d == nil || d.Start != line || d.Local || !s.before.IsUnmasked(d.Name, line) ||
			s.file != nil && redeclares(s.file, d) || s.before.Syntax.IsKeyword(d.Name, lang.BuiltinWord) {
			continue
		}
		partitions := c.usersAnywhere(d, func(k code.PartitionKey) bool {
			return k.Family == d.File.Partition.Family && k.Tier <= code.TestTier
		})
		var uses []use
		for _, f := range nearest(d.File, partitions, d.Name) {
			for offset := range firstFew(f.Occurrences(d.Name)) {
				u := use{reference: referenceAt(f, offset, d.Name), line: f.LineAt(offset)}
				if u.qualifier != "" || !u.isVariable(d.Name) {
					u.certainty = u.context().matchScore(d)
				}
				// A name that has moved, or that means something else here, is not left dangling.
				if now := c.resolve(u.reference); u.certainty > 0.5 && !f.Declares(d.Name, u.line) &&
					(len(now) == 0 || u.context().matchScore(now[0].Declaration) < u.certainty-0.2) {
					uses = append(uses, u)
				}
			}
		}
		c.offerUses(uses, 2, "still uses the removed "+d.Name)
	}
}

func redeclares(f *code.File, old *code.Declaration) bool {
	for _, d := range f.Declarations().ByName[old.Name] {
		if d.Owner == old.Owner {
			return true
		}
	}
	return false
}
