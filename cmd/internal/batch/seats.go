package batch

import (
	"context"
	"runtime/metrics"
	"time"
)

// To bound the memory in use, a seller that has sent much must wait for one of a few
// seats. A seller that hangs must not keep the others waiting, so it loses its seat,
// and carries on without: after a short lease if memory is to spare, or else a long one.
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
