package publish

import (
	"bytes"
	"compress/zlib"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/forge"
	"reviewer/review/result"
)

// packText is pack without its limits.
func packText(encoded string) string {
	var packed bytes.Buffer
	compressor := zlib.NewWriter(&packed)
	_, _ = compressor.Write([]byte(encoded))
	compressor.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func TestSmallMarksThatUnpackToMuchAreRefused(t *testing.T) {
	ofFindings := func(n int) string { return packText(`{"run":{"findings":[` + strings.Repeat("{},", n) + "{}]}}") }
	ofEvidence := func(n int) string { return packText(`{"finding":{"evidence":[` + strings.Repeat("{},", n) + "{}]}}") }
	for n, want := range map[int]bool{100: true, 300_000: false, 3_000_000: false} {
		if _, ok := unpack[state](ofFindings(n)); ok != want {
			t.Errorf("a state of %d findings: taken is %t", n, ok)
		}
	}
	for n, want := range map[int]bool{100: true, 10_000: false, 100_000: false} {
		if _, ok := unpack[record](ofEvidence(n)); ok != want {
			t.Errorf("a record with %d pieces of evidence: taken is %t", n, ok)
		}
	}
}

func TestStateInParts(t *testing.T) {
	const room, maxBody = 500, 1500
	pageOf := func(files int) page {
		run := forNextRun(&result.Result{Version: result.Version, Status: result.Complete})
		for range files {
			run.Files = append(run.Files, result.File{Path: rand.Text()})
		}
		words, bodies := split(pack(state{Version: stateVersion, Run: run}), room, maxBody)
		pg := page{summaries: []forge.Comment{{Body: marked(summaryMark, "text", words...)}}}
		for _, body := range bodies {
			if len(body) > maxBody {
				t.Fatalf("a part has %d bytes", len(body))
			}
			pg.parts = append(pg.parts, forge.Comment{Body: body})
		}
		return pg
	}
	ours := pageOf(200)
	others := pageOf(201).parts
	edited := slices.Clone(ours.parts)
	edited[1].Editor = "author"
	for name, test := range map[string]struct {
		parts []forge.Comment
		want  bool
	}{
		"whole":                {ours.parts, true},
		"among another run's":  {slices.Concat(others, ours.parts, others), true},
		"one missing":          {ours.parts[1:], false},
		"the last one missing": {ours.parts[:len(ours.parts)-1], false},
		"only another run's":   {others, false},
		"one edited":           {edited, false},
	} {
		got, note := page{summaries: ours.summaries, parts: test.parts}.state()
		if (got.Run != nil && len(got.Run.Files) == 200) != test.want || (note == "") != test.want {
			t.Errorf("%s: the run is there: %t; the note is %q", name, got.Run != nil, note)
		}
	}
}

func TestFindingsCanBeNamedWhenTheRunDoesNotFit(t *testing.T) {
	run := &result.Result{}
	for range 200 {
		run.Files = append(run.Files, result.File{Path: rand.Text()})
	}
	got, _ := unpack[state](state{Run: run}.packed(1000, []result.Finding{{ID: "F007", Title: "Leaks"}}))
	if got.Run != nil || got.finding("F007").Title != "Leaks" {
		t.Errorf("the state is %+v", got)
	}
}

func TestShortIDInAThreadIsAWord(t *testing.T) {
	for body, want := range map[string][2]string{
		"/reviewer dismiss f64 is enough": {"F002", "f64 is enough"},
		"/reviewer rebut F1 score":        {"F002", "F1 score"},
		"/reviewer dismiss F2: fine":      {"F002", "fine"},
		"/reviewer dismiss F064 fine":     {"F064", "fine"},
		"/reviewer dismiss F1064 fine":    {"F1064", "fine"},
	} {
		if got, _ := parseCommand(forge.Comment{Body: body}, "F002"); [2]string{got.id, got.text} != want {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

// FuzzUnpacked starts behind the checksum, which FuzzComment hardly ever gets past.
func FuzzUnpacked(f *testing.F) {
	f.Add(`{"finding":{"id":"F001","file":"a","line":1,"replacement":{"old":["a"],"new":[]},"evidence":[{}]},"fence":"s"}`)
	f.Add(`{"version":1,"last_number":2,"listed":[{"id":"F002"}],"answers":[{"key":"k"}],"named":{"k":{}}}`)
	f.Add(`{"version":1,"run":{"version":1,"status":"complete","files":[],"findings":[],"set_aside":[{"id":"F1"}]}}`)
	f.Fuzz(func(t *testing.T, encoded string) {
		word := packText(encoded)
		p := &Publication{forge: sized{}}
		p.page.summaries = []forge.Comment{{Body: marked(summaryMark, "", word)}}
		p.page.threads = []*thread{newThread(forge.Thread{Comments: []forge.Comment{{}}}, []string{"F001", "a", word})}
		p.state, _ = p.page.state()
		if body, _ := p.summary(p.Earlier(), maxParts); len(body) > p.forge.MaxBody() {
			t.Errorf("the summary has %d bytes", len(body))
		}
		if words, _ := readMark(forge.ThreadMark, p.body(p.page.threads[0].record, nil)); len(words) != 3 {
			t.Errorf("the thread's mark has the words %q", words)
		}
	})
}

// sized is a forge of which only the largest comment is known.
type sized struct{ forge.Forge }

func (sized) MaxBody() int { return 65535 }
