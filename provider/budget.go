package provider

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"reviewer/internal/problem"
)

// In tokens.
const (
	answerTokens  = 1500    // what a final answer is expected to need
	minOutput     = 400     // below this a request is not worth its prompt
	reminderRoom  = 200     // short results and a reminder to finish
	lookUpTokens  = 1000    // the least that makes another round of look-ups worthwhile
	maxAllowance  = 32_000  // for the tool results of one turn
	plentyOfSpace = 1 << 28 // stands for no limit
)

// An amount is counted against both kinds of budget.
type amount struct{ tokens, usd float64 }

func (a amount) plus(b amount) amount   { return amount{a.tokens + b.tokens, a.usd + b.usd} }
func (a amount) minus(b amount) amount  { return a.plus(b.times(-1)) }
func (a amount) times(n float64) amount { return amount{a.tokens * n, a.usd * n} }
func (a amount) atLeast(b amount) amount {
	return amount{max(a.tokens, b.tokens), max(a.usd, b.usd)}
}

// buys returns how many tokens at a price for a million a pays for. It is negative if a is overdrawn.
func (a amount) buys(price float64) int {
	tokens := min(a.tokens, plentyOfSpace)
	if price > 0 {
		tokens = min(tokens, a.usd/price*1e6)
	} else if a.usd < 0 {
		return -1
	}
	return int(math.Floor(max(tokens, -1)))
}

// A quote bounds what a request can take, in tokens.
type quote struct {
	prompt, outputCap int
	doubt             int  // further prompt tokens, held if they can be
	excess            int  // by how much the server has overrun a cap
	last              bool // no turn is expected after it
	price             Price
}

func (q quote) cost(prompt, output int) amount {
	return amount{float64(prompt + output), (float64(prompt)*q.price.Input + float64(output)*q.price.Output) / 1e6}
}

// A budget admits requests so that their worst cases together stay within the limits.
//
// A request in flight holds its worst case. Between requests a conversation keeps an earmark for a final turn, since
// one that is cut short has spent its tokens for nothing.
type budget struct {
	limits Limits

	mu            sync.Mutex
	spent, judged amount
	open          []*account // those that have been admitted
	waiting       []*claim
}

// An account is one conversation's part in a budget, whose lock guards it.
type account struct {
	budget  *budget
	rank    rank
	judging bool
	errand  bool // it runs inside another conversation, and so cannot wait for that one to end

	held, likely amount // the worst and the expected case of its request in flight
	earmark      amount
	allowance    int  // tokens of tool results that the earmark covers
	lastTurn     bool // there is budget for one more turn only
}

type claim struct {
	*account
	quote   func() quote // asked anew each time, since estimates improve while it waits
	decided chan struct{}
	grant   grant
}

type grant struct {
	outputCap int  // 0 is a refusal
	onlyTurn  bool // no turn can follow it, which the caller does not know
}

func newBudget(limits Limits) *budget { return &budget{limits: limits} }

func (b *budget) unlimited() bool { return b.limits.BudgetTokens <= 0 && b.limits.BudgetUSD <= 0 }

func (b *budget) total() amount {
	const noLimit = 1e18
	return amount{cmp.Or(float64(max(0, b.limits.BudgetTokens)), noLimit), cmp.Or(max(0, b.limits.BudgetUSD), noLimit)}
}

// free returns what is left for a once each of the others has its part.
func (b *budget) free(a *account, part func(*account) amount) amount {
	total, used, judged := b.total(), b.spent, b.judged
	for _, other := range b.open {
		if other == a {
			continue
		}
		if used = used.plus(part(other)); other.judging {
			judged = judged.plus(part(other))
		}
	}
	if !a.judging {
		used = used.plus(total.times(b.limits.JudgeShare).minus(judged).atLeast(amount{}))
	}
	return total.minus(used)
}

func worstCase(a *account) amount  { return a.held.plus(a.earmark) }
func likelyCase(a *account) amount { return a.likely.plus(a.earmark) }
func inFlight(a *account) amount   { return a.held }

