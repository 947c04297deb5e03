package report

import (
	"regexp"
	"strings"
)

var (
	backticks = regexp.MustCompile("`+")
	// Forges link these even when they are escaped, though never inside a code span.
	linkable = regexp.MustCompile(`(?i)[\w.+:-]*(?:://|www\.|@)(?:\S*[^\s.,;:!?)])?|#\d+`)
	// An underscore inside a word, and an ampersand that opens no entity, mean nothing to Markdown.
	inlineMarkup = regexp.MustCompile(`[\pL\pN]+(?:_[\pL\pN]+)+|&[#\pL]|[\\*_\[\]<~|$#]`)
	blockMarkup  = regexp.MustCompile(`^(\d*)([-+=>:]|\b[.)](?:\s|$))`)
	openingFence = regexp.MustCompile("^\\s*(```+)[^`]*$")
)

// prose renders text of any length as Markdown in which nothing but its code is marked up.
func prose(text string) string {
	var blocks, lines []string
	fence := "" // that of the code block being read
	flush := func() {
		if len(lines) > 0 && fence != "" {
			blocks = append(blocks, codeBlock("", lines))
		} else if len(lines) > 0 {
			blocks = append(blocks, strings.Join(lines, "  \n"))
		}
		lines = nil
	}
	for line := range strings.SplitSeq(visible(text), "\n") {
		trimmed := strings.TrimSpace(line)
		switch opening := openingFence.FindStringSubmatch(line); {
		case fence != "" && trimmed == fence:
			flush()
			fence = ""
		case fence != "":
			lines = append(lines, line)
		case opening != nil: // its language is dropped: forges draw and apply some kinds of block
			flush()
			fence = opening[1]
		case trimmed == "":
			flush()
		default:
			lines = append(lines, inline(line))
		}
	}
	flush()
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
	text = strings.TrimSpace(oneLine(text))
	done := 0
	for _, span := range codeSpans(text) {
		addPlain(text[done:span.start])
		addCode(text[span.start+span.ticks : span.end-span.ticks])
		done = span.end
	}
	addPlain(text[done:])
	return blockMarkup.ReplaceAllString(b.String(), `$1\$2`)
}

// A span is a code span's byte range, with the length of the delimiter at each end of it.
type span struct{ start, end, ticks int }

// codeSpans pairs each run of backticks with the next run of the same length.
func codeSpans(text string) []span {
	runs := backticks.FindAllStringIndex(text, -1)
	partner, nextOfLength := make([]int, len(runs)), map[int]int{}
	for i := len(runs) - 1; i >= 0; i-- {
		length := runs[i][1] - runs[i][0]
		partner[i], nextOfLength[length] = nextOfLength[length], i
	}
	var spans []span
	for i := 0; i < len(runs); i++ {
		if j := partner[i]; j > 0 {
			spans = append(spans, span{runs[i][0], runs[j][1], runs[i][1] - runs[i][0]})
			i = j
		}
	}
	return spans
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
