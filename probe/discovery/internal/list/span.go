package list

import (
	"fmt"
	"strings"
	"time"

	"rungcheck/pattern"
	"rungcheck/table"
	"rungcheck/typed"
)

// monthAndNumber matches Jan-27, which is how a spreadsheet saves a month, and how some people write a day.
var monthAndNumber = pattern.Lazy(
	`(?i)(?:^|\s|–)(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*-\d\d?(?:$| -| to | ?[–—])`)

// namedSpan returns the first and last day of a month, or of a quarter or half of the calendar year:
// January 2027, 2027-01, Jan '27, Q1 2027 or H1 27. "Jan 27" may be a day, and "Q1 FY27" is no calendar's.
func namedSpan(text string) (first, last string, ok bool) {
	isBreak := func(char rune) bool { return strings.ContainsRune(" ,./-'’", char) }
	words := strings.FieldsFunc(strings.ToLower(text), isBreak)
	if len(words) != 2 {
		return "", "", false
	}
	name, year := words[0], words[1]
	if isYear(name) {
		name, year = year, name
	}
	month, months := firstMonthOf(name)
	cannotBeADay := months > 1 || strings.ContainsAny(text, "'’")
	if len(year) == 2 && !table.IsDigits(name) && cannotBeADay {
		year = "20" + year
	}
	if !isYear(year) {
		return "", "", false
	}
	written := fmt.Sprintf("1 %s %s", month, year)
	if table.IsDigits(month) {
		written = fmt.Sprintf("%s-%s-1", year, month)
	}
	day, err := typed.Date(written)
	return day.Format(time.DateOnly), day.AddDate(0, months, -1).Format(time.DateOnly), err == nil
}

// firstMonthOf returns where a quarter or a half starts, and how long it is. Any other name is a month's.
func firstMonthOf(name string) (month string, months int) {
	if month, found := map[string]string{"q1": "jan", "q2": "apr", "q3": "jul", "q4": "oct"}[name]; found {
		return month, 3
	}
	if month, found := map[string]string{"h1": "jan", "h2": "jul"}[name]; found {
		return month, 6
	}
	return name, 1
}

// readRange completes the two ends of a range: "Jan - Mar 2027", "Q1 - Q2 2027" or "1 Feb - 2 Mar 2027".
func readRange(start, end string) (first, last string) {
	if first, last, ok := daysOfOneMonth(start, end); ok {
		return first, last
	}
	_, last, endIsNamed := namedSpan(end)
	if !endIsNamed {
		last = end
	}
	if first, _, named := namedSpan(start); named {
		return first, last
	}
	if endIsNamed && !table.IsDigits(start) {
		year, _, _ := strings.Cut(last, "-")
		if first, _, named := namedSpan(start + " " + year); named {
			day, _ := typed.Date(first)
			return withYearOf(last, day.Format("2 Jan")), last
		}
	}
	return withYearOf(last, start), last
}

var (
	dayMonthYear = pattern.Lazy(`^\d\d?( \pL{3,}\.?,? \d+)$`)
	monthDay     = pattern.Lazy(`^(\pL{3,}\.? )\d\d?$`)
	dayYear      = pattern.Lazy(`^\d\d?(,? \d{4})$`)
)

// daysOfOneMonth completes a range that names its month once: "4-28 Jan 2027" or "Jan 4-28, 2027".
func daysOfOneMonth(start, end string) (first, last string, ok bool) {
	if rest := dayMonthYear().FindStringSubmatch(end); rest != nil && table.IsDigits(start) {
		return start + rest[1], end, true
	}
	month := monthDay().FindStringSubmatch(start)
	year := dayYear().FindStringSubmatch(end)
	if month == nil || year == nil {
		return "", "", false
	}
	return start + year[1], month[1] + end, true
}

// withYearOf completes the start of a range that gives its year once, as in "1 Feb - 2 Mar 2027".
// It goes back over the new year only for half a year or less, since more may be two dates swapped.
func withYearOf(end, start string) string {
	last, endErr := typed.Date(end)
	_, startErr := typed.Date(start)
	if endErr != nil || startErr == nil {
		return start
	}
	first, err := typed.Date(fmt.Sprintf("%s %d", start, last.Year()))
	if err != nil {
		return start
	}
	if !first.Before(last.AddDate(0, 6, 0)) {
		return fmt.Sprintf("%s %d", start, last.Year()-1)
	}
	return first.Format(time.DateOnly)
}
