package answers

import (
	"time"

	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// entryReader reads the values of one entry, and reports its problems. A value that
// is blank, vague or mistaken reads as nothing.
type entryReader struct {
	section  Section
	index    int
	entry    Entry
	problems *Problems

	read Entry // the values that could be read
	void bool  // something is so wrong that the whole entry earns nothing
}

func (c *checker) newReader(section Section, index int, entry Entry) *entryReader {
	r := &entryReader{section: section, index: index, entry: Entry{}, problems: &c.Problems, read: Entry{}}
	for _, key := range section.Keys() {
		value := entry[key]
		r.entry[key] = value
		if len(value.Text) > maxValueBytes && !key.isList() {
			r.mistake(Unreadable, key, "this is too long; keep it under %d KiB", maxValueBytes>>10)
			r.entry[key] = Value{Line: value.Line}
		}
	}
	return r
}

func (r *entryReader) text(key Key) string { return r.entry[key].Text }

// at returns the place of a key. One that was not typed has the entry's first line.
func (r *entryReader) at(key Key) Location {
	at := Location{Section: r.section, Entry: r.index, Key: key, Line: r.entry[key].Line}
	if at.Line > 0 {
		return at
	}
	for _, value := range r.entry {
		if value.Line > 0 && (at.Line == 0 || value.Line < at.Line) {
			at.Line = value.Line
		}
	}
	return at
}

func (r *entryReader) report(code Code, key Key, format string, values ...any) {
	*r.problems = append(*r.problems, Problem{Code: code, At: r.at(key), Detail: wording.Say(format, values...)})
}

func (r *entryReader) mistake(code Code, key Key, format string, values ...any) {
	r.report(code, key, format, values...)
	r.void = true
}

func (r *entryReader) note(key Key, format string, values ...any) {
	r.report(EarnsNothing, key, format, values...)
}

// readWord reads a value that is a word or a date. One that cannot be read is a mistake.
func readWord[T any](r *entryReader, key Key, parse func(string) (T, error)) (value T, ok bool) {
	text := r.text(key)
	if text == "" {
		return value, false
	}
	parsed, err := parse(text)
	switch {
	case err == nil:
		r.read[key] = r.entry[key]
		return parsed, true
	case isVague(text):
		r.note(key, "%s is too vague", typed.Quote(text))
	default:
		r.mistake(Unreadable, key, "%s", err)
	}
	return value, false
}

// readFigure reads a value that should hold a number. Words alone, such as "on request",
// are what the seller said and no mistake, but they earn nothing.
func readFigure[T any](r *entryReader, key Key, parse func(string) (T, error)) (value T, ok bool) {
	text := r.text(key)
	if text != "" && !hasDigit(text) && !isVague(text) {
		_, err := parse(text)
		if err != nil {
			r.note(key, "%s", err)
			return value, false
		}
	}
	return readWord(r, key, parse)
}

// readRestriction reads a value that makes a term harsher, and may be left out. If it is
// there and cannot be read, the term must not count without it.
func readRestriction[T any](r *entryReader, key Key, parse func(string) (T, error)) (value T, ok bool) {
	if doesNotApply(key, r.text(key)) {
		return value, false
	}
	value, ok = readFigure(r, key, parse)
	if !ok {
		r.void = true
	}
	return value, ok
}

func readChoice[T ~string](r *entryReader, key Key, what string, known []T) (T, bool) {
	return readWord(r, key, func(text string) (T, error) { return typed.Choice(text, what, known) })
}

func parseMoney(text string) (terms.Money, error) {
	amount, currency, err := typed.Amount(text)
	return terms.Money{Amount: amount, Currency: terms.Currency(currency)}, err
}

func parseRate(text string) (terms.Rate, error) {
	percent, err := typed.Percent(text)
	return terms.Percent(percent), err
}

func parsePeriod(text string) (terms.Period, error) {
	switch typed.Word(text) {
	case "campaign", "whole_campaign", "the_whole_campaign":
		return terms.WholeCampaign, nil
	}
	length, err := typed.Period(text)
	if err != nil {
		return terms.Period{}, err
	}
	units := map[time.Duration]terms.Unit{
		time.Second: terms.Seconds, time.Minute: terms.Minutes, time.Hour: terms.Hours, typed.Day: terms.Days,
	}
	return terms.NewPeriod(length.Count, units[length.Unit]), nil
}

func parseDay(text string) (terms.Day, error) {
	day, err := typed.Date(text)
	return terms.DayOf(day), err
}

// parseMoment reads a date, or an exact time as AdCP writes it.
func parseMoment(text string) (time.Time, error) {
	exact, err := time.Parse(time.RFC3339, text)
	if err == nil {
		return exact, nil
	}
	return typed.Date(text)
}
