// Package provider talks to OpenAI-compatible endpoints: it reaches them,
// adapts to their quirks, retries, paces requests and keeps a run inside its
// budget. Everything but a Conversation is safe for concurrent use.
package provider

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"reviewer/internal/problem"
)

// An Endpoint is one table of provider.toml. A zero field means the default.
// Fields tagged secret may hold credentials and must be masked when shown.
type Endpoint struct {
	Name       string `toml:"-"`
	BaseURL    string `toml:"base_url"`
	Model      string `toml:"model"`
	Selectable bool   `toml:"selectable"` // a repository's settings may choose it

	EmbeddingModel string `toml:"embedding_model"` // for search --semantic

	APIKey        string   `toml:"api_key" secret:"true"`
	APIKeyEnv     string   `toml:"api_key_env"`
	APIKeyCommand []string `toml:"api_key_command"` // program and arguments; no shell
	AuthHeader    string   `toml:"auth_header"`
	AuthScheme    string   `toml:"auth_scheme"` // "none" sends the bare key

	Headers map[string]string `toml:"headers" secret:"true"`
	Query   map[string]string `toml:"query" secret:"true"`
	Body    map[string]any    `toml:"body"` // further top-level fields of each request

	AllowHTTP  bool   `toml:"allow_http"` // plain HTTP to another machine
	Proxy      string `toml:"proxy" secret:"true"`
	CAFile     string `toml:"ca_file"`
	ClientCert string `toml:"client_cert"`
	ClientKey  string `toml:"client_key"`

	API             string `toml:"api"`   // "chat" or "responses"
	Cache           string `toml:"cache"` // "markers", "breakpoints", "key" or "none"
	ContextWindow   int    `toml:"context_window"`
	MaxOutputTokens int    `toml:"max_output_tokens"`
	Concurrency     int    `toml:"concurrency"`

	RequestTimeout Duration `toml:"request_timeout"`
	StallTimeout   Duration `toml:"stall_timeout"`
	RetryWait      Duration `toml:"retry_wait"`

	Prices map[string]Price `toml:"prices"` // by model name
}

// A Route is one model at one endpoint, as a role uses it.
type Route struct {
	Endpoint        Endpoint
	Model           string // "" is the endpoint's own
	ReasoningEffort string
	ServiceTier     string
}

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64  `toml:"input"`
	Cached *float64 `toml:"cached"` // nil: as Input
	Output float64  `toml:"output"`
}

// A Duration is written as text, such as "90s" or "10m".
type Duration time.Duration

// UnmarshalText reads a duration that is not negative.
func (d *Duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(string(text))
	if err != nil || value < 0 {
		return fmt.Errorf(`%q is not a duration such as "90s" or "10m"`, text)
	}
	*d = Duration(value)
	return nil
}

// MarshalText writes what UnmarshalText reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d Duration) or(fallback time.Duration) time.Duration {
	return cmp.Or(time.Duration(d), fallback)
}

// A preset's key variable is looked up by URL, not copied into the Endpoint,
// so pointing a preset elsewhere leaves the key behind.
var presets = map[string]struct{ url, keyEnv string }{
	"llamacpp":   {url: "http://127.0.0.1:8080/v1"},
	"lmstudio":   {url: "http://127.0.0.1:1234/v1"},
	"ollama":     {url: "http://127.0.0.1:11434/v1"},
	"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY"},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
}

// Preset returns a built-in endpoint. It names no model.
func Preset(name string) (Endpoint, bool) {
	preset, ok := presets[name]
	if !ok {
		return Endpoint{}, false
	}
	return Endpoint{Name: name, BaseURL: preset.url}, true
}

// PresetNames lists the built-in endpoints in order.
func PresetNames() []string { return slices.Sorted(maps.Keys(presets)) }

// Cost prices a request whose prompt tokens include the cached ones.
func (e Endpoint) Cost(model string, prompt, cached, output int) (usd float64, known bool) {
	price, known := e.Prices[model]
	cachedPrice := *cmp.Or(price.Cached, &price.Input)
	return (float64(prompt-cached)*price.Input + float64(cached)*cachedPrice + float64(output)*price.Output) / 1e6, known
}

// Validate reports the first setting that cannot work. It sends and runs nothing.
func (e Endpoint) Validate() error {
	if _, err := e.parseURL(); err != nil {
		return err
	}
	for name, value := range e.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return problem.New(fmt.Sprintf("header %q cannot be sent", name), "remove spaces from its name and line breaks from its value")
		}
	}
	for _, name := range []string{"model", "messages", "input", "tools", "stream", "n", "max_tokens", "max_completion_tokens", "max_output_tokens"} {
		if _, set := e.Body[name]; set {
			return problem.New(fmt.Sprintf("body cannot set %q", name), "remove it; the model and the output cap have the settings model and max_output_tokens")
		}
	}
	for model, price := range e.Prices {
		if !(min(price.Input, price.Output, *cmp.Or(price.Cached, &price.Input)) >= 0) {
			return problem.New(fmt.Sprintf("a price of %q is not zero or more", model), "give US dollars for a million tokens")
		}
	}
	proxy, err := url.Parse(e.Proxy)
	switch {
	case e.Proxy != "" && (err != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme)):
		return problem.New("proxy is not an http, https or socks5 URL", "write it as http://proxy.example.com:3128")
	case e.AuthHeader != "" && !httpguts.ValidHeaderFieldName(e.AuthHeader):
		return problem.New(fmt.Sprintf("auth_header %q is not a header name", e.AuthHeader), `give the name alone, such as "api-key"`)
	case (e.ClientCert == "") != (e.ClientKey == ""):
		return problem.New("only one of client_cert and client_key is set", "set both; they may name the same PEM file")
	case !slices.Contains([]string{"", "chat", "responses"}, e.API):
		return problem.New(fmt.Sprintf("unknown api %q", e.API), `use "chat" or "responses", or leave it out`)
	case !slices.Contains([]string{"", "markers", "breakpoints", "key", "none"}, e.Cache):
		return problem.New(fmt.Sprintf("unknown cache %q", e.Cache), `use "markers", "breakpoints", "key" or "none", or leave it out`)
	case min(e.ContextWindow, e.MaxOutputTokens, e.Concurrency) < 0:
		return problem.New("context_window, max_output_tokens and concurrency cannot be negative", "give a positive number, or leave the key out")
	case e.ContextWindow > 0 && e.MaxOutputTokens >= e.ContextWindow:
		return problem.New("max_output_tokens leaves no room for a prompt in context_window", "lower max_output_tokens, or leave it out")
	}
	return nil
}

// parseURL returns the base URL with no trailing slash. Its errors never quote
// the URL, which may hold a key.
func (e Endpoint) parseURL() (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(e.BaseURL))
	switch {
	case err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, problem.New("the base URL is not an http or https URL", "set base_url or REVIEWER_BASE_URL to one such as https://api.example.com/v1")
	case base.User != nil:
		return nil, problem.New("the base URL holds a user name or password", `put it in api_key, with auth_scheme = "Basic" if the server wants that`)
	case base.Scheme == "http" && !isLoopback(base.Hostname()) && !e.AllowHTTP:
		return nil, problem.New("plain HTTP would send the code and the key to "+base.Host+" unencrypted", "use https, or set allow_http = true for this endpoint in provider.toml")
	}
	// People paste the whole address of the call.
	base.Path, base.RawPath = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/chat/completions"), ""
	return base, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && (address.IsLoopback() || address.IsUnspecified())
}
