package provider

import (
	"cmp"
	"maps"
	"strings"
)

const (
	cacheControl    = "cache_control"
	cacheBreakpoint = "prompt_cache_breakpoint"
	// maxSharedMarks leaves one of the four that servers allow for the newest message.
	maxSharedMarks = 3
)

// A request is one attempt at a turn, in the terms of neither API. Quirks change it.
type request struct {
	model, effort, tier string
	turns               []turn
	tools               []Tool
	outputCap           int
	fields              object // further top-level fields
	marker              string // the field that marks the end of a part to cache, or ""

	responses, completionCap, stream, streamUsage bool
	quirks                                        []*quirk // those applied
}

func (l leg) request(task Task, turns []turn, outputCap int) request {
	h := l.host()
	r := request{
		model: l.model, effort: l.effort, tier: l.tier, turns: turns, tools: task.Tools, outputCap: outputCap, fields: object{},
		responses: l.API == "responses", completionCap: h.completionCap, stream: true, streamUsage: true, quirks: l.quirks.all(),
	}
	eachReply(func(t *turn) {
		if t.author != l.line {
			t.forget()
		}
	})(&r)

	prefix := func() string { return digest(task.System + strings.Join(task.Shared, "")) }
	switch l.cacheMode() {
	case "markers":
		r.marker = cacheControl
	case "breakpoints":
		r.marker, r.fields["prompt_cache_key"] = cacheBreakpoint, prefix()
	case "key":
		r.fields["prompt_cache_key"] = prefix()
	}
	if h.session && l.Cache != "none" {
		r.fields["session_id"] = prefix()
	}
	r.fields["include"] = []string{"reasoning.encrypted_content"} // only the Responses API is sent this
	maps.Copy(r.fields, l.Body)
	for _, q := range r.quirks {
		q.apply(&r)
	}
	if _, own := l.Body["include"]; !r.responses && !own {
		delete(r.fields, "include")
	}
	return r
}

func (l *line) cacheMode() string {
	byModel := ""
	if strings.Contains(strings.ToLower(l.model), "claude") {
		byModel = "markers" // Claude caches nothing without them
	}
	return cmp.Or(l.Cache, l.host().cache, byModel)
}

// content returns the text of turn i: a string, or parts of the given type if it carries cache markers.
func (r request) content(i int, partType string) any {
	t := r.turns[i]
	ends := t.shared[max(0, len(t.shared)-maxSharedMarks):]
	onlySystemIsShared := t.role == "system" && len(r.turns[i+1].shared) == 0
	if onlySystemIsShared || r.marker == cacheControl && i == len(r.turns)-1 {
		ends = append(ends[:len(ends):len(ends)], len(t.content))
	}
	if r.marker == "" || len(ends) == 0 {
		return t.content
	}
	mark := object{"type": "ephemeral"}
	if r.marker == cacheBreakpoint {
		mark = object{"mode": "explicit"}
	}
	var parts []object
	start := 0
	for _, end := range ends {
		if end > start {
			parts, start = append(parts, object{"type": partType, "text": t.content[start:end], r.marker: mark}), end
		}
	}
	if start < len(t.content) {
		parts = append(parts, object{"type": partType, "text": t.content[start:]})
	}
	return parts
}
