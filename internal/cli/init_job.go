package cli

import (
	"context"
	"fmt"

	"reviewer/internal/config"
	"reviewer/internal/config/setup"
	"reviewer/internal/problem"
	"reviewer/report"
)

// writeNamedJob carries out init --ci.
func writeNamedJob(ctx context.Context, c console, f *initFlags) error {
	if f.local || f.Starter != (config.Starter{}) {
		return problem.New("--ci writes only the CI job", "run reviewer init once with --ci, and once with the other flags")
	}
	job, err := setup.JobFor(ctx, f.dir, f.forge)
	if err != nil {
		return err
	}
	if job.File.Exists() {
		fmt.Fprintf(c.stdout, "Kept %s. To review pull requests, merge this into it:\n\n%s", jobPath(job), job.Content)
		return nil
	}
	return writeJob(c, job)
}

// offerJob writes the job for the repository's forge only if the user agrees to it.
func offerJob(ctx context.Context, c console, dir string) error {
	job, ok := setup.SuggestJob(ctx, dir)
	if !ok {
		return nil
	}
	if c.agreesTo(ctx, "Write "+jobPath(job)+", to review pull requests in CI?") {
		return writeJob(c, job)
	}
	c.say("to review pull requests in CI, run: reviewer init --ci %s", job.Forge)
	return nil
}

func writeJob(c console, job setup.Job) error {
	if err := job.File.Create(job.Content); err != nil {
		return err
	}
	fmt.Fprintln(c.stdout, "Wrote", jobPath(job))
	c.say("replace the YOUR- names in it with where you keep reviewer")
	c.say("give the job REVIEWER_BASE_URL, REVIEWER_MODEL and the secret REVIEWER_API_KEY; " +
		"on GitLab and Gitea, also the secret REVIEWER_FORGE_TOKEN")
	return nil
}

func jobPath(job setup.Job) string { return report.Printable(nearby(job.File.Path())) }
