package command

import (
	"io"
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/vet"
)

func (a *app) scoreCommand() *cli.Command {
	return &cli.Command{
		Name: "score", Usage: "score saved evidence, offline", ArgsUsage: "FILE.har|FILE.zip",
		Description: `Scores a file from probe --evidence, an exhibit, or a HAR that another tool
recorded. With no scoring flags it gives the very scorecard of the live run.

Examples:
  rungcheck score sales.har
  rungcheck score sales.har --answers answers.yaml --budget 50000
  rungcheck score sales.har -o sales.pdf
  rungcheck score sales.har --exhibit sales.zip`,
		Flags: slices.Concat(scoringFlags(), scorecardFlags(), []cli.Flag{
			&cli.StringFlag{Name: "governance", Usage: "add a recording of your governance agent, from this HAR `FILE`", Category: scoringCategory},
		}),
		Action: func(c *cli.Context) error {
			path, err := oneArgument(c, "one evidence file or exhibit")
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

// readInput reads a file, or standard input for "-".
func readInput[T any](a *app, path string, read func(io.Reader) (T, error)) (T, error) {
	if path == "-" {
		return read(a.Stdin)
	}
	return files.Read(path, read)
}

// scoreFile scores saved evidence with its own options, and any flags over them.
func (a *app) scoreFile(c *cli.Context, path string) (vet.Result, error) {
	stored, err := readInput(a, path, saved.Read)
	if err != nil {
		return vet.Result{}, err
	}
	record := stored.Record
	if c.IsSet("governance") {
		agent, err := readInput(a, c.String("governance"), saved.Read)
		if err != nil {
			return vet.Result{}, err
		}
		record.AddGovernance(agent.Record)
	}
	options, err := scoringOptions(c, stored.Options)
	if err != nil {
		return vet.Result{}, err
	}
	schemas, err := openSchemas(c)
	if err == nil && schemas != nil {
		options.Schemas, err = schemas.Check(c.Context, record)
	}
	if err != nil {
		return vet.Result{}, err
	}
	// Evidence that is saved anew takes the options in, so that it too scores the same.
	// An exhibit's evidence takes in only the drift, which verify accepts from nowhere else.
	recorded := record.Options
	if c.IsSet("evidence") {
		recorded = options
	} else if c.IsSet("exhibit") {
		recorded.Schemas = options.Schemas
	}
	if !reflect.DeepEqual(recorded, record.Options) {
		record.SetOptions(recorded)
	}
	return vet.Evidence(record, options)
}
