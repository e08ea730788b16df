package command

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

func (a *app) probeCommand() *cli.Command {
	return &cli.Command{
		Name:      "probe",
		Usage:     "score a seller, or compare several, without buying anything",
		ArgsUsage: "URL...",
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
		Flags: slices.Concat(sellerFlags(), sellerScoringFlags(), scorecardFlags(), []cli.Flag{
			probing.text("list", "compare the sellers in this `FILE`, each with its own buy and credentials"),
		}),
		Action: a.probe,
	}
}

func (a *app) probe(c *cli.Context) error {
	if c.IsSet("list") == (c.NArg() > 0) {
		return errors.New("probe takes the address of one or more sellers, or else --list FILE; " +
			"see rungcheck probe --help")
	}
	request, err := a.request(c)
	if err != nil {
		return err
	}
	var sellers shortlist
	if c.IsSet("list") {
		sellers, err = a.listedSellers(c, request)
	} else {
		sellers, err = a.typedSellers(c, request, c.Args().Slice())
	}
	if err != nil {
		return err
	}
	return a.probeShortlist(c, sellers)
}

// typedSellers returns the sellers whose addresses were typed.
func (a *app) typedSellers(c *cli.Context, request probe.Request, addresses []string) (shortlist, error) {
	options, err := a.scoringOptions(c, evidence.Options{})
	if err != nil {
		return shortlist{}, err
	}
	schemas, err := a.schemas(c)
	if err != nil {
		return shortlist{}, err
	}
	var sellers shortlist
	var listings []discovery.Listing
	var lastErr error
	seen := map[string]bool{}
	for i, address := range addresses {
		request.URL = address
		job := vet.Typed(request, options)
		job.Schemas = schemas
		if seen[job.Key()] {
			continue
		}
		seen[job.Key()] = true
		listings = append(listings, job.Listing)
		lastErr = job.Check()
		if lastErr != nil {
			sellers.problems = append(sellers.problems, wording.Errorf("address %d: %s", i+1, lastErr))
			continue
		}
		sellers.jobs = append(sellers.jobs, job)
	}
	if len(listings) == 1 {
		return sellers, lastErr
	}
	sellers.several = true
	if personal := roster.Unshareable(request, options, listings); personal != "" {
		return sellers, wording.Errorf("%s; to give each seller its own, put them in a file with the column %s, "+
			"and use --list FILE", personal.Rule(), personal)
	}
	return sellers, roster.Defaults{Request: request}.Check()
}

// listedSellers returns the sellers in the file that --list names.
func (a *app) listedSellers(c *cli.Context, request probe.Request) (shortlist, error) {
	defaults, err := a.listDefaults(c, request)
	if err != nil {
		return shortlist{}, err
	}
	if personal := roster.Unshareable(request, defaults.Options, nil); personal != "" {
		return shortlist{}, wording.Errorf("%s; in a list, give each seller its own in the column %s",
			personal.Rule(), personal)
	}
	list, err := a.sources().ReadList(c.String("list"))
	if err != nil {
		return shortlist{}, err
	}
	if err := checkDaysAreUsed(defaults, list.Rows); err != nil {
		return shortlist{}, err
	}
	a.tellOfIgnoredColumns(list)
	if err := a.confirmSecrets(list.Rows); err != nil {
		return shortlist{}, err
	}
	jobs, unusable := defaults.Jobs(list.Rows)
	return shortlist{jobs: jobs, problems: listProblems(list, unusable), several: true}, nil
}
