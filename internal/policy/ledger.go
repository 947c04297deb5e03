package policy

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"
	"github.com/pelletier/go-toml/v2"

	"reviewer/internal/problem"
	"reviewer/internal/redact"
	"reviewer/internal/runs"
	"reviewer/internal/text"
	"reviewer/review"
	"reviewer/review/result"
)

// Entries stand one to a line in order of a random id, and git is told to keep both sides: so branches merge cleanly.
const (
	tableLine    = "[dismissed]"
	ledgerHeader = "# Findings that were read and declined, one to a line. `reviewer dismiss` adds and removes them.\nversion = 1\n"
)

var entryLine = regexp.MustCompile(`^\s*(\w+)\s*=\s*\{.*\}`)

// A Ledger is the dismissals in a work tree. Changing it keeps all other lines of the file.
type Ledger struct {
	Entries []Entry

	root  string
	lines []string
	crlf  bool
}

// OpenLedger reads the dismissals in the work tree at root, which need not have any.
func OpenLedger(root string) (*Ledger, error) {
	data, err := readInside(root, DismissedFile)
	if err != nil {
		return nil, err
	}
	l := &Ledger{root: root, crlf: bytes.Contains(data, []byte("\r\n"))}
	for line := range strings.Lines(text.Decode(data)) {
		l.lines = append(l.lines, strings.TrimSuffix(line, "\n")+"\n")
	}
	l.Entries, err = parseDismissed(DismissedFile, data)
	return l, err
}

// readInside reads a file that may be missing, and follows no link out of root.
func readInside(root, name string) ([]byte, error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	data, err := dir.ReadFile(filepath.FromSlash(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Wrap(err, "make "+name+" an ordinary file")
	}
	return data, nil
}

// Covering returns the entry that dismisses f in its very words, or that a run has matched with it.
func (l *Ledger) Covering(f result.Finding) (Entry, bool) {
	at := slices.IndexFunc(l.Entries, func(e Entry) bool {
		return e.ID == f.DismissedAs || e.File == f.File && e.Title == f.Title && e.Quote == f.Quote && e.Within == f.Within &&
			e.SecretCheck == f.SecretCheck && (e.Within != "" || e.Line == f.Line)
	})
	if at < 0 {
		return Entry{}, false
	}
	return l.Entries[at], true
}

// Add dismisses a finding, unless it is dismissed already. Save writes it.
func (l *Ledger) Add(f result.Finding, reason string, now time.Time) (Entry, error) {
	if entry, ok := l.Covering(f); ok {
		return entry, nil
	}
	entry := Entry{
		ID: "d" + strings.ToLower(rand.Text()[:7]), File: f.File, Line: f.Line, Title: f.Title, Reason: redact.Mask(strings.ToValidUTF8(reason, "\uFFFD")),
		Date: now.Format(time.DateOnly), Quote: f.Quote, Rationale: f.Rationale, Within: f.Within,
		Removed: f.Placement == result.OldSide, SecretCheck: f.SecretCheck,
	}
	var line strings.Builder
	if err := toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]Entry{entry.ID: entry}); err != nil {
		return entry, err
	}
	isTable := func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), tableLine) }
	if strings.TrimSpace(strings.Join(l.lines, "")) == "" {
		l.lines = []string{ledgerHeader}
	}
	if !slices.ContainsFunc(l.lines, isTable) {
		l.lines = append(l.lines, "\n", tableLine+"\n")
	}
	at := slices.IndexFunc(l.lines, isTable) + 1
	for i := at; i < len(l.lines); i++ {
		if id := idOf(l.lines[i]); id != "" && id < entry.ID {
			at = i + 1
		}
	}
	l.lines, l.Entries = slices.Insert(l.lines, at, line.String()), append(l.Entries, entry)
	return entry, nil
}

func idOf(line string) string {
	if match := entryLine.FindStringSubmatch(line); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// Remove takes an entry out. Save writes that.
func (l *Ledger) Remove(id string) error {
	before := len(l.lines)
	if l.lines = slices.DeleteFunc(l.lines, func(line string) bool { return idOf(line) == id }); len(l.lines) == before {
		return problem.New(fmt.Sprintf("the dismissal %s does not stand on one line of %s", id, DismissedFile), "delete it there by hand")
	}
	l.Entries = slices.DeleteFunc(l.Entries, func(e Entry) bool { return e.ID == id })
	return nil
}

// Save writes the file, whole or not at all, and the rule that lets git merge it.
func (l *Ledger) Save() error {
	content := strings.Join(l.lines, "")
	if _, err := parseDismissed(DismissedFile, []byte(content)); err != nil {
		return err
	}
	if l.crlf {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	dir, err := runs.MakeDir(l.root, path.Dir(DismissedFile))
	if err != nil {
		return err
	}
	attributes, err := readInside(l.root, path.Dir(DismissedFile)+"/.gitattributes")
	if err == nil && !bytes.Contains(attributes, []byte(path.Base(DismissedFile))) {
		err = atomicwriter.WriteFile(filepath.Join(dir, ".gitattributes"), append([]byte(review.DismissalsMergeRule+"\n"), bytes.TrimPrefix(attributes, []byte("\uFEFF"))...), 0o644)
	}
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(filepath.Join(dir, path.Base(DismissedFile)), []byte(content), 0o644)
}
