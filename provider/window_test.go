package provider

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"reviewer/provider/estimate"
)

func TestTheWindowIsProbed(t *testing.T) {
	for _, c := range [][2]string{
		{"/v1/models", `{"data":[{"id":"x","max_model_len":1},{"id":"m","max_model_len":20000}]}`},
		{"/v1/models", `{"data":[{"id":"m","context_length":20000}]}`},
		{"/v1/models", `[{"id":"m","context_window":20000}]`},
		{"/v1/models", `{"data":[{"id":"m","max_context_length":20000,"meta":"odd"}]}`},
		{"/v1/models", `{"data":[{"id":"any.gguf","meta":{"n_ctx":20000,"n_ctx_train":99999}}]}`},
		{"/props", `{"total_slots":1,"default_generation_settings":{"n_ctx":20000}}`},
		{"/api/ps", `{"models":[{"name":"x","context_length":1},{"name":"m:latest","context_length":20000}]}`},
		{"/api/v1/models", `{"models":[{"key":"m","max_context_length":99999,"loaded_instances":[{"config":{"context_length":20000}}]}]}`},
		{"/model/info", `{"data":[{"model_name":"m","model_info":{"max_input_tokens":20000}}]}`},
	} {
		s := serve(t)
		s.page(c[0], c[1])
		equal(t, s.model(t).Window(t.Context()), 20000)
	}
	s := serve(t)
	m := s.model(t, func(e *Endpoint) { e.ContextWindow = 9000 })
	equal(t, m.Window(t.Context()), 9000)
	equal(t, m.Room(t.Context()), Endpoint{ContextWindow: 9000}.Room())
	equal(t, s.model(t).Room(t.Context()), Endpoint{}.Room())
}

func TestASlowProbeHoldsNothingUp(t *testing.T) {
	s := serve(t)
	s.page("/v1/models", `{"data":[{"id":"m","max_model_len":20000}]}`)
	m, _ := NewPool(Limits{}).newHTTPBackend(s.route())
	s.mu.Lock()
	equal(t, m.Window(t.Context()), estimate.DefaultWindow)
	s.mu.Unlock()
	eventually(t, func() bool { return m.Window(t.Context()) == 20000 })
}

func TestOverflowLowersTheRoom(t *testing.T) {
	const sent = 90_000
	for name, c := range map[string]struct {
		answer answer
		window int
	}{
		"OpenAI":                  {plain(400, `{"error":{"code":"context_length_exceeded","message":"Your input exceeds the context window of this model."}}`), 0},
		"vLLM":                    {failure(400, "This model's maximum context length is 16384 tokens. However, your request has 22000 input tokens."), 16384},
		"Claude":                  {failure(400, "prompt is too long: 22000 tokens > 16384 maximum"), 16384},
		"LiteLLM":                 {failure(400, "litellm.ContextWindowExceededError: no"), 0},
		"Gemini":                  {failure(400, "The input token count (22000) exceeds the maximum number of tokens allowed (16384)."), 16384},
		"Mistral":                 {plain(400, `{"object":"error","message":"Prompt contains 22000 tokens, too large for model with 16384 maximum context length"}`), 16384},
		"Groq":                    {failure(400, "Please reduce the length of the messages or completion."), 0},
		"Groq's 413":              {failure(413, "Request too large for model on tokens per minute (TPM): Limit 16384, Requested 22000"), 16384},
		"Kimi":                    {failure(400, "Your request exceeded model token limit: 16384"), 16384},
		"SGLang":                  {failure(400, "The input (22000 tokens) is longer than the model's context length (16384 tokens)."), 16384},
		"llama.cpp":               {plain(400, `{"error":{"type":"exceed_context_size_error","n_prompt_tokens":22000,"n_ctx":16384}}`), 16384},
		"relayed":                 {failure(500, "OpenAIException - request (22000 tokens) exceeds the available context size (16384 tokens)"), 16384},
		"LM Studio":               {plain(200, `{"error":"The number of tokens to keep is greater than the context length"}`), 0},
		"Ollama":                  {plain(400, `{"error":"the prompt is longer than the context length"}`), 0},
		"a proxy":                 {plain(413, "<h1>Request Entity Too Large</h1>"), 0},
		"a full pool, even alone": {failure(500, "Context size has been exceeded."), 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := serve(t, c.answer).model(t)
			_, err := firstReply(t, m, taskOf(sent))
			equal(t, errors.Is(err, ErrOverflow), true)
			if c.window > 0 {
				equal(t, m.Window(t.Context()), c.window)
			}
			if room := m.Room(t.Context()); room > sent*3/4 || room < 25_000 {
				t.Errorf("room for %d bytes", room)
			}
		})
	}
}

