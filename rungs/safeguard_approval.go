package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
)

var approvalSLASafeguard = &Rule{
	ID:       "approval_sla",
	Title:    "Time limit on approvals",
	Kind:     Safeguard,
	Since:    adcp.Line31,
	MetWhen:  "Every action that may wait on the seller has both sla.response_max and sla.completion_max.",
	Why:      "A missing time means no commitment, and nothing in AdCP ends a request that nobody opens.",
	Citation: "AdCP core/sla-window.json",
	Ask:      sentence("promise a response time and a completion time (sla) for every change that needs approval"),
	product:  judgeApprovalTimes,
}

func judgeApprovalTimes(c productCheck) Finding {
	list := c.place(actionsField)
	if len(c.Actions) == 0 {
		const format = "%s could not be seen without the list of allowed changes"
		return unknown(c.withoutList().Reason, list, format, c.rule.subject())
	}
	waiting := c.Where(func(a terms.Action) bool { return a.Counts() && !a.Instant() })
	if len(waiting) == 0 {
		return notNeeded(list, "no change waits on %s", sellerParty)
	}
	untimed := slices.DeleteFunc(slices.Clone(waiting), func(a terms.Action) bool {
		return !a.ResponseMax.IsZero() && !a.CompletionMax.IsZero()
	})
	if len(untimed) > 0 {
		const format = "%s does not commit to both a response and a completion time for %s"
		return unmet(ReasonAbsent, c.placeOf(untimed[0]), format, theSeller, listActions(untimed, actionName))
	}
	return met(c.placeOf(waiting[0]), "every change that waits on %s has a promised time", sellerParty)
}
