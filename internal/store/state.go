package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"reviewer/internal/lockfile"
	"reviewer/internal/problem"
	"reviewer/review/result"
)

const (
	// StateFile holds what became of a run after it was written. It lies beside ResultFile, which never changes.
	StateFile = "state.json"

	stateVersion  = 1
	maxStateBytes = lockfile.MaxBytes
)

// State is the content of StateFile. The zero value is that of a run that nobody has touched.
type State struct {
	Version  int       `json:"version"`
	Closed   *bool     `json:"closed,omitempty"` // nil if the user has neither closed nor reopened the run
	Comments []Comment `json:"comments,omitempty"`
	Rulings  []Ruling  `json:"rulings,omitempty"` // oldest first; the last on a finding counts
}

// A Comment is a user's note on a run, or on one of its findings.
type Comment struct {
	At      time.Time `json:"at"`
	Finding string    `json:"finding,omitempty"`
	Text    string    `json:"text"`
}

// A Ruling records what a recheck, a rebuttal or a fix decided about one finding.
type Ruling struct {
	At       time.Time      `json:"at"`
	Finding  string         `json:"finding"` // its id in this run
	Outcome  Outcome        `json:"outcome"`
	Reason   string         `json:"reason,omitempty"`   // the judge's answer, or what resolved it
	Verdict  result.Verdict `json:"verdict,omitempty"`  // the judge's, if one ruled
	Rebuttal string         `json:"rebuttal,omitempty"` // the author's objection
	Into     string         `json:"into,omitempty"`     // for Folded: the name of the run that stands for it
	IntoID   string         `json:"into_id,omitempty"`  // and the id of the finding there

	Evidence []result.Evidence `json:"evidence,omitempty"` // the lines that ended the finding
	Basis    string            `json:"basis,omitempty"`    // for Resolved: a digest of the code that the judge saw
	After    string            `json:"after,omitempty"`    // the name of the newest run at the time
	Place    *Place            `json:"place,omitempty"`    // for Resolved and Folded; without it, they count everywhere
}

// State reads the state of the run in dir. A file that git tracks counts as absent.
func (s *Store) State(dir string) (State, error) {
	path := filepath.Join(dir, StateFile)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || s.tracked(path) {
		return State{}, nil
	}
	if err != nil {
		return State{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxStateBytes {
		return State{}, damagedState(path, fmt.Sprintf("it is not a file of at most %d MB", maxStateBytes>>20))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return State{}, err
	}
	return parseState(path, data)
}

func parseState(path string, data []byte) (State, error) {
	state, err := decodeJSON[State](data)
	if state.Version > stateVersion {
		return State{}, newerFormat(path, state.Version, stateVersion)
	}
	if err != nil {
		return State{}, damagedState(path, err.Error())
	}
	return *state, nil
}

func damagedState(path, cause string) error {
	return problem.New(path+" is damaged: "+cause, "delete it, which forgets the run's comments and what was resolved")
}

// updateState changes the state of the run in dir. No change that another process makes meanwhile is lost.
func (s *Store) updateState(dir string, change func(*State)) error {
	path := filepath.Join(dir, StateFile)
	for _, file := range []string{path, lockfile.LockPath(path)} {
		if err := s.refuseTracked(file); err != nil {
			return err
		}
	}
	return lockfile.Update(path, 0o644, func(old []byte) (data []byte, err error) {
		var state State
		if old != nil {
			if state, err = parseState(path, old); err != nil {
				return nil, err
			}
		}
		change(&state)
		state.Version = stateVersion
		if data, err = json.MarshalIndent(state, "", "  "); err != nil {
			return nil, err
		}
		if len(data) >= maxStateBytes {
			cause := fmt.Sprintf("%s would pass %d MB", path, maxStateBytes>>20)
			return nil, problem.New(cause, "delete some comments from it")
		}
		return append(data, '\n'), nil
	})
}
