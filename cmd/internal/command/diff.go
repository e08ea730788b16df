package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/saved"
	"rungcheck/report"
)

func (a *app) diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "show what got worse between two probes or sweeps",
		ArgsUsage: "OLD NEW",
		Description: `Each side is an evidence file, an exhibit, JSON scorecards or a sweep folder.
What got worse is kept apart from what got better, what could not be seen,
products that came and went, and changes in how you measured. NEW is held to
the written terms of OLD, unless it has its own. Prices are not compared.

Exit codes: 1 if anything got worse, 3 if only visibility was lost, else 0.

Examples:
  rungcheck diff signed.zip today.har
  rungcheck diff sweeps/2026-03 sweeps/2026-04 -o changes.html`,
		Flags: append(
			changesFlags(report.DiffFormats(), "show every seller, product and change in the terminal"),
			&cli.BoolFlag{
				Name:               "same-seller",
				Usage:              "compare two files although the seller's address differs",
				DisableDefaultText: true,
			},
		),
		Action: a.diff,
	}
}

// changesFlags say where a diff or a history goes.
func changesFlags(formats []string, verbose string) []cli.Flag {
	return []cli.Flag{
		formatFlag(formats),
		outputFlag("write to this `FILE`; its extension chooses the format"),
		verboseFlag(verbose),
	}
}

// changesOutput reads changesFlags, for a command that has only some of the formats.
func (a *app) changesOutput(c *cli.Context, formats []string) (output, error) {
	format, err := report.ChooseFormat(c.String("format"), outputPath(c))
	if err == nil && slices.Contains(formats, format.Name) {
		return a.output(c)
	}
	asked := cmp.Or(format.Name, c.String("format"), filepath.Ext(outputPath(c)))
	known := strings.Join(formats, ", ")
	return output{}, fmt.Errorf("%s has no format %q; use one of %s", c.Command.Name, asked, known)
}

func (a *app) diff(c *cli.Context) error {
	if c.NArg() != 2 {
		return errors.New("diff takes two files or sweep folders, the earlier first; see rungcheck diff --help")
	}
	if c.Args().Get(0) == "-" && c.Args().Get(1) == "-" {
		return errors.New("only one of OLD and NEW can be standard input")
	}
	out, err := a.changesOutput(c, report.DiffFormats())
	if err != nil {
		return err
	}
	old, err := a.load(c, c.Args().Get(0))
	if err != nil {
		return err
	}
	new, err := a.load(c, c.Args().Get(1))
	if err != nil {
		return err
	}
	changes, err := saved.Compare(old, new, c.Bool("same-seller"))
	if err != nil {
		return err
	}
	a.lower(changes.Result())
	return a.write(out.path, func(w io.Writer) error { return out.format.WriteDiff(w, changes, out.options) })
}

// load reads one side of a diff. The two are read in turn, since a large scorecard takes
// many times the memory of what a diff keeps of it.
func (a *app) load(c *cli.Context, path string) (*saved.Input, error) {
	in, err := saved.Load(c.Context, path, a.Stdin)
	if err != nil {
		return nil, err
	}
	a.inputs.Add(in.Files...)
	return in, nil
}
