package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/provider"
)

const mask = "***"

var (
	secretVariable = regexp.MustCompile(`(?i)key|token|secret|pass|auth|credential`)
	queryValue     = regexp.MustCompile(`(^|&)([^&=]*=)?[^&]+`)
	variableName   = regexp.MustCompile(`^[A-Z0-9_]*$`)
	bareKey        = regexp.MustCompile(`^[\w-]+$`)
)

// Show returns the effective settings and endpoints as TOML, with secrets masked. It sends and runs nothing.
func (c *Config) Show() (string, error) {
	var out strings.Builder
	for _, path := range c.read {
		fmt.Fprintf(&out, "# Read %s\n", path)
	}
	if len(c.read) == 0 {
		out.WriteString("# No file was read.\n")
	}
	for _, note := range c.Notes {
		fmt.Fprintf(&out, "# %s\n", text.OneLine(note))
	}
	out.WriteString("# An empty or zero value is unset.\n")
	_, reviewerErr := c.Routes(c.Reviewer)
	_, judgeErr := c.Routes(c.Judge)
	if err := cmp.Or(reviewerErr, judgeErr); err != nil && c.HasEndpoint() {
		fmt.Fprintf(&out, "# Not usable: %s\n", text.OneLine(err.Error()))
	}
	out.WriteString("\n")
	if err := toml.NewEncoder(&out).Encode(c.masked()); err != nil {
		return "", err
	}

	names := slices.Collect(maps.Keys(c.endpoints))
	names = append(names, c.Reviewer.Provider, c.Reviewer.BackupProvider, c.Judge.Provider, c.Judge.BackupProvider)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		// An unset variable shows as ${VAR}, and an unknown endpoint has nothing to show.
		if e, _ := c.endpoint(name, c.maskedVariable); e.Name != "" {
			if err := showEndpoint(&out, e); err != nil {
				return "", err
			}
		}
	}
	return out.String(), nil
}

// maskedVariable keeps a secret out of sight wherever provider.toml puts it, such as in the path of a URL.
func (c *Config) maskedVariable(name string) string {
	if value := c.env(name); value == "" || !secretVariable.MatchString(name) {
		return value
	}
	return mask
}

// showEndpoint writes the keys that e sets.
func showEndpoint(out *strings.Builder, e provider.Endpoint) error {
	fmt.Fprintf(out, "\n[%s]\n", keyText(tableOf(e.Name)))
	fields := reflect.ValueOf(masked(e))
	for key, field := range keys(fields.Type()) {
		if value := fields.FieldByIndex(field.Index); !value.IsZero() {
			if err := toml.NewEncoder(out).SetTablesInline(true).Encode(map[string]any{key: value.Interface()}); err != nil {
				return err
			}
		}
	}
	return nil
}

func masked(e provider.Endpoint) provider.Endpoint {
	hide := func(string) string { return mask }
	proxy := e.Proxy
	for field, value := range reflect.ValueOf(&e).Elem().Fields() {
		if field.Tag.Get("secret") == "true" {
			rewriteInPlace(value, hide)
		}
	}
	e.BaseURL, e.Proxy, e.Body = maskedURL(e.BaseURL), maskedURL(proxy), rewrite(e.Body, hide)
	if !variableName.MatchString(e.APIKeyEnv) {
		e.APIKeyEnv = mask // people paste the key itself here
	}
	if len(e.APIKeyCommand) > 0 {
		e.APIKeyCommand = slices.Concat(e.APIKeyCommand[:1], rewrite(e.APIKeyCommand[1:], hide))
	}
	return rewrite(e, redact.Mask) // a vendor's key may stand anywhere, such as in the path of a URL
}

func maskedURL(address string) string {
	if reference.FindString(address) == address { // empty, or one variable that is not set
		return address
	}
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" {
		return mask // there is no telling which part is the secret
	}
	shown := u.Scheme + "://"
	if u.User != nil {
		shown += mask + "@"
	}
	shown += u.Host + u.Path
	if u.RawQuery != "" {
		shown += "?" + queryValue.ReplaceAllString(u.RawQuery, "${1}${2}"+mask)
	}
	return shown
}
