package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// Seller is one seller of a plan, which all its lines share.
type Seller struct {
	Key     string // tells it from the plan's others
	Name    string
	Address string // without its secrets
	Brand   string // the domain of the advertiser, if the plan gives one
	Folder  string // where its files are, from the plan's folder, if they are kept
	// Card is for the products of all its lines, with no budget. It is nil until it is checked.
	Card *rungs.Scorecard
}

// Line is one buy from one seller.
type Line struct {
	ID     string // in the plan's folder
	Number int    // its row in the sheet
	Name   string
	Seller *Seller // nil if the line cannot be read
	Buy

	Card    *rungs.Scorecard // for this buy; nil if there is no evidence
	Problem wording.Message  // a clause: what is wrong with the line, or with a file that it names
	Since   *diff.SellerDiff // what changed since earlier checks, if there were any
	Live    *live.Review     // the seller's buys of its products; nil if none were asked for

	// CheckFailed says that the last check gave no evidence, so that Card is from an earlier one.
	CheckFailed bool
	// Unsettled is what was broken when the line was last scored, if it could not be this time.
	Unsettled []rungs.Breach
}

// Buy is what a line plans to buy.
type Buy struct {
	Products   []string
	Budget     decimal.NullDecimal
	Currency   terms.Currency
	Start, End time.Time // midnight in UTC of the first and last day; zero if not given
	FlightDays int       // zero if not given
}

// Days returns the length of the flight, as given or as assumed.
func (b Buy) Days() int { return cmp.Or(b.FlightDays, terms.DefaultFlightDays) }

// ElapsedAt returns how many whole days of the flight had gone by at a moment.
func (b Buy) ElapsedAt(moment time.Time) int {
	if b.Start.IsZero() || moment.Before(b.Start) {
		return 0
	}
	return min(int(moment.Sub(b.Start)/typed.Day), b.Days())
}

// PricedAt returns the budget on which to price a mistake that is made at a moment, or nil
// if there is no money to lose. A flight that has ended is judged as a whole.
func (b Buy) PricedAt(moment time.Time, unnoticedDays int) *evidence.Budget {
	if !b.Budget.Valid || !b.Budget.Decimal.IsPositive() {
		return nil
	}
	budget := &evidence.Budget{
		Amount:        b.Budget.Decimal.String(),
		Currency:      string(b.Currency),
		FlightDays:    b.Days(),
		UnnoticedDays: unnoticedDays,
	}
	if elapsed := b.ElapsedAt(moment); elapsed < b.Days() {
		budget.ElapsedDays = elapsed
	}
	return budget
}

// The statuses of a line that has no scorecard.
const (
	Unusable   rungs.Status = "unusable" // it has a Problem
	NotChecked rungs.Status = "not_checked"
)

// Status says whether the line was scored, and if not, why.
func (l *Line) Status() rungs.Status {
	switch {
	case l.Card != nil:
		return l.Card.Status
	case !l.Problem.IsZero():
		return Unusable
	}
	return NotChecked
}

// Doubt is why a line counts in full, whatever terms were seen.
type Doubt string

// The doubts.
const (
	NotScored       Doubt = "not_scored"
	Outdated        Doubt = "outdated"  // its last check failed
	BadInput        Doubt = "bad_input" // its answers or its signed exhibit cannot be used
	MissingProducts Doubt = "missing_products"
	Sandbox         Doubt = "sandbox"
	Partial         Doubt = "partial"
	Sample          Doubt = "sample"
)

// Doubt returns "" if the terms that were seen are those of all that the line may buy.
func (l *Line) Doubt() Doubt {
	switch card := l.Card; {
	case l.Status() != rungs.Scored:
		return NotScored
	case l.CheckFailed:
		return Outdated
	case !l.Problem.IsZero():
		return BadInput
	case len(card.MissingProducts) > 0:
		return MissingProducts
	case card.Sandbox:
		return Sandbox
	case card.Partial && card.Scope != rungs.ScopeProducts:
		return Partial
	case card.Scope == rungs.ScopeSample:
		return Sample
	}
	return ""
}

// Reason is a clause that follows "because".
func (d Doubt) Reason() wording.Message {
	switch d {
	case NotScored:
		return wording.Say("it could not be scored")
	case Outdated:
		return wording.Say("its last check could not be made, and its terms may have changed")
	case BadInput:
		return wording.Say("what the seller promised could not all be read")
	case MissingProducts:
		return wording.Say("a product that it names did not come back")
	case Sandbox:
		return wording.Say("the seller's terms are simulated")
	case Partial:
		return wording.Say("only part of the catalogue was seen")
	case Sample:
		return wording.Say("only a sample of the products was seen")
	}
	return wording.Message{}
}

