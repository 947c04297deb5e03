package cli

import (
	"io"

	"reviewer/report"
	"reviewer/review/result"
)

// annotate writes a format that a CI runner reads from the log.
func (c console) annotate(out io.Writer, res *result.Result, format report.Format) error {
	return format.Write(out, res)
}

func (c console) openInBrowser(path string) {
	c.say("open %s in a browser", path)
}
