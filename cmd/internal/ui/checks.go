package ui

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rungcheck/probe"
	"rungcheck/wording"
)

// stage is how far a line's check has come.
type stage int

const (
	idle stage = iota // it is done, or was never started
	signingIn
	waiting
	reading
	stopped
	failed // it gave no evidence
)

// progress is the state of a line's last check.
type progress struct {
	stage   stage
	Started time.Time
	SignIn  *probe.SignIn   // while signing in
	Why     wording.Message // it failed; a clause
	Agents  []string        // that its address stands for, if it is a publisher's

	run *run
}

// run is the lines that were started together.
type run struct {
	stop context.CancelFunc
	done chan struct{}
}

// IsActive reports whether the check is under way.
func (p progress) IsActive() bool {
	return p.stage == signingIn || p.stage == waiting || p.stage == reading
}

// InWords says how far the check has come, or is empty if there is nothing to say.
func (p progress) InWords() string {
	switch p.stage {
	case signingIn:
		return "Waiting for you to sign in"
	case waiting:
		return "Waiting for its turn"
	case reading:
		return "Reading what it publishes"
	case stopped:
		return "The check was stopped"
	case failed:
		return "It could not be checked"
	}
	return ""
}

// checks holds the progress of each line. It is safe for concurrent use.
type checks struct {
	changes atomic.Int64 // counts them, for the stamp

	mu    sync.Mutex
	lines map[string]progress // by id
}

func (c *checks) of(id string) progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.lines[id]
}

func (c *checks) all() map[string]progress {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.lines)
}

// begin starts a run of those lines that are in none, and returns them. The caller must call end.
func (c *checks) begin(parent context.Context, ids []string) (context.Context, *run, []string) {
	ctx, stop := context.WithCancel(parent)
	started := &run{stop: stop, done: make(chan struct{})}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lines == nil {
		c.lines = map[string]progress{}
	}
	free := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return c.lines[id].IsActive() })
	for _, id := range free {
		c.lines[id] = progress{stage: waiting, Started: time.Now(), run: started}
	}
	c.changes.Add(1)
	return ctx, started, free
}

// update changes the progress of some of a run's lines.
func (c *checks) update(r *run, ids []string, change func(*progress)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		if p := c.lines[id]; p.run == r {
			change(&p)
			c.lines[id] = p
		}
	}
	c.changes.Add(1)
}

// end closes a run. Its unfinished lines have failed for the reason given or, with none, were stopped.
func (c *checks) end(r *run, ids []string, why error) {
	c.update(r, ids, func(p *progress) {
		switch {
		case !p.IsActive():
		case why == nil:
			p.stage = stopped
		default:
			p.fail(why)
		}
		p.SignIn = nil
	})
	r.stop()
	close(r.done)
}

func (p *progress) fail(why error) {
	p.stage = failed
	p.Why = wording.Of(why)
}

// stop ends the run that a line is in, and waits for it.
func (c *checks) stop(id string) {
	if p := c.of(id); p.IsActive() {
		p.run.stop()
		<-p.run.done
	}
}

func (c *checks) stopAll() {
	for id := range c.all() {
		c.stop(id)
	}
}
