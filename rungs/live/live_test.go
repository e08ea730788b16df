package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
)

type object = fixtures.Object

var available = fixtures.Available

// scene is a seller with one buy of 90,000 on its one product, which a test bends.
type scene struct {
	seller       *fixtures.Seller
	product, buy object
	answers      string
	signed       live.Signed
}

func newScene() *scene {
	s := &scene{seller: fixtures.Full(), buy: fixtures.Buy("mb_1", fixtures.Package("pkg_1", "ctv_prime", 90000))}
	s.product = s.seller.Products[0]
	s.seller.Buys = []object{s.buy}
	return s
}

func (s *scene) offers(actions ...object) { s.buy["available_actions"] = actions }

func (s *scene) alsoOffers(action object) {
	s.offers(append(s.buy["available_actions"].([]object), action)...)
}

func (s *scene) alsoAdvertises(action object) {
	s.product["allowed_actions"] = append(s.product["allowed_actions"].([]object), action)
}

// addLatePackage adds 30,000 for the last five days of the flight.
func (s *scene) addLatePackage() {
	end, _ := terms.ParseMoment(s.buy["end_time"].(string))
	late := fixtures.Package("pkg_2", "ctv_prime", 30000)
	late["start_time"] = end.AddDate(0, 0, -5).Format(time.RFC3339)
	s.buy["packages"] = append(s.buy["packages"].([]object), late)
	s.buy["total_budget"] = 120000
}

func (s *scene) accepts(terms ...object) {
	s.buy["accepted_proposal"] = object{"commercial_terms": object{"change_terms": terms}}
}

// record probes the seller, and returns all that a buy is judged by.
func (s *scene) record(t *testing.T) (*evidence.Record, evidence.Options, live.Signed) {
	t.Helper()
	url := fixtures.Start(t, s.seller).URL
	record, err := probe.Run(t.Context(), probe.Request{URL: url, Buys: true})
	if err != nil {
		t.Fatal(err)
	}
	var options evidence.Options
	if s.answers != "" {
		options.Answers = "format_version: 1\nseller: " + url + "\n" + s.answers
	}
	return record, options, s.signed
}

// judge places the buy as of ten days into its flight.
func (s *scene) judge(t *testing.T) *live.Buy {
	t.Helper()
	record, options, signed := s.record(t)
	seller, err := live.NewSeller(record, options, signed)
	if err != nil {
		t.Fatal(err)
	}
	buys := observe.RecordedBuys(record)
	if start, ok := terms.ParseMoment(buys.List[0].Start); ok {
		buys.At = start.Add(10 * 24 * time.Hour)
	}
	return seller.Buy(buys.List[0], buys)
}

func upTo(percent int, action object) object {
	action["constraints"] = object{"kind": "budget", "max_delta_percent": percent}
	return action
}

func term(action, mode string) object {
	return object{"term_id": "t_" + action, "action": action, "service_mode": mode}
}

func withStatus(status string, actions ...string) func(*scene) {
	return func(s *scene) {
		s.buy["status"] = status
		s.offers()
		for _, action := range actions {
			s.alsoOffers(available(action, "self_serve"))
		}
	}
}

