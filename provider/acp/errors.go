package acp

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/internal/command/shell"
	"reviewer/internal/problem"
	"reviewer/internal/text"
	"reviewer/provider/fault"
)

// ErrOwnTool means that an agent has used a tool of its own. Such an error is also a fault.ErrFatal.
var ErrOwnTool = errors.New("a coding agent used a tool of its own")

const (
	maxMessageBytes  = 400
	codeAuthRequired = -32000
	// capWait is how long an agent at its usage cap is left alone. Agents do not say in a fixed form when it ends.
	capWait = 15 * time.Minute
)

// The protocol has a code for none of these but the login, so the agent's words decide.
var (
	capWords = regexp.MustCompile(`(?i)usage.?limit|quota|hit your (\w+ )?limit|` +
		`(hour|daily|weekly|monthly|session) limit reached|(out of|insufficient) credits|credit balance`)
	// rateWords are for limits that pass in a minute, though their message may speak of a quota.
	rateWords = regexp.MustCompile(`(?i)rate.?limit|\b429\b|too many requests|resource.exhausted`)
	perMinute = regexp.MustCompile(`(?i)per.?min`)
	diskFull  = regexp.MustCompile(`(?i)disk quota|EDQUOT`)
	// capNotice is narrower, since it is matched against what may be the model's own words.
	capNotice     = regexp.MustCompile(`(?i)^.{0,60}(usage limit reached|you.{1,4}ve (hit|reached) your (\w+ )?limit)`)
	loginWords    = regexp.MustCompile(`(?i)\b401\b|unauthori[sz]ed|authenticat|not logged in|api.key`)
	overflowWords = regexp.MustCompile(`(?i)context.(window|length)|prompt is too long|input token count`)
)

// fail returns an error about the agent. what continues a sentence that starts with its name.
func (a *Agent) fail(kind fault.Kind, what, advice string) *fault.Error {
	return &fault.Error{Kind: kind, Text: "the coding agent " + a.settings.Name + " " + what, Advice: advice}
}

func (a *Agent) cannotStart(err error) error {
	advice := cmp.Or(problem.Hint(err), "check that it runs by itself, and speaks the Agent Client Protocol")
	return a.fail(fault.BadAddress, "did not start: "+err.Error(), advice)
}

func (a *Agent) atCap(message string) error {
	f := a.fail(fault.RateLimited, "has reached its usage cap: "+message,
		"wait until it is reset, or set backup_provider")
	f.Wait = capWait
	return f
}

// classify says what the error of a request to a process means.
func (a *Agent) classify(p *process, err error) error {
	message := p.describe(err)
	refusal, isRefusal := errors.AsType[*sdk.RequestError](err)
	isCap := capWords.MatchString(message) && !diskFull.MatchString(message)
	switch {
	case p.excess.Load() != nil:
		return a.fail(fault.Rejected, "was ended: "+message, "update it, or choose another agent")
	case !p.isRunning():
		return a.fail(fault.Transient, "failed: "+message, "check that it runs by itself")
	case overflowWords.MatchString(message):
		return a.fail(fault.Overflow, "cannot take the prompt: "+message, "set context_window in provider.toml")
	case isCap && !perMinute.MatchString(message):
		return a.atCap(message)
	case isCap, rateWords.MatchString(message):
		return a.fail(fault.RateLimited, "is being rate-limited: "+message,
			"try again in a minute, with a lower concurrency in provider.toml")
	case isRefusal && refusal.Code == codeAuthRequired, loginWords.MatchString(message):
		return a.fail(fault.BadKey, "is not logged in: "+message,
			"start it yourself and log in, or give it a key under env in provider.toml")
	}
	return a.fail(fault.Transient, "failed: "+message, "run reviewer --check-provider")
}

// describe returns the error of a request as one line, without secrets.
func (p *process) describe(err error) string {
	if excess := p.excess.Load(); excess != nil {
		return "it " + (*excess).Error()
	}
	message := err.Error()
	if refusal, ok := errors.AsType[*sdk.RequestError](err); ok {
		message = refusal.Message + " " + string(refusal.Data)
	}
	select {
	case <-p.exited:
		message = shell.Explain(errors.New("it ended"), causeIn(p.stderr.Masked(p.env))).Error()
	default:
	}
	return p.printable(message)
}

// errorLine matches the line on which Node, Python or Go name the cause of a crash.
var errorLine = regexp.MustCompile(`(?m)^(FATAL ERROR|[\w.]*([Ee]rror|Exception)( \[\w+\])?|panic):.*`)

// causeIn returns the last line of an agent's log that names an error, or else the whole log. A stack trace and the
// runtime's version often follow that line.
func causeIn(log string) string {
	if lines := errorLine.FindAllString(log, -1); lines != nil {
		return lines[len(lines)-1]
	}
	return log
}

func (p *process) printable(s string) string {
	return text.Clip(text.OneLine(p.env.Mask(s)), maxMessageBytes)
}

// An ownToolError says which tool of its own an agent has used.
type ownToolError struct{ agent, call string }

func (e ownToolError) Error() string {
	return fmt.Sprintf("the coding agent %s used a tool of its own (%s), so it was ended", e.agent, e.call)
}

func (ownToolError) Hint() string {
	return "it may use only reviewer's tools, which hide secrets and change nothing; " +
		"switch that tool off in its settings, or choose another agent"
}

func (ownToolError) Is(target error) bool { return target == ErrOwnTool || target == fault.ErrFatal }
