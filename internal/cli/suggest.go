package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"reviewer/review/repo"
)

// mistypedFrom returns the name that word is a slip for, or "".
func mistypedFrom(word string, names []string) (meant string) {
	best := 0.85
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(word), name, 0.7, 4); score > best && len(word) <= len(name)+1 {
			meant, best = name, score
		}
	}
	return meant
}

// suggestCommand follows a failure whose first operand is no revision, but is much like a command that could stand there.
func (c console) suggestCommand(ctx context.Context, line commandLine) {
	if len(line.operands) == 0 {
		return
	}
	word, names := line.operands[0], []string{"help", "version"}
	for _, command := range line.choices {
		if !command.Hidden && command.Name != "man" { // a word like that is meant to be main
			names = append(names, command.Name)
		}
	}
	meant := mistypedFrom(word, names)
	if meant == "" {
		return
	}
	if r, err := repo.Open(ctx, c.repoDir(line.dir())); err == nil {
		defer r.Close()
		if _, err := r.Span(ctx, word); err == nil {
			return
		}
	}
	if meant == "help" || meant == "version" {
		meant = dashed(meant)
	}
	c.sayHint("if you meant a command, try: reviewer " + strings.Join(append(slices.Clip(line.command), meant), " "))
}

// noteBranchNamedAsCommand speaks up where a line that ran a command could have meant the review against a branch.
func (c console) noteBranchNamedAsCommand(ctx context.Context, app *cli.App, line commandLine) {
	if line.couldBeReview(app.Command("review")) && repo.HasOtherBranch(ctx, c.repoDir(line.dir()), line.command[0]) {
		c.say("%s was taken as the command; to review against the branch, write: reviewer review %[1]s", line.command[0])
	}
}

// couldBeReview reports whether the line would still make sense with its command as the target.
func (l commandLine) couldBeReview(review *cli.Command) bool {
	isForeign := func(given givenFlag) bool {
		return !slices.ContainsFunc(review.Flags, func(flag cli.Flag) bool {
			return flag != cli.HelpFlag && slices.Contains(flag.Names(), given.name())
		})
	}
	return len(l.command) == 1 && !review.HasName(l.command[0]) && len(l.operands) <= 1 && !slices.ContainsFunc(l.flags, isForeign)
}
