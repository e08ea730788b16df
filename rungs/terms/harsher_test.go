package terms

import (
	"fmt"
	"strings"
	"testing"

	"rungcheck/wording"
)

func garbled(a Action) Action {
	a.Limits = nil
	a.LimitsProblem = wording.Say("it cannot be read")
	return a
}

func describeDifferences(found []Difference) string {
	var texts []string
	for _, d := range found {
		texts = append(texts, fmt.Sprintf("%s %s: %s -> %s", d.Order, d.Aspect, d.Was, d.Now))
	}
	return strings.Join(texts, "; ")
}

func raise(percent string) Action {
	return action("increase_budget", Conditional, limit(MaxDeltaPercent, percent, ""))
}

func TestDifferencesBetweenTerms(t *testing.T) {
	cancel := action(Cancel, SelfServe)
	timed := action(Cancel, SelfServe, limit(MinimumNotice, "1", "days"))
	for _, test := range []struct {
		was, now Terms
		want     string
	}{
		{full(), full(), ""},
		{listing(raise("15")), listing(raise("2")), "harsher tolerance: up to 15% -> up to 2%"},
		{
			listing(raise("15")), listing(action("increase_budget", Conditional)),
			"harsher tolerance: up to 15% -> not stated",
		},
		{listing(timed), listing(garbled(timed)), "harsher tolerance: after notice of 1 day -> invalid"},
		{listing(timed), listing(cancel), "milder tolerance: after notice of 1 day -> not stated"},
		{listing(cancel), listing(action(Cancel, Approval)), "harsher mode: self-serve -> on approval"},
		{listing(action(Cancel, Approval)), listing(action(Cancel, Managed)), ""},
		{listing(cancel), listing(cancel.within(days(20))), "harsher completion_max: not stated -> 20 days"},
		{listing(cancel.within(days(1))), listing(cancel.within(NewPeriod(24, Hours))), ""},
		{listing(cancel.only(Active)), listing(cancel.only(Paused)), "unordered allowed_statuses: active -> paused"},
		{listing(cancel, raise("5")), listing(raise("5")), "harsher action: self-serve -> not stated"},
		{listing(cancel), listing(), "harsher allowed_actions: self-serve -> not stated"},
		{full(), full().listIs(NotSeen), "unordered allowed_actions: listed -> not seen"},
		{full().policyIs(Invalid), full().policyIs(Absent), ""},
		{
			full(), full().charging(days(60), percentFee(90)),
			"harsher cancellation_fee: 25% of what is left -> 90% of what is left; harsher notice_period: " +
				"14 days -> 60 days",
		},
		{
			full(), full().charging(days(14), fixedFee(10, "USD")),
			"unordered cancellation_fee: 25% of what is left -> a fee of 10 USD",
		},
	} {
		forwards := Compare(test.was, test.now)
		if got := describeDifferences(forwards); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
		if backwards := Overall(Compare(test.now, test.was)); backwards != reversed(Overall(forwards)) {
			t.Errorf("%q is %s backwards", test.want, backwards)
		}
	}
}

var insertionOrder = &Source{Origin: Written, Document: "IO 4711", Date: "2027-01-12"}

func promising(actions ...Action) Promises {
	var promises Promises
	for _, promised := range actions {
		promised.Source = insertionOrder
		promises.Actions = append(promises.Actions, promised)
	}
	return promises
}

func tolerating(percent string) Promises {
	promised := limit(MaxDeltaPercent, percent, "")
	promised.Source = insertionOrder
	return Promises{Tolerances: []Tolerance{{"increase_budget", Limits{promised}}}}
}

func promisingPolicy(notice Period, fee Fee) Promises {
	return Promises{Policy: &Policy{Notice: notice, Fee: fee, Source: insertionOrder}}
}

