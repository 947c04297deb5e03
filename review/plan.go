package review

import (
	"cmp"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/review/code"
	"reviewer/review/view"
)

// A treatment is how files of one kind are put before a model.
type treatment struct {
	reach   view.Reach
	limit   size // of a shard
	related int  // bytes of evidence for a full shard
}

var treatments = map[kind]treatment{
	product: {view.Reach{File: 100, Function: 80, Margin: 15}, size{files: 12, changed: 400, bytes: 36 << 10}, 12 << 10},
	tests:   {view.Reach{Function: 25, Margin: 4}, size{files: 24, changed: 800, bytes: 48 << 10}, 3 << 10},
	onePass: {view.Reach{Margin: 3}, size{files: 24, changed: 800, bytes: 48 << 10}, 0},
}

// smallPush is the changed lines up to which an addition to a reviewed change gets one agent for all items. For so
// little code, a prompt is mostly what every agent would repeat.
const smallPush = 200

// riskiest is how many shards get more evidence. In a larger change, what they would add is mostly other shards' code.
const riskiest = 4

// A shard is related pieces that are read together, by one agent for each checklist item.
type shard struct {
	kind     kind
	pieces   []piece
	size     size
	full     int  // the changed lines that it could have
	risky    bool // it is among the riskiest
	followUp bool // it adds to a change that an earlier run has read
	joint    bool // one agent works on all the items that can share one
}

func (s *shard) add(pieces ...piece) {
	for _, p := range pieces {
		s.pieces, s.size = append(s.pieces, p), s.size.plus(p.size)
	}
}

// items returns the checklist items that read the shard. Every shard gets at least one.
func (s *shard) items(all []checklist.Item) []checklist.Item {
	items := slices.DeleteFunc(slices.Clone(all), func(item checklist.Item) bool {
		return !slices.ContainsFunc(s.pieces, func(p piece) bool { return slices.Contains(p.file.readers, item.ID) })
	})
	if s.joint {
		return checklist.Join(items)
	}
	return items
}

func (s *shard) paths() []string {
	var paths []string
	for _, p := range s.pieces {
		paths = append(paths, p.file.names()...)
	}
	return paths
}

// relatedBytes is the shard's allowance for evidence, given the room for code. Even a one-line change gets half
// of what a full shard does, since it can reach as far as a long one. Where several agents read the shard, all but
// one get the evidence from the cache, which pays for more of it in the riskiest few.
func (s *shard) relatedBytes(items []checklist.Item, room int) int {
	t := treatments[s.kind]
	allowance := t.related * (s.full + min(s.size.changed, s.full)) / 2 / t.limit.changed
	if s.risky && len(s.items(items)) > 1 {
		allowance += t.related
	}
	return min(allowance, room-s.size.bytes)
}

// plan forms the shards of the files that wait, riskiest first. room is the bytes that a prompt has for code.
func plan(a *account, opts Options, room int) []*shard {
	var shards []*shard
	for _, k := range []kind{product, tests, onePass} {
		var pieces []piece
		for _, f := range a.waiting() {
			if f.kind == k {
				pieces = append(pieces, newPiece(f, f.news(a.view.Changes(f.diff, treatments[k].reach).Rows)))
			}
		}
		shards = append(shards, byRisk(pack(k, pieces, changedLimit(k, pieces, opts), room))...)
	}
	changed, followUp := 0, slices.ContainsFunc(a.files, (*file).hasKnown)
	for _, s := range shards {
		changed += s.size.changed
	}
	for rank, s := range shards {
		s.risky = s.kind == product && rank < riskiest
		s.followUp, s.joint = followUp, followUp && changed <= smallPush
	}
	return shards
}

// changedLimit returns the most changed lines of a shard. A run lasts as long as its largest shard, so where a single
// item would leave most request slots idle, a change that needs several shards anyway gets smaller ones.
func changedLimit(k kind, pieces []piece, opts Options) int {
	usual, total := treatments[k].limit.changed, 0
	for _, p := range pieces {
		total += p.size.changed
	}
	if len(opts.Items) > 1 || total <= usual {
		return usual
	}
	return min(usual, max(usual*13/20, 2*total/max(1, opts.Concurrency))) // half the slots are for the judge
}

// pack puts pieces into shards that leave a quarter of room to evidence.
func pack(k kind, whole []piece, changed, room int) []*shard {
	limit := treatments[k].limit
	limit.changed = changed
	limit.bytes = max(1, min(limit.bytes, room*3/4))
	var pieces []piece
	for _, p := range whole {
		pieces = append(pieces, p.cutTo(limit)...)
	}
	// Clusters come in order of path, so one that is near is tried first. Looking only a little way back keeps this linear.
	const lookBack = 4
	var shards []*shard
	for _, cluster := range clusters(k, pieces, limit) {
		var home *shard
		for _, s := range slices.Backward(shards[max(0, len(shards)-lookBack):]) {
			if home == nil && s.size.plus(cluster.size).within(limit) {
				home = s
			}
		}
		if home == nil {
			shards = append(shards, cluster)
		} else {
			home.add(cluster.pieces...)
		}
	}
	for _, s := range shards {
		s.full = changed
		slices.SortStableFunc(s.pieces, func(a, b piece) int {
			return cmp.Or(strings.Compare(a.Path, b.Path), a.Rows[0].Index-b.Rows[0].Index)
		})
	}
	return shards
}

// riskyWords mark lines where a mistake costs most.
var riskyWords = []string{
	"auth", "token", "password", "secret", "permission", "crypt", "sql", "exec", "unsafe",
	"lock", "mutex", "atomic", "thread", "async", "transaction", "delete", "migrat",
}

func byRisk(shards []*shard) []*shard {
	risk := map[*shard]int{}
	for _, s := range shards {
		for _, p := range s.pieces {
			risk[s] += p.risk()
		}
	}
	slices.SortStableFunc(shards, func(a, b *shard) int { return risk[b] - risk[a] })
	return shards
}

// risk counts changed lines: twice those that others may rely on, more those on a dangerous subject, and
// source above configuration.
func (p piece) risk() (risk int) {
	for _, row := range p.Rows {
		if !row.Changed() {
			continue
		}
		risk++
		if p.file.diff.Before != nil && p.file.diff.After != nil {
			risk++
		}
		line := strings.ToLower(row.Text)
		if slices.ContainsFunc(riskyWords, func(word string) bool { return strings.Contains(line, word) }) {
			risk += 3
		}
	}
	if code.IsSource(p.Path) {
		risk *= 3
	}
	return risk
}
