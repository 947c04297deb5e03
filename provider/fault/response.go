package fault

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reviewer/internal/text"
)

// MaxQuoteBytes bounds what an Error quotes of a server's words.
const MaxQuoteBytes = 300

// maxWordsBytes bounds what is searched for the kind of an error. One in a stream may be as long as a reply.
const maxWordsBytes = 64 << 10

// A Reader turns what went wrong at one endpoint into Errors that hold no credentials.
type Reader struct {
	Host        string
	KeyVariable string              // where a preset keeps its key, or ""
	Hide        func(string) string // replaces the endpoint's credentials
}

// Quote makes text from a server fit to be shown: one short line, without credentials.
func (r Reader) Quote(s string) string {
	return text.Clip(text.OneLine(text.Decode([]byte(r.Hide(s)))), MaxQuoteBytes)
}

// FromNetwork explains an error of the connection.
func (r Reader) FromNetwork(err error) *Error {
	if explained, ok := As(err); ok {
		return explained
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its own text quotes the query
	}
	cause := r.Quote(err.Error())
	cannotConnect := func(kind Kind, advice string) *Error {
		return &Error{Kind: kind, Text: "cannot connect to " + r.Host + ": " + cause, Advice: advice}
	}
	op, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return cannotConnect(BadTLS, "if a private authority signed its certificate, set ca_file in provider.toml")
	case errors.Is(err, http.ErrSchemeMismatch):
		return cannotConnect(BadTLS, "start the base URL with http://")
	case op != nil && op.Op == "remote error" && strings.Contains(op.Error(), "certificate"):
		const advice = "set client_cert and client_key in provider.toml to a certificate that the server accepts"
		return cannotConnect(BadTLS, advice)
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		return cannotConnect(Unreachable, "check the base URL and any proxy, and that the server is running")
	}
	return &Error{Kind: Transient, Text: "the connection to " + r.Host + " broke: " + cause}
}

// FromProxy explains why a proxy refused to open a tunnel.
func (r Reader) FromProxy(status int) *Error {
	e := &Error{Kind: Unreachable, Text: fmt.Sprintf("cannot connect to %s: the proxy answered %d", r.Host, status)}
	e.Advice = "check the proxy, and that it allows this host"
	switch status {
	case http.StatusProxyAuthRequired:
		e.Kind = BadAddress
		e.Advice = proxyLoginAdvice
	case http.StatusForbidden:
		e.Kind = BadAddress
	}
	return e
}

// FromResponse reads an error from a response, or from one event of a stream. go-openai's APIError will not do: it
// knows one shape of body, and loses the stated window, the delay and a gateway's inner error.
func (r Reader) FromResponse(status int, header http.Header, body []byte) *Error {
	var parsed errorBody
	var tree any
	isJSON := json.Unmarshal(body, &tree) == nil
	if isJSON {
		parsed.collect("", tree)
	} else {
		parsed.messages = []string{markup.ReplaceAllString(r.Hide(text.Clip(string(body), maxWordsBytes)), " ")}
	}
	message := text.Clip(strings.Join(parsed.messages, ": "), maxWordsBytes)
	labels := text.Clip(strings.Join(parsed.labels, " "), maxWordsBytes)
	e := &Error{
		Text:        fmt.Sprintf("%s answered %d", r.Host, status),
		Status:      status,
		ServerWords: strings.ToLower(message + " " + labels),
		Wait:        waitOf(header, parsed.retryDelay),
	}
	if status/100 == 2 {
		e.Status = cmp.Or(parsed.status, status)
		e.Text = r.Host + " sent an error in place of a reply"
	}
	if quote := r.Quote(cmp.Or(message, labels)); quote != "" {
		e.Text += ": " + quote
	}
	e.classify()

	location, err := url.Parse(header.Get("Location"))
	switch {
	case status/100 == 3 && err == nil:
		withoutQuery := url.URL{Scheme: location.Scheme, Host: location.Host, Path: location.Path}
		e.Kind = BadAddress
		e.Text = r.Host + " redirects to " + r.Quote(withoutQuery.String())
		e.Advice = "redirects are not followed; if you trust that address, make it the base URL"
	case e.Kind == Overflow:
		e.Window = cmp.Or(parsed.window, numberIn(e.ServerWords, statedWindow))
		e.PromptTokens = cmp.Or(parsed.prompt, numberIn(e.ServerWords, statedPrompt))
	case e.Kind == RateLimited:
		e.Wait = cmp.Or(e.Wait, waitIn(e.ServerWords), resetOf(header))
	case e.Kind == BadKey && r.KeyVariable != "":
		e.Advice = "check the key in REVIEWER_API_KEY, " + r.KeyVariable + " or provider.toml"
	case !isJSON && status/100 == 2:
		e.Advice = "check that the base URL is the API's, which mostly ends in /v1, and that no proxy asks for a login"
	}
	return e
}

var markup = regexp.MustCompile(`(?is)<(style|script)\b.*?</(style|script)>|<[^>]*>`)

// An errorBody is what an error response says, whatever its shape.
type errorBody struct {
	messages               []string
	labels                 []string // codes, types and the names of fields
	status, window, prompt int
	retryDelay             string
}

// collect walks any JSON value, including JSON inside strings, and keeps the fields that describe an error.
func (b *errorBody) collect(key string, value any) {
	if key == "failed_generation" || key == "input" || key == "flagged_input" || key == "choices" || key == "output" {
		return // text of the model or of the code, which may look like any error
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			b.collect(key, value[key])
		}
	case []any:
		for _, element := range value {
			b.collect(key, element)
		}
	case float64:
		b.add(key, strconv.Itoa(int(value)))
	case string:
		var nested map[string]any
		if json.Unmarshal([]byte(value), &nested) == nil {
			b.collect(key, nested)
		} else {
			b.add(key, value)
		}
	}
}

func (b *errorBody) add(key, value string) {
	number, _ := strconv.Atoi(value)
	switch key {
	case "", "error", "message", "msg", "detail", "raw":
		b.messages = append(b.messages, value)
	case "code", "status", "type", "param", "loc", "reason":
		if number >= 400 && number < 600 {
			b.status = number
		}
		b.labels = append(b.labels, value)
	case "n_ctx":
		b.window = number
	case "n_prompt_tokens":
		b.prompt = number
	case "retryDelay":
		b.retryDelay = value
	}
}

func numberIn(said string, pattern *regexp.Regexp) int {
	match := pattern.FindStringSubmatch(said)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(strings.ReplaceAll(cmp.Or(match[1:]...), ",", ""))
	return number
}
