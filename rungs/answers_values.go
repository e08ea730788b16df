package rungs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/wording"
)

var answerForms = sync.OnceValue(func() (forms struct{ placeholder, hedge, period, bound, noBound, noSource *regexp.Regexp }) {
	forms.placeholder = regexp.MustCompile(`(?i)^[\W_]*(|tb[acd]|to ?do|n/?a|none given|unknown|not sure|unsure|maybe|pending|varies|it depends|depends|later|x+)[\s.!?]*$`)
	forms.hedge = regexp.MustCompile(`(?i)\b(about|approx\w*|around|roughly|usually|typically|generally|reasonable|case.by.case|tb[cd]|depends|discretion)\b|[~?]`)
	forms.period = regexp.MustCompile(`(?i)^([0-9]{1,6})[ -]*(?:calendar )?(second|minute|hour|day|week|h|d)s?'?(?: notice)?$`)
	forms.bound = regexp.MustCompile(`(?i)(\b(up to|at most|at least|no (more|less|fewer) than|max\w*|min\w*|within|between|under|below|cap\w*)\b|[≤<±])\D{0,30}[0-9]|[0-9] ?(%|(percent|per|a|times|x|minutes?|hours?|days?|weeks?)\b)`)
	forms.noBound = regexp.MustCompile(`(?i)\b(to be|no limits?|unlimited|not (yet|given|agreed))\b`)
	forms.noSource = regexp.MustCompile(`(?i)^\W*(none|no( source|thing)?|not yet|tb[acd]|to (be|come|follow)|pending|a?waiting|verbal\w*)\b`)
	return forms
})

// isVague reports whether text is blank, or only stands in for an answer.
func isVague(text string) bool {
	return isASCII(text) && answerForms().placeholder.MatchString(text) || strings.Trim(text, "—–… ") == ""
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 127 })
}

// values reads typed values. A mistake is an error; a vague value reads as nothing,
// with a note. Each method returns the zero value for a blank.
type values struct {
	notes []Warning
	err   error
}

func (v *values) fail(line int, format string, args ...any) {
	if v.err == nil {
		v.err = mistake(line, format, args...)
	}
}

func (v *values) earnsNothing(line int, format string, args ...any) {
	v.notes = append(v.notes, Warning{"earns_nothing", fmt.Sprintf("Line %d earns nothing: ", line) + fmt.Sprintf(format, args...) + "."})
}

// vague notes a value that is there but says nothing, and reports whether to skip it.
func (v *values) vague(e Entry) bool {
	if e.Text == "" {
		return true
	}
	if !isVague(e.Text) && !answerForms().hedge.MatchString(e.Text) {
		return false
	}
	v.earnsNothing(e.Line, "%q is too vague", wording.Clip(e.Text, 60))
	return true
}

func (v *values) choice(e Entry, what string, known []string) string {
	if word := normalWord(e.Text); slices.Contains(known, word) {
		return word
	}
	if !v.vague(e) {
		v.fail(e.Line, "%s", unknownWord(what, e.Text, known))
	}
	return ""
}

func (v *values) yesNo(e Entry) *bool {
	switch normalWord(e.Text) {
	case "yes", "y", "true":
		return new(true)
	case "no", "n", "false":
		return new(false)
	}
	v.choice(e, "answer", []string{"yes", "no"})
	return nil
}

// amount returns an exact decimal, and any currency.
func (v *values) amount(e Entry) (amount, currency string) {
	if v.vague(e) {
		return "", ""
	}
	number, currency, err := ParseAmount(e.Text)
	switch {
	case errors.Is(err, errNotANumber) && !strings.ContainsAny(e.Text, "0123456789"):
		v.earnsNothing(e.Line, "%q is not a number", wording.Clip(e.Text, 60))
	case err != nil:
		v.fail(e.Line, "%q %s", wording.Clip(e.Text, 60), err)
	default:
		return number.String(), currency
	}
	return "", ""
}

func (v *values) percent(e Entry) string {
	text, marked := strings.CutSuffix(strings.TrimPrefix(e.Text, "±"), "%")
	number, _ := v.amount(Entry{text, e.Line})
	if value := exact(number); !marked && value.Sign() > 0 && value.LessThanOrEqual(decimal.NewFromInt(1)) {
		v.fail(e.Line, "%s could mean %s%% or %s%%; write it with its %% sign", number, number, value.Shift(2))
	}
	return number
}

func (v *values) count(e Entry) string {
	number, _ := v.amount(e)
	if !exact(number).IsInteger() {
		v.fail(e.Line, "%s is not a whole number", number)
	}
	return number
}

// period returns a length of time in one of AdCP's units.
func (v *values) period(e Entry) (interval, unit string) {
	if word := normalWord(e.Text); word == wholeCampaign || word == "whole_campaign" {
		return "1", wholeCampaign
	}
	if v.vague(e) {
		return "", ""
	}
	parts := answerForms().period.FindStringSubmatch(strings.Join(strings.Fields(e.Text), " "))
	switch {
	case parts == nil && !strings.ContainsAny(e.Text, "0123456789"):
		v.earnsNothing(e.Line, "%q is not a length of time", wording.Clip(e.Text, 60))
		return "", ""
	case parts == nil:
		v.fail(e.Line, "%q is not a length of time; write a whole number and its unit, such as 14 days or 4 hours", wording.Clip(e.Text, 60))
		return "", ""
	}
	number := exact(parts[1])
	unit = map[byte]string{'s': "seconds", 'm': "minutes", 'h': "hours", 'd': "days"}[strings.ToLower(parts[2])[0]]
	if unit == "" {
		number, unit = number.Mul(decimal.NewFromInt(7)), "days"
	}
	return number.String(), unit
}

// date returns a day as YYYY-MM-DD.
func (v *values) date(e Entry) string {
	if v.vague(e) {
		return ""
	}
	var readings []string
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006", "2 Jan 2006", "2 January 2006",
		"2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", time.RFC3339, time.DateTime,
	} {
		if day, err := time.Parse(layout, e.Text); err == nil && !slices.Contains(readings, day.Format(time.DateOnly)) {
			readings = append(readings, day.Format(time.DateOnly))
		}
	}
	switch len(readings) {
	case 1:
		return readings[0]
	case 0:
		v.fail(e.Line, "%q is not a date; write it as year-month-day, such as 2027-01-31", wording.Clip(e.Text, 60))
	default:
		v.fail(e.Line, "%s could be %s; write the one you mean", e.Text, strings.Join(readings, " or "))
	}
	return ""
}

// provenance returns where a term on the given line is written down, or notes that it is not.
func (v *values) provenance(p Provenance, line int, what string) string {
	date := v.date(p.Date)
	if date == "" || isVague(p.Source.Text) || answerForms().noSource.MatchString(p.Source.Text) {
		v.earnsNothing(line, "%s needs a source and a date", what)
		return ""
	}
	return wording.Clip(p.Source.Text, 200) + ", " + date
}
