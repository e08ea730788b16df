package rungs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
)

// Documents is what the buyer's answers add. It is always kept apart from what the wire proves.
type Documents struct {
	Verdict  string    `json:"verdict"`
	Checks   []Finding `json:"checks"` // every gate, with the answers
	Plan     Plan      `json:"plan"`
	Warnings []Warning `json:"warnings"` // conflicts, answers that earn nothing, and weak plans
}

// resting marks a finding with the documents, if any, that supplied these actions.
func (f Finding) resting(actions ...Action) Finding {
	for _, action := range actions {
		f = f.from(action.from)
	}
	return f
}

// from marks a finding as resting on a document, if a source is given.
func (f Finding) from(source string) Finding {
	if note := "In writing: " + source + "."; source != "" && !strings.Contains(f.Note, note) {
		if f = f.noting(note); f.Outcome == Met {
			f.Reason, f.Evidence = ReasonDocumented, nil
		}
	}
	return f
}

// settle applies a written answer to a tool field that could not be seen. An answer
// never overrides the wire.
func (w *written) settle(rule *Rule, wire Finding) Finding {
	if w == nil {
		return wire
	}
	answer, ok := w.fields[rule.ID]
	switch {
	case !ok:
		return wire
	case wire.Outcome != Unknown:
		if answer.value != (wire.Outcome == Met) {
			w.conflict(answer.line, clause(wire.Detail))
		}
		return wire
	case answer.value:
		return met(evidence.Place{}, "The seller states that it honours %s", rule.ID).from(answer.source)
	}
	return finding(Unmet, ReasonDocumented, evidence.Place{}, "The seller states that it does not honour %s", rule.ID).from(answer.source)
}

func (w *written) conflict(line int, wire string) {
	prefix := fmt.Sprintf("Line %d conflicts with what the seller publishes, which stands: ", line)
	if !slices.ContainsFunc(w.notes, func(note Warning) bool { return strings.HasPrefix(note.Text, prefix) }) {
		w.notes = append(w.notes, Warning{"conflict", prefix + wire + "."})
	}
}

// applicable returns the terms for a product: its own, and those for all that it is no exception to.
func applicable[T any](w *written, terms []term[T], id string) (found []term[T]) {
	for _, t := range terms {
		if own := w.excepted[exception{id, t.about}]; own && slices.Contains(t.products, id) || !own && len(t.products) == 0 {
			found = append(found, t)
		}
	}
	return found
}

// supplement returns a group's terms with the written ones filling their gaps.
func (w *written) supplement(wire *terms) *terms {
	t, id := *wire, wire.first.ID
	t.actions = slices.Clone(wire.actions)
	position := func(name string) int {
		return slices.IndexFunc(t.actions, func(a Action) bool { return a.Name == name })
	}
	for _, action := range applicable(w, w.actions, id) {
		switch i := position(action.value.Name); {
		case wire.first.Actions == "":
			action.value.from = action.source
			t.actions = append(t.actions, action.value)
		case i < 0:
			w.conflict(action.line, id+" has its own list of allowed changes, without a valid "+action.value.Name)
		case !slices.Equal(slices.Sorted(slices.Values(t.actions[i].Modes)), slices.Sorted(slices.Values(action.value.Modes))):
			w.conflict(action.line, id+" has "+t.actions[i].String())
		}
	}
	for _, tolerance := range applicable(w, w.tolerances, id) {
		i := position(tolerance.value.Name)
		if i < 0 {
			continue
		}
		switch action := &t.actions[i]; {
		case action.needsLimits() && action.badLimits == nil:
			action.Limits, action.limitsFrom = tolerance.value.Limits, tolerance.source
		case !action.Instant() && slices.ContainsFunc(tolerance.value.Limits, func(l Limit) bool { return !slices.Contains(action.Limits, l) }):
			w.conflict(tolerance.line, id+" has "+action.String())
		}
	}
	if policies := applicable(w, w.policies, id); len(policies) > 0 {
		switch policy := policies[0]; {
		case wire.first.Policy == "":
			t.policy, t.policyFrom = policy.value, policy.source
		case t.policy == nil:
			w.conflict(policy.line, id+" has a cancellation policy of its own, which is invalid")
		case t.policy.compare(policy.value) != 0:
			w.conflict(policy.line, id+" has "+t.policy.String())
		}
	}
	return &t
}

