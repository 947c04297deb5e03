package provider

import (
	"cmp"
	"math"
	"sync"
	"unicode/utf8"
)

// In tokens.
const (
	defaultWindow    = 65_536 // hosted models have more, and an overflow corrects it for the others
	minGuessedWindow = 8192
	defaultOutputCap = 8192
	maxOutputCap     = 32_768
	templateTokens   = 300 // what a server adds to a prompt: role marks, how to call tools
	turnTokens       = 24  // and to each message and call
)

// defaultDensity, in tokens for a byte, is on the safe side for code.
const defaultDensity = 1.0 / 3

// EstimateTokens returns about how many tokens a prompt of that many bytes has.
func EstimateTokens(bytes int) int { return (bytes + 3) / 4 }

// Room is Model.Room by the settings alone, without a request.
func (e Endpoint) Room() int {
	return (&gauge{stated: e.ContextWindow}).read().firstRoom(e.MaxOutputTokens)
}

// A size measures a prompt without a tokenizer.
type size struct {
	bytes  int
	pieces int // see countPieces
	// least is a count of tokens that the messages cannot be under, if they were all read.
	least int
	told  int // the bytes of those messages
	// counted is what the server said of the part that it has seen.
	counted struct{ tokens, bytes, pieces int }
}

// frame counts what a template puts around a message or a call.
func (s *size) frame() { s.bytes, s.pieces = s.bytes+3*turnTokens, s.pieces+turnTokens }

func (s *size) add(text string, alwaysRead bool) {
	pieces := countPieces(text)
	s.bytes, s.pieces = s.bytes+len(text), s.pieces+pieces
	if alwaysRead {
		s.least, s.told = s.least+min(len(text)/6, pieces*2/5), s.told+len(text)
	}
}

// countPieces is above the token count of the tokenizers in use, and unlike a count of bytes it rises as they do for
// hashes, numbers and other scripts: a piece is a digit, a sign, a byte outside ASCII, or a few letters or repeats.
func countPieces(text string) (pieces int) {
	run := 0
	for i := range len(text) {
		b, before := text[i], text[max(0, i-1)]
		longest := 1
		switch isLetter := before|0x20 >= 'a' && before|0x20 <= 'z'; {
		case b >= 'a' && b <= 'z' && (isLetter || before == ' '):
			longest = 4
		case b == before && b < utf8.RuneSelf && (b < '0' || b > '9'):
			longest = 8
		}
		if run++; i == 0 || run >= longest {
			pieces, run = pieces+1, 0
		}
	}
	return pieces
}

// A gauge holds what is known about a line's window and about how its server counts.
type gauge struct {
	mu      sync.Mutex
	stated  int // the window by setting, probe or error; 0 if none has told
	guessed int // from an overflow that gave no number
	metrics
}

type metrics struct {
	window      int
	sure        bool    // the window is stated
	density     float64 // the most tokens for a byte
	perPiece    float64 // the most tokens for a piece; 0 before the server has counted
	unexplained int     // the highest count that was above one token for each byte
	excess      int     // the most that a reply has overrun its cap
	answered    bool
	writesCache bool
	server      string // a local server that has been recognised
}

func (g *gauge) read() metrics {
	g.mu.Lock()
	defer g.mu.Unlock()
	m := g.metrics
	m.window, m.sure = cmp.Or(g.stated, defaultWindow), g.stated > 0
	m.window = min(m.window, cmp.Or(g.guessed, m.window))
	m.density = min(1, max(defaultDensity, g.density))
	return m
}

// tell records what a server has said of itself. The window only falls.
func (g *gauge) tell(window int, server string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.server = cmp.Or(server, g.server); window > 0 {
		g.stated = min(window, cmp.Or(g.stated, window))
	}
}

func (g *gauge) observe(sent size, t tally, outputCap int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.answered, g.writesCache, g.excess = true, g.writesCache || t.cacheWrites > 0, max(g.excess, t.output-outputCap)
	if t.prompt > sent.bytes+templateTokens {
		g.unexplained = max(g.unexplained, t.prompt) // a gateway may add a prompt of its own
	} else if t.prompt > sent.least {
		g.perPiece = max(g.perPiece, float64(t.prompt)/float64(sent.pieces))
		g.density = max(g.density, float64(t.prompt-templateTokens)/float64(sent.bytes))
	}
}

// overflowed learns from a prompt of that many bytes that did not fit.
func (g *gauge) overflowed(f *fault, bytes, outputCap int) {
	g.tell(f.window, "")
	m := g.read()
	g.mu.Lock()
	defer g.mu.Unlock()
	if f.window == 0 {
		g.guessed = min(m.window, max(minGuessedWindow, int(float64(bytes)*m.density)))
		return
	}
	g.density = max(g.density, float64(cmp.Or(f.prompt, f.window-outputCap))/float64(bytes))
}

// answerRoom is the part of the window that prompts leave to the answer.
func (m metrics) answerRoom(outputCap int) int {
	return min(cmp.Or(outputCap, defaultOutputCap), m.window/4)
}

func (m metrics) bytes(tokens int) int { return int(float64(max(0, tokens)) / m.density) }

func (m metrics) firstRoom(outputCap int) int {
	return m.bytes((m.window - m.answerRoom(outputCap)) * 7 / 8)
}

// about estimates a prompt's tokens, to fit it into the window.
func (m metrics) about(s size) int {
	if s.counted.tokens == 0 {
		s.counted.tokens = templateTokens
	}
	return s.counted.tokens + int(float64(s.bytes-s.counted.bytes)*m.density)
}

// atMost bounds a prompt's tokens, for the budget.
func (m metrics) atMost(s size) int {
	const margin = 1.25
	pieces, bytes := float64(s.pieces-s.counted.pieces), float64(s.bytes-s.counted.bytes)
	bound := max(pieces, bytes*defaultDensity)
	if m.perPiece > 0 {
		bound = max(pieces*m.perPiece*margin, bytes*m.density)
	}
	if m.unexplained > 0 {
		bound = bytes
	}
	return cmp.Or(s.counted.tokens, m.unexplained+templateTokens) + int(math.Ceil(bound))
}
