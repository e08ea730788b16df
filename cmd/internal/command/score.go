package command

import (
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
)

func (a *app) scoreCommand() *cli.Command {
	return &cli.Command{
		Name: "score", Usage: "score saved evidence, offline", ArgsUsage: "FILE.har",
		Description: `Scores a file from probe --evidence, or a HAR that another tool recorded. With no
scoring flags it gives the very scorecard of the live run.

Examples:
  rungcheck score sales.har
  rungcheck score sales.har --answers answers.yaml --budget 50000
  rungcheck score sales.har --format json`,
		Flags: slices.Concat(scoringFlags(), scorecardFlags(), []cli.Flag{
			&cli.StringFlag{Name: "governance", Usage: "add a recording of your governance agent, from this HAR `FILE`", Category: scoringCategory},
		}),
		Action: func(c *cli.Context) error {
			path, err := oneArgument(c, "one evidence file")
			if err != nil {
				return err
			}
			out, err := a.output(c, path, c.String("governance"))
			if err != nil {
				return err
			}
			result, err := a.scoreFile(c, path)
			if err != nil {
				return err
			}
			return a.deliver(out, result)
		},
	}
}

// readEvidence reads an evidence file, or standard input for "-".
func (a *app) readEvidence(path string) (*evidence.Record, error) {
	if path == "-" {
		return evidence.ReadHAR(a.Stdin)
	}
	return files.Read(path, evidence.ReadHAR)
}

// scoreFile scores saved evidence with its own options, and any flags over them.
func (a *app) scoreFile(c *cli.Context, path string) (vet.Result, error) {
	record, err := a.readEvidence(path)
	if err != nil {
		return vet.Result{}, err
	}
	if c.IsSet("governance") {
		agent, err := a.readEvidence(c.String("governance"))
		if err != nil {
			return vet.Result{}, err
		}
		record.AddGovernance(agent)
	}
	options, err := scoringOptions(c, record.Options)
	if err != nil {
		return vet.Result{}, err
	}
	// Evidence that is saved anew takes the options in, so that it too scores the same.
	if c.IsSet("evidence") && !reflect.DeepEqual(options, record.Options) {
		record.SetOptions(options)
	}
	return vet.Evidence(record, options)
}
