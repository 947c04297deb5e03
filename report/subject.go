package report

import "reviewer/review/result"

// Subject says what a review compares, or for an analysis what it reads. base is baseName as it is to be shown.
func Subject(head, base, baseName string) string {
	if baseName == result.WholeFiles {
		return head
	}
	return head + " against " + base
}

// CountFiles counts the files of a review from baseName. Those of an analysis have not changed.
func CountFiles(n int, baseName string) string {
	if baseName == result.WholeFiles {
		return Count(n, "file")
	}
	return Count(n, "changed file")
}
