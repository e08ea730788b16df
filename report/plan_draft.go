package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"

	"rungcheck/probe/redact"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// syncPlansJSON is the arguments of AdCP's sync_plans, as governance/sync-plans-request.json has them.
type syncPlansJSON struct {
	IdempotencyKey string         `json:"idempotency_key"`
	Plans          []syncPlanJSON `json:"plans"`
}

type syncPlanJSON struct {
	PlanID string `json:"plan_id"`
	Brand  struct {
		Domain string `json:"domain"`
	} `json:"brand"`
	Objectives string `json:"objectives"`
	Budget     struct {
		Total     jsontext.Value `json:"total"`
		Currency  terms.Currency `json:"currency"`
		Threshold jsontext.Value `json:"reallocation_threshold,omitzero"`
		Unlimited bool           `json:"reallocation_unlimited,omitzero"`
	} `json:"budget"`
	Flight struct {
		Start time.Time `json:"start"`
		End   time.Time `json:"end"`
	} `json:"flight"`
	ApprovedSellers []string `json:"approved_sellers"`
	HumanReview     bool     `json:"human_review_required,omitzero"`
}

// standInBrand is for the buyer to replace, where the plan names no brand.
const standInBrand = "your-brand.example"

// WriteSyncPlans writes the plan's draft as a sync_plans request. The key must be new each time.
func WriteSyncPlans(w io.Writer, p Plan, idempotencyKey string) error {
	v := newPlanView(p, Format{Name: jsonFormat}, Options{})
	request := syncPlansJSON{IdempotencyKey: idempotencyKey}
	for i, governed := range v.governed() {
		request.Plans = append(request.Plans, syncPlanOf(governed, v.planID(i)))
	}
	return writeJSON(w, request, Options{})
}

func syncPlanOf(governed *plan.Governed, id string) syncPlanJSON {
	entry := syncPlanJSON{
		PlanID: id,
		// A governance agent may give this to a model, so it has no seller's words in it.
		Objectives:      "Buy the planned media from the approved sellers. " + allowance(governed),
		ApprovedSellers: governed.Sellers(),
		HumanReview:     governed.NeedsPerson(),
	}
	entry.Brand.Domain = cmp.Or(governed.Brand, standInBrand)
	entry.Flight.Start = governed.Start
	entry.Flight.End = governed.End.Add(typed.Day - time.Second)
	entry.Budget.Total = exactNumber(governed.Total.Amount)
	entry.Budget.Currency = governed.Total.Currency
	if governed.Threshold.Basis == plan.Unlimited {
		entry.Budget.Unlimited = true
	} else {
		entry.Budget.Threshold = exactNumber(governed.Threshold.Amount)
	}
	return entry
}

func exactNumber(amount decimal.Decimal) jsontext.Value { return jsontext.Value(amount.String()) }

func allowance(governed *plan.Governed) string {
	switch {
	case governed.NeedsPerson():
		return "A person reviews every buy and every change beforehand."
	case governed.Rung == rungs.Top:
		return "The buying agent may make buys, and move money between them."
	case governed.Rung == rungs.Top-1:
		return "The buying agent may make and change buys, for a person to review afterwards."
	}
	return "The buying agent may change a live buy within its limits. A person approves each new buy."
}

func (v planView) governed() []*plan.Governed {
	if v.Draft == nil {
		return nil
	}
	return v.Draft.Plans
}

