package cli

import (
	"context"
	"runtime/debug"
	"slices"

	"reviewer/internal/app"
	"reviewer/internal/history"
	"reviewer/internal/store"
)

// historyGCPercent trades memory for time. Reading thousands of runs makes far more garbage than it keeps, and each
// collection scans the whole index again.
const historyGCPercent = 250

// withHistory calls use with the repositories that the flags choose. Afterwards it says what could not be read.
func withHistory(ctx context.Context, c console, f *historyFlags, use func(history.Set) error) error {
	if err := f.parse(); err != nil {
		return err
	}
	if c.getenv("GOGC") == "" {
		debug.SetGCPercent(historyGCPercent)
	}
	set, err := loadHistory(ctx, c, f.dirs)
	if err != nil {
		return err
	}
	err = use(set)
	isTheError := func(d store.Damage) bool { return err != nil && err.Error() == d.Err.Error() }
	for _, r := range set {
		if r.DismissalsErr != nil {
			c.say("dismissed findings of %s count as open: %v", r.Name(), r.DismissalsErr)
		}
		c.quiet().NoteDamaged(r.Store, slices.DeleteFunc(r.Damaged, isTheError))
	}
	return err
}

// loadHistory loads the repositories that -C names, else this one and those in the user's settings.
func loadHistory(ctx context.Context, c console, dirs []string) (history.Set, error) {
	if len(dirs) > 0 {
		return history.LoadNamed(ctx, dirs)
	}
	if dir := c.getenv("REVIEWER_REPO"); dir != "" {
		return history.LoadNamed(ctx, []string{dir})
	}
	cfg, err := c.quiet().ConfigFrom(app.Request{}, nil)
	if err != nil {
		return nil, err
	}
	return history.LoadUsual(ctx, cfg.History.Repositories, func(written string, err error) {
		c.say("skipped %s of [history] repositories: %v", written, err)
	})
}
