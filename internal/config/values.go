package config

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"reviewer/internal/redact"
)

const originDefault = "default"

// additive are the keys whose values add up across sources.
var additive = []string{"run.exclude", "run.include", "run.guidelines"}

// Values lists the settings in effect under key that are set, with secrets masked. A nil key lists all.
// With an origin, it lists what that one file sets.
func (c *Config) Values(key []string, origin string) []Value {
	var values []Value
	if origin == "" {
		values = flatten(nil, reflect.ValueOf(c.masked()))
	}
	origins := map[string]string{}
	for _, l := range c.layers {
		own := flatten(nil, reflect.ValueOf(l.masked()))
		if l.name == origin {
			values = own
		}
		for _, v := range own {
			switch {
			case v.unset:
			case slices.Contains(additive, v.Key) && origins[v.Key] != "":
				origins[v.Key] += " + " + l.name
			default:
				origins[v.Key] = l.name
			}
		}
	}
	for i, v := range values {
		inherited := origins[strings.Replace(v.Key, "judge.", "reviewer.", 1)]
		values[i].Origin = cmp.Or(origin, c.originOfListed(v), origins[v.Key], inherited, originDefault)
	}
	if origin == "" || origin == c.SettingsFile() {
		values = append(values, c.endpointValues()...)
	}
	return slices.DeleteFunc(values, func(v Value) bool { return v.unset || !hasPrefix(v.path, key) })
}

// originOfListed returns the origin of a value of a gate or a hook, whose numbers differ from source to source.
func (c *Config) originOfListed(v Value) string {
	for _, l := range c.layers {
		for i, gate := range c.Gates {
			if hasPrefix(v.path, numbered("gates", i)) && slices.Contains(l.Gates, gate) {
				return l.name
			}
		}
		for i, hook := range c.Hooks {
			if hasPrefix(v.path, numbered("hooks", i)) && slices.ContainsFunc(l.Hooks, func(h Hook) bool { return reflect.DeepEqual(h, hook) }) {
				return l.name
			}
		}
	}
	return ""
}

func (c *Config) endpointValues() []Value {
	var values []Value
	for _, name := range names(c.endpoints) {
		values = append(values, flatten(tableOf(name), reflect.ValueOf(masked(c.endpoints[name])))...)
	}
	for i := range values {
		values[i].Origin = c.providerFile
	}
	return values
}

// Unset returns how the value of a key that nothing sets is printed.
func Unset(key []string) Value {
	value := Value{Key: keyText(key), Origin: originDefault, literal: "''"}
	if t, err := typeOf(key); err == nil && t.Kind() != reflect.Struct && t.Kind() != reflect.Map && t.Kind() != reflect.Interface {
		value = leaf(key, reflect.Zero(t))
		value.Origin = originDefault
	}
	return value
}

// masked returns s without what may be a credential: the path of a webhook, a server's environment and arguments.
func (s Settings) masked() Settings {
	s.Hooks, s.MCP = slices.Clone(s.Hooks), maps.Clone(s.MCP)
	for i, hook := range s.Hooks {
		if hook.URL != "" {
			s.Hooks[i].URL = HostOf(hook.URL) + "/" + mask
		}
		s.Hooks[i].Command = redact.Mask(hook.Command)
	}
	for name, server := range s.MCP {
		server.Env, server.Command = rewrite(server.Env, func(string) string { return mask }), rewrite(server.Command, redact.Mask)
		s.MCP[name] = server
	}
	s.Gates, s.Run.ContextCommand = rewrite(s.Gates, redact.Mask), redact.Mask(s.Run.ContextCommand)
	return s
}
