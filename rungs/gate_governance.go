package rungs

import (
	"cmp"

	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

var syncGovernanceGate = Rule{
	ID: "sync_governance", Title: "Governance hook", Kind: Gate, Rungs: []Rung{3}, Since: adcp.Line30,
	MetWhen:  "The tool sync_governance is listed.",
	Why:      "It is how your governance agent, the service that holds your spending limits, is tied to your account. Without it plan_id means nothing.",
	Ask:      "Offer sync_governance, so that a governance agent can be tied to the account.",
	Citation: "AdCP account/sync-governance-request.json",
	seller: func(f *facts) Finding {
		if tool := f.Tools.Find("sync_governance"); tool != nil {
			return met(tool.Place, "A governance agent can be tied to your account (sync_governance)")
		}
		return f.unlisted(adcp.Line30, "A way to tie in your governance agent (sync_governance)")
	},
}

var enforcementGate = Rule{
	ID: "governance_enforced", Title: "Check before spending", Kind: Gate, Rungs: []Rung{5}, Since: adcp.Line30,
	MetWhen: "The seller's capabilities have media_buy.governance_aware: true, the specialism governance-aware-seller, " +
		"or a non-empty adcp.governance_enforcement.tasks.",
	Why:      "Registering a governance agent is not the same as asking it. Unattended, that question is the only brake.",
	Ask:      "Consult the governance agent before every commitment, and declare so (media_buy.governance_aware).",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	seller: func(f *facts) Finding {
		const subject = "A promise to consult your governance agent before spending"
		switch caps := &f.Capabilities; {
		case len(caps.EnforcedTasks) > 0:
			return met(caps.EnforcedPlace, "The seller declares that it consults your governance agent before spending")
		case caps.GovernanceAware != nil:
			return met(*caps.GovernanceAware, "The seller declares that it consults your governance agent before spending")
		case caps.Damaged:
			return finding(Unknown, ReasonNotSeen, caps.Place, "%s could not be seen, as the capabilities came back damaged", subject)
		case caps.Read:
			return f.absent(caps.Place, adcp.Line30, subject)
		case f.Tools.Has(adcp.GetCapabilities):
			return f.unseen(subject, caps.Fault)
		}
		return f.unlisted(adcp.Line30, subject)
	},
}

var aggregationGate = Rule{
	ID: "aggregation_window", Title: "Running total of spend", Kind: Gate, Rungs: []Rung{5}, Since: adcp.Line30,
	MetWhen: "The agent at --governance lists sync_plans and check_governance, and declares governance.aggregation_window_days " +
		"from 1 to 365. The seller's own capabilities never count.",
	Why:      "Without a window a threshold caps one change and nothing more: many small ones pass it.",
	Ask:      "From your own governance agent, not the seller: a declared aggregation_window_days. Name the agent with --governance.",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	seller: func(f *facts) Finding {
		g := f.Governor
		switch {
		case g == nil:
			return finding(Unknown, ReasonGovernance, evidence.Place{}, "No governance agent was named, so its running total of spend could not be seen")
		case f.isOwnGovernor():
			return finding(Unknown, ReasonGovernance, g.Capabilities.Place, "The governance agent named is the seller itself, which never counts")
		}
		lacksTools := !g.Tools.Has("sync_plans") || !g.Tools.Has("check_governance")
		switch window := g.Capabilities.Window; {
		case lacksTools && g.Tools.Complete:
			return finding(Unmet, ReasonAbsent, g.Tools.Place, "The governance agent does not list both sync_plans and check_governance")
		case lacksTools || !g.Capabilities.Read:
			fault := cmp.Or(g.Fault, g.Tools.Fault, g.Capabilities.Fault, &evidence.Fault{Cause: wording.Say("its tool list is not whole")})
			return finding(Unknown, ReasonGovernance, fault.Place, "The governance agent could not be read (%s)", describeFault(fault))
		case window.Shows == "":
			return finding(Unmet, ReasonAbsent, g.Capabilities.Place, "The governance agent declares no running total of spend (aggregation_window_days)")
		default:
			days, ok := Number(window.Shows)
			if !ok || !days.IsInteger() || days.Sign() <= 0 || days.GreaterThan(decimal.NewFromInt(365)) {
				return finding(Unmet, ReasonInvalid, window, "The governance agent's aggregation_window_days is invalid, because it is not a whole number from 1 to 365")
			}
			return met(window, "The governance agent adds up spend over %s", quantity(days.String(), "day"))
		}
	},
}

// isOwnGovernor reports whether the governance agent is the seller, by its address or,
// under another, by its very same capabilities.
func (f *facts) isOwnGovernor() bool {
	theirs, ours := f.Governor.Capabilities.Reply, f.Capabilities.Reply
	return f.Governor.Endpoint != "" && redact.SameURL(f.Governor.Endpoint, f.Endpoint) || theirs != nil && ours != nil && theirs.Payload() == ours.Payload()
}
