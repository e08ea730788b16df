package wire

import (
	"cmp"
	"slices"
	"sync"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
)

// Log collects the exchanges of all the wires of one probe. The zero value is ready.
type Log struct {
	// Redactor must know each secret before it is first sent.
	Redactor redact.Redactor

	mu         sync.Mutex
	entries    []logEntry
	unfinished counter
}

type logEntry struct {
	exchange *evidence.Exchange
	lane     Lane
}

func (l *Log) open(x *evidence.Exchange, lane Lane) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, logEntry{exchange: x, lane: lane})
	l.unfinished.add()
}

// Take waits for the last exchanges to finish, and hands over those since it was last
// called: the seller's lane by lane, and then those of each other role.
func (l *Log) Take() []*evidence.Exchange {
	l.mu.Lock()
	entries := l.entries
	l.entries = nil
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

// counter is like a sync.WaitGroup, but may be added to while it is waited for, as
// happens when mcp-go answers a ping from a goroutine of its own.
type counter struct {
	mu   sync.Mutex
	n    int
	zero chan struct{} // made by a waiter, and closed when n comes down to 0
}

func (c *counter) add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n++
}

func (c *counter) done() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n--
	if c.n == 0 && c.zero != nil {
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
