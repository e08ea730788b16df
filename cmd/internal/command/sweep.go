package command

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/sweep"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

const sweepCategory = "Sweeping"

func (a *app) sweepCommand() *cli.Command {
	forOneSeller := func(flag cli.Flag) bool { return flag.Names()[0] == "product" || flag.Names()[0] == "answers" }
	return &cli.Command{
		Name: "sweep", Usage: "score many sellers into a folder", ArgsUsage: "SOURCE...",
		Description: `A source is the word registry, a seller list or a saved copy of the registry, - for
a list on standard input, or a publisher's domain. The folder gets a scorecard and
evidence for each seller, summary.csv and index.html. If a sweep is stopped, the
same command resumes it.

A list has one address a line, or is a CSV file with a url column and any of name,
protocol, token_env, brand, operator, account, governance and answers.

Examples:
  rungcheck sweep registry --out sweeps/2027-01
  rungcheck sweep sellers.csv --out shortlist --min-rung 3
  rungcheck sweep news.example sport.example --out publishers`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, Usage: "write to this new `FOLDER`, or resume the sweep in it", Category: sweepCategory},
			&cli.IntFlag{Name: "concurrency", Value: vet.DefaultConcurrency, Usage: "probe this `NUMBER` of sellers at once", Category: sweepCategory},
			&cli.IntFlag{Name: "per-host", Value: vet.DefaultPerHost, Usage: "and at most this `NUMBER` on one host", Category: sweepCategory},
			&cli.StringFlag{Name: "registry-url", Usage: "the base `URL` of another registry", Category: sweepCategory},
		}, networkFlags(), askingFlags(), governanceFlags(), slices.DeleteFunc(scoringFlags(), forOneSeller)),
		Action: a.sweep,
	}
}

func (a *app) sweep(c *cli.Context) error {
	plan, err := a.sweepPlan(c)
	if err != nil {
		return err
	}
	s, err := sweep.Open(plan)
	if err != nil {
		return err
	}
	defer s.Close()
	before := s.Outcome().BadRows
	a.tellOfList(before, plan.Source.IgnoredColumns)
	if done, waiting := s.Progress(); s.Resumed {
		a.tell("resuming the sweep started on %s: %d done, %d to go", s.Manifest.Started.Format("2006-01-02 at 15:04 UTC"), done, waiting)
	}
	stop := a.showProgress(s.Progress)
	err = s.Run(c.Context)
	stop()
	outcome := s.Outcome()
	a.tellOfList(slices.Concat(outcome.BadRows[len(before):], outcome.PublisherProblems), nil)
	if saved := rungs.Count(outcome.Probed, "seller"); c.Err() != nil && err != nil {
		a.tell("%s saved so far; the same command resumes the sweep", saved)
		return err
	} else if err != nil {
		return fmt.Errorf("%w; put that right, and the same command resumes the sweep (%s saved so far)", err, saved)
	}
	if err := outcome.WriteText(a.Stdout, filepath.Join(plan.Dir, sweep.IndexFile)); err != nil {
		return err
	}
	if outcome.Private > 0 {
		a.tell("%s not probed, being at a private address; if you trust the source, sweep into a new folder with --allow-private", rungs.Count(outcome.Private, "seller"))
	}
	a.judgeSweep(outcome, plan.MinRung)
	return nil
}

// sweepPlan reads the flags and the sources. It leaves the folder as it is.
func (a *app) sweepPlan(c *cli.Context) (plan sweep.Plan, err error) {
	plan = sweep.Plan{Dir: c.String("out"), Concurrency: c.Int("concurrency"), PerHost: c.Int("per-host")}
	switch {
	case c.NArg() == 0:
		return plan, errors.New("sweep takes a source: registry, a seller list, - for standard input, or a publisher's domain")
	case plan.Dir == "":
		return plan, errors.New("name a folder for the results with --out")
	case min(plan.Concurrency, plan.PerHost) < 1 || max(plan.Concurrency, plan.PerHost) > vet.MaxConcurrency:
		return plan, fmt.Errorf("--concurrency and --per-host take a number from 1 to %d", vet.MaxConcurrency)
	case c.IsSet("registry-url") && !slices.Contains(c.Args().Slice(), sweep.RegistrySource):
		return plan, errors.New("--registry-url goes with the source registry, as in: rungcheck sweep registry --registry-url URL")
	}
	list := vet.List{Getenv: a.Getenv}
	if list.Request, err = a.request(c); err != nil {
		return plan, err
	}
	if list.Options, err = scoringOptions(c, evidence.Options{}); err != nil {
		return plan, err
	}
	if err := errors.Join(checkDefaults(list.Request), sweep.CheckFolder(plan.Dir)); err != nil {
		return plan, err
	}
	if list.Schemas, err = openSchemas(c); err != nil {
		return plan, err
	}
	registry := list.Request
	registry.URL = cmp.Or(c.String("registry-url"), discovery.PublicRegistry)
	sources := sweep.Sources{Stdin: a.Stdin, RegistryURL: registry.URL, Transport: vet.Documents(registry)}
	if plan.Source, err = sources.Read(c.Context, c.Args().Slice()); err != nil {
		return plan, err
	}
	list.Request.Listed = true
	plan.Jobs, plan.Unusable = list.Jobs(plan.Source.Sellers)
	plan.MinRung, plan.Settings = rungs.Rung(c.Int("min-rung")), sweepSettings(c, list)
	if len(plan.Jobs) == 0 {
		a.tellOfList(problemLines(plan.Source.Problems, plan.Unusable), plan.Source.IgnoredColumns)
		return plan, fmt.Errorf("%s has no seller that can be probed", plan.Source.Name)
	}
	return plan, nil
}

// checkDefaults reports what is wrong with the flags, so that it is not taken for the fault of each row.
func checkDefaults(request probe.Request) error {
	request.URL = "https://sales.example"
	if request.Brand == "" && request.Operator != "" {
		request.Brand = "brand.example" // a row may give it
	}
	return request.Check()
}

// sweepSettings returns the flags that change a result, as they were given.
func sweepSettings(c *cli.Context, list vet.List) map[string]string {
	settings := map[string]string{"governance": redact.URL(list.Request.Governance)}
	for _, name := range []string{"brief", "brand", "operator", "release", "schemas", "budget", "flight-days", "elapsed-days", "unnoticed-days"} {
		if c.IsSet(name) {
			settings[name] = strconv.Quote(fmt.Sprint(c.Value(name)))
		}
	}
	for name, given := range map[string]bool{"allow-private": c.Bool("allow-private"), "hygiene": c.Bool("hygiene"), "ca-file": c.IsSet("ca-file")} {
		if given {
			settings[name] = "given"
		}
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

// judgeSweep sets the exit code, which is 0 unless a rung was asked for.
func (a *app) judgeSweep(outcome sweep.Outcome, rung rungs.Rung) {
	if rung == 0 {
		return
	}
	failed, open := outcome.Results[rungs.Failed], outcome.Results[rungs.Inconclusive]+len(outcome.BadRows)+len(outcome.PublisherProblems)
	parts := []string{"holds for " + rungs.Count(outcome.Results[rungs.Passed], "seller")}
	if failed > 0 {
		parts, a.result = append(parts, fmt.Sprintf("fails for %d", failed)), rungs.Failed
	}
	if open > 0 {
		parts, a.result = append(parts, fmt.Sprintf("is inconclusive for %d", open)), a.result.And(rungs.Inconclusive)
	}
	a.tell("--min-rung %d %s", rung, strings.Join(parts, ", "))
}
