package command

import (
	"io"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/saved"
	"rungcheck/report"
	"rungcheck/wording"
)

func (a *app) historyCommand() *cli.Command {
	return &cli.Command{
		Name:      "history",
		Usage:     "show the market and each seller's rung over a series of sweeps",
		ArgsUsage: "FOLDER",
		Description: `FOLDER holds sweep folders, which are taken in the order in which they began.
The HTML page has charts of the market, which can be saved, and of the sellers.

Examples:
  rungcheck history sweeps
  rungcheck history sweeps -o history.html
  rungcheck history sweeps --market -o market.csv`,
		Flags: append(
			changesFlags(report.HistoryFormats(), "show every seller in the terminal"),
			writing.toggle("market", "show only how many sellers were on each rung and published each field"),
		),
		Action: a.history,
	}
}

func (a *app) history(c *cli.Context) error {
	dir, err := oneArgument(c, "one folder that holds sweeps")
	if err != nil {
		return err
	}
	out, err := a.changesOutput(c, report.HistoryFormats())
	if err != nil {
		return err
	}
	history, read, err := saved.History(c.Context, dir)
	if err != nil {
		return err
	}
	a.inputs.Add(read...)
	if out.format.Name == "csv" { // which has no place for them
		for _, notice := range history.Notices {
			a.tell("%s", wording.Sentence(notice))
		}
	}
	write := out.format.WriteHistory
	if c.Bool("market") {
		write = out.format.WriteMarket
	}
	return a.write(out.path, func(w io.Writer) error { return write(w, history, out.options) })
}
