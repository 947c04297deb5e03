package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/config"
	"reviewer/internal/glob"
	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

type files = map[string]string

// read returns the settings and guidelines for a change of shop/tax.go, on a target with some files.
func read(t *testing.T, target files) (*config.Config, Guidelines) {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Commit("rules", target)
	r.Commit("change", files{"shop/tax.go": "package shop\n", "added.md": "RULE"})
	opened, err := repo.Open(t.Context(), r.Dir)
	check(t, err)
	t.Cleanup(func() { opened.Close() })
	change, err := opened.Change(t.Context(), repo.Selection{Commit: "HEAD"})
	check(t, err)
	home := map[string]string{"HOME": t.TempDir(), "XDG_CONFIG_HOME": t.TempDir()}
	cfg, err := LoadConfig(config.Sources{Getenv: func(name string) string { return home[name] }}, In(change.Rules))
	check(t, err)
	check(t, AddFolders(cfg, change))
	guidelines, err := ReadGuidelines(cfg, change)
	check(t, err)
	return cfg, guidelines
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// chain returns a CLAUDE.md from which RULE is some imports away.
func chain(hops int) files {
	all := files{"CLAUDE.md": "@1.md", fmt.Sprint(hops, ".md"): "RULE"}
	for i := 1; i < hops; i++ {
		all[fmt.Sprint(i, ".md")] = fmt.Sprintf("@%d.md", i+1)
	}
	return all
}

func TestWhichRulesReachAFile(t *testing.T) {
	t.Parallel()
	cursor := func(keys string) files { return files{".cursor/rules/a/b.mdc": "---\n" + keys + "\n---\nRULE"} }
	copilot := func(keys string) files {
		return files{".github/instructions/a.instructions.md": "---\n" + keys + "\n---\nRULE"}
	}
	importing := func(text string) files { return files{"AGENTS.md": text, "docs/my_rules.md": "RULE"} }
	rabbit := func(keys, file string) files {
		return files{".coderabbit.yaml": "knowledge_base: {code_guidelines: {" + keys + "}}", file: "RULE", "web/a.ts": ""}
	}
	for name, c := range map[string]struct {
		target files
		times  int
		note   string
	}{
		"an import in a sentence": {importing("Follow **@./docs/my_rules.md#money**, always."), 1, ""},
		"an import in code":       {importing("`@docs/my_rules.md`\n```md\n@docs/my_rules.md\n```"), 0, ""},
		"an import after code":    {importing("~~~\n```\n~~~\n- @docs/my_rules.md"), 1, ""},
		"an import in a comment":  {importing("<!--\n@docs/my_rules.md\n-->"), 0, ""},
		"a mention":               {importing("Ask @alice or a@docs/my_rules.md"), 0, ""},
		"an import from a folder": {files{"shop/CLAUDE.md": "@../a.md", "a.md": "RULE"}, 1, ""},
		"imports in a circle":     {files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "RULE @CLAUDE.md"}, 1, ""},
		"five imports deep":       {chain(5), 1, ""},
		"six imports deep":        {chain(6), 0, "5 deep"},
		"an import from outside":  {files{"CLAUDE.md": "@../a.md @/a.md @~/a.md", "a.md": "RULE"}, 0, "outside"},
		"an import of the branch": {files{"CLAUDE.md": "@added.md"}, 0, "no such file"},
		"an import of secrets":    {files{"CLAUDE.md": "@.env", ".env": "RULE"}, 0, "credentials"},
		"an encrypted import": {
			files{"CLAUDE.md": "@a.md", "a.md": "RULE", ".gitattributes": "a.md filter=git-crypt"}, 0, "credentials"},
		"a huge file":     {files{"CLAUDE.md": "RULE" + strings.Repeat("x\n", maxGuidelineBytes)}, 0, "over 1 MB"},
		"Claude's folder": {files{".claude/CLAUDE.md": "@../a.md", "a.md": "RULE"}, 1, ""},
		"Claude's paths":  {files{".claude/rules/a.md": "---\npaths:\n  - \"web/**\"\n---\nRULE"}, 0, ""},

		"Cursor's old file":       {files{".cursorrules": "RULE"}, 1, ""},
		"Cursor, always":          {cursor("globs: *.ts\nalwaysApply: true"), 1, ""},
		"Cursor, other files":     {cursor("globs: *.ts"), 0, ""},
		"Cursor, on request":      {cursor("description: Tax\nglobs: []\nalwaysApply: false"), 0, ""},
		"Cursor, a bad glob":      {cursor("globs: *.{go"), 0, "not a glob"},
		"Cursor, from Windows":    {files{".cursor/rules/a.mdc": "\uFEFF---\r\nglobs: *.go\r\n---\r\nRULE\r\n"}, 1, ""},
		"Cursor, in the folder":   {files{"shop/.cursor/rules/a.mdc": "---\nglobs: shop/*.go\n---\nRULE"}, 1, ""},
		"Cursor, in another one":  {files{"web/.cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nRULE"}, 0, ""},
		"Copilot, these files":    {copilot(`applyTo: "**/*.ts, **/*.{c,go}"`), 1, ""},
		"Copilot, no files":       {copilot("description: Tax"), 0, ""},
		"Copilot, not for review": {copilot("applyTo: '**'\nexcludeAgent: \"code-review\""), 0, ""},
		"one text for each tool":  {files{"AGENTS.md": "RULE", ".cursorrules": "RULE", "shop/CLAUDE.md": "RULE"}, 1, ""},
		"no files wanted":         {files{".cursorrules": "RULE", config.RepositoryFile: "run.guideline_files = []"}, 0, ""},

		"CodeRabbit, documents":    {rabbit("filePatterns: [docs/*.md]", "docs/a.md"), 1, ""},
		"CodeRabbit, other code":   {rabbit("filePatterns: ['**/a.md']", "web/a.md"), 0, ""},
		"CodeRabbit, applyTo":      {rabbit("filePatterns: [{files: web/a.md, applyTo: 'x/**,shop/**'}]", "web/a.md"), 1, ""},
		"CodeRabbit, switched off": {rabbit("enabled: false, filePatterns: [a.md]", "a.md"), 0, ""},
		"CodeRabbit, secrets":      {rabbit("filePatterns: [.env]", ".env"), 0, "credentials"},
		"CodeRabbit, broken":       {files{".coderabbit.yaml": "a: ["}, 0, "ignored: .coderabbit.yaml: not valid YAML"},
		"CodeRabbit, root only":    {files{".coderabbit.yaml": "path_instructions: [{path: '*.go', instructions: RULE}]"}, 0, ""},

		"a folder's instructions": {files{"shop/" + config.RepositoryFile: "instructions.a = {paths=['/*.go'], text='RULE'}"}, 1, ""},
		"a folder's files":        {files{"shop/" + config.RepositoryFile: "run.guideline_files = ['x/a.md']", "shop/x/a.md": "RULE"}, 1, ""},
		"another folder's":        {files{"web/" + config.RepositoryFile: "run.guidelines = 'RULE'"}, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cfg, guidelines := read(t, c.target)
			times := 0
			for _, rule := range guidelines.Rules {
				covers := glob.MatchAny(rule.Paths, "shop/tax.go") || rule.Paths == nil && (rule.Folder == "" || rule.Folder == "shop")
				if covers {
					times += strings.Count(rule.Text, "RULE")
				}
			}
			notes := strings.Join(slices.Concat(cfg.Notes, guidelines.Notes), "\n")
			if times != c.times || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("the rule arrives %d times, with the notes %q; want %d and %q", times, notes, c.times, c.note)
			}
		})
	}
}

