package review

import (
	"context"
	"slices"

	"reviewer/checklist"
	"reviewer/provider"
	"reviewer/review/account"
	"reviewer/review/repo"
	"reviewer/review/rerun"
	"reviewer/review/result"
)

// What an estimate assumes of a model.
const (
	typicalTurns        = 3
	typicalLookUpTokens = 1000
	typicalOutputTokens = 300 // in a turn
	typicalJudgeTokens  = 3000
	changedLinesToClaim = 150
)

// A Plan is what a review would read and about what it would take.
type Plan struct {
	Kind     result.Kind   `json:"-"`
	Base     string        `json:"base"`
	Head     string        `json:"head"`
	BaseName string        `json:"base_name"`
	HeadName string        `json:"head_name"`
	Notes    []string      `json:"notes,omitempty"`
	Files    []result.File `json:"files"` // those to be read have the status ToReview
	Shards   []ShardPlan   `json:"shards"`
	Find     Estimate      `json:"find"`
	Judge    Estimate      `json:"judge"`
}

// ToReview is the status, in a Plan only, of a file that a model would read.
const ToReview result.Coverage = "to_review"

// A ShardPlan is files that would be read together.
type ShardPlan struct {
	Files        []string `json:"files"`
	ChangedLines int      `json:"changed_lines"`
	Items        []string `json:"items"`
	Rules        []string `json:"rules,omitempty"` // where the team's rules in its prompts come from
	PromptTokens int      `json:"prompt_tokens"`   // of a first request, with all the evidence that it may get
}

// An Estimate is the tokens of a stage, for a model of typical habits.
type Estimate struct {
	PromptTokens int `json:"prompt_tokens"` // cached ones included
	CachedTokens int `json:"cached_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// add counts conversations that start from one prompt.
func (e *Estimate) add(conversations, prompt int) {
	sent := conversations * typicalTurns * (prompt + (typicalTurns-1)*typicalLookUpTokens/2)
	e.PromptTokens += sent
	e.CachedTokens += sent - prompt - conversations*(typicalTurns-1)*typicalLookUpTokens
	e.OutputTokens += conversations * typicalTurns * typicalOutputTokens
}

// Preview plans a review for a model that takes prompts of room bytes. It asks no model. opts.Agents.Finder is needed
// only to tell whether the earlier run can be built on.
func Preview(ctx context.Context, change *repo.Change, opts Options, room int) (*Plan, error) {
	r, err := start(ctx, change, opts)
	if err != nil {
		return nil, err
	}
	p := &reviewPlan{}
	p.chooseItems(opts.Instructions.Items, func(item checklist.Item) decision {
		return decideByRule(r.account, *item.When, change.Messages)
	})
	r.account.AssignReaders(p.items)
	if opts.Agents.Finder != nil {
		p.bases = rerun.NewBases(ctx, r.account, r.reuse)
		r.buildOnEarlier(p)
	}
	r.formShards(p, room)

	preview := &Plan{
		Kind:     opts.Scope.Kind(),
		Base:     change.Base.Commit(),
		Head:     change.Head.Commit(),
		BaseName: change.BaseName,
		HeadName: change.HeadName,
		Notes:    slices.Concat(change.Notes, p.notes),
		Shards:   []ShardPlan{},
	}
	preview.estimate(p, p.prefix.roomForCode(room))
	for _, f := range r.account.Waiting() {
		f.Status = ToReview
	}
	preview.Files = r.account.Coverage()
	return preview, nil
}

// estimate fills in the shards, and the tokens of both stages. room is the bytes that a prompt has for code.
func (preview *Plan) estimate(p *reviewPlan, room int) {
	productLines := 0
	for _, shard := range p.shards {
		promptBytes := p.prefix.bytes() + shard.Size.Bytes + max(0, shard.RelatedBytes(p.items, room))
		planned := ShardPlan{
			Files:        shard.Paths(),
			ChangedLines: shard.Size.Changed,
			Items:        checklist.IDs(shard.Items(p.items)),
			Rules:        p.prefix.rules.sources(shard.Names()),
			PromptTokens: provider.EstimateTokens(promptBytes),
		}
		preview.Shards = append(preview.Shards, planned)
		preview.Find.add(len(planned.Items), planned.PromptTokens)
		if shard.Kind() == account.Product {
			productLines += shard.Size.Changed
		}
	}
	claims := (productLines + changedLinesToClaim - 1) / changedLinesToClaim
	for range claims {
		preview.Judge.add(1, typicalJudgeTokens)
	}
}
