package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/demo"
)

func (a *app) demoCommand() *cli.Command {
	var sellers strings.Builder
	for _, seller := range demo.Sellers() {
		fmt.Fprintf(&sellers, "  %-7s %s\n", seller.Name, seller.About)
	}
	return &cli.Command{
		Name:      "demo",
		Usage:     "score a bundled seller, to see how it works",
		ArgsUsage: "[SELLER]",
		Description: "Starts an invented seller on this computer and probes it.\n\nSellers:\n" + sellers.String() + `
Examples:
  rungcheck demo
  rungcheck demo rung-4 --budget 50000
  rungcheck demo --buys
  rungcheck demo --serve

For a whole invented media plan: rungcheck plan --demo`,
		Flags: slices.Concat(askingFlags(), sellerScoringFlags(), scorecardFlags(), []cli.Flag{
			general.toggle("buys", "show the seller's live buys, as rungcheck buys does"),
			general.toggle("serve", "leave the sellers running, to try other commands on"),
		}),
		Action: a.demo,
	}
}

func (a *app) demo(c *cli.Context) error {
	if c.Bool("serve") {
		return a.serveDemos(c)
	}
	if c.NArg() > 1 {
		return errors.New("demo takes one seller; to compare several, use demo --serve and probe")
	}
	request, err := a.request(c)
	if err != nil {
		return err
	}
	name := demo.Names()[0]
	if c.Bool("buys") {
		name = "trading"
	}
	running, stop, err := demo.Start(cmp.Or(c.Args().First(), name))
	if err != nil {
		return err
	}
	defer stop()
	if c.Bool("buys") {
		return a.demoBuys(c, running.URL)
	}
	request.Governance = running.Governance
	sellers, err := a.typedSellers(c, request, []string{running.URL})
	if err != nil {
		return err
	}
	return a.probeShortlist(c, sellers)
}

func (a *app) demoBuys(c *cli.Context, address string) error {
	for _, name := range []string{"min-rung", "schemas", "budget", "product", "exhibit"} {
		if c.IsSet(name) {
			return fmt.Errorf("--%s is for a scorecard, so it does not go with --buys", name)
		}
	}
	return a.reviewBuys(c, address)
}

func (a *app) serveDemos(c *cli.Context) error {
	names := c.Args().Slice()
	if len(names) == 0 {
		names = demo.Names()
	}
	for _, name := range names {
		request, stop, err := demo.Start(name)
		if err != nil {
			return err
		}
		defer stop()
		fmt.Fprintf(a.Stdout, "%-7s rungcheck probe %s", name, request.URL)
		if request.Governance != "" {
			fmt.Fprint(a.Stdout, " --governance "+request.Governance)
		}
		fmt.Fprintln(a.Stdout)
	}
	fmt.Fprintf(a.Stdout, "\nTo get into \"locked\": export DEMO_TOKEN=%s, and add --token-env DEMO_TOKEN.\n",
		demo.Token)
	fmt.Fprintln(a.Stdout, "Serving until Ctrl-C.")
	<-c.Done()
	return nil
}
