package config

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"reviewer/internal/problem"
)

// A source is where some settings came from.
type source struct {
	name    string
	foreign bool // a repository
}

type layer struct {
	source
	Settings
}

// A Value is one setting, as `reviewer config` prints it.
type Value struct {
	Key    string   `json:"key"`
	Text   string   `json:"value"`           // bare; a list has an item to a line
	Items  []string `json:"items,omitempty"` // of a list
	Origin string   `json:"origin"`

	path    []string
	literal string // as TOML
	unset   bool
}

// String returns the setting as a line of TOML.
func (v Value) String() string { return v.Key + " = " + v.literal }

// flatten lists the values below v, with a key for each. A list of tables is numbered from 1.
func flatten(path []string, v reflect.Value) []Value {
	var values []Value
	below := func(name string, member reflect.Value) {
		values = append(values, flatten(append(slices.Clip(path), name), member)...)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		return flatten(path, v.Elem())
	case kind == reflect.Struct && v.NumField() > 0 && v.Type().PkgPath() != "time":
		for key, field := range keys(v.Type()) {
			below(key, v.FieldByIndex(field.Index))
		}
	case kind == reflect.Map:
		sorted := v.MapKeys()
		slices.SortFunc(sorted, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, name := range sorted {
			below(name.String(), v.MapIndex(name))
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		for i := range v.Len() {
			below(strconv.Itoa(i+1), v.Index(i))
		}
	default:
		return []Value{leaf(path, v)}
	}
	return values
}

func leaf(path []string, v reflect.Value) Value {
	value := Value{Key: keyText(path), path: path, unset: v.IsZero()}
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return value
	}
	plain := reflect.Indirect(v).Interface()
	value.literal, value.Text = literal(plain), fmt.Sprint(plain)
	switch plain := plain.(type) {
	case []string:
		value.Text, value.Items = strings.Join(plain, "\n"), plain
	case encoding.TextMarshaler:
		written, _ := plain.MarshalText() // a duration always has a text
		value.Text = string(written)
	}
	return value
}

// literal returns a value as TOML, on one line.
func literal(value any) string {
	var b strings.Builder
	_ = toml.NewEncoder(&b).SetTablesInline(true).Encode(map[string]any{"v": value}) // it was read from TOML
	return strings.TrimSpace(strings.TrimPrefix(b.String(), "v = "))
}

func keyText(path []string) string {
	parts := slices.Clone(path)
	for i, name := range parts {
		if !bareKey.MatchString(name) {
			parts[i] = literal(name)
		}
	}
	return strings.Join(parts, ".")
}

// sets reports whether s sets key, or anything below it.
func sets(s Settings, key []string) bool {
	return slices.ContainsFunc(flatten(nil, reflect.ValueOf(s)), func(v Value) bool { return !v.unset && hasPrefix(v.path, key) })
}

// IsEndpointKey reports whether key belongs in provider.toml.
func IsEndpointKey(key []string) bool {
	return hasPrefix(key, []string{"provider"}) || hasPrefix(key, []string{"providers"})
}

// ParseKey splits a dotted key, and checks that there is such a setting or table.
func ParseKey(dotted string) ([]string, error) {
	var parser unstable.Parser
	parser.Reset([]byte(dotted + "=0"))
	if !parser.NextExpression() || parser.Expression().Kind != unstable.KeyValue || strings.ContainsAny(dotted, "=\n") {
		return nil, problem.New(fmt.Sprintf("%q is not a key", dotted), "write it as table.key, such as run.depth")
	}
	key, _ := locate(parser.Expression(), nil, nil)
	_, err := typeOf(key)
	return key, err
}

func rootOf(key []string) reflect.Type {
	if IsEndpointKey(key) {
		return reflect.TypeFor[providerTables]()
	}
	return reflect.TypeFor[Settings]()
}

// typeOf returns the type of a key's value. It puts the names that are ours into lower case.
func typeOf(key []string) (reflect.Type, error) {
	t := rootOf(key)
	for i, name := range key {
		_, notNumber := strconv.Atoi(name)
		switch {
		case t.Kind() == reflect.Map, t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && notNumber == nil:
			t = t.Elem()
		case t.Kind() != reflect.Struct:
			return nil, problem.New(fmt.Sprintf("unknown key %q", keyText(key)), "reviewer config list shows the keys")
		case fieldType(t, name) == nil:
			cause, hint := unknownKey(key[:i], name, t, rootOf(key))
			return nil, problem.New(cause, strings.Replace(hint, "move it under", "it is under", 1))
		default:
			t, key[i] = pointee(fieldType(t, name)), fold(name)
		}
	}
	return t, nil
}
