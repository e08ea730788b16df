package command

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/recheck"
	"rungcheck/cmd/internal/vet"
	"rungcheck/report"
	"rungcheck/wording"
)

func (a *app) recheckCommand() *cli.Command {
	return &cli.Command{
		Name:      "recheck",
		Usage:     "probe a seller again, and hold it to a signed exhibit",
		ArgsUsage: "EXHIBIT.zip [URL]",
		Description: `Probes the seller with the exhibit's products, brief, brand, account and budget.
Any term that is harsher than it was published at signing, or given in writing,
is a breach. --format email writes the notice to send.

An exhibit may come from anyone, so its own address must be a public one, and is
sent no credentials. To use yours, give the seller's address too.

Exit codes: 1 on a breach or anything worse, 3 if the terms could not be seen,
else 0.

Examples:
  rungcheck recheck signed.zip
  rungcheck recheck signed.zip sales.example --token-env SELLER_TOKEN
  rungcheck recheck signed.zip --format email --evidence today.har`,
		Flags: slices.Concat(
			[]cli.Flag{idFlag()},
			networkFlags(),
			governanceFlags(),
			credentialFlags(""),
			changesFlags(report.RecheckFormats(), "show every product and change in the terminal"),
			[]cli.Flag{
				newAccountFlag(),
				probing.text("protocol", "force the `PROTOCOL`, if the seller has changed it: mcp, a2a or aamp"),
				writing.text("evidence", "save today's exchanges, without secrets, as a HAR `FILE`"),
			},
		),
		Action: a.recheck,
	}
}

func (a *app) recheck(c *cli.Context) error {
	signed, err := a.signedExhibit(c)
	if err != nil {
		return err
	}
	job, err := a.recheckJob(c, signed)
	if err != nil {
		return err
	}
	out, err := a.changesOutput(c, report.RecheckFormats())
	if err != nil {
		return err
	}
	outcome, err := job.Run(c.Context)
	if err != nil {
		return err
	}
	if outcome.Publisher != nil {
		a.tell("%s", outcome.Publisher.AskForOne())
	}
	changes := signed.Compare(outcome.Card)
	a.lower(changes.Result())
	if out.format.Name == "email" { // it is for the seller, so it has none of these
		for _, notice := range changes.Notices {
			a.tell("%s", notice)
		}
	}
	err = a.write(out.path, func(w io.Writer) error { return out.format.WriteRecheck(w, changes, out.options) })
	return both(err, a.saveRecords(out, outcome.Result))
}

// signedExhibit opens the exhibit, which must have the id that was given, if any.
func (a *app) signedExhibit(c *cli.Context) (*recheck.Signed, error) {
	if c.NArg() < 1 || c.NArg() > 2 || isAddress(c.Args().First()) {
		return nil, errors.New("recheck takes an exhibit, and then perhaps the seller's address; " +
			"see rungcheck recheck --help")
	}
	id, err := wantedID(c)
	if err != nil {
		return nil, err
	}
	signed, err := readInput(a, c.Args().First(), recheck.Open)
	if err != nil {
		return nil, err
	}
	if id != "" && signed.ID != id {
		return nil, wording.Errorf("%s has the id %s, so it is not the exhibit that --id names; use the signed one",
			c.Args().First(), signed.ID)
	}
	return signed, nil
}

func (a *app) recheckJob(c *cli.Context, signed *recheck.Signed) (vet.Job, error) {
	request, err := a.request(c)
	if err != nil {
		return vet.Job{}, err
	}
	request.URL = c.Args().Get(1)
	return signed.Job(request)
}
