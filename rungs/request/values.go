package request

import (
	"iter"
	"slices"
	"time"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"rungcheck/probe/redact"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// members visits an object's members in order. It visits nothing of any other value.
func members(object gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if object.IsObject() {
			object.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, value) })
		}
	}
}

// hasOnly reports whether a value is an object with no other keys than these.
func hasOnly(object gjson.Result, keys ...string) bool {
	for key := range members(object) {
		if !slices.Contains(keys, key) {
			return false
		}
	}
	return object.IsObject()
}

// No real amount has more digits than these. Past them, a seller that reads numbers
// in floating point would see another amount than we do.
const (
	maxWholeDigits    = 13
	maxFractionDigits = 12
)

// readAmount reads a JSON number that could be an amount of money.
func readAmount(value gjson.Result) (decimal.Decimal, bool) {
	if value.Type != gjson.Number {
		return decimal.Zero, false
	}
	amount, ok := terms.ParseNumber(value.Raw)
	ok = ok && !amount.IsNegative() && amount.LessThan(decimal.New(1, maxWholeDigits)) &&
		amount.Equal(amount.Truncate(maxFractionDigits))
	return amount, ok
}

// readMoney reads an object with an amount and its currency.
func readMoney(value gjson.Result) (terms.Money, bool) {
	amount, ok := readAmount(value.Get("amount"))
	currency := terms.Currency(value.Get("currency").Str)
	ok = ok && currency.IsCode() && hasOnly(value, "amount", "currency")
	return terms.Money{Amount: amount, Currency: currency}, ok
}

func readMoment(value gjson.Result) (time.Time, bool) {
	moment, ok := terms.ParseMoment(value.Str)
	return moment.UTC(), ok && !moment.IsZero()
}

// isEnvelope reports whether an argument says only who is calling and how, in a form that is understood.
func isEnvelope(key string, value gjson.Result) bool {
	switch key {
	case "idempotency_key", "governance_context", "adcp_version":
		return value.Type == gjson.String
	case "adcp_major_version":
		return value.Type == gjson.Number
	case "context", "push_notification_config":
		return value.IsObject() // the seller only echoes the first, and sends its answer to the second
	case "account":
		byID := hasOnly(value, "account_id") && idIn(value.Get("account_id")) != ""
		return byID || hasOnly(value, "brand", "operator", "sandbox") && idIn(value.Get("brand.domain")) != ""
	case "ext":
		return hasOnly(value) // a seller's own extension can mean anything
	}
	return false
}

// maxShown bounds a value that is shown for approval.
const maxShown = 4 << 10

// shown returns a value as a person is to see it: exactly, but for any secret in it.
func shown(key string, value gjson.Result) string {
	if redact.IsSecretName(key) && value.Type != gjson.Number && !value.IsBool() {
		return redact.Redacted
	}
	text := value.Get("@ugly").Raw
	var redactor redact.Redactor
	redactor.Add(redact.SecretsInJSON("[" + text + "]")...)
	if value.Type == gjson.String && value.Str != "" {
		text = value.Str
	}
	return wording.Clip(redact.URLsIn(redactor.Text(text)), maxShown)
}

func shownNumber(number *decimal.Decimal) *string {
	if number == nil {
		return nil
	}
	return new(number.String())
}

func shownMoment(moment time.Time) *string {
	if moment.IsZero() {
		return nil
	}
	return new(moment.Format(time.RFC3339Nano))
}

// between returns how far apart two moments are, in seconds, exactly.
func between(from, to time.Time) decimal.Decimal {
	nanoseconds := decimal.New(int64(to.Nanosecond()-from.Nanosecond()), -9)
	return decimal.NewFromInt(to.Unix() - from.Unix()).Add(nanoseconds)
}

// periodOf writes seconds in the largest unit that holds them exactly.
func periodOf(seconds decimal.Decimal) terms.Period {
	whole := seconds.Abs().Ceil().IntPart()
	for _, unit := range []terms.Unit{terms.Days, terms.Hours, terms.Minutes} {
		if length := terms.NewPeriod(1, unit).Seconds(); whole%length == 0 {
			return terms.NewPeriod(whole/length, unit)
		}
	}
	return terms.NewPeriod(whole, terms.Seconds)
}
