package vet

import (
	"context"
	"io"
	"runtime/metrics"
	"time"

	"rungcheck/probe"
)

// A large seller holds one of a few seats. It loses the seat, and carries on without,
// after a short lease if there is memory to spare and after a long one regardless: a
// seller that hangs must not keep the others waiting.
const (
	largeSeats = 4
	shortLease = 250 * time.Millisecond
	longLease  = 10 * time.Second
	spareHeap  = 96 << 20
)

type seats chan struct{}

// take waits for a seat, which is given up when done is closed or its lease ends.
func (s seats) take(ctx context.Context, done <-chan struct{}) {
	select {
	case s <- struct{}{}:
	case <-ctx.Done():
		return
	}
	go func() {
		defer func() { <-s }()
		for held := shortLease; held <= longLease; held += shortLease {
			select {
			case <-done:
				return
			case <-time.After(shortLease):
			}
			if liveHeap() < spareHeap {
				return
			}
		}
	}()
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// admittedBody calls admit once it has given as much as makes a seller large.
type admittedBody struct {
	io.ReadCloser
	admit func()
	size  int
}

func (b *admittedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.size += n; b.size > probe.LargeSeller && b.size-n <= probe.LargeSeller {
		b.admit()
	}
	return n, err
}
