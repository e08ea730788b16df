package request_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/rungs/request"
)

// example is a call, and the code of a reason that it must be given: none for one that may be sent.
type example struct {
	call string
	code request.Code
}

func checkExamples(t *testing.T, s *scene, examples ...example) {
	t.Helper()
	judge := s.read(t)
	for _, e := range examples {
		got := judge(e.call)
		want := request.Send
		if e.code != "" {
			want = e.code.Answer()
		}
		given := slices.ContainsFunc(got.Reasons, func(r request.Reason) bool { return r.Code == e.code })
		if got.Answer != want || given == (e.code == "") {
			t.Errorf("%s\nwant %s (%s), got %s %v", e.call, want, e.code, got.Answer, got.Reasons)
		}
	}
}

func TestLimitsAreExactAndIncludeTheirEdge(t *testing.T) {
	checkExamples(t, newScene(),
		example{inA(`"budget":66000`), ""},
		example{inA(`"budget":6.6e4`), ""},
		example{inA(`"budget":66000.000000001`), request.OverLimit},
		example{inBoth(`"budget":66000`, `"budget":33000`), ""},
		example{inBoth(`"budget":60001`, `"budget":33001`), request.OverLimit},
		example{update(`"total_budget":{"amount":99000,"currency":"USD"}`), ""},
		example{update(`"total_budget":{"amount":99000.01,"currency":"USD"}`), request.OverLimit},
		example{inBoth(`"budget":50000`, `"budget":40000`), ""},
		example{inBoth(`"budget":49999.99`, `"budget":40000.01`), request.OverLimit},
		example{inA(`"budget":1`), ""},
		example{update(`"total_budget":{"amount":96000,"currency":"USD"},` +
			`"packages":[{"package_id":"a","budget":66000}]`), ""},
		example{update(`"end_time":"2030-02-07T00:00:00Z"`), ""},
		example{update(`"end_time":"2030-02-07T01:00:00+01:00"`), ""},
		example{update(`"end_time":"2030-02-07T00:00:00.001Z"`), request.OverLimit},
		example{update(`"end_time":"9999-01-01T00:00:00Z"`), request.OverLimit},
		example{inA(`"end_time":"2030-01-20T00:00:00Z"`), ""},
		example{update(`"new_packages":` + buying("ctv_prime", "10000")), ""},
		example{update(`"new_packages":` + buying("ctv_prime", "10001")), request.OverLimit},
		example{update(`"paused":true,"context":{"trace":"t1"},"ext":{},"idempotency_key":"k"`), ""},
		example{inA(`"targeting_overlay":{"geo_countries":["US"]}`), ""},
	)
}

func TestASplitChangeIsAddedUp(t *testing.T) {
	s := newScene()
	s.buyer.Threshold = usd(8000)
	const two = `[{"product_id":"ctv_prime","budget":1},{"product_id":"ctv_prime","budget":1}]`
	checkExamples(t, s,
		example{inBoth(`"budget":66000`, `"budget":33000`), request.OverLimit},
		example{update(`"packages":[{"package_id":"a","budget":65000}],"new_packages":` + buying("ctv_prime", "5000")),
			request.OverLimit},
		example{update(`"new_packages":` + two), request.OverLimit},
		example{inBoth(`"budget":10000`, `"budget":79000`), request.NotUnderstood},
	)
}

