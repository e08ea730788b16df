package rungs

import (
	"slices"
	"strconv"

	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
)

// usualChanges are the changes to ask about where a product lists none.
var usualChanges = []string{"increase_budget", "decrease_budget"}

// OpenAnswers returns a blank answers file with an entry for each of a seller's open items.
func OpenAnswers(card *Scorecard) *answers.File {
	file := answers.NewFile(card.Seller())
	add := func(section answers.Section, subjects ...string) {
		for _, subject := range subjects {
			file.Add(section, answers.Blank(section, subject))
		}
	}
	for _, question := range card.Questions {
		add(answers.Questions, strconv.Itoa(question.Number))
	}
	for _, id := range ConfirmableFields() {
		if card.Check(id).Outcome == Unknown {
			add(answers.ToolFields, id)
		}
	}

	var unlisted, uncancellable, unpriced bool
	var unbounded []string
	for _, group := range card.Groups {
		_, listsCancel := group.Terms().Action(terms.Cancel)
		unlisted = unlisted || len(group.Actions) == 0
		uncancellable = uncancellable || !listsCancel
		unpriced = unpriced || group.Policy == nil
		for _, action := range group.Actions {
			if action.NeedsLimits() && !slices.Contains(unbounded, action.Name) {
				unbounded = append(unbounded, action.Name)
			}
		}
	}
	if unlisted {
		add(answers.Actions, usualChanges...)
		add(answers.Actions, terms.Pause)
		unbounded = append(unbounded, usualChanges...)
	}
	if uncancellable {
		add(answers.Actions, terms.Cancel)
	}
	slices.Sort(unbounded)
	add(answers.Tolerances, slices.Compact(unbounded)...)
	if unpriced {
		add(answers.Cancellation, "")
	}
	return file
}
