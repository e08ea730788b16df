package ui

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

const (
	maxSellers      = 25
	maxProbesAtOnce = 4
	// A run that ends this soon goes straight to its result, without a flash of progress.
	quickRun = 400 * time.Millisecond
)

// run is the sellers that were checked, or opened, together. It holds no credential.
type run struct {
	id, owner string
	Started   time.Time
	Rows      []*row
	bytes     atomic.Int64 // of evidence
	stop      context.CancelFunc
	done      chan struct{}
}

// row is one seller's place in a run.
type row struct {
	Address string     // without secrets
	form    url.Values // the start form that would check it again, without secrets
	state   atomic.Value
	seller  atomic.Pointer[seller]
}

func newRun(owner string, stop context.CancelFunc) *run {
	return &run{id: rand.Text(), owner: owner, Started: time.Now(), stop: stop, done: make(chan struct{})}
}

func (r *run) addRow(address string, form url.Values) {
	added := &row{Address: report.Clean(evidence.RedactURL(address)), form: form}
	added.state.Store("Waiting")
	r.Rows = append(r.Rows, added)
}

// Path is the run's page.
func (r *run) Path() string { return "/runs/" + r.id }

// Title names a run in the list of recent ones.
func (r *run) Title() string {
	if len(r.Rows) > 1 {
		return rungs.Count(len(r.Rows), "seller") + " compared"
	}
	return r.Rows[0].Name()
}

func (r *run) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Seller is nil until there is a scorecard.
func (r *row) Seller() *seller { return r.seller.Load() }

// State says in a few words how far the row has come.
func (r *row) State() string { return r.state.Load().(string) }

// Name is the seller's own, once that is known.
func (r *row) Name() string {
	if s := r.Seller(); s != nil {
		return s.Name
	}
	return r.Address
}

// finish gives a row its result.
func (s *Server) finish(r *run, i int, result vet.Result) error {
	found, err := newSeller(&s.store, r, r.Rows[i].form, result)
	if err != nil {
		return err
	}
	found.Path = fmt.Sprintf("%s/sellers/%d", r.Path(), i+1)
	for _, x := range result.Record.Exchanges {
		r.bytes.Add(int64(len(x.Body) + len(x.RequestBody)))
	}
	r.Rows[i].seller.Store(found)
	if result.Card.Status == rungs.Scored {
		r.Rows[i].state.Store("Scored")
	} else {
		r.Rows[i].state.Store("Not scored: " + statusWords[result.Card.Status])
	}
	s.store.trim(r)
	return nil
}

// probeAll checks a run's sellers. The jobs, and the credentials in them, are dropped when it returns.
func (s *Server) probeAll(ctx context.Context, r *run, jobs []vet.Job) {
	defer close(r.done)
	defer r.stop()
	var probes sync.WaitGroup
	for i, job := range jobs {
		select {
		case s.probing <- struct{}{}:
			probes.Go(func() {
				defer func() { <-s.probing }()
				s.probeOne(ctx, r, i, job)
			})
		case <-ctx.Done():
			r.Rows[i].state.Store("Stopped")
		}
	}
	probes.Wait()
}

func (s *Server) probeOne(ctx context.Context, r *run, i int, job vet.Job) {
	state := &r.Rows[i].state
	if r.bytes.Load() > maxEvidenceBytes {
		state.Store("Not checked: the catalogues are too large to hold together; check this seller alone")
		return
	}
	state.Store("Reading what it publishes…")
	// The budget stays out of the evidence, which may be sent to the seller.
	recorded := job.Options
	recorded.Budget = nil
	result, err := vet.Seller(ctx, job.Request, recorded)
	if err == nil && job.Options.Budget != nil {
		result, err = vet.Evidence(result.Record, job.Options)
	}
	if err == nil {
		err = s.finish(r, i, result)
	}
	if err != nil && ctx.Err() != nil {
		state.Store("Stopped")
	} else if err != nil {
		state.Store("Not checked: " + report.Clean(err.Error()))
	}
}

// showRun shows the progress, and then the scorecard or the comparison.
func (s *Server) showRun(w http.ResponseWriter, request *http.Request, r *run) {
	first := r.Rows[0].Seller()
	switch {
	case !r.finished():
		render(w, http.StatusOK, "progress", frame{Title: "Checking", Step: 2, Refresh: true}, r)
	case len(r.Rows) > 1:
		showComparison(w, r)
	case first == nil:
		s.renderStart(w, request, http.StatusOK, startPage{Form: r.Rows[0].form})
	case first.wire.Status != rungs.Scored && !first.opened:
		goTo(w, request, first.Path+"/again")
	default:
		goTo(w, request, first.Path)
	}
}

func showProgress(w http.ResponseWriter, _ *http.Request, r *run) {
	progress := struct {
		Done   bool     `json:"done"`
		States []string `json:"states"`
	}{Done: r.finished()}
	for _, row := range r.Rows {
		progress.States = append(progress.States, row.State())
	}
	reply(w, http.StatusOK, progress)
}

func stopRun(w http.ResponseWriter, request *http.Request, r *run) {
	r.stop()
	<-r.done
	goTo(w, request, r.Path())
}
