package rungs

import (
	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

var allowedActionsGate = &Rule{
	ID:    "allowed_actions",
	Title: "List of allowed changes",
	Kind:  Gate,
	Rungs: []Rung{2, 3},
	Since: adcp.Line31,
	MetWhen: "The product's allowed_actions is non-empty and valid, with no action twice. An entry with an unknown " +
		"action or mode does not spoil the list, and earns nothing. An entry with extra keys counts in full.",
	Why: "It is the only place where a seller says, before the buy, what may be changed afterwards " +
		"and who must agree.",
	Citation: "AdCP core/product.json and core/product-allowed-action.json",
	Ask: sentence("publish allowed_actions on every product: each change that is allowed, and " +
		"who must agree to it"),
	Example: `"allowed_actions": [
  {"action": "pause", "modes": ["self_serve"]},
  {"action": "cancel", "modes": ["self_serve"]},
  {"action": "decrease_budget", "modes": ["self_serve"]}
]`,
	wireName: actionsField,
	field:    &fieldInfo{row: 2, meaning: "which changes are allowed"},
	product:  judgeAllowedActions,
}

func judgeAllowedActions(c productCheck) Finding {
	subject := c.rule.subject()
	place := c.place(actionsField)
	switch {
	case c.ActionsSeen.State == terms.Invalid:
		return c.invalid(actionsField, c.ActionsSeen)
	case len(c.Actions) == 0:
		return c.withMisspelling(c.absenceOf(actionsField).of(subject, place), actionsField)
	case c.group != nil && len(c.group.Actions) == 0:
		return met(place, "%s is given in writing", subject).restingOn(sourcesOf(c.Actions...)...)
	}
	finding := met(place, "%s has %s", subject, wording.Count(len(c.Actions), "action"))
	if ignored := c.Where(isIgnored); len(ignored) > 0 {
		finding = finding.warning("ignored_action", "the entry for %s earns nothing: %s",
			ignored[0].Name, read.WhyIgnored(ignored[0]))
	}
	if garbled := c.Where(terms.Action.LimitsInvalid); len(garbled) > 0 {
		finding = finding.warning("invalid_limits", "%s", invalidLimits(garbled[0]))
	}
	return finding
}

func isIgnored(a terms.Action) bool { return a.Ignored != "" }

func invalidLimits(a terms.Action) wording.Message {
	return say("the limits of %s are invalid: %s", a.Name, a.LimitsProblem)
}

// listActions joins a description of each of the first few actions.
func listActions(actions []terms.Action, describe func(terms.Action) string) string {
	texts := make([]string, len(actions))
	for i, action := range actions {
		texts[i] = describe(action)
	}
	return wording.List(texts, 4)
}

func actionName(a terms.Action) string { return a.Name }
