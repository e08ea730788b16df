package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
)

var tolerancesGate = &Rule{
	ID:    "tolerances",
	Title: "Limits in numbers",
	Kind:  Gate,
	Rungs: []Rung{3},
	Since: adcp.Line32,
	MetWhen: "Every change without approval whose modes are not exactly [self_serve] has valid constraints, " +
		"or limits in writing, that bound it in the direction it moves: a minimum does not bound an increase. " +
		"It does not apply when there is no such change.",
	Why:      "Without the numbers, your agent finds the edge of a conditional change by trying it on a live buy.",
	Citation: "AdCP 3.2.1 media-buy/change-term-constraints.json",
	Ask:      sentence("give the limits of each conditional change as numbers: in constraints, or in writing"),
	Example: `{"action": "increase_budget",
 "modes": ["conditional_self_serve"],
 "constraints": {"kind": "budget", "max_delta_percent": 10}}`,
	product: judgeTolerances,
}

func judgeTolerances(c productCheck) Finding {
	if c.ActionsSeen.State == terms.NotSeen {
		return c.withoutList()
	}
	// A conditional change needs no approval, but only within limits that the seller sets.
	conditional := c.Where(func(a terms.Action) bool { return a.NeedsNoApproval() && !a.Instant() })
	if len(conditional) == 0 {
		return notNeeded(c.place(actionsField), "no change without approval is conditional, so no limits are needed")
	}
	if i := slices.IndexFunc(conditional, terms.Action.LimitsInvalid); i >= 0 {
		invalid := conditional[i]
		return unmet(ReasonInvalid, c.place(actionsField), "%s", invalidLimits(invalid)).
			asking("correct the constraints of %s: %s", invalid.Name, invalid.LimitsProblem)
	}
	if unlimited := c.Where(terms.Action.NeedsLimits); len(unlimited) > 0 {
		first := unlimited[0]
		const format = "no number says how far %s agent may %s without approval"
		changes := listActions(unlimited, terms.Action.Meaning)
		finding := unknown(ReasonDocument, c.placeOf(first), format, your, changes)
		if len(first.Limits) > 0 {
			finding = finding.noting("the limit on %s (%s) does not hold it in the direction that it moves",
				first.Name, first.Limits)
		}
		return finding.asking("give the limits of %s as numbers: in constraints, or in writing",
			listActions(unlimited, actionName))
	}
	limited := func(a terms.Action) string { return a.Meaning() + " (" + a.Limits.String() + ")" }
	return met(c.placeOf(conditional[0]), "every conditional change has limits: %s", listActions(conditional, limited)).
		restingOn(sourcesOf(conditional...)...)
}
