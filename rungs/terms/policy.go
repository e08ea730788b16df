package terms

import "github.com/shopspring/decimal"

// FeeType is how a cancellation fee is worked out.
type FeeType string

// The types of fee.
const (
	FeeNone    FeeType = "none"
	FeeFixed   FeeType = "fixed_fee"
	FeePercent FeeType = "percent_remaining"
	FeeFull    FeeType = "full_commitment"
)

// FeeTypes lists the types of fee.
func FeeTypes() []FeeType { return []FeeType{FeeNone, FeeFixed, FeePercent, FeeFull} }

// Fee is what cancelling costs when too little notice is given.
type Fee struct {
	Type   FeeType
	Rate   Rate  // of what is left, for FeePercent
	Amount Money // for FeeFixed; with no currency, it is in the buy's
}

// Share returns the fee as a part of what is left, which a fixed fee above zero is not.
func (f Fee) Share() (Rate, bool) {
	switch f.Type {
	case FeeNone:
		return Rate{}, true
	case FeePercent:
		return f.Rate, true
	case FeeFixed:
		return Rate{}, f.Amount.Amount.IsZero()
	}
	return Fraction(decimal.NewFromInt(1)), true
}

// Nothing reports whether cancelling is free.
func (f Fee) Nothing() bool {
	share, ok := f.Share()
	return ok && share.fraction.IsZero()
}

// WholeBudget reports whether cancelling costs all that is left.
func (f Fee) WholeBudget() bool {
	share, ok := f.Share()
	return ok && share.fraction.GreaterThanOrEqual(decimal.NewFromInt(1))
}

func (f Fee) String() string {
	switch f.Type {
	case FeeNone:
		return "no fee"
	case FeePercent:
		return f.Rate.String() + " of what is left"
	case FeeFixed:
		return "a fee of " + f.Amount.String()
	}
	return "the whole budget"
}

// Policy is a valid cancellation policy: give this much notice, or pay the fee.
type Policy struct {
	Notice Period
	Fee    Fee
	Source *Source
}

// String describes the policy: "14 days notice, or 25% of what is left".
func (p *Policy) String() string {
	switch {
	case p.Fee.Type == FeeNone:
		return p.Fee.String()
	case p.Notice.Unit() == Campaign:
		return "always " + p.Fee.String()
	}
	return p.Notice.String() + " notice, or " + p.Fee.String()
}
