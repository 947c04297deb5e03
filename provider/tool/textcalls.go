package tool

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxClosingWords is how many bytes may follow an empty answer in the reasoning. After more, it was a draft.
const maxClosingWords = 200

// maxSearchedBytes bounds a reply in which calls are looked for. That is about 250,000 tokens.
const maxSearchedBytes = 1 << 20

// WrittenCalls are the calls that a model wrote as text.
type WrittenCalls struct {
	Calls []Call
	Prose string // the rest of the content
}

// CallsInText returns the calls in a reply's content, or else those that its reasoning ends with, or else nil.
// The last of tools is the submit tool. shown is all that the model was shown: a call that it quotes from that is none.
func CallsInText(content, reasoning string, tools []Definition, shown []string) *WrittenCalls {
	if len(tools) == 0 || len(content)+len(reasoning) > maxSearchedBytes {
		return nil
	}
	finder := callFinder{tools, sync.OnceValue(func() string { return skeleton(strings.Join(shown, "\x00")) })}
	answer := WithoutThinking(content)
	if found := finder.ownCalls(answer); found != nil {
		return &WrittenCalls{callsOf(found), proseAround(answer, found)}
	}

	thoughts := reasoning + "\n" + content
	found := lastRun(thoughts, finder.ownCalls(thoughts))
	if found == nil {
		return nil
	}
	last := found[len(found)-1]
	after := unwrapped(thoughts[last.end:])
	if (last.isBare || finder.isEmptyAnswer(last.Call)) && len(after) > maxClosingWords {
		return nil
	}
	if len(after) < len(answer) {
		answer = after // a call quoted the tag that ends the reasoning
	}
	return &WrittenCalls{callsOf(found), answer}
}

// WithoutThinking drops reasoning that has leaked into content.
func WithoutThinking(content string) string {
	content = strings.TrimSpace(content)
	if IsObject(content) {
		return content // any tag in it is quoted
	}
	for i, tag := range thinkingTags {
		_, after, closed := strings.Cut(content, tag.end)
		opened := strings.HasPrefix(content, tag.start)
		if opened || closed && i == 0 { // only <think> is commonly part of the prompt
			return strings.TrimSpace(after)
		}
	}
	return content
}

// A callFinder tells a model's own calls from those that it quotes or speaks of.
type callFinder struct {
	tools []Definition
	shown func() string // as a skeleton
}

func (f callFinder) ownCalls(text string) []foundCall {
	found := scan(text, f.tools)
	if found == nil || proseAround(text, found) == "" {
		return found // nobody quotes without a word of their own
	}
	found = slices.DeleteFunc(found, func(call foundCall) bool { return f.isQuoted(text, call) })
	if len(found) == 0 {
		return nil
	}
	return found
}

func (f callFinder) isQuoted(text string, call foundCall) bool {
	if strings.Contains(f.shown(), strings.TrimLeft(skeleton(text[call.start:call.end]), "[,")) {
		return true
	}
	if !f.isEmptyAnswer(call.Call) {
		return false
	}
	// An empty answer would pass the code as clean, so less is enough to doubt it.
	lineStart := strings.LastIndexByte(text[:call.start], '\n') + 1
	inSentence := unwrapped(text[lineStart:call.start]) != ""
	inBackticks := strings.HasSuffix(text[:call.start], "`") && !strings.HasSuffix(text[:call.start], "```")
	shownAlike := strings.Contains(f.shown(), skeleton(call.Arguments))
	return inBackticks || inSentence && call.isBare || shownAlike && unwrapped(text[call.end:]) != ""
}

// isEmptyAnswer reports whether call submits a list with nothing in it, or has no list to submit.
func (f callFinder) isEmptyAnswer(call Call) bool {
	submit := f.tools[len(f.tools)-1]
	if Index(f.tools, call.Name) != len(f.tools)-1 {
		return false
	}
	var fields map[string]json.RawMessage
	arguments, err := CoerceArguments(call.Arguments, submit.Parameters)
	if err != nil || json.Unmarshal(arguments, &fields) != nil {
		return false
	}
	return !slices.ContainsFunc(submit.Parameters.Required, func(name string) bool {
		var list []json.RawMessage
		return json.Unmarshal(fields[name], &list) == nil && len(list) > 0
	})
}

// skeleton keeps what stays the same when code is quoted. It drops line numbers, comment marks, quotes, escapes
// and space.
func skeleton(text string) string {
	text = strings.NewReplacer(`\n`, "", `\t`, "", `\r`, "").Replace(text)
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || strings.ContainsRune("{}[]<>():=,\x00", r) {
			return r
		}
		return -1
	}, text)
}

// lastRun returns the last calls that no prose separates. Those before them were drafts.
func lastRun(text string, found []foundCall) []foundCall {
	for i := len(found) - 1; i > 0; i-- {
		if found[i-1].end < found[i].start && unwrapped(text[found[i-1].end:found[i].start]) != "" {
			return found[i:]
		}
	}
	return found
}

func callsOf(found []foundCall) []Call {
	var calls []Call
	for _, call := range found {
		calls = append(calls, call.Call)
	}
	return calls
}

// proseAround returns text without the calls and the marks around them.
func proseAround(text string, found []foundCall) string {
	var parts []string
	start := 0
	for _, call := range found {
		parts = append(parts, unwrapped(text[min(start, call.start):call.start]))
		start = call.end
	}
	parts = append(parts, unwrapped(text[start:]))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

var wrappingAtEnds = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + wrapping + `)+|(?:` + wrapping + `)+$`)
})

func unwrapped(text string) string { return wrappingAtEnds().ReplaceAllString(text, "") }
