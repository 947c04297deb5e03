package redact

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"reviewer/review/lang"
)

// Every detector looks only a bounded way from the word that triggered it, so a scan takes linear time.
const (
	maxValue     = 16 << 10 // one literal or private key
	maxStatement = 400      // the code around a name, without its literals
)

// A span is the bytes [start, end) of a secret value, within one line.
type span struct {
	start, end int
	kind       string // empty for the further lines of a value
	certain    bool
}

// A scanner gathers the secrets of one text.
type scanner struct {
	text       string
	unquoted   lang.Unquoted
	translated bool            // the file holds labels, so the word beside "password" is its translation
	names      map[string]name // those that were classified, since a text repeats its names
	longQuotes []int           // see inLongString
	spans      []span
}

func scan(path, text string) []span {
	if !strings.HasSuffix(text, "\n") {
		text += "\n" // so that every word has a byte after it
	}
	s := &scanner{text: text, unquoted: unquotedIn(path), translated: holdsTranslations(path), names: map[string]name{}}
	s.words()
	s.kubernetesSecrets()
	s.tables(path)
	s.webKeys()
	s.decodedLiterals()
	s.vendorTokens()
	s.copies()
	for i := range s.spans { // a value that was cut at a limit must not end inside a character
		found := &s.spans[i]
		for last := found.end + utf8.UTFMax; found.end < last && !utf8.RuneStart(text[found.end]); {
			found.end++
		}
	}
	return joinOverlaps(s.spans)
}

// A trigger says which detectors a word may be of interest to.
type trigger uint8

const (
	nameTrigger trigger = 1 << iota
	callTrigger
	commandTrigger
	headerTrigger
)

// triggers holds the trigger for the first letters of every word that a detector acts on.
var triggers = sync.OnceValue(func() *[trigrams]trigger {
	var table [trigrams]trigger
	for c, words := range map[trigger][]string{
		nameTrigger:    nameStems,
		callTrigger:    credentialCalls,
		commandTrigger: slices.Collect(maps.Keys(commands())),
		headerTrigger:  append([]string{"-BEGIN"}, authSchemes...),
	} {
		for _, word := range words {
			table[trigramOf(word)] |= c
		}
	}
	return &table
})

// words walks the words of the text once, and shows the detectors the few that may lead to a secret.
func (s *scanner) words() {
	text := s.text
	table := triggers()
	for start := 0; start < len(text); start++ {
		end := start
		var found trigger
		var last trigram
		for ; wordBytes[text[end]]; end++ {
			last = last.next(text[end])
			found |= table[last]
		}
		if end-start >= len("pw") && text[end-2]|0x20 == 'p' && text[end-1]|0x20 == 'w' {
			found |= nameTrigger
		}
		if found != 0 && !s.isMasked(start, end) {
			s.word(start, end, found)
		}
		switch text[end] {
		case ':':
			s.urlPassword(end)
		case '@':
			s.driverPassword(end)
		}
		start = end + escapeLetters(text, end)
	}
}

func (s *scanner) word(start, end int, found trigger) {
	if found&headerTrigger != 0 {
		s.privateKey(start, end)
		s.authorization(start, end)
	}
	if found&commandTrigger != 0 {
		s.command(start, end)
	}
	if found&nameTrigger != 0 || found&callTrigger != 0 && s.text[end] == '(' {
		s.named(start, end)
	}
}

// isMasked reports whether text[start:end] lies in the secret that was found last.
func (s *scanner) isMasked(start, end int) bool {
	last := len(s.spans) - 1
	return last >= 0 && s.spans[last].start <= start && end <= s.spans[last].end
}

// escapeLetters is 1 if an escape such as \n stands at offset: its letter does not begin the next word.
func escapeLetters(text string, offset int) int {
	if text[offset] == '\\' && offset+1 < len(text) && strings.IndexByte("nrt", text[offset+1]) >= 0 {
		return 1
	}
	return 0
}

func (s *scanner) add(start, end int, kind string, certain bool) {
	if start < end {
		s.spans = append(s.spans, span{start, end, kind, certain})
	}
}

// joinOverlaps sorts spans and makes one of those that overlap.
func joinOverlaps(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	joined := spans[:0]
	for _, s := range spans {
		if len(joined) == 0 || s.start >= joined[len(joined)-1].end {
			joined = append(joined, s)
			continue
		}
		last := &joined[len(joined)-1]
		last.end = max(last.end, s.end)
		if s.knowsMoreThan(*last) {
			last.kind = s.kind
			last.certain = s.certain
		}
	}
	return joined
}

// knowsMoreThan reports whether s tells better than other what a value is. Its form tells more than its name.
func (s span) knowsMoreThan(other span) bool {
	switch {
	case s.kind == "":
		return false
	case other.kind == "": // a further line of a value stays one, unless it is surely a secret of its own
		return s.kind != Assigned || s.certain
	case (s.kind == Assigned) != (other.kind == Assigned):
		return other.kind == Assigned
	}
	return s.certain && !other.certain
}
