package review

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"reviewer/checklist"
	"reviewer/review/account"
	"reviewer/review/repo"
	"reviewer/review/rerun"
	"reviewer/review/result"
	"reviewer/review/view"
)

// Identify returns the ChangeID that a review would have. It asks no model, though opts must have a finder.
func Identify(ctx context.Context, change *repo.Change, opts Options) (string, error) {
	r, err := start(ctx, change, opts)
	if err != nil {
		return "", err
	}
	return rerun.NewBases(ctx, r.account, r.reuse).ChangeID(opts.setup(opts.Instructions.Items)), nil
}

// AddsMaskedLines reports whether a change adds lines that a model sees only in part. Two such changes can have one
// ChangeID and different secrets, since a digest of a weak secret would give it away.
func AddsMaskedLines(ctx context.Context, change *repo.Change, opts Options) (bool, error) {
	files, err := account.Open(ctx, change, opts.filter())
	if err != nil {
		return false, err
	}
	for _, diff := range files.Diffs() {
		for _, edit := range diff.Edits {
			added := view.Place{Path: diff.Path, Line: edit.NewStart + 1, EndLine: edit.NewEnd}
			if rerun.IsMasked(files.View, added) {
				return true, nil
			}
		}
	}
	return false, nil
}

// setup returns what a result records of the options, for a run of the given items. It needs a finder.
func (o Options) setup(items []checklist.Item) result.Setup {
	told := o.Instructions
	// Which folders' items and rules are read depends on the change, so they count in salt instead.
	items = slices.DeleteFunc(slices.Clone(items), func(item checklist.Item) bool { return item.Folder != "" })
	encodedItems, _ := json.Marshal(items) // plain values always encode
	rules := slices.DeleteFunc(slices.Clone(told.Rules), func(rule Rule) bool { return rule.Folder != "" })
	rulesAndScope := fmt.Sprintf("%q %q %q", rules, o.Scope.Exclude, o.Scope.Include)
	filters := o.Scope.PathFilters
	if further := [][]string{o.Scope.NarrowedTo, filters.Include, filters.Exclude}; len(slices.Concat(further...)) > 0 {
		rulesAndScope += fmt.Sprintf(" %q", further)
	}
	setup := result.Setup{
		Model:     o.Agents.Finder.Name(),
		Depth:     string(told.Depth),
		Prompts:   result.Digest(told.Prompts.Find, told.Prompts.Verify, told.Prompts.Rule),
		Checklist: result.Digest(string(encodedItems)),
		Rules:     result.Digest(told.Guidelines, rulesAndScope, told.Context, o.Agents.ToolsID),
	}
	if o.Agents.Judge != nil {
		setup.Judge = o.Agents.Judge.Name()
	}
	for _, item := range items {
		if own := o.Agents.ByItem[item.ID]; own != nil {
			setup.Checklist = result.Digest(setup.Checklist, item.ID, own.Name())
		}
	}
	return setup
}

// forFile returns the instructions that apply to some files only, as far as they apply to f. It goes into the digests
// of f's units, so that they are read again when those instructions change.
func (in Instructions) forFile(f *account.File) string {
	salt := fmt.Sprint(f.Kind)
	for _, item := range in.Items {
		if item.Scoped() && f.IsFor(item) {
			salt += "\x00" + item.ID
		}
		if item.Folder != "" && f.IsFor(item) {
			salt += "\x00" + result.Digest(item.Text, fmt.Sprint(item.Role))
		}
	}
	for _, rule := range in.Rules {
		if rule.scoped() && rule.covers(f.Names()) {
			salt += "\x00" + result.Digest(rule.Text)
		}
	}
	return salt
}
