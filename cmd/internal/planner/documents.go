package planner

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/scored"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// ErrNotChecked is the failure to make a document for a seller that has no evidence.
var ErrNotChecked = errors.New("the seller has not been checked yet")

// Result returns a seller's saved evidence, scored for an exhibit. The seller sees that, so it has neither
// the plan's budget nor the plan's name for the seller. The seller's answers, if any, replace those in the options.
func (p *Plan) Result(seller *Seller, options evidence.Options) (scored.Result, error) {
	kept, err := p.SavedFiles(seller)
	if err != nil {
		return scored.Result{}, err
	}
	record, err := latestEvidence(seller, kept)
	if record == nil {
		return scored.Result{}, cmp.Or(err, ErrNotChecked)
	}
	text, _, problem := p.answersFor(seller, record, kept)
	if !problem.IsZero() {
		return scored.Result{}, wording.Errorf("%s", problem)
	}
	options.Answers = cmp.Or(text, options.Answers)
	result, err := scored.From(record, options)
	result.Parties = p.Manifest.Lines[seller.lines[0]].Parties
	return result, err
}

// SaveExhibit puts a seller's exhibit in its folder, under a name that replaces no other,
// and returns its path. The parties that are given replace those in the plan.
func (p *Plan) SaveExhibit(seller *Seller, parties report.Parties, options report.Options) (string, exhibit.ID, error) {
	result, err := p.Result(seller, evidence.Options{Products: seller.Buy.Products})
	if err != nil {
		return "", "", err
	}
	result.Parties = parties.Or(result.Parties)
	var archive strings.Builder
	id, err := exhibit.Write(&archive, result, options)
	if err != nil {
		return "", "", err
	}
	kept, err := p.Files(seller)
	if err != nil {
		return "", "", err
	}
	path, err := kept.SaveNew("exhibit-"+result.Card.ObservedAt.UTC().Format(time.DateOnly)+".zip", archive.String())
	return path, id, err
}

// SaveForCalls gives each seller that an assessment has evidence of its scorecard, the note
// to send it, and an answers file to fill in. The plan must be in a folder.
func (p *Plan) SaveForCalls(assessment *plan.Assessment, options report.Options) error {
	placed, err := p.placed()
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	blanks := map[string]string{}
	for i, seller := range p.Sellers {
		facts := assessment.Lines[seller.lines[0]].Seller
		if facts.Card == nil || placed[i] == nil {
			continue
		}
		named := *facts.Card
		named.Name = facts.Name
		if seller.Answers == "" && named.Documents == nil {
			blanks[placed[i].Folder] = report.AnswersFile(rungs.OpenAnswers(&named), &named, options)
		}
		group.Go(func() error {
			return cmp.Or(
				saveCard(placed[i].Path(plandir.ScorecardFile), "html", &named),
				saveCard(placed[i].Path(plandir.NoteFile), "email", &named),
			)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return p.folder.SaveBlankAnswers(blanks)
}

func saveCard(path, formatName string, card *rungs.Scorecard) error {
	format, err := report.ChooseFormat(formatName, "")
	if err != nil {
		return err
	}
	return files.WriteUnsynced(path, func(w io.Writer) error { return format.Write(w, card, report.Options{}) })
}

// SaveReport writes the plan's report into its folder.
func (p *Plan) SaveReport(assessed report.Plan) error {
	for _, name := range plandir.ReportFiles() {
		format, err := report.ChoosePlanFormat("", name)
		if err != nil {
			return err
		}
		write := func(w io.Writer) error { return format.WritePlan(w, assessed, report.Options{}) }
		if err := files.WriteUnsynced(p.folder.Path(name), write); err != nil {
			return err
		}
	}
	return nil
}
