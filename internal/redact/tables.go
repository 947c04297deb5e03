package redact

import (
	"path"
	"strings"
)

var cellSeparators = map[string]string{".csv": ",", ".tsv": "\t", ".md": "|", ".feature": "|"}

// tables finds the cells of a CSV file or a Markdown table that stand under, or after, the name of a secret.
func (s *scanner) tables(file string) {
	separator, known := cellSeparators[strings.ToLower(path.Ext(file))]
	if !known {
		return
	}
	var header []name
	offset := 0
	for line := range strings.Lines(s.text) {
		switch {
		case !strings.Contains(line, separator):
			if separator == "|" { // a document may hold further tables
				header = nil
			}
		case header == nil:
			for _, cell := range splitCells(line, separator) {
				header = append(header, cellName(cell))
			}
		default:
			s.tableRow(header, offset, line, separator)
		}
		offset += len(line)
	}
}

// splitCells cuts a row at its separators. In CSV, those inside a cell in quotes do not count.
func splitCells(line, separator string) []string {
	if separator != "," || !strings.Contains(line, `"`) {
		return strings.Split(line, separator)
	}
	var cells []string
	start := 0
	quoted := false
	for i := range len(line) {
		switch {
		case line[i] == '"' && line[start] == '"':
			quoted = !quoted
		case line[i] == ',' && !quoted:
			cells = append(cells, line[start:i])
			start = i + 1
		}
	}
	return append(cells, line[start:])
}

func cellName(cell string) name {
	if len(cell) > maxName || strings.Count(strings.TrimSpace(cell), " ") > 2 {
		return name{}
	}
	words := splitName(cell)
	return name{words: words, level: nameSecrecy(words)}
}

func (s *scanner) tableRow(header []name, offset int, line, separator string) {
	previous := ""
	for column, cell := range splitCells(line, separator) {
		value := strings.Trim(cell, " \t\r\n\"`")
		start := offset + strings.Index(cell, value)
		switch {
		case column < len(header) && header[column].level > related && separator != "|":
			s.offer(header[column], start, start+len(value), given)
		case column < len(header) && header[column].level > related:
			s.offer(header[column], start, start+len(value), nearby)
		case separator == "|" && hasDigit(value):
			if n := cellName(previous); n.level > related {
				s.offer(n, start, start+len(value), nearby)
			}
		}
		previous = cell
		offset += len(cell) + len(separator)
	}
}
