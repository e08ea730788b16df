package vet

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
)

func jobsAt(address string, count int) (jobs []Job) {
	for n := range count {
		jobs = append(jobs, Typed(probe.Request{URL: fmt.Sprintf("%s?tenant=%d", address, n)}, evidence.Options{}))
	}
	return jobs
}

func TestQueueLimitsEachHostButLoopback(t *testing.T) {
	q := &queue{perHost: 2, hosts: map[string]*host{}}
	for _, address := range []string{"https://busy.example/mcp", "https://BUSY.example.:8443/mcp", "http://plain.example", "127.0.0.1:9", "http://[::1]:9"} {
		for _, job := range jobsAt(address, 3) {
			q.add(&job)
		}
	}
	drain := func() (started []string) {
		for job, _ := q.take(); job != nil; job, _ = q.take() {
			name, _ := hostOf(job.Request.URL)
			started = append(started, name)
		}
		return started
	}
	round := "busy.example plain.example 127.0.0.1:9 [::1]:9 "
	if diff := cmp.Diff(strings.Fields(round+round+"127.0.0.1:9 [::1]:9"), drain()); diff != "" {
		t.Error(diff)
	}
	busy := q.hosts["busy.example"]
	busy.running, busy.resting = 1, 1
	if q.update(busy); drain() != nil {
		t.Error("a host that asked for a pause was given a job")
	}
	busy.resting = 0
	if q.update(busy); len(drain()) != 1 {
		t.Error("a host's free place was not used")
	}
}

// The hung sellers come first in the list, outnumber the workers, and are large enough to want a seat.
func TestHungSellersDelayOnlyThemselves(t *testing.T) {
	large := func(s *fixtures.Seller) { s.Tools[0].Schema["description"] = strings.Repeat("x", 2*probe.LargeSeller) }
	hung := fixtures.Start(t, fixtures.Full().With(large).With(func(s *fixtures.Seller) {
		s.Intercept = func(_ http.ResponseWriter, c *fixtures.Call) bool {
			if c.Tool == "get_products" {
				<-c.Context().Done()
			}
			return false
		}
	}))
	const workers, healthy = 2 * (largeSeats + 1), 20
	jobs := append(jobsAt(hung.URL, 2*workers), jobsAt(fixtures.Start(t, fixtures.Full().With(large)).URL, healthy)...)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var done atomic.Int32
	_ = Batch{Concurrency: workers, Seller: func(job *Job, _ *evidence.Record) error {
		if strings.HasPrefix(job.Request.URL, hung.URL) {
			return fmt.Errorf("%s timed out first", job.Request.URL)
		} else if done.Add(1) == healthy {
			stop()
		}
		return nil
	}}.Run(ctx, jobs)
	if done.Load() != healthy {
		t.Errorf("only %d of %d sellers finished before a hung one", done.Load(), healthy)
	}
}

func TestSeatsAreFewAndLeased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, never, started := make(seats, 1), make(chan struct{}), time.Now()
		defer close(never)
		s.take(t.Context(), never)
		s.take(t.Context(), never)
		if waited := time.Since(started); waited < shortLease || waited > longLease {
			t.Errorf("waited %s for a hung seller's seat", waited)
		}
	})
}

func TestAHostRestsWhenItAsks(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, _ *fixtures.Call) bool {
			w.Header().Set("Retry-After", "30")
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
	}))
	record, err := probe.Run(t.Context(), probe.Request{URL: seller.URL, Timeout: 10 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	if rest := restAskedFor(record); rest != 30*time.Second {
		t.Errorf("a rest of %s, want 30s", rest)
	}
}

func TestARowTakesNoCredentialMeantForAnother(t *testing.T) {
	secret := probe.Credentials{Token: "0123456789"}
	list := List{Request: probe.Request{Credentials: secret, Account: "acct_1", Governance: "ours.example/mcp", GovernanceCredentials: secret}}
	for governance, kept := range map[string]bool{"": true, "https://ours.example/other": true, "https://theirs.example/mcp": false} {
		job, err := list.Job(discovery.Listing{URL: "https://sales.example/mcp", Governance: governance})
		if r := job.Request; err != nil || r.Credentials.Secret() || r.Account != "" || r.GovernanceCredentials.Secret() != kept {
			t.Errorf("governance %q: %+v, %v", governance, r, err)
		}
	}
}