func TestABuyIsPlacedByItsOwnTerms(t *testing.T) {
	const conditional = "conditional_self_serve"
	for _, tc := range []struct {
		name       string
		bend       func(*scene)
		rung       rungs.Rung
		cost       string
		mismatches string
	}{
		{"as advertised", func(*scene) {}, 4, "15,000 USD", ""},
		{"needs approval", func(s *scene) {
			s.buy["available_actions"].([]object)[2]["mode"] = "requires_approval"
		}, 2, "15,000 USD", "decrease_budget self_serve requires_approval"},
		{"cannot be cancelled", withStatus("active", "pause", "decrease_budget"),
			3, "up to 60,000 USD", "cancel self_serve not_offered"},
		{"paused, so not pausable", withStatus("paused", "resume", "cancel", "decrease_budget"), 4, "15,000 USD", ""},
		{"pending, where the product allows no change", func(s *scene) {
			withStatus("pending_start", "cancel")(s)
			s.product["allowed_actions"].([]object)[2]["allowed_statuses"] = []string{"active"}
		}, 2, "22,500 USD", ""},
		{"a package that has not begun", func(s *scene) { s.addLatePackage() }, 4, "22,500 USD", ""},
		{"a package that has not begun, and one fixed fee", func(s *scene) {
			s.addLatePackage()
			s.product["cancellation_policy"] = fixtures.Policy(14, object{"type": "fixed_fee", "amount": 5000})
		}, 4, "5,000 USD", ""},
		{"a total below its packages'", func(s *scene) { s.buy["total_budget"] = 0 }, 4, "not known", ""},
		{"packages that share a lower total", func(s *scene) {
			s.buy["total_budget"] = 60000
			s.buy["budget_allocation"] = object{"mode": "seller_optimized"}
		}, 4, "10,000 USD", ""},
		{"cancel for other packages only", func(s *scene) {
			s.buy["available_actions"].([]object)[1]["applicable_package_ids"] = []string{"pkg_9"}
		}, 3, "up to 60,000 USD", "cancel self_serve only for some packages"},
		{"cancel for all its packages", func(s *scene) {
			s.buy["available_actions"].([]object)[1]["applicable_package_ids"] = []string{"pkg_1"}
		}, 4, "15,000 USD", ""},
		{"cancel on conditions", func(s *scene) {
			cancel := term("cancel", "self_serve")
			cancel["conditions"] = []string{"seller_consent"}
			s.accepts(cancel)
		}, 3, "up to 60,000 USD", "cancel self_serve only on conditions"},
		{"a slow cancellation in its accepted term alone", func(s *scene) {
			cancel := term("cancel", "self_serve")
			cancel["processing_sla"] = object{"completion_max": "P10D"}
			s.accepts(cancel)
			s.buy["available_actions"] = s.buy["available_actions"].([]object)[1:]
		}, 3, "37,500 USD", "pause self_serve not_offered; cancel not stated 10 days"},
		{"shows no list", func(s *scene) { delete(s.buy, "available_actions") }, 1, "up to 60,000 USD", ""},
		{"a garbled list", func(s *scene) { s.buy["available_actions"].([]object)[0]["mode"] = 7 },
			1, "up to 60,000 USD",
			"pause self_serve invalid; cancel self_serve invalid; decrease_budget self_serve invalid"},
		{"one of the advertised modes", func(s *scene) {
			s.alsoAdvertises(fixtures.Action("extend_flight", "self_serve", "requires_approval"))
			s.alsoOffers(available("extend_flight", "requires_approval"))
		}, 4, "15,000 USD", ""},
		{"a coarse action", withStatus("active", "pause", "cancel", "update_budget"), 4, "15,000 USD", ""},
		{"conditional, with no limit", func(s *scene) { s.alsoOffers(available("increase_budget", conditional)) },
			2, "15,000 USD", ""},
		{"conditional, with the product's limit", func(s *scene) {
			s.alsoAdvertises(upTo(10, fixtures.Action("increase_budget", conditional)))
			s.alsoOffers(available("increase_budget", conditional))
		}, 4, "15,000 USD", ""},
		{"an accepted limit below the advertised", func(s *scene) {
			s.alsoAdvertises(upTo(10, fixtures.Action("increase_budget", conditional)))
			s.alsoOffers(available("increase_budget", conditional))
			s.accepts(upTo(2, term("increase_budget", conditional)))
		}, 4, "15,000 USD", "increase_budget up to 10% up to 2%"},
		{"stricter than its accepted term", func(s *scene) {
			s.alsoOffers(available("extend_flight", "seller_managed"))
			s.accepts(term("extend_flight", "self_serve"))
		}, 4, "15,000 USD", "extend_flight self_serve seller_managed"},
		{"a slower cancellation", func(s *scene) {
			s.buy["available_actions"].([]object)[1]["sla"] = object{"completion_max": "P2D"}
		}, 4, "15,000 USD", "cancel not stated 2 days"},
		{"its harshest product's policy", func(s *scene) {
			steep := fixtures.FullProduct("steep", "Steep")
			steep["cancellation_policy"] = fixtures.Policy(30, object{"type": "full_commitment"})
			s.seller.Products = append(s.seller.Products, steep)
			s.buy["packages"] = append(s.buy["packages"].([]object), fixtures.Package("pkg_2", "steep", 0))
		}, 3, "60,000 USD", ""},
		{"a product that is not in the catalogue", func(s *scene) {
			s.buy["packages"] = append(s.buy["packages"].([]object), fixtures.Package("pkg_2", "gone", 0))
		}, 3, "up to 60,000 USD", ""},
		{"no dates", func(s *scene) { delete(s.buy, "start_time") }, 4, "up to 90,000 USD", ""},
		{"no budget", func(s *scene) { s.buy["total_budget"] = "plenty" }, 4, "not known", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newScene()
			tc.bend(s)
			buy := s.judge(t)
			var mismatches []string
			for _, m := range buy.Mismatches {
				mismatches = append(mismatches, fmt.Sprint(m.Action, " ", m.Advertised, " ", m.Resolved))
			}
			got := strings.Join(mismatches, "; ")
			if buy.Ceiling != tc.rung || buy.InWords(buy.Currency) != tc.cost || got != tc.mismatches {
				t.Errorf("rung %d, cost %s, mismatches %q", buy.Ceiling, buy.InWords(buy.Currency), got)
			}
			if (len(buy.Alone) == 0) != (tc.rung < 3) {
				t.Errorf("on rung %d the agent may %v", tc.rung, buy.Alone)
			}
		})
	}
}

