package typed

import (
	"errors"
	"slices"
	"strings"

	"rungcheck/pattern"

	"github.com/shopspring/decimal"
)

// maxNumberLength keeps arithmetic on a typed number cheap.
const maxNumberLength = 60

var (
	errNotANumber = errors.New("not a number")
	errTwoWays    = errors.New("its one separator may mark thousands or decimals")
)

var (
	decimalPoint = pattern.Lazy(`^(\d+|[1-9]\d{0,2}([,' ]\d{2,3})*[,' ]\d{3})(\.\d+)?$|^\.\d+$`) // 1,234.5
	decimalComma = pattern.Lazy(`^(\d+|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$`)                      // 1.234,5
	pointAndTrio = pattern.Lazy(`^[1-9]\d{0,2}\.\d{3}$`)                                         // 50.000
	commaAndTrio = pattern.Lazy(`^[1-9]\d{0,2},\d{3}$`)                                          // 50,000
	percentage   = pattern.Lazy(`^(?:±|\+/?-)? ?([\d.,]+|[a-z -]+?) ?(%|per ?cent|pct|pc)?$`)
)

// readDigits reads a number with either convention for thousands and decimals.
func readDigits(digits string) (decimal.Decimal, error) {
	switch {
	case len(digits) > maxNumberLength:
		return decimal.Zero, errNotANumber
	case pointAndTrio().MatchString(digits):
		return decimal.Zero, errTwoWays
	case decimalPoint().MatchString(digits):
		return decimal.NewFromString(without(digits, ",' "))
	case decimalComma().MatchString(digits):
		return decimal.NewFromString(strings.Replace(without(digits, ".' "), ",", ".", 1))
	}
	return decimal.Zero, errNotANumber
}

func without(text, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, text)
}

// readNumber reads digits, or a number below a hundred in words.
func readNumber(text string) (decimal.Decimal, error) {
	number, spelt := spelledNumber(text)
	if spelt {
		return decimal.NewFromInt(int64(number)), nil
	}
	return readDigits(text)
}

var (
	unitWords = []string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
		"twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tensWords = []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
)

func spelledNumber(text string) (number int, ok bool) {
	if slices.Contains(unitWords, text) {
		return slices.Index(unitWords, text), true
	}
	first, second, compound := strings.Cut(strings.ReplaceAll(text, "-", " "), " ")
	if !slices.Contains(tensWords, first) {
		return 0, false
	}
	tens := 20 + 10*slices.Index(tensWords, first)
	if !compound {
		return tens, true
	}
	units := slices.Index(unitWords, second)
	return tens + units, units >= 1 && units <= 9
}

// Percent reads a percentage, such as 25%, 25 percent or 25, and returns 25.
// Without its sign, a number up to 1 could be a fraction, and is refused.
func Percent(text string) (decimal.Decimal, error) {
	parts := percentage().FindStringSubmatch(tidy(text))
	if parts == nil {
		return decimal.Zero, notAPercentage(text)
	}
	digits := parts[1]
	marked := parts[2] != ""
	if commaAndTrio().MatchString(digits) || pointAndTrio().MatchString(digits) {
		return decimal.Zero, refuse(text, "could be read in two ways; write a percentage such as 12.5%%")
	}
	number, err := readNumber(digits)
	if err != nil {
		return decimal.Zero, notAPercentage(text)
	}
	if !marked && number.IsPositive() && number.LessThanOrEqual(decimal.NewFromInt(1)) {
		return decimal.Zero, refuse(text, "could mean %s%% or %s%%; write it with its %% sign", number, number.Shift(2))
	}
	return number, nil
}

func notAPercentage(text string) error {
	_, _, err := Amount(text)
	if err == nil {
		return refuse(text, "is an amount of money, not a percentage; write one such as 10%%")
	}
	return refuse(text, "is not a percentage; write one such as 10%%")
}

// maxCount is the largest count that is read.
const maxCount = 1_000_000_000

// Count reads a whole number of things.
func Count(text string) (int, error) {
	number, err := readNumber(tidy(text))
	if err != nil || !number.IsInteger() || number.GreaterThan(decimal.NewFromInt(maxCount)) {
		return 0, refuse(text, "is not a whole number; write one such as 3")
	}
	return int(number.IntPart()), nil
}
