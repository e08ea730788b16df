package probe

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"rungcheck/probe/evidence"
)

// A lane is one line of calls. Lanes overlap in time, and the record lists them
// one after another, so that its order does not depend on who answered first.
type lane int

const (
	laneConnect lane = iota
	laneTools
	laneRelist
	laneCapabilities
	laneCatalogue
	laneAccounts
	laneDocuments
	laneHygiene
	laneClose
)

// slot travels in a call's context, through mcp-go, to the wire and back.
type slot struct {
	lane       lane
	role       evidence.Role // overrides the wire's
	exchange   atomic.Pointer[evidence.Exchange]
	unfinished counter

	streamEnded func(error) // told when a legacy stream ends, and why
}

type slotKey struct{}

func slotOf(ctx context.Context) *slot {
	if s, ok := ctx.Value(slotKey{}).(*slot); ok {
		return s
	}
	return &slot{}
}

func inLane(ctx context.Context, l lane) context.Context {
	return context.WithValue(ctx, slotKey{}, &slot{lane: l})
}

func inRole(ctx context.Context, role evidence.Role) context.Context {
	return context.WithValue(ctx, slotKey{}, &slot{lane: laneHygiene, role: role})
}

// counter is a sync.WaitGroup that may be added to while it is waited for, as
// happens when mcp-go answers a ping from a goroutine of its own.
type counter struct {
	mu   sync.Mutex
	n    int
	zero chan struct{}
}

func (c *counter) Add(delta int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.n += delta; c.n == 0 && c.zero != nil {
		close(c.zero)
		c.zero = nil
	}
}

func (c *counter) wait() {
	c.mu.Lock()
	if c.n > 0 && c.zero == nil {
		c.zero = make(chan struct{})
	}
	zero := c.zero
	c.mu.Unlock()
	if zero != nil {
		<-zero
	}
}

// exchangeLog collects a probe's exchanges.
type exchangeLog struct {
	mu         sync.Mutex
	entries    []logEntry
	unfinished counter
}

type logEntry struct {
	exchange *evidence.Exchange
	lane     lane
}

func (l *exchangeLog) open(x *evidence.Exchange, in lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, logEntry{x, in})
	l.unfinished.Add(1)
}

// close waits for the last exchanges to finish, and returns them all: the seller's
// lane by lane, and then those of each other role.
func (l *exchangeLog) close() []*evidence.Exchange {
	l.mu.Lock()
	entries := slices.Clone(l.entries)
	l.mu.Unlock()
	l.unfinished.wait()
	slices.SortStableFunc(entries, func(a, b logEntry) int {
		return cmp.Or(cmp.Compare(a.exchange.Role, b.exchange.Role), cmp.Compare(a.lane, b.lane))
	})
	exchanges := make([]*evidence.Exchange, len(entries))
	for i, entry := range entries {
		exchanges[i] = entry.exchange
	}
	return exchanges
}
