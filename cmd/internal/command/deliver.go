package command

import (
	"io"
	"strings"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/scored"
	"rungcheck/rungs"
)

// deliver writes one seller's scorecard, evidence and exhibit, and sets the exit code.
// One file that fails does not cost the others.
func (a *app) deliver(out output, result scored.Result) error {
	err := a.write(out.path, func(w io.Writer) error { return out.format.Write(w, result.Card, out.options) })
	err = both(err, a.saveRecords(out, result))
	a.judge(result.Card, out.minRung)
	return err
}

// deliverComparison writes the ranking of several sellers, and sets the exit code.
func (a *app) deliverComparison(out output, cards []*rungs.Scorecard) error {
	err := a.write(out.path, func(w io.Writer) error { return out.format.WriteComparison(w, cards, out.options) })
	for _, card := range cards {
		a.judge(card, out.minRung)
	}
	return err
}

// saveRecords writes a result's evidence and exhibit, if they are wanted.
func (a *app) saveRecords(out output, result scored.Result) error {
	writeExhibit := func(w io.Writer) error { return exhibit.Write(w, result, out.options.Font) }
	return both(
		a.saveRecord(target{out.evidence, evidenceFile}, result, result.Record.WriteHAR),
		a.saveRecord(target{out.exhibit, exhibitFile}, result, writeExhibit),
	)
}

// saveRecord writes a file that may go to the seller, and says what it holds of the buyer's own.
func (a *app) saveRecord(to target, result scored.Result, write func(io.Writer) error) error {
	if to.path == "" {
		return nil
	}
	if err := a.writeFile(to, write); err != nil {
		return err
	}
	if !result.Card.SeenAs.Anonymous && result.Card.Status == rungs.Scored {
		a.tell("%s holds the prices and accounts seen with your credentials; share it with care", to.path)
	}
	var private []string
	if result.Options.Budget != nil {
		private = append(private, "your budget")
	}
	if result.Options.Answers != "" {
		private = append(private, "your answers file, with any plan in it")
	}
	if len(private) > 0 {
		a.tell("%s holds %s; a seller who gets it will see that", to.path, strings.Join(private, " and "))
	}
	return nil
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
