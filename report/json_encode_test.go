package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"reviewer/review/result"
)

// fillRandomly gives every field below v a random value, which is often the zero one.
func fillRandomly(t *rapid.T, v reflect.Value) {
	if rapid.IntRange(0, 4).Draw(t, "filled") == 0 {
		return
	}
	if v.Type() == reflect.TypeFor[time.Time]() {
		v.Set(reflect.ValueOf(time.Unix(0, rapid.Int64().Draw(t, "time")).UTC()))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fillRandomly(t, field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillRandomly(t, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), rapid.IntRange(0, 2).Draw(t, "length"), 2))
		for i := range v.Len() {
			fillRandomly(t, v.Index(i))
		}
	case reflect.String:
		awkward := rapid.SampledFrom([]string{"", "<&>", "\b\f\x7f", "\u2028", "\xff", "##[x", `\"`})
		v.SetString(rapid.String().Draw(t, "text") + awkward.Draw(t, "end"))
	case reflect.Int:
		v.SetInt(rapid.Int64().Draw(t, "number"))
	case reflect.Float64:
		v.SetFloat(rapid.Float64().Draw(t, "fraction"))
	case reflect.Bool:
		v.SetBool(true)
	}
}

func TestJSONIsWhatTheStandardLibraryWrites(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		var res result.Result
		fillRandomly(t, reflect.ValueOf(&res).Elem())
		var standard, got bytes.Buffer
		encoder := json.NewEncoder(&standard)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(res); err != nil {
			t.Fatal(err)
		}
		err := WriteJSON(&got, res)
		if want := escapeHidden(escapeCommands(standard.Bytes())); err != nil || got.String() != string(want) {
			t.Fatalf("%v: wrote\n%s\nwant\n%s", err, &got, want)
		}
	})
}

func TestJSONEscapesWhatATerminalWouldObey(t *testing.T) {
	var got strings.Builder
	err := WriteJSON(&got, "é\x7f\u009b中\u202e\U000E0041##VSO[## [😀")
	if want := `"é\u007f\u009b中\u202e\udb40\udc41#\u0023VSO[## [😀"` + "\n"; err != nil || got.String() != want {
		t.Errorf("wrote %s, %v; want %s", got.String(), err, want)
	}
}

func BenchmarkWriteJSON(b *testing.B) {
	data, err := os.ReadFile("testdata/findings.json")
	var res result.Result
	if err != nil || json.Unmarshal(data, &res) != nil {
		b.Fatal("cannot read the sample", err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if err := WriteJSON(io.Discard, &res); err != nil {
			b.Fatal(err)
		}
	}
}
