package rungs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// The types of cancellation fee.
const (
	FeeNone    = "none"
	FeeFixed   = "fixed_fee"
	FeePercent = "percent_remaining"
	FeeFull    = "full_commitment"
)

// Fees lists them, from the mildest.
var Fees = []string{FeeNone, FeeFixed, FeePercent, FeeFull}

// wholeCampaign is the unit of a notice period that can never be met.
const wholeCampaign = "campaign"

// Policy is a valid cancellation policy. Its numbers are exact decimals.
type Policy struct {
	NoticeInterval string `json:"notice_interval"`
	NoticeUnit     string `json:"notice_unit"`
	Fee            string `json:"fee"`
	Rate           string `json:"rate,omitzero"` // from 0 to 1
	Amount         string `json:"amount,omitzero"`
	Currency       string `json:"currency,omitzero"` // of the amount, where there is only one that it can be
}

// readPolicy validates and reads a product's cancellation_policy.
func readPolicy(raw string) (*Policy, error) {
	value, err := decodeField(raw)
	if err == nil {
		err = validate(policySchema(), value)
	}
	if err != nil {
		return nil, err
	}
	notice, fee := object(object(value)["notice_period"]), object(object(value)["cancellation_fee"])
	p := &Policy{NoticeInterval: text(notice["interval"]), NoticeUnit: text(notice["unit"]), Fee: text(fee["type"])}
	switch p.Fee {
	case FeePercent:
		p.Rate = text(fee["rate"])
	case FeeFixed:
		p.Amount = text(fee["amount"])
	}
	return p, nil
}

func exact(text string) decimal.Decimal {
	number, _ := Number(text)
	return number
}

// NoticeSeconds returns the notice period. A campaign's is longer than any other.
func (p *Policy) NoticeSeconds() decimal.Decimal {
	seconds, ok := map[string]int64{"seconds": 1, "minutes": 60, "hours": 3600, "days": secondsPerDay}[p.NoticeUnit]
	if !ok {
		return decimal.New(1, 3*maxDigits)
	}
	return exact(p.NoticeInterval).Mul(decimal.NewFromInt(seconds))
}

const secondsPerDay = 24 * 3600

// WholeBudget reports whether cancelling late costs all that is left.
func (p *Policy) WholeBudget() bool {
	return p.Fee == FeeFull || p.Fee == FeePercent && exact(p.Rate).Equal(decimal.NewFromInt(1))
}

// String describes the policy in a few words.
func (p *Policy) String() string {
	fee := "the whole budget"
	switch p.Fee {
	case FeeNone:
		return "no fee"
	case FeePercent:
		fee = exact(p.Rate).Shift(2).String() + "% of what is left"
	case FeeFixed:
		fee = "a fee of " + Money(exact(p.Amount), p.Currency)
	}
	if p.NoticeUnit == wholeCampaign {
		return "always " + fee
	}
	return quantity(p.NoticeInterval, strings.TrimSuffix(p.NoticeUnit, "s")) + " notice, or " + fee
}

// compare orders policies from the mildest, by type of fee, its size, and the notice.
func (p *Policy) compare(other *Policy) int {
	return cmp.Or(
		cmp.Compare(slices.Index(Fees, p.Fee), slices.Index(Fees, other.Fee)),
		exact(p.Rate).Cmp(exact(other.Rate)), exact(p.Amount).Cmp(exact(other.Amount)), p.NoticeSeconds().Cmp(other.NoticeSeconds()),
	)
}

// WorstTerm describes the harshest published cancellation term in scope, and says
// if some products have none.
func (c *Scorecard) WorstTerm() string {
	var worst *Policy
	unpriced := 0
	for _, group := range c.Groups {
		if group.Policy == nil {
			unpriced += group.Count
		} else if worst == nil || group.Policy.compare(worst) > 0 {
			worst = group.Policy
		}
	}
	switch {
	case worst == nil && c.Check(cancellationGate.ID).Outcome == Unmet:
		return "none shown"
	case worst == nil:
		return "not seen"
	case unpriced > 0:
		return worst.String() + "; " + Count(unpriced, "product") + " unpriced"
	}
	return worst.String()
}
