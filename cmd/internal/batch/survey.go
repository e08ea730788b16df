package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"rungcheck/cmd/internal/vet"
)

// Survey is what came of a few jobs.
type Survey struct {
	Sellers    []vet.Outcome // in the order listed, with a publisher's agents in its place
	Publishers []vet.Publisher
	Problems   []vet.Problem
}

// position is a job's place in the list, and then among its publisher's agents.
type position struct{ listed, agent int }

// Collect vets a few jobs and returns all their outcomes. Evidence is large, so the survey
// holds it only if there is a single seller. Otherwise each outcome is given to keep, if
// that is not nil, and its evidence is then let go. So is each that has evidence and, since
// its answers were refused, no scorecard. Calls to keep do not overlap.
func Collect(ctx context.Context, jobs []vet.Job, keep func(vet.Outcome)) (Survey, error) {
	c := &collector{keep: keep, sellers: len(jobs), positions: map[string]position{}}
	for i, job := range jobs {
		c.positions[job.Key()] = position{listed: i}
	}
	err := Batch{
		Seller:    c.addSeller,
		Publisher: c.addPublisher,
		Unusable:  c.addProblem,
		Unscored:  c.keepUnscored,
	}.Run(ctx, jobs)
	slices.SortFunc(c.survey.Sellers, func(a, b vet.Outcome) int {
		first := c.positions[a.Job.Key()]
		second := c.positions[b.Job.Key()]
		return cmp.Or(cmp.Compare(first.listed, second.listed), cmp.Compare(first.agent, second.agent))
	})
	return c.survey, err
}

type collector struct {
	keep func(vet.Outcome)

	mu        sync.Mutex
	survey    Survey
	sellers   int                 // how many there are, as far as is known
	positions map[string]position // by key
}

func (c *collector) addSeller(outcome vet.Outcome) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sellers > 1 {
		if c.keep != nil {
			c.keep(outcome)
		}
		outcome.Record = nil
	}
	c.survey.Sellers = append(c.survey.Sellers, outcome)
	return nil
}

func (c *collector) keepUnscored(outcome vet.Outcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keep != nil {
		c.keep(outcome)
	}
}

func (c *collector) addPublisher(publisher vet.Publisher, _ int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	listed := c.positions[publisher.Job.Key()].listed
	for i, agent := range publisher.Agents {
		if _, known := c.positions[agent.Key()]; !known {
			c.positions[agent.Key()] = position{listed: listed, agent: i}
		}
	}
	c.sellers += len(publisher.Agents) - 1
	c.survey.Publishers = append(c.survey.Publishers, publisher)
	return nil
}

func (c *collector) addProblem(job vet.Job, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.survey.Problems = append(c.survey.Problems, vet.Problem{Listing: job.Listing, Err: err})
}
