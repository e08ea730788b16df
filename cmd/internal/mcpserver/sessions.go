package mcpserver

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
)

const (
	// keepFor is how long a catalogue is trusted, counted from when it was read.
	keepFor = 3 * time.Minute
	maxKept = 8
)

// sessions keeps sellers' sessions and catalogues between checks. One that is in use is
// not among them, so no two calls ever share one.
type sessions struct {
	keepFor time.Duration

	mu      sync.Mutex
	idle    []*session // the least recently used first
	closed  bool
	closing sync.WaitGroup
}

// session is one seller as one caller sees it.
type session struct {
	key        sessionKey
	seller     *live.Seller
	connection *probe.Connection
	expires    time.Time
	timer      *time.Timer
}

// sessionKey is a digest of a job: its address, account, credentials, answers and the rest.
type sessionKey [sha256.Size]byte

func keyOf(job vet.Job) (key sessionKey, err error) {
	job.Request.Buys = false // one session serves for any of the buys
	job.Request.BuyID = ""
	hash := sha256.New()
	err = job.WriteAsked(hash)
	hash.Sum(key[:0])
	return key, err
}

// read returns a seller's catalogue, which may be a kept one, and a fresh read of the buy that the job names.
func (s *sessions) read(ctx context.Context, job vet.Job, signed live.Signed) (*live.Seller, observe.Buys, error) {
	key, err := keyOf(job)
	if err != nil {
		return nil, observe.Buys{}, err
	}
	if kept := s.take(key); kept != nil {
		buys, ok := kept.readBuy(ctx, job.Request.BuyID)
		if ok {
			s.keep(kept)
			return kept.seller, buys, nil
		}
		kept.connection.Close() // the seller may have lost it
	}

	opened := &session{key: key, expires: time.Now().Add(s.keepFor)}
	record, connection, err := probe.Connect(ctx, job.Request)
	if err != nil {
		return nil, observe.Buys{}, err
	}
	var buys observe.Buys
	if job.Request.Buys {
		buys = observe.RecordedBuys(record)
	}
	opened.connection = connection
	opened.seller, err = live.NewSeller(record, job.Options, signed)
	switch {
	case connection == nil: // no agent answered, so there is nothing to keep
	case err != nil || buys.Fault != nil || opened.seller.Card.Status != rungs.Scored:
		connection.Close() // a failure may be temporary, so it is never kept
	default:
		s.keep(opened)
	}
	return opened.seller, buys, err
}

// readBuy reports false if the session gave no answer. With no id it asks nothing.
func (k *session) readBuy(ctx context.Context, id string) (observe.Buys, bool) {
	if id == "" {
		return observe.Buys{}, true
	}
	record, err := k.connection.ReadBuy(ctx, id)
	if err != nil {
		return observe.Buys{}, false
	}
	buys := observe.RecordedBuys(record)
	return buys, buys.Fault == nil
}

// take removes a session from those that are kept, and returns it, or nil.
func (s *sessions) take(key sessionKey) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.idle, func(k *session) bool { return k.key == key })
	if i < 0 {
		return nil
	}
	// A timer stands still while the computer sleeps, and the wall clock does not.
	// Round(0) makes the comparison use the wall clock.
	if !time.Now().Round(0).Before(s.idle[i].expires) {
		s.discard(i)
		return nil
	}
	return s.remove(i)
}

func (s *sessions) keep(kept *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept.timer = time.AfterFunc(time.Until(kept.expires), func() { s.expire(kept) })
	s.idle = append(s.idle, kept)
	if s.closed || len(s.idle) > maxKept {
		s.discard(0)
	}
}

func (s *sessions) expire(kept *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.idle, kept); i >= 0 {
		s.discard(i)
	}
}

// remove and discard are called with the lock held.
func (s *sessions) remove(i int) *session {
	kept := s.idle[i]
	kept.timer.Stop()
	s.idle = slices.Delete(s.idle, i, i+1)
	return kept
}

// discard closes in the background, as that sends a request.
func (s *sessions) discard(i int) {
	removed := s.remove(i)
	s.closing.Go(removed.connection.Close)
}

// close ends every session, and waits until the sellers have been told.
func (s *sessions) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for len(s.idle) > 0 {
		s.discard(0)
	}
	s.closing.Wait()
}
