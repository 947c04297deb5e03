package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Status is how far a running review has come.
type Status struct {
	Stages  []StageCount // those that have begun, in order
	Tokens  int
	Elapsed time.Duration
}

// A StageCount counts the conversations of one stage.
type StageCount struct {
	Name        string
	Done, Total int
}

func (c StageCount) String() string { return fmt.Sprintf("%s %d/%d", c.Name, c.Done, c.Total) }

// String returns the status as a line of a log.
func (s Status) String() string { return strings.Join(s.parts(), ", ") }

func (s Status) parts() []string {
	var parts []string
	for _, stage := range s.Stages {
		parts = append(parts, stage.String())
	}
	return append(parts, s.tokens(), s.Elapsed.Round(time.Second).String())
}

// tokens does not claim that none were spent: some coding agents never report theirs.
func (s Status) tokens() string {
	switch {
	case s.Tokens > 0:
		return Tokens(s.Tokens) + " tokens"
	case slices.ContainsFunc(s.Stages, func(c StageCount) bool { return c.Done > 0 }):
		return "no token count yet"
	}
	return "waiting for the model"
}

// Live returns the status as a line to redraw, as full as the width allows. It leaves the last column free, or the
// terminal would wrap.
func (s Status) Live(style Style) string {
	const barWidth, gap = 16, "  "
	const roomy = 110 // in less, the bar would come and go as the line grows
	t := Style{Color: style.Color, Width: max(1, style.Width-1)}
	done := 0
	total := 0
	for _, stage := range s.Stages {
		done += stage.Done
		total += stage.Total
	}
	full := s.parts()
	brief := []string{s.tokens(), s.Elapsed.Round(time.Second).String()}
	if done >= 3 && done < total { // enough has ended for the pace to mean something
		left := max(time.Second, s.Elapsed*time.Duration(total-done)/time.Duration(done)).Round(time.Second).String()
		full = append(full, "about "+left+" left")
		brief[1] = "~" + left + " left"
	}
	if busy := slices.IndexFunc(s.Stages, func(c StageCount) bool { return c.Done < c.Total }); busy >= 0 {
		brief = slices.Insert(brief, 0, s.Stages[busy].String())
	}
	line := strings.Join(full, gap)
	if !t.fits(line) {
		line = strings.Join(brief, gap)
	}
	if style.Width < roomy || !t.fits(strings.Repeat(" ", barWidth)+gap+line) {
		return t.clip(line, 0)
	}
	filled := barWidth * min(done, total) / max(total, 1)
	return t.Paint(Cyan, strings.Repeat("█", filled)) + t.Paint(Faint, strings.Repeat("░", barWidth-filled)) + gap + line
}
