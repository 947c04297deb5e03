package cli

import (
	"cmp"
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

// deliver saves a result and prints it. It prints even what it could not save.
func (c console) deliver(res *result.Result, folder *runs.Folder, formats []report.Format, traces []review.Trace, asJSON bool) error {
	dir, saveErr := save(res, folder, formats, traces)
	var err error
	if asJSON {
		err = report.JSON(c.stdout, res)
	} else {
		err = report.Terminal(c.stdout, res, c.styleOf(c.stdout))
	}
	if err = cmp.Or(saveErr, err); err != nil {
		return err
	}
	name := runs.ResultFile
	if at := slices.IndexFunc(formats, func(f report.Format) bool { return f.File != "" }); at >= 0 {
		name = formats[at].File
	}
	out := c.stdout
	if asJSON {
		out = c.stderr
	}
	_, err = fmt.Fprintln(out, "Report:", report.Printable(nearby(filepath.Join(dir, name))))
	return err
}

func save(res *result.Result, folder *runs.Folder, formats []report.Format, traces []review.Trace) (string, error) {
	for i, trace := range traces {
		name := fmt.Sprintf("trace/%03d-%s.json", i+1, trace.Stage)
		if err := folder.Write(name, func(w io.Writer) error { return report.WriteJSON(w, trace) }); err != nil {
			return "", err
		}
	}
	for _, format := range append([]report.Format{{File: runs.ResultFile, Write: report.JSON}}, formats...) {
		if err := folder.Write(format.File, func(w io.Writer) error { return format.Write(w, res) }); err != nil {
			return "", err
		}
	}
	return folder.Finish(time.Now())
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
