package command

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/drift"
	"rungcheck/wording"
)

func (a *app) scoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "score saved evidence, or compare several files, offline",
		ArgsUsage: "FILE.har|FILE.zip...",
		Description: `Scores a file from probe --evidence, an exhibit, or a HAR that another tool
recorded. With no scoring flags it gives the very scorecard of the live run.
Several files give one ranked table, each with the buy and answers saved in it.

Examples:
  rungcheck score sales.har
  rungcheck score sales.har --answers answers.yaml --budget 50000
  rungcheck score sales.har -o sales.pdf
  rungcheck score sales.har --exhibit sales.zip
  rungcheck score north.har south.har east.zip -o shortlist.html`,
		Flags: slices.Concat(sellerScoringFlags(), scorecardFlags(), []cli.Flag{
			scoring.text("governance", "add a recording of your governance agent, from this HAR `FILE`"),
		}),
		Action: a.score,
	}
}

func (a *app) score(c *cli.Context) error {
	paths := c.Args().Slice()
	if len(paths) == 0 {
		return errors.New("score takes one or more evidence files or exhibits; see rungcheck score --help")
	}
	schemas, err := a.schemas(c)
	if err != nil {
		return err
	}
	if len(paths) > 1 {
		return a.compareFiles(c, paths, schemas)
	}
	result, err := a.scoreFile(c, paths[0], schemas)
	if err != nil {
		return err
	}
	out, err := a.output(c)
	if err != nil {
		return err
	}
	return a.deliver(out, result)
}

// compareFiles ranks the sellers of several files, holding the evidence of one at a time.
// As in a list, a file that cannot be scored is reported and the rest are compared.
func (a *app) compareFiles(c *cli.Context, paths []string, schemas *drift.Bundle) error {
	out, err := a.filesOutput(c, paths)
	if err != nil {
		return err
	}
	var cards []*rungs.Scorecard
	var unsaved error
	for _, path := range paths {
		result, err := a.scoreFile(c, path, schemas)
		if c.Err() != nil {
			return c.Err()
		}
		if err != nil {
			a.leaveOut(path, err)
			continue
		}
		cards = append(cards, result.Card)
		unsaved = both(unsaved, a.saveRecords(out.forSeller(stem(path)), result))
	}
	if len(cards) == 0 {
		return errors.New("no file was scored")
	}
	return both(a.deliverComparison(out, cards), unsaved)
}

func (a *app) leaveOut(path string, err error) {
	if _, namesFile := errors.AsType[*files.ReadError](err); !namesFile {
		err = wording.Errorf("%s: %s", path, err)
	}
	a.tell("left out of the comparison: %s", err)
	a.lower(rungs.Inconclusive)
}

// filesOutput makes the checks for a comparison of files.
func (a *app) filesOutput(c *cli.Context, paths []string) (output, error) {
	switch {
	case len(paths) > maxCompared:
		return output{}, errTooManyCompared
	case slices.Contains(paths, "-") || c.String("governance") == "-":
		return output{}, errors.New("a comparison reads files, and not standard input; save that to a file first")
	case c.IsSet("answers"):
		return output{}, wording.Errorf("%s; save it into that seller's evidence first: "+
			"rungcheck score FILE.har --answers FILE --evidence NEW.har", roster.PersonalAnswers.Rule())
	}
	// A mistake in the flags must not be taken for the fault of each file.
	given, err := a.optionFlags(c, evidence.Options{})
	if err := cmp.Or(err, rungs.CheckOptions(evidence.Options{Release: given.Release})); err != nil {
		return output{}, err
	}
	a.inputs.Add(paths...)
	a.inputs.Add(c.String("governance"))
	out, err := a.output(c)
	if err != nil {
		return out, err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = stem(path)
	}
	return out, a.checkForSellers(out, names)
}

// stem returns a file's name without its folder and extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// scoreFile scores saved evidence with its own options, and any flags over them.
func (a *app) scoreFile(c *cli.Context, path string, schemas *drift.Bundle) (scored.Result, error) {
	stored, err := readInput(a, path, saved.Read)
	if err != nil {
		return scored.Result{}, err
	}
	record := stored.Record
	if c.IsSet("governance") {
		agent, err := readInput(a, c.String("governance"), saved.Read)
		if err != nil {
			return scored.Result{}, err
		}
		record.AddGovernance(agent.Record)
	}
	options, err := a.scoringOptions(c, stored.Options)
	if err != nil {
		return scored.Result{}, err
	}
	if schemas != nil {
		options.Schemas, err = schemas.Check(c.Context, record)
		if err != nil {
			return scored.Result{}, err
		}
	}
	// New evidence takes the options in, so that it too scores the same. Unchanged evidence keeps its digest.
	if c.IsSet("evidence") && !reflect.DeepEqual(options, record.Options) {
		record.SetOptions(options)
	}
	result, err := scored.From(record, options)
	result.Parties = stored.Parties
	return result, err
}
