package list

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

// readBuy fills in as much of a buy as can be read, and returns the first mistake.
func (r record) readBuy(buy *listing.Buy, order dateOrder) error {
	buy.Brief = r.text(briefColumn)
	buy.Signed = r.text(signedColumn)
	var productsErr error
	buy.Products, productsErr = readProducts(r.cell(productsColumn))
	return cmp.Or(r.readBudget(buy), productsErr, r.readFlight(buy, order))
}

func readProducts(cell table.Cell) ([]string, error) {
	text, err := readID(cell, "product")
	if err != nil || strings.EqualFold(text, "all") || strings.EqualFold(text, "all products") {
		return nil, err
	}
	if !strings.Contains(text, `"`) {
		text = strings.ReplaceAll(text, "|", ",")
	}
	return typed.List(text), nil
}

// readBudget takes the currency from wherever the sheet shows one, if all agree.
func (r record) readBudget(buy *listing.Buy) error {
	cell := r.cell(budgetColumn)
	var currencyErr error
	if text := r.text(currencyColumn); text != "" {
		buy.Currency, currencyErr = typed.Currency(text)
		currencyErr = badValue(currencyColumn, text, currencyErr, "a three-letter code such as USD")
	}
	if cell.Text == "" {
		return currencyErr
	}
	amount, inText, err := readAmount(cell)
	if err != nil {
		return err
	}
	inFormat := unitsOf(cell.Format.Unit)
	// A scale is said of the figure that is shown, which the format may have divided already.
	scale := max(0, cmp.Or(inFormat.scale, r.header.money.scale)-cell.Format.Divided)
	if scale > 0 && hasOwnScale(cell.Text) {
		scale = 0
	}
	buy.Budget = decimal.NewNullDecimal(amount.Shift(scale))

	for _, shown := range []string{inText, inFormat.currency, r.header.money.currency} {
		both, err := typed.Currency(buy.Currency + " " + shown)
		if shown != "" && err != nil {
			return wording.Errorf("the budget is shown as both %s and %s; %s", buy.Currency, shown, listing.OneCurrency)
		}
		buy.Currency = both
	}
	return currencyErr
}

func readAmount(cell table.Cell) (amount decimal.Decimal, currency string, err error) {
	switch {
	case cell.Kind == table.DateKind || cell.Format.Percent:
		err = errors.New("the budget is formatted as a date or a percentage; type it again as an amount of money")
	case cell.Kind == table.NumberKind:
		amount, err = decimal.NewFromString(cell.Text)
		if amount.IsNegative() {
			err = wording.Errorf("the budget %s is negative; take it off the line that it reduces", amount)
		}
	default:
		amount, currency, err = typed.Amount(cell.Text)
		err = badValue(budgetColumn, cell.Text, err, "an amount such as 50000 or 50,000 USD")
	}
	return amount, currency, err
}

// hasOwnScale is true of 50k or 1.2 million, which a heading's "thousands" must not multiply again.
func hasOwnScale(text string) bool {
	var units moneyHeading
	units.takeUnits(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return ' '
		}
		return r
	}, text))
	return units.scale > 0
}

// badValue words the error, if any, of a reader in package typed. That error quotes the
// text, so it is left out where the text could be a secret in the wrong column.
func badValue(kind column, text string, err error, example string) error {
	switch {
	case err == nil:
		return nil
	case isSafeToQuote(text):
		return wording.Errorf("the %s %s", kind, err)
	}
	return wording.Errorf("the %s cannot be read; write %s", kind, example)
}

// isSafeToQuote is true of numbers and short words with the punctuation of an amount or a date.
func isSafeToQuote(text string) bool {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("/+-–.,:#!?%()$€£¥", r) }
	return !hasKey(text) && !slices.ContainsFunc(strings.FieldsFunc(text, isBreak), func(word string) bool {
		isShortWord := len(word) <= len("september") && !strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r)
		})
		const longestEnding = 3 // as in 21st or 50usd
		isNumber := len(strings.TrimLeft(word, "0123456789")) <= longestEnding
		return !isShortWord && !isNumber
	})
}
