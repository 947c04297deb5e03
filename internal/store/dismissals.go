package store

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"reviewer/internal/lockfile"
	"reviewer/internal/problem"
	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/review/result"
)

const dismissedHeader = "# Findings that were read and declined, one to a line. " +
	"`reviewer dismiss` adds and removes them.\nversion = 1\n"

// Dismissals is the DismissedFile of a work tree. Adding or removing one keeps all other lines as they are.
type Dismissals struct {
	All []Dismissal

	byKey map[uint64]Dismissal // the first of All with each StatementKey
	lines []string
}

// ReadDismissals reads the dismissals in the work tree at root, which need not have any.
func ReadDismissals(root string) (*Dismissals, error) {
	data, err := lockfile.Read(root, DismissedFile)
	if err != nil {
		return nil, err
	}
	return parseDismissals(data)
}

func parseDismissals(data []byte) (*Dismissals, error) {
	all, err := parseDismissed(DismissedFile, data)
	if err != nil {
		return nil, err
	}
	d := &Dismissals{}
	for line := range strings.Lines(text.Decode(data)) {
		d.lines = append(d.lines, strings.TrimSuffix(line, "\n")+"\n")
	}
	d.setAll(all)
	return d, nil
}

func (d *Dismissals) setAll(all []Dismissal) {
	d.All = all
	d.byKey = map[uint64]Dismissal{}
	for _, dismissal := range slices.Backward(all) {
		d.byKey[dismissal.finding().StatementKey()] = dismissal
	}
}

// Covering returns the dismissal that f's review matched with it, or else one in the same words about the same code.
func (d *Dismissals) Covering(f result.Finding) (Dismissal, bool) {
	if len(d.All) == 0 {
		return Dismissal{}, false // which spares working out the key
	}
	return d.find(f.DismissedAs, f.StatementKey())
}

func (d *Dismissals) find(id string, key uint64) (Dismissal, bool) {
	if dismissal, ok := d.byID(id); ok {
		return dismissal, true
	}
	dismissal, ok := d.byKey[key]
	return dismissal, ok
}

func (d *Dismissals) byID(id string) (Dismissal, bool) {
	if id == "" {
		return Dismissal{}, false
	}
	for _, dismissal := range d.All {
		if strings.EqualFold(dismissal.ID, id) {
			return dismissal, true
		}
	}
	return Dismissal{}, false
}

// wasTakenBack reports whether the dismissal that set a finding aside is gone for good. One of the target branch may
// only be missing from the work tree.
func (d *Dismissals) wasTakenBack(aside result.Aside) bool {
	return aside.By == result.ByBranchDismissal || slices.Contains(d.lines, undoneMark+aside.DismissedAs+"\n")
}

// add dismisses a finding, unless it is dismissed already.
func (d *Dismissals) add(f result.Finding, reason string, now time.Time) (Dismissal, error) {
	// The same words on another line are about a copy of the code, which gets a dismissal of its own.
	if earlier, ok := d.Covering(f); ok && (earlier.ID == f.DismissedAs || earlier.Line == f.Line) {
		return earlier, nil
	}
	dismissal := Dismissal{
		ID:     "d" + strings.ToLower(rand.Text()[:7]),
		Reason: redact.Mask(strings.ToValidUTF8(reason, "\uFFFD")),
		Date:   now.Format(time.DateOnly),

		File: f.File, Line: f.Line, Title: f.Title, Quote: f.Quote, Rationale: f.Rationale, Within: f.Within,
		Removed: f.Placement == result.OldSide, SecretCheck: f.SecretCheck,
	}
	var line strings.Builder
	encoder := toml.NewEncoder(&line).SetTablesInline(true)
	if err := encoder.Encode(map[string]Dismissal{dismissal.ID: dismissal}); err != nil {
		return dismissal, err
	}
	d.insertLine(dismissal.ID, line.String())
	d.setAll(append(d.All, dismissal))
	return dismissal, nil
}

// insertLine puts a dismissal's line in order of id. It first adds the header and the table if the file lacks them.
func (d *Dismissals) insertLine(id, line string) {
	isTable := func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), tableLine) }
	if strings.TrimSpace(strings.Join(d.lines, "")) == "" {
		d.lines = []string{dismissedHeader}
	}
	if !slices.ContainsFunc(d.lines, isTable) {
		d.lines = append(d.lines, "\n", tableLine+"\n")
	}
	at := slices.IndexFunc(d.lines, isTable) + 1
	for i := at; i < len(d.lines); i++ {
		if other := idOnLine(d.lines[i]); other != "" && other < id {
			at = i + 1
		}
	}
	d.lines = slices.Insert(d.lines, at, line)
}

func (d *Dismissals) remove(id string) error {
	holdsIt := func(line string) bool { return idOnLine(line) == id }
	at := slices.IndexFunc(d.lines, holdsIt)
	if at < 0 {
		cause := fmt.Sprintf("the dismissal %s does not stand on one line of %s", id, DismissedFile)
		return problem.New(cause, "delete it there by hand")
	}
	d.lines[at] = undoneMark + id + "\n"
	d.lines = slices.DeleteFunc(d.lines, holdsIt)
	d.setAll(slices.DeleteFunc(d.All, func(dismissal Dismissal) bool { return dismissal.ID == id }))
	return nil
}
