package command

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/probe"
	"rungcheck/report"
	"rungcheck/rungs/live"
)

func (a *app) buysCommand() *cli.Command {
	return &cli.Command{
		Name:      "buys",
		Usage:     "list your live buys, and hold the seller to what it advertised",
		ArgsUsage: "URL|FILE.har",
		Description: `Reads your active, paused and pending buys, and changes none. Gives each one's own
rung, what your agent may do to it now, what leaving today costs, and where it is
stricter than advertised, accepted or promised.

Exit codes: 1 if a buy is stricter, 3 if not all could be read, else 0.

Examples:
  rungcheck demo --buys
  rungcheck buys sales.example --token-env SELLER_TOKEN --account acct_1
  rungcheck buys sales.example --token-env SELLER_TOKEN --signed signed.zip
  rungcheck buys sales.example --token-env SELLER_TOKEN --evidence buys.har
  rungcheck buys buys.har -o buys.pdf`,
		Flags:  slices.Concat(liveFlags(), changesFlags(report.BuysFormats(), "show every buy in the terminal")),
		Action: a.buys,
	}
}

func (a *app) buys(c *cli.Context) error {
	if c.NArg() != 1 {
		return errors.New("buys takes one seller's address, or its saved evidence; see rungcheck buys --help")
	}
	return a.reviewBuys(c, c.Args().First())
}

// reviewBuys reads the buys at an address or in a file, and writes what was found.
func (a *app) reviewBuys(c *cli.Context, from string) error {
	source, err := a.liveSource(c, from, func(request *probe.Request) { request.Buys = true })
	if err != nil {
		return err
	}
	out, err := a.changesOutput(c, report.BuysFormats())
	if err != nil {
		return err
	}
	result, err := source.read(c.Context)
	if err != nil {
		return err
	}
	review, err := live.ReviewOf(result.Record, result.Options, source.promises)
	if err != nil {
		return err
	}
	a.lower(review.Result())
	if out.format.Name == "csv" { // its rows cannot say why there are none
		a.tellOfGaps(review)
	}
	err = a.write(out.path, func(w io.Writer) error { return out.format.WriteBuys(w, review, out.options) })
	return both(err, a.saveLiveEvidence(out.evidence, result))
}

func (a *app) tellOfGaps(review *live.Review) {
	if review.Problem != nil {
		a.tell("%s %s", review.Problem.Detail, review.Problem.Next)
	}
	for _, note := range review.Notes {
		a.tell("%s", note)
	}
}
