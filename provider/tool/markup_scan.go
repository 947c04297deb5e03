package tool

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Limits on the places that look like the start of a call and are none, and with that on the work.
const (
	maxFalseStarts = 256
	// maxRereadBytes bounds the text after those that name a tool, since all of it may be searched for a closing tag.
	maxRereadBytes = 32 << 20
)

// A foundCall is a call in a text.
type foundCall struct {
	Call
	start, end int
	isBare     bool // only the submit tool's arguments stand there, with no name
}

// A head is a place where a call may start.
type head struct {
	markup
	start, end int
	name       string
}

// scan returns the complete calls in text, in order.
func scan(text string, tools []Definition) []foundCall {
	var found []foundCall
	read := 0 // what lies before this is done with
	falseStarts := 0
	reread := 0
	for _, h := range findHeads(text, tools) {
		if h.start < read {
			continue
		}
		calls, end := h.readCalls(text, tools)
		if end == 0 {
			falseStarts++
		}
		if end == 0 && h.name != "" {
			reread += len(text) - h.end
		}
		if falseStarts > maxFalseStarts || reread > maxRereadBytes || len(found)+len(calls) > MaxCalls {
			return nil // a part of the calls must not pass for all
		}
		found = append(found, calls...)
		read = max(read, end)
	}
	return found
}

func findHeads(text string, tools []Definition) []head {
	var names []string
	for _, definition := range tools {
		names = append(names, regexp.QuoteMeta(definition.Name))
	}
	anyName := `(?:functions\.)?((?i:` + strings.Join(names, "|") + `))`

	var heads []head
	for _, m := range markups {
		// Compiled here because the tools differ, and most replies have real calls.
		pattern := regexp.MustCompile(strings.ReplaceAll(m.head, "NAME", anyName))
		for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
			h := head{markup: m, start: at[0], end: at[1]}
			if len(at) > 2 {
				h.name = text[at[2]:at[3]]
			}
			heads = append(heads, h)
		}
	}
	slices.SortStableFunc(heads, func(a, b head) int { return cmp.Compare(a.start, b.start) })
	return heads
}

// readCalls returns the calls at h, and where what it has read ends. That is 0 if nothing complete stands there.
func (h head) readCalls(text string, tools []Definition) (calls []foundCall, end int) {
	if h.name != "" {
		arguments, rest, ok := h.read(text[h.end:])
		if !ok {
			return nil, 0
		}
		end = len(text) - len(rest)
		return []foundCall{{Call: Call{Name: h.name, Arguments: arguments}, start: h.start, end: end}}, end
	}

	object, rest, ok := readJSON(text[h.start:])
	if !ok {
		return nil, 0
	}
	end = len(text) - len(rest)
	for _, call := range callsInObject(json.RawMessage(object), tools, 0) {
		calls = append(calls, foundCall{Call: call, start: h.start, end: end})
	}
	submit := tools[len(tools)-1]
	_, err := CoerceArguments(object, submit.Parameters)
	if calls == nil && err == nil && submit.Parameters.Required != nil {
		call := Call{Name: submit.Name, Arguments: object}
		calls = []foundCall{{Call: call, start: h.start, end: end, isBare: true}}
	}
	return calls, end
}

// callsInObject reads {"name": ..., "arguments": ...} under the names that models give those fields, {NAME: {...}},
// and an object that holds such calls as the chat API does.
func callsInObject(object json.RawMessage, tools []Definition, depth int) []Call {
	var fields map[string]json.RawMessage
	// With a description, it is the definition of a tool.
	if depth > maxEncodings || json.Unmarshal(object, &fields) != nil || fields["description"] != nil {
		return nil
	}
	first := func(keys ...string) (value string) {
		for _, key := range keys {
			value = cmp.Or(value, string(fields[key]))
		}
		return value
	}

	name := strings.Trim(first("name", "tool_name", "tool", "recipient_name", "function"), `"`)
	if at := Index(tools, name); at >= 0 {
		arguments := first("arguments", "parameters", "args", "input")
		if arguments == "" && tools[at].Parameters.Required != nil {
			return nil
		}
		return []Call{{Name: name, Arguments: arguments}}
	}
	for key, value := range fields {
		if len(fields) == 1 && Index(tools, key) >= 0 && IsObject(string(value)) {
			return []Call{{Name: key, Arguments: string(value)}}
		}
	}

	inner := json.RawMessage(first("function", "function_call", "tool_call", "tool_calls", "tool_uses"))
	var list []json.RawMessage
	if json.Unmarshal(inner, &list) != nil {
		list = []json.RawMessage{inner}
	}
	var calls []Call
	for _, element := range list {
		calls = append(calls, callsInObject(element, tools, depth+1)...)
	}
	return calls
}
