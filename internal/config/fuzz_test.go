package config

import (
	"slices"
	"strings"
	"testing"

	"reviewer/internal/glob"
	"reviewer/internal/problem"
)

func wantHint(t *testing.T, err error) {
	t.Helper()
	if problem.Hint(err) == "" {
		t.Errorf("no next step is named: %v", err)
	}
}

func FuzzFolderSettings(f *testing.F) {
	f.Add("[run]\nexclude = ['*.snap', '/a/{b,c}', '../x']\nguidelines = 'x'\ndepth = 'quick'\n")
	f.Add("[instructions.db]\npaths = ['**']\ntext = 'y'\n")
	f.Fuzz(func(t *testing.T, file string) {
		var c Config
		if err := c.AddFolder("pkg/[a]", []byte(file)); err != nil {
			wantHint(t, err)
			return
		}
		if glob.MatchAny(c.FolderExcludes(), "x", "pkg/x", "pkg/a/x", "pkg/[a]x") {
			t.Errorf("%q reach outside their folder", c.FolderExcludes())
		}
	})
}

func FuzzCodeRabbit(f *testing.F) {
	f.Add("reviews:\n  path_filters: ['!**/*.@(a|b)', 'src/?(x)/**', '**/*.csv']\n")
	f.Add("knowledge_base:\n  code_guidelines:\n    filePatterns: ['a.md, b/*.md', {files: c.md, applyTo: '*.go'}]\n")
	f.Fuzz(func(t *testing.T, file string) {
		var c Config
		if _, err := c.codeRabbitSource(".coderabbit.yaml", []byte(file)); err != nil {
			wantHint(t, err)
			return
		}
		filters := c.CodeRabbit.Filters
		if err := glob.Check(slices.Concat(filters.Include, filters.Exclude, filters.Restore)...); err != nil {
			t.Errorf("the filters hold %v", err)
		}
	})
}

func FuzzOverrides(f *testing.F) {
	f.Add(uint8(0), "docs/**, *.{a,b}")
	f.Add(uint8(2), "10m")
	keys := strings.Fields("run.exclude run.include run.timeout run.format run.budget_usd run.max_findings run.since")
	f.Fuzz(func(t *testing.T, which uint8, word string) {
		s, err := Overrides{keys[int(which)%len(keys)]: word}.source()
		if err != nil {
			wantHint(t, err)
			return
		}
		if err := glob.Check(slices.Concat(s.Run.Include, s.Run.Exclude)...); err != nil {
			t.Errorf("the flags hold %v", err)
		}
		if s.Run.Timeout < 0 || s.Run.MaxFindings < 0 || !(s.Run.BudgetUSD >= 0) {
			t.Errorf("%q became a limit that nothing can meet", word)
		}
	})
}
