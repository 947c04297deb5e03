//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"reviewer/internal/forge/forgetest"
)

// refuseReviews has GitHub refuse every review, and counts them.
func (l *life) refuseReviews(message string) *atomic.Int32 {
	var refused atomic.Int32
	l.intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/reviews") {
			refused.Add(1)
			http.Error(w, `{"message":"`+message+`"}`, http.StatusUnprocessableEntity)
		} else {
			forge.ServeHTTP(w, r)
		}
	})
	return &refused
}

func manyDefects(n int) (many []defect) {
	for i := range n {
		many = append(many, defect(fmt.Sprintf("item%d", i)))
	}
	return many
}

func TestRefusalOfAWholeReviewIsAnError(t *testing.T) {
	l := openOn(t, "github", tax, tip, fee)
	refused := l.refuseReviews("was submitted too quickly")
	l.publish(2).says(`submitted too quickly`)
	if refused.Load() != 2 {
		t.Errorf("%d reviews were sent", refused.Load())
	}
}

func TestRefusedLinesCostALimitedNumberOfRequests(t *testing.T) {
	l := openOn(t, "github", manyDefects(30)...)
	refused := l.refuseReviews("Line could not be resolved")
	l.publish(1)
	if refused.Load() != 40 {
		t.Errorf("%d reviews were sent", refused.Load())
	}
	l.expect(l.summary().Body, `(?s)30 findings.*Without a thread`)
}

func TestGitLabWithTheDiffOfAnOlderHead(t *testing.T) {
	l := openOn(t, "gitlab", manyDefects(8)...)
	var reads atomic.Int32
	stop := l.intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/discussions") {
			reads.Add(1)
		}
		if !strings.HasSuffix(r.URL.Path, "/merge_requests/1") {
			forge.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		forge.ServeHTTP(answer, r)
		fmt.Fprint(w, regexp.MustCompile(`"head_sha":"`).ReplaceAllString(answer.Body.String(), "${0}0"))
	})
	l.publish(1)
	if reads.Load() > 3 {
		t.Errorf("the conversation was read %d times", reads.Load())
	}
	stop()
	l.publish(1)
	l.has(8)
}

func TestTwinThatCannotBeDeletedStopsNothing(t *testing.T) {
	l := openOn(t, "github", tax)
	l.publish(1)
	l.site.Comment(forgetest.Bot, l.summary().Body)
	l.push(l.with(tip))
	l.intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if r.Method == http.MethodDelete {
			http.Error(w, "{}", http.StatusForbidden)
		} else {
			forge.ServeHTTP(w, r)
		}
	})
	stored := l.job("main").ends(0).runDir
	dry := l.job("report", "--publish", "--diff-only", stored).ends(0)
	if n := bytes.Count(dry.output.Bytes(), []byte("delete http")); n != 1 {
		t.Errorf("a dry run lists the deletion %d times", n)
	}
	l.publish(2).says(`posted twice`)
	l.thread(tip.title())
}

func TestOnlySoManyPeopleAreLookedUp(t *testing.T) {
	l := openOn(t, "github", tax)
	for i := range 250 {
		l.site.Comment(fmt.Sprint("visitor", i), "/reviewer dismiss F001")
	}
	var asked atomic.Int32
	l.intercept(func(w http.ResponseWriter, r *http.Request, forge http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/permission") {
			asked.Add(1)
		}
		forge.ServeHTTP(w, r)
	})
	l.publish(1)
	if asked.Load() != 200 {
		t.Errorf("%d people were looked up", asked.Load())
	}
}

func TestStateTooLargeForTheSummaryIsKept(t *testing.T) {
	many := manyDefects(60)
	l := openOn(t, "github", many...)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range l.known {
		for range 250 {
			l.known[i].Rationale += strconv.FormatInt(random.Int64N(1<<25), 36) + " "
		}
	}
	l.plant(l.known...)
	l.publish(1)
	comments := len(l.site.Page().Comments)
	if job := l.publish(1); len(l.endpoint.Requests()) != job.before {
		t.Fatalf("the model was asked %d times", len(l.endpoint.Requests())-job.before)
	}
	if page := l.site.Page(); comments < 2 || len(page.Comments) > comments || len(page.Threads) != len(many) {
		t.Fatalf("%d comments, then %d, and %d threads", comments, len(page.Comments), len(page.Threads))
	}

	// The next run carries no fixed findings, so its state is small again.
	l.repo.Git("rm", "-q", "item*")
	l.push(l.with(tax))
	l.publish(1)
	l.publish(1)
	l.summary()
}
