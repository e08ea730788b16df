package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rungcheck/rungs"
)

// form is the call's form. Its controls point into an answers file, so the one
// description serves to show the file, to fill it in, and to find a line's control.
type form struct {
	Replies                                     []*entry // by question
	Fields, Actions, Tolerances, Policies, Plan []*entry
}

// entry is the controls that make up one answer, and what there is to say about it.
type entry struct {
	ID, Title string
	Controls  []*control
	Mistakes  []string
	Notes     []string
}

// control is one input. It holds text, or a list.
type control struct {
	Name, Label   string
	Hint, Example string
	Size          string // "double" or "full"; otherwise one column
	Choices       []string
	Hidden, Prose bool
	Secret        bool
	Invalid       bool
	Mistake       string // of a control that stands alone; an entry has its controls' mistakes
	Messages      string // the id of the element that says what is wrong with it

	value string // of a control that points at nothing
	text  *string
	items *[]string
	line  int
}

// Value is the control's text.
func (c control) Value() string {
	switch {
	case c.text != nil:
		return *c.text
	case c.items != nil:
		return strings.Join(*c.items, ", ")
	}
	return c.value
}

func (c control) describedBy(id string) control {
	c.Messages = id
	return c
}

func (c *control) set(value string) {
	if c.items != nil {
		*c.items = rungs.SplitList(value)
	} else {
		*c.text = strings.TrimSpace(strings.ReplaceAll(value, "\r\n", "\n"))
	}
}

// Options lists the choices, and whatever else a loaded file has in their place.
func (c control) Options() []string {
	if value := c.Value(); value != "" && !slices.Contains(c.Choices, value) {
		return append(slices.Clone(c.Choices), value)
	}
	return c.Choices
}

func text(name, label, example string, e *rungs.Entry) *control {
	return &control{Name: name, Label: label, Example: example, text: &e.Text, line: e.Line}
}

func choice(name, label string, choices []string, e *rungs.Entry) *control {
	return &control{Name: name, Label: label, Choices: choices, text: &e.Text, line: e.Line}
}

func hidden(name string, e *rungs.Entry) *control {
	return &control{Name: name, Hidden: true, text: &e.Text, line: e.Line}
}

func products(e *rungs.Entries) *control {
	return &control{Name: "products", Label: "For products", Example: "all, or ids with commas", items: &e.Items, line: e.Line}
}

func newEntry(id, title string, from *rungs.Provenance, controls ...*control) *entry {
	if from != nil {
		source := text("source", "Where it is written", "such as an email or a contract", &from.Source)
		source.Size = "double"
		controls = append(controls, source, text("date", "Dated", "YYYY-MM-DD", &from.Date))
	}
	for _, c := range controls {
		c.Name = id + "." + c.Name
	}
	return &entry{ID: id, Title: title, Controls: controls}
}

// rows makes an entry for each item of a list.
func rows[T any](list string, items []T, describe func(id string, item *T) *entry) (entries []*entry) {
	for i := range items {
		entries = append(entries, describe(list+"."+strconv.Itoa(i+1), &items[i]))
	}
	return entries
}

