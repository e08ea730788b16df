package rungs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// The modes in which a seller allows an action.
const (
	SelfServe   = "self_serve"
	Conditional = "conditional_self_serve"
	Approval    = "requires_approval"
	Managed     = "seller_managed"
)

// Modes lists them, from the freest.
var Modes = []string{SelfServe, Conditional, Approval, Managed}

var modeWords = map[string]string{SelfServe: "self-serve", Conditional: "within limits", Approval: "on approval", Managed: "by the seller"}

// The kinds of limit that an action can carry.
const (
	kindBudget   = "budget"
	kindFlight   = "flight"
	kindPackages = "package_count"
	kindWritten  = "written" // only a document can bound it
	kindTiming   = "effective_timing"
	kindNone     = "none"
)

// actionKinds lists every known action. The first four kinds are the envelope actions.
var actionKinds = map[string][]string{
	kindBudget:   {"update_budget", "increase_budget", "decrease_budget", "reallocate_budget", "update_budget_allocation", "update_spend_target"},
	kindFlight:   {"update_dates", "extend_flight", "shorten_flight", "update_flight_dates"},
	kindPackages: {"add_packages", "remove_packages"},
	kindWritten: {
		"update_packages", "update_targeting", "update_pacing", "update_bidding", "update_frequency_caps", "update_media_buy_frequency_cap",
		"update_keywords", "update_optimization_goals", "update_impression_goal",
	},
	kindTiming: {"pause", "resume", "cancel"},
	kindNone: {
		"sync_creatives", "replace_creative", "update_creative_assignments", "remove_creative", "update_name",
		"update_catalog_assignments", "update_reporting_webhook",
	},
}

var kindBounds = map[string][]string{
	kindBudget:   {"max_delta_percent", "max_delta_amount", "min_result_amount", "max_result_amount"},
	kindFlight:   {"max_change", "minimum_notice", "earliest_result", "latest_result"},
	kindPackages: {"max_additions", "max_removals", "max_result_count"},
	kindTiming:   {"minimum_notice", "earliest_effective_at", "latest_effective_at"},
}

// ActionNames lists every action that AdCP knows, in order.
func ActionNames() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(actionKinds))...)))
}

var kindsByAction = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for kind, actions := range actionKinds {
		for _, action := range actions {
			kinds[action] = kind
		}
	}
	return kinds
})

func kindOf(action string) string { return kindsByAction()[action] }

// Action is one entry of a product's allowed_actions.
type Action struct {
	Name          string   `json:"action"`
	Modes         []string `json:"modes"`
	Statuses      []string `json:"allowed_statuses,omitempty"`
	ResponseMax   string   `json:"response_max,omitzero"`
	CompletionMax string   `json:"completion_max,omitzero"`
	Limits        []Limit  `json:"limits,omitempty"`
	Ignored       string   `json:"ignored,omitzero"` // why the entry earns nothing

	position         int
	badLimits        error
	from, limitsFrom string // the documents that supplied the action and its limits, if not the wire
}

// Limit is one bound on an action.
type Limit struct {
	Name  string `json:"name"`          // as in AdCP's constraints, such as max_delta_percent
	Value string `json:"value"`         // an exact decimal, a date and time, or written text
	Unit  string `json:"unit,omitzero"` // a currency, or a unit of time
}

func (l Limit) String() string {
	amount := strings.TrimSpace(l.Value + " " + l.Unit)
	switch l.Name {
	case "max_delta_percent":
		return "up to " + l.Value + "%"
	case "max_delta_amount", "max_change":
		return "up to " + amount
	case "limit":
		return amount
	}
	return strings.ReplaceAll(l.Name, "_", " ") + " " + amount
}

// Live reports whether the entry counts, and is allowed while a buy is active.
func (a Action) Live() bool {
	return a.Ignored == "" && (len(a.Statuses) == 0 || slices.Contains(a.Statuses, "active"))
}

// Instant reports whether the seller always carries the action out at once.
func (a Action) Instant() bool { return len(a.Modes) == 1 && a.Modes[0] == SelfServe }

// Free reports whether this is an envelope action that the agent may take unaided.
func (a Action) Free() bool {
	return a.Live() && slices.Contains([]string{kindBudget, kindFlight, kindPackages, kindWritten}, kindOf(a.Name)) &&
		(slices.Contains(a.Modes, SelfServe) || slices.Contains(a.Modes, Conditional))
}

