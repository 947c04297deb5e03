package result

import (
	"strings"
	"testing"
)

// describeLists gives the listed ids, and then each id that is set aside with the step that did it.
func describeLists(r *Result) string {
	var words []string
	for _, f := range r.Findings {
		words = append(words, f.ID)
	}
	for _, aside := range r.SetAside {
		words = append(words, aside.ID+":"+string(aside.By))
	}
	return strings.Join(words, " ")
}

func TestAmendment(t *testing.T) {
	finding := func(id string) Finding { return Finding{ID: id, Title: "about " + id} }
	repeat := func(id string) Aside { return Aside{Finding: finding(id), By: ByRule, DuplicateOf: "F001"} }
	original := &Result{
		Findings: []Finding{finding("F001"), finding("F002"), finding("F003")},
		SetAside: []Aside{repeat("S001"), repeat("S002")},
	}
	before := describeLists(original)

	amendment := original.Amend()
	amendment.Move(Aside{Finding: finding("F002"), By: ByFix})
	amendment.Move(Aside{Finding: finding("S002"), By: ByFix})
	amendment.Rebut(finding("F001"), Rebuttal{})
	amendment.Move(Aside{Finding: finding("F002")})

	const want = "F003 S001 F002 S002:resolved F001:rebutted"
	if got := describeLists(amendment.Result()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if after := describeLists(original); after != before {
		t.Errorf("the original became %q", after)
	}
}
