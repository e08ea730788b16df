package vet

import (
	"context"
	"slices"
	"sync"

	"rungcheck/probe/evidence"
)

// Survey is what came of a few jobs.
type Survey struct {
	Sellers    []Vetted // in the order listed, with a publisher's agents in its place
	Publishers []Publisher
	Problems   []RowProblem
}

// Vetted is a job and its result.
type Vetted struct {
	Job *Job
	Result
}

// Sellers vets a few jobs, or the agents of those that turn out to be publishers. Records
// are large, so the survey holds one only if there is a single seller. Otherwise each is
// given to several, if that is not nil, and then let go. Calls to it do not overlap.
func Sellers(ctx context.Context, jobs []Job, several func(Vetted)) (survey Survey, err error) {
	var mu sync.Mutex
	count, position := len(jobs), map[*Job][2]int{}
	for i := range jobs {
		if err := jobs[i].Check(); err != nil {
			return survey, err
		}
		position[&jobs[i]] = [2]int{i}
	}
	err = Batch{
		Publisher: func(publisher Publisher, _ int) error {
			mu.Lock()
			defer mu.Unlock()
			for i := range publisher.Agents {
				position[&publisher.Agents[i]] = [2]int{position[publisher.Job][0], i}
			}
			count += len(publisher.Agents) - 1
			survey.Publishers = append(survey.Publishers, publisher)
			return nil
		},
		Seller: func(job *Job, record *evidence.Record) error {
			result, err := Evidence(record, job.Options)
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				survey.Problems = append(survey.Problems, RowProblem{job.Listing, err})
				return nil
			}
			if count > 1 {
				if several != nil {
					several(Vetted{job, result})
				}
				result.Record = nil
			}
			survey.Sellers = append(survey.Sellers, Vetted{job, result})
			return nil
		},
	}.Run(ctx, jobs)
	slices.SortFunc(survey.Sellers, func(a, b Vetted) int {
		first, second := position[a.Job], position[b.Job]
		return slices.Compare(first[:], second[:])
	})
	return survey, err
}
