package request

import (
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// How the buyer gives its own limits, as advice names them after "with".
var (
	GiveThreshold = &wording.Phrase{Plain: "reallocation_threshold in the plan of your answers"}
	GiveBudget    = &wording.Phrase{Plain: "a budget in your plan"}
)

// Buyer is the buyer's own limits. What it leaves out is taken from the plan in the answers.
type Buyer struct {
	Threshold *terms.Money // the most that one request may add or move
	Total     *terms.Money
	Lines     []Line
	// SellerUnplanned reports that the buyer has a list of sellers, and this address is not on it.
	SellerUnplanned bool

	unlimited bool
}

// Line is a part of the buyer's plan with this seller. What is not given is zero.
type Line struct {
	Products   []string // none means any
	Budget     *terms.Money
	Start, End time.Time // the first and the last day
}

func (b Buyer) over(plan answers.Plan) Buyer {
	b.Threshold = cmp.Or(b.Threshold, plan.Threshold)
	b.Total = cmp.Or(b.Total, plan.Total)
	b.unlimited = plan.Unlimited != nil && *plan.Unlimited
	return b
}

// LineFor returns the position of the line that a buy of a product belongs to, or -1.
// Of several, it prefers one that names the product, then one whose dates hold the buy's
// start, and then the smallest budget.
func (b Buyer) LineFor(product string, start time.Time) int {
	best := -1
	for i := range b.Lines {
		line := &b.Lines[i]
		if len(line.Products) > 0 && !slices.Contains(line.Products, product) {
			continue
		}
		if best < 0 || cmp.Or(line.fit(start)-b.Lines[best].fit(start), b.Lines[best].compareBudget(line)) > 0 {
			best = i
		}
	}
	return best
}

func (l *Line) fit(start time.Time) int {
	fit := 0
	if len(l.Products) > 0 {
		fit += 2
	}
	if !start.Before(l.Start) && start.Before(l.End.AddDate(0, 0, 1)) {
		fit++
	}
	return fit
}

// overlaps reports whether some of a flight may lie within the line's dates.
func (l *Line) overlaps(start, end time.Time) bool {
	tooEarly := !end.IsZero() && !end.After(l.Start)
	tooLate := !l.End.IsZero() && !start.Before(l.End.AddDate(0, 0, 1))
	return !tooEarly && !tooLate
}

// compareBudget takes no budget for the largest.
func (l *Line) compareBudget(other *Line) int {
	switch {
	case other.Budget == nil:
		return -1
	case l.Budget == nil:
		return 1
	}
	return l.Budget.Amount.Cmp(other.Budget.Amount)
}

// spend is the money that a request adds or moves, and the buy that results.
type spend struct {
	added  decimal.Decimal
	total  *decimal.Decimal // nil if it is not known
	shares []share
	start  time.Time
	end    time.Time // of a new buy
	isNew  bool
}

// share is one package's product, and its budget if that is known.
type share struct {
	product string
	budget  *decimal.Decimal
}

// checkSpend holds money to the buyer's threshold, and the resulting buy to its budget and total.
func (j *judge) checkSpend(action *Action, s spend) {
	switch {
	case j.buyer.Threshold != nil:
		j.apply(action, j.buyersLimit(limitThreshold, "your threshold for one change", j.buyer.Threshold, &s.added))
		j.note("the threshold caps this one change and keeps no running total: several changes can add up to more")
	case !j.buyer.unlimited:
		j.object(action, NoLimit, "you have set no threshold, so no money may be added or moved without a person; "+
			"set one with %s", GiveThreshold)
	}
	j.checkLines(action, s)
	if j.buyer.Total != nil {
		j.apply(action, j.buyersLimit(limitTotal, "your plan's total", j.buyer.Total, s.total))
	}
	if slices.ContainsFunc(action.Limits, func(l Limit) bool { return l.Name != limitThreshold }) {
		j.note("your budget and total are set against this buy alone: your other buys are not added to it")
	}
}

func (j *judge) checkLines(action *Action, s spend) {
	if len(j.buyer.Lines) == 0 {
		j.buyer.Lines = []Line{{}}
	}
	if len(s.shares) == 0 {
		s.shares = []share{{}}
	}
	var lines []int
	sums := map[int]*decimal.Decimal{}
	for _, part := range s.shares {
		line := j.buyer.LineFor(part.product, s.start)
		sum, seen := sums[line]
		switch {
		case line < 0:
			j.object(action, NotInPlan, "your plan does not have the product %q with this seller", part.product)
		case !seen:
			lines = append(lines, line)
			sums[line] = part.budget
		case sum == nil || part.budget == nil:
			sums[line] = nil
		default:
			sums[line] = new(sum.Add(*part.budget))
		}
	}
	if len(lines) == 1 {
		sums[lines[0]] = s.total
	}
	for _, line := range lines {
		if s.isNew && !j.buyer.Lines[line].overlaps(s.start, s.end) {
			j.object(action, NotInPlan, "your plan's budget for this buy is for other dates")
		}
		if budget := j.buyer.Lines[line].Budget; budget != nil {
			j.apply(action, j.buyersLimit(limitBudget, "your budget", budget, sums[line]))
		} else if s.isNew {
			j.object(action, NoLimit,
				"you have given no budget, so no buy may be made without a person; give one with %s", GiveBudget)
		}
	}
}

func (j *judge) buyersLimit(name, words string, allowed *terms.Money, asked *decimal.Decimal) Limit {
	currency := allowed.Currency.Among([]terms.Currency{j.Currency})
	limit := Limit{Name: name, Origin: "buyer", Allowed: allowed.Amount, Unit: string(currency)}
	switch {
	case asked == nil || j.Currency == "":
		limit.Text = wording.Say("the amount cannot be worked out, to set against %s (%s)", words, allowed)
	case !currency.CanBe(j.Currency):
		limit.Text = wording.Say("the buy is in %s and %s is %s; money is never converted", j.Currency, words, allowed)
	default:
		limit.Asked = asked
		limit.Within = asked.LessThanOrEqual(allowed.Amount)
		subject := "a new total of "
		if name == limitThreshold {
			subject = ""
		}
		limit.Text = wording.Say(subject+"%s is %s %s (%s)", j.money(*asked), withinOrPast(limit.Within), words,
			j.money(allowed.Amount))
	}
	return limit
}
