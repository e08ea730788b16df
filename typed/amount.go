package typed

import (
	"errors"
	"slices"
	"strings"

	"rungcheck/pattern"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"
)

// The signs that stand for several currencies. Amount returns one in place of a code.
const (
	SomeDollar = "$"
	YenOrYuan  = "¥"
)

var (
	// amountParts splits an amount into what comes before its digits, the digits, and the rest.
	amountParts = pattern.Lazy(`^([^\d.,]*)(\.?\d(?:[\d.,' ]*\d)?)(.*)$`)
	// mark is one word or sign beside the digits: usd, us$, €, million.
	mark = pattern.Lazy(`(?:us|au?|ca?|nz|hk|sg?|nt|mx|r)\$|[a-z]+|\S`)
)

// Amount reads a sum of money: 50000, 50,000.00 USD, €50 000, 50.000,00, $50k or 1.2m.
// The currency is an ISO 4217 code, SomeDollar, YenOrYuan, or empty if none was typed.
func Amount(text string) (amount decimal.Decimal, code string, err error) {
	parts := amountParts().FindStringSubmatch(withCents(tidy(text)))
	if parts == nil {
		return decimal.Zero, "", notAnAmount(text)
	}
	before := mark().FindAllString(parts[1], -1)
	digits := parts[2]
	after := mark().FindAllString(parts[3], -1)

	var scale int32
	if len(after) > 0 && scaleOf(after[0]) > 0 {
		scale = scaleOf(after[0])
		after = after[1:]
	}
	amount, err = readDigits(digits)
	switch {
	case scale > scaleOf("thousand") && commaAndTrio().MatchString(digits), scale > 0 && errors.Is(err, errTwoWays):
		return decimal.Zero, "", refuse(text, "could be read in two ways; write the amount in full, such as 1250000")
	case errors.Is(err, errTwoWays):
		return decimal.Zero, "", refuse(text, "could be read in two ways; write %s, or use at most two decimals",
			without(digits, "."))
	case err != nil:
		return decimal.Zero, "", notAnAmount(text)
	}
	code, err = currencyAmong(text, slices.Concat(before, after))
	if err != nil {
		return decimal.Zero, "", err
	}
	return amount.Shift(scale), code, nil
}

func notAnAmount(text string) error {
	return refuse(text, "is not a number; write one such as 2500, 50k or 2,500.50 USD")
}

// withCents spells out the dash that stands for no cents, as in 50.000,- EUR.
func withCents(text string) string {
	return strings.NewReplacer(",-", ",00", ".-", ".00").Replace(text)
}

// scaleOf returns the power of ten that a word stands for, or 0.
func scaleOf(word string) int32 {
	switch word {
	case "k", "thousand":
		return 3
	case "lakh", "lakhs":
		return 5
	case "m", "mm", "mn", "mil", "mill", "mio", "mln", "million", "millions":
		return 6
	case "crore", "crores":
		return 7
	case "b", "bn", "bil", "billion", "billions":
		return 9
	}
	return 0
}

// currencyAmong returns the one currency that the marks around a number name.
func currencyAmong(text string, marks []string) (string, error) {
	found := ""
	for _, word := range marks {
		code := currencyOf(word)
		switch {
		case word == "%" || word == "percent":
			return "", refuse(text, "is a percentage, not an amount of money; write one such as 2,500 USD")
		case code == "" && len(word) == 3 && without(word, "abcdefghijklmnopqrstuvwxyz") == "":
			return "", refuse(text, "has %s, which is not a currency; use a code such as USD, or leave it out",
				Quote(strings.ToUpper(word)))
		case code == "":
			return "", notAnAmount(text)
		case found == "" || writtenWith(found, code):
			found = code
		case !writtenWith(code, found):
			return "", refuse(text, "names two currencies; keep one")
		}
	}
	return found, nil
}

// Currency reads a currency by its ISO 4217 code, its sign or its name. Like Amount,
// it may return SomeDollar or YenOrYuan.
func Currency(text string) (string, error) {
	marks := mark().FindAllString(without(tidy(text), "()"), -1)
	code, err := currencyAmong(text, marks)
	if err != nil || code == "" {
		return "", refuse(text, "is not a currency; use a three-letter code such as USD")
	}
	return code, nil
}

func currencyOf(word string) string {
	switch word {
	case "$", "dollar", "dollars":
		return SomeDollar
	case "¥":
		return YenOrYuan
	case "us$", "us":
		return "USD"
	case "a$", "au$":
		return "AUD"
	case "c$", "ca$":
		return "CAD"
	case "nz$":
		return "NZD"
	case "hk$":
		return "HKD"
	case "s$", "sg$":
		return "SGD"
	case "nt$":
		return "TWD"
	case "mx$":
		return "MXN"
	case "r$":
		return "BRL"
	case "€", "euro", "euros":
		return "EUR"
	case "£", "pound", "pounds", "sterling":
		return "GBP"
	case "yen":
		return "JPY"
	case "yuan", "rmb":
		return "CNY"
	case "₩":
		return "KRW"
	case "₹":
		return "INR"
	}
	code := strings.ToUpper(word)
	_, err := currency.ParseISO(code)
	if err != nil && !slices.Contains(recentCurrencies, code) || code == "XXX" {
		return ""
	}
	return code
}

var (
	// recentCurrencies joined ISO 4217 after the tables of x/text were made.
	recentCurrencies = []string{"MRU", "SLE", "VED", "VES", "XCG", "ZWG"}

	dollars = []string{
		"AUD", "BBD", "BMD", "BND", "BSD", "BZD", "CAD", "FJD", "GYD", "HKD", "JMD",
		"KYD", "LRD", "NAD", "NZD", "SBD", "SGD", "SRD", "TTD", "TWD", "USD", "XCD",
	}
	// alsoWithDollarSign are no dollars, so the sign alone never means them.
	alsoWithDollarSign = []string{"ARS", "BRL", "CLP", "COP", "CUP", "DOP", "MXN", "UYU"}
)

// CouldBe reports whether a currency as it was typed can mean the one with the given
// code. No currency at all can mean any, and SomeDollar only a dollar.
func CouldBe(typedCurrency, code string) bool {
	switch typedCurrency {
	case "", code:
		return true
	case SomeDollar:
		return slices.Contains(dollars, code)
	case YenOrYuan:
		return code == "JPY" || code == "CNY"
	}
	return false
}

// writtenWith reports whether a sign may stand beside a code, as in $5,000 MXN.
func writtenWith(sign, code string) bool {
	return CouldBe(sign, code) || sign == SomeDollar && slices.Contains(alsoWithDollarSign, code)
}
