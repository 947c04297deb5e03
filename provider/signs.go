package provider

import (
	"net/http"
	"regexp"
	"slices"
)

// A sign tells a kind of fault by its status and words. Either may be left out.
type sign struct {
	kind     kind
	statuses []int
	words    *regexp.Regexp
	hint     string
}

const (
	keyHint    = "check the key in REVIEWER_API_KEY or provider.toml, and auth_header if the server wants another than Authorization"
	creditHint = "add credit or raise the spending limit with the provider"
	filterHint = "the provider's content filter refused this code; use another model for it"
)

var words = regexp.MustCompile

// The first sign that matches counts. Gemini's passing 429 speaks of quota and billing too, so only codes stop a run.
var signs = []sign{
	{noCredit, nil, words(`insufficient_quota|credit_balance_exhausted|billing_hard_limit|budget_exceeded`), creditHint},
	{noCredit, []int{400, 403}, words(`credit balance is too low|insufficient (balance|credits|funds)`), creditHint},
	{noCredit, []int{402}, nil, creditHint},
	{rejected, []int{200, 400, 403}, words(`content_filter|content management policy|content_policy|moderation|flagged`), filterHint},
	{badKey, []int{401, 403}, nil, keyHint},
	{badKey, []int{200, 400}, words(`invalid_api_key|api_key_invalid|api key not valid|authentication_error|no connected db`), keyHint},
	{badAddress, []int{407}, nil, "put the proxy's user name and password in its URL"},

	{crowded, nil, words(`context size has been exceeded`), "give the server a larger context, or lower concurrency"},
	{overflow, []int{413}, nil, ""},
	{overflow, nil, words(`context_length_exceeded|exceed_context_size|contextwindowexceeded|maximum context length|prompt is too long|` +
		`exceeds? (the )?(available |model's )?context (window|size|length|limit)|input token count.*exceeds the maximum|too large for model|` +
		`exceeded model token limit|(longer|greater) than the (model's )?context length|request too large for|input is too long`), ""},
	{rateLimited, []int{429}, nil, "lower -j, or name a backup model"},
	{overflow, []int{200, 400}, words(`reduce the length`), ""},
	{rateLimited, []int{200}, words(`rate.?limit|slow_down`), "lower -j, or name a backup model"},

	{badModel, []int{400}, words(`enable-auto-tool-choice|tool-call-parser`), "start vLLM with --enable-auto-tool-choice and --tool-call-parser"},
	{badModel, []int{400, 500}, words(`--jinja`), "start llama-server with --jinja"},
	{badModel, []int{400, 404}, words(`does not support tools|support tool use`), "choose a model that can call tools"},
	{badModel, []int{200, 400, 404}, words(`model_not_found|deploymentnotfound|(invalid|unknown|no such) model|not a valid model|` +
		`\bmodels?\b.{0,100}(not found|not exist)`), "check the model's name; --check-provider shows the nearest ones"},
	{badAddress, []int{404, 405}, nil, "check the model's name and the base URL, which mostly ends in /v1"},
	{badAddress, []int{200}, words(`unexpected endpoint`), "end the base URL in /v1"},

	{slip, nil, words(`tool_use_failed|(failed to parse|error parsing) (tool call|input)`), "try a model that is better at calling tools"},
	{transient, []int{200, 408, 409, 425, 498}, nil, ""},
}

var (
	statedWindow = words(`(?:maximum context length (?:is|of)|context (?:size|length|window|limit)(?: of only| of| is)?|token limit:?|` +
		`tokens allowed|\blimit) \(?(\d[\d,]{2,})|> (\d{3,})|(\d{3,}) maximum context length`)
	statedPrompt = words(`(?:resulted in|request has|prompt contains|too long:|token count|request|input) \(?(\d[\d,]{2,})|` +
		`(\d{3,}) (?:in the messages|of text input|input tokens)`)
)

func (f *fault) classify() {
	if f.status == http.StatusPaymentRequired && f.wait > 0 {
		f.kind = rateLimited // OpenRouter: requests in flight hold the credit
		return
	}
	for _, s := range signs {
		if (s.statuses == nil || slices.Contains(s.statuses, f.status)) && (s.words == nil || s.words.MatchString(f.said)) {
			f.kind, f.hint = s.kind, s.hint
			return
		}
	}
	if f.status < http.StatusInternalServerError {
		f.kind, f.hint = rejected, "run reviewer --check-provider, and check any body fields in provider.toml"
	}
}
