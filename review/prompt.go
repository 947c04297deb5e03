package review

import (
	"context"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/provider"
	"reviewer/review/evidence"
	"reviewer/review/plan"
	"reviewer/review/view"
)

// A finder's prompt runs from the most shared part to the least, which lets an endpoint cache its start:
//
//	tools, system text, overview   the same for every finder (promptPrefix)
//	the shard's code and rules     the same for every finder of a shard (shardPrompt)
//	the item's task

// toolBytes is about what the tools' definitions take.
const toolBytes = 2200

// A promptPrefix is the start that all finders' prompts share.
type promptPrefix struct {
	system, overview string
	rules            rulebook
	known            knownFindings
	reservedBytes    int // for the longest task, a shard's rules and further tools
}

// newPromptPrefix returns the prefix for models that take prompts of room bytes.
func (r *runState) newPromptPrefix(items []checklist.Item, room int) promptPrefix {
	p := promptPrefix{system: r.opts.Instructions.Prompts.Find, rules: newRulebook(r.opts.Instructions, room)}
	if p.rules.general != "" {
		p.system += "\n\n# This team's guidelines\n" + citeRule + p.rules.general
	}
	limit := min(maxMessagesBytes, room/messagesShare)
	messages := statedIntent(r.opts.Instructions.Intent, limit) + intent(r.change.Messages, limit)
	p.overview = "<change>\n" + messages + p.rules.context + r.changedFiles(room) + "</change>\n"

	tasks := checklist.JoinMarked(items)
	if r.opts.Prior.Run != nil { // a small push gets joint tasks, which are longer
		tasks = slices.Concat(tasks, checklist.Join(items))
	}
	for _, item := range tasks {
		p.reservedBytes = max(p.reservedBytes, len(taskText(item, "")))
	}
	p.reservedBytes += len(p.rules.forShard(r.account.WaitingNames()))
	for _, tool := range r.opts.Agents.Tools {
		p.reservedBytes += len(tool.Name) + len(tool.Description) + len(tool.RawParameters)
	}
	return p
}

// bytes returns the most that a prompt has beside its code.
func (p promptPrefix) bytes() int {
	return toolBytes + len(p.system) + len(p.overview) + p.known.bytes() + p.reservedBytes
}

// roomForCode returns how many of a prompt's room bytes may be code. The rest is left to look-ups.
func (p promptPrefix) roomForCode(room int) int { return (room - p.bytes()) * 2 / 3 }

// task returns the whole prompt of one item on one shard. note says what other finders have done there.
func (p promptPrefix) task(shard shardPrompt, item checklist.Item, note string) provider.Task {
	return provider.Task{
		System: p.system,
		Shared: []string{p.overview, shard.code + p.rules.forShard(shard.Names()) + p.known.forShard(shard.Shard)},
		Text:   taskText(item, note),
	}
}

func taskText(item checklist.Item, note string) string {
	task := "\n# Your task: " + item.Title + "\n" + item.Text
	if len(item.Paths) > 0 {
		task += "\nThis task is only about files that match: " + strings.Join(item.Paths, ", ")
	}
	return task + "\n\n" + note + "Review the changes in <code>. Finish by calling submit_findings."
}

// A shardPrompt is a shard as it stands in a prompt.
type shardPrompt struct {
	*plan.Shard
	code string     // the changes, and related code such as definitions and callers
	seen *view.Seen // the lines in code, which a look-up need not send again
}

// renderShard renders a shard with up to relatedBytes of related code.
func renderShard(ctx context.Context, change *view.Change, shard *plan.Shard, relatedBytes int) (shardPrompt, error) {
	prompt := shardPrompt{Shard: shard, seen: &view.Seen{}}
	if err := ctx.Err(); err != nil {
		return prompt, err
	}
	query := evidence.Query{Bytes: relatedBytes, Direct: shard.FollowUp}
	var changes strings.Builder
	for _, piece := range shard.Pieces {
		prompt.seen.Add(piece.Listing)
		query.Changed = append(query.Changed, piece.Diff())
		changes.WriteString(change.Heading(piece.Path) + piece.String())
	}
	related, err := change.Related(ctx, query, prompt.seen)
	prompt.code = "<code>\n" + changes.String() + "</code>\n" + related
	return prompt, err
}