func TestBreaches(t *testing.T) {
	cancel := action(Cancel, SelfServe)
	expired := tolerating("15")
	expired.Tolerances[0].Limits[0].Source = &Source{Origin: Written, Expires: "2027-01-14"}
	lastDay := tolerating("15")
	lastDay.Tolerances[0].Limits[0].Source = &Source{Origin: Written, Expires: "2027-01-15"}
	for _, test := range []struct {
		published Terms
		promises  Promises
		want      string
	}{
		{listing(raise("2")), tolerating("15"), "harsher tolerance: up to 15% -> up to 2%"},
		{listing(raise("2")), lastDay, "harsher tolerance: up to 15% -> up to 2%"},
		{listing(raise("2")), expired, ""},
		{listing(raise("20")), tolerating("15"), ""},
		{listing(raise("20")), tolerating("20.0"), ""},
		{listing(action("increase_budget", Conditional)), tolerating("15"), ""},
		{listing(garbled(raise("20"))), tolerating("15"), "harsher tolerance: up to 15% -> invalid"},
		{listing(action("increase_budget", Approval)), tolerating("15"), "harsher tolerance: up to 15% -> on approval"},
		{listing(action("update_budget", SelfServe)), promising(action("increase_budget", SelfServe)), ""},
		{listing(cancel), promising(action(Pause, SelfServe)), "harsher action: self-serve -> not stated"},
		{listing(raise("2")), promising(cancel), ""},
		{listing(), promising(cancel), ""},
		{full().listIs(Invalid), promising(cancel), "harsher action: self-serve -> invalid"},
		{
			listing(action(Cancel, Approval).within(days(2))), promising(cancel),
			"harsher mode: self-serve -> on approval",
		},
		{
			listing(cancel.only(PendingStart)), promising(cancel),
			"harsher action: self-serve -> self-serve, not while active",
		},
		{listing(cancel.only(Active)), promising(cancel), ""},
		{
			listing(action(Cancel, SelfServe, limit(MinimumNotice, "9", "days"))), promising(cancel),
			"harsher completion_max: 0 days -> 9 days",
		},
		{
			full().charging(days(14), Fee{Type: FeeFull}), promisingPolicy(days(14), percentFee(25)),
			"harsher cancellation_fee: 25% of what is left -> the whole budget",
		},
		{
			full().charging(days(14), fixedFee(50_000, "USD")), promisingPolicy(days(14), percentFee(25)),
			"harsher cancellation_fee: 25% of what is left -> a fee of 50,000 USD",
		},
		{full().charging(days(14), fixedFee(500, "USD")), promisingPolicy(days(14), percentFee(25)), ""},
		{full().charging(days(30), Fee{Type: FeeNone}), promisingPolicy(days(14), percentFee(25)), ""},
		{full(), promisingPolicy(days(7), percentFee(25)), "harsher notice_period: 7 days -> 14 days"},
		{full().policyIs(Absent), promisingPolicy(days(7), percentFee(25)), ""},
	} {
		breaches := test.published.Breaches(test.promises, buyOf(90_000, "USD"))
		if got := describeDifferences(breaches); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
		for _, breach := range breaches {
			if !breach.Source.Is(Written) {
				t.Errorf("%q has no source", test.want)
			}
		}
	}
}

func TestPromisesFillGapsAndTheHarsherCounts(t *testing.T) {
	cancel := action(Cancel, SelfServe)
	const policy = " 14 days notice, or 25% of what is left"
	for _, test := range []struct {
		published Terms
		promises  Promises
		want      string
	}{
		{listing(), promising(cancel), "[cancel (self-serve)]" + policy},
		{
			listing(action(Pause, SelfServe)), promising(cancel, raise("5")),
			"[pause (self-serve) cancel (self-serve)]" + policy,
		},
		{full().listIs(Invalid), promising(cancel), "[]" + policy},
		{listing(action(Cancel, Approval)), promising(cancel.within(days(1))), "[cancel (on approval)]" + policy},
		{
			listing(cancel), promising(action(Cancel, Approval).within(days(9))),
			"[cancel (on approval, done within 9 days)]" + policy,
		},
		{listing(raise("20")), tolerating("15"), "[increase_budget (within limits, up to 15%)]" + policy},
		{listing(raise("2")), tolerating("15"), "[increase_budget (within limits, up to 2%)]" + policy},
		{
			listing(action("increase_budget", Conditional)), tolerating("15"),
			"[increase_budget (within limits, up to 15%)]" + policy,
		},
		{listing(action("update_budget", Conditional)), tolerating("15"), "[update_budget (within limits)]" + policy},
		{
			listing(action("update_budget", Conditional, limit(MaxDeltaPercent, "20", ""))), tolerating("15"),
			"[update_budget (within limits, up to 15%)]" + policy,
		},
		{listing(), promisingPolicy(days(7), percentFee(50)), "[] 14 days notice, or 50% of what is left"},
		{listing(), promisingPolicy(days(7), fixedFee(1, "GBP")), "[] 14 days notice, or a fee of 1 GBP"},
		{
			listing().policyIs(Absent), promisingPolicy(days(7), percentFee(5)),
			"[] 7 days notice, or 5% of what is left",
		},
		{listing().policyIs(Invalid), promisingPolicy(days(7), percentFee(5)), "[] <nil>"},
	} {
		before := fmt.Sprint(test.published.Actions, test.published.Policy)
		relied := test.published.With(test.promises, buyOf(90_000, "USD"))
		if got := fmt.Sprint(relied.Actions, relied.Policy); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
		if after := fmt.Sprint(test.published.Actions, test.published.Policy); after != before {
			t.Errorf("the published terms became %q", after)
		}
	}
}

// reversed returns the order of the same change made backwards.
func reversed(o Order) Order {
	switch o {
	case Harsher:
		return Milder
	case Milder:
		return Harsher
	}
	return o
}