// String describes the action with its modes and limits.
func (a Action) String() string {
	var modes []string
	for _, mode := range a.Modes {
		modes = append(modes, cmp.Or(modeWords[mode], mode))
	}
	parts := []string{strings.Join(modes, " or ")}
	for _, limit := range a.Limits {
		parts = append(parts, limit.String())
	}
	if !a.Instant() && a.CompletionMax != "" {
		parts = append(parts, "done within "+describePeriod(a.CompletionMax))
	}
	if !a.Live() {
		parts = append(parts, cmp.Or(a.Ignored, "not while active"))
	}
	return a.Name + " (" + strings.Join(parts, ", ") + ")"
}

// describePeriod spells out an ISO 8601 duration.
func describePeriod(period string) string {
	units := map[rune]string{'Y': "year", 'M': "month", 'D': "day", 'H': "hour", 'S': "second"}
	var parts []string
	number := ""
	for _, char := range strings.TrimPrefix(period, "P") {
		switch unit := units[char]; {
		case char == 'T':
			units['M'] = "minute"
		case unit == "":
			number += string(char)
		default:
			parts, number = append(parts, quantity(number, unit)), ""
		}
	}
	return cmp.Or(strings.Join(parts, " "), period)
}

func quantity(number, unit string) string {
	if number != "1" {
		unit += "s"
	}
	return number + " " + unit
}

// readActions validates and reads a product's allowed_actions.
func readActions(raw string) ([]Action, error) {
	value, err := decodeField(raw)
	if err == nil {
		err = validate(actionsSchema(), value)
	}
	if err != nil {
		return nil, err
	}
	var actions []Action
	listed := map[string]bool{}
	for position, item := range value.([]any) {
		action := readAction(object(item))
		if listed[action.Name] {
			return nil, fmt.Errorf("it lists %s twice", action.Name)
		}
		listed[action.Name], action.position = true, position
		actions = append(actions, action)
	}
	return actions, nil
}

func readAction(entry map[string]any) Action {
	sla := object(entry["sla"])
	period := func(key string) string { // "PT" is valid, and promises nothing
		if value := text(sla[key]); strings.ContainsAny(value, "0123456789") {
			return value
		}
		return ""
	}
	a := Action{
		Name: text(entry["action"]), Modes: texts(entry["modes"]), Statuses: texts(entry["allowed_statuses"]),
		ResponseMax: period("response_max"), CompletionMax: period("completion_max"),
	}
	switch kind := kindOf(a.Name); {
	case kind == "":
		a.Ignored = "unknown action"
	case slices.ContainsFunc(a.Modes, func(mode string) bool { return !slices.Contains(Modes, mode) }):
		a.Ignored = "unknown mode"
	case hasOtherKeys(entry, "action", "modes", "allowed_statuses", "sla", "terms_ref", "constraints"), hasOtherKeys(sla, "response_max", "completion_max"):
		a.Ignored = "has a key that AdCP does not define"
	case entry["constraints"] != nil:
		a.Limits, a.badLimits = readLimits(entry["constraints"], kind)
	}
	return a
}

func hasOtherKeys(members map[string]any, known ...string) bool {
	for key := range members {
		if !slices.Contains(known, key) {
			return true
		}
	}
	return false
}

// readLimits returns the bounds in valid constraints of the action's own kind.
func readLimits(value any, kind string) (limits []Limit, err error) {
	if err := validate(constraintsSchema(), value); err != nil {
		return nil, err
	}
	constraints := object(value)
	stated := text(constraints["kind"])
	if hasOtherKeys(constraints, append([]string{"kind"}, kindBounds[stated]...)...) {
		return nil, errors.New("it has a bound that does not belong to its kind")
	}
	if stated != kind {
		return nil, nil
	}
	for _, name := range kindBounds[kind] {
		if bound := object(constraints[name]); bound != nil {
			limits = append(limits, Limit{name, cmp.Or(text(bound["amount"]), text(bound["interval"])), cmp.Or(text(bound["currency"]), text(bound["unit"]))})
		} else if constraints[name] != nil {
			limits = append(limits, Limit{Name: name, Value: text(constraints[name])})
		}
	}
	return limits, nil
}
