package ui

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

const (
	maxSellers = 25
	// A run that ends this soon goes straight to its result, without a flash of progress.
	quickRun = 400 * time.Millisecond
)

const (
	stateWaiting = "Waiting"
	stateReading = "Reading what it publishes…"
)

// run is the sellers that were checked, or opened, together. It holds no credential.
type run struct {
	id      string
	owner   string
	Started time.Time
	bytes   atomic.Int64 // of evidence
	stop    context.CancelFunc
	done    chan struct{}

	mu    sync.Mutex
	rows  []*row
	notes []string
}

// row is one seller's place in a run.
type row struct {
	Address string        // without secrets
	form    url.Values    // the start form that would check it again, without secrets
	key     string        // of its job's listing
	access  string        // see accessOf
	check   *verification // if it came from an exhibit
	state   atomic.Value
	seller  atomic.Pointer[seller]
}

func newRun(owner string, stop context.CancelFunc) *run {
	return &run{id: rand.Text(), owner: owner, Started: time.Now(), stop: stop, done: make(chan struct{})}
}

func newRow(key, address string, form url.Values) *row {
	added := &row{key: key, Address: report.Clean(redact.URL(address)), form: form}
	added.state.Store(stateWaiting)
	return added
}

// put adds a row at the end, or in the place of another.
func (r *run) put(added, replacing *row) {
	r.mu.Lock()
	defer r.mu.Unlock()
	index := slices.Index(r.rows, replacing)
	if index >= 0 {
		r.rows[index] = added
	} else {
		r.rows = append(r.rows, added)
	}
}

// Rows lists the sellers so far. A publisher's agents join them as the run goes on.
func (r *run) Rows() []*row {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.rows)
}

func (r *run) rowOf(job vet.Job) *row {
	key := job.Key()
	for _, row := range r.Rows() {
		if row.key == key {
			return row
		}
	}
	return nil
}

func (r *run) note(sentence string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, sentence)
}

// Notes says what the scorecards do not, such as that an address was a publisher's.
func (r *run) Notes() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.notes)
}

// Path is the run's page.
func (r *run) Path() string { return "/runs/" + r.id }

// Title names a run in the list of recent ones.
func (r *run) Title() string {
	if len(r.Rows()) > 1 {
		return wording.Count(len(r.Rows()), "seller") + " compared"
	}
	return r.Rows()[0].Name()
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
	if r.Seller() == nil {
		return r.Address
	}
	return r.Seller().Name
}

// finish gives a row its result.
func (s *Server) finish(r *run, row *row, result scored.Result) error {
	found, err := newSeller(&s.store, r, row, result)
	if err != nil {
		return err
	}
	found.Path = fmt.Sprintf("%s/sellers/%d", r.Path(), slices.Index(r.Rows(), row)+1)
	for _, x := range result.Record.Exchanges {
		r.bytes.Add(int64(len(x.Body) + len(x.RequestBody)))
	}
	row.seller.Store(found)
	if result.Card.Status == rungs.Scored {
		row.state.Store("Scored")
	} else {
		row.state.Store("Not scored: " + statusWords[result.Card.Status])
	}
	s.store.trim(r)
	return nil
}

// showRun shows the progress, and then the scorecard or the comparison.
func (s *Server) showRun(w http.ResponseWriter, request *http.Request, r *run) {
	first := r.Rows()[0].Seller()
	switch {
	case !r.finished():
		render(w, http.StatusOK, "progress", frame{Title: "Checking", Step: stepRead, Refresh: true}, r)
	case len(r.Rows()) > 1:
		showComparison(w, r)
	case first == nil:
		s.renderStart(w, request, http.StatusOK, startPage{Form: r.Rows()[0].form})
	case first.published.Status != rungs.Scored && !first.opened:
		goTo(w, request, first.Path+"/again")
	default:
		goTo(w, request, first.Path)
	}
}

func showProgress(w http.ResponseWriter, _ *http.Request, r *run) {
	progress := struct {
		Done      bool     `json:"done"`
		Addresses []string `json:"addresses"`
		States    []string `json:"states"`
	}{Done: r.finished()}
	for _, row := range r.Rows() {
		progress.Addresses = append(progress.Addresses, row.Address)
		progress.States = append(progress.States, row.State())
	}
	reply(w, http.StatusOK, progress)
}

func stopRun(w http.ResponseWriter, request *http.Request, r *run) {
	r.stop()
	<-r.done
	goTo(w, request, r.Path())
}
