package evidence

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"reviewer/review/code"
	"reviewer/review/repo"
)

// inLargeTree asks about an edit to a/shop/cart.go, in a tree with more Go files than are held in memory.
func inLargeTree(t *testing.T, old, replacement string) (*code.Tree, Query) {
	t.Helper()
	before := files{
		"a/shop/cart.go": "package shop\n\nimport \"x.org/m/z/tax\"\n\nfunc CartTotal(items []int) int {\n\treturn 0\n}\n",
		"a/shop/sum.go":  "package shop\n\nfunc sumItems(items []int) int {\n\treturn len(items)\n}\n",
		"z/tax/tax.go":   "package tax\n\nfunc AddTax(net int) int {\n\treturn net * 2\n}\n",
		"z/web/page.go":  "package web\n\nimport \"x.org/m/a/shop\"\n\nfunc Page() int {\n\treturn shop.CartTotal(nil)\n}\n",
	}
	for n := range 8001 {
		before[fmt.Sprintf("m/p%d/f%d.go", n/50, n)] = "package p\n"
	}
	after := maps.Clone(before)
	after["a/shop/cart.go"] = strings.Replace(before["a/shop/cart.go"], old, replacement, 1)
	change := must[*repo.Change](t)(repo.InMemory(t.Context(), before, after))
	head := code.NewTree(change.Head)
	diff := must[*code.Diff](t)(code.NewDiff(code.NewTree(change.Base), head, change.Files[0]))
	return head, Query{Bytes: 6000, Changed: []code.Diff{*diff}}
}

func TestRelatedCodeInALargeTree(t *testing.T) {
	for _, c := range []struct {
		name, old, replacement string
		present, absent        []string
	}{
		{
			"a new body gets its folder and its imports, and no distant file is read", "return 0", "return tax.AddTax(sumItems(items))",
			[]string{"z/tax/tax.go (defines AddTax)", "a/shop/sum.go (defines sumItems)"}, []string{"z/web"},
		},
		{
			"a new signature gets its distant caller", "items []int", "items []int, rate int",
			[]string{"z/web/page.go (uses CartTotal"}, nil,
		},
		{
			"a removal gets its distant caller", "CartTotal", "BasketTotal",
			[]string{"z/web/page.go (still uses the removed CartTotal"}, nil,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree, q := inLargeTree(t, c.old, c.replacement)
			wantText(t, evidence(t, tree, q), c.present, c.absent)
		})
	}
}
