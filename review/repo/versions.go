package repo

import (
	"context"
	"io/fs"
	"strings"

	"reviewer/review/repo/gitcmd"
)

// A VersionReader reads single files of any commits through one git process, which it starts on first use.
type VersionReader struct{ objects *catFile }

// NewVersionReader returns a reader that does not depend on r staying open. The caller closes it.
func (r *Repo) NewVersionReader(ctx context.Context) *VersionReader {
	return &VersionReader{&catFile{ctx: ctx, git: r.neverFetching()}}
}

// Read returns a file as a commit has it. One of more than MaxFileBytes gives ErrTooLarge.
func (v *VersionReader) Read(commit, path string) ([]byte, error) {
	name := commit + ":" + path
	if strings.ContainsAny(name, "\n\x00") { // git takes one name to a line
		return nil, fs.ErrInvalid
	}
	return v.objects.read(name, MaxFileBytes)
}

// Close ends the git process.
func (v *VersionReader) Close() { v.objects.close() }

// neverFetching returns a runner for which an object that a partial clone lacks is simply missing.
func (r *Repo) neverFetching() gitcmd.Runner {
	return r.git.With("GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
}
