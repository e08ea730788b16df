package ui

import (
	"net/url"
	"slices"

	"rungcheck/probe/identity"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/typed"
)

// readAnswers builds a seller's answers file from the call's form, mistakes and all.
func readAnswers(values url.Values, seller identity.Seller) *answers.File {
	file := answers.NewFile(seller)
	for _, section := range answers.Sections() {
		for index := range answers.MaxEntries {
			entry := readEntry(values, answers.Location{Section: section, Entry: index})
			if len(entry) == 0 {
				break
			}
			file.Add(section, entry)
			if section == answers.OwnPlan {
				break
			}
		}
	}
	return file
}

func readEntry(values url.Values, at answers.Location) answers.Entry {
	entry := answers.Entry{}
	for _, key := range at.Section.Keys() {
		at.Key = key
		name := controlName(at)
		if values.Has(name) {
			entry[key] = answers.Value{Text: tidy(values.Get(name))}
		}
	}
	return entry
}

// withOpenItems returns a new file for a seller, with the given answers and a blank entry
// for each open item that they lack. Its questions are in order.
func withOpenItems(given *answers.File, card *rungs.Scorecard) *answers.File {
	file := rungs.OpenAnswers(card)
	for _, section := range answers.Sections() {
		entries := slices.Clone(given.Entries(section))
		if section == answers.Questions {
			file.Set(section, placeReplies(file.Entries(section), entries))
			continue
		}
		for _, blank := range file.Entries(section) {
			if !hasEntryOn(section, entries, blank[section.Subject()].Text) {
				entries = append(entries, blank)
			}
		}
		file.Set(section, entries)
	}
	if len(file.Entries(answers.OwnPlan)) == 0 {
		file.Add(answers.OwnPlan, answers.Entry{})
	}
	return file
}

// placeReplies puts each reply in the place of its question.
func placeReplies(questions, replies []answers.Entry) []answers.Entry {
	for _, reply := range replies {
		number, err := typed.Count(reply[answers.KeyNumber].Text)
		if err != nil || number < 1 || number > len(questions) {
			continue
		}
		place := questions[number-1]
		if place[answers.KeyAnswer].Text == "" {
			reply[answers.KeyNumber] = place[answers.KeyNumber]
			questions[number-1] = reply
		}
	}
	return questions
}

func hasEntryOn(section answers.Section, entries []answers.Entry, subject string) bool {
	return slices.ContainsFunc(entries, func(entry answers.Entry) bool {
		return typed.Word(entry[section.Subject()].Text) == subject
	})
}
