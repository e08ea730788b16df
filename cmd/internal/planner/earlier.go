package planner

import (
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/plan"
	"rungcheck/typed"
)

// lookBack compares a line with earlier checks, the latest first. Each product is compared with
// the last check that saw it, so that a change is not missed across an outage or a short
// catalogue. A check from the last 24 hours does not end the search: running a plan twice
// must not hide what the first run found.
type lookBack struct {
	line    *plan.Line
	options evidence.Options
	written *answers.File
	signed  contract

	hasCompared bool
	isAnchored  bool            // a check from before the last 24 hours has been compared
	unseen      map[string]bool // today's products that no such check saw
}

func newLookBack(line *plan.Line, options evidence.Options, written *answers.File, signed contract) *lookBack {
	look := &lookBack{line: line, options: options, written: written, signed: signed, unseen: map[string]bool{}}
	for _, product := range line.Card.Products {
		look.unseen[product.ID] = true
	}
	return look
}

// compareWithEarlier reads only as far back as some line needs.
func compareWithEarlier(looks []*lookBack, paths []string) {
	for _, path := range paths {
		looks = slices.DeleteFunc(looks, (*lookBack).isDone)
		if len(looks) == 0 {
			return
		}
		record, err := files.Read(path, evidence.ReadHAR)
		if err != nil {
			continue // an older one may still be whole
		}
		for _, look := range looks {
			look.compare(record)
		}
	}
}

func (l *lookBack) isDone() bool { return l.isAnchored && len(l.unseen) == 0 }

func (l *lookBack) compare(record *evidence.Record) {
	// It is scored as today's is, so that only the seller's own changes show.
	before, err := rungs.ScoreDraft(record, l.options, l.written)
	if err != nil || before.Status != rungs.Scored {
		return
	}
	if !l.hasCompared && l.line.Status() != rungs.Scored {
		l.line.Unsettled = l.breachesIn(record, *before)
	}
	l.hasCompared = true
	changes := diff.Scorecards(before, l.line.Card)
	if l.isAnchored {
		changes.Changes = slices.DeleteFunc(changes.Changes, func(change diff.Change) bool {
			return !slices.ContainsFunc(change.Products, func(id string) bool { return l.unseen[id] })
		})
	}
	l.line.AddChanges(changes)
	if l.line.Card.ObservedAt.Sub(before.ObservedAt) < typed.Day {
		return
	}
	l.isAnchored = true
	for _, product := range before.Products {
		delete(l.unseen, product.ID)
	}
}

// breachesIn returns the promises that an earlier check found broken, so that an outage does not hide them.
func (l *lookBack) breachesIn(record *evidence.Record, card rungs.Scorecard) []rungs.Breach {
	then := &plan.Line{Card: &card}
	_ = l.signed.addBreaches(then, record, l.options) // today's scoring reports an exhibit that cannot be used
	return then.Breaches()
}
