package code

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

// tightLimits are the ways in which a tree can be too large to hold.
var tightLimits = map[string]heldLimits{
	"many files in a partition": {files: 1, bytes: math.MaxInt, treeFiles: math.MaxInt},
	"much text in a partition":  {files: math.MaxInt, bytes: 100, treeFiles: math.MaxInt},
	"many files in the tree":    {files: math.MaxInt, bytes: math.MaxInt, treeFiles: 1},
}

func limited(tree *Tree, limits heldLimits) *Tree {
	other := NewTree(tree.Snapshot())
	other.limits = limits
	return other
}

// packages returns Go files, ten to a folder, that each declare a name of their own and call Everywhere.
func packages(count int) files {
	content := files{}
	for n := range count {
		content[fmt.Sprintf("p%03d/f%d.go", n/10, n)] = goFile(fmt.Sprintf("func Own%dx() {\n\tEverywhere()\n}", n))
	}
	return content
}

func TestStreamedSearchesFindWhatHeldOnesDo(t *testing.T) {
	content := packages(300)
	content["z/far.go"] = goFile("func Far() {\n\tOwn7x() // \u212aelvin\n\tsend(\"" + madeUpToken + "\")\n}")
	content["z/far_test.go"] = goFile("func Far() {\n\tOwn7x()\n}")
	content["notes.md"] = "Own7x is old\r\n"
	content["wide.txt"] = "\xff\xfeO\x00w\x00n\x007\x00x\x00"
	content["logo.png"] = "Own7x\x00"
	content[".env"] = "Own7x=1\n"
	edits := map[string][]byte{"p000/f1.go": []byte(goFile("var x = Own7x")), "new.go": []byte(goFile("func Far() {}"))}
	held := NewTree(must[*repo.Snapshot](t)(treeOf(t, content).Snapshot().With(edits)))
	search := func(tree *Tree) (results []string) {
		for _, expression := range []string{`Own7x`, `(?i)kelvin`, `Own1x|Far`, `^\w+$`, `REDACTED`, madeUpToken, `absent`} {
			for _, glob := range []string{"", "*.go", "z"} {
				hits, total, err := tree.Grep(t.Context(), regexp.MustCompile(expression), glob, 50)
				results = append(results, fmt.Sprintln(expression, glob, hits, total, err))
			}
		}
		for _, name := range []string{"Own7x", "Far", "Everywhere", "absent", "+"} {
			results = append(results, fmt.Sprintln(tree.Definitions(t.Context(), name)))
			results = append(results, fmt.Sprintln(tree.Uses(t.Context(), name, 50)))
		}
		return results
	}
	want := search(held)
	if !strings.Contains(want[0], "wide.txt") || !strings.Contains(want[0], "f1.go") || strings.Contains(want[0], ".env") {
		t.Fatalf("the held tree found %s", want[0])
	}
	for name, limits := range tightLimits {
		for i, got := range search(limited(held, limits)) {
			if got != want[i] {
				t.Errorf("%s: got %swant %s", name, got, want[i])
			}
		}
	}
}

func TestAStreamedSearchKeepsNoFileAndStopsOnceItHasEnough(t *testing.T) {
	const count = 2 * MaxCounted
	whole := treeOf(t, packages(count))
	for name, limits := range tightLimits {
		tree := limited(whole, limits)
		lastFirst := func(p Place) float64 { return float64(strings.Compare("p099", p.Folder)) }
		search := Search{Pattern: regexp.MustCompile("Everywhere"), Cost: lastFirst, Limit: 1, PerFile: 1}
		hits, total, err := tree.GrepInOrder(t.Context(), search)
		if err != nil || places(hits) != "p099/f990.go:4" || total != MaxCounted {
			t.Errorf("%s: Grep = %s of %d, %v", name, places(hits), total, err)
		}
		if _, total, err := tree.Uses(t.Context(), "Everywhere", 1); err != nil || total < MaxCounted || total >= count {
			t.Errorf("%s: Uses counted %d, %v", name, total, err)
		}
		if _, total, err := tree.Uses(t.Context(), "Everywhere", math.MaxInt); err != nil || total != count {
			t.Errorf("%s: Uses without a limit counted %d, %v", name, total, err)
		}
		if kept := len(tree.files.values); kept != 0 {
			t.Errorf("%s: %d files are kept", name, kept)
		}
	}
}

