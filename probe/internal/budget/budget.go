// Package budget counts the time, requests and bytes that one probe may use.
package budget

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe/evidence"
)

// What one seller may cost. Bytes are counted after decompression.
const (
	maxRequests   = 1_500
	MaxReplyBytes = 64 << 20
	maxTotalBytes = 128 << 20
	// LargeSeller is the size past which a probe waits to be admitted.
	LargeSeller = 256 << 10
)

// shortestPause is the wait before a retry when the seller names none.
const shortestPause = 250 * time.Millisecond

// Budget is safe for concurrent use. Its clock stops while the probe waits to be admitted.
type Budget struct {
	timeout  time.Duration
	started  time.Time
	requests atomic.Int64
	bytes    atomic.Int64

	admit     func(context.Context)
	admitOnce sync.Once

	mu        sync.Mutex
	waitStart time.Time // when the probe began to wait for admission
	waitEnd   time.Time
}

// New starts the clock. Admit, which may be nil, is called once when the seller has
// sent LargeSeller bytes.
func New(timeout time.Duration, admit func(context.Context)) *Budget {
	return &Budget{timeout: timeout, started: time.Now(), admit: admit}
}

// Elapsed returns the time used so far.
func (b *Budget) Elapsed() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.waitStart.IsZero():
		return time.Since(b.started)
	case b.waitEnd.IsZero():
		return b.waitStart.Sub(b.started)
	}
	return time.Since(b.started) - b.waitEnd.Sub(b.waitStart)
}

// Start returns a context that ends with the probe's time.
func (b *Budget) Start(parent context.Context) (context.Context, func()) {
	return b.Within(parent, b.timeout)
}

// SideTime is how long a read may take that the catalogue can do without.
func (b *Budget) SideTime() time.Duration { return b.timeout / 3 }

// Side returns a context that ends after SideTime.
func (b *Budget) Side(parent context.Context) (context.Context, func()) {
	return b.Within(parent, b.SideTime())
}

// Within returns a context that ends once the probe has used so much more of its time.
func (b *Budget) Within(parent context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	end := b.Elapsed() + limit
	var timer atomic.Pointer[time.Timer]
	var check func()
	check = func() {
		left := end - b.Elapsed()
		if left > 0 && ctx.Err() == nil { // the clock was stopped meanwhile
			timer.Store(time.AfterFunc(left, check))
			return
		}
		allowed := limit.Round(time.Millisecond)
		cancel(evidence.Failuref(evidence.FaultTimeout, "no whole answer came within %s", allowed))
	}
	timer.Store(time.AfterFunc(limit, check))
	stop := func() {
		cancel(nil)
		timer.Load().Stop()
	}
	return ctx, stop
}

// SpendRequest counts a request, and fails if it is one too many.
func (b *Budget) SpendRequest() error {
	if b.requests.Add(1) > maxRequests {
		return evidence.Failuref(evidence.FaultLimit, "it took more than the limit of %d requests", maxRequests)
	}
	return nil
}

// SpendBytes counts bytes that are held in memory. Once it has failed, it always fails.
func (b *Budget) SpendBytes(ctx context.Context, n int) error {
	total := b.bytes.Add(int64(n))
	if total > maxTotalBytes {
		return evidence.Failuref(evidence.FaultLimit, "it sent more than the limit of %d MiB", maxTotalBytes>>20)
	}
	if total > LargeSeller && b.admit != nil {
		b.admitOnce.Do(func() {
			b.setToNow(&b.waitStart)
			b.admit(ctx)
			b.setToNow(&b.waitEnd)
		})
	}
	return nil
}

func (b *Budget) setToNow(moment *time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*moment = time.Now()
}

// Pause waits before a retry. It returns false, at once, if no time would be left for one.
func (b *Budget) Pause(ctx context.Context, asked time.Duration) bool {
	wait := max(asked, shortestPause)
	if wait >= b.timeout-b.Elapsed() {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
