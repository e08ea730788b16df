package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// ToolFieldNames lists the tool fields that a written answer can settle.
var ToolFieldNames = []string{"paused", "plan_id", "revision"}

// GovernanceModes lists how a governance agent can run. Only the last blocks anything.
var GovernanceModes = []string{"audit", "advisory", "enforce"}

// written is the part of an answers file that counts: whole terms, each with its source.
type written struct {
	values
	replies    [questionCount]*Answer
	fields     map[string]term[bool]
	actions    []term[Action]
	tolerances []term[Action]
	policies   []term[*Policy]
	plan       Plan
	excepted   map[exception]bool
	named      map[string]bool // the products that some term names
}

// term is something that the seller has put in writing.
type term[T any] struct {
	value    T
	products []string // empty means all
	about    string
	source   string
	line     int
}

// Plan is the buyer's own plan. It is no claim of the seller's.
type Plan struct {
	Total       string `json:"total,omitzero"`
	Currency    string `json:"currency,omitzero"`
	Threshold   string `json:"reallocation_threshold,omitzero"`
	Unlimited   *bool  `json:"reallocation_unlimited,omitzero"`
	HumanReview *bool  `json:"human_review_required,omitzero"`
	Mode        string `json:"governance_mode,omitzero"`
}

// readWritten reads an answers file, if there is one. Given the addresses of the
// seller in hand, it refuses a file for another.
func readWritten(text string, addresses ...string) (*written, error) {
	if text == "" {
		return nil, nil
	}
	a, err := ParseAnswers(text)
	if err != nil {
		return nil, err
	}
	if len(addresses) > 0 && !slices.ContainsFunc(addresses, func(address string) bool { return address != "" && redact.SameURL(address, a.Seller.Text) }) {
		return nil, mistake(a.Seller.Line, "these answers are for %s, not %s; use that seller's own file", redact.URL(a.Seller.Text), addresses[0])
	}
	w := &written{fields: map[string]term[bool]{}, named: map[string]bool{}, excepted: map[exception]bool{}}
	for _, reply := range a.Questions {
		w.readReply(reply)
	}
	for _, field := range a.ToolFields {
		w.readField(field)
	}
	for _, action := range a.Actions {
		w.readAction(action)
		w.except(action.Products, normalWord(action.Action.Text))
	}
	for _, tolerance := range a.Tolerances {
		w.readTolerance(tolerance)
		w.except(tolerance.Products, limitOn+normalWord(tolerance.Action.Text))
	}
	for _, policy := range a.Cancellation {
		w.readPolicy(policy)
		w.except(policy.Products, thePolicy)
	}
	w.readPlan(a.Plan)
	return w, w.err
}

// What terms are about, beside an action's own name.
const (
	limitOn   = "the limit on "
	thePolicy = "the cancellation policy"
)

type exception struct{ product, about string }

// except takes products out of the terms for all. It does so even if their own entry
// earns nothing, since that entry says that their terms are not the general ones.
func (w *written) except(products Entries, about string) {
	for _, id := range products.Items {
		w.named[id], w.excepted[exception{id, about}] = true, true
	}
}

func (w *written) readReply(reply WrittenReply) {
	number, err := strconv.Atoi(reply.Number.Text)
	switch {
	case reply.Answer.Text == "":
	case err != nil || number < 1 || number > len(w.replies):
		w.fail(reply.Answer.Line, "this answer needs the number of its question, from 1 to %d", len(w.replies))
	case w.replies[number-1] != nil:
		w.fail(reply.Number.Line, "question %d is answered twice; keep one answer", number)
	default:
		w.replies[number-1] = &Answer{Text: reply.Answer.Text, Source: reply.Source.Text, Date: w.date(reply.Date)}
	}
}

func (w *written) readField(field WrittenField) {
	name, supported := w.choice(field.Field, "field", ToolFieldNames), w.yesNo(field.Supported)
	if name == "" || supported == nil {
		return
	}
	if earlier, twice := w.fields[name]; twice {
		w.fail(field.Field.Line, "%s is also answered on line %d; keep one answer", name, earlier.line)
	}
	if source := w.provenance(field.Provenance, field.Field.Line, name); source != "" {
		w.fields[name] = term[bool]{value: *supported, source: source, line: field.Field.Line}
	}
}

// addTerm keeps a term that has its source, unless an earlier one covers the same ground.
func addTerm[T any](w *written, terms *[]term[T], next term[T], what string, from Provenance, rival func(T) bool) {
	if next.source = w.provenance(from, next.line, what); next.source == "" {
		return
	}
	next.about = what
	own := map[string]bool{}
	for _, id := range next.products {
		own[id] = true
	}
	for _, earlier := range *terms {
		if rival(earlier.value) && (len(earlier.products)+len(next.products) == 0 || slices.ContainsFunc(earlier.products, func(id string) bool { return own[id] })) {
			w.fail(next.line, "%s is also given on line %d, for the same products; keep one", what, earlier.line)
		}
	}
	*terms = append(*terms, next)
}

func (w *written) readAction(entry WrittenAction) {
	a := Action{Name: w.choice(entry.Action, "action", ActionNames())}
	for _, typed := range entry.Modes.Items {
		a.Modes = append(a.Modes, w.choice(Entry{typed, entry.Modes.Line}, "mode", Modes))
	}
	a.Modes = slices.Compact(a.Modes)
	if interval, unit := w.period(entry.DoneWithin); unit != "" && unit != wholeCampaign {
		a.CompletionMax = strings.Replace("PT"+interval+strings.ToUpper(unit[:1]), "PT"+interval+"D", "P"+interval+"D", 1)
	}
	if a.Name == "" && len(a.Modes) > 0 {
		w.earnsNothing(entry.Modes.Line, "it names no action")
	} else if len(a.Modes) > 0 && !slices.Contains(a.Modes, "") {
		addTerm(w, &w.actions, term[Action]{value: a, products: entry.Products.Items, line: entry.Action.Line}, a.Name, entry.Provenance,
			func(other Action) bool { return other.Name == a.Name })
	}
}