// partOf returns the paths that choose takes from the partition of a file, when that is too large to hold.
func partOf(t *testing.T, content files, path string, choose func(*Tree, *Partition, *File) (*Partition, error)) string {
	t.Helper()
	tree := limited(treeOf(t, content), heldLimits{})
	f := must[*File](t)(tree.File(path))
	own := must[[]*Partition](t)(tree.Partitions(func(s *Partition) bool { return s.PartitionKey == f.Partition }))
	var paths []string
	for _, f := range must[*Partition](t)(choose(tree, own[0], f)).Files {
		paths = append(paths, f.Path)
	}
	return strings.Join(paths, " ")
}

func TestAroundReadsTheFolderAndWhatAFileNames(t *testing.T) {
	for _, c := range []struct{ path, text, wanted, unwanted string }{
		{"a/a.go", "package a\n\nimport \"x.org/m/z/pay\"\n", "a/b.go z/pay/x.go z/pay/y.go", "a/sub/c.go y/pay/x.go"},
		{"a/a.py", "from z.pay import charge\n", "a/b.py z/pay.py", "y/pay.py z/other.py"},
		{"a/a.ts", "import {\n  charge,\n} from '../z/pay'\n", "z/pay/index.ts", "y/pay.ts z/pay/other.ts"},
		{"a/a.js", "const pay = require('../z/pay')\n", "z/pay.js", "y/pay.js"},
		{"a/A.java", "import z.Pay;\nclass A extends Base {}\n", "y/Base.java z/Pay.java", "y/Pay.java z/Other.java"},
		{"a/a.c", "#include \"z/pay.h\"\n", "z/pay.c z/pay.h", "y/pay.h"},
	} {
		content := files{c.path: c.text}
		for path := range strings.FieldsSeq(c.wanted + " " + c.unwanted) {
			content[path] = "\n"
		}
		got := partOf(t, content, c.path, func(tree *Tree, s *Partition, f *File) (*Partition, error) {
			return tree.Around(t.Context(), s, f, 0)
		})
		if want := c.path + " " + c.wanted; got != want {
			t.Errorf("around %s: %s; want %s", c.path, got, want)
		}
	}
}

func TestAroundReadsABoundedPartOfAFlatFolder(t *testing.T) {
	content := files{}
	for n := range 2 * maxFolderFiles {
		content[fmt.Sprintf("f%04d.py", n)] = "\n"
	}
	got := strings.Fields(partOf(t, content, "f0600.py", func(tree *Tree, s *Partition, f *File) (*Partition, error) {
		return tree.Around(t.Context(), s, f, 10)
	}))
	if len(got) != maxFolderFiles || got[0] != "f0350.py" || !slices.Contains(got, "f0849.py") {
		t.Errorf("%d files, from %s", len(got), got[0])
	}
}

func TestHoldingFindsTheNearestUsersHoweverFarTheyAre(t *testing.T) {
	content := packages(300)
	content["p020/deep/user.go"] = goFile("var x = Own200x")
	content["a/comment.go"] = goFile("// Own200x")
	content["y/user.go"] = goFile("var x = Own200x")
	content["z/user.go"] = goFile("var x = Own200x")
	got := partOf(t, content, "p020/f200.go", func(tree *Tree, s *Partition, f *File) (*Partition, error) {
		return tree.Holding(t.Context(), s, f, "Own200x", 3)
	})
	if want := "p020/deep/user.go p020/f200.go y/user.go"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func BenchmarkLargeTree(b *testing.B) {
	r := testkit.NewRepo(b)
	r.Commit("Start", packages(10_000))
	opened, err := repo.Open(b.Context(), r.Dir)
	if err != nil {
		b.Fatal(err)
	}
	defer opened.Close()
	head, err := opened.FilesAt(b.Context(), "HEAD")
	if err != nil {
		b.Fatal(err)
	}
	grep := func(b *testing.B, tree *Tree) {
		if _, total, err := tree.Grep(b.Context(), regexp.MustCompile("Own9999x"), "", 1); total != 1 {
			b.Fatal(total, err)
		}
	}
	b.Run("first search", func(b *testing.B) {
		for b.Loop() {
			grep(b, NewTree(head))
		}
	})
	b.Run("later search", func(b *testing.B) {
		tree := NewTree(head)
		grep(b, tree)
		for b.Loop() {
			grep(b, tree)
		}
	})
	b.Run("around a file", func(b *testing.B) {
		for b.Loop() {
			tree := NewTree(head)
			f, _ := tree.File("p500/f5000.go")
			all, _ := tree.Partitions(everyPartition)
			if _, err := tree.Around(b.Context(), all[0], f, 1000); err != nil {
				b.Fatal(err)
			}
		}
	})
}
