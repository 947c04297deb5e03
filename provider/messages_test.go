package provider

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/problem"
	"reviewer/provider/tool"
	"reviewer/provider/wire"
)

func viaMessages(e *Endpoint) { e.API = wire.Messages }

// claudeEvents returns a stream in which each event is named by its type.
func claudeEvents(events ...string) string {
	var b strings.Builder
	for _, event := range events {
		var named struct{ Type string }
		_ = json.Unmarshal([]byte(event), &named)
		fmt.Fprintf(&b, "event: %s\ndata: %s\n\n", named.Type, event)
	}
	return b.String()
}

const claudeStart = `{"type":"message_start","message":{"usage":` +
	`{"input_tokens":100,"cache_read_input_tokens":800,"cache_creation_input_tokens":40,"output_tokens":1}}}`

// claudeBlock returns the events of a block. Their index is set by claudeStream.
func claudeBlock(start string, deltas ...string) []string {
	events := []string{`{"type":"content_block_start","index":#,"content_block":` + start + `}`}
	for _, delta := range deltas {
		events = append(events, `{"type":"content_block_delta","index":#,"delta":`+delta+`}`)
	}
	return append(events, `{"type":"content_block_stop","index":#}`)
}

func claudeCall(id, name, arguments string) []string {
	piece := func(s string) string {
		return `{"type":"input_json_delta","partial_json":` + string(tool.Encode(s)) + `}`
	}
	start := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, id, name)
	return claudeBlock(start, piece(""), piece(arguments[:1]), piece(arguments[1:]))
}

func claudeStream(reason string, blocks ...[]string) string {
	events := []string{claudeStart, `{"type":"ping"}`}
	for i, block := range blocks {
		for _, event := range block {
			events = append(events, strings.Replace(event, "#", fmt.Sprint(i), 1))
		}
	}
	end := `{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"output_tokens":20}}`
	return claudeEvents(append(events, end, `{"type":"message_stop"}`)...)
}

