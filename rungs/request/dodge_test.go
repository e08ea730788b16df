package request_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/rungs/request"
)

func TestAChangeInsideAnotherKeepsItsOwnTerms(t *testing.T) {
	capped := inA(`"targeting_overlay":{"geo_countries":["US"],"frequency_cap":{"max_impressions":3}}`)
	keywords := inA(`"keyword_targets_add":[{"keyword":"tents"}]`)
	s := newScene()
	s.buy["start_time"] = "2030-01-15T00:00:00Z"
	s.offer("update_flight_dates", selfServe, nil)
	checkExamples(t, s,
		example{capped, request.NeedsPerson},
		example{keywords, ""},
		example{inA(`"keyword_targets_add":[{"keyword":"tents","bid_price":900}]`), request.NotUnderstood},
		example{inA(`"targeting_overlay":{"keyword_targets":[{"bid_price":900}]}`), request.NotUnderstood},
		example{update(`"start_time":"2030-01-15T00:00:00Z","end_time":"2030-02-07T00:00:00Z"`), ""},
		example{update(`"start_time":"2030-01-15T00:00:00Z","end_time":"2030-06-01T00:00:00Z"`), request.NeedsPerson},
		example{update(`"start_time":"2030-05-15T00:00:00Z","end_time":"2030-06-01T00:00:00Z"`), ""},
	)
	s.offer("update_frequency_caps", selfServe, nil)
	s.offer("update_keywords", "requires_approval", nil)
	checkExamples(t, s, example{capped, ""}, example{keywords, request.NeedsPerson})
}

func TestWhatTheSellerShowsAgainstARequestIsHeeded(t *testing.T) {
	raise := inA(`"budget":61000`)
	control := strings.Replace(raise, "update_media_buy", "control_media_buy", 1)
	purchase := create(`"packages":` + buying("ctv_prime", "500"))
	accept := func(key string, value any) func(*scene) {
		term := object{"term_id": "t1", "action": "increase_budget", "service_mode": conditional, key: value}
		return func(s *scene) {
			s.buy["accepted_proposal"] = object{"commercial_terms": object{"change_terms": []object{term}}}
		}
	}
	repeat := func(revision int) func(*scene) {
		return func(s *scene) {
			again := maps.Clone(s.buy)
			again["revision"] = revision
			s.seller.Buys = append(s.seller.Buys, again)
		}
	}
	for name, tc := range map[string]struct {
		bend func(*scene)
		example
	}{
		"a tool that it lacks": {func(s *scene) { s.seller.Without("control_media_buy") },
			example{control, request.NoSuchTool}},
		"a tool with no revision": {func(s *scene) {
			s.seller.Without("control_media_buy")
			s.seller.Tools = append(s.seller.Tools, fixtures.NewTool("control_media_buy", false, "packages"))
		}, example{control, request.NoRevision}},
		"a price that it lacks": {func(*scene) {},
			example{strings.Replace(purchase, `"cpm"`, `"cpc"`, 1), request.Unavailable}},
		"a minimum spend": {func(s *scene) {
			s.seller.Products[0]["pricing_options"].([]object)[0]["min_spend_per_package"] = 501
		}, example{purchase, request.Unavailable}},
		"an expired offer": {func(s *scene) { s.seller.Products[0]["expires_at"] = "2020-01-01T00:00:00Z" },
			example{purchase, request.Unavailable}},
		"a term for another status": {accept("allowed_statuses", []string{"paused"}),
			example{raise, request.NeedsPerson}},
		"a term with limits of another kind": {
			accept("constraints", object{"kind": "effective_timing", "minimum_notice": days(3)}),
			example{raise, request.NeedsPerson}},
		"a total below its packages'": {func(s *scene) { s.buy["total_budget"] = 1000 },
			example{raise, request.OverLimit}},
		"a flight that has ended": {func(s *scene) { s.buy["end_time"] = "2030-01-10T00:00:00Z" },
			example{raise, request.NotUnderstood}},
		"the buy twice, alike":     {repeat(3), example{raise, ""}},
		"the buy twice, different": {repeat(4), example{raise, request.Held}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene()
			tc.bend(s)
			checkExamples(t, s, tc.example)
		})
	}
}

func TestAVagueLimitIsNotTakenForNone(t *testing.T) {
	for rest, code := range map[string]request.Code{
		"total: about 500":           request.Held,
		"human_review_required: TBD": request.Held,
		"total: none":                "",
	} {
		s := newScene()
		s.answers = "plan: {" + rest + "}"
		checkExamples(t, s, example{inA(`"budget":61000`), code})
	}
}

func TestALinesBudgetIsOnlyForItsOwnDates(t *testing.T) {
	for year, code := range map[int]request.Code{2020: request.NotInPlan, 2030: "", 2031: request.NotInPlan} {
		s := newScene()
		s.buyer.Lines[0].Start = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
		s.buyer.Lines[0].End = s.buyer.Lines[0].Start.AddDate(0, 1, 0)
		checkExamples(t, s, example{create(`"packages":` + buying("ctv_prime", "500")), code})
	}
}

func TestAnAccountNamedByItsBrandMustBeTheCallers(t *testing.T) {
	const account = `"account":{"brand":{"domain":"acme.example"},"operator":"agency.example"},`
	call := create(account + `"brand":{"domain":"zeta.example"},"packages":` + buying("ctv_prime", "500"))
	pause := update(account + `"paused":true`)
	for _, tc := range []struct {
		caller probe.Request
		example
	}{
		{probe.Request{Account: "acct_1"}, example{pause, request.OtherAccount}},
		{probe.Request{Brand: "zeta.example"}, example{call, request.OtherAccount}},
		{probe.Request{Brand: "acme.example", Operator: "rival.example"}, example{pause, request.OtherAccount}},
		{probe.Request{Brand: "www.acme.example"}, example{pause, ""}},
	} {
		s := newScene()
		s.caller = tc.caller
		checkExamples(t, s, tc.example)
	}
}
