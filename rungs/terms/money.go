package terms

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/typed"
)

// The most digits that a number may have before and after its point, when written out in full.
const (
	maxWholeDigits    = 80
	maxFractionDigits = 40
)

// ParseNumber reads a plain decimal. It refuses one so long or so large that
// arithmetic on it would not end.
func ParseNumber(text string) (decimal.Decimal, bool) {
	if text == "" || len(text) > maxWholeDigits+maxFractionDigits+len("-.") {
		return decimal.Zero, false
	}
	number, err := decimal.NewFromString(text)
	if err != nil {
		return decimal.Zero, false
	}
	exponent := int(number.Exponent())
	if exponent < -maxFractionDigits || number.NumDigits()+exponent > maxWholeDigits {
		return decimal.Zero, false
	}
	return number, true
}

// Currency is an ISO 4217 code, or a sign that stands for several. It is empty
// where none was named. Money is never converted.
type Currency string

// The signs that each stand for several currencies.
const (
	SomeDollar Currency = typed.SomeDollar
	YenOrYuan  Currency = typed.YenOrYuan
)

func (c Currency) isSign() bool { return c == SomeDollar || c == YenOrYuan }

// IsCode reports whether c has the form of an ISO 4217 code.
func (c Currency) IsCode() bool {
	return len(c) == 3 && strings.Trim(string(c), "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}

// includes reports whether c is other, or is a vaguer way to say it.
func (c Currency) includes(other Currency) bool { return typed.CouldBe(string(c), string(other)) }

// CanBe reports whether two currencies may be the same one.
func (c Currency) CanBe(other Currency) bool { return c.includes(other) || other.includes(c) }

// canBeOneOf reports whether c may be one of those offered. Where none is known, it may.
func (c Currency) canBeOneOf(offered []Currency) bool {
	return len(offered) == 0 || slices.ContainsFunc(offered, c.CanBe)
}

// Among returns the one offered currency that c stands for, or else c itself.
func (c Currency) Among(offered []Currency) Currency {
	var matches []Currency
	for _, candidate := range offered {
		if c.includes(candidate) {
			matches = append(matches, candidate)
		}
	}
	if len(matches) == 1 {
		return matches[0]
	}
	return c
}

// Money is an exact amount.
type Money struct {
	Amount   decimal.Decimal `json:"amount"`
	Currency Currency        `json:"currency,omitzero"`
}

// String writes the amount with its thousands marked: "48,000 GBP", "$2,500.50".
func (m Money) String() string { return m.written(2) }

// Exact is String with any fraction of a cent.
func (m Money) Exact() string {
	_, fraction, _ := strings.Cut(m.Amount.String(), ".")
	return m.written(int32(max(len(fraction), 2)))
}

func (m Money) written(places int32) string {
	whole, cents, _ := strings.Cut(m.Amount.Abs().StringFixed(places), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	text := whole
	if cents != "00" {
		text += "." + cents
	}
	if m.Currency.isSign() {
		text = string(m.Currency) + text
	} else if m.Currency != "" {
		text += " " + string(m.Currency)
	}
	if m.Amount.IsNegative() {
		return "-" + text
	}
	return text
}

// Compare orders two amounts, and reports false if their currencies differ.
func (m Money) Compare(other Money) (int, bool) {
	if !m.Currency.CanBe(other.Currency) {
		return 0, false
	}
	return m.Amount.Cmp(other.Amount), true
}

// Rate is a share of something. It is stored as a fraction: 25% is "0.25".
type Rate struct{ fraction decimal.Decimal }

// Fraction returns the rate for which 1 is the whole.
func Fraction(fraction decimal.Decimal) Rate { return Rate{fraction} }

// Percent returns the rate for which 100 is the whole.
func Percent(percent decimal.Decimal) Rate { return Rate{percent.Shift(-2)} }

// Fraction returns 0.25 for 25%.
func (r Rate) Fraction() decimal.Decimal { return r.fraction }

// Percent returns 25 for 25%.
func (r Rate) Percent() decimal.Decimal { return r.fraction.Shift(2) }

// Compare orders two rates.
func (r Rate) Compare(other Rate) int { return r.fraction.Cmp(other.fraction) }

// Equal reports whether two rates are the same, however they were written.
func (r Rate) Equal(other Rate) bool { return r.Compare(other) == 0 }

func (r Rate) String() string { return r.Percent().String() + "%" }

// MarshalText stores the rate as a fraction.
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.fraction.String()), nil }

// UnmarshalText reads a stored fraction.
func (r *Rate) UnmarshalText(text []byte) error {
	fraction, err := storedNumber(string(text))
	r.fraction = fraction
	return err
}
