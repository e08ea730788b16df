package read

import (
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Right is an action on a live buy: one that is available now, or one that was accepted.
type Right struct {
	terms.Action
	TermID     string   // of the accepted change term
	Task       string   // by which it is exercised, if the seller says
	Packages   []string // those to which it applies; none means all
	Conditions []string // names that only the contract explains
}

// AvailableActions reads a buy's available_actions. Empty text is an absent field.
func AvailableActions(text string) ([]Right, terms.Presence) {
	return readRights(text, rightKeys{mode: "mode", sla: "sla", termID: "change_term_id"})
}

// ChangeTerms reads the change_terms of a buy's accepted proposal. Empty text is an absent field.
func ChangeTerms(text string) ([]Right, terms.Presence) {
	return readRights(text, rightKeys{mode: "service_mode", sla: "processing_sla", termID: "term_id"})
}

// rightKeys are the keys that the two lists name differently.
type rightKeys struct{ mode, sla, termID string }

// readRights reads each entry as a product's, which differs only in its keys and in having several modes.
func readRights(text string, keys rightKeys) ([]Right, terms.Presence) {
	if text == "" {
		return nil, terms.Presence{State: terms.Absent}
	}
	value, err := parse(text)
	if err != nil {
		return nil, invalid(err)
	}
	entries, isList := value.([]any)
	if !isList {
		return nil, invalid(wording.Errorf("it is not a list"))
	}
	renamed := make([]any, len(entries))
	for i, entry := range entries {
		renamed[i], err = keys.asProducts(asObject(entry))
		if err != nil {
			return nil, invalid(err)
		}
	}
	if err := validate(actionsSchema(), renamed); err != nil {
		return nil, invalid(err)
	}
	actions, presence := readActions(renamed)
	rights := make([]Right, len(actions))
	for i, action := range actions {
		entry := asObject(entries[i])
		// A product's constraints of another kind are advice that bounds nothing. Accepted ones still bind.
		if len(asObject(entry["constraints"])) > 1 && len(action.Limits) == 0 && !action.LimitsInvalid() {
			action.LimitsProblem = wording.Say("they are of a kind that does not fit the action")
		}
		rights[i] = Right{
			Action:     action,
			TermID:     asText(entry[keys.termID]),
			Task:       asText(entry["task"]),
			Packages:   asNames(entry["applicable_package_ids"]),
			Conditions: asNames(entry["conditions"]),
		}
	}
	return rights, presence
}

func (k rightKeys) asProducts(entry object) (object, error) {
	mode, isText := entry[k.mode].(string)
	if !isText {
		return nil, wording.Errorf("an entry lacks its one %s", k.mode)
	}
	renamed := object{"modes": []any{mode}}
	for own, products := range map[string]string{
		"action": "action", k.sla: "sla", "allowed_statuses": "allowed_statuses", "constraints": "constraints",
	} {
		if entry[own] != nil {
			renamed[products] = entry[own]
		}
	}
	return renamed, nil
}

// asNames reads a list that narrows a right. Anything else that stands in its place is
// taken as its one item, since to pass over it would make the right look wider.
func asNames(value any) []string {
	items, isList := value.([]any)
	if value != nil && !isList {
		items = []any{value}
	}
	var names []string
	for _, item := range items {
		name, _ := item.(string)
		names = append(names, name)
	}
	return names
}
