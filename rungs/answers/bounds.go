package answers

import (
	"slices"

	"rungcheck/rungs/terms"
)

// allBounds are those that a written tolerance may have.
var allBounds = []terms.Bound{
	terms.MaxDeltaPercent, terms.MaxDeltaAmount, terms.MinResultAmount, terms.MaxResultAmount,
	terms.MaxChange, terms.EarliestResult, terms.LatestResult,
	terms.MaxAdditions, terms.MaxRemovals, terms.MaxResultCount,
	terms.MinimumNotice, terms.InWords,
}

func boundKeys(bounds []terms.Bound) []Key {
	keys := make([]Key, len(bounds))
	for i, bound := range bounds {
		keys[i] = Key(bound)
	}
	return keys
}

// boundsOf lists the bounds that an action can carry.
func boundsOf(action string) []terms.Bound {
	return terms.BoundsOf(terms.Action{Name: action}.Kind())
}

// UsefulBounds lists the bounds that hold an action in the direction that it moves. A floor
// is of no use on an increase, but an action that moves both ways needs a floor and a ceiling.
func UsefulBounds(action string) []terms.Bound {
	useful := slices.DeleteFunc(boundsOf(action), func(bound terms.Bound) bool { return !holds(action, bound) })
	for _, pair := range [][]terms.Bound{
		{terms.MinResultAmount, terms.MaxResultAmount},
		{terms.EarliestResult, terms.LatestResult},
	} {
		if holds(action, pair...) && !holds(action, pair[0]) && !holds(action, pair[1]) {
			useful = append(useful, pair...)
		}
	}
	return useful
}

func holds(name string, bounds ...terms.Bound) bool {
	action := terms.Action{Name: name}
	for _, bound := range bounds {
		action.Limits = append(action.Limits, terms.Limit{Bound: bound})
	}
	return action.Bounded()
}
