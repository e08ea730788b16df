package command

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/roster"
	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/drift"
	"rungcheck/wording"
)

// scoringFlags are those that may apply to any number of sellers.
func scoringFlags() []cli.Flag {
	minRung := scoring.number("min-rung", "exit 0 only if this `RUNG` (1 to 5) is verified", 0)
	minRung.DefaultText = "none"
	return []cli.Flag{
		minRung,
		scoring.text("schemas", "also validate replies in full, against the official schemas in this `FOLDER`"),
		scoring.text("release", "measure against this AdCP `RELEASE`: "+strings.Join(adcp.LineNames(), ", ")),
		scoring.text("budget", "price the undo for a buy of this `AMOUNT`, such as 50000 or '50,000 USD'"),
		scoring.number("flight-days", "the `DAYS` that the buy runs", rungs.DefaultFlightDays),
		scoring.number("elapsed-days", "the `DAYS` gone by when the mistake is made", rungs.DefaultElapsedDays),
		scoring.number("unnoticed-days", "the `DAYS` until someone notices it", rungs.DefaultUnnoticedDays),
	}
}

// sellerScoringFlags are scoringFlags, and those that are about a particular seller.
func sellerScoringFlags() []cli.Flag {
	return append(scoringFlags(),
		scoring.texts("product", "score only the product with this `ID`; repeat for more"),
		scoring.text("answers", "add the seller's written answers from this `FILE`"),
	)
}

// minRung returns 0 if none was asked for.
func minRung(c *cli.Context) (rungs.Rung, error) {
	rung := rungs.Rung(c.Int("min-rung"))
	if c.IsSet("min-rung") && (rung < 1 || rung > rungs.Top) {
		return 0, errors.New("--min-rung takes a rung from 1 to 5")
	}
	return rung, nil
}

// scoringOptions lays the flags that were given over earlier options, such as a record's own.
func (a *app) scoringOptions(c *cli.Context, earlier evidence.Options) (evidence.Options, error) {
	options, err := a.optionFlags(c, earlier)
	if err != nil {
		return options, err
	}
	if options.Budget != nil && options.Budget.Amount == "" {
		return options, errDaysWithoutBudget
	}
	return options, rungs.CheckOptions(options)
}

var errDaysWithoutBudget = errors.New("the flight's days price the undo of a buy; give its size with --budget too")

// optionFlags is scoringOptions before any check. The budget may have days and no amount.
func (a *app) optionFlags(c *cli.Context, options evidence.Options) (_ evidence.Options, err error) {
	if c.IsSet("product") {
		options.Products = c.StringSlice("product")
	}
	if c.IsSet("release") {
		options.Release = c.String("release")
	}
	if c.IsSet("answers") {
		options.Answers, err = roster.ReadAnswers(&a.inputs, c.String("answers"))
		if err != nil {
			return options, err
		}
	}
	options.Budget, err = budgetFlags(c, options.Budget)
	return options, err
}

func budgetFlags(c *cli.Context, earlier *evidence.Budget) (*evidence.Budget, error) {
	if !c.IsSet("budget") && !c.IsSet("flight-days") && !c.IsSet("elapsed-days") && !c.IsSet("unnoticed-days") {
		return earlier, nil
	}
	budget := roster.DefaultFlight()
	if earlier != nil {
		budget = *earlier
	}
	if c.IsSet("budget") {
		given, err := rungs.NewBudget(c.String("budget"))
		if err != nil {
			return nil, err
		}
		budget.Amount = given.Amount
		budget.Currency = given.Currency
	}
	if c.IsSet("flight-days") {
		budget.FlightDays = c.Int("flight-days")
	}
	if c.IsSet("elapsed-days") {
		budget.ElapsedDays = c.Int("elapsed-days")
	}
	if c.IsSet("unnoticed-days") {
		budget.UnnoticedDays = c.Int("unnoticed-days")
	}
	return &budget, nil
}

// schemas returns the bundle that --schemas names, or nil.
func (a *app) schemas(c *cli.Context) (*drift.Bundle, error) {
	if !c.IsSet("schemas") {
		return nil, nil
	}
	bundle, err := drift.Open(a.inputs.Folder(c.String("schemas")))
	if err != nil {
		return nil, wording.Errorf("cannot use --schemas %s: %s", c.String("schemas"), err)
	}
	return bundle, nil
}
