package command

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/wording"
)

func (a *app) sweepCommand() *cli.Command {
	out := sweeping.text("out", "write to this new `FOLDER`, or resume the sweep in it")
	out.Aliases = []string{"o"}
	return &cli.Command{
		Name:      "sweep",
		Usage:     "score many sellers into a folder",
		ArgsUsage: "SOURCE...",
		Description: `A source is the word registry, a seller list or a saved copy of the registry, - for
a list on standard input, or a publisher's domain. The folder gets a scorecard and
evidence for each seller, summary.csv and index.html. If a sweep is stopped, the
same command resumes it.

A list has one address a line, or is a table with a url column and others for each
seller's name, buy, credentials and answers.

Examples:
  rungcheck sweep registry --out sweeps/2027-01
  rungcheck sweep sellers.csv --out shortlist --min-rung 3
  rungcheck sweep news.example sport.example --out publishers`,
		Flags: slices.Concat([]cli.Flag{
			out,
			sweeping.number("concurrency", "probe this `NUMBER` of sellers at once", batch.DefaultConcurrency),
			sweeping.number("per-host", "probe at most this `NUMBER` at once on one host", batch.DefaultPerHost),
			sweeping.text("registry-url", "the base `URL` of another registry"),
			sweeping.text("registry-token-env", "a member's token, from this `VARIABLE`"),
			sweeping.text("registry-token-file", "a member's token, from this `FILE`"),
		}, networkFlags(), askingFlags(), governanceFlags(), scoringFlags()),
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
	a.tellOfIgnoredColumns(plan.Source)
	if err := a.runSweep(c, s); err != nil {
		return err
	}
	outcome := s.Outcome()
	if err := outcome.WriteText(a.Stdout, filepath.Join(s.Dir, sweepdir.IndexFile)); err != nil {
		return err
	}
	if outcome.Private > 0 {
		a.tell("%s not probed, being at a private address; if you trust the source, "+
			"sweep into a new folder with --allow-private", wording.Count(outcome.Private, "seller"))
	}
	a.judgeSweep(outcome, s.MinRung)
	return nil
}

// runSweep runs a sweep, and tells of its progress and of its problems.
func (a *app) runSweep(c *cli.Context, s *sweep.Sweep) error {
	told := s.Outcome().Problems
	a.tellEach(told)
	if s.Resumed {
		done, waiting := s.Progress()
		a.tell("resuming the sweep started on %s: %d done, %d to go", sweep.When(s.Manifest.Started), done, waiting)
	}
	stop := a.showProgress(s.Progress)
	err := s.Run(c.Context)
	stop()
	a.tellEach(s.Outcome().Problems[len(told):])

	saved := wording.Count(s.Outcome().Probed, "seller")
	switch {
	case err == nil:
		return nil
	case c.Err() != nil:
		a.tell("%s saved so far; the same command resumes the sweep", saved)
		return err
	default:
		return wording.Errorf("%s; put that right, and the same command resumes the sweep (%s saved so far)",
			err, saved)
	}
}

func checkSweepFlags(c *cli.Context) error {
	for _, name := range []string{"registry-url", "registry-token-env", "registry-token-file"} {
		if c.IsSet(name) && !slices.Contains(c.Args().Slice(), roster.RegistrySource) {
			return fmt.Errorf("--%s goes with the source registry, as in: rungcheck sweep registry --%[1]s …", name)
		}
	}
	inRange := func(name string) bool { return c.Int(name) >= 1 && c.Int(name) <= batch.MaxConcurrency }
	switch {
	case c.NArg() == 0:
		return errors.New("sweep takes a source: registry, a seller list, - for standard input, " +
			"or a publisher's domain")
	case c.String("out") == "":
		return errors.New("name a folder for the results with --out")
	case !inRange("concurrency") || !inRange("per-host"):
		return fmt.Errorf("--concurrency and --per-host take a number from 1 to %d", batch.MaxConcurrency)
	default:
		return sweep.CheckFolder(c.String("out"))
	}
}

// sweepPlan reads the flags and the sources. It leaves the folder as it is.
func (a *app) sweepPlan(c *cli.Context) (plan sweep.Plan, err error) {
	if err := checkSweepFlags(c); err != nil {
		return plan, err
	}
	plan = sweep.Plan{
		Dir:         c.String("out"),
		Settings:    sweepSettings(c),
		Concurrency: c.Int("concurrency"),
		PerHost:     c.Int("per-host"),
	}
	plan.MinRung, err = minRung(c)
	if err != nil {
		return plan, err
	}
	a.browser = nil // nobody is watching
	request, err := a.request(c)
	if err != nil {
		return plan, err
	}
	defaults, err := a.listDefaults(c, request)
	if err != nil {
		return plan, err
	}
	// So far only the files that apply to every seller have been read.
	plan.InputsDigest, err = a.inputs.Digest()
	if err != nil {
		return plan, err
	}
	plan.Source, err = a.readSources(c, request)
	if err != nil {
		return plan, err
	}
	if err := a.confirmSecrets(plan.Source.Rows); err != nil {
		return plan, err
	}
	defaults.Request.Listed = true
	plan.Jobs, plan.Unusable = defaults.Jobs(plan.Source.Rows)
	return plan, cmp.Or(checkDaysAreUsed(defaults, plan.Source.Rows), a.checkSweepPlan(plan))
}

func (a *app) readSources(c *cli.Context, request probe.Request) (roster.Source, error) {
	secret := auth.Secret{Env: c.String("registry-token-env"), File: c.String("registry-token-file")}
	token, err := a.secrets().Read(secret, "--registry-token-env", "--registry-token-file")
	if err != nil {
		return roster.Source{}, err
	}
	sources := a.sources()
	sources.Registry = discovery.Registry{URL: cmp.Or(c.String("registry-url"), discovery.PublicRegistry), Token: token}
	request.URL = sources.Registry.URL
	sources.Transport = vet.Documents(request)
	return sources.Read(c.Context, c.Args().Slice())
}

func (a *app) checkSweepPlan(plan sweep.Plan) error {
	if len(plan.Jobs) == 0 {
		a.tellOfIgnoredColumns(plan.Source)
		a.tellEach(listProblems(plan.Source, plan.Unusable))
		return wording.Errorf("%s has no seller that can be probed", plan.Source.Name)
	}
	for _, path := range sweepdir.Files(plan.Dir) {
		if a.inputs.Holds(path) {
			return wording.Errorf("the sweep would overwrite its own input %s; move that out of the folder", path)
		}
	}
	return nil
}

// sweepSettings returns the flags that change a result, as they were given.
func sweepSettings(c *cli.Context) map[string]string {
	settings := map[string]string{}
	if c.String("governance") != "" {
		settings["governance"] = redact.URL(c.String("governance"))
	}
	withValues := []string{
		"brief", "brand", "operator", "release", "schemas",
		"budget", "flight-days", "elapsed-days", "unnoticed-days",
	}
	for _, name := range withValues {
		if c.IsSet(name) {
			settings[name] = strconv.Quote(fmt.Sprint(c.Value(name)))
		}
	}
	for _, name := range []string{"allow-new-account", "allow-private", "hygiene"} {
		if c.Bool(name) {
			settings[name] = "given"
		}
	}
	if c.IsSet("ca-file") {
		settings["ca-file"] = "given"
	}
	if c.IsSet("registry-token-env") || c.IsSet("registry-token-file") {
		settings["registry-token-env"] = "given" // without it, a resumed sweep would lack the members' listings
	}
	return settings
}

// judgeSweep sets the exit code, which is 0 unless a rung was asked for.
func (a *app) judgeSweep(outcome sweep.Outcome, minRung rungs.Rung) {
	if minRung == 0 {
		return
	}
	parts := []string{"holds for " + wording.Count(outcome.Results[rungs.Passed], "seller")}
	if failed := outcome.Results[rungs.Failed]; failed > 0 {
		parts = append(parts, fmt.Sprintf("fails for %d", failed))
		a.lower(rungs.Failed)
	}
	if open := outcome.Results[rungs.Inconclusive] + len(outcome.Problems); open > 0 {
		parts = append(parts, fmt.Sprintf("is inconclusive for %d", open))
		a.lower(rungs.Inconclusive)
	}
	a.tell("--min-rung %d %s", minRung, strings.Join(parts, ", "))
}
