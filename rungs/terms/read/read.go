// Package read turns the JSON in which a seller publishes its terms into package
// terms. What is invalid is named, with the right value where one is near.
package read

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

var stated = terms.Presence{State: terms.Stated}

func invalid(err error) terms.Presence {
	return terms.Presence{State: terms.Invalid, Problem: wording.Of(err)}
}

// Actions reads a product's allowed_actions. Empty text is an absent field.
func Actions(text string) ([]terms.Action, terms.Presence) {
	if text == "" {
		return nil, terms.Presence{State: terms.Absent}
	}
	value, err := decode(text, actionsSchema())
	if err != nil {
		return nil, invalid(err)
	}
	entries, _ := value.([]any)
	return readActions(entries)
}

// readActions reads a list that has been validated.
func readActions(entries []any) ([]terms.Action, terms.Presence) {
	if len(entries) == 0 {
		return nil, terms.Presence{State: terms.Absent}
	}
	actions := make([]terms.Action, 0, len(entries))
	for _, entry := range entries {
		action := readAction(asObject(entry))
		if hasAction(actions, action.Name) {
			return nil, invalid(wording.Errorf("it lists %s twice", action.Name))
		}
		if err := checkEntryKeys(action.Name, asObject(entry)); err != nil {
			return nil, invalid(err)
		}
		actions = append(actions, action)
	}
	return actions, stated
}

func readAction(entry object) terms.Action {
	sla := asObject(entry["sla"])
	action := terms.Action{
		Name:          asText(entry["action"]),
		Modes:         asTexts[terms.Mode](entry["modes"]),
		Statuses:      asTexts[terms.Status](entry["allowed_statuses"]),
		ResponseMax:   asPeriod(sla["response_max"]),
		CompletionMax: asPeriod(sla["completion_max"]),
	}
	switch {
	case action.Kind() == "":
		action.Ignored = terms.UnknownAction
	case slices.ContainsFunc(action.Modes, func(mode terms.Mode) bool { return !mode.Known() }):
		action.Ignored = terms.UnknownMode
	case entry["constraints"] != nil:
		limits, err := readLimits(entry["constraints"], action.Kind())
		action.Limits = limits
		if err != nil {
			action.LimitsProblem = wording.Of(err)
		}
	}
	return action
}

// checkEntryKeys allows any extra key but the one that AdCP forbids, and a misspelling
// of one that narrows the action: to pass over that would make the action look freer.
func checkEntryKeys(action string, entry object) error {
	if entry["review_sla"] != nil {
		return wording.Errorf("the entry for %s has review_sla, which AdCP forbids there; write sla", action)
	}
	narrowing := []string{"allowed_statuses", "sla", "constraints"}
	var extra []string
	for key := range entry {
		if key != "action" && key != "modes" && !slices.Contains(narrowing, key) {
			extra = append(extra, key)
		}
	}
	slices.Sort(extra)
	for _, wanted := range narrowing {
		if entry[wanted] != nil {
			continue
		}
		for _, key := range extra {
			if misspells(key, wanted) {
				return wording.Errorf("the entry for %s has the key %q; write %s", action, key, wanted)
			}
		}
	}
	return nil
}

// WhyIgnored names the value for which an entry earns nothing, and suggests the right one.
func WhyIgnored(action terms.Action) wording.Message {
	if action.Ignored == terms.UnknownAction {
		return wording.Say("AdCP has no action %q%s", action.Name, suggestion(action.Name, adcp.ActionNames()))
	}
	var known []string
	for _, mode := range terms.KnownModes() {
		known = append(known, string(mode))
	}
	for _, mode := range action.Modes {
		if !mode.Known() {
			return wording.Say("AdCP has no mode %q%s", string(mode), suggestion(string(mode), known))
		}
	}
	return wording.Verbatim(string(action.Ignored))
}

// readLimits returns the bounds in valid constraints. Those of another kind than the
// action's bound nothing; on a pause or a cancellation they leave its timing in doubt.
func readLimits(value any, kind adcp.ActionKind) (terms.Limits, error) {
	if err := validate(constraintsSchema(), value); err != nil {
		return nil, err
	}
	constraints := asObject(value)
	statedKind := adcp.ActionKind(asText(constraints["kind"]))
	bounds := terms.BoundsOf(statedKind)
	for _, key := range sortedKeys(constraints) {
		if key != "kind" && !slices.Contains(bounds, terms.Bound(key)) {
			return nil, wording.Errorf("%s is no bound of the kind %s", key, statedKind)
		}
	}
	switch {
	case kind == adcp.TimingAction && statedKind != kind:
		return nil, wording.Errorf("its kind is %s; write %s", statedKind, kind)
	case kind == adcp.TimingAction && len(constraints) == 1:
		return nil, wording.Errorf("it has a kind and no bound")
	case statedKind != kind:
		return nil, nil
	}

	var limits terms.Limits
	for _, bound := range bounds {
		value, given := constraints[string(bound)]
		if !given {
			continue
		}
		limit, ok := readLimit(bound, value)
		if !ok {
			return nil, wording.Errorf("%s is not in the form that AdCP requires", bound)
		}
		limits = append(limits, limit)
	}
	return limits, nil
}

func readLimit(bound terms.Bound, value any) (terms.Limit, bool) {
	parts := asObject(value)
	switch bound.Measure() {
	case terms.ByMoney:
		return terms.ParseLimit(bound, asText(parts["amount"]), asText(parts["currency"]))
	case terms.ByPeriod:
		return terms.ParseLimit(bound, asText(parts["interval"]), asText(parts["unit"]))
	}
	return terms.ParseLimit(bound, asText(value), "")
}

// Policy reads a product's cancellation_policy. Empty text is an absent field. A fixed
// fee is in the buy's currency, which is known if the product is priced in only one.
func Policy(text string, currencies []terms.Currency) (*terms.Policy, terms.Presence) {
	if text == "" {
		return nil, terms.Presence{State: terms.Absent}
	}
	value, err := decode(text, policySchema())
	if err != nil {
		return nil, invalid(err)
	}
	notice := asObject(asObject(value)["notice_period"])
	period, ok := terms.ParsePeriod(asText(notice["interval"]), terms.Unit(asText(notice["unit"])))
	if !ok {
		return nil, invalid(wording.Errorf("notice_period is not in the form that AdCP requires"))
	}
	fee, err := readFee(asObject(asObject(value)["cancellation_fee"]), currencies)
	if err != nil {
		return nil, invalid(err)
	}
	return &terms.Policy{Notice: period, Fee: fee}, stated
}

// readFee wants a fee's price in every release, though before 3.1.5 only the prose said so.
func readFee(members object, currencies []terms.Currency) (terms.Fee, error) {
	fee := terms.Fee{Type: terms.FeeType(asText(members["type"]))}
	switch fee.Type {
	case terms.FeePercent:
		rate, ok := terms.ParseNumber(asText(members["rate"]))
		if !ok {
			return fee, wording.Errorf("cancellation_fee lacks rate")
		}
		fee.Rate = terms.Fraction(rate)
	case terms.FeeFixed:
		amount, ok := terms.ParseNumber(asText(members["amount"]))
		if !ok {
			return fee, wording.Errorf("cancellation_fee lacks amount")
		}
		fee.Amount = terms.Money{Amount: amount, Currency: terms.Currency("").Among(currencies)}
	}
	return fee, nil
}
