package vet

import (
	"cmp"
	"container/heap"
	"strings"

	"rungcheck/probe"
)

// host is the jobs that wait for one host, and how many of its own are running.
type host struct {
	waiting  []*Job
	running  int
	resting  int // the pauses that it has asked for and that are not over
	loopback bool
	turn     int // breaks ties, so that hosts take turns in the order listed
	place    int // in queue.ready, or -1
}

// queue hands out jobs, each from the host that has the fewest running. A busy or hung
// host therefore never takes a worker that another host could use.
type queue struct {
	perHost int
	hosts   map[string]*host
	ready   hostHeap
	waiting int
	turns   int
}

func (q *queue) add(job *Job) {
	name, loopback := hostOf(job.Request.URL)
	h := q.hosts[name]
	if h == nil {
		q.turns++
		h = &host{loopback: loopback, turn: q.turns, place: -1}
		q.hosts[name] = h
	}
	h.waiting = append(h.waiting, job)
	q.waiting++
	q.update(h)
}

// take returns the next job that may start, or nil.
func (q *queue) take() (*Job, *host) {
	if len(q.ready) == 0 {
		return nil, nil
	}
	h := q.ready[0]
	job := h.waiting[0]
	q.waiting, q.turns = q.waiting-1, q.turns+1
	h.waiting, h.running, h.turn = h.waiting[1:], h.running+1, q.turns
	q.update(h)
	return job, h
}

// update puts a host in its place, after any change to it.
func (q *queue) update(h *host) {
	if h.place >= 0 {
		heap.Remove(&q.ready, h.place)
	}
	if len(h.waiting) > 0 && (h.loopback || h.resting == 0 && h.running < q.perHost) {
		heap.Push(&q.ready, h)
	}
}

// hostOf names the machine behind an address. On loopback each port is a host of its own.
func hostOf(address string) (name string, loopback bool) {
	u, err := probe.ParseURL(address)
	if err != nil {
		return "", false
	}
	if probe.IsLoopback(u.Hostname()) {
		return u.Host, true
	}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), false
}

type hostHeap []*host

func (s hostHeap) Len() int { return len(s) }

func (s hostHeap) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(s[i].running, s[j].running), cmp.Compare(s[i].turn, s[j].turn)) < 0
}

func (s hostHeap) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].place, s[j].place = i, j
}

func (s *hostHeap) Push(item any) {
	h := item.(*host)
	h.place, *s = len(*s), append(*s, h)
}

func (s *hostHeap) Pop() any {
	h := (*s)[len(*s)-1]
	h.place, *s = -1, (*s)[:len(*s)-1]
	return h
}
