package command

import (
	"io"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/saved"
	"rungcheck/report"
)

func (a *app) historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Usage: "show each seller's rung over a series of sweeps", ArgsUsage: "FOLDER",
		Description: `FOLDER holds sweep folders, which are taken in the order in which they began.
The HTML page has a chart for each seller.

Examples:
  rungcheck history sweeps
  rungcheck history sweeps -o history.html`,
		Flags: changesFlags(report.HistoryFormats(), "show every seller"),
		Action: func(c *cli.Context) error {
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
					a.tell("%s", notice)
				}
			}
			return a.write(out.path, func(w io.Writer) error { return out.format.WriteHistory(w, history, out.options) })
		},
	}
}