func TestWhatIsNotUnderstoodGoesToAPerson(t *testing.T) {
	var examples []example
	for _, call := range []string{
		`{"name":"sync_plans","arguments":{}}`,
		`{"name":"update_media_buy","arguments":"{}"}`,
		`{"name":"update_media_buy","arguments":{"paused":true}}`,
		`{"name":"update_media_buy","arguments":{"req":{"media_buy_id":"mb","revision":3,"paused":true}}}`,
		`{"name":"update_media_buy","input":{},"arguments":{"media_buy_id":"mb","revision":3,"paused":true}}`,
		`{"name":"control_media_buy","arguments":{"media_buy_id":"mb","revision":3,"end_time":"2030-02-01T00:00:00Z"}}`,
		update(`"idempotency_key":"k"`),
		update(`"paused":true,"budget":1`),
		update(`"paused":true,"Paused":false`),
		update(`"paused":"true"`),
		update(`"paused":true,"ext":{"budget":1e6}`),
		update(`"paused":true,"daily_budget_cap":null`),
		update(`"paused":true,"invoice_recipient":{}`),
		update(`"paused":true,"account":{"account_id":"acct_1","bill":"them"}`),
		update(`"total_budget":91000`),
		update(`"total_budget":{"amount":91000,"currency":"EUR"}`),
		update(`"total_budget":{"amount":92000,"currency":"USD"},"packages":[{"package_id":"a","budget":61000}]`),
		update(`"packages":[{"package_id":"a","budget":61000},{"package_id":"a","budget":62000}]`),
		update(`"packages":{"package_id":"a","budget":61000}`),
		inA(`"end_time":"2030-02-01T00:00:00Z"`),
		update(`"end_time":"2030-01-02T00:00:00Z"`),
		update(`"new_packages":[{"product_id":"ctv_prime"}]`),
		inA(`"budget":61000,"budget":6100000`),
		inA(`"budget":61000,"b\u0075dget":6100000`),
		inA(`"budget":"61000"`),
		inA(`"budget":null`),
		inA(`"budget":-1`),
		inA(`"budget":1e999999999`),
		inA(`"budget":1e-999999999`),
		inA(`"impressions":9000000`),
		inA(`"bid_price":900`),
		inA(`"paused":false`),
		inA(`"targeting_overlay":{"geo":{"daily_budget":1e6}}`),
		create(`"proposal_id":"p1","total_budget":{"amount":10,"currency":"USD"}`),
		create(`"packages":` + buying("ctv_prime", "null")),
		create(`"total_budget":{"amount":10,"currency":"EUR"},"packages":` + buying("ctv_prime", "10")),
	} {
		examples = append(examples, example{call, request.NotUnderstood})
	}
	checkExamples(t, newScene(), examples...)
}

func TestWhatTheSellerWouldRefuse(t *testing.T) {
	s := newScene()
	s.buy["available_actions"].([]object)[0]["applicable_package_ids"] = []string{"b"}
	checkExamples(t, s,
		example{strings.Replace(update(`"paused":true`), `"mb"`, `"other"`, 1), request.NoSuchBuy},
		example{strings.Replace(update(`"paused":true`), `:3`, `:2`, 1), request.StaleRevision},
		example{strings.Replace(update(`"paused":true`), `"revision":3,`, ``, 1), request.NoRevision},
		example{update(`"paused":false`), request.NotOffered},
		example{update(`"paused":true,"mystery":1,"start_time":"2030-01-12T00:00:00Z"`), request.NotOffered},
		example{update(`"packages":[{"package_id":"z","budget":1}]`), request.NoSuchPackage},
		example{inA(`"targeting_overlay":{"geo_countries":["US"]}`), request.NotOffered},
		example{update(`"paused":true,"account":{"account_id":"acct_2"}`), request.OtherAccount},
		example{create(`"packages":` + buying("absent", "10")), request.NoSuchProduct},
	)
}

