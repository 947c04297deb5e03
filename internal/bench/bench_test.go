package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"reviewer/internal/cli"
	"reviewer/internal/testkit"
)

// TestMain lets the test binary stand in for reviewer, which spares a build.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "-C" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func TestCostAndScore(t *testing.T) {
	r := testkit.NewRepo(t)
	base := r.Commit("Before", map[string]string{
		"count.go": "package a\n\nfunc countOthers() int {\n\treturn 0\n}\n",
		"far.go":   "package a\n\nconst unrelated = 1\n",
	})
	head := r.Commit("After", map[string]string{"share.go": "package a\n\nfunc share(total int) int {\n\treturn total / countOthers()\n}\n"})
	corpus := filepath.Join(t.TempDir(), "corpus.toml")
	if err := os.WriteFile(corpus, fmt.Appendf(nil, "\uFEFF"+`[[case]]
id = "one"
base = %q
head = %q
[[case.defect]]
file = "share.go"
line = 4
evidence = [{file = "count.go", line = 3, end_line = 5}, {file = "far.go", line = 3}]
[[case.defect]]
file = "far.go"
line = 3
`, base, head), 0o644); err != nil {
		t.Fatal(err)
	}
	script := testkit.Script{Findings: []testkit.Planted{{Report: testkit.Report{File: "share.go", Quote: "return total / countOthers()", Title: "divides by zero"}}}}
	e := testkit.NewEndpoint(testkit.Options{}, func(r *testkit.Request) testkit.Reply {
		if r.Model == "matcher" {
			return testkit.Reply{Calls: []testkit.Call{{Name: "submit_matches", Arguments: []byte(`{"ids": ["F001", "F009"]}`)}}}
		}
		return script.Reply(r)
	})
	defer e.Close()
	for name, value := range map[string]string{"XDG_CONFIG_HOME": t.TempDir(), "REVIEWER_PROVIDER_CONFIG": "", "REVIEWER_BASE_URL": e.URL, "REVIEWER_MODEL": testkit.ModelName} {
		t.Setenv(name, value)
	}
	for args, want := range map[string]string{
		"-speed 0 cost":          `(?m)^one +complete .* 1/2 +1/2$`,
		"score -- --depth quick": `(?s)share.go:4: F001.*far.go:3: missed.*found: 1/2\. Repeats: 0`,
		"-matcher matcher score": `found: 2/2\. Repeats: 0`,
	} {
		var out strings.Builder
		err := run(t.Context(), append([]string{"-corpus", corpus, "-repos", r.Dir, "-reviewer", os.Args[0]}, strings.Fields(args)...), &out)
		if err != nil || !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("%s: %v\n%s", args, err, &out)
		}
	}
}
