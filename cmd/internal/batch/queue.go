package batch

import (
	"cmp"
	"container/heap"

	"rungcheck/cmd/internal/vet"
)

// host is the jobs that wait for one host, and how many of its own are running.
type host struct {
	waiting  []*vet.Job
	running  int
	pauses   int  // that it has asked for, and that are not over
	loopback bool // this computer, which no limit needs to protect
	turn     int  // breaks ties, so that hosts take turns in the order listed
	index    int  // in queue.ready, or notReady
}

const notReady = -1

// queue hands out jobs, each from the host that has the fewest running. A busy or hung
// host therefore never takes a worker that another host could use.
type queue struct {
	perHost int
	hosts   map[string]*host
	ready   hostHeap // the hosts that have a job that may start
	waiting int
	turns   int
}

func newQueue(perHost int) *queue { return &queue{perHost: perHost, hosts: map[string]*host{}} }

func (q *queue) add(job *vet.Job) {
	name, loopback := job.Host()
	h := q.hosts[name]
	if h == nil {
		h = &host{loopback: loopback, turn: q.nextTurn(), index: notReady}
		q.hosts[name] = h
	}
	h.waiting = append(h.waiting, job)
	q.waiting++
	q.reorder(h)
}

// take returns the next job that may start, or nil.
func (q *queue) take() (*vet.Job, *host) {
	if len(q.ready) == 0 {
		return nil, nil
	}
	h := q.ready[0]
	job := h.waiting[0]
	h.waiting = h.waiting[1:]
	h.running++
	h.turn = q.nextTurn()
	q.waiting--
	q.reorder(h)
	return job, h
}

// finish frees the place of one of a host's jobs.
func (q *queue) finish(h *host) {
	h.running--
	q.reorder(h)
}

// pause holds a host's jobs back until resume.
func (q *queue) pause(h *host) {
	h.pauses++
	q.reorder(h)
}

func (q *queue) resume(h *host) {
	h.pauses--
	q.reorder(h)
}

func (q *queue) nextTurn() int {
	q.turns++
	return q.turns
}

// reorder puts a host in its place, after any change to it.
func (q *queue) reorder(h *host) {
	if h.index != notReady {
		heap.Remove(&q.ready, h.index)
	}
	hasRoom := h.pauses == 0 && h.running < q.perHost
	if len(h.waiting) > 0 && (hasRoom || h.loopback) {
		heap.Push(&q.ready, h)
	}
}

// hostHeap implements heap.Interface, with the least busy host first.
type hostHeap []*host

func (s hostHeap) Len() int { return len(s) }

func (s hostHeap) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(s[i].running, s[j].running), cmp.Compare(s[i].turn, s[j].turn)) < 0
}

func (s hostHeap) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].index = i
	s[j].index = j
}

func (s *hostHeap) Push(item any) {
	h := item.(*host)
	h.index = len(*s)
	*s = append(*s, h)
}

func (s *hostHeap) Pop() any {
	last := len(*s) - 1
	h := (*s)[last]
	h.index = notReady
	*s = (*s)[:last]
	return h
}
