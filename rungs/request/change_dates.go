package request

import (
	"cmp"
	"slices"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
)

// dateMove is one date of the buy or of a package, before and after.
type dateMove struct{ before, after time.Time }

// measureDates names and sizes the request's changes to the flight.
func (c *change) measureDates() {
	start, end := c.newFlight()
	onBuy := c.flightAction(false)
	onPackages := c.flightAction(true)
	for _, f := range c.dates {
		name := onBuy
		if f.pkg != nil {
			name = onPackages
		}
		action := c.take(name, f.pkg)
		before := c.dateBefore(f)
		after, ok := readMoment(f.value)
		if !ok {
			c.notUnderstood(action, f.field)
			continue
		}
		c.show(f.field, shownMoment(before))
		switch {
		case before.IsZero():
			c.object(action, NotSeen, "the seller does not show the present %s", f)
			continue
		case after.Before(c.buy.At):
			c.object(action, NotUnderstood, "the new %s is in the past", f)
		case !start.IsZero() && after.Before(start), !end.IsZero() && after.After(end):
			c.object(action, NotUnderstood, "the new %s is outside the buy's flight", f)
		case f.pkg != nil && f.pkg.End.IsZero() && action.Name != adcp.ExtendFlight:
			c.object(action, NotSeen,
				"%s shows no dates of its own, so the seller may take this for another change", f.of)
		}
		c.steps[action].moves = append(c.steps[action].moves, dateMove{before, after})
		action.Size.Period = terms.Longer(action.Size.Period, periodOf(between(before, after)))
	}
	c.findInDates()
}

// newFlight returns the whole buy's dates after the request.
func (c *change) newFlight() (start, end time.Time) {
	newStart, _ := readMoment(c.request.arguments.Get("start_time"))
	newEnd, _ := readMoment(c.request.arguments.Get("end_time"))
	return cmp.Or(newStart, c.buy.Start), cmp.Or(newEnd, c.buy.End)
}

// dateBefore returns a date's present value. A package without one has the buy's.
func (c *change) dateBefore(f packageField) time.Time {
	switch {
	case f.pkg == nil && f.key == "start_time":
		return c.buy.Start
	case f.pkg == nil:
		return c.buy.End
	case f.key == "start_time":
		return cmp.Or(f.pkg.Start, c.buy.Start)
	}
	return cmp.Or(f.pkg.End, c.buy.End)
}

// flightAction names what the dates do. The flight is extended or shortened only if no start
// moves, and the ends that do (the buy's, or else its packages') all move one way.
func (c *change) flightAction(ofPackages bool) string {
	if slices.ContainsFunc(c.dates, func(f packageField) bool { return f.key == "start_time" }) {
		return adcp.UpdateFlightDates
	}
	var later, earlier bool
	for _, f := range c.dates {
		before := c.dateBefore(f)
		after, ok := readMoment(f.value)
		if ok && !before.IsZero() && (f.pkg != nil) == ofPackages {
			later = later || after.After(before)
			earlier = earlier || after.Before(before)
		}
	}
	switch {
	case later == earlier:
		return adcp.UpdateFlightDates
	case later:
		return adcp.ExtendFlight
	}
	return adcp.ShortenFlight
}
