package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reviewer/internal/problem"
)

// CheckIdle returns an error if there is no work tree, or if git is in the middle of making a commit there.
func (r *Repo) CheckIdle(ctx context.Context) error {
	if !r.HasWorkTree() {
		return errBare
	}
	for _, operation := range []string{"merge", "cherry-pick", "revert"} {
		id, err := r.commitID(ctx, strings.ToUpper(strings.ReplaceAll(operation, "-", "_"))+"_HEAD")
		if err != nil {
			return err
		}
		if id != "" {
			return problem.New("a "+operation+" is under way", "finish it first, or run: git "+operation+" --abort")
		}
	}
	return nil
}

// Clean reports whether the index and the tracked files are as in HEAD.
func (r *Repo) Clean(ctx context.Context) (bool, error) {
	out, err := r.withoutFilters().run(ctx, "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty")
	return out == "", err
}

// Advance moves HEAD from a commit to a descendant, and rewrites files in the index (by staged) and in the work tree
// (by working) to go with it. It does all of that or none, and once it has begun, the end of ctx does not stop it.
func (r *Repo) Advance(ctx context.Context, from, to, reason string, staged, working map[string]Rewrite) error {
	if err := r.CheckIdle(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	index, err := r.git.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	// As in git itself, the lock is also the next index.
	index = filepath.Clean(index)
	lock := index + ".lock"
	if err := lockIndex(index, lock); err != nil {
		return err
	}
	if err = r.checkHead(ctx, from); err == nil {
		err = r.restage(ctx, lock, staged)
	}
	if err == nil {
		err = r.writeFiles(working, func() error {
			if err := r.moveRef(ctx, "HEAD", from, to, reason); err != nil {
				return err
			}
			if err := os.Rename(lock, index); err != nil {
				return errors.Join(err, r.moveRef(ctx, "HEAD", to, from, reason+" (undone)"))
			}
			return nil
		})
	}
	if err != nil {
		os.Remove(lock)
	}
	return err
}

func (r *Repo) checkHead(ctx context.Context, commit string) error {
	ref, errRef := r.git.ask(ctx, "symbolic-ref", "--quiet", "HEAD")
	id, errID := r.commitID(ctx, "HEAD")
	if err := errors.Join(errRef, errID); err != nil || id == commit && strings.TrimPrefix(ref, localPrefix) == r.branch {
		return err
	}
	return problem.New("HEAD has moved since this command began", "run it again")
}

// lockIndex takes git's lock on the index, and fills the lock file with a copy of the index.
func lockIndex(index, lock string) error {
	file, err := os.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return problem.New("another git command holds "+lock, "wait for it, or remove that file if no git is running")
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(index)
	if err == nil {
		_, err = file.Write(data)
	}
	info, errStat := os.Stat(index)
	if err = errors.Join(err, errStat, file.Close()); err == nil {
		// By the index's own time git knows which files may have changed within the same tick.
		err = os.Chtimes(lock, info.ModTime(), info.ModTime())
	}
	if err != nil {
		os.Remove(lock)
	}
	return err
}

// restage rewrites files in the index file at path. They keep their modes, and their marks.
func (r *Repo) restage(ctx context.Context, path string, files map[string]Rewrite) error {
	git := r.writer().with("GIT_INDEX_FILE="+path, "GIT_LITERAL_PATHSPECS=1")
	for name, rewrite := range files {
		out, err := git.run(ctx, "ls-files", "--stage", "-v", "-z", "--", name)
		if err != nil {
			return err
		}
		tag, mode := "H", Regular
		var data []byte
		if entries := records(out); len(entries) > 0 {
			facts, listed, _ := strings.Cut(entries[0], "\t")
			fields := strings.Fields(facts) // tag, mode, id, stage
			if tag, mode = fields[0], parseMode(fields[1]); listed != name || fields[3] != "0" || mode > Executable {
				return problem.New(fmt.Sprintf("%s is not a plain file in the index", name), "git status shows what is staged or unmerged there")
			}
			if data, err = r.objects.read(fields[2], MaxFileBytes); err != nil {
				return err
			}
		}
		if data, err = rewrite(data); err != nil {
			return err
		}
		id, err := r.writeObject(ctx, "blob", data)
		if err != nil {
			return err
		}
		steps := [][]string{{"--add", "--cacheinfo", mode.Octal(), id, name}}
		if strings.EqualFold(tag, "S") {
			steps = append(steps, []string{"--skip-worktree", "--", name})
		}
		if tag == strings.ToLower(tag) {
			steps = append(steps, []string{"--assume-unchanged", "--", name})
		}
		for _, step := range steps {
			if _, err := git.run(ctx, append([]string{"update-index"}, step...)...); err != nil {
				return err
			}
		}
	}
	return nil
}
