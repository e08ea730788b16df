package command

import (
	"errors"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

const scoringCategory = "Scoring"

func minRungFlag() cli.Flag {
	return &cli.IntFlag{Name: "min-rung", Usage: "exit 0 only if this `RUNG` (1 to 5) is verified", Category: scoringCategory, DefaultText: "none"}
}

func scoringFlags() []cli.Flag {
	days := func(name, usage string, value int) cli.Flag {
		return &cli.IntFlag{Name: name, Usage: usage, Value: value, Category: scoringCategory}
	}
	return []cli.Flag{
		minRungFlag(),
		schemasFlag(),
		&cli.StringSliceFlag{Name: "product", Usage: "score only the product with this `ID`; repeat for more", Category: scoringCategory},
		&cli.StringFlag{Name: "release", Usage: "measure against this AdCP `RELEASE`: 2.5, 3.0, 3.1 or 3.2", Category: scoringCategory},
		&cli.StringFlag{Name: "answers", Usage: "add the seller's written answers from this `FILE`", Category: scoringCategory},
		&cli.StringFlag{Name: "budget", Usage: "price the undo for a buy of this `AMOUNT`, such as 50000 or '50,000 USD'", Category: scoringCategory},
		days("flight-days", "the `DAYS` that the buy runs", rungs.DefaultFlightDays),
		days("elapsed-days", "the `DAYS` gone by when the mistake is made", rungs.DefaultElapsedDays),
		days("unnoticed-days", "the `DAYS` until someone notices it", rungs.DefaultUnnoticedDays),
	}
}

func minRung(c *cli.Context) (rungs.Rung, error) {
	rung := rungs.Rung(c.Int("min-rung"))
	if c.IsSet("min-rung") && (rung < 1 || rung > rungs.Top) {
		return 0, errors.New("--min-rung takes a rung from 1 to 5")
	}
	return rung, nil
}

// scoringOptions lays the flags that were given over earlier options, such as a record's own.
func scoringOptions(c *cli.Context, options evidence.Options) (_ evidence.Options, err error) {
	if _, err := minRung(c); err != nil {
		return options, err
	}
	if c.IsSet("product") {
		options.Products = c.StringSlice("product")
	}
	if c.IsSet("release") {
		options.Release = c.String("release")
	}
	if c.IsSet("answers") {
		if options.Answers, err = vet.ReadAnswers(c.String("answers")); err != nil {
			return options, err
		}
	}
	if options.Budget, err = budget(c, options.Budget); err != nil {
		return options, err
	}
	return options, rungs.CheckOptions(options)
}

func budget(c *cli.Context, earlier *evidence.Budget) (*evidence.Budget, error) {
	var b evidence.Budget
	if earlier != nil {
		b = *earlier
	}
	if c.IsSet("budget") {
		given, err := rungs.NewBudget(c.String("budget"))
		if err != nil {
			return nil, err
		}
		if b.Amount, b.Currency = given.Amount, given.Currency; earlier == nil {
			b = *given
		}
	}
	for name, days := range map[string]*int{"flight-days": &b.FlightDays, "elapsed-days": &b.ElapsedDays, "unnoticed-days": &b.UnnoticedDays} {
		if c.IsSet(name) {
			*days = c.Int(name)
		}
		if c.IsSet(name) && b.Amount == "" {
			return nil, errors.New("the flight's days price the undo of a buy; give its size with --budget too")
		}
	}
	if b.Amount == "" {
		return nil, nil
	}
	return &b, nil
}
