package report

import (
	"regexp"
	"strings"
)

var (
	// Forges link these even when they are escaped, though never inside a code span.
	linkable = regexp.MustCompile(`(?i)[\w.+:-]*(?:://|www\.|@)(?:\S*[^\s.,;:!?)"'])?|[#!]\d+`)
	// An underscore inside a word, and an ampersand that opens no entity, mean nothing to Markdown.
	inlineMarkup = regexp.MustCompile(`[\pL\pN]+(?:_[\pL\pN]+)+|&[#\pL]|[\\*_\[\]<~|$#]`)
	// GitLab runs a line of a comment that starts with a slash, such as /approve.
	blockMarkup = regexp.MustCompile(`^(\d*)([-+=>:/]|\b[.)](?:\s|$))`)
)

// prose renders text of any length as Markdown in which nothing but its code is marked up.
func prose(text string) string {
	var blocks []string
	for _, p := range passages(text) {
		if p.Code {
			blocks = append(blocks, codeBlock("", p.Lines))
			continue
		}
		for i, line := range p.Lines {
			p.Lines[i] = inline(line)
		}
		blocks = append(blocks, strings.Join(p.Lines, "  \n"))
	}
	return strings.Join(blocks, "\n\n")
}

// inline renders text as one line of Markdown, in which nothing but its code spans is marked up.
func inline(text string) string {
	var b strings.Builder
	addCode := func(code string) {
		if strings.HasSuffix(b.String(), "`") {
			b.WriteByte(' ') // or the two spans' delimiters would run together
		}
		b.WriteString(codeSpan(code))
	}
	addPlain := func(words string) {
		done := 0
		for _, link := range linkable.FindAllStringIndex(words, -1) {
			b.WriteString(escape(words[done:link[0]]))
			addCode(words[link[0]:link[1]])
			done = link[1]
		}
		b.WriteString(escape(words[done:]))
	}
	for _, p := range phrases(text) {
		if p.Code {
			addCode(p.Text)
		} else {
			addPlain(p.Text)
		}
	}
	return blockMarkup.ReplaceAllString(b.String(), `$1\$2`)
}

func escape(text string) string {
	text = inlineMarkup.ReplaceAllStringFunc(text, func(match string) string {
		switch {
		case match == "&#":
			return `\&\#`
		case len(match) == 1 || match[0] == '&':
			return `\` + match
		}
		return match
	})
	// A backslash would not keep a backtick from closing a code span.
	return strings.ReplaceAll(text, "`", "&#96;")
}

func codeSpan(code string) string {
	code = strings.TrimSpace(oneLine(code))
	ticks := delimiter(code, 1)
	if code == "" || strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

func codeBlock(language string, lines []string) string {
	code := visible(strings.Join(lines, "\n"))
	fence := delimiter(code, 3)
	return fence + language + "\n" + code + "\n" + fence
}

// delimiter returns a run of backticks that is longer than any in code.
func delimiter(code string, shortest int) string {
	for _, run := range backticks.FindAllString(code, -1) {
		shortest = max(shortest, len(run)+1)
	}
	return strings.Repeat("`", shortest)
}
