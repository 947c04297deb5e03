package code

import "strings"

const maxImportLines = 60

// imports are those of one file.
type imports struct {
	byWord map[string]string // the statement that holds each word, such as net/http for http
	lines  map[int]bool
}

func readImports(f *File) imports {
	found := imports{map[string]string{}, map[int]bool{}}
	for line := 1; line <= f.lineCount(); line++ {
		code := strings.TrimPrefix(trimLeft(f.codeOf(line, line)), "pub ")
		word := firstWord(code)
		if !f.lang.is(word, importWord) || !oneOf(byteAt(code, len(word)), " {") {
			continue
		}
		first := line
		if open := strings.IndexAny(code, "({"); open >= 0 {
			from, _ := f.offsets(line, line)
			ahead := f.codeOf(line, line+maxImportLines)
			open = strings.IndexAny(ahead, "({")
			line = f.lineAt(from + open + max(closing(ahead[open:])-1, 0))
		}
		for _, n := range f.linesBetween(first, line) {
			found.lines[n] = true
		}
		if f.lang.style != nameFirst {
			found.add(f.textOf(first, line))
			continue
		}
		for statement := range strings.Lines(f.textOf(first, line)) {
			found.addPackage(statement)
		}
	}
	return found
}

func (im imports) add(statement string) {
	for _, word := range words(statement) {
		// A word in the path of one import may be the name that another brings in.
		if old, ok := im.byWord[word]; !ok || !brings(old, word) && brings(statement, word) {
			im.byWord[word] = statement
		}
	}
}

// addPackage records one line of Go's imports under its alias, or else the last element of its path.
func (im imports) addPackage(statement string) {
	alias, rest, _ := strings.Cut(statement, `"`)
	path, _, ok := strings.Cut(rest, `"`)
	if !ok {
		return
	}
	name := lastWord(trimRight(alias))
	if name == "" || name == "import" {
		name = lastWord(path)
		if len(name) > 1 && name[0] == 'v' && isDigit(name[1]) {
			name = lastWord(strings.TrimRight(strings.TrimSuffix(path, name), "/."))
		}
	}
	im.byWord[name] = path
}

// brings reports whether word is a name that an import brings in, as opposed to a step of its path.
func brings(statement, word string) bool {
	for i := range occurrences(statement, word) {
		after := statement[i+len(word):]
		if !oneOf(byteAt(after, 0), `./:\'"-`) && firstWord(trimLeft(after)) != "import" {
			return true
		}
	}
	return false
}
