package provider

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A host is what is known beforehand about a hosted service.
type host struct {
	suffix         string
	cache          string
	completionCap  bool // it wants max_completion_tokens
	session        bool // it keeps requests with one session_id on one upstream
	hidesWindow    bool
	modelsTellMost bool // there is nothing to probe but its list of models
}

var hosts = []host{
	{suffix: "api.openai.com", cache: "breakpoints", completionCap: true, hidesWindow: true},
	{suffix: "openai.azure.com", cache: "breakpoints", completionCap: true, hidesWindow: true},
	{suffix: "api.anthropic.com", cache: "none", modelsTellMost: true},
	{suffix: "generativelanguage.googleapis.com", hidesWindow: true},
	{suffix: "api.deepseek.com", hidesWindow: true},
	{suffix: "openrouter.ai", session: true, modelsTellMost: true},
	{suffix: "api.fireworks.ai", cache: "key", modelsTellMost: true},
	{suffix: "api.groq.com", modelsTellMost: true},
	{suffix: "api.mistral.ai", modelsTellMost: true},
}

func (c *client) host() host {
	for _, h := range hosts {
		if strings.HasSuffix("."+strings.ToLower(c.base.Hostname()), "."+h.suffix) {
			return h
		}
	}
	return host{}
}

// A quirk is a change to requests that a server asks for by refusing one.
type quirk struct {
	name  string
	words *regexp.Regexp // in the refusal
	apply func(*request)
}

// The first quirk that a refusal names, and that changes the refused request, is kept for that model and endpoint.
var quirks = []quirk{
	{"the Responses API", words(`/responses|responses (api|endpoint)`), func(r *request) { r.responses = true }},

	{"an output cap of 4096", capTooLarge, func(r *request) { r.outputCap = min(r.outputCap, 4096) }},
	{"an output cap of 2048", capTooLarge, func(r *request) { r.outputCap = min(r.outputCap, 2048) }},
	{"max_completion_tokens", words(`max_tokens`), func(r *request) { r.completionCap = true }},
	{"max_tokens", words(`max_completion_tokens`), func(r *request) { r.completionCap = false }},

	{"no stream_options", words(`stream_options|include_usage`), func(r *request) { r.streamUsage = false }},
	{"no streaming", words(`\bstream(ing)?\b`), func(r *request) { r.stream, r.streamUsage = false, false }},
	{"no reasoning effort", words(`reasoning.?effort|does not support thinking`), func(r *request) { r.effort = "" }},
	{"no cache markers", words(`cache_control|prompt_cache_breakpoint|content.{0,40}(string|array|list)`), func(r *request) { r.marker = "" }},
	{"no service tier", words(`service.?tier`), func(r *request) { r.tier = "" }},
	without("prompt_cache_key"), without("session_id"), without("include"),
	// Of the user's own fields only these are dropped. Another may be what keeps the code private.
	without("temperature"), without("top_p"), without("top_k"), without("seed"), without("tool_choice"), without("parallel_tool_calls"),

	{"reasoning_content on every turn", words(`reasoning_content.{0,60}(missing|passed back|required)|missing.{0,20}reasoning_content`),
		eachReply(func(t *turn) {
			if t.echo["reasoning_content"] == nil {
				t.echo = withField(t.echo, "reasoning_content", json.RawMessage(`""`))
			}
		})},
	{"a thought signature on every call", words(`thought.?signature`), eachReply(func(t *turn) {
		if len(t.calls) > 0 && t.calls[0].extra == nil {
			t.calls[0].extra = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)
		}
	})},
	{"no replayed thinking", words(`bound to a different conversation|signature.{0,30}thinking|thinking.{0,30}signature|encrypted.content`),
		eachReply((*turn).forget)},
	unechoed("reasoning_content"), unechoed("reasoning_details"), unechoed("thinking_blocks"), unechoed("reasoning"),
	{"no extra_content", words(`extra_content`), eachReply((*turn).forgetSignatures)},
	{"call ids of 9 characters", words(`tool.call.id.{0,120}(length of 9|a-z)`), shortenIDs},
	{"plain schemas", words(`additionalproperties|\$schema|\bconst\b`), plainSchemas},
}

var capTooLarge = words(`max_(completion_|output_)?tokens.{0,80}(too large|less than|at most|range|maximum|exceed|>|<=)|range of max_tokens`)

func without(field string) quirk {
	return quirk{"no " + field, words(`\b` + field + `\b`), func(r *request) {
		r.fields = maps.Clone(r.fields)
		delete(r.fields, field)
	}}
}

func unechoed(field string) quirk {
	return quirk{"no replayed " + field, words(`\b` + field + `\b`), eachReply(func(t *turn) {
		t.echo = maps.Clone(t.echo)
		delete(t.echo, field)
	})}
}

func withField(fields map[string]json.RawMessage, name string, value json.RawMessage) map[string]json.RawMessage {
	all := map[string]json.RawMessage{name: value}
	maps.Copy(all, fields)
	return all
}

// eachReply changes a copy of each of the model's turns.
func eachReply(change func(*turn)) func(*request) {
	return func(r *request) {
		r.turns = slices.Clone(r.turns)
		for i := range r.turns {
			if t := &r.turns[i]; t.role == "assistant" {
				t.calls = slices.Clone(t.calls)
				change(t)
			}
		}
	}
}

func (t *turn) forget() {
	t.echo, t.items = nil, nil
	t.forgetSignatures()
}

func (t *turn) forgetSignatures() {
	for i := range t.calls {
		t.calls[i].extra = nil
	}
}

func shortenIDs(r *request) {
	eachReply(func(t *turn) {
		for i := range t.calls {
			t.calls[i].id = shortID(t.calls[i].id)
		}
	})(r)
	for i := range r.turns {
		if t := &r.turns[i]; t.callID != "" {
			t.callID = shortID(t.callID)
		}
	}
}

// shortID has the one form that every server accepts.
func shortID(seed string) string { return digest(seed)[:9] }

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}

func plainSchemas(r *request) {
	r.tools = slices.Clone(r.tools)
	for i, tool := range r.tools {
		var schema any
		if json.Unmarshal(tool.RawParameters, &schema) == nil {
			simplify(schema)
			r.tools[i].RawParameters = encode(schema)
		}
	}
}

func simplify(schema any) {
	fields, _ := schema.(object)
	for _, keyword := range []string{"additionalProperties", "$schema", "const"} {
		delete(fields, keyword)
	}
	properties, _ := fields["properties"].(object)
	for _, property := range properties {
		simplify(property)
	}
	if items := fields["items"]; items != nil {
		simplify(items)
	}
}

// learned is the quirks of one line, in the order that they were met.
type learned struct {
	mu   sync.Mutex
	kept []*quirk
}

func (l *learned) all() []*quirk {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.kept)
}

// learn reports whether the refusal of sent names a quirk that sent did not yet allow for.
func (l *learned) learn(f *fault, sent request) bool {
	if f.kind != rejected && f.kind != badAddress && f.kind != badModel {
		return false
	}
	for i := range quirks {
		q, changed := &quirks[i], sent
		if slices.Contains(sent.quirks, q) || !q.words.MatchString(f.said) {
			continue
		}
		if q.apply(&changed); reflect.DeepEqual(changed, sent) {
			continue
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		if !slices.Contains(l.kept, q) {
			l.kept = append(l.kept, q)
		}
		return true
	}
	return false
}
