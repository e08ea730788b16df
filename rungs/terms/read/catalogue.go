package read

import (
	"slices"

	"github.com/tidwall/gjson"

	"rungcheck/rungs/terms"
)

// maxKnownEntries bounds what a Catalogue remembers. The entries that recur come early.
const maxKnownEntries = 4096

// Catalogue reads the actions of one seller's products. Their lists mostly repeat, or
// differ in one entry, so it reads each list and each entry once. What it returns is
// shared between products, and must not be changed.
type Catalogue struct {
	lists   map[string]actionList
	entries map[string]terms.Action // the valid ones
}

type actionList struct {
	actions  []terms.Action
	presence terms.Presence
}

// NewCatalogue returns a Catalogue that has read nothing yet.
func NewCatalogue() *Catalogue {
	return &Catalogue{lists: map[string]actionList{}, entries: map[string]terms.Action{}}
}

// Actions returns what the function Actions would.
func (c *Catalogue) Actions(text string) ([]terms.Action, terms.Presence) {
	list, known := c.lists[text]
	if !known {
		list = c.readList(text)
		c.lists[text] = list
	}
	return list.actions, list.presence
}

func (c *Catalogue) readList(text string) actionList {
	if actions, valid := c.readByEntry(text); valid {
		return actionList{actions: actions, presence: stated}
	}
	actions, presence := Actions(text) // only the whole list can say what is wrong, and where
	return actionList{actions: actions, presence: presence}
}

func (c *Catalogue) readByEntry(text string) (actions []terms.Action, valid bool) {
	list := gjson.Parse(text)
	if len(text) > MaxFieldBytes || !list.IsArray() {
		return nil, false
	}
	entries := list.Array()
	if len(entries) == 0 || len(entries) > actionsSchema().MaxItems {
		return nil, false
	}
	actions = make([]terms.Action, 0, len(entries))
	for _, entry := range entries {
		action, valid := c.readEntry(entry.Raw)
		if !valid || hasAction(actions, action.Name) {
			return nil, false
		}
		actions = append(actions, action)
	}
	return actions, true
}

func (c *Catalogue) readEntry(text string) (action terms.Action, valid bool) {
	if action, known := c.entries[text]; known {
		return action, true
	}
	alone, presence := Actions("[" + text + "]")
	if presence.State != terms.Stated {
		return terms.Action{}, false
	}
	if len(c.entries) < maxKnownEntries {
		c.entries[text] = alone[0]
	}
	return alone[0], true
}

func hasAction(actions []terms.Action, name string) bool {
	return slices.ContainsFunc(actions, func(a terms.Action) bool { return a.Name == name })
}
