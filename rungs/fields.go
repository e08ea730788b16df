package rungs

import (
	"fmt"

	"rungcheck/probe/observe"
)

// sixFields are the fields on which the ladder turns.
var sixFields = []struct {
	name, meaning string
	rule          *Rule
}{
	{"readOnlyHint", "tells reads from writes", &readOnlyHintSafeguard},
	{"allowed_actions", "which changes are allowed", &allowedActionsGate},
	{"cancellation_policy", "the price of cancelling", &cancellationGate},
	{"plan_id", "links a buy to your plan", &planGate},
	{"revision", "guards crossed edits", &revisionGate},
	{"paused", "books a buy on hold", &pausedGate},
}

func (f *facts) fields(card *Scorecard) []Field {
	fields := make([]Field, len(sixFields))
	for i, field := range sixFields {
		result := card.Check(field.rule.ID)
		fields[i] = Field{
			Name: field.name, Meaning: field.meaning, Check: field.rule.ID, Outcome: result.Outcome, Seen: seen(result, len(card.Products)),
			InRelease: f.yardstick >= field.rule.Since && f.Protocol != observe.AAMP || field.rule.aamp != nil && field.rule.Kind == Safeguard,
		}
	}
	return fields
}

// seen puts a finding in a few words.
func seen(result Finding, products int) string {
	if counts := result.Counts; counts != nil && counts.Met > 0 && products > 1 {
		return fmt.Sprintf("met on %d of %d", counts.Met, products)
	}
	switch {
	case result.Outcome == Met:
		return "yes"
	case result.Reason == ReasonHiddenSchema:
		return "hidden"
	case result.Reason == ReasonDisclaimed, result.Reason == ReasonInvalid:
		return string(result.Reason)
	case result.Reason == ReasonCommitment:
		return "whole budget"
	case result.Reason == ReasonNotInAAMP:
		return "not possible"
	case result.Outcome == Unknown:
		return "not seen"
	}
	return "not shown"
}
