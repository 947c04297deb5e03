package repo

import (
	"context"
	"os"
	"slices"
	"strings"
)

// HasOtherBranch reports whether the repository of dir has a branch of that name, local or remote, and is not on it.
// It takes one call of git, where Open takes several, and is false on any failure.
func HasOtherBranch(ctx context.Context, dir, name string) bool {
	git := runner{dir: dir, env: Untied(os.Environ())}
	out, _ := git.run(ctx, "for-each-ref", "--format=%(if)%(HEAD)%(then)HEAD%(else)%(refname)%(end)", localPrefix+name, remotePrefix+"*/"+name)
	refs := strings.Fields(out) // also those below the name, such as fix/login
	isIt := func(ref string) bool { return ref == localPrefix+name || strings.HasPrefix(ref, remotePrefix) }
	return slices.ContainsFunc(refs, isIt) && !slices.Contains(refs, "HEAD")
}
