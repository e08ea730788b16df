package rungs

import (
	"cmp"
	"errors"
	"maps"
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
	// A fee needs its price in every release, though before 3.1.5 only the prose said so.
	switch p.Fee {
	case FeePercent:
		if p.Rate = text(fee["rate"]); p.Rate == "" {
			return nil, errors.New("cancellation_fee lacks rate")
		}
	case FeeFixed:
		if p.Amount = text(fee["amount"]); p.Amount == "" {
			return nil, errors.New("cancellation_fee lacks amount")
		}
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
	return p.notice() + " notice, or " + fee
}

// compare orders policies from the mildest, by type of fee, its size, and the notice.
func (p *Policy) compare(other *Policy) int {
	return cmp.Or(
		cmp.Compare(slices.Index(Fees, p.Fee), slices.Index(Fees, other.Fee)),
		exact(p.Rate).Cmp(exact(other.Rate)), exact(p.Amount).Cmp(exact(other.Amount)), p.NoticeSeconds().Cmp(other.NoticeSeconds()),
	)
}

// WorstTerm describes the harshest published cancellation term in scope, and says
// if some products have none. A share and a sum, or sums in two currencies, cannot
// be ranked without a budget, so the worst of each is given.
func (c *Scorecard) WorstTerm() string {
	harshest := map[string]*Policy{} // by currency for a fixed fee, and under "" for the rest
	unpriced := 0
	for _, group := range c.Groups {
		p, kind := group.Policy, ""
		if p == nil {
			unpriced += group.Count
			continue
		}
		if p.Fee == FeeFixed {
			kind = "in " + p.Currency
		}
		if harshest[kind] == nil || p.compare(harshest[kind]) > 0 {
			harshest[kind] = p
		}
	}
	var terms []string
	for _, kind := range slices.Sorted(maps.Keys(harshest)) {
		if p := harshest[kind]; p.WholeBudget() {
			terms = []string{p.String()}
			break
		} else if (p.Fee != FeeNone || len(harshest) == 1) && len(terms) < maxExamples {
			terms = append(terms, p.String())
		}
	}
	switch {
	case len(terms) == 0 && c.Check(cancellationGate.ID).Outcome == Unmet:
		return "none shown"
	case len(terms) == 0:
		return "not seen"
	case unpriced > 0:
		terms = append(terms, Count(unpriced, "product")+" unpriced")
	}
	return strings.Join(terms, "; ")
}