func TestWhatStandsBetweenAChangeAndSending(t *testing.T) {
	const source = ", source: IO 4711, date: 2020-01-12}\n"
	raise := inA(`"budget":61000`)
	fifteenPercent := object{"kind": "budget", "max_delta_percent": 15}
	accept := func(term object) func(*scene) {
		term["term_id"] = "t1"
		term["action"] = "increase_budget"
		return func(s *scene) {
			s.buy["accepted_proposal"] = object{"commercial_terms": object{"change_terms": []object{term}}}
		}
	}
	limited := func(bounds object) func(*scene) {
		bounds["kind"] = "budget"
		return func(s *scene) { s.offer("increase_budget", conditional, bounds) }
	}
	for name, tc := range map[string]struct {
		bend func(*scene)
		example
	}{
		"no threshold":            {func(s *scene) { s.buyer.Threshold = nil }, example{raise, request.NoLimit}},
		"no threshold, and a cut": {func(s *scene) { s.buyer = request.Buyer{} }, example{inA(`"budget":5`), ""}},
		"a threshold in euros": {func(s *scene) { s.buyer.Threshold.Currency = "EUR" },
			example{raise, request.OverLimit}},
		"the answers' threshold": {func(s *scene) {
			s.buyer.Threshold = nil
			s.answers = "plan: {reallocation_threshold: 999}"
		}, example{raise, request.OverLimit}},
		"unlimited": {func(s *scene) {
			s.buyer.Threshold = nil
			s.answers = "plan: {reallocation_unlimited: true}"
		}, example{raise, ""}},
		"the total":  {func(s *scene) { s.answers = "plan: {total: 90999}" }, example{raise, request.OverLimit}},
		"the budget": {func(s *scene) { s.buyer.Lines[0].Budget = usd(90999) }, example{raise, request.OverLimit}},
		"another line": {func(s *scene) { s.buyer.Lines[0].Products = []string{"bare"} },
			example{raise, request.NotInPlan}},
		"human review": {func(s *scene) { s.answers = "plan: {human_review_required: true}" },
			example{update(`"paused":true`), request.Held}},
		"a breach": {func(s *scene) {
			s.answers = "tolerances:\n  - {action: increase_budget, max_delta_percent: 15" + source
		},
			example{update(`"paused":true`), request.Held}},
		"a lower limit in writing": {func(s *scene) {
			s.answers = "tolerances:\n  - {action: increase_budget, max_delta_percent: 1%" + source
		}, example{raise, request.OverLimit}},
		"rung 2":  {func(s *scene) { s.seller.Without("plan_id") }, example{raise, request.Held}},
		"no list": {func(s *scene) { delete(s.buy, "available_actions") }, example{raise, request.Held}},
		"no buys": {func(s *scene) { s.seller.Without("get_media_buys") }, example{raise, request.NotSeen}},
		"approval": {func(s *scene) { s.offer("increase_budget", "requires_approval", nil) },
			example{raise, request.NeedsPerson}},
		"a limit in euros": {limited(object{"max_delta_amount": object{"amount": 5000, "currency": "EUR"}}),
			example{raise, request.OverLimit}},
		"a highest result": {limited(object{"max_result_amount": object{"amount": 90999, "currency": "USD"}}),
			example{raise, request.OverLimit}},
		"an accepted limit above the product's": {
			accept(object{"service_mode": conditional, "constraints": fifteenPercent}),
			example{inA(`"budget":69000`), ""}},
		"accepted conditions": {accept(object{"service_mode": conditional, "conditions": []string{"credit_check"}}),
			example{raise, request.NeedsPerson}},
		"a term that is not shown": {func(s *scene) {
			s.offer("increase_budget", selfServe, nil)
			s.buy["available_actions"].([]object)[0]["change_term_id"] = "t9"
		}, example{raise, request.NeedsPerson}},
		"the fine limit under a coarse entry": {func(s *scene) {
			s.buy["available_actions"] = []object{fixtures.Available("update_budget", selfServe)}
		}, example{inA(`"budget":66001`), request.OverLimit}},
		"notice to pause": {func(s *scene) {
			s.offer("pause", selfServe, object{"kind": "effective_timing", "minimum_notice": days(1)})
		}, example{update(`"paused":true`), request.OverLimit}},
		"notice to shorten": {func(s *scene) {
			s.offer("shorten_flight", selfServe, object{"kind": "flight", "minimum_notice": days(5)})
		}, example{update(`"end_time":"2030-01-15T23:59:59Z"`), request.OverLimit}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			tc.bend(s)
			checkExamples(t, s, tc.example)
		})
	}
}

func TestANewBuyNeedsRungFourAndTheBuyersLimits(t *testing.T) {
	s := newScene()
	s.buyer.Threshold = usd(2000000)
	within := create(`"packages":` + buying("ctv_prime", "150000"))
	direct := strings.NewReplacer("create_media_buy", "buy_products", "packages", "purchases").Replace(within)
	checkExamples(t, s,
		example{within, ""},
		example{direct, ""},
		example{create(`"packages":` + buying("ctv_prime", "150000.01")), request.OverLimit},
		example{create(`"total_budget":{"amount":5e6,"currency":"USD"},"packages":` + buying("ctv_prime", "1")),
			request.OverLimit},
		example{create(`"paused":true,"packages":` + buying("bare", "10")), request.Held},
		example{update(`"new_packages":` + buying("bare", "10")), request.Held},
	)
	s.buyer.Lines = nil
	checkExamples(t, s, example{within, request.NoLimit})

	s = newScene()
	s.seller.Without("buying_modes")
	checkExamples(t, s, example{create(`"packages":` + buying("absent", "10")), request.NotSeen})
}

func TestACancellationGoesToAPersonWithItsPrice(t *testing.T) {
	judge := newScene().read(t)
	// Two thirds of each budget is left, and the fee is a quarter of that.
	for call, price := range map[string]string{update(`"canceled":true`): "15000", inA(`"canceled":true`): "10000"} {
		got := judge(call)
		if got.Answer != request.Ask || got.Actions[0].Price.CancelNow.String() != price {
			t.Errorf("%s gives %s, at %+v", call, got.Answer, got.Actions[0].Price)
		}
	}
}

