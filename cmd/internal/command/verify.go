package command

import (
	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/report"
)

func (a *app) verifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "verify",
		Usage:     "check that an exhibit follows from its evidence, offline",
		ArgsUsage: "FILE.zip",
		Description: `Checks the exhibit's digests, scores its evidence again, draws its documents
again, and names whatever differs. Nothing is unpacked, and no seller is asked.

Examples:
  rungcheck probe sales.example --exhibit sales.zip
  rungcheck verify sales.zip

Exit codes: 0 it verifies, 1 it does not, 2 it is no exhibit, 3 it names another
version and cannot be reproduced with this one.`,
		Action: a.verify,
	}
}

func (a *app) verify(c *cli.Context) error {
	path, err := oneArgument(c, "one exhibit")
	if err != nil {
		return err
	}
	verification, err := readInput(a, path, exhibit.Verify)
	if err != nil {
		return err
	}
	a.lower(verification.Result)
	return report.WriteNotice(a.Stdout, verification.Notice(), a.reportOptions(c))
}
