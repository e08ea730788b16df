package rungs

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"rungcheck/fixtures"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// offer is a product's terms as numbers, so that a test can make one of them worse.
type offer struct {
	delivery            string
	pauseMode           string // empty for no pause
	cancelMode          string
	cancelStatus        string
	waitDays            int // for both; zero for no promised time
	minimumNotice       int
	minimumNoticeUnit   string
	notice              int
	noticeUnit          string
	feeType             string
	fee                 int // a percentage, or thousands of dollars
	noList, noPolicy    bool
	statusKey, limitKey string
}

func randomOffer(random *rand.Rand) offer {
	return offer{
		delivery:          oneOf(random, "guaranteed", "non_guaranteed"),
		pauseMode:         oneOf(random, "", "self_serve", "requires_approval"),
		cancelMode:        oneOf(random, "self_serve", "self_serve", "requires_approval", "seller_managed"),
		cancelStatus:      oneOf(random, "active", "active", "paused", "pending_start"),
		waitDays:          oneOf(random, 0, 1, 6, 20),
		minimumNotice:     oneOf(random, 0, 0, 2, 10),
		minimumNoticeUnit: "days",
		notice:            1 + random.IntN(30),
		noticeUnit:        "days",
		feeType:           oneOf(random, "none", "percent_remaining", "fixed_fee", "full_commitment"),
		fee:               random.IntN(90),
		statusKey:         "allowed_statuses",
		limitKey:          "constraints",
	}
}

func (o offer) trial() trial {
	cancel := with(fixtures.Action("cancel", o.cancelMode), o.statusKey, []string{o.cancelStatus})
	if o.minimumNotice > 0 {
		cancel[o.limitKey] = object{"kind": "effective_timing",
			"minimum_notice": duration(o.minimumNotice, o.minimumNoticeUnit)}
	}
	stops := []object{cancel}
	if o.pauseMode != "" {
		stops = append(stops, fixtures.Action("pause", o.pauseMode))
	}
	for _, stop := range stops {
		if o.waitDays > 0 {
			stop["sla"] = object{"completion_max": fmt.Sprintf("P%dD", o.waitDays)}
		}
	}
	fee := object{"type": o.feeType, "rate": float64(o.fee) / 100, "amount": o.fee * 1000}
	tr := listing(append(stops, selfServe("decrease_budget"))...).and("delivery_type", o.delivery).
		and("cancellation_policy", object{"notice_period": duration(o.notice, o.noticeUnit), "cancellation_fee": fee})
	if o.noList {
		tr.and("allowed_actions", nil)
	}
	if o.noPolicy {
		tr.and("cancellation_policy", nil)
	}
	return tr
}

func TestWorseTermsNeverCostLessOrScoreHigher(t *testing.T) {
	worsenings := map[string]func(*offer){
		"a slower stop":           func(o *offer) { o.waitDays *= 2 },
		"a longer minimum notice": func(o *offer) { o.minimumNotice += 5 },
		"a longer notice":         func(o *offer) { o.notice += 9 },
		"campaign notice":         func(o *offer) { o.noticeUnit = "campaign" },
		"a higher fee":            func(o *offer) { o.fee += 10 },
		"no pause":                func(o *offer) { o.pauseMode = "" },
		"a missing list":          func(o *offer) { o.noList = true },
		"a missing policy":        func(o *offer) { o.noPolicy = true },
		"a garbled mode":          func(o *offer) { o.cancelMode = "self-serve" },
		"a garbled status":        func(o *offer) { o.cancelStatus = "live" },
		"a garbled key":           func(o *offer) { o.statusKey = "allowedStatuses" },
		"garbled constraints":     func(o *offer) { o.limitKey = "constraint" },
		"a garbled timing":        func(o *offer) { o.minimumNoticeUnit = "weeks" },
		"a garbled notice":        func(o *offer) { o.noticeUnit = "weeks" },
		"a garbled fee":           func(o *offer) { o.feeType = "partial" },
	}
	random := rand.New(rand.NewPCG(13, 2))
	reached := map[Rung]bool{}
	for range 60 {
		was := randomOffer(random)
		budgeted := random.IntN(2) == 0
		score := func(o offer) *Scorecard {
			if budgeted {
				return o.trial().withBudget("90000", "USD").score(t)
			}
			return o.trial().score(t)
		}
		before := score(was)
		reached[before.Ceiling] = true
		for name, worsen := range worsenings {
			now := was
			worsen(&now)
			after := score(now)
			if after.Ceiling > before.Ceiling || after.Cost.Share.Compare(before.Cost.Share) < 0 {
				t.Fatalf("%s took rung %d at %s to rung %d at %s\n%+v", name, before.Ceiling, before.Cost,
					after.Ceiling, after.Cost, was)
			}
		}
	}
	if !reached[3] || !reached[4] {
		t.Errorf("the random offers reach only %v", reached)
	}
}