func claudeFailure(status int, kind, message string) answer {
	return plain(status, fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q}}`, kind, message))
}

const signedThinking = `{"signature":"sig","thinking":"a <b>","type":"thinking"}`

var (
	claudeThinks = claudeBlock(`{"type":"thinking","thinking":""}`, `{"type":"thinking_delta","thinking":"a "}`,
		`{"type":"thinking_delta","thinking":"<b>"}`, `{"type":"signature_delta","signature":"sig"}`)
	claudeReads   = claudeCall("toolu_1", "read_file", `{"path":"a.go"}`)
	claudeSubmits = plain(200, strings.Replace(claudeStream("tool_use", claudeCall("toolu_9", "submit", oneFinding)),
		`"input_tokens":100`, `"input_tokens":200`, 1)) // a later prompt is longer
)

// sent returns a request's body in one spelling: with sorted keys, and nothing escaped that need not be.
func (p post) sent() string {
	var body tool.Object
	_ = json.Unmarshal([]byte(p.raw), &body)
	return string(tool.Encode(body))
}

func TestAConversationInTheMessagesAPI(t *testing.T) {
	for name, value := range map[string]string{
		"BASE_URL": "http://127.0.0.1:1", "API_KEY": "stray", "AUTH_TOKEN": "stray", "CUSTOM_HEADERS": "X-Stray: stray",
	} {
		t.Setenv("ANTHROPIC_"+name, value)
	}
	const redacted = `{"data":"opaque","type":"redacted_thinking"}`
	s := serve(t, plain(200, claudeStream("tool_use", claudeThinks, claudeBlock(`{"type":"text","text":""}`), claudeReads,
		claudeBlock(redacted), claudeCall("toolu_2", "read_file", `{"path":"b.go"}`))), claudeSubmits)
	route := s.route(viaMessages, withPrices, func(e *Endpoint) { e.BaseURL = s.URL })
	route.ReasoningEffort = "high"
	spend := finish(t, modelOf(t, Limits{}, route), testTask).Spend()["m"]

	last := s.last()
	equal(t, last.URL.Path, "/v1/messages")
	equal(t, last.Header.Get("X-Api-Key"), testKey)
	equal(t, last.Header.Get(wire.VersionHeader) != "", true)
	lacks(t, fmt.Sprint(last.Header), "stray", "Stainless", "Authorization")
	const marked = `{"cache_control":{"type":"ephemeral"},`
	holds(t, last.sent(), `"system":[{"text":"Review.","type":"text"}]`, `"thinking":{"type":"adaptive"}`, `"effort":"high"`,
		marked+`"text":"files "`, marked+`"text":"code "`,
		signedThinking+`,{"id":"toolu_1","input":{"path":"a.go"},"name":"read_file","type":"tool_use"},`+redacted,
		`"tool_use_id":"toolu_1","type":"tool_result"},`+marked+`"content":[{"text":"package a"`)
	holds(t, last.raw, `"input_schema":{"type":"object","properties":{"path":`)
	equal(t, len(last.body.Messages), 3)
	equal(t, fmt.Sprint(spend.PromptTokens, *spend.CachedTokens, spend.OutputTokens), "1980 1600 40")
	equal(t, fmt.Sprintf("%.6f", *spend.CostUSD), "0.002400") // the 80 tokens that were written cost a quarter more
}

func TestThinkingStaysWithARepairedCall(t *testing.T) {
	s := serve(t, plain(200, claudeStream("tool_use", claudeThinks, claudeCall("toolu_1", "submit", `{"findings":[{"fi`))), claudeSubmits)
	finish(t, s.model(t, viaMessages), testTask)
	holds(t, s.last().sent(), signedThinking+`,{"id":"toolu_1","input":{},`)
}

func TestClaudesRepliesInOtherForms(t *testing.T) {
	for name, body := range map[string]string{
		"whole": `{"type":"message","stop_reason":"tool_use","content":[{"type":"tool_use","id":"1","name":"submit","input":` +
			oneFinding + `}]}`,
		"as text": claudeStream("end_turn", claudeBlock(`{"type":"text","text":`+string(tool.Encode(oneFinding))+`}`)),
		"no end":  strings.TrimSuffix(claudeStream("tool_use", claudeCall("1", "submit", oneFinding)), "\n\n"+claudeEvents(`{"type":"message_stop"}`)),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, finish(t, serve(t, plain(200, body)).model(t, viaMessages), testTask).Spend()["m"].Requests, 1)
		})
	}
}

func TestClaudesPassingFaults(t *testing.T) {
	whole := claudeStream("tool_use", claudeCall("1", "submit", `{"findings":[]}`))
	cut, _, _ := strings.Cut(whole, "event: message_delta")
	for name, first := range map[string]answer{
		"overloaded":      claudeFailure(529, "overloaded_error", "Overloaded"),
		"rate limit":      claudeFailure(429, "rate_limit_error", "This request would exceed the rate limit of 30,000 input tokens per minute. Reduce the prompt length or the maximum tokens requested."),
		"an error event":  plain(200, cut+claudeEvents(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`)),
		"a cut stream":    plain(200, cut),
		"a proxy's page":  plain(200, "<html>Please wait</html>"),
		"cut in thinking": plain(200, claudeStream("max_tokens", claudeBlock(`{"type":"thinking","thinking":"hm"}`))),
		"a lower cap":     claudeFailure(400, "invalid_request_error", "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for claude-3-5-haiku-20241022"),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, finish(t, serve(t, first, claudeSubmits).model(t, viaMessages), testTask).Spend()["m"].Retries, 1)
		})
	}
}

func TestClaudesFinalFaults(t *testing.T) {
	for hint, c := range map[string]struct {
		answer answer
		is     error
	}{
		"key":          {claudeFailure(401, "authentication_error", "invalid x-api-key"), ErrFatal},
		"credit":       {claudeFailure(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."), ErrFatal},
		"spending":     {claudeFailure(400, "invalid_request_error", "You have reached your specified API usage limits."), ErrFatal},
		"nearest ones": {claudeFailure(404, "not_found_error", "model: claude-x"), ErrFatal},
		"":             {claudeFailure(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"), ErrOverflow},
		"filter":       {plain(200, claudeStream("refusal")), nil},
	} {
		_, err := firstReply(t, serve(t, c.answer).model(t, viaMessages), testTask)
		if err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(problem.Hint(err), hint) {
			t.Errorf("%s: got %v, with the hint %q", hint, err, problem.Hint(err))
		}
	}
}

func TestAnOlderClaudeGetsABudgetForThinking(t *testing.T) {
	s := serve(t, claudeFailure(400, "invalid_request_error", "adaptive thinking is not supported on this model"), claudeSubmits)
	route := s.route(viaMessages)
	route.ReasoningEffort = "medium"
	finish(t, modelOf(t, Limits{}, route), testTask)
	holds(t, s.last().sent(), `"thinking":{"budget_tokens":8192,"type":"enabled"}`)
	lacks(t, s.last().raw, "output_config")
}

func TestManyCallsDoNotLoseTheCache(t *testing.T) {
	var calls [][]string
	for i := range 12 {
		calls = append(calls, claudeCall(fmt.Sprint("toolu_", i), "read_file", `{"path":"a.go"}`))
	}
	s := serve(t, plain(http.StatusOK, claudeStream("tool_use", calls...)), claudeSubmits)
	task := testTask
	task.Shared = slices.Repeat([]string{"part ", " "}, 3)
	finish(t, s.model(t, viaMessages), task)
	holds(t, s.last().sent(), `{"cache_control":{"type":"ephemeral"},"text":"task"`)
	lacks(t, s.last().sent(), `"text":" "`)
	equal(t, strings.Count(s.last().raw, "cache_control") <= 4, true)
}

func FuzzMessagesStream(f *testing.F) {
	f.Add(claudeStream("tool_use", claudeThinks, claudeReads))
	f.Add(claudeEvents(claudeStart, `{"type":"error","error":{"type":"overloaded_error"}}`))
	f.Add(claudeEvents(claudeStart, `{"type":"content_block_start","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`))
	f.Add(`{"stop_reason":"end_turn","content":[{"type":"text","text":"a"},{"type":"redacted_thinking","data":"x"}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		x := offlineExchange()
		x.request.API = wire.Messages
		stream, err := wire.Open(t.Context(), cannedTransport{body, x.model.faults}, x.request)
		for err == nil {
			err = stream.ReadInto(&x.reply)
		}
		for _, item := range x.reply.Items {
			if !json.Valid(item) {
				t.Errorf("%q would be sent back", item)
			}
		}
		checkReply(t, x)
	})
}
