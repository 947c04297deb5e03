package evidence

import (
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	maxResolutions = 3    // overloads or variants of one declaration that are followed
	maxDefinitions = 1000 // a name with more is looked up in its own file alone, or not at all
	maxDepth       = 12   // names that are resolved for the sake of another, one within the other
	guessCertainty = 0.7  // of a member whose receiver's type is not known
)

// A resolution is a declaration that a reference stands for.
type resolution struct {
	*code.Declaration
	certainty float64 // up to 1
}

// resolve returns what r refers to, going by scope, imports, receiver and declared type. It returns nothing for a
// variable, for a library's name, and for a name that could mean several things.
func (c *collector) resolve(r reference) []resolution {
	if known, ok := c.resolved[r]; ok || c.depth == maxDepth {
		return known
	}
	c.resolved[r] = nil // a name that is defined by itself means nothing
	c.depth++
	found, certainty := c.lookUp(r)
	c.depth--
	found = bestOverloads(r, found)
	var resolutions []resolution
	for _, d := range found[:min(len(found), maxResolutions)] {
		resolutions = append(resolutions, resolution{d, certainty * 2 / float64(1+min(len(found), maxResolutions))})
	}
	c.resolved[r] = resolutions
	return resolutions
}

func (c *collector) lookUp(r reference) (found []*code.Declaration, certainty float64) {
	if r.qualifier == "" {
		return c.inScope(r), 1
	}
	candidates := c.namedLike(r)
	if len(candidates) == 0 {
		return nil, 0
	}
	receiver := c.receiverType(r)
	switch {
	case receiver.decl != nil:
		return c.membersOf(receiver.decl, candidates), 1
	case receiver.library != "" && slices.ContainsFunc(c.definitions(r.file, receiver.library), isType):
		return nil, 0 // the members that go by its name are another type's
	case receiver.library != "": // the project can still add methods to it
		return where(candidates, func(d *code.Declaration) bool {
			return d.Owner == receiver.library && d.Parent == nil && d.File.Syntax.Style != lang.NameFirst
		}), 1
	}
	if inModule, isModule := c.inModule(r, candidates); isModule {
		return inModule, 1
	}
	return guessMember(r, candidates), guessCertainty
}

func isType(d *code.Declaration) bool { return d.Kind == lang.Type }

// guessMember returns the member that a receiver of unknown type has, if the name leaves little doubt.
func guessMember(r reference, candidates []*code.Declaration) []*code.Declaration {
	members := where(candidates, func(d *code.Declaration) bool {
		return d.Owner != "" && visibleIn(d, r.file) && (r.call || d.Kind != lang.Function)
	})
	named := where(members, func(d *code.Declaration) bool { return isNamedAfter(r.qualifier, d.Owner) })
	if named != nil {
		return ifOneThing(named)
	}
	// A library's types are as likely to have a size or a getKey.
	field := fieldOfAccessor(r.name)
	if !lex.IsCompound(r.name) || field != "" && !lex.IsCompound(field) {
		return nil
	}
	return where(ifOneThing(members), func(d *code.Declaration) bool {
		return d.File.Folder == r.file.Folder || r.file.Words()[d.Owner] || len(r.name) >= distinctiveBytes
	})
}

// distinctiveBytes is the length from which a library is unlikely to share a name of several words by chance.
const distinctiveBytes = 12

// ifOneThing returns declarations that are overloads or variants of one thing, and nil for any others.
func ifOneThing(found []*code.Declaration) []*code.Declaration {
	for _, d := range found {
		first := found[0]
		if d.Owner != first.Owner || d.File.Folder != first.File.Folder ||
			lang.Stem(d.File.Path) != lang.Stem(first.File.Path) {
			return nil
		}
	}
	return found
}

// bestOverloads narrows the declarations of one name to those that fit the way in which r uses it.
func bestOverloads(r reference, found []*code.Declaration) []*code.Declaration {
	if len(found) < 2 {
		return found
	}
	found = preferring(found, func(d *code.Declaration) bool { return (d.Kind == lang.Function) == r.call })
	if r.call && r.offset > 0 {
		arguments := countItems(r.file.Code()[r.offset+len(r.name):])
		found = preferring(found, func(d *code.Declaration) bool { return countItems(afterName(d)) == arguments })
	}
	return preferring(found, func(d *code.Declaration) bool { return !d.Bodiless() })
}

// where returns, in a slice of its own, the declarations that are wanted.
func where(all []*code.Declaration, wanted func(*code.Declaration) bool) (found []*code.Declaration) {
	for _, d := range all {
		if wanted(d) {
			found = append(found, d)
		}
	}
	return found
}

// preferring returns the declarations that are wanted, or all of them if none is.
func preferring(all []*code.Declaration, wanted func(*code.Declaration) bool) []*code.Declaration {
	if found := where(all, wanted); found != nil {
		return found
	}
	return all
}

// namedLike returns the declarations of r's name, and the fields for which a compiler may write such an accessor.
func (c *collector) namedLike(r reference) []*code.Declaration {
	found := c.definitions(r.file, r.name)
	field := fieldOfAccessor(r.name)
	if !r.call || !r.file.Syntax.ImplicitSelf || field == "" {
		return found
	}
	for _, d := range c.definitions(r.file, field) {
		if d.Kind == lang.Value && d.Owner != "" && len(d.File.Declarations().ByName[r.name]) == 0 {
			found = append(slices.Clip(found), d)
		}
	}
	return found
}

// fieldOfAccessor returns the field that an accessor such as getSize is named for, or "".
func fieldOfAccessor(name string) string {
	for _, prefix := range []string{"get", "set", "is", "to"} {
		if field, ok := strings.CutPrefix(name, prefix); ok && lex.IsUpper(lex.ByteAt(field, 0)) {
			return strings.ToLower(field[:1]) + field[1:]
		}
	}
	return ""
}

// definitions returns the declarations of name that code in f could mean. The slice is shared: do not change it.
func (c *collector) definitions(f *code.File, name string) (found []*code.Declaration) {
	for _, s := range c.visiblePartitions(f) {
		defining := s.DeclarationsOf(name)
		if len(found)+len(defining) > maxDefinitions {
			current, err := c.tree.File(f.Path)
			if err == nil && len(current.Declarations().ByName[name]) <= maxDefinitions/4 {
				return current.Declarations().ByName[name]
			}
			return nil
		}
		if found == nil {
			found = slices.Clip(defining) // mostly there are no others, and no copy is needed
		} else {
			found = append(found, defining...)
		}
	}
	return found
}

// ifCompound returns compound for a name of several words, which is unlikely to mean two things, else simple.
func ifCompound(name string, compound, simple float64) float64 {
	if lex.IsCompound(name) {
		return compound
	}
	return simple
}

// nearness is 1 for the same file, and falls towards 0 as paths part earlier.
func nearness(a, b *code.File) float64 {
	if a.Path == b.Path {
		return 1
	}
	shared := code.SharedFolders(a.Path, b.Path)
	steps := strings.Count(a.Path, "/") + strings.Count(b.Path, "/") - 2*shared
	return 1 / (1.5 + float64(steps))
}