// Breaches returns the promises that the seller has broken on the line's products.
func (l *Line) Breaches() []rungs.Breach {
	if l.Card == nil {
		return nil
	}
	return l.Card.Breaches
}

// Worse returns what got worse since earlier checks, beside the breaches.
func (l *Line) Worse() []diff.Change {
	if l.Since == nil {
		return nil
	}
	return l.Since.Changes
}

// AddChanges notes what got worse since one more check. Of two changes in the same thing,
// the one that is added later stays.
func (l *Line) AddChanges(since diff.SellerDiff) {
	added := slices.DeleteFunc(slices.Clone(since.Changes), func(change diff.Change) bool { return !isWorse(change) })
	if len(added) == 0 {
		return
	}
	isAdded := map[string]bool{}
	for _, change := range added {
		isAdded[subjectOf(change)] = true
	}
	others := slices.DeleteFunc(l.Worse(), func(change diff.Change) bool { return isAdded[subjectOf(change)] })
	if len(others) > 0 && l.Since.Old.ObservedAt.Before(since.Old.ObservedAt) {
		since.Old = l.Since.Old
	}
	since.Changes = slices.Concat(added, others)
	slices.SortStableFunc(since.Changes, func(a, b diff.Change) int { return urgency(b) - urgency(a) })
	l.Since = &since
}

func isWorse(change diff.Change) bool {
	isBreach := change.Topic == diff.OfBreach && !change.Unordered
	return !isBreach && (change.Kind == diff.Worse || change.Kind == diff.LostVisibility)
}

func urgency(change diff.Change) int {
	if change.Kind == diff.Worse {
		return 1
	}
	return 0
}

// subjectOf names what a change is in.
func subjectOf(change diff.Change) string {
	return fmt.Sprintln(change.Topic, change.Aspect, change.Action, change.Rule, change.Products)
}

// Autonomy returns what the agent may do on the line. Under any doubt it may only read.
func (l *Line) Autonomy() rungs.Autonomy {
	card := cmp.Or(l.Card, &rungs.Scorecard{})
	if l.Doubt() == "" || !card.Autonomy.Hold.IsZero() {
		return card.Autonomy
	}
	hold := wording.Say("every write needs a person, because %s", l.Doubt().Reason())
	return card.AutonomyUnder(wording.Sentence(hold))
}

// Rung returns the rung to give the agent: the one that the buyer can rely on, or 1 under a hold.
func (l *Line) Rung() rungs.Rung {
	autonomy := l.Autonomy()
	if !autonomy.Hold.IsZero() {
		return min(autonomy.Rung, 1)
	}
	return autonomy.Rung
}

// Elapsed returns how many days of the flight had gone by when the seller was checked.
func (l *Line) Elapsed() int {
	if l.Card == nil {
		return 0
	}
	return l.ElapsedAt(l.Card.ObservedAt)
}

// Ended reports whether the flight was over when the seller was checked.
func (l *Line) Ended() bool { return l.Elapsed() == l.Days() }

// Risk is the cost of a mistake on a line.
type Risk struct {
	terms.Money
	Known bool // if not, the amount is the most that it can be
}

// Risk returns nil for a line with no budget.
func (l *Line) Risk() *Risk {
	if !l.Budget.Valid {
		return nil
	}
	risk := &Risk{Money: terms.Money{Currency: l.Currency}}
	switch {
	case l.Doubt() != "":
		risk.Amount = l.Budget.Decimal
	case !l.isPriced():
		risk.Known = true
	default:
		risk.Amount = l.Card.Cost.Amount.Amount
		risk.Known = l.Card.Cost.Known
	}
	return risk
}

// isPriced reports whether the line's risk follows from the seller's terms.
func (l *Line) isPriced() bool { return l.Doubt() == "" && l.Card.Cost.Amount != nil && !l.Ended() }

// Result says how the line ends a run that requires a rung, or none, and why, as a clause.
func (l *Line) Result(required rungs.Rung) (rungs.Result, wording.Message) {
	if l.CheckFailed {
		return rungs.Inconclusive, Outdated.Reason()
	}
	if breaches := l.Breaches(); len(breaches) > 0 {
		return rungs.Failed, wording.Say("the seller has broken a promise: %s", wording.Clause(breaches[0].Text))
	}
	if l.Card == nil {
		return rungs.Inconclusive, NotScored.Reason()
	}
	result, why := l.Card.Clears(required)
	if l.Live != nil && result.And(l.Live.Result()) != result {
		return l.Live.Result(), l.Live.Why()
	}
	if result == rungs.Passed && !l.Problem.IsZero() {
		return rungs.Inconclusive, l.Problem
	}
	return result, why
}
