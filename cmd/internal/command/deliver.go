package command

import (
	"io"
	"strings"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/scored"
	"rungcheck/report"
	"rungcheck/rungs"
)

// deliver writes one seller's scorecard, evidence and exhibit, and sets the exit code.
// One file that fails does not cost the others.
func (a *app) deliver(out output, result scored.Result) error {
	err := a.write(out.path, func(w io.Writer) error { return out.writeDocument(w, result) })
	a.judge(result.Card, out.minRung)
	return both(err, a.saveRecords(out, result)) // last, so that an exhibit can free the buyer's own scorecard
}

// deliverComparison writes the ranking of several sellers, and sets the exit code.
func (a *app) deliverComparison(out output, cards []*rungs.Scorecard) error {
	err := a.write(out.path, func(w io.Writer) error { return out.format.WriteComparison(w, cards, out.options) })
	for _, card := range cards {
		a.judge(card, out.minRung)
	}
	return err
}

// writeDocument writes the scorecard or, where parties are named, the schedule for them to sign.
func (out output) writeDocument(w io.Writer, result scored.Result) error {
	if out.parties == (report.Parties{}) || !out.format.HasSchedule() {
		return out.format.Write(w, result.Card, out.options)
	}
	result.Parties = out.parties.Or(result.Parties)
	return exhibit.WriteSchedule(w, result, out.format, out.options)
}

// saveRecords writes a result's evidence and exhibit, if they are wanted.
func (a *app) saveRecords(out output, result scored.Result) error {
	return both(a.saveEvidence(out.evidence, result), a.saveExhibit(out, result))
}

func (a *app) saveEvidence(path string, result scored.Result) error {
	if path == "" {
		return nil
	}
	if err := a.writeFile(target{path, evidenceFile}, result.Record.WriteHAR); err != nil {
		return err
	}
	a.tellOfPrivate(path, result, "your answers file, with any plan in it")
	return nil
}

func (a *app) saveExhibit(out output, result scored.Result) error {
	if out.exhibit == "" {
		return nil
	}
	sellersCopy, err := exhibit.SellersCopy(result)
	if err != nil {
		return err
	}
	sellersCopy.Parties = out.parties.Or(sellersCopy.Parties)
	var id exhibit.ID
	err = a.writeFile(target{out.exhibit, exhibitFile}, func(w io.Writer) (err error) {
		id, err = exhibit.Write(w, sellersCopy, out.options)
		return err
	})
	if err != nil {
		return err
	}
	a.tellOfPrivate(out.exhibit, sellersCopy, "the written terms (without your plan, notes or comments)")
	a.tell("its id is %s", id)
	a.tell("for the insertion order: %s", id.Clause())
	return nil
}

// tellOfPrivate says what a file that may go to the seller holds of the buyer's own.
func (a *app) tellOfPrivate(path string, result scored.Result, ofAnswers string) {
	if !result.Card.SeenAs.Anonymous && result.Card.Status == rungs.Scored {
		a.tell("%s holds the prices and accounts seen with your credentials; share it with care", path)
	}
	var private []string
	if result.Options.Budget != nil {
		private = append(private, "your budget")
	}
	if result.Options.Answers != "" {
		private = append(private, ofAnswers)
	}
	if len(private) > 0 {
		a.tell("%s holds %s; a seller who gets it will see that", path, strings.Join(private, " and "))
	}
}

// judge folds a scorecard into the exit code, and says why if the card itself does not.
func (a *app) judge(card *rungs.Scorecard, minRung rungs.Rung) {
	result, why := card.Clears(minRung)
	a.lower(result)
	switch {
	case result == rungs.Passed:
	case minRung != 0 && result == rungs.Failed:
		a.tell("--min-rung %d fails for %s: %s", minRung, card.Target, why)
	case minRung != 0:
		a.tell("--min-rung %d is inconclusive for %s: %s", minRung, card.Target, why)
	case card.Status == rungs.Scored:
		a.tell("inconclusive for %s: %s", card.Target, why)
	}
}
