package provider

import "cmp"

// usage is what a server says that a request took, in the words of either API.
type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Input      int `json:"input_tokens"`
	Completion int `json:"completion_tokens"`
	Output     int `json:"output_tokens"`
	Total      int `json:"total_tokens"`

	PromptDetails cachedTokens `json:"prompt_tokens_details"`
	InputDetails  cachedTokens `json:"input_tokens_details"`
	CacheHit      *int         `json:"prompt_cache_hit_tokens"`
	CacheRead     *int         `json:"cache_read_input_tokens"`
	CacheCreation int          `json:"cache_creation_input_tokens"`
	cachedTokens

	Cost any `json:"cost"` // a number on OpenRouter, an object elsewhere
}

type cachedTokens struct {
	Cached  *int `json:"cached_tokens"`
	Written int  `json:"cache_write_tokens"`
}

// A tally is what a request took.
type tally struct {
	prompt, output int  // prompt includes the next two
	cached         *int // nil if unknown
	cacheWrites    int
	usd            *float64 // nil if unknown
}

// cacheWritePrice is what writing to a cache costs, in prompt tokens, where it is billed.
const cacheWritePrice = 1.25

func (u *usage) tally() tally {
	if u == nil {
		return tally{}
	}
	t := tally{
		prompt: max(0, u.Prompt, u.Input), output: max(0, u.Completion, u.Output),
		cached:      cmp.Or(u.PromptDetails.Cached, u.InputDetails.Cached, u.CacheHit, u.CacheRead, u.Cached),
		cacheWrites: max(0, u.PromptDetails.Written, u.InputDetails.Written, u.CacheCreation),
	}
	if t.prompt > 0 {
		t.output = max(t.output, u.Total-t.prompt) // Gemini counts thinking only in the total
	}
	if inCache := t.cacheReads() + t.cacheWrites; inCache > t.prompt {
		t.prompt += inCache // Anthropic's way of counting
	}
	if usd, ok := u.Cost.(float64); ok && usd >= 0 {
		t.usd = &usd
	}
	return t
}

func (t tally) cacheReads() int { return max(0, *cmp.Or(t.cached, new(0))) }

// priced fills in the cost from the user's prices, unless the server stated it.
func (l *line) priced(t tally) tally {
	if usd, known := l.Cost(l.model, t.prompt, t.cacheReads(), t.output); known && t.usd == nil {
		t.usd = new(usd + float64(t.cacheWrites)*(cacheWritePrice-1)*l.Prices[l.model].Input/1e6)
	}
	return t
}
