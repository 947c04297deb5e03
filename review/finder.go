package review

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"reviewer/checklist"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/judge"
	"reviewer/review/plan"
	"reviewer/review/result"
	"reviewer/review/submit"
)

const (
	// maxSplits bounds how often a shard is split for a model that keeps refusing it as too long.
	maxSplits = 4
	// minRoomForCode is the fewest bytes of code that are worth a request.
	minRoomForCode = 1500
)

// A finder is one checklist item at work on one shard.
type finder struct {
	run     *runState
	plan    *reviewPlan
	item    checklist.Item
	backend provider.Backend
	first   firstReading // of the item that has read the shard before this one

	rank        int    // the shard's; a lower one is served first
	onPrefilled func() // called when the endpoint has read the prompt
	splits      int    // how often the shard has been split so far
}

// read returns the finder's claims and what other finders can build on, and enters into the account whether it has
// read the shard. If the shard overflows the model's window, it is read in smaller parts.
func (f finder) read(ctx context.Context, prompt shardPrompt) ([]*judge.Claim, firstReading) {
	collector := submit.NewCollector(f.run.account.View, prompt.Paths(), f.item.Parts()...)
	reading, err := f.converse(ctx, prompt, collector)
	if f.first.checkpoint != nil && errors.Is(err, provider.ErrOverflow) && !collector.Submitted() {
		f.first.checkpoint = nil // the shard may still fit without the first finder's look-ups
		reading, err = f.converse(ctx, prompt, collector)
	}
	switch {
	case collector.Submitted():
		// The answer is in. An error after that has lost only the correction of a quote.
		f.run.problems.stopIfFatal(err)
		err = nil
		if collector.LostAny() {
			err = submit.ErrAnswerLost
		}
	case errors.Is(err, provider.ErrOverflow):
		if claims, ok := f.readInParts(ctx, prompt); ok {
			return append(collector.Claims(), claims...), firstReading{}
		}
		err = tooSmallWindow(f.backend.Window(ctx), err)
	}
	f.record(ctx, prompt.Shard, err)
	if err != nil {
		return collector.Claims(), firstReading{}
	}
	reading.titles = titlesOf(collector.Claims())
	reading.summary = collector.Summary()
	return collector.Claims(), reading
}

func (f finder) converse(ctx context.Context, prompt shardPrompt, collector *submit.Collector) (firstReading, error) {
	if f.plan.prefix.bytes()+len(prompt.code) > f.backend.Room(ctx) {
		return firstReading{}, provider.ErrOverflow // the window has turned out smaller since the shard was planned
	}
	note := f.first.reported()
	seen := prompt.seen
	if f.first.checkpoint != nil {
		note = branchText
		seen = f.first.seen
	}
	reading := firstReading{seen: seen.Clone()}
	collector.Seen = reading.seen
	agents := f.run.opts.Agents
	task := f.plan.prefix.task(prompt, f.item, note)
	task.Continues = f.first.checkpoint
	task.OnCheckpoint = func(checkpoint *provider.Checkpoint) { reading.checkpoint = checkpoint }
	task.Handlers = append(agent.ReadOnly(f.run.account.View, reading.seen), agents.Tools...)
	task.Submit = submit.Tool()
	task.Accept = collector.Accept
	task.OnUnread = collector.NoteUnread
	task.OnPrefilled = f.onPrefilled
	task.MaxTurns = agents.MaxTurns
	task.Priority = f.rank
	label := agent.Label{Stage: result.Find, Item: f.item.ID, Name: fmt.Sprintf("shard %d %s", f.rank+1, f.item.ID)}

	err := f.run.progress.meter.Run(ctx, f.backend, label, task)
	if agents.ByItem[f.item.ID] != nil && errors.Is(err, provider.ErrFatal) && !errors.Is(err, provider.ErrOwnTool) {
		// Only this item's own model has failed, so the error must not stop the other items.
		return reading, problem.New(err.Error(), problem.Hint(err))
	}
	return reading, err
}

// readInParts splits a shard and reads each part. It reports false if splitting cannot help.
func (f finder) readInParts(ctx context.Context, prompt shardPrompt) (claims []*judge.Claim, ok bool) {
	room := f.run.roomForCode(ctx, f.plan)
	f.splits++
	if f.splits > maxSplits || room < minRoomForCode || !prompt.CanSplit() {
		return nil, false
	}
	room = min(room, max(minRoomForCode, len(prompt.code)*2/3))
	for _, part := range prompt.Split(room) {
		smaller, err := renderShard(ctx, f.run.account.View, part, part.RelatedBytes(f.plan.items, room))
		if err != nil {
			f.record(ctx, part, err)
			continue
		}
		found, _ := f.read(ctx, smaller)
		claims = append(claims, found...)
	}
	return claims, true
}

func tooSmallWindow(tokens int, err error) error {
	const hint = "give the model a window of 16K tokens or more (in Ollama, with OLLAMA_CONTEXT_LENGTH), " +
		"or exclude a file with very long lines"
	return problem.Wrap(fmt.Errorf("a window of %d tokens is too small: %w", tokens, err), hint)
}

// record enters into the account that the finder has read a shard or, if err is not nil, why it has not.
func (f finder) record(ctx context.Context, shard *plan.Shard, err error) {
	err = f.run.problems.add(ctx, "code was left unread", err)
	f.run.recording.Lock()
	defer f.run.recording.Unlock()
	f.run.outcomes.record(f.item.ID, err)
	for _, piece := range shard.Pieces {
		switch {
		case f.item.Scoped() && !slices.Contains(piece.File.Readers, f.item.ID):
			// The file only shares a shard with one that the item is for.
		case err == nil:
			piece.File.RecordReading()
		default:
			piece.File.RecordMiss(piece.Rows, f.item.ID+": "+err.Error())
		}
	}
}
