package rungs

import (
	"time"

	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
)

// BestAnswers returns the answers of a seller that grants every open item in writing.
// Scored with them, it stands as high as writing can lift it. They are never to be stored.
func BestAnswers(card *Scorecard) *answers.File {
	file := OpenAnswers(card)
	file.Set(answers.Questions, nil)
	for _, section := range answers.Sections() {
		for _, entry := range file.Entries(section) {
			for key, text := range bestValues(section, entry[section.Subject()].Text) {
				entry[key] = answers.Value{Text: text}
			}
			entry[answers.KeySource] = answers.Value{Text: "Contract"}
			entry[answers.KeyDate] = answers.Value{Text: card.ObservedAt.UTC().Format(time.DateOnly)}
		}
	}
	return file
}

func bestValues(section answers.Section, subject string) map[answers.Key]string {
	values := map[answers.Key]string{}
	switch section {
	case answers.ToolFields:
		values[answers.KeySupported] = "yes"
	case answers.Actions:
		values[answers.KeyModes] = string(terms.SelfServe)
	case answers.Tolerances:
		for _, bound := range answers.UsefulBounds(subject) {
			if bound.Measure() != terms.ByMoney { // an amount would need the products' currency
				values[answers.Key(bound)] = answers.ExampleOf(bound)
			}
		}
	case answers.Cancellation:
		values[answers.KeyNotice] = "1 day"
		values[answers.KeyFee] = string(terms.FeeNone)
	}
	return values
}
