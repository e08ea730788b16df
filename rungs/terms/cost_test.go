package terms

import (
	"fmt"
	"testing"
)

func TestStopping(t *testing.T) {
	pause, cancel := action(Pause, SelfServe), action(Cancel, SelfServe)
	notice := limit(MinimumNotice, "6", "days")
	for name, test := range map[string]struct {
		terms  Terms
		time   string
		cancel bool
	}{
		"at once":              {full(), "0 days", true},
		"on approval, untimed": {listing(action(Cancel, Approval)), "", true},
		"time and notice add":  {listing(action(Cancel, Approval, notice).within(days(2))), "8 days", true},
		"self-serve but slow":  {listing(cancel.within(days(20))), "20 days", true},
		"the quicker counts": {listing(action(Pause, Managed).within(days(1)), cancel.within(days(3))), "1 day",
			true},
		"pause alone":          {listing(pause), "0 days", false},
		"before the start":     {listing(pause, cancel.only(PendingStart)), "0 days", false},
		"after a pause":        {listing(pause, cancel.only(Paused)), "0 days", true},
		"paused, but no pause": {listing(cancel.only(Paused)), "", false},
		"not yet": {listing(action(Cancel, SelfServe,
			limit(EarliestEffective, "2027-02-01T00:00:00Z", ""))), "", false},
		"no longer": {listing(action(Cancel, SelfServe, limit(LatestEffective, "2027-01-01T00:00:00Z", ""))),
			"", false},
		"within its dates": {listing(action(Cancel, SelfServe, limit(LatestEffective, "2027-02-01T00:00:00Z", ""))),
			"0 days", true},
		"invalid timing": {listing(garbled(cancel)), "", false},
	} {
		stop := test.terms.StopAt(today)
		if stop.Time.String() != test.time || stop.CancelOffered != test.cancel {
			t.Errorf("%s: got %+v", name, stop)
		}
	}
}

func describeCost(c Cost) string {
	text := Money{c.Total, c.Currency}.String()
	if !c.Known() {
		text = fmt.Sprintf("up to %s (%s)", text, c.Gap)
	}
	if c.WithNotice != nil {
		text += fmt.Sprintf("; with %s, without %s", c.WithNotice, c.WithoutNotice)
	}
	return text
}

func TestTheCostOfAMistake(t *testing.T) {
	pause := action(Pause, SelfServe)
	buy := buyOf(90_000, "USD")
	late := buy
	late.Elapsed = days(28)
	for _, test := range []struct {
		name  string
		terms Terms
		buy   Buy
		want  string
	}{
		{"all self-serve", full(), buy, "29,250 USD; with 42000, without 20250"},
		{
			"a slow cancel and no fee",
			listing(action(Cancel, Approval).within(days(20))).charging(days(14), Fee{Type: FeeNone}),
			buy, "69,000 USD; with 60000, without 60000",
		},
		{"no cancel", listing(pause), buy, "up to 90,000 USD (no_cancel)"},
		{"no cancel, not guaranteed", listing(pause).notGuaranteed(), buy, "29,250 USD; with 42000, without 20250"},
		{"no promised time", listing(action(Cancel, Approval)), buy, "up to 90,000 USD (no_time_to_stop)"},
		{"no policy", full().policyIs(Absent), buy, "up to 90,000 USD (no_policy)"},
		{"no list", listing(), buy, "up to 90,000 USD (no_actions); with 42000, without 20250"},
		{"an invalid list", full().listIs(Invalid), buy, "up to 90,000 USD (no_cancel)"},
		{
			"a pause does not shorten cancel's notice",
			listing(pause, action(Cancel, SelfServe, limit(MinimumNotice, "7", "days"))),
			buy, "45,000 USD; with 42000, without 36000",
		},
		{"notice is cheaper", full().charging(days(2), percentFee(50)), buy, "15,000 USD; with 6000, without 40500"},
		{
			"campaign notice", full().charging(WholeCampaign, percentFee(50)), buy,
			"49,500 USD; with 40500, without 40500",
		},
		{"a fixed fee", full().charging(days(14), fixedFee(5000, "USD")), buy, "14,000 USD; with 42000, without 5000"},
		{
			"a fee above what is left", full().charging(WholeCampaign, fixedFee(85_000, "")), buy,
			"90,000 USD; with 85000, without 85000",
		},
		{"a fee in pounds", full().charging(days(14), fixedFee(5000, "GBP")), buy, "up to 90,000 USD (other_currency)"},
		{
			"dollars are not pounds", full().charging(days(14), fixedFee(5, "GBP")), buyOf(900, SomeDollar),
			"up to 900 USD (other_currency)",
		},
		{
			"over before it is noticed", full().charging(days(14), fixedFee(5000, "USD")), late,
			"6,000 USD; with 0, without 0",
		},
		{"a share", full(), DefaultBuy(today), "32.50 USD; with 46.67, without 22.5"},
		{
			"a fixed fee is no share", full().charging(days(14), fixedFee(5, "USD")), DefaultBuy(today),
			"up to 56.67 USD (no_budget)",
		},
	} {
		if got := describeCost(test.terms.CostOf(test.buy)); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}

func TestTheCostAsAShareIsTheSameWithABudget(t *testing.T) {
	for _, buy := range []Buy{DefaultBuy(today), buyOf(90_000, "")} {
		if got := full().CostOf(buy).Share.String(); got != "32.5%" {
			t.Errorf("got %s", got)
		}
	}
}
