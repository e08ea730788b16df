package rungs

import (
	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

var selfServeGate = &Rule{
	ID:    "self_serve",
	Title: "Change without approval",
	Kind:  Gate,
	Rungs: []Rung{3},
	Since: adcp.Line31,
	MetWhen: "At least one change to budget, dates, packages, targeting, pacing or bidding is allowed while the buy " +
		"is active, in known modes that include self_serve or conditional_self_serve.",
	Why:      "If every change waits for the seller, your agent can do nothing to a live buy by itself.",
	Citation: "AdCP enums/media-buy-action-mode.json and enums/media-buy-valid-action.json",
	Ask: sentence("let at least one change to a live buy's budget, dates or targeting go " +
		"through without approval"),
	Example: `{"action": "decrease_budget", "modes": ["self_serve"]}`,
	product: judgeSelfServe,
}

func judgeSelfServe(c productCheck) Finding {
	if len(c.Actions) == 0 {
		return c.withoutList()
	}
	if free := c.Where(terms.Action.NeedsNoApproval); len(free) > 0 {
		changes := listActions(free, terms.Action.Meaning)
		return met(c.placeOf(free[0]), "%s agent may %s without approval", your, changes).
			restingOn(sourcesOf(free...)...)
	}
	const none = "no change to the budget, dates or targeting of a live buy goes through without approval"
	if ignored := c.Where(isIgnored); len(ignored) > 0 {
		why := read.WhyIgnored(ignored[0])
		return unmet(reasonApproval, c.placeOf(ignored[0]), "%s: %s", say(none), why).
			asking("%s, and correct %s: %s", wording.Clause(c.rule.Ask), actionsField, why)
	}
	return unmet(reasonApproval, c.place(actionsField), none)
}
