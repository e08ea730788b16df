package command

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/rungs"
)

// maxCompared is the most sellers in one comparison, which holds them all in memory.
const maxCompared = 500

var errTooManyCompared = fmt.Errorf("a comparison holds at most %d sellers; for more, use rungcheck sweep", maxCompared)

// shortlist is the sellers that one command names.
type shortlist struct {
	jobs     []vet.Job
	problems []error // one for each that cannot be probed
	several  bool    // more than one was named, or a list
}

func (s shortlist) fileNames() []string {
	names := make([]string, len(s.jobs))
	for i, job := range s.jobs {
		names[i] = job.FileName()
	}
	return names
}

// probeShortlist vets the sellers, and writes the scorecard of one or the comparison of several.
func (a *app) probeShortlist(c *cli.Context, sellers shortlist) error {
	out, err := a.shortlistOutput(c, sellers)
	if err != nil {
		return err
	}
	var unsaved error
	saveRecords := func(outcome vet.Outcome) {
		own := out.forSeller(outcome.Job.FileName())
		if !sellers.several && outcome.Job.Given().Key() == outcome.Job.Key() {
			own = out // the one seller that was typed, and not a publisher's agent
		}
		if outcome.Card == nil {
			unsaved = cmp.Or(unsaved, a.saveWithoutAnswers(own.evidence, outcome.Result))
			return
		}
		outcome.Parties.Seller = vet.ListedName(outcome.Job.Listing)
		unsaved = cmp.Or(unsaved, a.saveRecords(own, outcome.Result))
	}
	survey, err := batch.Collect(c.Context, sellers.jobs, saveRecords)
	if err != nil {
		return err
	}
	if !sellers.several && len(survey.Publishers) == 0 && len(survey.Problems) > 0 {
		return both(survey.Problems[0].Err, unsaved)
	}
	a.tellOfSurvey(survey, out.minRung != 0)
	if len(sellers.problems) > 0 || len(survey.Problems) > 0 {
		a.lower(rungs.Inconclusive)
	}
	if len(survey.Sellers) == 0 {
		return both(errors.New("no seller was scored"), unsaved)
	}
	// A survey of just one seller still holds its evidence.
	if only := survey.Sellers[0]; only.Record != nil {
		if !sellers.several {
			return a.deliver(out, only.Result)
		}
		saveRecords(only)
	}
	return both(a.deliverComparison(out, comparedCards(survey, out)), unsaved)
}

// saveWithoutAnswers keeps the evidence of a probe whose answers were refused. It leaves them
// out, since answers inside evidence count as accepted.
func (a *app) saveWithoutAnswers(path string, refused scored.Result) error {
	if path == "" {
		return nil
	}
	options := refused.Record.Options
	options.Answers = ""
	refused.Record.SetOptions(options)
	result, err := scored.From(refused.Record, options)
	if err != nil {
		return err
	}
	if err := a.saveEvidence(path, result); err != nil {
		return err
	}
	a.tell("%s is without the answers; correct them, and add them with rungcheck score and --answers", path)
	return nil
}

// shortlistOutput makes the last checks before any seller is asked.
func (a *app) shortlistOutput(c *cli.Context, sellers shortlist) (output, error) {
	out, err := a.output(c)
	if err != nil {
		return out, err
	}
	a.tellEach(sellers.problems)
	switch {
	case len(sellers.jobs) == 0:
		return out, errors.New("there is no seller that can be probed")
	case len(sellers.jobs) > maxCompared:
		return out, errTooManyCompared
	case sellers.several:
		return out, a.checkForSellers(out, sellers.fileNames())
	default:
		return out, nil
	}
}

// comparedCards gives sellers the names in their list, except in JSON, which stays what the evidence gives.
func comparedCards(survey batch.Survey, out output) []*rungs.Scorecard {
	cards := make([]*rungs.Scorecard, len(survey.Sellers))
	for i, outcome := range survey.Sellers {
		if out.format.Name == "json" {
			cards[i] = outcome.Card
		} else {
			cards[i] = outcome.NamedCard()
		}
	}
	return cards
}

// tellOfSurvey reports what the scorecards do not. Where a rung is required, an agent
// that a publisher's files may have hidden makes the result inconclusive.
func (a *app) tellOfSurvey(survey batch.Survey, rungRequired bool) {
	for _, publisher := range survey.Publishers {
		a.tell("%s", publisher.Summary())
		a.tellEach(publisher.Problems)
		if len(publisher.Problems) > 0 && rungRequired {
			a.lower(rungs.Inconclusive)
		}
	}
	for _, outcome := range survey.Sellers {
		if !outcome.Note.IsZero() {
			a.tell("%s: %s", outcome.Card.Target, outcome.Note)
		}
	}
	for _, problem := range survey.Problems {
		a.tell("%s", problem)
	}
}
