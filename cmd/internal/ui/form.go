package ui

import (
	"slices"
	"strconv"

	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// form is the call's form: one entry for each in an answers file, in the same order.
type form map[answers.Section][]*entry

func newForm(file *answers.File) form {
	f := form{}
	for _, section := range answers.Sections() {
		for index, typed := range file.Entries(section) {
			f[section] = append(f[section], newEntry(answers.Location{Section: section, Entry: index}, typed))
		}
	}
	return f
}

// Section returns the entries under one of the file's keys, for the template.
func (f form) Section(key string) []*entry { return f[answers.Section(key)] }

func (f form) entries() (all []*entry) {
	for _, section := range answers.Sections() {
		all = append(all, f[section]...)
	}
	return all
}

// entryAt returns the entry for a place in the file, or nil if the form does not show that place.
func (f form) entryAt(at answers.Location) *entry {
	if at.Entry >= len(f[at.Section]) {
		return nil
	}
	return f[at.Section][at.Entry]
}

// FilledIn reports whether anything at all has been typed or chosen.
func (f form) FilledIn() bool {
	return slices.ContainsFunc(f.entries(), func(e *entry) bool {
		return slices.ContainsFunc(e.Controls, func(c *control) bool { return !c.Hidden && c.Value != "" })
	})
}

// Release 0.1.0 left copies of the form in browsers under these names, so they must not change.
var (
	sectionNames = map[answers.Section]string{
		answers.Questions:    "question",
		answers.ToolFields:   "field",
		answers.Actions:      "action",
		answers.Tolerances:   "tolerance",
		answers.Cancellation: "cancellation",
	}
	shortKeys = map[answers.Key]string{
		answers.KeyThreshold:      "threshold",
		answers.KeyUnlimited:      "unlimited",
		answers.KeyHumanReview:    "review",
		answers.KeyGovernanceMode: "mode",
	}
)

func entryID(at answers.Location) string {
	if at.Section == answers.OwnPlan {
		return "plan"
	}
	return sectionNames[at.Section] + "." + strconv.Itoa(at.Entry+1)
}

func controlName(at answers.Location) string {
	short, renamed := shortKeys[at.Key]
	if renamed {
		return entryID(at) + "." + short
	}
	return entryID(at) + "." + string(at.Key)
}

func newEntry(at answers.Location, typed answers.Entry) *entry {
	e := &entry{ID: entryID(at), Title: entryTitle(at, typed[at.Section.Subject()].Text)}
	for _, key := range at.Section.KeysFor(typed) {
		at.Key = key
		c := controlFor(key)
		c.Name = controlName(at)
		c.Value = typed[key].Text
		c.Hidden = key == at.Section.Subject()
		e.Controls = append(e.Controls, &c)
	}
	return e
}

// entryTitle starts with the name by which notes refer to the entry.
func entryTitle(at answers.Location, subject string) string {
	title := at.Message()
	switch at.Section {
	case answers.Actions, answers.Tolerances:
		title = wording.Say("%s: %s", title, inWords(subject))
	case answers.ToolFields:
		rule := rungs.FindRule(subject)
		if rule == nil {
			title = wording.Say("%s: %s", title, subject)
		} else {
			title = wording.Say("%s: %s (%s)", title, rule.Title, subject)
		}
	}
	return wording.Capitalise(say(title))
}

func controlFor(key answers.Key) control {
	yesNo := []string{"yes", "no"}
	switch key {
	case answers.KeyAnswer:
		return control{Label: "What the seller said", Prose: true, Width: wholeRow}
	case answers.KeySupported:
		return control{Label: "Does the seller honour it?", Choices: yesNo, Width: wholeRow}
	case answers.KeyModes:
		return control{Label: "Goes through", Choices: names(terms.KnownModes())}
	case answers.KeyDoneWithin:
		return control{Label: "If it waits, done within", Example: "such as 4 hours"}
	case answers.KeyNotice:
		return control{Label: "Notice", Example: "such as 14 days"}
	case answers.KeyFee:
		return control{Label: "Fee without notice", Choices: names(terms.FeeTypes()), Width: twoColumns}
	case answers.KeyPercent:
		return control{Label: "If a share, how much", Example: "such as 25%"}
	case answers.KeyAmount:
		return control{Label: "If fixed, how much", Example: "such as 5,000 USD"}
	case answers.KeyProducts:
		return control{Label: "For products", Example: "all", Products: true}
	case answers.KeySource:
		return control{Label: "Where it is written", Example: "such as an email or a contract", Width: twoColumns}
	case answers.KeyInWriting:
		choices := []string{"in_writing", "only_said"}
		return control{Label: "Written or said", Choices: choices, Blank: "As the source says"}
	case answers.KeyDate:
		return control{Label: "Dated", Example: "YYYY-MM-DD"}
	case answers.KeyExpires:
		return control{Label: "Holds until", Example: "if it has an end"}
	case answers.KeyTotal:
		return control{Label: "Plan total", Example: "such as 250,000 USD"}
	case answers.KeyThreshold:
		return control{Label: "Reallocation threshold", Example: "such as 10,000 USD"}
	case answers.KeyUnlimited:
		return control{Label: "Unlimited reallocation", Choices: yesNo}
	case answers.KeyHumanReview:
		return control{Label: "Human review required", Choices: yesNo}
	case answers.KeyGovernanceMode:
		return control{Label: "Governance mode", Choices: names(answers.GovernanceModes())}
	}
	bound := terms.Bound(key)
	return control{Label: boundLabels[bound], Example: "such as " + answers.ExampleOf(bound)}
}

var boundLabels = map[terms.Bound]string{
	terms.MaxDeltaPercent: "By at most (share)",
	terms.MaxDeltaAmount:  "By at most (amount)",
	terms.MinResultAmount: "To no less than",
	terms.MaxResultAmount: "To no more than",
	terms.MaxChange:       "By at most",
	terms.EarliestResult:  "To no earlier than",
	terms.LatestResult:    "To no later than",
	terms.MaxAdditions:    "Packages added, at most",
	terms.MaxRemovals:     "Packages removed, at most",
	terms.MaxResultCount:  "Packages in all, at most",
	terms.MinimumNotice:   "Notice needed first",
	terms.InWords:         "The limit",
}

func names[T ~string](choices []T) []string {
	list := make([]string, len(choices))
	for i, choice := range choices {
		list[i] = string(choice)
	}
	return list
}
