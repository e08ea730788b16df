package request

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// innerAction is an action that lies inside another: a frequency cap in new targeting, or a
// later end beside a start that stays. AdCP names only the outer one. The inner one is checked
// too, so that adding to a request never gets it past a limit.
type innerAction struct {
	outer *Action
	name  string
	packageField
	move *dateMove
}

const frequencyCaps = "update_frequency_caps"

// setsBid reports whether targeting has a price in it, as a keyword may.
func setsBid(targeting gjson.Result) bool {
	return hasMember(targeting, func(name string, _ gjson.Result) bool { return name == "bid_price" })
}

func (c *change) findInTargeting(outer *Action, f packageField) {
	has := func(word string) bool {
		named := func(name string, _ gjson.Result) bool { return strings.Contains(name, word) }
		return strings.Contains(f.key, word) || hasMember(f.value, named)
	}
	if has("frequency_cap") && outer.Name != frequencyCaps {
		c.inner = append(c.inner, innerAction{outer: outer, name: frequencyCaps, packageField: f})
	}
	_, listsKeywords := c.buy.Right("update_keywords")
	if has("keyword") && listsKeywords && outer.Name != "update_keywords" {
		c.inner = append(c.inner, innerAction{outer: outer, name: "update_keywords", packageField: f})
	}
}

// findInDates finds the ends that move under update_flight_dates although no start does.
func (c *change) findInDates() {
	var ends []innerAction
	for _, f := range c.dates {
		before := c.dateBefore(f)
		after, ok := readMoment(f.value)
		if !ok || before.IsZero() || after.Equal(before) {
			continue
		}
		if f.key == "start_time" {
			return
		}
		name := adcp.ExtendFlight
		if after.Before(before) {
			name = adcp.ShortenFlight
		}
		ends = append(ends, innerAction{name: name, packageField: f, move: &dateMove{before, after}})
	}
	i := slices.IndexFunc(c.Actions, func(a *Action) bool { return a.Name == adcp.UpdateFlightDates })
	if i < 0 {
		return
	}
	for _, end := range ends {
		end.outer = c.Actions[i]
		if _, offered := c.rightFor(end.name); offered {
			c.inner = append(c.inner, end)
		}
	}
}

// checkInner judges the inner actions as a request of their own. What stands against them needs a
// person, and is never a refusal, since the seller may look only at the outer action.
func (c *change) checkInner() {
	if len(c.inner) == 0 {
		return
	}
	apart := &change{
		judge: &judge{Decision: &Decision{Answer: Send, Currency: c.Currency, Tool: c.Tool}},
		buy:   c.buy,
		steps: map[*Action]*step{},
	}
	outerOf := map[string]*Action{}
	for _, inner := range c.inner {
		taken := apart.steps[apart.take(inner.name, inner.pkg)]
		if inner.move != nil {
			taken.moves = append(taken.moves, *inner.move)
		}
		outerOf[inner.name] = inner.outer
	}
	for _, action := range apart.Actions {
		apart.checkRight(action)
		outer := outerOf[action.Name]
		outer.Limits = append(outer.Limits, action.Limits...)
	}
	for _, reason := range apart.Reasons {
		c.object(outerOf[reason.Action], NeedsPerson, "it includes a request %s", wording.Clause(reason.Text))
	}
}
