package list

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

func (r record) readFlight(buy *listing.Buy, order dateOrder) error {
	if r.hasMonthAndNumber() {
		return errors.New("the number after the month could be a day or a year; " +
			"write the whole year, as in January 2027 or 27 January 2027")
	}
	start, end, length := r.flightTexts()
	var startErr, endErr, lengthErr error
	buy.Start, startErr = order.read(start, startColumn)
	buy.End, endErr = order.read(end, endColumn)
	buy.FlightDays, lengthErr = readDays(length)
	if err := cmp.Or(startErr, endErr, lengthErr); err != nil {
		_, _, _, slashed := splitSlashedDate(start) // its own error says what it could be
		if both := r.text(datesColumn); both != "" && !slashed && (length == both || lengthErr == nil) {
			return unreadableFlight(both)
		}
		return err
	}
	if last := cmp.Or(r.cell(endColumn), r.cell(startColumn)); last.YearInDoubt {
		return wording.Errorf("the flight shows no year, and the workbook has taken it for %s; "+
			"type its dates again with their year, in a format that shows it", last.Text)
	}
	hasStart := !buy.Start.IsZero()
	hasEnd := !buy.End.IsZero()
	switch {
	case hasStart && hasEnd:
		return countDays(buy)
	case buy.FlightDays == 0 && (hasStart || hasEnd):
		return wording.Errorf("the flight has only one of its dates; give both its start and its end, or %s",
			listing.FlightLength)
	case hasStart:
		buy.End = buy.Start.AddDate(0, 0, buy.FlightDays-1)
	case hasEnd:
		buy.Start = buy.End.AddDate(0, 0, 1-buy.FlightDays)
	}
	return nil
}

// unreadableFlight speaks of the whole cell, since there is no telling which part of it is at fault.
func unreadableFlight(text string) error {
	const example = "it with its year, such as 1 Feb - 2 Mar 2027 or Q1 2027, or as a length, such as 4 weeks"
	err := wording.Errorf("%s cannot be read; write %s", typed.Quote(text), example)
	return badValue(datesColumn, text, err, example)
}

// hasMonthAndNumber is true of a flight with a date such as Jan-27.
func (r record) hasMonthAndNumber() bool {
	cells := []string{r.text(startColumn), r.text(endColumn), r.text(datesColumn)}
	return slices.ContainsFunc(cells, monthAndNumber().MatchString)
}

// flightTexts also reads a column that has both dates, or a length, in one cell.
func (r record) flightTexts() (start, end, length string) {
	both := r.text(datesColumn)
	if both == "" {
		start, end = r.text(startColumn), r.text(endColumn)
		if first, _, named := namedSpan(start); named {
			start = first
		}
		if _, last, named := namedSpan(end); named {
			end = last
		}
		return start, end, r.text(daysColumn)
	}
	if first, last, named := namedSpan(both); named {
		return first, last, r.text(daysColumn)
	}
	for _, dash := range []string{" - ", "–", "—", " to ", "-"} {
		if strings.Count(both, dash) == 1 && !strings.Contains(both, "-day") {
			start, end, _ = strings.Cut(both, dash)
			start, end = readRange(table.Trim(start), table.Trim(end))
			return start, end, r.text(daysColumn)
		}
	}
	if table.IsDigits(both) { // the number of a flight, or its length in some unit
		return "", "", r.text(daysColumn)
	}
	return "", "", both
}

// countDays sets the length of a flight from its dates, both of which count.
func countDays(buy *listing.Buy) error {
	start := buy.Start.Format(time.DateOnly)
	end := buy.End.Format(time.DateOnly)
	days := int(buy.End.Sub(buy.Start)/typed.Day) + 1
	switch {
	case buy.End.Before(buy.Start):
		return wording.Errorf("the flight ends on %s, before it starts on %s; correct one of the dates", end, start)
	case buy.FlightDays != 0 && buy.FlightDays != days:
		return wording.Errorf("the flight is given as %s, but %s to %s is %d, counting both; correct or remove one",
			wording.Count(buy.FlightDays, "day"), start, end, days)
	}
	buy.FlightDays = days
	return nil
}

// readDays reads a number of days, or a period such as 4 weeks.
func readDays(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	period := text
	if _, err := typed.Count(text); err == nil {
		period += " days"
	}
	length, err := typed.Period(period)
	if err == nil && (length.Count == 0 || length.Duration()%typed.Day != 0) {
		err = wording.Errorf("%s is not one or more whole days; write a number such as 30", typed.Quote(text))
	}
	return int(length.Duration() / typed.Day), badValue(datesColumn, text, err, "a number of days, such as 30")
}

// dateOrder is what a list shows of how it writes dates such as 04/01/2027.
type dateOrder struct {
	dayFirst, monthFirst bool
}

// dateOrderOf learns from dates that can be read in only one way, such as 31/03/2027.
func dateOrderOf(records []record) dateOrder {
	var order dateOrder
	for _, r := range records {
		start, end, _ := r.flightTexts()
		for _, text := range []string{start, end} {
			first, second, _, ok := splitSlashedDate(text)
			order.dayFirst = order.dayFirst || ok && first > 12
			order.monthFirst = order.monthFirst || ok && second > 12
		}
	}
	return order
}

// splitSlashedDate reads 4/1/2027, 4-1-2027 or 4/1/27.
func splitSlashedDate(text string) (first, second, year int, ok bool) {
	parts := strings.Split(text, "/")
	if len(parts) != 3 {
		parts = strings.Split(text, "-")
		if len(parts) != 3 || len(parts[2]) != 4 { // 27-01-04 may start with its year
			return 0, 0, 0, false
		}
	}
	first, firstErr := strconv.Atoi(parts[0])
	second, secondErr := strconv.Atoi(parts[1])
	year, yearErr := strconv.Atoi(parts[2])
	if len(parts[2]) == 2 {
		year += 2000
	}
	return first, second, year, cmp.Or(firstErr, secondErr, yearErr) == nil && first <= 31 && second <= 31
}

// read reads a date. One that could be two days is read as the list's others are
// written, if they all agree.
func (o dateOrder) read(text string, kind column) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	date, err := typed.Date(text)
	day, month, year, slashed := splitSlashedDate(text)
	if err != nil && slashed && o.dayFirst != o.monthFirst {
		if o.monthFirst {
			day, month = month, day
		}
		settled, err := typed.Date(fmt.Sprintf("%d-%d-%d", year, month, day))
		if err == nil {
			return settled, nil
		}
	}
	return date, badValue(kind, text, err, "a date such as 2027-01-31")
}
