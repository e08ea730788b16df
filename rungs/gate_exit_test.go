package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestTheWayToStop(t *testing.T) {
	cancelWith := func(bound string, value any) trial {
		return listing(limited(selfServe("cancel"), "effective_timing", bound, value))
	}
	cancelWhile := func(status string) object { return with(selfServe("cancel"), "allowed_statuses", []string{status}) }
	checkRule(t, exitGate, []ruleCase{
		{"at once", without(), "met", "may pause a live buy at once"},
		{"within seven days", listing(onApproval("cancel", "P7D")), "met", "within 7 days"},
		{"a second longer", listing(onApproval("cancel", "P7DT1S")), "unmet/too_slow", ""},
		{"a month", listing(onApproval("cancel", "P1M")), "unmet/too_slow", "up to 30 days"},
		{"self-serve after long notice", cancelWith("minimum_notice", duration(8, "days")), "unmet/too_slow", ""},
		{"a quick pause and a slow cancel", listing(selfServe("pause"), onApproval("cancel", "P20D")), "met", ""},
		{"no promised time", listing(onApproval("cancel", "")), "unmet/needs_approval", "no promised time"},
		{"a time with no number", listing(onApproval("cancel", "PT")), "unmet/needs_approval", ""},
		{"neither", listing(selfServe("decrease_budget")), "unmet/absent", "neither paused nor cancelled"},
		{"pause alone", listing(selfServe("pause")), "unmet/no_cancel", "the budget stays committed"},
		{"pause alone, not guaranteed", listing(selfServe("pause")).and("delivery_type", "non_guaranteed"), "met", ""},
		{
			"pause alone, of no stated type", listing(selfServe("pause")).and("delivery_type", nil), "unmet/no_cancel",
			"",
		},
		{
			"cancel only before the start", listing(selfServe("pause"), cancelWhile("pending_start")),
			"unmet/no_cancel", "only while pending_start",
		},
		{"cancel after a pause", listing(selfServe("pause"), cancelWhile("paused")), "met", ""},
		{"cancel while paused, with no pause", listing(cancelWhile("paused")), "unmet/absent", ""},
		{
			"past its last date", cancelWith("latest_effective_at", "2027-01-14T00:00:00Z"), "unmet",
			"until 14 January 2027",
		},
		{"within its dates", cancelWith("earliest_effective_at", "2027-01-14T00:00:00Z"), "met", ""},
		{
			"its last date is within the flight", cancelWith("latest_effective_at", "2027-01-16T00:00:00Z"), "met",
			"right to cancel ends on 16 January 2027",
		},
		{
			"slow to answer", listing(with(selfServe("cancel"), "sla", object{"response_max": "P20D"})), "met",
			"may go unanswered for 20 days",
		},
		{
			"a slow pause and no cancel", listing(onApproval("pause", "P9D")),
			"unmet/too_slow", "buy be cancelled within",
		},
		{"notice in weeks", cancelWith("minimum_notice", duration(6, "weeks")), "unmet", `"weeks"`},
		{
			"raising is quicker than stopping", listing(selfServe("increase_budget"), onApproval("cancel", "P1DT2H")),
			"met", "raise_without_stop",
		},
	})
}

func TestAQuickPauseDoesNotHideASlowCancel(t *testing.T) {
	pauseAnd := func(cancel object) trial { return listing(selfServe("pause"), cancel) }
	besideAQuickOne := func(tr trial) trial {
		tr.seller.Products = append([]object{fixtures.FullProduct("quick", "Quick")}, tr.seller.Products...)
		return tr
	}
	for _, test := range []struct {
		trial trial
		want  string
	}{
		{pauseAnd(selfServe("cancel")), "stopping takes effect at once"},
		{pauseAnd(onApproval("cancel", "P60D")), "pausing takes effect at once, but cancelling takes up to 60 days"},
		{
			besideAQuickOne(pauseAnd(onApproval("cancel", ""))),
			"pausing takes effect at once, but cancelling waits for the seller, with no promised time",
		},
		{besideAQuickOne(listing(selfServe("pause"))), "pausing takes effect at once"},
	} {
		if got := test.trial.score(t).Cost.Stopping().String(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestTimeLimitsOnApprovals(t *testing.T) {
	timed := with(onApproval("cancel", ""), "sla", object{"response_max": "PT1H", "completion_max": "PT4H"})
	checkRule(t, approvalSLASafeguard, []ruleCase{
		{"nothing waits", without(), "not_applicable", ""},
		{"both times", listing(timed), "met", ""},
		{"one time", listing(onApproval("cancel", "PT4H")), "unmet", "for cancel"},
		{"no list", without("allowed_actions"), "unknown", ""},
	})
}