// planID stays the same from one draft of a plan to the next, so that the next replaces it.
func (v planView) planID(position int) string {
	governed := v.Draft.Plans[position]
	allows := fmt.Sprintf("rung-%d", governed.Rung)
	if governed.NeedsPerson() {
		allows = "reviewed"
	}
	title := strings.FieldsFunc(wording.Clip(v.Title, maxLabel), func(char rune) bool {
		return !unicode.IsLetter(char) && !unicode.IsDigit(char)
	})
	parts := slices.Concat(title, []string{governed.Brand, string(governed.Total.Currency), allows})
	return strings.ToLower(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-"))
}

// governance explains each figure of the draft.
func (v planView) governance() page.Section {
	if v.Draft == nil {
		return page.Section{}
	}
	section := page.Section{
		ID:    "governance",
		Title: "The draft for your governance agent",
		Lead: "Review it, and send it yourself as sync_plans; rungcheck never does. A threshold is the most " +
			"that your agent may move in one change without a person. It keeps no running total.",
	}
	for i, governed := range v.Draft.Plans {
		item := page.Item{Title: v.planID(i), Text: allowance(governed), Details: v.figures(governed)}
		section.Items = append(section.Items, item)
	}
	for _, left := range v.Draft.LeftOut {
		section.Notes = append(section.Notes, v.say("%s is in no plan, because %s.", v.labels[left.Line], left.Why))
	}
	section.Notes = append(section.Notes, v.draftCautions()...)
	return section
}

func (v planView) figures(governed *plan.Governed) []page.Pair {
	flight := fmt.Sprintf("%s to %s, in UTC: the first and last day of its lines.",
		terms.DayOf(governed.Start).InWords(), terms.DayOf(governed.End).InWords())
	if governed.Undated {
		flight += " A line with no dates is taken to start on the day of its check."
	}
	brand := governed.Brand + "."
	if governed.Brand == "" {
		brand = "None was given. Replace " + standInBrand + " with the advertiser's domain."
	}
	return []page.Pair{
		{Label: "Total", Text: fmt.Sprintf("%s: the budget of %s.", governed.Total, v.names(governed.Lines))},
		{Label: "Threshold", Text: v.thresholdInWords(governed)},
		{Label: "Flight", Text: flight},
		{Label: "Brand", Text: brand},
	}
}

func (v planView) thresholdInWords(governed *plan.Governed) string {
	threshold := governed.Threshold
	amount := terms.Money{Amount: threshold.Amount, Currency: governed.Total.Currency}
	var text string
	switch threshold.Basis {
	case plan.ByRung:
		return "0, because below rung 3 every change needs a person."
	case plan.Unlimited:
		return "Unlimited, as you asked. Only the total holds your agent back."
	case plan.ByAsking:
		text = fmt.Sprintf("%s, as you asked.", amount)
		if threshold.Limit != nil && threshold.Limit.Amount.LessThan(threshold.Amount) {
			text += " A seller's own limit is lower: " + v.limitInWords(threshold.Limit) + "."
		}
	case plan.BySeller:
		text = fmt.Sprintf("%s, the smallest of the sellers' own limits: %s.", amount, v.limitInWords(threshold.Limit))
	case plan.ByDefault:
		text = "0, because neither you nor a seller's own limit gives a figure for this rung that is below the total."
	}
	if threshold.Refused != nil {
		amount.Amount = *threshold.Refused
		text += fmt.Sprintf(" You asked for %s, which is not below the total and so would stop nothing.", amount)
	}
	return text
}

func (v planView) limitInWords(limit *plan.SellerLimit) string {
	return fmt.Sprintf("%s lets your agent %s (%s) on a buy of %s",
		v.labels[limit.Line], limit.Action.Meaning(), limit.Limit, budgetOf(limit.Line))
}

// draftCautions says what a list of approved sellers cannot express.
func (v planView) draftCautions() []string {
	var cautions []string
	for _, lowered := range v.Draft.Lowered {
		const format = "%s is on rung %d, but is in a stricter plan because %s is on rung %d. " +
			"A plan approves a seller, and cannot name its products."
		cautions = append(cautions, fmt.Sprintf(format,
			v.labels[lowered.Line], lowered.Line.Rung(), v.labels[lowered.By], lowered.By.Rung()))
	}
	var keyed []string
	for _, governed := range v.Draft.Plans {
		for _, address := range governed.Sellers() {
			if strings.Contains(address, redact.Redacted) && !slices.Contains(keyed, address) {
				keyed = append(keyed, address)
				cautions = append(cautions, address+" had a key in it. Put in the address by which "+
					"your governance agent knows this seller.")
			}
		}
	}
	return cautions
}
