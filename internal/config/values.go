package config

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

const originDefault = "default"

// A Value is one setting, as `reviewer config` prints it.
type Value struct {
	Key    string   `json:"key"`
	Text   string   `json:"value"`           // without quotes; a list has an item to a line
	Items  []string `json:"items,omitempty"` // of a list
	Origin string   `json:"origin"`

	path    []string
	literal string // as TOML
	isZero  bool
}

// String returns the setting as a line of TOML.
func (v Value) String() string { return v.Key + " = " + v.literal }

// Values lists the settings in effect that are under key and have a value, with secrets masked. A nil key lists all.
func (c *Config) Values(key []string) []Value {
	origins := c.origins()
	var values []Value
	for _, v := range c.allValues() {
		if v.isZero && !c.isTurnedOff(v.Key) {
			continue
		}
		inherited := origins[strings.Replace(v.Key, "judge.", "reviewer.", 1)]
		v.Origin = cmp.Or(c.originInList(v), origins[v.Key], inherited, originDefault)
		values = append(values, v)
	}
	return below(key, append(values, c.endpointValues()...))
}

// ValuesIn is Values for what one file sets. The user's config.toml brings provider.toml along.
func (c *Config) ValuesIn(file string, key []string) []Value {
	var values []Value
	for _, s := range c.sources {
		if s.name == file {
			values = s.values()
		}
	}
	if file == c.SettingsFile() {
		values = append(values, c.endpointValues()...)
	}
	return below(key, values)
}

// isTurnedOff reports whether some source replaced a key's value with 0 or false.
func (c *Config) isTurnedOff(key string) bool {
	return slices.ContainsFunc(c.sources, func(s mergedSource) bool { return slices.Contains(s.turnedOff, key) })
}

func below(key []string, values []Value) []Value {
	return slices.DeleteFunc(values, func(v Value) bool { return !hasPrefix(v.path, key) })
}

// allValues lists every key of s, set or not, with secrets masked.
func (s Settings) allValues() []Value { return flatten(nil, reflect.ValueOf(s.masked())) }

// values lists what the source sets. A 0 or false counts where it replaced another value.
func (s mergedSource) values() []Value {
	var values []Value
	for _, v := range s.allValues() {
		if !v.isZero || slices.Contains(s.turnedOff, v.Key) {
			v.Origin = s.name
			values = append(values, v)
		}
	}
	return values
}

// origins returns, by key, the name of the strongest source that sets it, or of all of them if its values add up.
func (c *Config) origins() map[string]string {
	addsUp := map[string]bool{}
	for _, d := range definitions {
		addsUp[keyText(d.path())] = d.addsUp()
	}
	origins := map[string]string{}
	for _, s := range c.sources {
		for _, v := range s.values() {
			if addsUp[v.Key] && origins[v.Key] != "" {
				origins[v.Key] += " + " + s.name
			} else {
				origins[v.Key] = s.name
			}
		}
	}
	return origins
}

// originInList returns the origin of a value of a gate or a hook, whose numbers differ from source to source.
func (c *Config) originInList(v Value) string {
	for _, s := range c.sources {
		for i, gate := range c.Gates {
			if hasPrefix(v.path, []string{"gates", entryName(i)}) && slices.Contains(s.Gates, gate) {
				return s.name
			}
		}
		for i, hook := range c.Hooks {
			isThisHook := func(h Hook) bool { return reflect.DeepEqual(h, hook) }
			if hasPrefix(v.path, []string{"hooks", entryName(i)}) && slices.ContainsFunc(s.Hooks, isThisHook) {
				return s.name
			}
		}
	}
	return ""
}

func (c *Config) endpointValues() []Value {
	var values []Value
	for _, name := range names(c.endpoints) {
		for _, v := range flatten(tableOf(name), reflect.ValueOf(maskedEndpoint(c.endpoints[name]))) {
			if !v.isZero {
				v.Origin = c.providerFile
				values = append(values, v)
			}
		}
	}
	return values
}

// Unset returns how the value of a key that nothing sets is printed.
func Unset(key []string) Value {
	value := Value{Key: keyText(key), literal: "''"}
	t, err := typeOf(key)
	if err == nil && !isTable(t) && t.Kind() != reflect.Interface {
		value = newValue(key, reflect.Zero(t))
	}
	value.Origin = originDefault
	return value
}

// hasValue reports whether s has a value other than zero at key, or anywhere below it.
func hasValue(s Settings, key []string) bool { return anySet(flatten(key[:1], s.field(key[:1])), key) }

// anySet is hasValue for settings that are already listed.
func anySet(values []Value, key []string) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return !v.isZero && hasPrefix(v.path, key) })
}

// flatten lists the values in v, whose own key is path. A list of tables is numbered from 1.
func flatten(path []string, v reflect.Value) []Value {
	var values []Value
	add := func(name string, member reflect.Value) {
		values = append(values, flatten(subKey(path, name), member)...)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		return flatten(path, v.Elem())
	case kind == reflect.Struct && v.NumField() > 0 && v.Type().PkgPath() != "time":
		for key, field := range keys(v.Type()) {
			add(key, v.FieldByIndex(field.Index))
		}
	case kind == reflect.Map:
		sorted := v.MapKeys()
		slices.SortFunc(sorted, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, name := range sorted {
			add(name.String(), v.MapIndex(name))
		}
	case isListOfTables(v.Type()):
		for i := range v.Len() {
			add(entryName(i), v.Index(i))
		}
	default:
		return []Value{newValue(path, v)}
	}
	return values
}

func newValue(path []string, v reflect.Value) Value {
	value := Value{Key: keyText(path), path: path, isZero: v.IsZero()}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return value
	}
	plain := reflect.Indirect(v).Interface()
	value.literal = literal(plain)
	value.Text = fmt.Sprint(plain)
	switch plain := plain.(type) {
	case []string:
		value.Text = strings.Join(plain, "\n")
		value.Items = plain
	case encoding.TextMarshaler:
		written, _ := plain.MarshalText() // a duration always has a text
		value.Text = string(written)
	}
	return value
}
