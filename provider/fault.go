package provider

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
	"time"

	"reviewer/internal/text"
)

// A kind says what can be done about a fault.
type kind int

const (
	transient   kind = iota // try again
	slip                    // the model's own mistake: try again, but not for long
	timedOut                // the same, with fewer requests at once
	crowded                 // the server's slots ran out of their shared memory
	unreachable             // no connection
	rateLimited             // everyone waits
	overflow                // send less
	rejected                // this request will never work as it is

	// The rest are fatal.
	badKey
	noCredit
	badModel
	badAddress
	badTLS
)

const maxFaultBytes = 300

// A fault is a request that failed. Its text holds no credentials.
type fault struct {
	kind       kind
	text, hint string
	status     int
	said       string        // the server's words in lower case, to match against
	wait       time.Duration // what the server asked for
	window     int           // in tokens, if an overflow states it
	prompt     int           // likewise
}

func (f *fault) Error() string { return f.text }
func (f *fault) Hint() string  { return f.hint }

func (f *fault) Is(target error) bool {
	return target == ErrFatal && f.kind >= badKey || target == ErrOverflow && f.kind == overflow
}

func (c *client) tell(s string) string {
	return text.Clip(text.OneLine(text.Decode([]byte(c.hide(s, minSecretInError)))), maxFaultBytes)
}

func (c *client) networkFault(err error) *fault {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its own text quotes the query
	}
	f := &fault{kind: transient, text: "the connection to " + c.base.Host + " broke: " + c.tell(err.Error())}
	op, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		f.kind, f.hint = badTLS, "if a private authority signed its certificate, set ca_file in provider.toml"
	case errors.Is(err, http.ErrSchemeMismatch):
		f.kind, f.hint = badTLS, "start the base URL with http://"
	case op != nil && op.Op == "remote error" && strings.Contains(op.Error(), "certificate"):
		f.kind, f.hint = badTLS, "set client_cert and client_key in provider.toml to a certificate that the server accepts"
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		f.kind, f.hint = unreachable, "check the base URL and any proxy, and that the server is running"
	default:
		return f
	}
	f.text = "cannot connect to " + c.base.Host + ": " + c.tell(err.Error())
	return f
}

// refusal reads an error from a response, or from one event of a stream.
func (c *client) refusal(status int, header http.Header, body []byte) *fault {
	var said complaint
	var tree any
	isJSON := json.Unmarshal(body, &tree) == nil
	if isJSON {
		said.gather("", tree)
	} else {
		said.messages = []string{markup.ReplaceAllString(c.hide(string(body), minSecretInError), " ")}
	}
	message := strings.Join(said.messages, ": ")
	f := &fault{status: status, said: strings.ToLower(message + " " + strings.Join(said.labels, " ")), wait: waitOf(header, said.retryDelay)}
	f.text = fmt.Sprintf("%s answered %d", c.base.Host, status)
	if status/100 == 2 {
		f.status, f.text = cmp.Or(said.status, status), c.base.Host+" sent an error in place of a reply"
	}
	if words := c.tell(cmp.Or(message, strings.Join(said.labels, " "))); words != "" {
		f.text += ": " + words
	}
	f.classify()

	switch to, err := url.Parse(header.Get("Location")); {
	case status/100 == 3 && err == nil:
		f.kind, f.hint = badAddress, "redirects are not followed; if you trust that address, make it the base URL"
		f.text = fmt.Sprintf("%s redirects to %s", c.base.Host, c.tell((&url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}).String()))
	case f.kind == overflow:
		f.window, f.prompt = cmp.Or(said.window, numberIn(f.said, statedWindow)), cmp.Or(said.prompt, numberIn(f.said, statedPrompt))
	case f.kind == rateLimited:
		f.wait = cmp.Or(f.wait, resetOf(header))
	case f.kind == badKey && c.presetKeyEnv() != "":
		f.hint = "check the key in REVIEWER_API_KEY, " + c.presetKeyEnv() + " or provider.toml"
	case !isJSON && status/100 == 2:
		f.hint = "check that the base URL is the API's, which mostly ends in /v1, and that no proxy asks for a login"
	}
	return f
}

var markup = regexp.MustCompile(`(?is)<(style|script)\b.*?</(style|script)>|<[^>]*>`)

// A complaint is what an error body says, whatever its shape.
type complaint struct {
	messages, labels       []string
	status, window, prompt int
	retryDelay             string
}

func (c *complaint) gather(key string, value any) {
	if key == "failed_generation" || key == "input" || key == "flagged_input" || key == "choices" || key == "output" {
		return // text of the model or of the code, which may look like any error
	}
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			c.gather(key, value[key])
		}
	case []any:
		for _, element := range value {
			c.gather(key, element)
		}
	case float64:
		c.note(key, strconv.Itoa(int(value)))
	case string:
		var nested object
		if json.Unmarshal([]byte(value), &nested) == nil {
			c.gather(key, nested)
		} else {
			c.note(key, value)
		}
	}
}

func (c *complaint) note(key, value string) {
	number, _ := strconv.Atoi(value)
	switch key {
	case "", "error", "message", "msg", "detail", "raw":
		c.messages = append(c.messages, value)
	case "code", "status", "type", "param", "loc", "reason":
		if number >= 400 && number < 600 {
			c.status = number
		}
		c.labels = append(c.labels, value)
	case "n_ctx":
		c.window = number
	case "n_prompt_tokens":
		c.prompt = number
	case "retryDelay":
		c.retryDelay = value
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

func waitOf(header http.Header, retryDelay string) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(date))
	}
	return cmp.Or(duration(header.Get("Retry-After-Ms")+"ms"), duration(header.Get("Retry-After")), duration(retryDelay))
}

// resetOf returns when the limits that have run out are lifted.
func resetOf(header http.Header) time.Duration {
	requests := duration(header.Get("X-Ratelimit-Reset-Requests"))
	if left, _ := strconv.Atoi(header.Get("X-Ratelimit-Remaining-Requests")); left > 0 {
		requests = 0
	}
	// These tell when a limit is whole again, which can be long after one more request would pass.
	return min(time.Minute, max(requests, duration(header.Get("X-Ratelimit-Reset-Tokens"))))
}

// duration reads seconds or a Go duration. Anything else, and a negative value, is zero.
func duration(s string) time.Duration {
	value, err := time.ParseDuration(s)
	if err != nil {
		value, _ = time.ParseDuration(s + "s")
	}
	return max(0, value)
}
