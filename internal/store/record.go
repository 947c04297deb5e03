package store

import (
	"fmt"
	"strings"
	"time"

	"reviewer/internal/problem"
	"reviewer/internal/redact"
)

// MaxCommentBytes bounds one comment.
const MaxCommentBytes = 64 << 10

// SetClosed closes or reopens the run in dir.
func (s *Store) SetClosed(dir string, closed bool) error {
	return s.updateState(dir, func(state *State) { state.Closed = &closed })
}

// Comment adds a comment to the run in dir. Secrets in it are masked.
func (s *Store) Comment(dir string, comment Comment) error {
	comment.Text = strings.TrimSpace(comment.Text)
	if comment.Text == "" {
		return problem.New("the comment is empty", `add -m "what you have to say"`)
	}
	if len(comment.Text) > MaxCommentBytes {
		return problem.New(fmt.Sprintf("the comment is longer than %d KB", MaxCommentBytes>>10), "shorten it")
	}
	comment.At = storedTime(comment.At)
	comment.Text = redact.Mask(comment.Text)
	return s.updateState(dir, func(state *State) { state.Comments = append(state.Comments, comment) })
}

// Record adds rulings on findings of the run in dir. Secrets in their texts are masked.
func (s *Store) Record(dir string, rulings ...Ruling) error {
	names, err := s.Names()
	if err != nil {
		return err
	}
	if rulings, err = s.withPlaces(dir, rulings); err != nil {
		return err
	}
	return s.updateState(dir, func(state *State) {
		for _, ruling := range rulings {
			ruling.At = storedTime(ruling.At)
			if len(names) > 0 {
				ruling.After = names[0]
			}
			ruling.Reason = redact.Mask(ruling.Reason)
			ruling.Rebuttal = redact.Mask(ruling.Rebuttal)
			state.Rulings = append(state.Rulings, ruling)
		}
	})
}

func storedTime(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// RecordFollowingFolds records a ruling on a finding of run. If that finding has been folded into one of a later run,
// the ruling is recorded there, where it takes effect.
func (s *Store) RecordFollowingFolds(run *Run, ruling Ruling) error {
	l, err := s.List()
	if err != nil {
		return err
	}
	dir, id, err := l.newFoldTrail().follow(run.Dir, ruling.Finding)
	if err != nil {
		return err
	}
	ruling.Finding = id
	return s.Record(dir, ruling)
}
