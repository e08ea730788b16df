package command

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/recheck"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/rungs/live"
	"rungcheck/wording"
)

// liveFlags are those that buys and check share.
func liveFlags() []cli.Flag {
	return append(sellerFlags(),
		scoring.text("answers", "hold the seller to the written answers in this `FILE`, and use its plan"),
		scoring.text("signed", "hold the seller to the signed exhibit in this ZIP `FILE`"),
		writing.text("evidence", "save the exchanges, without secrets, as a HAR `FILE`"),
		writing.text("font", "a TrueType `FILE` for characters that the PDF's own font lacks, such as Korean"),
	)
}

// liveSource is where a seller's terms and buys come from: a job to run, or else saved evidence.
type liveSource struct {
	job      *vet.Job
	stored   scored.Result
	promises live.Signed // nil without a signed exhibit
}

// liveSource reads every input for an address or an evidence file, and sends nothing.
// ask adds what the command wants of a seller.
func (a *app) liveSource(c *cli.Context, from string, ask func(*probe.Request)) (source liveSource, err error) {
	var options *evidence.Options
	var seller identity.Seller
	if namesFile(from) {
		source.stored, err = a.storedSource(c, from)
		if err != nil {
			return source, err
		}
		record := source.stored.Record
		options = &source.stored.Options
		seller = identity.New(record.Target, record.Identity.Tenant, record.Identity.Account)
	} else {
		source.job, err = a.liveJob(c, from, ask)
		if err != nil {
			return source, err
		}
		options = &source.job.Options
		seller = source.job.Seller()
	}
	if !c.IsSet("signed") {
		return source, nil
	}
	signed, err := files.ReadInput(&a.inputs, c.String("signed"), recheck.Open)
	if err != nil {
		return source, err
	}
	source.promises = signed.Promises
	if err := signed.Bind(seller, options); err != nil {
		return source, wording.Errorf("cannot use %s: %s", c.String("signed"), err)
	}
	return source, nil
}

// namesFile tells saved evidence from an address, which may be a bare host.
func namesFile(arg string) bool {
	extension := strings.ToLower(filepath.Ext(arg))
	return !isAddress(arg) && (arg == "-" || extension == ".har" || files.HasContent(arg))
}

func (a *app) liveJob(c *cli.Context, address string, ask func(*probe.Request)) (*vet.Job, error) {
	request, err := a.request(c)
	if err != nil {
		return nil, err
	}
	request.URL = address
	ask(&request)
	options, err := a.scoringOptions(c, evidence.Options{})
	if err != nil {
		return nil, err
	}
	job := vet.Typed(request, options)
	return &job, job.Check()
}

func (a *app) storedSource(c *cli.Context, path string) (scored.Result, error) {
	// Evidence was read for one caller. To pass over --account would show another's buys as its own.
	for _, name := range []string{"account", "brand", "operator", "brief", "governance"} {
		if c.IsSet(name) {
			const format = "--%s is for a seller's address, and %s is saved evidence"
			return scored.Result{}, wording.Errorf(format, name, path)
		}
	}
	stored, err := readInput(a, path, saved.Read)
	if err != nil {
		return stored, err
	}
	stored.Options, err = a.scoringOptions(c, stored.Options)
	if err == nil && c.IsSet("evidence") {
		stored.Record.SetOptions(stored.Options)
	}
	return stored, err
}

// read probes the seller, or scores the saved evidence.
func (s liveSource) read(ctx context.Context) (scored.Result, error) {
	if s.job == nil {
		return scored.From(s.stored.Record, s.stored.Options)
	}
	outcome, err := s.job.Run(ctx)
	if outcome.Publisher != nil {
		return outcome.Result, outcome.Publisher.AskForOne()
	}
	return outcome.Result, err
}

// saveLiveEvidence writes the evidence, if it is wanted, and says when it holds buys.
func (a *app) saveLiveEvidence(path string, result scored.Result) error {
	err := a.saveEvidence(path, result)
	if path != "" && err == nil && result.Record.BuysAsked {
		a.tell("%s holds the budgets, dates and terms of your buys; an exhibit made from it does not", path)
	}
	return err
}
