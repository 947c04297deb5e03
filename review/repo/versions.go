package repo

import (
	"context"
	"io/fs"
	"strings"

	"reviewer/review/repo/gitcmd"
)

// A VersionReader reads single files of any commits. It keeps one git process for contents and one for ids, and starts
// each on first use.
type VersionReader struct{ contents, ids *catFile }

// NewVersionReader returns a reader that does not depend on r staying open. The caller closes it.
func (r *Repo) NewVersionReader(ctx context.Context) *VersionReader {
	return &VersionReader{
		contents: &catFile{ctx: ctx, git: r.neverFetching()},
		ids:      &catFile{ctx: ctx, git: r.neverFetching(), idsOnly: true},
	}
}

// Read returns a file as a commit has it. One of more than MaxFileBytes gives ErrTooLarge.
func (v *VersionReader) Read(commit, path string) ([]byte, error) {
	return askAboutFile(v.contents, commit, path)
}

// ID returns the object id of a file in a commit. It is much cheaper than Read.
func (v *VersionReader) ID(commit, path string) (string, error) {
	id, err := askAboutFile(v.ids, commit, path)
	return string(id), err
}

func askAboutFile(git *catFile, commit, path string) ([]byte, error) {
	name := commit + ":" + path
	if strings.ContainsAny(name, "\n\x00") { // git takes one name to a line
		return nil, fs.ErrInvalid
	}
	return git.read(name, MaxFileBytes)
}

// Close ends the git processes.
func (v *VersionReader) Close() {
	v.contents.close()
	v.ids.close()
}

// neverFetching returns a runner for which an object that a partial clone lacks is simply missing.
func (r *Repo) neverFetching() gitcmd.Runner {
	return r.git.With("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}
