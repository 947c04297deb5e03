package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"reviewer/internal/problem"
	"reviewer/review/result"
)

// maxResultBytes is far above the result of the largest change.
const maxResultBytes = 256 << 20

// A Run is a stored result.
type Run struct {
	Dir string // its folder
	*result.Result
}

// Read opens a findings.json, or the one in a run folder. One that does not exist gives fs.ErrNotExist.
func Read(path string) (*Run, error) {
	path = resultPath(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil, problem.Wrap(err, "name a run folder or a findings.json")
	}
	damaged := func(cause string) error {
		return problem.New(path+" is not a usable result: "+cause, "delete it, or name another run")
	}
	if !info.Mode().IsRegular() || info.Size() > maxResultBytes {
		return nil, damaged(fmt.Sprintf("it is not a file of at most %d MB", maxResultBytes>>20))
	}
	content := readBuffers.Get().(*bytes.Buffer)
	defer readBuffers.Put(content)
	if err := readInto(content, path, info.Size()); err != nil {
		return nil, err
	}
	res, err := decodeJSON[result.Result](content.Bytes())
	if res.Version > result.Version {
		return nil, newerFormat(path, res.Version, result.Version)
	}
	if err == nil {
		err = res.Validate()
	}
	if err != nil {
		return nil, damaged(err.Error())
	}
	res.FillKind()
	return &Run{filepath.Dir(path), res}, nil
}

// readBuffers spares the garbage collector a buffer for each of thousands of runs. Decoding copies what it keeps.
var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func readInto(content *bytes.Buffer, path string, size int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content.Reset()
	content.Grow(int(size) + bytes.MinRead)
	_, err = content.ReadFrom(file)
	return err
}

func newerFormat(path string, version, supported int) error {
	cause := fmt.Sprintf("%s has format version %d, and this reviewer reads up to %d", path, version, supported)
	return problem.New(cause, "upgrade reviewer")
}

func resultPath(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, ResultFile)
	}
	return path
}

// Standing returns the findings that count: those listed, and those that only a display limit set aside.
func (r *Run) Standing() []result.Finding {
	standing := slices.Clip(r.Findings)
	for _, aside := range r.SetAside {
		if aside.By == result.ByLimit {
			standing = append(standing, aside.Finding)
		}
	}
	return standing
}

// unfolded returns the repeats that were given rulings of their own when the finding that stood for them ended.
func (r *Run) unfolded(rulings map[string]Ruling) []result.Finding {
	var unfolded []result.Finding
	for _, aside := range r.SetAside {
		if aside.DuplicateOf != "" && rulings[aside.ID].Outcome != "" {
			unfolded = append(unfolded, aside.Finding)
		}
	}
	return unfolded
}

// byID returns all findings, set aside or not.
func (r *Run) byID() map[string]result.Finding {
	findings := map[string]result.Finding{}
	for _, f := range slices.Backward(r.All()) { // the first with an id wins, as in Finding
		findings[f.ID] = f
	}
	return findings
}
