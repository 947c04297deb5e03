package report

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"reviewer/review/result"
)

// spoil puts odd values into about one in six places of a result, as an editor of findings.json might.
func spoil(v reflect.Value, random *rand.Rand) {
	if !v.CanSet() {
		return
	}
	odd := random.IntN(6) == 0
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i), random)
		}
	case reflect.Slice:
		for i := range v.Len() {
			spoil(v.Index(i), random)
		}
		if odd {
			v.SetLen(random.IntN(v.Len() + 1))
		}
	case reflect.Pointer:
		if spoil(v.Elem(), random); odd {
			v.SetZero()
		}
	default:
		values := map[reflect.Kind][]any{
			reflect.String:  {"", " ", "\n", "-", "old_side", "я\xff", `"><script>`},
			reflect.Int:     {0, -1, 1 << 30, math.MaxInt, math.MinInt},
			reflect.Float64: {0.0, -1.0, math.MaxFloat64},
			reflect.Bool:    {true, false},
		}[v.Kind()]
		if odd {
			v.Set(reflect.ValueOf(values[random.IntN(len(values))]).Convert(v.Type()))
		}
	}
}

func TestAnEditedResultStillRenders(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 200 {
		r := []func() *result.Result{sample, rerun}[i%2]()
		spoil(reflect.ValueOf(r).Elem(), random)
		render(t, inTerminal(Style{Width: i % 9}), r)
		for name, write := range writers {
			got := render(t, write, r)
			if strings.HasSuffix(name, "json") && !json.Valid([]byte(got)) || name == "report.html" && strings.Count(got, "<script>") != 1 {
				t.Fatalf("round %d spoils %s:\n%s", i, name, got)
			}
		}
		for _, d := range diagnostics(t, r) {
			if at := d.Location.Range; d.Location.Path == "" || at.Start.Line < 1 || at.End.Line < at.Start.Line || at.End.Line > math.MaxInt32 {
				t.Fatalf("round %d gives the location %+v", i, d.Location)
			}
		}
	}
}
