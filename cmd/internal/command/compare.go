package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/sweep"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// maxCompared is the most sellers in one comparison, which holds them all in memory.
const maxCompared = 500

// roster is the sellers that a probe command names.
type roster struct {
	jobs     []vet.Job
	problems []string // one for each that cannot be probed
	several  bool     // more than one was named, or a list
}

// typedSellers returns the sellers whose addresses are the command's arguments.
func typedSellers(addresses []string, request probe.Request, options evidence.Options) (r roster, err error) {
	var listings []discovery.Listing
	seen := map[string]bool{}
	for i, address := range addresses {
		request.URL = address
		job := vet.Typed(request, options)
		if seen[job.Listing.Key()] {
			continue
		}
		seen[job.Listing.Key()], listings = true, append(listings, job.Listing)
		if err = job.Check(); err != nil {
			r.problems = append(r.problems, fmt.Sprintf("address %d: %s", i+1, err))
		} else {
			r.jobs = append(r.jobs, job)
		}
	}
	if r.several = len(listings) > 1; !r.several {
		return r, err
	}
	if personal := vet.Unshareable(request, options, listings); personal != "" {
		return r, fmt.Errorf("%s; to give each seller its own, put them in a file with the column %s, and use --list FILE", personal.Rule(), personal)
	}
	return r, checkDefaults(request)
}

// listedSellers returns the sellers in the file that --list names.
func (a *app) listedSellers(path string, request probe.Request, options evidence.Options) (r roster, err error) {
	if personal := vet.Unshareable(request, options, nil); personal != "" {
		return r, fmt.Errorf("%s; in a list, give each seller its own in the column %s", personal.Rule(), personal)
	}
	if err := checkDefaults(request); err != nil {
		return r, err
	}
	list, err := sweep.ReadList(path, a.Stdin)
	if err != nil {
		return r, err
	}
	jobs, unusable := vet.List{Request: request, Options: options, Getenv: a.Getenv}.Jobs(list.Sellers)
	a.tellOfList(nil, list.IgnoredColumns)
	return roster{jobs, problemLines(list.Problems, unusable), true}, nil
}

func problemLines(read []discovery.Problem, unusable []vet.RowProblem) (lines []string) {
	for _, problem := range read {
		lines = append(lines, problem.Error())
	}
	for _, problem := range unusable {
		lines = append(lines, problem.Error())
	}
	return lines
}

// tellOfList reports the parts of a list that are not used.
func (a *app) tellOfList(problems, ignoredColumns []string) {
	if len(ignoredColumns) > 0 {
		a.tell("these columns are not used: %s", wording.Clip(strings.Join(ignoredColumns, ", "), 400))
	}
	for _, problem := range problems {
		a.tell("%s", problem)
	}
}

// probeRoster vets the sellers, and writes the scorecard of one or the comparison of several.
func (a *app) probeRoster(c *cli.Context, r roster, out output) error {
	if a.tellOfList(r.problems, nil); len(r.jobs) == 0 {
		return errors.New("there is no seller that can be probed")
	} else if len(r.jobs) > maxCompared {
		return fmt.Errorf("a comparison holds at most %d sellers; for more, use rungcheck sweep", maxCompared)
	}
	var unsaved error
	survey, err := vet.Sellers(c.Context, r.jobs, func(v vet.Vetted) { unsaved = cmp.Or(a.keep(out.named(v.Job), v.Result), unsaved) })
	if err != nil {
		return err
	}
	if !r.several && len(survey.Publishers) == 0 && len(survey.Problems) > 0 {
		return survey.Problems[0].Err
	}
	a.tellOfSurvey(survey, out.minRung != 0)
	if len(r.problems)+len(survey.Problems) > 0 {
		a.result = a.result.And(rungs.Inconclusive)
	}
	if len(survey.Sellers) == 0 {
		return errors.New("no seller was scored")
	}
	if only := survey.Sellers[0].Result; only.Record != nil && !r.several {
		return a.deliver(out, only)
	} else if only.Record != nil {
		unsaved = a.keep(out.named(survey.Sellers[0].Job), only)
	}
	cards := make([]*rungs.Scorecard, len(survey.Sellers))
	for i, v := range survey.Sellers {
		if cards[i] = v.Card; out.format.Name != "json" { // which stays what the evidence gives
			cards[i] = v.Job.Named(v.Card)
		}
	}
	err = a.write(out.path, func(w io.Writer) error { return out.format.WriteComparison(w, cards, out.options) })
	for _, card := range cards {
		a.judge(card, out.minRung)
	}
	return cmp.Or(err, unsaved)
}

// tellOfSurvey reports what the scorecards do not. Agents that may be missing leave a gate open.
func (a *app) tellOfSurvey(survey vet.Survey, gated bool) {
	for _, publisher := range survey.Publishers {
		a.tell("%s", publisher.Summary())
		a.tellOfList(problemLines(publisher.Problems, nil), nil)
		if len(publisher.Problems) > 0 && gated {
			a.result = a.result.And(rungs.Inconclusive)
		}
	}
	for _, v := range survey.Sellers {
		if v.Job.Note != "" {
			a.tell("%s: %s", v.Card.Target, v.Job.Note)
		}
	}
	a.tellOfList(problemLines(nil, survey.Problems), nil)
}

// named returns the output for one seller of several, whose files carry its name.
func (out output) named(job *vet.Job) output {
	for _, path := range []*string{&out.evidence, &out.exhibit} {
		if extension := filepath.Ext(*path); *path != "" {
			*path = strings.TrimSuffix(*path, extension) + "-" + job.FileName() + extension
		}
	}
	return out
}
