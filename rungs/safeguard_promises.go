package rungs

import (
	"fmt"

	"rungcheck/probe/adcp"
)

var approvalSLASafeguard = Rule{
	ID: "approval_sla", Title: "Time limit on approvals", Kind: Safeguard, Since: adcp.Line31,
	MetWhen:  "Every action that may wait on the seller has both sla.response_max and sla.completion_max.",
	Why:      "A missing time means no commitment, and nothing in AdCP ends a request that nobody opens.",
	Ask:      "Promise a response time and a completion time (sla) for every change that needs approval.",
	Citation: "AdCP core/sla-window.json",
	product: func(f *facts, t *terms) Finding {
		if len(t.actions) == 0 {
			result := withoutActions(f, t, "The time for approvals")
			return Finding{Outcome: Unknown, Reason: result.Reason, Detail: "The time for approvals could not be seen without the list of allowed changes.", Evidence: result.Evidence}
		}
		waiting := t.where(func(a Action) bool { return a.Ignored == "" && !a.Instant() })
		untimed := t.where(func(a Action) bool {
			return a.Ignored == "" && !a.Instant() && (a.ResponseMax == "" || a.CompletionMax == "")
		})
		switch {
		case len(waiting) == 0:
			return finding(NotApplicable, ReasonNotNeeded, t.actionsPlace(), "No change waits on the seller")
		case len(untimed) > 0:
			return finding(Unmet, ReasonAbsent, t.actionPlace(untimed[0]), "The seller does not commit to both a response and a completion time for %s", actionNames(untimed))
		}
		return met(t.actionPlace(waiting[0]), "Every change that waits on the seller has a promised time")
	},
}

var releaseSafeguard = Rule{
	ID: "release", Title: "Named release", Kind: Safeguard, Since: adcp.Line31,
	MetWhen:  "A release such as 3.1, and not only a major version, is advertised in the capabilities and echoed with the catalogue.",
	Why:      "The ladder's fields differ between releases, so a major version does not say which to expect.",
	Ask:      "Advertise adcp.supported_versions, and echo adcp_version in every reply.",
	Citation: "AdCP docs, reference/versioning",
	seller: func(f *facts) Finding {
		const subject = "The list of releases (supported_versions)"
		caps, echo := &f.Capabilities, f.Catalogue.Echo
		switch {
		case !caps.Read && f.Tools.Has(adcp.GetCapabilities):
			return f.unseen(subject, caps.Fault)
		case !caps.Read:
			return f.unlisted(adcp.Line31, subject)
		case len(caps.Releases) == 0:
			result := f.absent(caps.Place, adcp.Line31, subject)
			if len(caps.Majors) > 0 {
				result = result.noting(fmt.Sprintf("It names only major version %d.", caps.Majors[len(caps.Majors)-1]))
			}
			return result
		}
		place := caps.Place.At("/adcp/supported_versions", fmt.Sprint(caps.Releases))
		switch {
		case echo != "":
			return met(place, "The seller advertises %s and answered in %s", caps.Releases[0], echo)
		case len(f.Catalogue.Products) == 0:
			return finding(Unknown, ReasonNotSeen, place, "The seller advertises %s; its echo could not be seen without a catalogue", caps.Releases[0])
		}
		return finding(Unmet, ReasonAbsent, place, "The seller advertises %s, but its catalogue does not say which release it is in", caps.Releases[0])
	},
}
