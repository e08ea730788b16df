package answers

import (
	"slices"

	"rungcheck/wording"
)

// Phrases that a reader may word in its own way.
var (
	// StartAfresh is the advice for a text that is no answers file.
	StartAfresh = &wording.Phrase{Plain: "start from an answers file that rungcheck wrote"}
	// FeeMismatch is the mistake of a number that belongs to another type of fee.
	FeeMismatch = &wording.Phrase{Plain: "percent goes only with percent_remaining, and amount only with fixed_fee"}
	// AtLine names a place in YAML. It takes the entry's name, and the line.
	AtLine = &wording.Phrase{Plain: "line %[2]d"}
	// MarkAsWritten is the advice for a source that only sounds like a conversation.
	MarkAsWritten = &wording.Phrase{Plain: "add in_writing: yes"}
)

// Location is the place of a value in a file.
type Location struct {
	Section Section
	Entry   int // from 0
	Key     Key // empty for the entry as a whole
	Line    int // 0 if the file did not come from YAML
}

// Message names the place by its line, or else by its entry.
func (l Location) Message() wording.Message {
	if l.Line > 0 {
		return AtLine.With(wording.Say(l.Section.entryName(l.Entry)), l.Line)
	}
	return wording.Say(l.Section.entryName(l.Entry))
}

// Code is the kind of a problem.
type Code string

// The kinds of note. What they concern counts for less, and the file can still be used.
const (
	EarnsNothing   Code = "earns_nothing"   // it is vague, unfinished or not in writing
	UnknownProduct Code = "unknown_product" // it names a product that did not come back
)

// The kinds of mistake.
const (
	Malformed       Code = "malformed"     // the YAML, or one of its keys
	Unreadable      Code = "unreadable"    // a value that cannot be read, or can in two ways
	Conflicting     Code = "contradiction" // two values, or two entries, that cannot both hold
	NearProduct     Code = "near_product"  // it is almost a product's id or name
	OtherSeller     Code = "other_seller"
	SecretInAddress Code = "secret_in_address"
)

// Problem is a mistake in a file, or a note on it.
type Problem struct {
	Code   Code
	At     Location
	Detail wording.Message // a clause, without the place
}

// IsMistake reports whether the problem must be put right before a new file is used.
func (p Problem) IsMistake() bool { return p.Code != EarnsNothing && p.Code != UnknownProduct }

// Message says what follows from the problem for a file that is used in spite of it.
func (p Problem) Message() wording.Message {
	switch p.Code {
	case UnknownProduct:
		return wording.Say("%s names %s", p.At.Message(), p.Detail)
	case SecretInAddress:
		return wording.Say("on %s, %s", p.At.Message(), p.Detail)
	}
	return wording.Say("%s earns nothing: %s", p.At.Message(), p.Detail)
}

// Problems are mistakes and notes. As an error, they are all mistakes.
type Problems []Problem

// Err returns the mistakes among the problems, or nil if there are none.
func (p Problems) Err() error {
	mistakes := slices.DeleteFunc(slices.Clone(p), func(problem Problem) bool { return !problem.IsMistake() })
	if len(mistakes) == 0 {
		return nil
	}
	return mistakes
}

// maxListed is how many mistakes an error spells out.
const maxListed = 20

// Lines returns one message for each mistake, with its place.
func (p Problems) Lines() []wording.Message {
	var lines []wording.Message
	for _, problem := range p[:min(len(p), maxListed)] {
		if problem.At == (Location{}) {
			lines = append(lines, wording.Say("answers: %s", problem.Detail))
		} else {
			lines = append(lines, wording.Say("answers, %s: %s", problem.At.Message(), problem.Detail))
		}
	}
	if len(p) > maxListed {
		lines = append(lines, wording.Say("answers: and %d more", len(p)-maxListed))
	}
	return lines
}

// Message lists the mistakes on one line.
func (p Problems) Message() wording.Message { return wording.Join("; also ", p.Lines()...) }

func (p Problems) Error() string { return p.Message().String() }

// refusal returns the error for one mistake that makes the whole file unusable.
func refusal(code Code, line int, format string, values ...any) error {
	return Problems{{Code: code, At: Location{Line: line}, Detail: wording.Say(format, values...)}}
}
