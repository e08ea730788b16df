package planner

import (
	"cmp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/recheck"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// Assess scores the plan from what its folder holds, with no network. Given sellers, it
// scores only those, and the others count as not checked.
func (p *Plan) Assess(only ...*Seller) (*plan.Assessment, error) {
	return p.newScoring().scoreSaved(func(seller *Seller) bool { return only == nil || slices.Contains(only, seller) })
}

// scoring is an assessment in the making. Sellers may be scored side by side, since each has its own lines.
type scoring struct {
	*Plan
	scored []*plan.Line
}

func (p *Plan) newScoring() *scoring {
	s := &scoring{Plan: p}
	for _, line := range p.lines {
		s.scored = append(s.scored, &line)
	}
	for _, seller := range p.Sellers {
		shared := &plan.Seller{Key: seller.Key(), Name: vet.ListedName(seller.Listing), Address: seller.URL}
		for _, position := range seller.lines {
			s.scored[position].Seller = shared
		}
	}
	return s
}

// scoreSaved scores some sellers from their saved evidence, and sums the plan up.
func (s *scoring) scoreSaved(wanted func(*Seller) bool) (*plan.Assessment, error) {
	placed, err := s.placed()
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, seller := range s.Sellers {
		if placed[i] == nil {
			continue
		}
		if placed[i].HasEvidence() { // or it has only a name for its folder
			s.factsOf(seller).Folder = placed[i].Within()
		}
		if wanted(seller) {
			group.Go(func() error {
				s.scoreFiles(seller, placed[i])
				return nil
			})
		}
	}
	err = group.Wait()
	s.nameTheUnnamed()
	return plan.Assess(s.Manifest.Title, s.scored), err
}

func (s *scoring) factsOf(seller *Seller) *plan.Seller { return s.scored[seller.lines[0]].Seller }

func (s *scoring) nameTheUnnamed() {
	for _, line := range s.scored {
		seller := line.Seller
		if seller == nil {
			continue
		}
		if seller.Card != nil {
			seller.Name = cmp.Or(seller.Name, wording.Clip(seller.Card.Name, maxOwnNameBytes))
		}
		seller.Name = cmp.Or(seller.Name, hostOf(seller.Address))
		line.Name = cmp.Or(line.Name, seller.Name)
	}
}

// maxOwnNameBytes bounds the name that a seller gives itself.
const maxOwnNameBytes = 60

func (s *scoring) scoreFiles(seller *Seller, kept *plandir.Files) {
	record, err := latestEvidence(seller, kept)
	if err != nil {
		s.leaveUnscored(seller, err)
	} else if record != nil {
		s.score(seller, record, kept)
	}
}

// latestEvidence returns nil if the seller was never checked as its lines now describe it.
func latestEvidence(seller *Seller, kept *plandir.Files) (*evidence.Record, error) {
	if kept == nil || kept.Asked != seller.asked() {
		return nil, nil
	}
	return kept.Evidence()
}

func (s *scoring) leaveUnscored(seller *Seller, err error) {
	for _, position := range seller.lines {
		s.scored[position].Problem = wording.Of(err)
	}
}

// basis is what one seller's lines are scored from.
type basis struct {
	record  *evidence.Record
	earlier []string        // the files of evidence from before it, the latest first
	written *answers.File   // nil for none
	problem wording.Message // with the answers
	signed  exhibits
	reviews map[*recheck.Signed]*live.Review // of the live buys, under each exhibit
	looks   []*lookBack                      // one for each line that has a scorecard
}

// score scores a seller's lines. Kept is nil if the plan has no folder.
func (s *scoring) score(seller *Seller, record *evidence.Record, kept *plandir.Files) {
	b := basis{record: record, signed: exhibits{inputs: s.inputs}, reviews: map[*recheck.Signed]*live.Review{}}
	_, b.written, b.problem = s.answersFor(seller, record, kept)
	if kept != nil {
		b.earlier = kept.Earlier()
	}
	checkFailed := kept != nil && kept.CheckFailed()
	facts := s.factsOf(seller)
	facts.Brand = record.Identity.Brand
	facts.Card, _ = rungs.ScoreDraft(record, evidence.Options{Products: seller.Buy.Products}, b.written)
	for _, position := range seller.lines {
		line := s.scored[position]
		line.CheckFailed = checkFailed
		if err := s.scoreLine(line, seller, &b, s.signed[position]); err != nil {
			line.Problem = wording.Of(err)
		}
		facts.Card.AddBreaches(line.Breaches())
	}
	compareWithEarlier(b.looks, b.earlier)
}

func (s *scoring) scoreLine(line *plan.Line, seller *Seller, b *basis, signedPath string) (err error) {
	line.Problem = b.problem
	options := evidence.Options{
		Products: line.Products,
		Budget:   line.PricedAt(line.Seller.Card.ObservedAt, s.UnnoticedDays()),
	}
	signed, signedErr := b.signed.open(signedPath, seller, line.Seller.Card)
	written := cmp.Or(b.written, signed.written)
	line.Card, err = rungs.ScoreDraft(b.record, options, written)
	if err != nil {
		return err
	}
	if len(b.earlier) > 0 {
		b.looks = append(b.looks, newLookBack(line, options, written, signed))
	}
	breachErr := signed.addBreaches(line, b.record, options)
	return cmp.Or(signedErr, breachErr, s.addBuys(line, seller, b, signed, written))
}

// UnnoticedDays is how long a mistake goes unnoticed, on any line.
func (p *Plan) UnnoticedDays() int {
	if days := p.Manifest.UnnoticedDays; days != nil {
		return *days
	}
	return rungs.DefaultUnnoticedDays
}
