package report

import (
	"fmt"
	"slices"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

const breachLabel = "Broken promise"

func dangerLabel(warning rungs.Warning) string {
	if warning.ID == rungs.WarningSandbox {
		return "Sandbox"
	}
	return "Danger"
}

// leadingBreaches is how many breaches go above the verdict. More would bury it,
// so they have a section of their own.
const leadingBreaches = 3

// alerts returns what must be read before the rung.
func (v view) alerts() []page.Item {
	return append(firstAlerts(v.breachAlerts(), leadingBreaches, breachesTitle), v.dangerAlerts()...)
}

// firstAlerts returns some alerts, and names the section that has the rest.
func firstAlerts(alerts []page.Item, most int, section string) []page.Item {
	if len(alerts) <= most {
		return alerts
	}
	text := fmt.Sprintf("%d more, under %q.", len(alerts)-most, section)
	return append(alerts[:most], page.Item{Label: "Also", Tone: page.Bad, Text: text})
}

func (v view) breachAlerts() (alerts []page.Item) {
	for _, breach := range v.card.Breaches {
		alerts = append(alerts, page.Item{Label: breachLabel, Tone: page.Bad, Text: v.word(breach.Text)})
	}
	return alerts
}

func (v view) dangerAlerts() (alerts []page.Item) {
	for _, warning := range dangersOf(v.card) {
		alerts = append(alerts, page.Item{Label: dangerLabel(warning), Tone: page.Bad, Text: v.word(warning.Text)})
	}
	return alerts
}

func dangersOf(card *rungs.Scorecard) (dangers []rungs.Warning) {
	warnings := card.Warnings
	if card.Documents != nil {
		warnings = slices.Concat(warnings, card.Documents.Warnings)
	}
	for _, warning := range warnings {
		if warning.Danger {
			dangers = append(dangers, warning)
		}
	}
	return dangers
}

// alertLabels names each kind of alert that a seller has, for a row among other sellers.
func alertLabels(card *rungs.Scorecard) (labels []string) {
	if len(card.Breaches) > 0 {
		labels = append(labels, breachLabel)
	}
	for _, warning := range dangersOf(card) {
		if label := dangerLabel(warning); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}
