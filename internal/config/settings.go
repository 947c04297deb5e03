package config

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"reviewer/provider"
	"reviewer/review/result"
)

// Settings is the content of a config.toml. A zero value is unset.
type Settings struct {
	Reviewer Role `toml:"reviewer"`
	Judge    Role `toml:"judge"`
	Run      Run  `toml:"run"`

	Queue   Queue   `toml:"queue"`
	History History `toml:"history"`
	Fix     Fix     `toml:"fix"`
}

// A Role says which model does one job.
type Role struct {
	Provider        string `toml:"provider"` // an endpoint's name
	Model           string `toml:"model"`
	BackupProvider  string `toml:"backup_provider"`
	BackupModel     string `toml:"backup_model"`
	ReasoningEffort string `toml:"reasoning_effort"`
	ServiceTier     string `toml:"service_tier"`
}

// Run holds the settings of a review as a whole.
type Run struct {
	Depth        string   `toml:"depth"`
	Language     string   `toml:"language"`
	Guidelines   string   `toml:"guidelines"`
	Exclude      []string `toml:"exclude"`
	Format       []string `toml:"format"`
	FailOn       string   `toml:"fail_on"` // a severity, or "never"
	MinSeverity  string   `toml:"min_severity"`
	MaxFindings  int      `toml:"max_findings"`
	Concurrency  int      `toml:"concurrency"`
	MaxTurns     int      `toml:"max_turns"` // 0 leaves it to the review
	BudgetTokens int      `toml:"budget_tokens"`
	BudgetUSD    float64  `toml:"budget_usd"`
	Timeout      Duration `toml:"timeout"`

	AcceptBranchDismissals bool `toml:"accept_branch_dismissals"`
}

// A Duration is written as text, such as "10m".
type Duration = provider.Duration

func defaults() Settings {
	return Settings{Run: Run{Depth: "standard", FailOn: "never", Format: []string{"md", "sarif"}, Concurrency: 16}, Queue: defaultQueue()}
}

// A complaint builds the error for a key of [run], in the terms of the place where the key was set.
type complaint func(key, cause, hint string) error

// tidy puts the values that ignore letter case and blanks into their one form, and checks them all.
func (s *Settings) tidy(complain complaint) error {
	run := &s.Run
	for _, word := range []*string{
		&run.Depth, &run.FailOn, &run.MinSeverity,
		&s.Reviewer.Provider, &s.Reviewer.BackupProvider, &s.Reviewer.ReasoningEffort, &s.Reviewer.ServiceTier,
		&s.Judge.Provider, &s.Judge.BackupProvider, &s.Judge.ReasoningEffort, &s.Judge.ServiceTier,
	} {
		*word = fold(*word)
	}
	if run.Format != nil {
		names := strings.FieldsFunc(fold(strings.Join(run.Format, ",")), func(r rune) bool { return r == ',' || r == ' ' })
		run.Format = append([]string{}, names...) // an empty list is a choice, so it must not become nil
	}
	return run.check(complain)
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func (r Run) check(complain complaint) error {
	var severities []string
	for _, severity := range result.Severities {
		severities = append(severities, string(severity))
	}
	for _, choice := range []struct {
		key, value string
		valid      []string
	}{
		{"depth", r.Depth, []string{"quick", "standard", "thorough"}},
		{"fail_on", r.FailOn, slices.Concat(severities, []string{"never"})},
		{"min_severity", r.MinSeverity, severities},
	} {
		if choice.value != "" && !slices.Contains(choice.valid, choice.value) {
			return complain(choice.key, fmt.Sprintf("cannot be %q", choice.value), "use one of: "+strings.Join(choice.valid, ", "))
		}
	}
	for key, field := range keys(reflect.TypeFor[Run]()) {
		v := reflect.ValueOf(r).FieldByIndex(field.Index)
		if v.CanInt() && v.Int() < 0 || v.CanFloat() && (v.Float() < 0 || math.IsNaN(v.Float())) {
			return complain(key, fmt.Sprintf("cannot be %v", v), "give a positive number, or leave it out")
		}
	}
	for _, pattern := range r.Exclude {
		if strings.TrimSpace(pattern) == "" || !doublestar.ValidatePattern(pattern) {
			return complain("exclude", fmt.Sprintf("holds %q, which is not a glob", pattern), `write patterns such as "docs/**" or "*.{png,svg}"`)
		}
	}
	return nil
}

// overlay returns the struct base with each field that top sets replaced.
func overlay[T any](base, top T) T {
	for field, value := range reflect.ValueOf(top).Fields() {
		if !value.IsZero() {
			reflect.ValueOf(&base).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	return base
}

// with returns r overridden by top. Excludes and guidelines add up.
func (r Run) with(top Run) Run {
	merged := overlay(r, top)
	merged.Exclude = slices.Concat(r.Exclude, top.Exclude)
	merged.Guidelines = strings.TrimSpace(r.Guidelines + "\n\n" + strings.TrimSpace(top.Guidelines))
	return merged
}

// within returns r with no budget above the one in limits.
func (r Run) within(limits Run) Run {
	r.BudgetTokens = capped(r.BudgetTokens, limits.BudgetTokens)
	r.BudgetUSD = capped(r.BudgetUSD, limits.BudgetUSD)
	r.Timeout = capped(r.Timeout, limits.Timeout)
	return r
}

func capped[T ~int | ~int64 | ~float64](value, limit T) T {
	if limit == 0 {
		return value
	}
	return min(value, limit)
}
