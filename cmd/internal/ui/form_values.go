package ui

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"rungcheck/rungs"
)

// maxRows is the longest list that an answers file may have.
const maxRows = 500

// decodeAnswers builds an answers file from a form's values, valid or not.
func decodeAnswers(values url.Values) *rungs.Answers {
	count := func(list, last string) (n int) {
		for n < maxRows && values.Has(fmt.Sprintf("%s.%d.%s", list, n+1, last)) {
			n++
		}
		return n
	}
	a := &rungs.Answers{
		Questions:    make([]rungs.WrittenReply, count("question", "number")),
		ToolFields:   make([]rungs.WrittenField, count("field", "field")),
		Actions:      make([]rungs.WrittenAction, count("action", "action")),
		Tolerances:   make([]rungs.WrittenTolerance, count("tolerance", "action")),
		Cancellation: make([]rungs.WrittenPolicy, count("cancellation", "notice")),
	}
	for _, c := range newForm(a).controls {
		c.set(values.Get(c.Name))
	}
	return a
}

func encodeAnswers(a *rungs.Answers) url.Values {
	values := url.Values{}
	for _, c := range newForm(a).controls {
		values.Set(c.Name, c.Value())
	}
	return values
}

// withOpenItems gives answers a blank entry for each of a seller's open items that they
// lack, and puts the questions in order.
func withOpenItems(a *rungs.Answers, card *rungs.Scorecard) *rungs.Answers {
	open := rungs.OpenAnswers(card)
	a.Seller = open.Seller
	for _, reply := range a.Questions {
		if n, _ := strconv.Atoi(reply.Number.Text); n >= 1 && n <= len(open.Questions) && open.Questions[n-1].Answer.Text == "" {
			open.Questions[n-1].Answer, open.Questions[n-1].Provenance = reply.Answer, reply.Provenance
		}
	}
	a.Questions = open.Questions
	a.ToolFields = union(a.ToolFields, open.ToolFields, func(f rungs.WrittenField) string { return f.Field.Text })
	a.Actions = union(a.Actions, open.Actions, func(w rungs.WrittenAction) string { return w.Action.Text })
	a.Tolerances = union(a.Tolerances, open.Tolerances, func(t rungs.WrittenTolerance) string { return t.Action.Text })
	a.Cancellation = union(a.Cancellation, open.Cancellation, func(rungs.WrittenPolicy) string { return "" })
	return a
}

func union[T any](have, more []T, key func(T) string) []T {
	for _, item := range more {
		if !slices.ContainsFunc(have, func(other T) bool { return key(other) == key(item) }) {
			have = append(have, item)
		}
	}
	return have
}
