package command

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/demo"
	"rungcheck/cmd/internal/planner"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

func (a *app) planCommand() *cli.Command {
	return &cli.Command{
		Name:      "plan",
		Usage:     "check a whole media plan: what is at risk, and what the agent may do",
		ArgsUsage: "FILE|FOLDER",
		Description: `Reads a workbook or CSV file with a line for each buy, and probes each seller
once. Gives each line's rung and the cost of a mistake, the total in each
currency, any broken promise, and the request that would lower the total most.

--out keeps the work in a folder: for each seller its evidence, the note to send
and an answers file to fill in. Run again, it uses the answers and leads with
what got worse.

Exit codes: 1 on a breach, on a live buy that is stricter than advertised, or if
--min-rung fails; 3 if a line could not be scored; else 0.

Examples:
  rungcheck plan --demo
  rungcheck plan --template spring.xlsx
  rungcheck plan spring.xlsx --out spring
  rungcheck plan spring --offline --exhibits --buyer 'Acme Ltd'
  rungcheck plan spring --offline --sync-plans draft.json --brand acme.example`,
		Flags:  planFlags(),
		Action: a.plan,
	}
}

func (a *app) plan(c *cli.Context) error {
	if c.Bool("template") {
		return a.writeTemplate(c)
	}
	checking, err := a.planChecking(c)
	if err != nil {
		return err
	}
	asked, err := askedThreshold(c)
	if err != nil {
		return err
	}
	work, err := a.openPlan(c, checking.Addresses)
	defer work.close()
	if err != nil {
		return err
	}
	assessment, err := a.assess(c, work.Plan, checking)
	if err != nil {
		return err
	}
	isUnread := func(line *plan.Line) bool { return line.Card != nil && line.Live == nil }
	if c.Bool("buys") && slices.ContainsFunc(assessment.Lines, isUnread) {
		a.tell("some of the folder's evidence was saved without the buys; run with --buys, and without --offline")
		a.lower(rungs.Inconclusive)
	}
	assessed := report.Plan{Assessment: assessment}
	if c.IsSet("sync-plans") {
		for _, seller := range assessment.Sellers() {
			seller.Brand = cmp.Or(seller.Brand, checking.Request.Brand) // offline, no seller was told of it
		}
		assessed.Draft = plan.NewDraft(assessment, asked)
	}
	return a.deliverPlan(c, work, assessed)
}

func (a *app) assess(c *cli.Context, p *planner.Plan, checking planner.Checking) (*plan.Assessment, error) {
	if c.Bool("offline") {
		return p.Assess()
	}
	// A folder may have invented sellers among its own.
	network, stop := demo.Network(checking.Request.Network)
	defer stop()
	checking.Request.Network = network

	var done atomic.Int64
	checking.Finished = func(*planner.Seller, error) { done.Add(1) }
	defer a.showProgress(func() (int, int) {
		finished := int(done.Load())
		return finished, len(p.Sellers) - finished
	})()
	return p.Check(c.Context, checking)
}

// deliverPlan writes all that was asked for, and sets the exit code. One file that fails does not cost the others.
func (a *app) deliverPlan(c *cli.Context, work planWork, assessed report.Plan) error {
	out := work.out
	if work.scratch {
		for _, seller := range assessed.Sellers() {
			seller.Folder = ""
		}
	}
	err := a.write(out.path, func(w io.Writer) error { return out.format.WritePlan(w, assessed, out.options) })
	if work.folder != nil && !work.scratch {
		err = both(err, a.keepPlan(work, assessed))
	}
	if c.Bool("exhibits") {
		err = both(err, a.saveExhibits(work, assessed.Assessment))
	}
	if assessed.Draft != nil {
		err = both(err, a.saveDraft(c.String("sync-plans"), assessed))
	}
	a.judgePlan(assessed.Assessment, out)
	isUsable := func(line *plan.Line) bool { return line.Status() != plan.Unusable }
	if !slices.ContainsFunc(assessed.Lines, isUsable) {
		return both(err, errors.New("there is no seller that can be probed"))
	}
	return err
}

func (a *app) keepPlan(work planWork, assessed report.Plan) error {
	options := report.Options{Reader: planReader()}
	err := both(work.SaveForCalls(assessed.Assessment, options), work.SaveReport(assessed))
	if err == nil {
		a.tell("the report, and each seller's evidence, note and answers file, are in %s", work.folder.Dir)
	}
	unused, unusedErr := work.UnusedAnswers()
	for _, path := range unused {
		a.tell("no line uses the answers in %s; if that seller has a new name and address, move them to its new folder",
			path)
	}
	return both(err, unusedErr)
}

// saveExhibits leaves out a seller whose terms were not seen, since there is nothing to sign.
func (a *app) saveExhibits(work planWork, assessment *plan.Assessment) error {
	var failed error
	for i, facts := range assessment.Sellers() {
		if facts.Card == nil || facts.Card.Status != rungs.Scored {
			a.tell("%s has no exhibit, because it was not scored", facts.Name)
			continue
		}
		path, id, err := work.SaveExhibit(work.Sellers[i], work.out.parties, work.out.options)
		if err != nil {
			failed = both(failed, wording.Errorf("%s has no exhibit: %s", facts.Name, err))
			continue
		}
		a.tell("wrote %s, with the id %s", path, id)
	}
	a.tell("an exhibit holds the written terms and what your credentials were shown, but no budget; " +
		"once it is signed, put its path in the plan's signed column")
	return failed
}

func (a *app) saveDraft(path string, assessed report.Plan) error {
	if len(assessed.Draft.Plans) == 0 {
		a.tell("%s was not written, because no line can go into a plan; the report says why", path)
		a.lower(rungs.Inconclusive)
		return nil
	}
	return a.write(path, func(w io.Writer) error { return report.WriteSyncPlans(w, assessed, rand.Text()) })
}

// judgePlan folds each line into the exit code, and says why unless the screen has said it.
func (a *app) judgePlan(assessment *plan.Assessment, out output) {
	onScreen := out.path == "" && out.format.Name == "table"
	for _, line := range assessment.Lines {
		result, why := line.Result(out.minRung)
		a.lower(result)
		if !line.Problem.IsZero() && !onScreen {
			a.tell("line %d: %s", line.Number, planReader().Word(line.Problem))
		}
		isSaid := onScreen && out.minRung == 0 || result == rungs.Inconclusive && !line.Problem.IsZero()
		if result != rungs.Passed && !isSaid {
			a.tell("line %d, %s: %s", line.Number, line.Name, planReader().Word(why))
		}
	}
}
