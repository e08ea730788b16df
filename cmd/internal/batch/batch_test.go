package batch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

func jobsAt(address string, count int) []vet.Job {
	var jobs []vet.Job
	for n := range count {
		request := probe.Request{URL: fmt.Sprintf("%s?tenant=%d", address, n)}
		jobs = append(jobs, vet.Typed(request, evidence.Options{}))
	}
	return jobs
}

// takeAll returns the host of each job that may start.
func takeAll(q *queue) []string {
	var started []string
	for job, _ := q.take(); job != nil; job, _ = q.take() {
		name, _ := job.Host()
		started = append(started, name)
	}
	return started
}

func TestQueueLimitsEachHostButLoopback(t *testing.T) {
	q := newQueue(2)
	addresses := []string{
		"https://busy.example/mcp", "https://BUSY.example.:8443/mcp", "http://plain.example",
		"127.0.0.1:9", "http://[::1]:9",
	}
	for _, address := range addresses {
		for _, job := range jobsAt(address, 3) {
			q.add(&job)
		}
	}
	round := "busy.example plain.example 127.0.0.1:9 [::1]:9 "
	if diff := cmp.Diff(strings.Fields(round+round+"127.0.0.1:9 [::1]:9"), takeAll(q)); diff != "" {
		t.Error(diff)
	}
	q.finish(q.hosts["busy.example"])
	if diff := cmp.Diff([]string{"busy.example"}, takeAll(q)); diff != "" {
		t.Errorf("a host's free place was not used:\n%s", diff)
	}
}

// The work is a stand-in, so nothing is sent to these hosts.
func TestAPauseHoldsBackOnlyTheHostThatAskedForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		begun := time.Now()
		var mu sync.Mutex
		starts := map[string][]time.Duration{}
		work := func(_ context.Context, job vet.Job, end func(ending)) {
			name, _ := job.Host()
			mu.Lock()
			starts[name] = append(starts[name], time.Since(begun))
			mu.Unlock()
			time.Sleep(time.Second)
			if name == "busy.example" {
				end(ending{pause: 30 * time.Second})
			} else {
				end(ending{})
			}
		}
		jobs := append(jobsAt("https://busy.example/mcp", 3), jobsAt("https://calm.example/mcp", 3)...)
		if err := newScheduler(Batch{PerHost: 1}, work).run(t.Context(), jobs); err != nil {
			t.Fatal(err)
		}
		want := map[string][]time.Duration{
			"busy.example": {0, 31 * time.Second, 62 * time.Second},
			"calm.example": {0, time.Second, 2 * time.Second},
		}
		if diff := cmp.Diff(want, starts); diff != "" {
			t.Error(diff)
		}
		if took := time.Since(begun); took != 63*time.Second {
			t.Errorf("the batch took %s; the last pause holds nothing back, and should not be waited for", took)
		}
	})
}

func TestCancellingEndsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		begun := time.Now()
		work := func(_ context.Context, _ vet.Job, end func(ending)) { end(ending{pause: time.Minute}) }
		err := newScheduler(Batch{PerHost: 1}, work).run(ctx, jobsAt("https://busy.example/mcp", 2))
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(begun) != time.Second {
			t.Errorf("got %v after %s", err, time.Since(begun))
		}
	})
}

func TestAFailureToSaveEndsTheBatch(t *testing.T) {
	full := errors.New("the disk is full")
	err := Batch{
		Save:   func(vet.Job, *evidence.Record) error { return full },
		Seller: func(vet.Outcome) error { return errors.New("a seller was scored without its evidence") },
	}.Run(t.Context(), jobsAt(fixtures.Start(t, fixtures.Full()).URL, 1))
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfterBecomesABoundedPause(t *testing.T) {
	for header, want := range map[string]time.Duration{"30": 30 * time.Second, "3600": maxPause} {
		seller := fixtures.Full()
		seller.Intercept = func(w http.ResponseWriter, _ *fixtures.Call) bool {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		job := jobsAt(fixtures.Start(t, seller).URL, 1)[0]
		job.Request.Timeout = 10 * time.Second
		outcome, err := job.Probe(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var w worker
		w.Seller = func(vet.Outcome) error { return nil }
		if end := w.score(t.Context(), outcome); end.pause != want || end.err != nil {
			t.Errorf("Retry-After: %s gives a pause of %s (%v), want %s", header, end.pause, end.err, want)
		}
	}
}

func largeSeller() *fixtures.Seller {
	seller := fixtures.Full()
	seller.Tools[0].Schema["description"] = strings.Repeat("x", 2*probe.LargeSeller)
	return seller
}

// The hung sellers come first in the list, outnumber the workers, and are large enough to want a seat.
func TestHungSellersDelayOnlyThemselves(t *testing.T) {
	const (
		workers = 2 * (largeSeats + 1)
		healthy = 20
	)
	hung := largeSeller()
	hung.Intercept = func(_ http.ResponseWriter, c *fixtures.Call) bool {
		if c.Tool == "get_products" {
			<-c.Context().Done()
		}
		return false
	}
	hungURL := fixtures.Start(t, hung).URL
	jobs := append(jobsAt(hungURL, 2*workers), jobsAt(fixtures.Start(t, largeSeller()).URL, healthy)...)

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var done atomic.Int32
	count := func(outcome vet.Outcome) error {
		if strings.HasPrefix(outcome.Job.Request.URL, hungURL) {
			return errors.New("a hung seller timed out first")
		}
		if done.Add(1) == healthy {
			stop()
		}
		return nil
	}
	err := Batch{Concurrency: workers, Seller: count}.Run(ctx, jobs)
	if done.Load() != healthy {
		t.Errorf("only %d of %d sellers finished: %v", done.Load(), healthy, err)
	}
}

func TestSeatsAreFewAndLeased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		never := make(chan struct{})
		defer close(never)
		begun := time.Now()
		one := make(seats, 1)
		one.take(t.Context(), never)
		one.take(t.Context(), never)
		if waited := time.Since(begun); waited < shortLease || waited > longLease {
			t.Errorf("waited %s for a hung seller's seat", waited)
		}
	})
}