func promised(actions ...string) string {
	text := "actions:\n"
	for _, action := range actions {
		text += "  - {action: " + action + ", modes: self_serve, source: IO 4711, date: 2020-01-12}\n"
	}
	return text
}

func TestABuyIsHeldToWhatWasPromised(t *testing.T) {
	const fifteenPercent = "tolerances:\n" +
		"  - {action: increase_budget, max_delta_percent: 15, source: IO 4711, date: 2020-01-12}\n"
	atSigning := func(string) (published, written terms.Promises) {
		source := &terms.Source{Origin: terms.Written, Document: "the exhibit"}
		published.Actions = []terms.Action{{Name: terms.Cancel, Modes: terms.Modes{terms.SelfServe}, Source: source}}
		return published, written
	}
	for _, tc := range []struct {
		name, answers string
		bend          func(*scene)
		broken        []string
	}{
		{"kept", promised("pause", "cancel", "decrease_budget"), func(*scene) {}, nil},
		{"an action gone", promised("pause"), withStatus("active", "cancel", "decrease_budget"), []string{"pause"}},
		{"cancel gone", promised("cancel"), withStatus("active", "pause", "decrease_budget"), []string{"cancel"}},
		{"missing only for its status", promised("pause"), withStatus("paused", "resume", "cancel"), nil},
		{"nothing to resume", promised("resume"), func(s *scene) {
			s.alsoAdvertises(fixtures.Action("resume", "self_serve"))
		}, nil},
		{"a lower limit", fifteenPercent, func(s *scene) {
			s.alsoOffers(available("increase_budget", "conditional_self_serve"))
			s.accepts(upTo(2, term("increase_budget", "conditional_self_serve")))
		}, []string{"increase_budget"}},
		{"gone from the product too, since signing", "", func(s *scene) {
			s.signed = atSigning
			s.product["allowed_actions"] = []object{fixtures.Action("pause", "self_serve")}
			withStatus("active", "pause", "decrease_budget")(s)
		}, []string{"cancel"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newScene()
			s.answers = tc.answers
			tc.bend(s)
			buy := s.judge(t)
			var broken []string
			for _, breach := range buy.Breaches {
				broken = append(broken, breach.Action)
			}
			if !slices.Equal(broken, tc.broken) || len(broken) > 0 && len(buy.Alone) > 0 {
				t.Errorf("broken: %v; the agent may %v", buy.Breaches, buy.Alone)
			}
		})
	}
}

func TestWritingLiftsOnlyTheDocumentedRung(t *testing.T) {
	s := newScene()
	s.answers = "tolerances:\n  - {action: increase_budget, max_delta_percent: 15, source: IO 4711, date: 2020-01-12}\n"
	s.alsoOffers(available("increase_budget", "conditional_self_serve"))
	if buy := s.judge(t); buy.Ceiling != 2 || buy.Documented != 4 {
		t.Errorf("rung %d, and %d in writing", buy.Ceiling, buy.Documented)
	}

	s = newScene()
	s.answers = promised("pause", "cancel", "decrease_budget")
	delete(s.buy, "available_actions")
	if buy := s.judge(t); buy.Documented != 1 || len(buy.Breaches) > 0 {
		t.Errorf("a buy with no list is on rung %d in writing, with %v", buy.Documented, buy.Breaches)
	}
}

