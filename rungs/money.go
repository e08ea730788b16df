package rungs

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/shopspring/decimal"
)

// Money writes an amount with its thousands marked, and its currency if that is known.
func Money(amount decimal.Decimal, currency string) string {
	whole, cents, _ := strings.Cut(amount.StringFixed(2), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	return strings.TrimSpace(strings.TrimSuffix(whole+"."+cents, ".00") + " " + currency)
}

var errNotANumber = errors.New("is not a number; write one such as 2500 or 2,500.50 USD")

var numberForms = sync.OnceValue(func() (forms struct{ amount, point, comma, ambiguous *regexp.Regexp }) {
	forms.amount = regexp.MustCompile(`^([A-Z]{3}|[$€£¥₩])?\s*([0-9][0-9.,' ]*?)\s*([A-Z]{3}|[$€£¥₩])?$`)
	forms.point = regexp.MustCompile(`^([0-9]+|[1-9][0-9]{0,2}([,' ][0-9]{2,3})*[,' ][0-9]{3})(\.[0-9]+)?$`) // 1,234.5
	forms.comma = regexp.MustCompile(`^([0-9]+|[1-9][0-9]{0,2}([. ][0-9]{3})+)(,[0-9]+)?$`)                  // 1.234,5
	forms.ambiguous = regexp.MustCompile(`^[1-9][0-9]{0,2}\.[0-9]{3}$`)
	return forms
})

// ParseAmount reads a sum of money as people write it: 50000, 50,000.00 USD, €50 000
// or 50.000,00. It refuses 50.000, which could be fifty or fifty thousand.
func ParseAmount(text string) (amount decimal.Decimal, currency string, err error) {
	forms := numberForms()
	parts := forms.amount.FindStringSubmatch(strings.Join(strings.Fields(strings.ToUpper(text)), " "))
	if parts == nil {
		return amount, "", errNotANumber
	}
	for _, mark := range []string{parts[1], parts[3]} {
		// The dollar and yen signs each stand for several currencies.
		code := strings.NewReplacer("€", "EUR", "£", "GBP", "₩", "KRW", "$", "", "¥", "").Replace(mark)
		if code != "" && currency != "" && code != currency {
			return amount, "", errors.New("names two currencies; keep one")
		} else if code != "" {
			currency = code
		}
	}
	digits := parts[2]
	switch {
	case forms.ambiguous.MatchString(digits):
		return amount, "", fmt.Errorf("could be read in two ways; write %s, or use at most two decimals", strings.ReplaceAll(digits, ".", ""))
	case forms.point.MatchString(digits):
		digits = strings.NewReplacer(",", "", "'", "", " ", "").Replace(digits)
	case forms.comma.MatchString(digits):
		digits = strings.NewReplacer(".", "", " ", "", ",", ".").Replace(digits)
	default:
		return amount, "", errNotANumber
	}
	amount, ok := Number(digits)
	if !ok {
		return amount, "", errNotANumber
	}
	return amount, currency, nil
}
