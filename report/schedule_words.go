package report

import (
	"fmt"
	"strings"
	"time"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// This file words terms for someone who reads contracts, and has never seen the protocol.

func dayAndTime(moment time.Time) string { return moment.UTC().Format("2 January 2006 at 15:04 UTC") }

func policyForCounsel(policy *terms.Policy) string {
	fee := feeForCounsel(policy.Fee)
	switch {
	case policy.Fee.Nothing():
		return "No fee"
	case policy.Notice.Unit() == terms.Campaign:
		return wording.Capitalise(fee) + ", whatever notice is given"
	}
	return fmt.Sprintf("No fee with notice of %s; otherwise %s", policy.Notice, fee)
}

// floorForCounsel gives the part of an unfinished policy that is in writing.
func floorForCounsel(floor *terms.Policy) string {
	var parts []string
	if !floor.Notice.Equal(terms.NoTime) {
		parts = append(parts, "notice of "+floor.Notice.String())
	}
	if !floor.Fee.Nothing() {
		parts = append(parts, feeForCounsel(floor.Fee))
	}
	if len(parts) == 0 {
		return "Incomplete, so not counted"
	}
	return "Incomplete, so counted only where it is harsher: " + strings.Join(parts, "; ")
}

func feeForCounsel(fee terms.Fee) string {
	if fee.Type == terms.FeePercent {
		return fee.Rate.String() + " of the unspent budget"
	}
	return fee.String()
}

func actionForCounsel(action terms.Action) string {
	if !action.Counts() {
		return "Stated in a way that is not recognised, so not counted"
	}
	modes := make([]string, len(action.Modes))
	for i, mode := range action.Modes {
		modes[i] = modeForCounsel(mode)
	}
	parts := []string{strings.Join(modes, ", or ")}
	if len(action.Limits) > 0 {
		parts[0] += ": " + action.Limits.String()
	}
	if action.LimitsInvalid() {
		parts = append(parts, "its limits cannot be read")
	}
	if !action.ResponseMax.IsZero() {
		parts = append(parts, "answered within "+action.ResponseMax.String())
	}
	if !action.CompletionMax.IsZero() {
		parts = append(parts, "done within "+action.CompletionMax.String())
	}
	if when := statusesForCounsel(action.Statuses); when != "" {
		parts = append(parts, when)
	}
	return wording.Capitalise(strings.Join(parts, "; "))
}

func modeForCounsel(mode terms.Mode) string {
	switch mode {
	case terms.SelfServe:
		return "without approval"
	case terms.Conditional:
		return "without approval within limits"
	case terms.Approval:
		return "with the seller's approval"
	}
	return "by request to the seller"
}

// statusesForCounsel says when an action is allowed, or nothing if it always is.
func statusesForCounsel(statuses terms.Statuses) string {
	words := map[terms.Status]string{
		terms.PendingCreatives: "awaiting its creatives",
		terms.PendingStart:     "awaiting its start",
		terms.Active:           "running",
		terms.Paused:           "paused",
	}
	all := terms.Statuses{}.OrDefault()
	var allowed []string
	for _, status := range all {
		if statuses.Allow(status) {
			allowed = append(allowed, words[status])
		}
	}
	switch len(allowed) {
	case len(all):
		return ""
	case 0:
		return "only once a buy has ended"
	}
	return "only while a buy is " + strings.Join(allowed, " or ")
}

func safeguardsForCounsel(supported bool, rules ...*rungs.Rule) string {
	titles := make([]string, len(rules))
	for i, rule := range rules {
		titles[i] = rule.Noun()
	}
	if supported {
		return "Supported: " + strings.Join(titles, "; ")
	}
	return "Not supported: " + strings.Join(titles, "; ")
}

func gapForCounsel(presence terms.Presence) string {
	switch presence.State {
	case terms.Invalid:
		return "Published in a form that cannot be read, so not counted"
	case terms.NotSeen:
		return "Could not be seen"
	}
	return "Not stated"
}
