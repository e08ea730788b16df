package command

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

func (a *app) probeCommand() *cli.Command {
	return &cli.Command{
		Name: "probe", Usage: "score a seller, or compare several, without buying anything", ArgsUsage: "URL...",
		Description: `Reads the seller's tools, capabilities and catalogue, and prints the highest rung
that can be verified, what caps it, and eight questions for the call.

Several sellers give one ranked table, and each gets evidence files that carry its
name. A publisher's domain stands for the sales agents that it names.

Examples:
  rungcheck probe https://sales.example/mcp
  rungcheck probe sales.example --token-env SELLER_TOKEN --brand acme.example
  rungcheck probe sales.example --product ctv_prime --budget 50000 --min-rung 4
  rungcheck probe sales.example --evidence sales.har
  rungcheck probe north.example south.example
  rungcheck probe --list sellers.csv -o shortlist.html`,
		Flags: slices.Concat(sellerFlags(), scoringFlags(), scorecardFlags(), []cli.Flag{
			&cli.StringFlag{Name: "list", Usage: "compare the sellers in this `FILE`, each with its own token", Category: probingCategory},
		}),
		Action: func(c *cli.Context) error {
			if c.IsSet("list") == (c.NArg() > 0) {
				return errors.New("probe takes the address of one or more sellers, or else --list FILE; see rungcheck probe --help")
			}
			request, err := a.request(c)
			if err != nil {
				return err
			}
			return a.probeAll(c, request, c.Args().Slice())
		},
	}
}

// probeAll probes the addresses or, with none, the sellers in --list.
func (a *app) probeAll(c *cli.Context, request probe.Request, addresses []string) error {
	options, err := scoringOptions(c, evidence.Options{})
	if err != nil {
		return err
	}
	out, err := a.output(c, c.String("list"))
	if err != nil {
		return err
	}
	var sellers roster
	if len(addresses) > 0 {
		sellers, err = typedSellers(addresses, request, options)
	} else {
		sellers, err = a.listedSellers(c.String("list"), request, options)
	}
	if err != nil {
		return err
	}
	schemas, err := openSchemas(c)
	if err != nil {
		return err
	}
	for i := range sellers.jobs {
		sellers.jobs[i].Schemas = schemas
	}
	return a.probeRoster(c, sellers, out)
}
