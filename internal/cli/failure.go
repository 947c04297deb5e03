package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"reviewer/internal/problem"
	"reviewer/report"
)

const endpointHint = "set REVIEWER_BASE_URL, REVIEWER_MODEL and REVIEWER_API_KEY, or use a local server with --provider ollama --model NAME"

// noEndpoint is the error of a job, such as "a fix", that cannot do without one.
func noEndpoint(job string) error {
	return problem.New(job+" needs a model, and no endpoint is set", endpointHint)
}

// sayFailure writes an error after some opening words, and below it the next step.
func (c console) sayFailure(opening string, err error) {
	c.say("%s%v", opening, err)
	c.sayHint(hintFor(err))
}

func (c console) sayHint(hint string) {
	if hint != "" {
		fmt.Fprintln(c.stderr, "hint:", report.Printable(hint))
	}
}

// withHint returns an error and its next step as one line.
func withHint(err error) string {
	if hint := hintFor(err); hint != "" {
		return err.Error() + " (" + hint + ")"
	}
	return err.Error()
}

// hintFor also knows the next step for the failures that any write can meet.
func hintFor(err error) string {
	switch hint := problem.Hint(err); {
	case hint != "":
		return hint
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return "free some space, or raise the limit on it, and try again"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "run this as a user who may read and write there, or in a clone of your own"
	}
	return ""
}

// readerLeft reports whether the program's output went into a pipe that was closed, as by head.
func readerLeft(err error) bool {
	write, ok := errors.AsType[*fs.PathError](err)
	return ok && errors.Is(write, syscall.EPIPE) && (write.Path == os.Stdout.Name() || write.Path == os.Stderr.Name())
}

// unlessReaderLeft lets a command go on to its exit code when its output was only for show.
func unlessReaderLeft(err error) error {
	if readerLeft(err) {
		return nil
	}
	return err
}