// change runs f under the lock, and then decides claims in order until one has to wait.
func (b *budget) change(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
	slices.SortStableFunc(b.waiting, func(x, y *claim) int { return cmp.Or(b.class(x.account)-b.class(y.account), x.rank.compare(y.rank)) })
	for len(b.waiting) > 0 && b.decide(b.waiting[0]) {
		close(b.waiting[0].decided)
		b.waiting = b.waiting[1:]
	}
}

// class puts conversations that have begun first, then judges, who make what was found count.
func (b *budget) class(a *account) int {
	switch {
	case a.errand || slices.Contains(b.open, a):
		return 0
	case a.judging:
		return 1
	}
	return 2
}

// decide grants or refuses a claim, or reports false if it is to wait for others to give back what they do not use.
func (b *budget) decide(c *claim) bool {
	q, begun := c.quote(), b.class(c.account) == 0
	var final amount
	if !q.last {
		final = q.cost(q.prompt+reminderRoom, answerTokens)
	}
	output := func(from amount) int {
		return min(q.outputCap, from.minus(q.cost(q.prompt, q.excess)).buys(q.price.Output))
	}
	free := b.free(c.account, worstCase)
	outputCap := output(free.minus(final).minus(q.cost(q.doubt, 0)))
	if outputCap < q.outputCap {
		if slices.ContainsFunc(b.open, func(other *account) bool { return other.held.tokens > 0 || !begun }) {
			return false
		}
		// A first request goes alone, and gives up half of its room to the doubt about how the server counts.
		if outputCap = output(free.minus(final)); q.doubt > 0 {
			outputCap = min(outputCap, max(answerTokens, output(free.times(0.5))))
		}
		if outputCap < min(q.outputCap, answerTokens) {
			// Its own earmark is its to spend, even if the earmarks together no longer fit.
			outputCap = min(output(free.atLeast(c.earmark)), output(b.free(c.account, inFlight)))
			final, c.grant.onlyTurn = amount{}, !q.last
		}
	}
	if outputCap < min(q.outputCap, minOutput) {
		return true
	}
	c.grant.outputCap, c.earmark = outputCap, final
	c.held, c.likely = q.cost(q.prompt+q.doubt, outputCap+q.excess), q.cost(q.prompt, min(outputCap, answerTokens))
	if !slices.Contains(b.open, c.account) {
		b.open = append(b.open, c.account)
	}
	return true
}

// reserve waits until a request may be sent. It must be followed by settle, unless it fails.
func (a *account) reserve(ctx context.Context, quote func() quote) (grant, error) {
	b := a.budget
	if b.unlimited() {
		return grant{outputCap: quote().outputCap}, nil
	}
	c := &claim{account: a, quote: quote, decided: make(chan struct{})}
	b.change(func() { b.waiting = append(b.waiting, c) })
	select {
	case <-c.decided:
	case <-ctx.Done():
		b.change(func() {
			b.waiting = slices.DeleteFunc(b.waiting, func(other *claim) bool { return other == c })
			a.held, a.likely = amount{}, amount{}
		})
		return grant{}, context.Cause(ctx)
	}
	if c.grant.outputCap == 0 {
		return grant{}, problem.Wrap(ErrBudget, "raise the budget, or lower --depth")
	}
	return c.grant, nil
}

// settle replaces a reservation by what was spent. next is the turn that may follow, or nil after a failure.
func (a *account) settle(spent amount, next *quote) {
	b := a.budget
	if b.unlimited() {
		return
	}
	b.change(func() {
		a.held, a.likely = amount{}, amount{}
		if b.spent = b.spent.plus(spent); a.judging {
			b.judged = b.judged.plus(spent)
		}
		if next == nil {
			return
		}
		final := next.cost(next.prompt+reminderRoom, answerTokens+next.excess)
		left := b.free(a, likelyCase).minus(final)
		// Results are paid for in each turn that follows them.
		spare := left.minus(final).buys(next.price.Input) / 2
		if a.lastTurn = spare < lookUpTokens; a.lastTurn {
			spare = left.buys(next.price.Input)
		}
		a.allowance = min(max(0, spare), maxAllowance)
		a.earmark = final.plus(next.cost(a.allowance, 0))
	})
}

func (a *account) close() {
	b := a.budget
	b.change(func() { b.open = slices.DeleteFunc(b.open, func(other *account) bool { return other == a }) })
}
