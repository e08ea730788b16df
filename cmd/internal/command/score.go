package command

import (
	"bufio"
	"io"
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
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

// readEvidence reads an evidence file or an exhibit, with the options that it was scored with.
func readEvidence(file io.Reader) (vet.Result, error) {
	buffered := bufio.NewReader(file)
	if start, _ := buffered.Peek(4); !exhibit.IsArchive(start) {
		record, err := evidence.ReadHAR(buffered)
		if err != nil {
			return vet.Result{}, err
		}
		return vet.Result{Record: record, Options: record.Options}, nil
	}
	opened, err := readExhibit(buffered, exhibit.Open)
	if err != nil {
		return vet.Result{}, err
	}
	return vet.Result{Record: opened.Record, Options: opened.Options}, nil
}

// scoreFile scores saved evidence with its own options, and any flags over them.
func (a *app) scoreFile(c *cli.Context, path string) (vet.Result, error) {
	saved, err := readInput(a, path, readEvidence)
	if err != nil {
		return vet.Result{}, err
	}
	record := saved.Record
	if c.IsSet("governance") {
		agent, err := readInput(a, c.String("governance"), readEvidence)
		if err != nil {
			return vet.Result{}, err
		}
		record.AddGovernance(agent.Record)
	}
	options, err := scoringOptions(c, saved.Options)
	if err != nil {
		return vet.Result{}, err
	}
	// Evidence that is saved anew takes the options in, so that it too scores the same.
	if c.IsSet("evidence") && !reflect.DeepEqual(options, record.Options) {
		record.SetOptions(options)
	}
	return vet.Evidence(record, options)
}