func TestAFoldersExcludesStayInIt(t *testing.T) {
	for _, pattern := range []string{"*", "**", ".", "/", "../*", "../../**", "{..,x}/*", "*.go"} {
		confined := glob.InFolder("app/[id]", pattern)
		for _, outside := range []string{"a.go", "app/a.go", "app/i/a.go", "x/app/[id]/a.go"} {
			if glob.Match(confined, outside) {
				t.Errorf("%s, as %s, matches %s", pattern, confined, outside)
			}
		}
		if !strings.Contains(pattern, "{") && !glob.Match(confined, "app/[id]/a.go") {
			t.Errorf("%s, as %s, misses the folder's own file", pattern, confined)
		}
	}
}

func TestAnAllowListThatIsNotUnderstoodSkipsNothing(t *testing.T) {
	cfg, _ := read(t, files{".coderabbit.yaml": `path_filters: ["web/**", "+(shop|bank)/**"]`})
	if got := cfg.CodeRabbit.Filters.Include; got != nil || len(cfg.Notes) != 1 {
		t.Errorf("only %q is read, with the notes %q", got, cfg.Notes)
	}
}

func TestARuleFileWithTooManyGlobsIsLeftOut(t *testing.T) {
	globs := strings.Repeat("*.go,", maxRuleGlobs) + "*.py"
	_, guidelines := read(t, files{".cursor/rules/a.mdc": "---\nglobs: " + globs + "\n---\nRULE"})
	want := []string{".cursor/rules/a.mdc is left out of the guidelines, since it has over 1000 globs"}
	if len(guidelines.Rules) > 0 || !slices.Equal(guidelines.Notes, want) {
		t.Errorf("got %d rules and the notes %q", len(guidelines.Rules), guidelines.Notes)
	}
}

func TestListsInFrontMatter(t *testing.T) {
	for _, written := range []string{
		"globs: *.[ch],*.{a,b}", `Globs : "*.[ch], *.{a,b}" # two`, `globs: ["*.[ch]", '*.{a,b}']`,
		"globs:\n  - \"*.[ch]\"\n\n  - *.{a,b}", "globs: [\n  \"*.[ch]\",\n  \"*.{a,b}\"\n]", "globs: >-\n  *.[ch],\n  *.{a,b}",
	} {
		keys, body, err := splitFrontMatter("---\n" + written + "\nother: x\n---\nText\n---\nMore")
		if !slices.Equal(keys["globs"], []string{"*.[ch]", "*.{a,b}"}) || body != "Text\n---\nMore" || err != nil {
			t.Errorf("%q gives %q, %q, %v", written, keys, body, err)
		}
	}
}

func FuzzRuleFiles(f *testing.F) {
	f.Add("---\nglobs: [a, {b,c}]\n---\nSee @a.md and `@b.md`.\n```\n@c.md")
	f.Fuzz(func(t *testing.T, file string) {
		if _, body, _ := splitFrontMatter(file); !strings.Contains(file, body) {
			t.Errorf("the text %q is not in the file", body)
		}
		if slices.Contains(importsIn(file), "") {
			t.Error("an import has no path")
		}
	})
}
