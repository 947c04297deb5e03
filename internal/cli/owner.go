package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"reviewer/internal/policy"
	"reviewer/internal/problem"
	"reviewer/review/repo"
)

// An owner says whose files a command reads or writes.
type owner struct {
	dir           string
	global, local bool
}

func (s *owner) flags() []cli.Flag {
	return []cli.Flag{
		repoFlag("", &s.dir),
		switchFlag("", "global", "your own files", &s.global),
		switchFlag("", "local", "the repository's files", &s.local),
	}
}

// workTreeFor returns the work tree that an owner covers, or "" if there is none and none was asked for.
func (c console) workTreeFor(ctx context.Context, s owner) (string, error) {
	switch {
	case s.global && s.local:
		return "", problem.New("--global and --local exclude each other", "leave one of them out")
	case s.global:
		return "", nil
	}
	needed := s.local || c.repoDir(s.dir) != "."
	r, err := repo.Open(ctx, c.repoDir(s.dir))
	if err == nil {
		defer r.Close()
		if r.HasWorkTree() {
			return r.Root(), nil
		}
		err = problem.New("a bare repository has no place for rules", "run this in a checkout, or add --global")
	}
	if needed {
		return "", err
	}
	return "", nil
}

// workTreeRules returns the rules as they lie in the work tree at root, or nil for "".
func workTreeRules(root string) policy.Source {
	if root == "" {
		return nil
	}
	return policy.WorkTree(root)
}
