package publish

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"reviewer/internal/forge"
	"reviewer/review/result"
)

// The verbs of commands.
const (
	dismissVerb = "dismiss"
	rebutVerb   = "rebut"
)

// commandPattern matches all up to the end of the verb, the verb, and the number of the finding if one is named.
var commandPattern = regexp.MustCompile(`(?i)^(\s*/reviewer[ \t]+(\w+))(?:\s+F(\d{1,6})\b[:,.]?)?`)

// A command is a comment that starts with /reviewer, or the resolving of a thread.
type command struct {
	key  string // changes when the comment is edited
	by   forge.User
	verb string
	id   string // of the finding that it names, or else of the one whose thread it stands in
	text string // as it was written
}

// parseCommand reads a comment. threadID is the id of the finding whose thread it stands in, or "".
func parseCommand(c forge.Comment, threadID string) (command, bool) {
	const maxHeadBytes = 200
	match := commandPattern.FindStringSubmatch(c.Body[:min(len(c.Body), maxHeadBytes)])
	if match == nil {
		return command{}, false
	}
	parsed := command{
		key:  result.Digest(fmt.Sprint(c.InThread, c.ID), c.Body),
		by:   cmp.Or(c.Editor, c.Author), // whoever may edit others' comments must not speak in their name
		verb: strings.ToLower(match[2]),
		id:   threadID,
	}
	rest := c.Body[len(match[1]):]
	if number, err := strconv.Atoi(match[3]); err == nil {
		// In a thread, a short form such as f64 is more likely the first word of the reason.
		named := idOf(number)
		if threadID == "" || named == threadID || named == "F"+match[3] {
			parsed.id = named
			rest = c.Body[len(match[0]):]
		}
	}
	parsed.text = strings.TrimSpace(rest)
	return parsed, true
}

func idOf(number int) string { return fmt.Sprintf("F%03d", number) }

// resolvedKey is the key of the command that resolving a thread amounts to.
const resolvedKey = "resolved"

// commands returns what people have asked for on the page. self is our own account.
func (pg page) commands(self forge.User) []command {
	var all []command
	add := func(comments []forge.Comment, id string) {
		for _, comment := range comments {
			if c, ok := parseCommand(comment, id); ok {
				all = append(all, c)
			}
		}
	}
	add(pg.Comments, "")
	ids := map[string]string{}
	for _, t := range pg.threads {
		if !t.Shared {
			ids[t.ID] = t.Finding.ID
		}
	}
	for _, t := range pg.Threads {
		add(t.Comments, ids[t.ID])
	}
	for _, t := range pg.threads {
		// Whoever resolves a thread that we marked as fixed is only tidying up.
		if t.Resolved && t.ResolvedBy != self && t.ResolvedBy != "" && !t.isOver() {
			all = append(all, command{
				key: resolvedKey, by: t.ResolvedBy, verb: dismissVerb, id: t.Finding.ID, text: "resolved the thread",
			})
		}
	}
	return all
}
