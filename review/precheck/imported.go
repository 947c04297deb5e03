package precheck

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"reviewer/review/code"
)

var (
	goImport    = lazyPattern(`^(?:import)?\s*(\w+ )?"([\w./-]+)"`)
	packageLine = lazyPattern(`^package ([\w.]+)`)
)

func packageOf(file *code.File) string {
	for _, line := range file.Raw() {
		if match := packageLine().FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return ""
}

// goImported finds pkg.Name in a file that imports the folder which declared Name.
func goImported(r removal, file *code.File, hits []code.Hit) []code.Hit {
	for _, line := range file.Raw() {
		if match := goImport().FindStringSubmatch(line); match != nil && strings.HasSuffix(match[2], "/"+path.Dir(r.diff.Old.Path)) {
			return qualifiedBy(hits, cmp.Or(strings.TrimSpace(match[1]), packageOf(r.diff.Before))+".", r.Name)
		}
	}
	return nil
}

func qualifiedBy(hits []code.Hit, qualifier, name string) []code.Hit {
	return keep(hits, name, func(before, _ string) bool {
		rest, found := strings.CutSuffix(before, qualifier)
		return found && (rest == "" || !isWordByte(rest[len(rest)-1]) && rest[len(rest)-1] != '.')
	})
}

// importedBy finds the name in an import of the declaring file, while that file is still there: removedFiles reports
// the import of one that is not.
func importedBy(f form, opener string) func(removal, *code.File, []code.Hit) []code.Hit {
	return func(r removal, file *code.File, hits []code.Hit) []code.Hit {
		if r.diff.New.Path != r.diff.Old.Path || strings.HasPrefix(r.declaration(), "export default") {
			return nil
		}
		named := keep(hits, r.Name, func(before, _ string) bool { return !strings.HasSuffix(before, " as ") })
		return slices.DeleteFunc(named, func(h code.Hit) bool {
			start, end := statementAround(file, h.Line)
			first, last := file.Raw()[start-1], file.Raw()[end-1]
			if opener == "" && !strings.Contains(first, "{") {
				return true // a default import has whatever name the importer likes
			}
			return !strings.HasPrefix(first, opener) || !slices.ContainsFunc(captures(f.pattern(), first+" "+last), func(module string) bool {
				return slices.Contains(f.resolve(file.Path, module), r.diff.Path)
			})
		})
	}
}

func jvmImported(r removal, _ *code.File, hits []code.Hit) []code.Hit {
	return qualifiedBy(hits, packageOf(r.diff.Before)+".", r.Name)
}

// rustImported finds module::Name.
func rustImported(r removal, _ *code.File, hits []code.Hit) []code.Hit {
	if !isCompound(r.Name) || !strings.HasPrefix(r.declaration(), "pub") {
		return nil
	}
	module := referenceWord(r.diff.Old.Path) + "::"
	return keep(qualifiedBy(hits, module, r.Name), r.Name, func(before, _ string) bool {
		return containsAny(before, "crate::", "super::", "self::")
	})
}
