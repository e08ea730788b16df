package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/report"
	"rungcheck/rungs"
)

func (a *app) rulesCommand() *cli.Command {
	return &cli.Command{
		Name:      "rules",
		Usage:     "explain the rules, with their sources",
		ArgsUsage: "[ID]",
		Description: `Examples:
  rungcheck rules
  rungcheck rules cancellation_policy`,
		Flags:  []cli.Flag{general.text("format", "the `FORMAT`: table, markdown, html or pdf")},
		Action: a.rules,
	}
}

func (a *app) rules(c *cli.Context) error {
	if c.NArg() > 1 {
		return errors.New("rules takes one id, or none for them all")
	}
	format, err := report.ChooseFormat(c.String("format"), "")
	if err != nil {
		return err
	}
	id := ruleID(c.Args().First())
	rule := rungs.FindRule(id)
	if rule == nil && id != "" {
		return fmt.Errorf("there is no rule %q; list them with: rungcheck rules", id)
	}
	return format.WriteRules(a.Stdout, rule, a.reportOptions(c))
}

// ruleID reads an id in any case, with dashes, or as MCP spells readOnlyHint.
func ruleID(typed string) string {
	return strings.NewReplacer("-", "_", "readonlyhint", "read_only_hint").Replace(strings.ToLower(typed))
}