// document judges the seller again with the answers, and leaves the wire's result as it is.
func (f *facts) document(card *Scorecard, w *written, raised []Warning) {
	with := *f
	with.written, with.groups = w, make([]*terms, len(f.groups))
	for i, t := range f.groups {
		with.groups[i] = w.supplement(t)
	}
	j := with.judge()

	limit := Top
	if w.plan.Mode != "" && w.plan.Mode != "enforce" {
		limit = 4
	}
	_, possible := shut{}.with(j.checks).climb()
	card.DocumentedPossible = min(possible, limit)
	for i, t := range f.groups {
		standing := &j.groups[i]
		standing.Ceiling, standing.Possible = min(standing.Ceiling, limit), min(standing.Possible, limit)
		if t.group.Documented = standing; i == 0 {
			card.Documented, card.DocumentedPossible = Top, Top
		}
		card.Documented, card.DocumentedPossible = min(card.Documented, standing.Ceiling), min(card.DocumentedPossible, standing.Possible)
	}

	d := &Documents{Plan: w.plan, Checks: slices.DeleteFunc(j.checks, func(f Finding) bool { return f.Rule().Kind != Gate })}
	d.Verdict = fmt.Sprintf("With your answers, rung %d (%s) is documented", card.Documented, card.Documented.Name())
	switch blocking := blockers(d.Checks, card.Documented+1); {
	case card.Documented == 0:
		d.Verdict = "Answers cannot stand in for a catalogue, so no rung is documented."
	case card.Documented == Top:
		d.Verdict += "."
	case len(blocking) == 0:
		d.Verdict += ", and no more, because a governance agent in " + w.plan.Mode + " mode blocks nothing."
	default:
		d.Verdict += ", and no more, because " + clause(blocking[0].Detail) + "."
	}
	further := slices.DeleteFunc(j.warnings, func(warning Warning) bool { return slices.Contains(raised, warning) })
	d.Warnings = slices.Concat(w.notes, f.unmatched(w), further, planWarnings(w.plan, card.Check(aggregationGate.ID)))
	card.Documents = d
}

// unmatched warns of terms for products that did not come back, which may be misspelt.
func (f *facts) unmatched(w *written) []Warning {
	unseen := maps.Clone(w.named)
	for i := range f.Catalogue.Products {
		delete(unseen, f.Catalogue.Products[i].ID)
	}
	if len(unseen) == 0 || len(f.Catalogue.Products) == 0 {
		return nil
	}
	return []Warning{{"unknown_product", "The answers name products that did not come back: " + list(slices.Sorted(maps.Keys(unseen)), 5) + "."}}
}

func planWarnings(plan Plan, window Finding) (warnings []Warning) {
	add := func(when bool, id, text string) {
		if when {
			warnings = append(warnings, Warning{id, text})
		}
	}
	threshold := plan.Threshold != ""
	add(threshold && plan.Unlimited != nil && *plan.Unlimited, "threshold_and_unlimited",
		"The plan has both a reallocation threshold and unlimited reallocation. AdCP allows only one.")
	add(threshold && plan.Total != "" && exact(plan.Threshold).GreaterThanOrEqual(exact(plan.Total)), "threshold_equals_total",
		"The reallocation threshold is the plan's whole total, so it stops nothing, and its meaning shifts when the total changes. Lower it, or say unlimited if you mean that.")
	add(threshold && window.Outcome != Met, "threshold_without_window",
		"With no aggregation window seen, the reallocation threshold caps one change and nothing more.")
	add(plan.Mode != "" && plan.Mode != "enforce", "governance_not_enforcing",
		"A governance agent in "+plan.Mode+" mode blocks nothing, which caps the documented rung at 4.")
	return warnings
}

// covers reports whether, with the answers, every product has the terms that a gate asks about.
func (d *Documents) covers(card *Scorecard, gate *Rule) bool {
	if gate == &cancellationGate {
		return len(card.Groups) > 0 && !slices.ContainsFunc(card.Groups, func(g *Group) bool { return g.Documented.Policy == nil })
	}
	return FindingIn(d.Checks, allowedActionsGate.ID).Outcome.Passes() && FindingIn(d.Checks, gate.ID).Outcome.Passes()
}

// Gained returns the gates that the answers changed, or that rest on them.
func (d *Documents) Gained(card *Scorecard) []Finding {
	return slices.DeleteFunc(slices.Clone(d.Checks), func(f Finding) bool {
		return f.Reason != ReasonDocumented && f.Outcome == card.Check(f.ID).Outcome && f.Detail == card.Check(f.ID).Detail
	})
}

// OpenAnswers returns a blank answers file with an entry for each of a seller's open items.
func OpenAnswers(card *Scorecard) *Answers {
	a := &Answers{FormatVersion: Entry{Text: fmt.Sprint(AnswersVersion)}, Seller: Entry{Text: card.Target}}
	for _, q := range card.Questions {
		a.Questions = append(a.Questions, WrittenReply{Number: Entry{Text: fmt.Sprint(q.Number)}})
	}
	for _, name := range ToolFieldNames {
		if card.Check(name).Outcome == Unknown {
			a.ToolFields = append(a.ToolFields, WrittenField{Field: Entry{Text: name}})
		}
	}
	var unbounded []string
	for _, group := range card.Groups {
		if len(group.Actions) == 0 && a.Actions == nil {
			unbounded = append(unbounded, "increase_budget", "decrease_budget")
			for _, name := range []string{"increase_budget", "decrease_budget", "pause", "cancel"} {
				a.Actions = append(a.Actions, WrittenAction{Action: Entry{Text: name}})
			}
		}
		for _, action := range group.Actions {
			if action.needsLimits() && !slices.Contains(unbounded, action.Name) {
				unbounded = append(unbounded, action.Name)
			}
		}
		if group.Policy == nil {
			a.Cancellation = []WrittenPolicy{{}}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(unbounded))) {
		a.Tolerances = append(a.Tolerances, WrittenTolerance{Action: Entry{Text: name}})
	}
	return a
}
