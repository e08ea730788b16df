package sweep

import (
	"errors"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

// Outcome is what a sweep has found, in this run and earlier ones.
type Outcome struct {
	report.Sweep
	// Results counts the sellers that clear the plan's MinRung, and those that do not.
	Results map[rungs.Result]int
	// Problems are the rows and publishers' entries that gave no scorecard, in the order found.
	Problems []error
}

// tally builds a sweep's outcome.
type tally struct {
	Outcome
	gaps    diff.Gaps
	minRung rungs.Rung
}

// newTally starts with what is known before any seller is probed.
func newTally(plan Plan) tally {
	source := plan.Source
	t := tally{minRung: plan.MinRung}
	t.Results = map[rungs.Result]int{}
	t.Duplicates = source.Duplicates
	t.Others = source.Others
	t.IgnoredColumns = source.IgnoredColumns
	for _, agent := range source.Governance {
		listed := report.GovernanceAgent{Name: vet.ListedName(agent), URL: redact.URL(agent.URL)}
		t.Governance = append(t.Governance, listed)
	}
	for _, problem := range source.Problems {
		t.addBadRow(problem)
		if problem.Line > 0 {
			t.gaps.UnreadRows++
		} else {
			t.gaps.UnreadRecords++
		}
	}
	for _, problem := range plan.Unusable {
		t.addUnusable(problem)
	}
	return t
}

func (t *tally) addSeller(card *rungs.Scorecard) {
	t.Add(card)
	result, _ := card.Clears(t.minRung)
	t.Results[result]++
}

func (t *tally) addPublisher(publisher publisherEntry) {
	t.Publishers++
	for _, problem := range publisher.Problems {
		t.PublisherProblems = append(t.PublisherProblems, problem)
		t.Problems = append(t.Problems, errors.New(problem))
	}
	if len(publisher.Problems) > 0 {
		t.gaps.Publishers = append(t.gaps.Publishers, publisher.Domain)
	}
}

func (t *tally) addUnusable(problem vet.Problem) {
	t.addBadRow(problem)
	t.gaps.Targets = append(t.gaps.Targets, redact.URL(problem.Listing.URL))
}

func (t *tally) addBadRow(problem error) {
	t.BadRows = append(t.BadRows, problem.Error())
	t.Problems = append(t.Problems, problem)
}
