package typed

import (
	"slices"
	"strings"
	"time"

	"rungcheck/pattern"
)

var (
	timeOfDay = pattern.Lazy(`(t|,? (at )?)\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d:?\d\d)?$`)
	weekday   = pattern.Lazy(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	ordinal   = pattern.Lazy(`(\d)(st|nd|rd|th)\b( of)?`)
	september = pattern.Lazy(`\bsept\b`)
	monthName = pattern.Lazy(`[a-z]{3}`)
	separator = pattern.Lazy(`[ ,./-]+`)
)

var (
	// numericLayouts has both orders of day and month wherever people use both.
	numericLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006",
		"2.1.06", "2/1/06", "1/2/06", "2-1-06", "1-2-06", "06-1-2",
	}
	// namedLayouts are for a date whose separators have become spaces.
	namedLayouts = []string{
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2", "2006 January 2",
		"2 Jan 06", "2 January 06", "Jan 2 06", "January 2 06", "2Jan2006",
	}
)

// Date reads a day, such as 2027-01-15, 15/01/2027 or 15th January 2027, and returns its
// midnight in UTC. A time of day is left out.
func Date(text string) (time.Time, error) {
	days := readingsOf(tidy(text))
	switch len(days) {
	case 0:
		return time.Time{}, refuse(text, "is not a date; write it as year-month-day, such as 2027-01-31")
	case 1:
		return days[0], nil
	}
	var written []string
	for _, day := range days {
		written = append(written, day.Format(time.DateOnly))
	}
	return time.Time{}, refuse(text, "could be %s; write the one you mean", strings.Join(written, " or "))
}

// readingsOf returns every day that a text can mean.
func readingsOf(text string) []time.Time {
	text = timeOfDay().ReplaceAllString(text, "")
	text = weekday().ReplaceAllString(text, "")
	text = ordinal().ReplaceAllString(text, "$1")
	text = september().ReplaceAllString(text, "sep")

	layouts := numericLayouts
	if monthName().MatchString(text) {
		layouts = namedLayouts
		text = separator().ReplaceAllString(text, " ")
	}
	var days []time.Time
	for _, layout := range layouts {
		day, err := time.Parse(layout, text)
		if err == nil && !slices.ContainsFunc(days, day.Equal) {
			days = append(days, day)
		}
	}
	return days
}