func TestAPersonSeesExactValuesAndNoSecret(t *testing.T) {
	got := newScene().read(t)(update(`"packages":[{"package_id":"a","budget":66000.005,` +
		`"keyword_targets_add":[{"keyword":"tents"}]}],"governance_context":"hush-1",` +
		`"reporting_webhook":{"url":"https://a.example/?token=hush-22222222",` +
		`"authentication":{"credentials":"hush-3"}}`))
	var shown string
	for _, change := range got.Changes {
		if change.Before != nil {
			shown += *change.Before + " to "
		}
		shown += change.After + "; "
	}
	for _, want := range []string{"60000 to 66000.005", "90000 to 96000.005", `"tents"`, "https://a.example/"} {
		if !strings.Contains(shown, want) || strings.Contains(shown, "hush") {
			t.Errorf("want %s and no secret in %s", want, shown)
		}
	}
}

func TestTextThatIsNoCallIsAnError(t *testing.T) {
	deep := `{"name":"x","arguments":` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}"
	for _, text := range []string{"", "[]", "{}", `{"name":7}`, `{"name":"x"} {}`, deep, strings.Repeat(" ", 2<<20)} {
		if _, err := request.Parse(text); err == nil {
			t.Errorf("%.40q was read", text)
		}
	}
}

func TestALargerChangeNeverGetsAFreerAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 2030))
	end := time.Date(2030, time.January, 31, 0, 0, 0, 0, time.UTC)
	endsAt := func(hours int) string {
		return `"end_time":"` + end.Add(time.Duration(hours)*time.Hour).Format(time.RFC3339) + `"`
	}
	budget := func(amount int) string { return fmt.Sprint(`"budget":`, amount) }
	changes := []func(size int) string{
		func(n int) string { return inA(budget(60000 + n*100)) },
		func(n int) string { return inA(budget(60000 - n*100)) },
		func(n int) string { return inBoth(budget(60000+n*60), budget(30000+n*40)) },
		func(n int) string { return inBoth(budget(60000-n*100), budget(30000+n*100)) },
		func(n int) string {
			return update(fmt.Sprintf(`"total_budget":{"amount":%d,"currency":"USD"}`, 90000+n*100))
		},
		func(n int) string { return update(endsAt(n)) },
		func(n int) string { return update(endsAt(-n)) },
		func(n int) string { return inA(endsAt(-n)) },
		func(n int) string { return update(`"new_packages":` + buying("ctv_prime", fmt.Sprint(n*100))) },
		func(n int) string { return create(`"packages":` + buying("ctv_prime", fmt.Sprint(n*100))) },
	}
	turns := 0
	for range 25 {
		judge := randomScene(random).read(t)
		for _, change := range changes {
			before := judge(change(1)).Answer
			for size := 2; size < 600; size += 1 + random.IntN(size) {
				answer := judge(change(size)).Answer
				if answer.Strictness() < before.Strictness() {
					t.Fatalf("%s gets %s, and a smaller change got %s", change(size), answer, before)
				}
				if answer != before {
					turns++
				}
				before = answer
			}
		}
	}
	if turns < 50 {
		t.Errorf("the answer turned only %d times, so few limits were tried", turns)
	}
}

func randomScene(random *rand.Rand) *scene {
	s := newScene()
	money := func(from, span int) object { return object{"amount": from + random.IntN(span), "currency": "USD"} }
	some := func(kind string, bounds object) object {
		for _, name := range slices.Sorted(maps.Keys(bounds))[1:] {
			if random.IntN(2) == 0 {
				delete(bounds, name)
			}
		}
		bounds["kind"] = kind
		return bounds
	}
	mode := func() string {
		return []string{selfServe, conditional, conditional, "requires_approval"}[random.IntN(4)]
	}
	for _, action := range []string{"increase_budget", "decrease_budget", "reallocate_budget"} {
		s.offer(action, mode(), some("budget", object{
			"max_delta_amount":  money(0, 40000),
			"max_delta_percent": random.IntN(60),
			"min_result_amount": money(50000, 50000),
			"max_result_amount": money(80000, 50000),
		}))
	}
	for _, action := range []string{"extend_flight", "shorten_flight"} {
		date := func() string { return fmt.Sprintf("2030-%02d-%02dT00:00:00Z", 1+random.IntN(2), 1+random.IntN(28)) }
		bounds := some("flight", object{
			"max_change":     days(1 + random.IntN(20)),
			"minimum_notice": days(1 + random.IntN(25)),
		})
		bounds[[]string{"earliest_result", "latest_result"}[random.IntN(2)]] = date()
		s.offer(action, mode(), bounds)
	}
	s.buyer.Threshold = usd(random.Int64N(50000))
	s.buyer.Lines[0].Budget = usd(80000 + random.Int64N(60000))
	return s
}
