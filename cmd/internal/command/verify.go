package command

import (
	"io"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/report"
	"rungcheck/wording"
)

func (a *app) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check that an exhibit is intact, and is the one in the contract",
		ArgsUsage: "FILE.zip",
		Description: `Checks the exhibit's digests and its id, and that its facts follow from its
evidence. Nothing is unpacked, and no seller is asked. With --id, an exhibit
verifies in every later release, whatever has been reworded since.

Examples:
  rungcheck probe sales.example --exhibit sales.zip
  rungcheck verify sales.zip
  rungcheck verify sales.zip --id "$ID_IN_THE_CONTRACT"

Exit codes: 0 it verifies, 1 it does not, 2 it is no exhibit, 3 it is intact but
this build cannot draw its documents again, so give --id.`,
		Flags:  []cli.Flag{idFlag()},
		Action: a.verify,
	}
}

func idFlag() cli.Flag { return general.text("id", "the exhibit's `ID`, as the contract gives it") }

// wantedID returns "" if no id was asked for. An empty one, as from an unset variable, is an error.
func wantedID(c *cli.Context) (exhibit.ID, error) {
	if !c.IsSet("id") {
		return "", nil
	}
	id, err := exhibit.ParseID(c.String("id"))
	if err != nil {
		return "", wording.Errorf("cannot use --id: %s", err)
	}
	return id, nil
}

func (a *app) verify(c *cli.Context) error {
	path, err := oneArgument(c, "one exhibit (put an id that has spaces in quotes)")
	if err != nil {
		return err
	}
	id, err := wantedID(c)
	if err != nil {
		return err
	}
	verification, err := readInput(a, path, func(r io.Reader) (*exhibit.Verification, error) {
		return exhibit.Verify(r, id)
	})
	if err != nil {
		return err
	}
	a.lower(verification.Result)
	return report.WriteNotice(a.Stdout, verification.Notice(terminal), a.reportOptions(c))
}
