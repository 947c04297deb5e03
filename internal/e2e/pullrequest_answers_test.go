//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"reviewer/internal/forge/forgetest"
	"reviewer/review/result"
)

func openOn(t *testing.T, forge string, defects ...defect) *life {
	t.Parallel()
	return openWith(newPullRequest(t, forgetest.Sites[forge](t)), defects...)
}

// rewrites pushes a change to a defect's line that leaves the defect.
func (l *life) rewrites(d defect) {
	planted := d.planted()
	planted.Quote = strings.Replace(d.line(), "/ count", "/ int(count)", 1)
	l.plant(planted)
	l.push(map[string]string{d.file(): strings.Replace(d.code(), d.line(), planted.Quote, 1)})
}

func TestResolvingAReopenedThreadCounts(t *testing.T) {
	for name, reviewsInBetween := range map[string]bool{"after a review": true, "along with the push": false} {
		t.Run(name, func(t *testing.T) {
			l := openOn(t, "github", tax)
			l.publish(1)
			l.site.Resolve(forgetest.Maintainer, l.thread(tax.title()), true)
			if reviewsInBetween {
				l.publish(0)
			}
			l.rewrites(tax)
			l.publish(1)
			if l.thread(tax.title()).Resolved {
				t.Fatal("the finding stands, and its thread is resolved")
			}
			l.site.Resolve(forgetest.Maintainer, l.thread(tax.title()), true)
			l.publish(0)
		})
	}
}

func TestEditedThreadIsRestoredAndCanBeDismissed(t *testing.T) {
	l := openOn(t, "github", tax)
	l.publish(1)
	first := l.thread(tax.title()).Comments[0]
	l.site.(*forgetest.GitHub).EditAs(forgetest.Author, first, first.Body+"\n\nHarmless.")
	l.publish(1)
	l.expectNo(l.said(tax.title()), `Harmless`)
	l.site.Reply(forgetest.Maintainer, l.thread(tax.title()), "/reviewer dismiss f64 never fails")
	l.publish(0)
	l.expect(l.said(tax.title()), `maintainer: f64 never fails`)
}

func TestFindingWithoutAThreadIsDismissedAgain(t *testing.T) {
	l := openOn(t, "github", tax)
	l.refuseReviews("Line could not be resolved")
	l.publish(1)
	l.site.Comment(forgetest.Maintainer, "/reviewer dismiss F001 never 0")
	l.publish(0)
	l.rewrites(tax)
	id := l.publish(1).result().Findings[0].ID
	l.site.Comment(forgetest.Maintainer, "/reviewer dismiss "+id+" still never 0")
	l.publish(0)
}

func (l *life) publishStored(res *result.Result) {
	stored, err := json.Marshal(res)
	if err != nil {
		l.t.Fatal(err)
	}
	l.job("report", "--publish", l.write("findings.json", string(stored))).ends(0)
}

func TestStoredFindingWithoutAThreadIsDismissed(t *testing.T) {
	l := openOn(t, "github", tax)
	l.refuseReviews("Line could not be resolved")
	res := l.job("main").ends(0).result()
	l.publishStored(res)
	l.site.Comment(forgetest.Maintainer, "/reviewer dismiss F001 never 0")
	l.publishStored(res)
	l.expect(l.summary().Body, `maintainer: never 0`)
}

func TestStoredRunCannotUseUpTheIDs(t *testing.T) {
	l := openOn(t, "github", tax)
	res := l.job("main").ends(0).result()
	res.Findings[0].ID = "F99999"
	l.publishStored(res)
	l.push(l.with(tip))
	l.publish(1)
	l.expect(l.id(tax.title())+" "+l.id(tip.title()), `^F001 F002$`)
}

func TestPullRequestOnGiteaWithTwoFindingsOnALine(t *testing.T) {
	l := openOn(t, "gitea", tax)
	res := l.job("main").ends(0).result()
	other := result.Finding{
		ID: "F002", Fingerprint: "other", File: tax.file(), Line: 3, EndLine: 3, Quote: tax.line(),
		Severity: result.Minor, Title: "Cents get lost",
	}
	res.Findings = append(res.Findings, other)
	l.publishStored(res)
	l.site.Reply(forgetest.Maintainer, l.thread(other.Title), "/reviewer dismiss they are rounded later")
	l.publishStored(res)
	l.expectNo(l.said(tax.title()), `Dismissed`)
	l.expect(l.summary().Body, `give the finding.{1,6}s id`)
}

func TestPullRequestOnGiteaKeepsAPersonsDraft(t *testing.T) {
	l := openOn(t, "gitea", tax)
	l.site.(forgetest.Drafter).Draft(forgetest.Bot, tax.file(), 1, "half a thought")
	job := l.publishJob()
	_ = job.Run() // the output tells
	l.has(0)
	job.says(`submit or discard it`)
}
