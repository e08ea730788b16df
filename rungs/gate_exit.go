package rungs

import (
	"slices"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

// longestStop is the most that stopping may take, for spend to be reviewed afterwards.
var longestStop = terms.NewPeriod(7, terms.Days)

var exitGate = &Rule{
	ID:    "exit",
	Title: "Way to stop",
	Kind:  Gate,
	Rungs: []Rung{4},
	Since: adcp.Line31,
	MetWhen: "An active buy can be paused or cancelled within 7 days, counting sla.completion_max " +
		"(no time if exactly [self_serve] without one) and any minimum_notice. " +
		"Unless the product is non_guaranteed, cancel is also offered while it is active, or after a pause. " +
		"An entry counts only with valid timing, and within its dates.",
	Why: "Reviewing spend afterwards is safe only if the spend can then be stopped soon. " +
		"A pause stops delivery, and does not end a commitment.",
	Citation: "AdCP core/product-allowed-action.json and core/sla-window.json",
	Ask:      sentence("let a live buy be cancelled, and let it be stopped at once or within a promised 7 days"),
	Example: `{"action": "cancel", "modes": ["requires_approval"],
 "sla": {"response_max": "PT1H", "completion_max": "PT4H"}}`,
	product: judgeExit,
}

func isStop(a terms.Action) bool { return a.Name == terms.Pause || a.Name == terms.Cancel }

func judgeExit(c productCheck) Finding {
	if len(c.Actions) == 0 {
		return c.withoutList()
	}
	stop := c.StopAt(c.buy.At)
	finding := judgeStop(c, stop)
	if finding.Outcome == Met {
		finding = withDoubts(c, stop, finding)
	}
	raises := slices.ContainsFunc(c.Actions, func(a terms.Action) bool {
		return a.NeedsNoApproval() && a.RaisesSpend()
	})
	if raises && !stop.Time.Equal(terms.NoTime) {
		return finding.warning("raise_without_stop",
			"%s agent may raise spend without approval, but cannot stop it at once", your)
	}
	return finding
}

// withDoubts warns of a way out that passes today, and may fail when it is needed.
func withDoubts(c productCheck, stop terms.Stop, finding Finding) Finding {
	quickest, _ := c.Action(stop.By)
	if quickest.ResponseMax.Compare(stop.Time) > 0 && quickest.ResponseMax.Compare(longestStop) > 0 {
		const format = "a request to %s may go unanswered for %s, which the rung and the cost do not count"
		finding = finding.danger("slow_answer_to_stop", format, stop.By, quickest.ResponseMax)
	}
	needed := quickest
	if c.NeedsCancel() {
		needed, _ = c.Action(terms.Cancel)
	}
	last, ends := needed.Limits.Find(terms.LatestEffective)
	flightLeft := time.Duration(c.buy.Flight.Seconds()-c.buy.Elapsed.Seconds()) * time.Second
	if ends && last.Moment.Before(c.buy.At.Add(flightLeft)) {
		const format = "the right to %s ends on %s, and after that a mistake may cost all that is left"
		finding = finding.danger("stop_ends_in_flight", format, needed.Name, terms.DayOf(last.Moment).InWords())
	}
	return finding
}

func judgeStop(c productCheck, stop terms.Stop) Finding {
	list := c.place(actionsField)
	quickest, _ := c.Action(stop.By)
	switch {
	case !stop.Offered:
		return unmet(ReasonAbsent, list, "a live buy can be neither paused nor cancelled%s",
			whyUnusable(c, terms.Cancel))
	case !stop.Promised():
		return unmet(reasonApproval, list, "stopping a live buy waits for %s, with no promised time", sellerParty)
	case stop.Time.Compare(longestStop) > 0:
		const format = "stopping a live buy takes up to %s, and reviewing spend afterwards needs %s at most"
		slow := unmet(reasonTooSlow, c.placeOf(quickest), format, stop.Time, longestStop).
			restingOn(sourcesOf(quickest)...)
		if c.NeedsCancel() && !stop.CancelOffered { // a quicker pause would not do
			return slow.asking("let a live buy be cancelled within %s", longestStop)
		}
		return slow.asking("let a live buy be paused or cancelled within %s", longestStop)
	case c.NeedsCancel() && !stop.CancelOffered:
		const format = "a live buy can be paused but not cancelled, so the budget stays committed%s"
		return unmet(reasonNoCancel, list, format, whyUnusable(c, terms.Cancel)).asking("let a live buy be cancelled")
	}
	sources := sourcesOf(quickest)
	if cancel, listed := c.Action(terms.Cancel); listed && c.NeedsCancel() {
		sources = append(sources, cancel.Source)
	}
	if stop.Time.Equal(terms.NoTime) {
		return met(c.placeOf(quickest), "%s agent may %s a live buy at once", your, stop.By).restingOn(sources...)
	}
	return met(c.placeOf(quickest), "a request to %s a live buy takes effect within %s", stop.By, stop.Time).
		restingOn(sources...)
}

// whyUnusable follows a clause with what is wrong with a listed entry, and is empty for one that is not listed.
func whyUnusable(c productCheck, name string) wording.Message {
	action, listed := c.Action(name)
	switch {
	case !listed:
		return wording.Message{}
	case isIgnored(action):
		return say(": %s", read.WhyIgnored(action))
	case action.LimitsInvalid():
		return say(": %s", invalidLimits(action))
	case !action.UsableAt(c.buy.At):
		return say(": %s holds only %s", name, action.Limits)
	}
	return say(": %s is allowed only while %s", name, action.Statuses)
}