// strict counts the cap as part of the prompt, as vLLM does.
func strict(window, bytesPerToken int) answer {
	return func(w http.ResponseWriter, p post) {
		prompt := len(p.raw) / bytesPerToken
		if prompt+p.body.MaxTokens > window {
			failure(400, fmt.Sprintf("maximum context length is %d tokens (%d in the messages)", window, prompt))(w, p)
			return
		}
		streamed(deltaOf(readCall), ending("tool_calls"), counts(prompt, 20), "[DONE]")(w, p)
	}
}

func TestACapThatOverflowsIsLowered(t *testing.T) {
	s := serve(t, strict(16384, 4))
	_, err := firstReply(t, s.model(t), taskOf(36_000))
	equal(t, err, nil)
	equal(t, len(s.seen()), 2)
}

func TestAConversationThatHeedsItsRoomFitsASmallWindow(t *testing.T) {
	s := serve(t, strict(16384, 4))
	m := s.model(t, func(e *Endpoint) { e.ContextWindow = 16384 })
	talk := m.converse(taskOf(m.Room(t.Context())))
	defer talk.Close()
	turns := 0
	for last := false; ; turns++ {
		reply, err := talk.Next(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if last {
			break
		}
		room := talk.Room()
		last = talk.LastChance()
		talk.Answer(reply.Calls[0], taskOf(room/2).Text)
	}
	equal(t, turns >= 2, true)
	equal(t, s.last().body.MaxTokens >= 4000, true)
	equal(t, talk.Spend()["m"].Retries, 0)
}

func TestSilentTruncationIsAnOverflow(t *testing.T) {
	for name, c := range map[string]struct {
		fingerprint string
		bytes, read int
		requests    int
	}{
		"Ollama cuts a little":           {"fp_ollama", 17_000, 4096, 1},
		"Ollama drops a message":         {"fp_ollama", 20_000, 35, 1},
		"behind a gateway, at the limit": {"", 20_000, 4096, 2},
		"behind a gateway, far below":    {"", 40_000, 900, 2},
	} {
		t.Run(name, func(t *testing.T) {
			var s *server
			s = serve(t, func(w http.ResponseWriter, p post) {
				if c.fingerprint != "" {
					s.page("/api/ps", `{"models":[{"name":"m","context_length":4096}]}`)
				}
				streamed(deltaOf(callOf("c", "submit", `{"findings":[]}`)), `{"system_fingerprint":"`+c.fingerprint+`"}`, ending("stop"),
					counts(min(c.read, len(p.raw)/4), 9), "[DONE]")(w, p)
			})
			m := s.model(t)
			_, err := firstReply(t, m, taskOf(c.bytes))
			equal(t, errors.Is(err, ErrOverflow), true)
			equal(t, m.Room(t.Context()) < c.bytes, true)
			equal(t, len(s.seen()), c.requests)
		})
	}
}

func TestAWholePromptOfAWindowsSizeIsNoOverflow(t *testing.T) {
	counting := func(tokens int) answer {
		return streamed(deltaOf(readCall), ending("stop"), counts(tokens, 9), "[DONE]")
	}
	m := serve(t, counting(4096), counting(4107)).model(t)
	_, err := firstReply(t, m, taskOf(16_400))
	equal(t, err, nil)
	equal(t, m.Window(t.Context()) > 4096, true)
}

func TestAPromptThatStopsGrowingIsAnOverflow(t *testing.T) {
	counting := func(tokens int) answer {
		return streamed(deltaOf(readCall), ending("stop"), counts(tokens, 9), "[DONE]")
	}
	talk := serve(t, counting(3000), counting(2900), counting(12)).model(t).converse(taskOf(12_000))
	defer talk.Close()
	reply, _ := talk.Next(t.Context())
	talk.Answer(reply.Calls[0], "package a")
	_, err := talk.Next(t.Context())
	equal(t, errors.Is(err, ErrOverflow), true)
}

func TestOllamaDroppingTheTaskForAResultIsAnOverflow(t *testing.T) {
	for second, dropped := range map[int]bool{2700: true, 3500: false} {
		counting := func(tokens int) answer {
			return streamed(deltaOf(readCall), ending("stop"), counts(tokens, 9), "[DONE]")
		}
		s := serve(t, counting(1500), counting(second))
		s.page("/api/ps", `{"models":[{"name":"m","context_length":4096}]}`)
		talk := s.model(t).converse(taskOf(3800))
		reply, _ := talk.Next(t.Context())
		talk.Answer(reply.Calls[0], taskOf(6000).Text)
		_, err := talk.Next(t.Context())
		equal(t, errors.Is(err, ErrOverflow), dropped)
		talk.Close()
	}
}

func TestAFixedCountIsNotTruncation(t *testing.T) {
	s := serve(t, streamed(deltaOf(callOf("c", "submit", oneFinding)), ending("stop"), counts(100, 9), "[DONE]"))
	m := s.model(t)
	equal(t, finish(t, m, taskOf(40_000)).Spend()["m"].Requests, 2)
	equal(t, finish(t, m, taskOf(40_000)).Spend()["m"].Requests, 1)
}