func newForm(a *rungs.Answers) *form {
	yesNo := []string{"yes", "no"}
	return &form{
		Replies: rows("question", a.Questions, func(id string, r *rungs.WrittenReply) *entry {
			answer := text("answer", "What the seller said", "", &r.Answer)
			answer.Prose, answer.Size = true, "full"
			return newEntry(id, "", &r.Provenance, hidden("number", &r.Number), answer)
		}),
		Fields: rows("field", a.ToolFields, func(id string, f *rungs.WrittenField) *entry {
			title := f.Field.Text
			if rule := rungs.FindRule(title); rule != nil {
				title = capital(rule.Title) + " (" + title + ")"
			}
			supported := choice("supported", "Does the seller honour it?", yesNo, &f.Supported)
			supported.Size = "full"
			return newEntry(id, title, &f.Provenance, hidden("field", &f.Field), supported)
		}),
		Actions: rows("action", a.Actions, func(id string, w *rungs.WrittenAction) *entry {
			return newEntry(id, inWords(w.Action.Text), &w.Provenance, hidden("action", &w.Action),
				&control{Name: "modes", Label: "Goes through", Choices: rungs.Modes, items: &w.Modes.Items, line: w.Modes.Line},
				text("done_within", "If it waits, done within", "such as 4 hours", &w.DoneWithin), products(&w.Products))
		}),
		Tolerances: rows("tolerance", a.Tolerances, toleranceEntry),
		Policies: rows("cancellation", a.Cancellation, func(id string, p *rungs.WrittenPolicy) *entry {
			fee := choice("fee", "Fee without notice", rungs.Fees, &p.Fee)
			fee.Size = "double"
			return newEntry(id, "Cancellation terms", &p.Provenance, text("notice", "Notice", "such as 14 days", &p.Notice), fee,
				text("percent", "If a share, how much", "such as 25%", &p.Percent), text("amount", "If fixed, how much", "such as 5,000 USD", &p.Amount),
				products(&p.Products))
		}),
		Plan: []*entry{newEntry("plan", "", nil,
			text("total", "Plan total", "such as 250,000 USD", &a.Plan.Total),
			text("threshold", "Reallocation threshold", "such as 10,000 USD", &a.Plan.Threshold),
			choice("unlimited", "Unlimited reallocation", yesNo, &a.Plan.Unlimited),
			choice("review", "Human review required", yesNo, &a.Plan.HumanReview),
			choice("mode", "Governance mode", rungs.GovernanceModes, &a.Plan.Mode))},
	}
}

// toleranceEntry shows the limits that can bound its action, and any other that has a value.
func toleranceEntry(id string, t *rungs.WrittenTolerance) *entry {
	limits := []*control{
		text("max_delta_percent", "By at most (share)", "such as 10%", &t.MaxPercent),
		text("max_delta_amount", "By at most (amount)", "such as 5,000 USD", &t.MaxAmount),
		text("max_change", "By at most", "such as 7 days", &t.MaxChange),
		text("max_additions", "Packages added, at most", "such as 2", &t.MaxAdditions),
		text("max_removals", "Packages removed, at most", "such as 2", &t.MaxRemovals),
		text("limit", "The limit", "in words, with a number", &t.Limit),
	}
	keys := rungs.LimitKeys(t.Action.Text)
	for _, limit := range limits {
		if limit.Hidden = limit.Value() == "" && !slices.Contains(keys, limit.Name); len(keys) == 1 {
			limit.Size = "double"
		}
	}
	return newEntry(id, "Limit on: "+inWords(t.Action.Text), &t.Provenance,
		slices.Concat([]*control{hidden("action", &t.Action)}, limits, []*control{products(&t.Products)})...)
}

func (f *form) entries() []*entry {
	return slices.Concat(f.Replies, f.Fields, f.Actions, f.Tolerances, f.Policies, f.Plan)
}

// controls ranges over every control, with its entry.
func (f *form) controls(yield func(*entry, *control) bool) {
	for _, e := range f.entries() {
		for _, c := range e.Controls {
			if !yield(e, c) {
				return
			}
		}
	}
}

func (f *form) find(is func(*control) bool) (*entry, *control) {
	for e, c := range f.controls {
		if is(c) {
			return e, c
		}
	}
	return nil, nil
}

// filledIn reports whether anything at all has been typed or chosen.
func (f *form) filledIn() bool {
	_, c := f.find(func(c *control) bool { return !c.Hidden && c.Value() != "" })
	return c != nil
}

// place names a control as the page shows it.
func place(e *entry, c *control) string {
	where := cmp.Or(e.Title, capital(strings.ReplaceAll(e.ID, ".", " ")))
	if c.Hidden {
		return where
	}
	return where + ", " + c.Label
}
