package history

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"reviewer/internal/store"
	"reviewer/report"
	"reviewer/review/result"
)

const exportVersion = 1

// A Record is a run as show and export give it. With metadata only, it lacks its last three fields.
type Record struct {
	Row
	Seconds  float64          `json:"seconds"`
	Usage    result.Usage     `json:"usage"`
	Findings []FindingOutcome `json:"findings"`
	Comments []store.Comment  `json:"comments,omitempty"`
	Rulings  []store.Ruling   `json:"rulings,omitempty"`
	Result   *result.Result   `json:"result,omitempty"`
}

// A FindingOutcome is what became of a finding, with none of its text.
type FindingOutcome struct {
	ID       string          `json:"id"`
	Severity result.Severity `json:"severity"`
	Verdict  result.Verdict  `json:"verdict"`
	RaisedBy []string        `json:"raised_by"`
	Outcome  store.Outcome   `json:"outcome"`
}

// Record returns the run for JSON. Unless full is set, it holds no code, file name, comment or words of a model.
func (d *Detail) Record(full bool) Record {
	r := Record{Row: d.Row(), Seconds: d.Run.Seconds, Usage: d.Run.Usage, Findings: []FindingOutcome{}}
	for _, f := range d.Findings {
		r.Findings = append(r.Findings, FindingOutcome{f.ID, f.Severity, f.Verdict, f.RaisedBy, f.Outcome})
	}
	if full {
		r.Comments = d.State.Comments
		r.Rulings = d.State.Rulings
		r.Result = d.Run.Result
	} else if d.Kind == result.Analysis {
		r.HeadName = "an analysis" // its own name has paths
		r.Branch = d.Branch
	}
	return r
}

// Export writes items as one JSON document, holding only a few runs in memory at a time. A run that can no longer be
// read joins the Damaged of its repository.
func Export(ctx context.Context, w io.Writer, items []Item, full bool) error {
	out := bufio.NewWriter(w) // keeps the first write error
	fmt.Fprintf(out, `{"version": %d, "runs": [`, exportVersion)
	separator := "\n"
	for it, record := range store.InParallel(items, func(it Item) encodedRecord { return it.encode(full) }) {
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case record.encodeErr != nil:
			return record.encodeErr
		case record.readErr != nil:
			it.Repo.Damaged = append(it.Repo.Damaged, store.Damage{Name: it.Name, Err: record.readErr})
			continue
		}
		fmt.Fprint(out, separator)
		if _, err := out.Write(record.json); err != nil {
			return err
		}
		separator = ",\n"
	}
	fmt.Fprintln(out, "\n]}")
	return out.Flush()
}

type encodedRecord struct {
	json               []byte
	readErr, encodeErr error
}

func (it Item) encode(full bool) encodedRecord {
	d, err := it.Open()
	if err != nil {
		return encodedRecord{readErr: err}
	}
	encoded, err := report.EncodeJSON(d.Record(full))
	return encodedRecord{json: encoded, encodeErr: err}
}
