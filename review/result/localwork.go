package result

// LocalWork records what a run worked out without a model, and from which inputs. A later run compares those inputs
// with its own, and repeats only the work that a difference can have altered.
type LocalWork struct {
	Program string `json:"program"` // identifies the build; another one repeats all the work
	Base    string `json:"base"`    // this and the next two are commit ids, or "" for the empty tree
	Head    string `json:"head"`
	Rules   string `json:"rules"` // the commit whose attributes said how to decode the files

	Unchecked []string    `json:"unchecked,omitempty"` // the changed files that the built-in checks were not given
	Passed    []string    `json:"passed,omitempty"`    // the built-in checks that found nothing
	Files     []FileWork  `json:"files,omitempty"`     // those that were read in full
	Bases     []SpanBasis `json:"bases,omitempty"`     // of the code around the claims and their evidence
}

// FileWork has what File lacks to spare a later run from splitting the file into parts.
type FileWork struct {
	Path         string   `json:"path"`
	Instructions string   `json:"instructions"`      // a digest of those that apply to some files only
	Parts        []string `json:"parts"`             // for each of File.Read, its rows in the diff and its lines
	Follows      []string `json:"follows,omitempty"` // digests of what stands before each added function
}

// A SpanBasis is a digest of the code that gives some lines of the head their meaning.
type SpanBasis struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	Digest  string `json:"digest"`
}
