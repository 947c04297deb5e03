package agents

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// hermesEvent is the event before Hermes ends a turn in which it has edited code.
const hermesEvent = "pre_verify"

// hermesHooks is the format of Hermes' config.yaml. It is edited line by line, so that the rest keeps every byte.
type hermesHooks struct{}

func (h hermesHooks) with(data []byte, command string) ([]byte, error) {
	c, err := parseHermesConfig(string(data))
	if err != nil {
		return nil, err
	}
	if ours := c.ours(); len(ours) == 1 && commandOf(ours[0]) == command {
		return data, nil
	}
	if c, err = c.withoutOurs(); err != nil {
		return nil, err
	}
	source, err := c.adding(command)
	if err != nil {
		return nil, err
	}
	if added, err := parseHermesConfig(source); err != nil || len(added.ours()) != 1 {
		return nil, errNotLineByLine
	}
	return []byte(source), nil
}

func (hermesHooks) without(data []byte) (rest []byte, empty bool, err error) {
	c, err := parseHermesConfig(string(data))
	if err == nil {
		c, err = c.withoutOurs()
	}
	if err != nil {
		return nil, false, err
	}
	return []byte(c.source()), strings.TrimSpace(c.source()) == "", nil
}

var errNotLineByLine = errors.New("its hooks are not written as indented YAML, with one key to a line")

// A hermesConfig is a config.yaml, with the nodes that lead to its stop hooks. Those that it lacks are nil.
type hermesConfig struct {
	lines           []string // with their ends
	hooksKey, hooks *yaml.Node
	eventKey, list  *yaml.Node
}

func parseHermesConfig(source string) (*hermesConfig, error) {
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(source), &file); err != nil {
		return nil, err
	}
	c := &hermesConfig{lines: slices.Collect(strings.Lines(source))}
	if len(file.Content) == 0 {
		return c, nil
	}
	root := file.Content[0]
	if root.Kind != yaml.MappingNode || root.Style == yaml.FlowStyle || hasOddLineBreaks(source) {
		return nil, errNotLineByLine
	}
	c.hooksKey, c.hooks = yamlMember(root, "hooks")
	c.eventKey, c.list = yamlMember(c.hooks, hermesEvent)
	for _, node := range []*yaml.Node{c.hooks, c.list} {
		if node != nil && (node.Line > len(c.lines) || node.Style == yaml.FlowStyle && len(node.Content) > 0) {
			return nil, errNotLineByLine
		}
	}
	return c, nil
}

// hasOddLineBreaks reports whether YAML would count lines otherwise than by their line feeds. UTF-16 has NULs.
func hasOddLineBreaks(source string) bool {
	return strings.ContainsAny(strings.ReplaceAll(source, "\r\n", "\n"), "\x00\r\u0085\u2028\u2029")
}

func (c *hermesConfig) source() string { return strings.Join(c.lines, "") }

func yamlMember(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			key = pair[0] // of two the last counts
			value = pair[1]
		}
	}
	return key, value
}

func commandOf(entry *yaml.Node) string {
	if _, command := yamlMember(entry, "command"); command != nil {
		return command.Value
	}
	return ""
}

// ours returns our entries in the list.
func (c *hermesConfig) ours() []*yaml.Node {
	if c.list == nil || c.list.Kind != yaml.SequenceNode {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.list.Content), func(entry *yaml.Node) bool {
		return !strings.Contains(commandOf(entry), runWords)
	})
}

// withoutOurs removes our entries, and the keys that they leave empty.
func (c *hermesConfig) withoutOurs() (*hermesConfig, error) {
	ours := c.ours()
	lines := slices.Clone(c.lines)
	for _, entry := range ours {
		first := entry.Line - 1
		if first >= len(lines) || !strings.HasPrefix(strings.TrimSpace(lines[first]), "- ") {
			return nil, errNotLineByLine
		}
		clear(lines[first:c.endOfEntry(first)])
	}
	if len(ours) > 0 && len(ours) == len(c.list.Content) {
		lines[c.eventKey.Line-1] = ""
		if len(c.hooks.Content) == 2 {
			lines[c.hooksKey.Line-1] = ""
		}
	}
	return parseHermesConfig(strings.Join(lines, ""))
}

// endOfEntry returns the index after the last line of the list entry that starts at first. Empty lines and comments
// belong to it only if more of it follows.
func (c *hermesConfig) endOfEntry(first int) int {
	end := first + 1
	for i := end; i < len(c.lines); i++ {
		line := strings.TrimSpace(c.lines[i])
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if indentOf(c.lines[i]) <= indentOf(c.lines[first]) {
			break
		}
		end = i + 1
	}
	return end
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// adding returns the source with an entry for command, and the keys that it needs.
func (c *hermesConfig) adding(command string) (string, error) {
	quoted, _ := json.Marshal(command) // a string always encodes, and JSON is YAML
	entry := []string{"- command: " + string(quoted), fmt.Sprint("  timeout: ", hookSeconds)}
	event := append([]string{hermesEvent + ":"}, indented(2, entry)...)
	switch {
	case c.hooksKey == nil:
		return c.inserting(len(c.lines), append([]string{"hooks:"}, indented(2, event)...)), nil
	case c.eventKey == nil:
		return c.insertingUnder(c.hooksKey, c.hooks, yaml.MappingNode, event)
	}
	return c.insertingUnder(c.eventKey, c.list, yaml.SequenceNode, entry)
}

// insertingUnder returns the source with lines at the start of a key's value, which must be empty or of a kind.
func (c *hermesConfig) insertingUnder(key, value *yaml.Node, kind yaml.Kind, lines []string) (string, error) {
	if value.Kind != kind && value.Tag != "!!null" || value.Anchor != "" {
		return "", errNotLineByLine
	}
	if len(value.Content) > 0 {
		return c.inserting(key.Line, indented(value.Column-1, lines)), nil
	}
	written := value.Value // such as null
	if value.Kind == kind {
		written = map[yaml.Kind]string{yaml.MappingNode: "{}", yaml.SequenceNode: "[]"}[kind]
	}
	if written != "" {
		c.lines[key.Line-1] = strings.Replace(c.lines[key.Line-1], " "+written, "", 1)
	}
	return c.inserting(key.Line, indented(key.Column+1, lines)), nil
}

// inserting returns the source with added after so many of its lines.
func (c *hermesConfig) inserting(after int, added []string) string {
	newline := "\n"
	if strings.Contains(c.source(), "\r\n") {
		newline = "\r\n"
	}
	before := strings.Join(c.lines[:after], "")
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += newline
	}
	return before + strings.Join(added, newline) + newline + strings.Join(c.lines[after:], "")
}

func indented(spaces int, lines []string) (moved []string) {
	for _, line := range lines {
		moved = append(moved, strings.Repeat(" ", spaces)+line)
	}
	return moved
}
