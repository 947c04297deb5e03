package repo

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// ChangedSince returns the paths at which the snapshot may differ from a commit, in no order. The commit is given by
// its full id, or as "" for the empty tree. A clone may lack it.
func (s *Snapshot) ChangedSince(ctx context.Context, commit string) (paths []string, err error) {
	tree := ""
	if commit != "" {
		tree, _, err = s.repo.commitLinks(commit)
		if err != nil {
			return nil, err
		}
	}
	paths = slices.Collect(maps.Keys(s.overlay))
	err = s.repo.compareTrees(ctx, tree, s.tree, func(before, after Entry) {
		paths = append(paths, cmp.Or(after.Path, before.Path))
	})
	return paths, err
}

// IsCommit reports whether the snapshot has exactly the files of its commit.
func (s *Snapshot) IsCommit() bool {
	changed, err := s.ChangedSince(context.Background(), s.commit) // equal trees are not walked
	return err == nil && len(changed) == 0
}
