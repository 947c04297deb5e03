package config

import (
	"bytes"
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"reviewer/internal/problem"
	"reviewer/internal/text"
	"reviewer/provider"
)

const byteOrderMark = "\uFEFF"

// Set returns the file data, called name, with key set to what words say. Its comments and layout stay.
// The result is checked as a whole.
func Set(name string, data []byte, key, words []string) ([]byte, error) {
	value, err := valueOf(key, words)
	if err != nil {
		return nil, err
	}
	doc, err := ParseTOML(name, data)
	if err != nil {
		return nil, err
	}
	edited := doc.with(key, value)
	if doc, err = ParseTOML(name, []byte(edited)); err != nil {
		return nil, problem.New(fmt.Sprintf("%s cannot be added to the layout of %s", keyText(key), name), "edit the file yourself")
	}
	if IsEndpointKey(key) {
		_, err = decodeEndpoints(doc)
		err = cmp.Or(err, checkAlone(key, value))
	} else {
		_, err = decodeSettings(doc)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		edited = byteOrderMark + edited
	}
	return []byte(edited), err
}

// checkAlone checks one value of an endpoint among sound others, since the rest of its table may be yet to come.
func checkAlone(key []string, value string) error {
	var tables providerTables
	if reference.MatchString(value) || toml.Unmarshal([]byte(keyText(key)+" = "+value), &tables) != nil {
		return nil // the first is known only in a run, and the second is the whole file's error
	}
	e := *cmp.Or(tables.Default, new(tables.Named[key[1]]))
	e.API, e.Cache = fold(e.API), fold(e.Cache)
	return overlay(provider.Endpoint{BaseURL: "http://localhost", AllowHTTP: true, ClientCert: "set", ClientKey: "set"}, e).Validate()
}

// valueOf returns words as TOML of the key's type.
func valueOf(key, words []string) (string, error) {
	t, err := typeOf(key)
	if err != nil {
		return "", err
	}
	name, word := keyText(key), strings.ToValidUTF8(words[0], "\uFFFD")
	isList := t.Kind() == reflect.Slice
	var value any = word
	switch {
	case key[0] == "gates" || key[0] == "hooks" || slices.Contains(key[1:], "members") && len(key) > 3:
		return "", problem.New(name+" is in a list of tables", "edit the file yourself")
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "", problem.New(name+" is a table", "name a key in it")
	case len(words) > 1 && !isList:
		return "", problem.New(name+" takes one value", "put quotes around text with blanks")
	case len(words) > 1:
		value = words
	case isList || t.Kind() == reflect.Interface:
		var written struct{ V any }
		if toml.Unmarshal([]byte("v = "+word), &written) == nil && (!isList || strings.HasPrefix(word, "[")) {
			value = written.V
		} else if isList {
			value = splitList(word)
		}
	case t == reflect.TypeFor[Duration]():
	case t.Kind() == reflect.Bool:
		value, err = strconv.ParseBool(fold(word))
	case t.Kind() == reflect.Int:
		value, err = strconv.Atoi(fold(word))
	case t.Kind() == reflect.Float64:
		value, err = strconv.ParseFloat(fold(word), 64)
	}
	if err != nil {
		return "", problem.New(fmt.Sprintf("%s needs %s, not %q", name, describe(t), text.Clip(word, maxNameBytes)), "correct the value")
	}
	return literal(value), nil
}

// splitList splits at the commas that stand outside the braces of a glob.
func splitList(list string) []string {
	items, depth := []string{}, 0
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return r == ',' && depth <= 0
	}) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// An edit replaces a range of a document.
type edit struct {
	from, to int
	text     string
}

// with returns the document's text with the value of key replaced, or added beside the other keys of its table.
func (d *Document) with(key []string, value string) string {
	source, parent := string(d.text), key[:len(key)-1]
	assignment := func(table []string) string { return keyText(key[len(table):]) + " = " + value }
	afterLine := func(at int, table []string) edit {
		end := at + strings.IndexByte(source[at:]+"\n", '\n')
		return edit{end, end, "\n" + assignment(table)}
	}
	trimmed := strings.TrimRight(source, "\n")
	best := edit{len(trimmed), len(source), "\n\n[" + keyText(parent) + "]\n" + assignment(parent) + "\n"}
	if trimmed == "" {
		best.text = strings.TrimLeft(best.text, "\n")
	}

	var parser unstable.Parser
	parser.Reset(d.text)
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind != unstable.KeyValue {
			if table, _ = locate(node, nil, nil); len(table) == len(parent) && hasPrefix(table, parent) {
				best = afterLine(endOfKey(node), table)
			}
			continue
		}
		if inPlace, ok := editWithin(source, node, table, key, value); ok {
			best = inPlace
			break
		}
		// A table that dotted keys have made can take no header of its own.
		if path, _ := locate(node, table, nil); len(table) <= len(parent) && hasPrefix(path, parent) {
			best = afterLine(int(node.Raw.Offset+node.Raw.Length), table)
		}
	}
	return source[:best.from] + best.text + source[best.to:]
}

// editWithin returns the edit for a key that is an assignment's own, or belongs in its inline table.
func editWithin(source string, node *unstable.Node, table, key []string, value string) (edit, bool) {
	path, _ := locate(node, table, nil)
	if !hasPrefix(key, path) {
		return edit{}, false
	}
	start := len(source) - len(strings.TrimLeft(source[endOfKey(node):], " \t="))
	if len(path) == len(key) || node.Value().Kind != unstable.InlineTable {
		return edit{start, int(node.Raw.Offset + node.Raw.Length), value}, len(path) == len(key)
	}
	added := edit{start + len("{"), start + len("{"), " " + keyText(key[len(path):]) + " = " + value + " "}
	for members := node.Value().Children(); members.Next(); {
		member := members.Node()
		if inner, ok := editWithin(source, member, path, key, value); ok {
			return inner, true
		}
		end := int(member.Raw.Offset + member.Raw.Length)
		added = edit{end, end, ", " + keyText(key[len(path):]) + " = " + value}
	}
	return added, true
}

func endOfKey(node *unstable.Node) (end int) {
	for parts := node.Key(); parts.Next(); {
		end = int(parts.Node().Raw.Offset + parts.Node().Raw.Length)
	}
	return end
}
