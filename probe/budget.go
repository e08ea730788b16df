package probe

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe/evidence"
)

// What one seller may cost. Bytes are counted after decompression.
const (
	DefaultTimeout = 60 * time.Second
	MaxRequests    = 1_500
	MaxReplyBytes  = 64 << 20
	MaxTotalBytes  = 128 << 20
	LargeSeller    = 256 << 10 // see Request.Admit

	maxHeaderBytes = 64 << 10
	maxEvents      = 10_000 // in one stream
	maxPings       = 3      // answered on one stream
	maxRedirects   = 5
	maxArgument    = 16 << 10 // a brief, a cursor or a URL

	retryPause   = 250 * time.Millisecond
	closeTimeout = 500 * time.Millisecond // for ending the MCP session
	glance       = 5 * time.Second        // for a GET that should answer at once
	plainGetWait = 3 * time.Second        // for a plain GET to end
)

// budget counts the time, requests and bytes of one probe.
type budget struct {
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

func newBudget(timeout time.Duration, admit func(context.Context)) *budget {
	return &budget{timeout: timeout, started: time.Now(), admit: admit}
}

// elapsed is the time used so far, less any wait for admission.
func (b *budget) elapsed() time.Duration {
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

func (b *budget) remaining() time.Duration { return b.timeout - b.elapsed() }

// within returns a context that ends once the probe has used d more of its time.
func (b *budget) within(parent context.Context, d time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	end := b.elapsed() + d
	var timer atomic.Pointer[time.Timer]
	var check func()
	check = func() {
		if left := end - b.elapsed(); left > 0 && ctx.Err() == nil {
			timer.Store(time.AfterFunc(left, check))
			return
		}
		cancel(&failure{evidence.FaultTimeout, fmt.Sprintf("no whole answer came within %s", d.Round(time.Millisecond))})
	}
	timer.Store(time.AfterFunc(d, check))
	return ctx, func() {
		cancel(nil)
		timer.Load().Stop()
	}
}

// aside bounds a call that the catalogue can do without, so that it cannot use up the time.
func (b *budget) aside(ctx context.Context) (context.Context, func()) {
	return b.within(ctx, b.timeout/3)
}

func (b *budget) spendRequest() error {
	if b.requests.Add(1) > MaxRequests {
		return &failure{evidence.FaultLimit, fmt.Sprintf("it took more than the limit of %d requests", MaxRequests)}
	}
	return nil
}

func (b *budget) spendBytes(ctx context.Context, n int) error {
	total := b.bytes.Add(int64(n))
	if total > MaxTotalBytes {
		return &failure{evidence.FaultLimit, fmt.Sprintf("it sent more than the limit of %d MiB", MaxTotalBytes>>20)}
	}
	if total > LargeSeller && b.admit != nil {
		b.admitOnce.Do(func() {
			b.mark(&b.waitStart)
			b.admit(ctx)
			b.mark(&b.waitEnd)
		})
	}
	return nil
}

func (b *budget) mark(moment *time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*moment = time.Now()
}

// pause waits before a retry, and reports whether there is time for one.
func (b *budget) pause(ctx context.Context, fault *evidence.Fault) bool {
	wait := max(fault.RetryAfter, retryPause)
	if wait >= b.remaining() {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}
