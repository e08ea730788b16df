package report

import (
	"cmp"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// planFormatVersion is the version of a plan's JSON.
const planFormatVersion = 1

type planJSON struct {
	FormatVersion int            `json:"format_version"`
	Title         string         `json:"title"`
	Summary       string         `json:"summary"`
	Complete      bool           `json:"complete"` // every line has a budget
	Lines         []lineJSON     `json:"lines"`
	Totals        []totalJSON    `json:"totals"`
	Governance    []governedJSON `json:"sync_plans,omitempty"`
}

type lineJSON struct {
	Line       int            `json:"line"`
	Name       string         `json:"name"`
	Status     rungs.Status   `json:"status"`
	Ceiling    rungs.Rung     `json:"ceiling"`
	Documented rungs.Rung     `json:"documented"`
	Rung       rungs.Rung     `json:"rung"`
	Budget     *string        `json:"budget"`
	Currency   terms.Currency `json:"currency"`
	Cost       *string        `json:"cost"`
	CostKnown  bool           `json:"cost_known"`
	Doubt      plan.Doubt     `json:"doubt,omitzero"`
	Breaches   []rungs.Breach `json:"breaches"`
	Unsettled  []rungs.Breach `json:"breaches_last_seen,omitempty"`
	Worse      []ChangeText   `json:"worse"`
	// Buys is there only if the live buys were asked for. BuysPartial says that some may be missing.
	Buys        *[]*live.Buy `json:"buys,omitzero"`
	BuysPartial bool         `json:"buys_partial,omitzero"`

	Verdict  string          `json:"verdict"`
	Problem  wording.Message `json:"problem,omitzero"`
	Autonomy rungs.Autonomy  `json:"autonomy"`
	ToAsk    []string        `json:"to_ask"`

	Target          string    `json:"target,omitzero"`
	Folder          string    `json:"folder,omitzero"`
	Products        []string  `json:"products"`
	MissingProducts []string  `json:"missing_products,omitempty"`
	Start           terms.Day `json:"start,omitzero"`
	End             terms.Day `json:"end,omitzero"`
	FlightDays      int       `json:"flight_days"`
	ElapsedDays     int       `json:"elapsed_days"`
	ObservedAt      time.Time `json:"observed_at,omitzero"`
}

type totalJSON struct {
	Currency  terms.Currency `json:"currency"`
	Budget    string         `json:"budget"`
	Cost      string         `json:"cost"`
	CostKnown bool           `json:"cost_known"`
	Complete  bool           `json:"complete"`
	Request   *requestJSON   `json:"best_request"`
}

type requestJSON struct {
	Seller string `json:"seller"`
	Lines  []int  `json:"lines"`
	Ask    string `json:"ask"`
	Saves  string `json:"saves"`
}

type governedJSON struct {
	PlanID string     `json:"plan_id"`
	Lines  []int      `json:"lines"`
	Basis  plan.Basis `json:"threshold_basis"`
	Why    string     `json:"threshold_explained"`
}

func (v planView) document() planJSON {
	document := planJSON{
		FormatVersion: planFormatVersion,
		Title:         v.Title,
		Summary:       v.headline(),
		Complete:      len(v.Unbudgeted()) == 0,
	}
	for _, line := range v.Lines {
		document.Lines = append(document.Lines, v.lineDocument(line))
	}
	for _, total := range v.Totals {
		document.Totals = append(document.Totals, totalDocument(total))
	}
	for i, governed := range v.governed() {
		document.Governance = append(document.Governance, governedJSON{
			PlanID: v.planID(i),
			Lines:  lineNumbers(governed.Lines),
			Basis:  governed.Threshold.Basis,
			Why:    v.thresholdInWords(governed),
		})
	}
	return document
}

func (v planView) lineDocument(line *plan.Line) lineJSON {
	entry := lineJSON{
		Line:        line.Number,
		Name:        line.Name,
		Status:      line.Status(),
		Rung:        line.Rung(),
		Currency:    line.Currency,
		Doubt:       line.Doubt(),
		Breaches:    line.Breaches(),
		Unsettled:   line.Unsettled,
		Verdict:     v.verdict(line),
		Problem:     line.Problem,
		Autonomy:    line.Autonomy(),
		ToAsk:       v.openItems(line),
		Products:    line.Products,
		FlightDays:  line.Days(),
		ElapsedDays: line.Elapsed(),
	}
	if risk := line.Risk(); risk != nil {
		entry.Budget = new(line.Budget.Decimal.String())
		entry.Cost = new(inCents(risk.Amount))
		entry.CostKnown = risk.Known
	}
	if !line.Start.IsZero() {
		entry.Start = terms.DayOf(line.Start)
		entry.End = terms.DayOf(line.End)
	}
	if line.Seller != nil {
		entry.Target = line.Seller.Address
		entry.Folder = line.Seller.Folder
	}
	if card := line.Card; card != nil {
		entry.Ceiling = card.Ceiling
		entry.Documented = card.Documented
		entry.MissingProducts = card.MissingProducts
		entry.ObservedAt = card.ObservedAt
	}
	if line.Live != nil {
		entry.Buys = &line.Live.Buys
		entry.BuysPartial = line.Live.Partial || line.Live.Problem != nil
	}
	for _, change := range line.Worse() {
		entry.Worse = append(entry.Worse, wordChange(change))
	}
	if line.CheckFailed { // a program must not take an earlier check's rungs for today's
		entry.Status = plan.Unusable
		entry.Problem = cmp.Or(line.Problem, plan.Outdated.Reason())
		entry.Ceiling = 0
		entry.Documented = 0
	}
	return entry
}

func totalDocument(total plan.Total) totalJSON {
	entry := totalJSON{
		Currency:  total.Currency,
		Budget:    total.Budget.String(),
		Cost:      inCents(total.Cost),
		CostKnown: total.Known && !total.Incomplete,
		Complete:  !total.Incomplete,
	}
	if request := total.Request; request != nil {
		entry.Request = &requestJSON{
			Seller: request.Seller.Name,
			Lines:  lineNumbers(request.Lines),
			Ask:    wording.Capitalise(concessionInWords(request.Concession)) + ".",
			Saves:  inCents(request.Saves),
		}
	}
	return entry
}

// inCents writes an amount with two places, or with all that it has.
func inCents(amount decimal.Decimal) string {
	if amount.Equal(amount.Round(2)) {
		return amount.StringFixed(2)
	}
	return amount.String()
}

func lineNumbers(lines []*plan.Line) []int {
	numbers := make([]int, len(lines))
	for i, line := range lines {
		numbers[i] = line.Number
	}
	return numbers
}
