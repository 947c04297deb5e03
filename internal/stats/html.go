package stats

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"reviewer/internal/text"
	"reviewer/report"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle []byte
)

// A page is what page.html shows.
type page struct {
	Style        template.CSS
	Policy       string
	Repositories string
	Figures      []figure
	Timelines    []timeline
	Breakdowns   []breakdown
	Problems     []Problem
}

// HTML writes the statistics of at least one run as a page that needs no other file and is allowed no request.
func (s *Stats) HTML(w io.Writer, repositories []string) error {
	layout, err := template.New("stats").Funcs(template.FuncMap{"line": report.Printable}).Parse(pageSource)
	if err != nil {
		return err
	}
	style := string(report.Stylesheet()) + text.Decode(pageStyle) // a browser hashes it with LF line ends
	return layout.Execute(w, page{
		Style:        template.CSS(style),
		Policy:       "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + report.SourceHash(style),
		Repositories: strings.Join(repositories, ", "),
		Figures:      s.figures(),
		Timelines:    timelinesOf(s.Days),
		Breakdowns:   []breakdown{breakdownOf("Model", s.Models), breakdownOf("Item", s.Items)},
		Problems:     s.Problems,
	})
}