func TestAListThatMayHideABuyIsNotPassed(t *testing.T) {
	for name, bend := range map[string]func(*scene){
		"one id for two buys": func(s *scene) { s.seller.Buys = append(s.seller.Buys, fixtures.Buy("mb_1")) },
		"every buy under another brand": func(s *scene) {
			s.buy["account"].(object)["brand"] = object{"domain": "acme-group.example"}
		},
	} {
		s := newScene()
		bend(s)
		asked := probe.Request{URL: fixtures.Start(t, s.seller).URL, Brand: "acme.example", Buys: true}
		asked.Credentials.Token = "sesame-and-barley"
		record, err := probe.Run(t.Context(), asked)
		if err != nil {
			t.Fatal(err)
		}
		review, err := live.ReviewOf(record, evidence.Options{}, nil)
		if err != nil || review.Result() != rungs.Inconclusive || !review.Partial {
			t.Errorf("%s: %+v, %v", name, review, err)
		}
	}
}

func TestAnUncheckedBuyPassesOnlyWithNothingToHoldItTo(t *testing.T) {
	noList := func(s *scene) { delete(s.buy, "available_actions") }
	noTerms := func(s *scene) { delete(s.product, "allowed_actions") }
	inWriting := func(s *scene) { s.answers = promised("pause") }
	accepted := func(s *scene) { s.accepts(term("pause", "self_serve")) }
	otherProduct := func(s *scene) { s.product["product_id"] = "ctv_other" }
	sampled := func(s *scene) { s.seller.Without("buying_modes") }
	for name, tc := range map[string]struct {
		bends []func(*scene)
		want  rungs.Result
	}{
		"advertised":            {[]func(*scene){noList}, rungs.Inconclusive},
		"promised":              {[]func(*scene){noList, noTerms, inWriting}, rungs.Inconclusive},
		"accepted":              {[]func(*scene){noList, noTerms, accepted}, rungs.Inconclusive},
		"a product not sampled": {[]func(*scene){otherProduct, sampled}, rungs.Inconclusive},
		"a product withdrawn":   {[]func(*scene){otherProduct}, rungs.Passed},
		"nothing to compare":    {[]func(*scene){noList, noTerms}, rungs.Passed},
	} {
		s := newScene()
		for _, bend := range tc.bends {
			bend(s)
		}
		review, err := live.ReviewOf(s.record(t))
		if err != nil {
			t.Fatal(err)
		}
		if review.Result() != tc.want || review.Unchecked != 1 {
			t.Errorf("%s: result %d, with %d unchecked", name, review.Result(), review.Unchecked)
		}
	}
}

func TestABuyInAnUnknownStatusIsNotAllSeen(t *testing.T) {
	buy := newScene().judge(t)
	buy.Status = "on_hold"
	if buy.Checked() {
		t.Error("it counts as checked")
	}
}

func TestAPromisedCancellationThatTheBuyOmitsIsNoWayOut(t *testing.T) {
	const onApproval = "actions:\n" +
		"  - {action: cancel, modes: requires_approval, done_within: 1 day, source: IO 4711, date: 2020-01-12}\n"
	withoutCancel := []object{fixtures.Action("pause", "self_serve")}
	for _, tc := range []struct {
		name, answers string
		advertised    []object
		broken        bool
	}{
		{"advertised too", promised("cancel"), []object{fixtures.Action("cancel", "self_serve")}, true},
		{"self-serve in writing alone", promised("cancel"), withoutCancel, true},
		{"on a product with no list", onApproval, nil, true},
		{"by asking the seller", onApproval, withoutCancel, false},
	} {
		s := newScene()
		s.answers = tc.answers
		s.product["allowed_actions"] = tc.advertised
		withStatus("active", "pause", "decrease_budget")(s)
		if buy := s.judge(t); (len(buy.Breaches) > 0) != tc.broken || buy.CostKnown == tc.broken {
			t.Errorf("%s: breaches %v, and leaving costs %s", tc.name, buy.Breaches, buy.InWords(buy.Currency))
		}
	}
}
