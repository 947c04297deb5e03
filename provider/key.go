package provider

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"

	"reviewer/internal/text"
)

const (
	keyCommandTimeout = time.Minute
	hidden            = "[hidden]"
	// Shorter values are placeholders such as "x" or "ollama", and hiding them would garble ordinary words.
	minSecretInError = 4
	minSecretInCode  = 8
)

// A keyring holds an endpoint's key from its first use, so that a backup's command runs only if it is needed.
type keyring struct {
	fetching sync.Mutex
	fetched  atomic.Pointer[string]
	failure  error
}

func (c *client) key(ctx context.Context) (string, error) {
	c.fetching.Lock()
	defer c.fetching.Unlock()
	if c.fetched.Load() == nil && c.failure == nil {
		key, err := c.fetchKey(ctx)
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		if err == nil && !httpguts.ValidHeaderFieldValue(key) {
			err = &fault{kind: badKey, text: "the API key holds a line break or control character", hint: "give the key alone, on one line"}
		}
		c.failure = err
		c.fetched.Store(&key)
	}
	return *c.fetched.Load(), c.failure
}

func (c *client) fetchKey(ctx context.Context) (string, error) {
	switch {
	case c.APIKey != "":
		return strings.TrimSpace(c.APIKey), nil
	case c.APIKeyEnv != "":
		if key := strings.TrimSpace(os.Getenv(c.APIKeyEnv)); key != "" {
			return key, nil
		}
		// The name is not quoted, since people paste the key itself there.
		return "", &fault{kind: badKey, text: "the variable that api_key_env names is not set", hint: "export it, or name another in provider.toml"}
	case len(c.APIKeyCommand) > 0:
		return c.runKeyCommand(ctx)
	}
	return strings.TrimSpace(os.Getenv(c.presetKeyEnv())), nil
}

func (c *client) presetKeyEnv() string {
	for _, preset := range presets {
		if preset.url == c.base.String() {
			return preset.keyEnv
		}
	}
	return ""
}

func (c *client) runKeyCommand(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, keyCommandTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, c.APIKeyCommand[0], c.APIKeyCommand[1:]...)
	command.WaitDelay = time.Second
	command.Dir = NeutralDir()
	out, err := command.Output()
	key, _, _ := strings.Cut(strings.TrimSpace(text.Decode(out)), "\n")
	const hint = "run it yourself: it must print the key on its first line"
	switch {
	case err != nil:
		return "", &fault{kind: badKey, text: fmt.Sprintf("api_key_command failed: %v", err), hint: hint}
	case key == "":
		return "", &fault{kind: badKey, text: "api_key_command printed nothing", hint: hint}
	}
	return strings.TrimSpace(key), nil
}

// NeutralDir returns where to run the user's own programs: not in the code under review, from which an interpreter
// would load modules.
func NeutralDir() string {
	home, _ := os.UserHomeDir() // service accounts may have none
	if _, err := os.Stat(home); err != nil {
		return string(os.PathSeparator)
	}
	return home
}

// hideKey hides the key alone, for text that must otherwise stay exact.
func (c *client) hideKey(s string) string {
	if key := c.fetched.Load(); key != nil && len(*key) >= minSecretInCode && strings.ContainsAny(*key, "0123456789-_") {
		return strings.ReplaceAll(s, *key, hidden)
	}
	return s
}

// hide replaces the key, and every other value of the settings that may be a credential and has at least least bytes.
func (c *client) hide(s string, least int) string {
	values := slices.AppendSeq(slices.Collect(maps.Values(c.Headers)), maps.Values(c.Query))
	for _, inURL := range c.base.Query() {
		values = append(values, inURL...)
	}
	if key := c.fetched.Load(); key != nil {
		values = append(values, *key)
	}
	if proxy, err := url.Parse(c.Proxy); err == nil {
		password, _ := proxy.User.Password()
		values = append(values, password)
	}
	var secrets []string
	for _, value := range values {
		_, afterScheme, _ := strings.Cut(value, " ")
		secrets = append(secrets, value, afterScheme, url.QueryEscape(value))
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= least {
			s = strings.ReplaceAll(s, secret, hidden)
		}
	}
	return s
}
