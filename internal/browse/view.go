package browse

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"reviewer/internal/display"
	"reviewer/report"
)

// Sizes, in columns and lines.
const (
	chromeHeight  = 4  // the header, the footer and their rules
	twoPanesWidth = 70 // below it, one side shows at a time
	widestList    = 76
	widestText    = 116
)

func (m *model) bodyHeight() int { return max(1, m.height-chromeHeight) }

// widths returns the columns of each side, without the line between them. A side that is hidden has none.
func (m *model) widths() (list, detail int) {
	narrow := m.width < twoPanesWidth
	switch {
	case m.zoomed || narrow && (m.reading || m.help):
		return 0, m.width
	case narrow:
		return m.width, 0
	}
	list = min(widestList, m.width*2/5)
	return list, m.width - list - 1
}

func (m *model) pen() display.Pen {
	_, width := m.widths()
	return display.Pen{Color: m.Color, Width: max(1, min(widestText, width-2))}
}

// View implements tea.Model.
func (m *model) View() tea.View {
	view := tea.View{AltScreen: true}
	if m.width == 0 {
		return view
	}
	list, detail := m.widths()
	var panes []string
	if list > 0 {
		panes = append(panes, m.pane(m.list(list), list))
	}
	if list > 0 && detail > 0 {
		panes = append(panes, strings.TrimSuffix(strings.Repeat(m.pen().Paint(display.Faint, "│")+"\n", m.bodyHeight()), "\n"))
	}
	more := ""
	if detail > 0 {
		lines := m.detail()
		lines = lines[min(m.scroll, len(lines)):]
		for i := range lines {
			lines[i] = " " + lines[i]
		}
		if hidden := len(lines) - m.bodyHeight(); hidden > 0 {
			more = fmt.Sprintf(" ↓ %d more (J) ", hidden)
		}
		panes = append(panes, m.pane(lines, detail))
	}
	view.Content = lipgloss.JoinVertical(lipgloss.Left, m.header(), m.rule("┬", ""), lipgloss.JoinHorizontal(lipgloss.Top, panes...), m.rule("┴", more), m.footer())
	return view
}

// pane returns a block of exactly the body's height and a width.
func (m *model) pane(lines []string, width int) string {
	block := make([]string, m.bodyHeight())
	copy(block, lines)
	for i, line := range block {
		block[i] = display.Fit(line, width)
	}
	return strings.Join(block, "\n")
}

func (m *model) rule(joint, label string) string {
	list, detail := m.widths()
	if list == 0 || detail == 0 {
		joint = ""
	}
	line := strings.Repeat("─", list) + joint + strings.Repeat("─", max(0, detail-ansi.StringWidth(label)-1)) + label + "─"
	return m.pen().Paint(display.Faint, ansi.Truncate(line, m.width, ""))
}

// spread puts two painted texts at the ends of a line. The left one gives way.
func spread(left, right string, width int) string {
	return display.Fit(display.Fit(left, width-ansi.StringWidth(right)-1)+" "+right, width)
}

func (m *model) header() string {
	p, f := m.pen(), m.Filter
	parts := []string{p.Paint(display.Bold, "reviewer")}
	if len(m.set) == 1 {
		parts = append(parts, p.Paint(display.Plain, m.set[0].Name()))
	} else if len(m.set) > 1 {
		parts = append(parts, report.Count(len(m.set), "repository"))
	}
	for _, filter := range []struct {
		set  bool
		text string
	}{
		{m.query != "", "/" + m.query}, {f.Open, "open"}, {f.Closed, "closed"}, {f.Severity != "", string(f.Severity) + " and up"},
		{f.Branch != "", f.Branch}, {!f.After.IsZero() || !f.Before.IsZero(), "by date"},
	} {
		if filter.set {
			parts = append(parts, p.Paint(display.Cyan, "["+filter.text+"]"))
		}
	}
	return spread(" "+strings.Join(parts, " "), m.counts()+" ", m.width)
}

func (m *model) counts() string {
	p := m.pen()
	var active, listed, open, damaged int
	for _, j := range m.jobs {
		if j.State.Active() {
			active++
		}
	}
	for _, r := range m.rows {
		if r.kind == runRow {
			listed, open = listed+1, open+r.run.OpenCounts().Total()
		}
	}
	text := report.Count(listed, "run") + " · " + report.Count(open, "open finding")
	switch {
	case m.results != nil && m.results.Partial:
		text = report.Count(len(m.rows), "finding") + " with some of the words"
	case m.results != nil:
		text = report.Count(len(m.rows), "finding")
	case active > 0:
		text = report.Count(active, "job") + " · " + text
	}
	for _, r := range m.set {
		damaged += len(r.Damaged)
	}
	if text = p.Paint(display.Faint, text); damaged > 0 {
		return p.Paint(display.Yellow, fmt.Sprintf("%d skipped (?)  ", damaged)) + text
	}
	return text
}

func (m *model) footer() string {
	p := m.pen()
	switch {
	case m.prompt != nil:
		line := " " + p.Paint(display.Bold, m.prompt.label) + p.Paint(display.Plain, m.prompt.text) + "█"
		if over := ansi.StringWidth(line) - m.width; over > 0 {
			line = ansi.TruncateLeft(line, over+1, "…")
		}
		return display.Fit(line, m.width)
	case m.notice.failed:
		return display.Fit(" "+p.Paint(display.Red, m.notice.text), m.width)
	case m.notice.text != "":
		return display.Fit(" "+p.Paint(display.Green, m.notice.text), m.width)
	}
	hint := func(text string) string {
		key, meaning, _ := strings.Cut(text, " ")
		return p.Paint(display.Bold, key) + " " + p.Paint(display.Faint, meaning)
	}
	left, right := "", hint("? help")+"  "+hint("q quit")+" "
	if m.help {
		right = hint("esc back") + " "
	}
	for _, text := range m.hints() {
		if ansi.StringWidth(left+text+right)+3 <= m.width {
			left += " " + hint(text) + " "
		}
	}
	return spread(left, right, m.width)
}

// hints returns the keys that suit the row under the cursor, the most useful first.
func (m *model) hints() []string {
	r, ok := m.current()
	var hints []string
	switch {
	case m.help:
		return nil
	case !ok:
		return []string{"esc show all", "/ search"}
	case m.reading:
		hints = []string{"j/k scroll", "h back"}
	case m.results != nil:
		hints = []string{"esc back"}
	}
	switch {
	case r.kind == moreJobsRow:
		return append(hints, "l unfold", "n finding", "/ search", "f filter")
	case r.kind == jobRow && r.job.State.Active():
		return append(hints, "x cancel", "n finding", "/ search", "f filter")
	case r.kind == jobRow:
		return append(hints, "r rerun", "y copy", "n finding", "/ search", "f filter")
	case r.kind == findingRow:
		return append(hints, "n next", "d dismiss", "e edit", "y copy", "/ search", "f filter", "m comment", "c close the run", "z zoom")
	case r.run.Closed():
		return append(hints, "l unfold", "c reopen", "r rerun", "/ search", "f filter", "s severity", "b branch", "m comment")
	}
	return append(hints, "l unfold", "c close", "r rerun", "/ search", "f filter", "s severity", "b branch", "m comment")
}
