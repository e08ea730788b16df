package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
)

func (a *app) demoCommand() *cli.Command {
	var sellers strings.Builder
	for _, demo := range fixtures.Demos {
		fmt.Fprintf(&sellers, "  %-7s %s\n", demo.Name, demo.About)
	}
	return &cli.Command{
		Name: "demo", Usage: "score a bundled seller, to see how it works", ArgsUsage: "[SELLER]",
		Description: "Starts an invented seller on this computer and probes it.\n\nSellers:\n" + sellers.String() + `
Examples:
  rungcheck demo
  rungcheck demo rung-4 --budget 50000
  rungcheck demo --serve`,
		Flags: slices.Concat(askingFlags(), scoringFlags(), scorecardFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "serve", Usage: "leave the sellers running, to try other commands on", DisableDefaultText: true},
		}),
		Action: func(c *cli.Context) error {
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
			demo, stop, err := vet.StartDemo(cmp.Or(c.Args().First(), fixtures.Demos[0].Name))
			if err != nil {
				return err
			}
			defer stop()
			request.URL, request.Governance = demo.URL, demo.Governance
			return a.probeAll(c, request, []string{demo.URL})
		},
	}
}

func (a *app) serveDemos(c *cli.Context) error {
	names := c.Args().Slice()
	if len(names) == 0 {
		for _, demo := range fixtures.Demos {
			names = append(names, demo.Name)
		}
	}
	for _, name := range names {
		request, stop, err := vet.StartDemo(name)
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
	fmt.Fprintf(a.Stdout, "\nTo get into \"locked\": export DEMO_TOKEN=%s, and add --token-env DEMO_TOKEN.\nServing until Ctrl-C.\n", fixtures.DemoToken)
	<-c.Done()
	return nil
}
