package command

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

const maxColumnsShownBytes = 400

// listDefaults reads the flags that apply to every row of a seller list.
func (a *app) listDefaults(c *cli.Context, request probe.Request) (defaults roster.Defaults, err error) {
	defaults = roster.Defaults{Request: request, Store: a.secrets()}
	defaults.Options, err = a.optionFlags(c, evidence.Options{})
	if err != nil {
		return defaults, err
	}
	defaults.Schemas, err = a.schemas(c)
	if err != nil {
		return defaults, err
	}
	return defaults, defaults.Check()
}

// checkDaysAreUsed refuses a flight's days if neither the flags nor any row gives a budget.
func checkDaysAreUsed(defaults roster.Defaults, rows []roster.Row) error {
	budget := defaults.Options.Budget
	hasBudget := func(row roster.Row) bool { return row.Buy.Budget.Valid }
	if budget != nil && budget.Amount == "" && !slices.ContainsFunc(rows, hasBudget) {
		return errDaysWithoutBudget
	}
	return nil
}

func (a *app) sources() roster.Sources { return roster.Sources{Inputs: &a.inputs, Stdin: a.Stdin} }

// listProblems returns the rows that could not be read, and then those that cannot be probed.
func listProblems(source roster.Source, unusable []vet.Problem) []error {
	var problems []error
	for _, problem := range source.Problems {
		problems = append(problems, problem)
	}
	for _, problem := range unusable {
		problems = append(problems, problem)
	}
	return problems
}

func (a *app) tellOfIgnoredColumns(source roster.Source) {
	if len(source.IgnoredColumns) > 0 {
		columns := strings.Join(source.IgnoredColumns, ", ")
		a.tell("these columns are not used: %s", wording.Clip(columns, maxColumnsShownBytes))
	}
}

func (a *app) tellEach(problems []error) {
	for _, problem := range problems {
		a.tell("%s", problem)
	}
}
