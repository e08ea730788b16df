package command

import (
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

func (a *app) probeCommand() *cli.Command {
	return &cli.Command{
		Name: "probe", Usage: "score a seller, without buying anything", ArgsUsage: "URL",
		Description: `Reads the seller's tools, capabilities and catalogue, and prints the highest rung
that can be verified, what caps it, and eight questions for the call.

Examples:
  rungcheck probe https://sales.example/mcp
  rungcheck probe sales.example --token-env SELLER_TOKEN --brand acme.example
  rungcheck probe sales.example --product ctv_prime --budget 50000 --min-rung 4
  rungcheck probe sales.example --evidence sales.har`,
		Flags: slices.Concat(sellerFlags(), scoringFlags(), scorecardFlags()),
		Action: func(c *cli.Context) error {
			request, err := a.request(c)
			if err != nil {
				return err
			}
			if request.URL, err = oneArgument(c, "a seller's address"); err != nil {
				return err
			}
			return a.probeOne(c, request)
		},
	}
}

func (a *app) probeOne(c *cli.Context, request probe.Request) error {
	options, err := scoringOptions(c, evidence.Options{})
	if err != nil {
		return err
	}
	out, err := a.output(c)
	if err != nil {
		return err
	}
	result, err := vet.Seller(c.Context, request, options)
	if err != nil {
		return err
	}
	return a.deliver(out, result)
}
