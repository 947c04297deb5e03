package store

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"reviewer/internal/testkit"
	"reviewer/internal/text"
	"reviewer/review/result"
)

func FuzzDecodeAgreesWithTheStandardLibrary(f *testing.F) {
	f.Add(`{"version":1,"seconds":1.5e2,"started_at":"2026-01-02T03:04:05Z","findings":[{"id":"F\u00e9\n","line":3}]}`)
	f.Add("\uFEFF{\"Version\": 2,\r\n\"files\": 7, \"new\": [null, {}]}")
	f.Add(`{"closed":true,"rulings":[{"finding":"F001","place":{"commit":"a","uncommitted":{"a.go":"b"}}}]}`)
	f.Add(`{"version":1,"summary":"cut sho`)
	f.Add("{\"version\":1}\x00\x00")
	f.Fuzz(func(t *testing.T, content string) {
		expectStandardDecoding[result.Result](t, content)
		expectStandardDecoding[State](t, content)
	})
}

func expectStandardDecoding[T any](t *testing.T, content string) {
	want := new(T)
	wantErr := json.Unmarshal([]byte(text.Decode([]byte(content))), want)
	data := []byte(content)
	got, err := decodeJSON[T](data)
	clear(data) // the value must not share it
	// A run of invalid bytes may become one replacement character or several.
	if (err == nil) != (wantErr == nil) || utf8.ValidString(content) && !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v; want %+v, %v", got, err, want, wantErr)
	}
}

func TestEndlessNestingIsDamage(t *testing.T) {
	if _, err := decodeJSON[State]([]byte(`{"new":` + strings.Repeat("[", 1<<20))); err == nil {
		t.Error("it was accepted")
	}
}

func TestInParallelKeepsTheOrder(t *testing.T) {
	var got []int
	for _, square := range InParallel([]int{1, 2, 3, 4, 5}, func(n int) int { return n * n }) {
		got = append(got, square)
		if square == 16 {
			break
		}
	}
	if !slices.Equal(got, []int{1, 4, 9, 16}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkFirstListing(b *testing.B) {
	root := b.TempDir()
	s := &Store{Root: root, Dir: filepath.Join(root, Dir), tracked: func(string) bool { return false }}
	findings := slices.Repeat([]result.Finding{{Rationale: strings.Repeat("it breaks ", 100)}}, 60)
	for i := range 200 {
		testkit.StoreRun(b, root, fmt.Sprint(i), result.Result{Findings: findings})
	}
	for b.Loop() {
		if err := os.RemoveAll(filepath.Join(s.Dir, cacheDir)); err != nil {
			b.Fatal(err)
		}
		if l, err := s.List(); err != nil || len(l.Damaged) > 0 {
			b.Fatal("not all runs were listed", err)
		}
	}
}
