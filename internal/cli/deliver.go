package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/term"

	"reviewer/internal/runs"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// A delivery says where a result goes, and in which forms.
type delivery struct {
	output     string // -o
	json, open bool

	formats    []report.Format
	keepResult bool // the folder has its findings.json already
}

// present prints a run, even one that could not be saved, and says where its report is.
func (c console) present(run *runs.Run, d *delivery) error {
	res, dir := run.Result, run.Dir
	err := c.print(res, d.json)
	if err != nil || dir == "" {
		return err
	}
	out, name := c.stdout, runs.ResultFile
	if d.json {
		out = c.stderr
	}
	for _, format := range slices.Backward(d.formats) {
		if format.File != "" {
			name = format.File
		} else if err := c.annotate(out, res, format); err != nil {
			return err
		}
	}
	if d.keepResult && name == runs.ResultFile {
		return nil // nothing was written
	}
	path := filepath.Join(dir, name)
	if _, err = fmt.Fprintln(out, "Report:", report.Printable(nearby(path))); err == nil && d.open {
		c.openInBrowser(path)
	}
	return err
}

func (c console) print(res *result.Result, asJSON bool) error {
	if asJSON {
		return report.JSON(c.stdout, res)
	}
	return report.Terminal(c.stdout, res, c.styleOf(c.stdout))
}

// save writes the files, and returns their folder.
func (d *delivery) save(folder *runs.Folder, res *result.Result, traces []review.Trace) (string, error) {
	for i, trace := range traces {
		name := fmt.Sprintf("trace/%03d-%s.json", i+1, trace.Stage)
		if err := folder.Write(name, func(w io.Writer) error { return report.WriteJSON(w, trace) }); err != nil {
			return "", err
		}
	}
	files := d.files()
	if !d.keepResult {
		files = slices.Insert(files, 0, report.Format{File: runs.ResultFile, Write: report.JSON})
	}
	for _, format := range files {
		if err := folder.Write(format.File, func(w io.Writer) error { return format.Write(w, res) }); err != nil {
			return "", err
		}
	}
	return folder.Finish(time.Now())
}

// files returns the formats that are written to a file.
func (d *delivery) files() []report.Format {
	return slices.DeleteFunc(slices.Clone(d.formats), func(f report.Format) bool { return f.File == "" })
}

// nearby returns path from the working folder if it lies below that.
func nearby(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// styleOf returns what w can show. Its Width is 0 unless w is a terminal.
func (c console) styleOf(w io.Writer) report.Style {
	file, ok := w.(*os.File)
	if !ok || c.getenv("TERM") == "dumb" {
		return report.Style{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return report.Style{Color: err == nil && c.getenv("NO_COLOR") == "", Width: max(0, width)}
}
