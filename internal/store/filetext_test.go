package store

import "testing"

func TestQuoteIsFoundHoweverItIsWrapped(t *testing.T) {
	file := newFileText([]byte("sum(a,\r\n\t\tb)\n"))
	for quote, want := range map[string]bool{"sum(a,": true, "sum(a, b)": true, "b) sum(a,": false, "sum(c,": false} {
		if file.holds(quote) != want {
			t.Errorf("%q: want %v", quote, want)
		}
	}
}
