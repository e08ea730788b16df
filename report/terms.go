package report

import (
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// describeChanges lists a product's actions, each with its conditions.
func describeChanges(standing *rungs.Standing) string {
	if len(standing.Actions) == 0 {
		return describeGap(standing.ActionsSeen)
	}
	described := make([]string, len(standing.Actions))
	for i, action := range standing.Actions {
		described[i] = action.String()
	}
	return strings.Join(described, "; ")
}

// summariseChanges names the actions on a live buy, by who must agree to them.
func summariseChanges(standing *rungs.Standing) string {
	if len(standing.Actions) == 0 {
		return describeGap(standing.ActionsSeen)
	}
	byMode := map[terms.Mode][]string{}
	for _, action := range standing.Actions {
		if action.Live() {
			mode := summaryMode(action)
			byMode[mode] = append(byMode[mode], action.Name)
		}
	}
	var parts []string
	for _, mode := range terms.KnownModes() {
		const mostNamed = 3
		if names := byMode[mode]; len(names) > 0 {
			parts = append(parts, mode.InWords()+": "+wording.List(names, mostNamed))
		}
	}
	if len(parts) == 0 {
		return "none on a live buy"
	}
	return strings.Join(parts, "; ")
}

func summaryMode(action terms.Action) terms.Mode {
	switch {
	case action.Instant():
		return terms.SelfServe
	case action.Modes.Unaided():
		return terms.Conditional
	}
	return terms.Approval
}

func describeCancelling(standing *rungs.Standing) string {
	if standing.Policy == nil {
		return describeGap(standing.PolicySeen)
	}
	return standing.Policy.String()
}

// describeGap says why there is no term to show.
func describeGap(presence terms.Presence) string {
	switch presence.State {
	case terms.Invalid:
		return wording.Join(", ", wording.Verbatim("invalid"), presence.Problem).String()
	case terms.NotSeen:
		return rungs.Unknown.InWords()
	}
	return "not published"
}
