package terms

import (
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"
)

// This file holds the forms in which terms are stored in a scorecard, where they
// differ from the types. Numbers are exact decimals in strings.

var errDamaged = errors.New("a stored term cannot be read")

func storedNumber(text string) (decimal.Decimal, error) {
	number, ok := ParseNumber(text)
	if !ok {
		return number, errDamaged
	}
	return number, nil
}

// A seller's text may not be valid UTF-8, and is stored all the same.
func marshal(value any) ([]byte, error) { return json.Marshal(value, jsontext.AllowInvalidUTF8(true)) }

type storedLimit struct {
	Name   Bound   `json:"name"`
	Value  string  `json:"value"`
	Unit   string  `json:"unit,omitzero"`
	Source *Source `json:"source,omitzero"`
}

// MarshalJSON stores the limit as a name, a value and a unit.
func (l Limit) MarshalJSON() ([]byte, error) {
	value, unit := l.parts()
	return marshal(storedLimit{Name: l.Bound, Value: value, Unit: unit, Source: l.Source})
}

// UnmarshalJSON reads a stored limit.
func (l *Limit) UnmarshalJSON(data []byte) error {
	var stored storedLimit
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	limit, ok := ParseLimit(stored.Name, stored.Value, stored.Unit)
	if !ok {
		return errDamaged
	}
	limit.Source = stored.Source
	*l = limit
	return nil
}

// storedPolicy also stores a fee by itself, without the notice.
type storedPolicy struct {
	NoticeInterval string   `json:"notice_interval,omitzero"`
	NoticeUnit     Unit     `json:"notice_unit,omitzero"`
	Fee            FeeType  `json:"fee"`
	Rate           string   `json:"rate,omitzero"`
	Amount         string   `json:"amount,omitzero"`
	Currency       Currency `json:"currency,omitzero"`
	Source         *Source  `json:"source,omitzero"`
}

func storeFee(fee Fee) storedPolicy {
	stored := storedPolicy{Fee: fee.Type}
	switch fee.Type {
	case FeePercent:
		stored.Rate = fee.Rate.Fraction().String()
	case FeeFixed:
		stored.Amount = fee.Amount.Amount.String()
		stored.Currency = fee.Amount.Currency
	}
	return stored
}

func (s storedPolicy) fee() (Fee, error) {
	fee := Fee{Type: s.Fee}
	var err error
	switch {
	case s.Fee == FeePercent:
		fee.Rate.fraction, err = storedNumber(s.Rate)
	case s.Fee == FeeFixed:
		fee.Amount.Amount, err = storedNumber(s.Amount)
		fee.Amount.Currency = s.Currency
	case !slices.Contains(FeeTypes(), s.Fee):
		err = errDamaged
	}
	return fee, err
}

// MarshalJSON stores the fee as a policy does.
func (f Fee) MarshalJSON() ([]byte, error) { return marshal(storeFee(f)) }

// UnmarshalJSON reads a stored fee.
func (f *Fee) UnmarshalJSON(data []byte) error {
	var stored storedPolicy
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	fee, err := stored.fee()
	*f = fee
	return err
}

// MarshalJSON stores the policy as one flat object.
func (p Policy) MarshalJSON() ([]byte, error) {
	stored := storeFee(p.Fee)
	stored.NoticeInterval = strconv.FormatInt(p.Notice.Count(), 10)
	stored.NoticeUnit = p.Notice.Unit()
	stored.Source = p.Source
	return marshal(stored)
}

// UnmarshalJSON reads a stored policy.
func (p *Policy) UnmarshalJSON(data []byte) error {
	var stored storedPolicy
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	notice, ok := ParsePeriod(stored.NoticeInterval, stored.NoticeUnit)
	if !ok {
		return errDamaged
	}
	fee, err := stored.fee()
	*p = Policy{Notice: notice, Fee: fee, Source: stored.Source}
	return err
}
