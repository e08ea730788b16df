package report

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

// SummaryCSV writes one row a seller, as each arrives.
type SummaryCSV struct{ out sheet }

// NewSummaryCSV starts a summary with its header. Call Flush after the last seller.
func NewSummaryCSV(w io.Writer) *SummaryCSV {
	s := &SummaryCSV{newSheet(w)}
	_ = s.out.row(sellerRecord(&rungs.Scorecard{}).names) // Flush reports any failure
	return s
}

// Add writes a seller's row.
func (s *SummaryCSV) Add(card *rungs.Scorecard) error { return s.out.row(sellerRecord(card).values) }

// Flush writes what is buffered, and reports any failure so far.
func (s *SummaryCSV) Flush() error { return s.out.flush() }

func writeRankedCSV(w io.Writer, ranked []rankedCard) error {
	out := newSheet(w)
	_ = out.row([]string{"rank"}, sellerRecord(&rungs.Scorecard{}).names) // flush reports any failure
	for _, seller := range ranked {
		_ = out.row([]string{strconv.Itoa(seller.rank)}, sellerRecord(seller.card).values)
	}
	return out.flush()
}

// sellerRecord is a seller's row. Scripts rely on the order, so a new column goes last.
func sellerRecord(card *rungs.Scorecard) (r record) {
	r.add("target", card.Target)
	r.add("seller", card.Name)
	r.add("status", string(card.Status))
	r.addRung("ceiling", card.Ceiling)
	r.addRung("best", card.Best)
	r.addRung("possible", card.Possible)
	r.addRung("documented", card.Documented)
	r.add("gates_met", strconv.Itoa(card.GatesMet()))
	r.add("capped_by", strings.Join(card.CappedBy, " "))
	for _, name := range strings.Fields("readOnlyHint allowed_actions cancellation_policy plan_id revision paused") {
		r.add(name, string(fieldNamed(card, name).Outcome))
	}
	r.add("worst_cancellation", card.WorstTerm())
	r.add("products", strconv.Itoa(len(card.Products)))
	r.add("endpoint", card.Endpoint)
	r.add("protocol", string(card.Protocol))
	r.addAll(provenanceRecord(card))
	r.addAll(costRecord(card.Cost, len(card.Breaches)))
	r.add("release", releaseOf(card))
	r.addAll(harshestPolicyRecord(card))
	r.add("tenant", card.SeenAs.Tenant)
	r.add("brand", card.SeenAs.Brand)
	r.add("operator", card.SeenAs.Operator)
	r.add("account", card.SeenAs.Account)
	return r
}

// provenanceRecord is in every row, so that a row still makes sense when it is copied elsewhere.
func provenanceRecord(card *rungs.Scorecard) (r record) {
	r.add("scope", string(card.Scope))
	r.add("partial", strconv.FormatBool(card.Partial))
	r.add("verdict", card.Verdict)
	r.add("seen_as", card.SeenAs.Summary)
	r.add("observed_at", card.ObservedAt.UTC().Format(time.RFC3339))
	r.add("evidence_sha256", card.EvidenceSHA256)
	return r
}

// costRecord gives the cost of a mistake, which is nil where there is no product.
func costRecord(cost *rungs.Cost, breaches int) (r record) {
	var amount, known, currency, share string
	if cost != nil {
		known = strconv.FormatBool(cost.Known)
		share = cost.Share.Fraction().String()
	}
	if cost != nil && cost.Amount != nil {
		amount = cost.Amount.Amount.StringFixed(2)
		currency = string(cost.Amount.Currency)
	}
	r.add("cost", amount)
	r.add("cost_known", known)
	r.add("breaches", strconv.Itoa(breaches))
	r.add("cost_currency", currency)
	r.add("cost_share", share)
	return r
}

// releaseOf returns the release that the seller was measured against, unless it named none.
func releaseOf(card *rungs.Scorecard) string {
	if card.Release.Served == "" && len(card.Release.Advertised) == 0 {
		return ""
	}
	return card.Release.Yardstick
}

// harshestPolicyRecord gives the highest fee and the longest notice that the seller publishes,
// as numbers. Fixed fees in several currencies have no highest, and are left out.
func harshestPolicyRecord(card *rungs.Scorecard) (r record) {
	var rate *terms.Rate
	var notice terms.Period
	fixed := map[terms.Currency]decimal.Decimal{}
	for _, group := range card.Groups {
		if group.Policy == nil {
			continue
		}
		notice = terms.Longer(notice, group.Policy.Notice)
		fee := group.Policy.Fee
		share, isShare := fee.Share()
		if !isShare {
			fixed[fee.Amount.Currency] = decimal.Max(fixed[fee.Amount.Currency], fee.Amount.Amount)
		} else if rate == nil || share.Compare(*rate) > 0 {
			rate = &share
		}
	}
	var rateText, amountText, currencyText string
	if rate != nil {
		rateText = rate.Fraction().String()
	}
	for currency, amount := range fixed {
		if len(fixed) == 1 {
			amountText = amount.String()
			currencyText = string(currency)
		}
	}
	r.add("fee_rate", rateText)
	r.add("fee_amount", amountText)
	r.add("fee_currency", currencyText)
	r.add("notice_days", inDays(notice))
	return r
}

func inDays(period terms.Period) string {
	const secondsInDay = 24 * 60 * 60
	switch {
	case period.IsZero():
		return ""
	case period.Unit() == terms.Campaign:
		return string(terms.Campaign)
	}
	return decimal.NewFromInt(period.Seconds()).Div(decimal.NewFromInt(secondsInDay)).RoundUp(4).String()
}
