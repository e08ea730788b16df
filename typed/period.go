package typed

import (
	"strings"
	"time"

	"rungcheck/pattern"

	"github.com/shopspring/decimal"
)

// Day is the unit in which weeks, months and years are counted.
const Day = 24 * time.Hour

// maxPeriodDays is the longest period that is read: a hundred years.
const maxPeriodDays = 36_500

// Length is a period as a whole number of one unit.
type Length struct {
	Count int64
	Unit  time.Duration // a second, a minute, an hour or a Day
}

// Duration returns the whole period.
func (l Length) Duration() time.Duration { return time.Duration(l.Count) * l.Unit }

var (
	// periodPadding is what a contract says around a period without changing it.
	periodPadding = pattern.Lazy(
		`^(within|in) |'s?|\b(calendar|prior|advance|written|in writing|(of )?notice( period)?)\b`)
	// repeatedNumber is the "thirty (30)" of contracts.
	repeatedNumber = pattern.Lazy(`^([a-z -]+) \((\d+)\)`)
	periodPart     = pattern.Lazy(`^(?:([\d.,]+)[ -]*|` +
		`([a-z]+(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?)[ -])` +
		`([a-z]+)(?:,? and |,? |$|(\d))`)
	isoPeriod   = pattern.Lazy(`^p(?:(\d+)w)?(?:(\d+)d)?(?:t(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?)?$`)
	workingDays = pattern.Lazy(`\b(business|working|work) ?(days?|hours?)\b|\bweekdays?\b`)
	loneM       = pattern.Lazy(`^[\d.,]+ ?m$`)
)

// Period reads a length of time: 14 days, 48 hrs, two weeks, 1 day 12 hours, P14D or
// 14 days’ notice. A month is 30 days and a year 365.
func Period(text string) (Length, error) {
	words := strings.Join(strings.Fields(periodPadding().ReplaceAllString(tidy(text), "")), " ")
	switch {
	case workingDays().MatchString(words):
		return Length{}, refuse(text, "depends on weekends and holidays; write its longest in calendar days")
	case loneM().MatchString(words):
		return Length{}, refuse(text, "could be minutes or months; write the unit in full")
	}
	seconds, unit, ok := sumParts(spellOut(words))
	switch {
	case !ok || !seconds.IsInteger():
		return Length{}, refuse(text, "is not a length of time; write one with its unit, such as 14 days or 4 hours")
	case seconds.GreaterThan(inSeconds(maxPeriodDays * Day)):
		return Length{}, refuse(text, "is longer than a hundred years; check the number and its unit")
	}
	total := time.Duration(seconds.IntPart()) * time.Second
	for _, candidate := range []time.Duration{Day, time.Hour, time.Minute} {
		if candidate <= unit && total%candidate == 0 {
			return Length{Count: int64(total / candidate), Unit: candidate}, nil
		}
	}
	return Length{Count: seconds.IntPart(), Unit: time.Second}, nil
}

// spellOut rewrites the two special notations, P1DT2H and "thirty (30) days", as plain parts.
func spellOut(words string) string {
	iso := isoPeriod().FindStringSubmatch(words)
	if iso != nil {
		var parts []string
		for i, unit := range []string{"weeks", "days", "hours", "minutes", "seconds"} {
			if iso[i+1] != "" {
				parts = append(parts, iso[i+1]+" "+unit)
			}
		}
		return strings.Join(parts, " ")
	}
	twice := repeatedNumber().FindStringSubmatch(words)
	if twice == nil {
		return words
	}
	inWords, err := readNumber(twice[1])
	if err != nil || inWords.String() != twice[2] {
		return words
	}
	return twice[2] + strings.TrimPrefix(words, twice[0])
}

// sumParts adds up parts such as "1 day" and "12 hours", and returns the last one's unit.
// The units must fall, since "14 days 30 days" is no sum.
func sumParts(words string) (seconds decimal.Decimal, unit time.Duration, ok bool) {
	for words != "" {
		part := periodPart().FindStringSubmatch(words)
		if part == nil {
			return decimal.Zero, 0, false
		}
		count, err := readPeriodCount(part[1] + part[2])
		next := unitOf(part[3])
		if err != nil || next == 0 || unit != 0 && next >= unit {
			return decimal.Zero, 0, false
		}
		unit = next
		seconds = seconds.Add(count.Mul(inSeconds(unit)))
		nextDigit := part[4] // as in 1h30m
		words = nextDigit + strings.TrimPrefix(words, part[0])
	}
	return seconds, unit, unit != 0
}

func readPeriodCount(text string) (decimal.Decimal, error) {
	if text == "a" || text == "an" {
		return decimal.NewFromInt(1), nil
	}
	return readNumber(text)
}

func inSeconds(d time.Duration) decimal.Decimal { return decimal.NewFromInt(int64(d / time.Second)) }

// unitOf returns the length of a unit of time, or 0 if the word is none.
func unitOf(word string) time.Duration {
	if word == "s" {
		return time.Second
	}
	if word == "ms" { // milliseconds, not the plural of m
		return 0
	}
	switch strings.TrimSuffix(word, "s") {
	case "sec", "second":
		return time.Second
	case "m", "min", "minute":
		return time.Minute
	case "h", "hr", "hour":
		return time.Hour
	case "d", "day":
		return Day
	case "w", "wk", "week":
		return 7 * Day
	case "fortnight":
		return 14 * Day
	case "mo", "mth", "month":
		return 30 * Day
	case "y", "yr", "year":
		return 365 * Day
	}
	return 0
}
