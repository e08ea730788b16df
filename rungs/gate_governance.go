package rungs

import (
	"cmp"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// This file holds the gates on the governance agent: the buyer's own service that holds its spending limits.

var syncGovernanceGate = &Rule{
	ID:      "sync_governance",
	Title:   "Way to connect spending controls",
	Kind:    Gate,
	Rungs:   []Rung{3},
	Since:   adcp.Line30,
	MetWhen: "The tool sync_governance is listed.",
	Why: "It is how your governance agent, the service that holds your spending limits, is tied to your account. " +
		"Without it plan_id means nothing.",
	Citation: "AdCP account/sync-governance-request.json",
	Ask:      sentence("offer sync_governance, so that %s spending controls can be tied to the account", your),
	wireName: adcp.SyncGovernance,
	seller:   judgeSyncGovernance,
}

func judgeSyncGovernance(c sellerCheck) Finding {
	tool := c.Tools.Find(adcp.SyncGovernance)
	if tool == nil {
		return c.unlisted()
	}
	return met(tool.Place, "%s spending controls can be tied to the account (%s)", your, adcp.SyncGovernance)
}

// enforcementByTask is the release from which enforcement is declared for each task,
// and governance_aware speaks only for creating a buy.
const enforcementByTask = adcp.Line32

var enforcementGate = &Rule{
	ID:    "governance_enforced",
	Title: "Check before spending",
	Kind:  Gate,
	Rungs: []Rung{5},
	Since: adcp.Line30,
	MetWhen: "adcp.governance_enforcement.tasks names a listed tool that commits spend and one that changes a buy. " +
		"Without that list, media_buy.governance_aware: true or the specialism governance-aware-seller is enough " +
		"before AdCP 3.2, and unknown from 3.2, where it speaks only for creating a buy.",
	Why: "Connecting a governance agent is not the same as asking it. Unattended, that question " +
		"is the only brake.",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	Ask: sentence("consult %s governance agent before a buy is made or changed, and declare so "+
		"(adcp.governance_enforcement.tasks or, before AdCP 3.2, media_buy.governance_aware)", your),
	Example: `"adcp": {"governance_enforcement": {"tasks": [
  {"task": "create_media_buy", "modes": ["signed_context"]},
  {"task": "update_media_buy", "modes": ["signed_context"]}
]}}`,
	seller: judgeEnforcement,
}

func judgeEnforcement(c sellerCheck) Finding {
	c = c.about("a promise to consult %s governance agent before spending", your)
	capabilities := &c.Capabilities
	aware := capabilities.GovernanceAware
	switch {
	case len(capabilities.EnforcedTasks) > 0:
		return judgeEnforcedTasks(c)
	case aware != nil && c.yardstick >= enforcementByTask:
		const format = "%s declares that it consults %s governance agent when a buy is made, and is silent on changes"
		return unknown(ReasonCreateOnly, *aware, format, theSeller, your)
	case aware != nil:
		return met(*aware, "%s declares that it consults %s governance agent before spending", theSeller, your)
	case capabilities.Damaged:
		return notSeenAs(reasonNotSeen, "the capabilities came back damaged").of(c.subject, capabilities.Place)
	case capabilities.Read:
		return c.absent(capabilities.Place)
	case c.Tools.Has(adcp.GetCapabilities):
		return c.unseen(capabilities.Fault)
	}
	return c.unlisted()
}

func judgeEnforcedTasks(c sellerCheck) Finding {
	enforced := c.Capabilities.EnforcedTasks
	place := c.Capabilities.EnforcedPlace
	var covered []string
	var gaps []Finding
	for _, role := range []struct {
		tasks []string
		when  string
	}{
		{adcp.CommittingTasks(), "made"},
		{adcp.ChangingTasks(), "changed"},
	} {
		named := slices.DeleteFunc(role.tasks, func(task string) bool { return !slices.Contains(enforced, task) })
		listed := c.Tools.Among(named...)
		for _, tool := range listed {
			covered = append(covered, tool.Name)
		}
		switch {
		case len(listed) > 0:
		case len(named) > 0 && !c.Tools.Complete:
			gaps = append(gaps, c.unseen(c.Tools.Fault))
		default:
			const format = "%s consults %s governance agent on %s, and on no listed tool by which a buy is %s"
			gap := unmet(ReasonMismatch, place, format, theSeller, your, wording.List(enforced, 4), role.when)
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) > 0 {
		return worst(gaps...)
	}
	return met(place, "%s declares that it consults %s governance agent on %s", theSeller, your,
		wording.List(covered, 5))
}

const maxWindowDays = 365

var aggregationGate = &Rule{
	ID:    "aggregation_window",
	Title: "Running total of spend",
	Kind:  Gate,
	Rungs: []Rung{5},
	Since: adcp.Line30,
	MetWhen: "Your own governance agent lists sync_plans and check_governance, and declares " +
		"governance.aggregation_window_days from 1 to 365. The seller's own capabilities never count.",
	Why:      "Without a running total, a threshold caps one change and nothing more: many small ones pass it.",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	Ask:      sentence("have your own governance agent keep a running total of spend (aggregation_window_days)"),
	ownSide:  true,
	seller:   judgeAggregation,
}

func judgeAggregation(c sellerCheck) Finding {
	agent := c.Governor
	switch {
	case agent == nil:
		return unknown(reasonGovernance, evidence.Place{},
			"your governance agent, which holds your limits, was not checked").
			asking("check again with %s, so that your own limits are seen too", wording.Governance)
	case c.isOwnGovernor():
		const format = "the governance agent named is the seller itself, which never counts"
		return unknown(reasonGovernance, agent.Capabilities.Place, format)
	}
	hasTools := agent.Tools.Has("sync_plans") && agent.Tools.Has("check_governance")
	if !hasTools && agent.Tools.Complete {
		return unmet(ReasonAbsent, agent.Tools.Place,
			"your governance agent does not list both sync_plans and check_governance")
	}
	if !hasTools || !agent.Capabilities.Read {
		cut := &evidence.Fault{Cause: say("its tool list is not whole")}
		fault := cmp.Or(agent.Fault, agent.Tools.Fault, agent.Capabilities.Fault, cut)
		return unknown(reasonGovernance, fault.Place, "your governance agent could not be read (%s)", fault.Describe())
	}

	window := agent.Capabilities.Window
	if window.Shows == "" {
		const format = "your governance agent declares no running total of spend (aggregation_window_days)"
		return unmet(ReasonAbsent, agent.Capabilities.Place, format)
	}
	days, ok := terms.ParsePeriod(window.Shows, terms.Days)
	if !ok || days.Count() < 1 || days.Count() > maxWindowDays {
		const format = "your governance agent's aggregation_window_days is invalid: it must be a whole " +
			"number from 1 to %d"
		return unmet(ReasonInvalid, window, format, maxWindowDays)
	}
	return met(window, "your governance agent adds up spend over %s", days)
}

// isOwnGovernor reports whether the governance agent is the seller, by its address or,
// under another, by its very same capabilities.
func (f *facts) isOwnGovernor() bool {
	if f.Governor.Endpoint != "" && identity.SameAddress(f.Governor.Endpoint, f.Endpoint) {
		return true
	}
	governors := f.Governor.Capabilities.Reply
	own := f.Capabilities.Reply
	return governors != nil && own != nil && governors.Payload() == own.Payload()
}
