package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

var allowedActionsGate = Rule{
	ID: "allowed_actions", Title: "List of allowed changes", Kind: Gate, Rungs: []Rung{2, 3}, Since: adcp.Line31,
	MetWhen: "The product's allowed_actions is non-empty and valid, with no action twice. An entry with an unknown action, mode or key " +
		"does not spoil the list, and earns nothing.",
	Why:      "It is the only place where a seller says, before the buy, what may be changed afterwards and who must agree.",
	Ask:      "Publish allowed_actions on every product: each change that is allowed, with its mode.",
	Citation: "AdCP core/product.json and core/product-allowed-action.json",
	product: func(f *facts, t *terms) Finding {
		const subject = "The list of allowed changes (allowed_actions)"
		switch {
		case len(t.actions) > 0 && t.actions[0].from != "":
			return met(evidence.Place{}, "%s is given in writing", subject).resting(t.actions...)
		case t.badActions != nil:
			return finding(Unmet, ReasonInvalid, t.actionsPlace(), "%s is invalid, because %s", subject, t.badActions)
		case len(t.actions) == 0:
			return f.missingFromProduct(t.actionsPlace(), adcp.Line31, subject)
		}
		result := met(t.actionsPlace(), "%s has %s", subject, Count(len(t.actions), "action"))
		if ignored := t.where(func(a Action) bool { return a.Ignored != "" }); len(ignored) > 0 {
			result = result.warning("ignored_action", "The entry for "+actionNames(ignored)+" earns nothing: "+ignored[0].Ignored)
		}
		return result
	},
}

// withoutActions judges a gate that rests on allowed_actions when there are none to read.
func withoutActions(f *facts, t *terms, subject string) Finding {
	result := allowedActionsGate.product(f, t)
	if result.Detail = subject + " needs a valid list of allowed changes."; result.Outcome == Unknown {
		result.Detail = subject + " could not be seen without the list of allowed changes."
	}
	return result
}

var selfServeGate = Rule{
	ID: "self_serve", Title: "Self-serve change", Kind: Gate, Rungs: []Rung{3}, Since: adcp.Line31,
	MetWhen: "At least one change to budget, dates, packages, targeting, pacing or bidding is allowed while the buy is active, " +
		"in known modes that include self_serve or conditional_self_serve.",
	Why:      "If every change waits for the seller, the agent has no envelope to work in.",
	Ask:      "Make at least one budget, date or targeting change self_serve while a buy is active.",
	Citation: "AdCP enums/media-buy-action-mode.json and enums/media-buy-valid-action.json",
	product: func(f *facts, t *terms) Finding {
		if len(t.actions) == 0 {
			return withoutActions(f, t, "A self-serve change")
		}
		free := t.where(Action.Free)
		if len(free) == 0 {
			return finding(Unmet, ReasonApproval, t.actionsPlace(), "No change to the budget, dates or targeting of a live buy is self-serve")
		}
		return met(t.actionPlace(free[0]), "The agent may %s unaided", deeds(free)).resting(free...)
	},
}

var tolerancesGate = Rule{
	ID: "tolerances", Title: "Limits in numbers", Kind: Gate, Rungs: []Rung{3}, Since: adcp.Line32,
	MetWhen: "Every self-serve change whose modes are not exactly [self_serve] has valid constraints of its own kind, or limits in writing. " +
		"It does not apply when there is no such change.",
	Why:      "Without the numbers, the agent finds the edge of a conditional change by trying it on a live buy.",
	Ask:      "Give the limits of each conditional change as numbers: in constraints, or in writing.",
	Citation: "AdCP 3.2.1 media-buy/change-term-constraints.json",
	product: func(f *facts, t *terms) Finding {
		if len(t.actions) == 0 {
			if result := withoutActions(f, t, "The limits"); result.Outcome == Unknown {
				return result
			}
		}
		conditional := t.where(func(a Action) bool { return a.Free() && !a.Instant() })
		if len(conditional) == 0 {
			return finding(NotApplicable, ReasonNotNeeded, t.actionsPlace(), "No self-serve change is conditional, so no limits are needed")
		}
		if i := slices.IndexFunc(conditional, func(a Action) bool { return a.badLimits != nil }); i >= 0 {
			bad := conditional[i]
			return finding(Unmet, ReasonInvalid, t.actionsPlace(), "The limits of %s are invalid, because %s", bad.Name, bad.badLimits)
		}
		if open := t.where(Action.needsLimits); len(open) > 0 {
			return finding(Unknown, ReasonDocument, t.actionPlace(open[0]), "The limits within which the agent may %s are not given as numbers", deeds(open)).
				asking("Give the limits of " + actionNames(open) + " as numbers: in constraints, or in writing.")
		}
		result := met(t.actionPlace(conditional[0]), "Every conditional change has limits: %s", describeActions(conditional))
		for _, action := range conditional {
			result = result.from(action.limitsFrom)
		}
		return result
	},
}

func (a Action) needsLimits() bool { return a.Free() && !a.Instant() && len(a.Limits) == 0 }

func describeActions(actions []Action) string {
	descriptions := make([]string, len(actions))
	for i, action := range actions {
		descriptions[i] = action.String()
	}
	return list(descriptions, 3)
}

var exitGate = Rule{
	ID: "exit", Title: "Way to stop", Kind: Gate, Rungs: []Rung{4}, Since: adcp.Line31,
	MetWhen:  "pause or cancel is allowed while the buy is active, and is either exactly [self_serve] or, in known modes, has an sla.completion_max.",
	Why:      "Reviewing spend afterwards is safe only if the spend can then be stopped, in a known time.",
	Ask:      "Make pause or cancel self_serve on an active buy, or promise a time for it (sla.completion_max).",
	Citation: "AdCP core/product-allowed-action.json and core/sla-window.json",
	product: func(f *facts, t *terms) Finding {
		if len(t.actions) == 0 {
			return withoutActions(f, t, "A way to stop")
		}
		stops := t.where(func(a Action) bool { return a.Live() && (a.Name == "pause" || a.Name == "cancel") })
		var result Finding
		switch instant, timed := slices.IndexFunc(stops, Action.Instant), slices.IndexFunc(stops, func(a Action) bool { return a.CompletionMax != "" }); {
		case instant >= 0 && len(stops[instant].Limits) > 0:
			return met(t.actionPlace(stops[instant]), "The agent may %s", stops[instant]).
				warning("stop_has_timing", "Stopping a live buy is self-serve, but is bound by a notice period or by dates")
		case instant >= 0:
			return met(t.actionPlace(stops[instant]), "The agent may %s a live buy at once", stops[instant].Name).resting(stops[instant])
		case timed >= 0:
			result = met(t.actionPlace(stops[timed]), "The seller will %s a live buy within %s", stops[timed].Name, describePeriod(stops[timed].CompletionMax)).resting(stops[timed])
		case len(stops) > 0:
			result = finding(Unmet, ReasonApproval, t.actionPlace(stops[0]), "Stopping a live buy waits for the seller, with no promised time")
		default:
			result = finding(Unmet, ReasonAbsent, t.actionsPlace(), "Neither pause nor cancel is listed for a live buy")
		}
		if len(t.where(raisesSpend)) > 0 {
			result = result.warning("raise_without_stop", "The agent may raise spend unaided, but cannot stop it without waiting for the seller")
		}
		return result
	},
}

func raisesSpend(a Action) bool {
	return a.Free() && slices.Contains([]string{"update_budget", "increase_budget", "update_spend_target", "add_packages"}, a.Name)
}