func (w *written) readTolerance(entry WrittenTolerance) {
	a := Action{Name: w.choice(entry.Action, "action", ActionNames())}
	amount, currency := w.amount(entry.MaxAmount)
	interval, unit := w.period(entry.MaxChange)
	limit := entry.Limit.Text
	if w.vague(entry.Limit) {
		limit = ""
	} else if forms := answerForms(); !forms.bound.MatchString(limit) || forms.noBound.MatchString(limit) {
		w.earnsNothing(entry.Limit.Line, `a limit needs a bound with a number, such as "at most 3 a week"`)
		limit = ""
	}
	for _, bound := range []Limit{
		{Name: "max_delta_percent", Value: w.percent(entry.MaxPercent)}, {"max_delta_amount", amount, currency}, {"max_change", interval, unit},
		{Name: "max_additions", Value: w.count(entry.MaxAdditions)}, {Name: "max_removals", Value: w.count(entry.MaxRemovals)},
		{Name: "limit", Value: wording.Clip(limit, 200)},
	} {
		switch keys := LimitKeys(a.Name); {
		case bound.Value == "":
		case !slices.Contains(keys, bound.Name):
			w.earnsNothing(entry.Action.Line, "%s does not bound %s, which takes %s", bound.Name, cmp.Or(a.Name, "an unnamed action"), cmp.Or(strings.Join(keys, " or "), "no limits"))
		default:
			a.Limits = append(a.Limits, bound)
		}
	}
	if len(a.Limits) > 0 {
		addTerm(w, &w.tolerances, term[Action]{value: a, products: entry.Products.Items, line: entry.Action.Line}, limitOn+a.Name, entry.Provenance,
			func(other Action) bool { return other.Name == a.Name })
	}
}

// LimitKeys lists the keys of a written tolerance that can bound an action.
func LimitKeys(action string) []string {
	return map[string][]string{
		kindBudget: {"max_delta_percent", "max_delta_amount"}, kindFlight: {"max_change"},
		kindPackages: {"max_additions", "max_removals"}, kindWritten: {"limit"},
	}[kindOf(action)]
}

func (w *written) readPolicy(entry WrittenPolicy) {
	p := &Policy{Fee: w.choice(entry.Fee, "fee", Fees)}
	p.NoticeInterval, p.NoticeUnit = w.period(entry.Notice)
	percent := w.percent(entry.Percent)
	amount, currency := w.amount(entry.Amount)
	line := cmp.Or(entry.Notice.Line, entry.Fee.Line, entry.Percent.Line, entry.Amount.Line)
	switch {
	case p.Fee+p.NoticeUnit+percent+amount == "":
		return
	case exact(percent).GreaterThan(decimal.NewFromInt(100)):
		w.fail(entry.Percent.Line, "a fee cannot be more than 100%% of what is left")
	case p.Fee != "" && (percent != "" && p.Fee != FeePercent || amount != "" && p.Fee != FeeFixed):
		w.fail(entry.Fee.Line, "percent goes only with percent_remaining, and amount only with fixed_fee; change the fee, or clear the number")
	case p.Fee == "" || p.NoticeUnit == "" || p.Fee == FeePercent && percent == "" || p.Fee == FeeFixed && amount == "":
		w.earnsNothing(line, "cancellation terms need a notice, a type of fee, and its percent or amount")
		return
	case p.Fee == FeePercent:
		p.Rate = exact(percent).Shift(-2).String()
	}
	p.Amount, p.Currency = amount, currency
	addTerm(w, &w.policies, term[*Policy]{value: p, products: entry.Products.Items, line: line}, thePolicy, entry.Provenance,
		func(*Policy) bool { return true })
}

func (w *written) readPlan(entry WrittenPlan) {
	w.plan = Plan{Unlimited: w.yesNo(entry.Unlimited), HumanReview: w.yesNo(entry.HumanReview), Mode: w.choice(entry.Mode, "mode", GovernanceModes)}
	for _, lax := range GovernanceModes[:2] { // "usually advisory" earns nothing, but must not lift the cap
		if strings.Contains(strings.ToLower(entry.Mode.Text), lax) {
			w.plan.Mode = lax
		}
	}
	w.plan.Total, w.plan.Currency = w.amount(entry.Total)
	if normalWord(entry.Threshold.Text) == "unlimited" {
		w.plan.Unlimited = new(true)
		return
	}
	threshold, currency := w.amount(entry.Threshold)
	if currency != "" && w.plan.Currency != "" && currency != w.plan.Currency {
		w.fail(entry.Threshold.Line, "the threshold is in %s and the total in %s; a plan has one currency", currency, w.plan.Currency)
	}
	w.plan.Threshold, w.plan.Currency = threshold, cmp.Or(w.plan.Currency, currency)
}

// String describes the plan in a line, or is empty when none was given.
func (p Plan) String() string {
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(p.Total != "", "a total of %s", Money(exact(p.Total), p.Currency))
	add(p.Threshold != "", "a person approves reallocations above %s", Money(exact(p.Threshold), p.Currency))
	add(p.Unlimited != nil && *p.Unlimited, "unlimited reallocation")
	add(p.HumanReview != nil && *p.HumanReview, "human review required")
	add(p.HumanReview != nil && !*p.HumanReview, "no human review required")
	add(p.Mode != "", "governance in %s mode", p.Mode)
	return strings.Join(parts, "; ")
}
