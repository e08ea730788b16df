package terms

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// The actions that stop and restart a buy.
const (
	Pause  = "pause"
	Resume = "resume"
	Cancel = "cancel"
)

// Action is a change that a seller allows, and on what conditions.
type Action struct {
	Name          string   `json:"action"`
	Modes         Modes    `json:"modes"`
	Statuses      Statuses `json:"allowed_statuses,omitempty"`
	ResponseMax   Period   `json:"response_max,omitzero"`
	CompletionMax Period   `json:"completion_max,omitzero"`
	Limits        Limits   `json:"limits,omitempty"`
	// LimitsProblem says why its constraints are invalid. It then has no Limits.
	LimitsProblem wording.Message `json:"limits_problem,omitzero"`
	Ignored       Ignored         `json:"ignored,omitzero"`
	Source        *Source         `json:"source,omitzero"`
}

// Ignored says why an entry earns nothing. It is empty for one that counts.
type Ignored string

// The reasons to ignore an entry.
const (
	UnknownAction Ignored = "unknown action"
	UnknownMode   Ignored = "unknown mode"
)

func (a Action) spec() adcp.Action {
	spec, _ := adcp.FindAction(a.Name)
	return spec
}

// Kind says what the action changes. It is empty for an unknown action.
func (a Action) Kind() adcp.ActionKind { return a.spec().Kind }

// Meaning names the action in plain words that follow "may": "raise the budget".
func (a Action) Meaning() string {
	if meaning := a.spec().Meaning; meaning != "" {
		return meaning
	}
	return a.Name
}

// Counts reports whether the entry in allowed_actions can be read. The agent may not use one that cannot.
func (a Action) Counts() bool { return a.Ignored == "" && len(a.Modes) > 0 }

// LimitsInvalid reports whether the entry has constraints that cannot be read.
func (a Action) LimitsInvalid() bool { return !a.LimitsProblem.IsZero() }

// AllowedWhile reports whether the entry counts, and is allowed in this status.
func (a Action) AllowedWhile(status Status) bool { return a.Counts() && a.Statuses.Allow(status) }

// Live reports whether the entry counts, and is allowed while a buy is active.
func (a Action) Live() bool { return a.AllowedWhile(Active) }

// Instant reports whether the action never waits for the seller.
func (a Action) Instant() bool { return a.Modes.instant() }

// Envelope reports whether the action changes what a buy spends or delivers.
func (a Action) Envelope() bool {
	switch a.Kind() {
	case adcp.BudgetAction, adcp.FlightAction, adcp.PackageAction, adcp.DeliveryAction:
		return true
	}
	return false
}

// NeedsNoApproval reports whether the agent may take the action on a live buy without the seller's
// approval, and it changes what the buy spends or delivers.
func (a Action) NeedsNoApproval() bool { return a.Live() && a.Modes.Unaided() && a.Envelope() }

// RaisesSpend reports whether the action can commit more money.
func (a Action) RaisesSpend() bool { return a.spec().RaisesSpend }

// Bounded reports whether the action's limits hold it in the direction that it moves.
// A floor, for one, does not bound an increase.
func (a Action) Bounded() bool {
	if slices.ContainsFunc(changeBounds(a.Name), a.Limits.Has) {
		return true
	}
	spec := a.spec()
	upper, lower := resultBounds(spec.Kind)
	switch spec.Direction {
	case adcp.Up:
		return a.Limits.Has(upper)
	case adcp.Down:
		return a.Limits.Has(lower)
	}
	return a.Limits.Has(upper) && a.Limits.Has(lower)
}

// NeedsLimits reports whether the agent may take the action unaided only up to a
// point, and that point is not given.
func (a Action) NeedsLimits() bool { return a.NeedsNoApproval() && !a.Instant() && !a.Bounded() }

// Conditions describes the action without naming it: "within limits, up to 10%".
func (a Action) Conditions() string {
	parts := []string{a.Modes.String()}
	if len(a.Limits) > 0 {
		parts = append(parts, a.Limits.String())
	}
	if a.LimitsInvalid() {
		parts = append(parts, "invalid limits")
	}
	if !a.CompletionMax.IsZero() {
		parts = append(parts, "done within "+a.CompletionMax.String())
	}
	if a.Ignored != "" {
		parts = append(parts, string(a.Ignored))
	} else if !a.Live() {
		parts = append(parts, "not while active")
	}
	return strings.Join(parts, ", ")
}

// String describes the action: "decrease_budget (within limits, up to 10%)".
func (a Action) String() string { return a.Name + " (" + a.Conditions() + ")" }
