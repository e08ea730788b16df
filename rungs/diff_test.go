package rungs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// diffScene is a seller, and how the buyer probes and scores it.
type diffScene struct {
	seller   *fixtures.Seller
	governor *fixtures.Seller
	request  probe.Request
	options  evidence.Options
	edit     func(*rungs.Scorecard)
}

type diffStep func(*diffScene)

// diffCard scores the full seller after some steps.
func diffCard(t testing.TB, steps ...diffStep) *rungs.Scorecard {
	t.Helper()
	scene := &diffScene{seller: fixtures.Full(), edit: func(*rungs.Scorecard) {}}
	for _, step := range steps {
		if step != nil {
			step(scene)
		}
	}
	server := fixtures.Start(t, scene.seller)
	defer server.Close()
	if scene.request.URL = server.URL; scene.governor != nil {
		governor := fixtures.Start(t, scene.governor)
		defer governor.Close()
		scene.request.Governance = governor.URL
	}
	record, err := probe.Run(t.Context(), scene.request)
	if err != nil {
		t.Fatal(err)
	}
	card, err := rungs.Score(record, scene.options)
	if err != nil {
		t.Fatal(err)
	}
	if card.Governance != "" {
		card.Governance = "https://governance.example/mcp"
	}
	scene.edit(card)
	return card
}

func diffAll(steps ...diffStep) diffStep {
	return func(s *diffScene) {
		for _, step := range steps {
			step(s)
		}
	}
}

func diffWithout(names ...string) diffStep { return func(s *diffScene) { s.seller.Without(names...) } }

func diffField(name string, value any) diffStep {
	return func(s *diffScene) { s.seller.Products[0][name] = value }
}

func diffPercent(rate float64) fixtures.Object {
	return fixtures.Object{"type": "percent_remaining", "rate": rate}
}

func diffFixed(amount int) fixtures.Object {
	return fixtures.Object{"type": "fixed_fee", "amount": amount}
}

func diffFee(fee fixtures.Object) diffStep {
	return diffField("cancellation_policy", fixtures.Policy(14, fee))
}

func diffNotice(interval int, unit string) diffStep {
	return diffField("cancellation_policy", fixtures.Object{"notice_period": fixtures.Object{"interval": interval, "unit": unit}, "cancellation_fee": diffPercent(0.25)})
}

// diffAction replaces decrease_budget, the full seller's one envelope action.
func diffAction(name, modes string, extras fixtures.Object) diffStep {
	action := fixtures.Action(name, strings.Fields(modes)...)
	for key, value := range extras {
		action[key] = value
	}
	return diffField("allowed_actions", []fixtures.Object{fixtures.Action("pause", "self_serve"), fixtures.Action("cancel", "self_serve"), action})
}

func diffLimit(action, kind, bound string, value any) diffStep {
	return diffAction(action, rungs.Conditional, fixtures.Object{"constraints": fixtures.Object{"kind": kind, bound: value}})
}

func diffPromise(period string) diffStep {
	return diffAction("decrease_budget", rungs.Approval, fixtures.Object{"sla": fixtures.Object{"completion_max": period}})
}

func diffProducts(products ...fixtures.Object) diffStep {
	return func(s *diffScene) { s.seller.Products = products }
}

func diffPriced(id string, rate float64) fixtures.Object {
	product := fixtures.FullProduct(id, "Package "+id)
	product["cancellation_policy"] = fixtures.Policy(14, diffPercent(rate))
	return product
}

func diffBare(id string) fixtures.Object { return fixtures.BareProduct(id, "Package "+id) }

func diffGoverned(days int) diffStep {
	return func(s *diffScene) { s.governor = fixtures.Governor(days) }
}

func diffNamed(ids ...string) diffStep { return func(s *diffScene) { s.options.Products = ids } }

func diffMarked(tools ...string) diffStep {
	return func(s *diffScene) {
		for _, tool := range tools {
			*s.seller.Tool(tool).ReadOnly = true
		}
	}
}

func diffToken(s *diffScene) { s.request.Credentials.Token = "a-token-for-tests" }

func diffHidden(s *diffScene) { s.seller.HideSchemas = true }

func diffLocked(s *diffScene) { s.seller.Token = "another-token-for-tests" }

func diffBudget(s *diffScene) {
	s.options.Budget = &evidence.Budget{Amount: "1000", Currency: "USD", FlightDays: 30}
}

// diffServed has the seller advertise one release and answer in another.
func diffServed(advertised, served string) diffStep {
	return func(s *diffScene) {
		s.seller.Release, s.seller.Capabilities["adcp"].(fixtures.Object)["supported_versions"] = served, []string{"3.0", advertised}
	}
}

// diffCut fails every page of the catalogue after the first product.
func diffCut(s *diffScene) {
	s.seller.PageSize = 1
	s.seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		paging, _ := c.Arguments["pagination"].(fixtures.Object)
		if paging["cursor"] != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		return paging["cursor"] != nil
	}
}

func diffSummary(changes []rungs.Change) string {
	var words []string
	for _, change := range changes {
		words = append(words, string(change.Kind)+":"+change.ID+map[bool]string{true: "?"}[change.Unordered])
	}
	slices.Sort(words)
	return strings.NewReplacer("_visibility", "", "rubric_or_scope", "measure").Replace(strings.Join(words, " "))
}

func TestChanges(t *testing.T) {
	const budget, flight = "decrease_budget", "extend_flight"
	money := func(amount int, currency string) fixtures.Object {
		return fixtures.Object{"amount": amount, "currency": currency}
	}
	period := func(interval int, unit string) fixtures.Object {
		return fixtures.Object{"interval": interval, "unit": unit}
	}
	percent := func(limit int) diffStep { return diffLimit(budget, "budget", "max_delta_percent", limit) }
	statuses := func(list ...string) diffStep {
		return diffAction(budget, rungs.SelfServe, fixtures.Object{"allowed_statuses": list})
	}
	two := func(rate float64) diffStep { return diffProducts(diffPriced("a", rate), diffBare("b")) }
	unlimited := diffAction(budget, rungs.Conditional, nil)
	twoCurrencies := diffField("pricing_options", []fixtures.Object{{"currency": "USD"}, {"currency": "EUR"}})
	madeUp := func(products ...fixtures.Object) diffStep {
		return diffAll(diffProducts(products...), diffWithout("buying_modes"))
	}
	// A question mark follows a change that has no order.
	for _, tc := range []struct {
		name     string
		old, new diffStep
		want     string
	}{
		{"a tool field went", nil, diffWithout("revision"), "worse:ceiling worse:revision"},
		{"a field went and the rung held", nil, diffWithout("paused"), "worse:paused"},
		{"the policy went", nil, diffWithout("cancellation_policy"), "worse:cancellation_policy worse:ceiling"},
		{"the policy went from a non-guaranteed product", diffField("delivery_type", "non_guaranteed"),
			diffAll(diffField("delivery_type", "non_guaranteed"), diffWithout("cancellation_policy")), "worse:cancellation_policy worse:ceiling"},
		{"the actions went", nil, diffWithout("allowed_actions"), "worse:allowed_actions worse:ceiling"},
		{"one action for another", nil, diffAction(flight, rungs.SelfServe, nil), "better:action worse:action"},
		{"a field is disclaimed", nil, func(s *diffScene) {
			s.seller.Tool("create_media_buy").Properties()["paused"] = fixtures.Object{"description": "This is not honored."}
		}, "worse:paused"},
		{"the catalogue tool went", nil, func(s *diffScene) {
			s.seller = fixtures.Full().With(func(s *fixtures.Seller) { s.Tools = slices.Delete(s.Tools, 1, 2) })
		}, "worse:ceiling"},

		{"rate", nil, diffFee(diffPercent(0.3)), "worse:cancellation_fee"},
		{"amount", diffFee(diffFixed(900)), diffFee(diffFixed(1000)), "worse:cancellation_fee"},
		{"no fee is a fee of nothing", diffFee(fixtures.Object{"type": "none"}), diffFee(diffFixed(0)), ""},
		{"the whole budget", nil, diffFee(fixtures.Object{"type": "full_commitment"}), "worse:cancellation_fee worse:ceiling"},
		{"silence for the whole budget", diffWithout("cancellation_policy"), diffFee(fixtures.Object{"type": "full_commitment"}), "worse:cancellation_policy?"},
		{"a rate for an amount", nil, diffFee(diffFixed(1)), "worse:cancellation_fee?"},
		{"another currency", diffFee(diffFixed(900)), diffAll(diffFee(diffFixed(800)), diffField("pricing_options", []fixtures.Object{{"currency": "GBP"}})), "worse:cancellation_fee?"},
		{"a currency added", diffFee(diffFixed(900)), diffAll(diffFee(diffFixed(900)), twoCurrencies), ""},
		{"a currency added to a higher fee", diffFee(diffFixed(900)), diffAll(diffFee(diffFixed(901)), twoCurrencies), "worse:cancellation_fee"},
		{"the same notice in hours", nil, diffNotice(336, "hours"), ""},
		{"an hour more notice", nil, diffNotice(337, "hours"), "worse:notice_period"},
		{"campaign is longest", diffNotice(9999, "days"), diffNotice(1, "campaign"), "worse:notice_period"},

		{"mode", nil, diffAction(budget, rungs.Approval, nil), "worse:ceiling worse:mode"},
		{"conditional without numbers", nil, unlimited, "worse:ceiling worse:mode"},
		{"a new action without numbers", nil, func(s *diffScene) {
			product := s.seller.Products[0]
			product["allowed_actions"] = append(product["allowed_actions"].([]fixtures.Object), fixtures.Action(flight, rungs.Conditional))
		}, "worse:action worse:ceiling"},
		{"conditional with numbers", nil, percent(10), "worse:mode worse:tolerance"},
		{"modes in another order", diffAction(budget, "self_serve requires_approval", nil), diffAction(budget, "requires_approval self_serve", nil), ""},
		{"a status went", nil, statuses("active"), "worse:allowed_statuses"},
		{"the default statuses spelt out", nil, statuses("paused", "active", "pending_start", "pending_creatives"), ""},
		{"a longer promise", diffPromise("PT23H"), diffPromise("P1D"), "worse:completion_max"},
		{"the same promise in hours", diffPromise("PT48H"), diffPromise("P2D"), ""},
		{"minutes are not months", diffPromise("PT2M"), diffPromise("P1M"), "worse:completion_max"},
		{"a promise went", diffPromise("P1D"), diffAction(budget, rungs.Approval, nil), "worse:completion_max"},
		{"no promise is needed for self-serve", diffPromise("P1D"), nil, "better:ceiling better:mode"},
		{"a lower maximum", percent(10), percent(9), "worse:tolerance"},
		{"a higher minimum", diffLimit(budget, "budget", "min_result_amount", money(5, "USD")), diffLimit(budget, "budget", "min_result_amount", money(6, "USD")), "worse:tolerance"},
		{"a limit in another currency", diffLimit(budget, "budget", "max_delta_amount", money(5, "USD")), diffLimit(budget, "budget", "max_delta_amount", money(6, "JPY")), "worse:tolerance?"},
		{"a limit in other units", diffLimit(flight, "flight", "max_change", period(2, "days")), diffLimit(flight, "flight", "max_change", period(47, "hours")), "worse:tolerance"},
		{"an earlier last date", diffLimit(flight, "flight", "latest_result", "2030-01-01T00:00:00Z"), diffLimit(flight, "flight", "latest_result", "2030-01-01T00:00:00+01:00"), "worse:tolerance"},
		{"the numbers went", percent(10), unlimited, "worse:ceiling worse:tolerance"},
		{"a write marked read-only", diffWithout("readOnlyHint"), diffMarked("create_media_buy"), "worse:write_marked_read_only"},
		{"another write marked read-only", diffMarked("create_media_buy"), diffMarked("create_media_buy", "update_media_buy"), "worse:write_marked_read_only"},
		{"a shorter window", diffGoverned(30), diffGoverned(7), "worse:aggregation_window"},

		{"an expired token", diffToken, diffAll(diffToken, diffLocked), "lost:ceiling"},
		{"hidden schemas", nil, diffHidden, "lost:ceiling lost:governance_surface lost:idempotency lost:paused lost:required_fields lost:revision lost:surface"},
		{"a cut catalogue hides the low product", two(0.25), diffAll(two(0.25), diffCut), "lost:ceiling lost:products lost:scope"},
		{"an older release served", nil, diffAll(diffServed("3.1", "3.0"), diffWithout("allowed_actions")), "lost:allowed_actions lost:ceiling"},
		{"an older release has no limits", diffAll(diffServed("3.2", "3.2"), percent(10)), diffAll(diffServed("3.2", "3.1"), unlimited), "lost:ceiling lost:tolerance"},
		{"the governance agent is unreadable", diffGoverned(30), diffAll(diffGoverned(30), func(s *diffScene) { s.governor.Token = "not-given" }), "lost:aggregation_window lost:ceiling"},
		{"gone for an anonymous caller", diffToken, diffWithout("revision", "cancellation_policy"),
			"lost:cancellation_policy lost:ceiling lost:read_only_scope lost:revision measure:seen_as"},
		{"gone for a caller with credentials", nil, diffAll(diffToken, diffWithout("revision")), "gained:read_only_scope measure:seen_as worse:ceiling worse:revision"},
		{"a named product did not come back", diffAll(two(0.25), diffNamed("a", "b")), diffAll(diffProducts(diffBare("b")), diffNamed("b", "a")), "lost:products"},
		{"a fee rose behind a cut", diffProducts(diffPriced("a", 0.25), diffPriced("b", 0.25)),
			diffAll(diffProducts(diffPriced("a", 0.3), diffPriced("b", 0.25)), diffCut), "lost:products lost:scope worse:cancellation_fee"},

		{"a wider scope", diffAll(two(0.25), diffNamed("a")), two(0.25), "measure:ceiling measure:named_products measure:products"},
		{"a wider scope and a higher fee", diffAll(two(0.25), diffNamed("a")), two(0.3), "measure:ceiling measure:named_products measure:products worse:cancellation_fee"},
		{"another product named", diffAll(two(0.25), diffNamed("a")), diffAll(two(0.25), diffNamed("b")), "measure:ceiling measure:named_products measure:products measure:products"},
		{"a budget below the fee", diffFee(diffFixed(2000)), diffAll(diffFee(diffFixed(2000)), diffBudget), "measure:budget measure:cancellation_policy measure:ceiling"},
		{"governance dropped", diffGoverned(30), nil, "measure:aggregation_window measure:ceiling measure:governance"},
		{"another rubric", nil, diffAll(diffWithout("revision"), diffFee(diffPercent(0.3)), func(s *diffScene) { s.edit = func(c *rungs.Scorecard) { c.RubricVersion++ } }),
			"measure:ceiling measure:revision measure:rubric worse:cancellation_fee"},
		{"answers dropped", func(s *diffScene) { s.edit = func(c *rungs.Scorecard) { c.Documented = 5 } }, nil, "measure:documented"},

		{"churn", diffProducts(diffPriced("a", 0.25), diffPriced("b", 0.25)), diffProducts(diffPriced("c", 0.4), diffPriced("a", 0.25)), "churn:products churn:products"},
		{"a new low product", diffProducts(diffPriced("a", 0.25)), two(0.25), "churn:products worse:ceiling"},
		{"a product fell under a low ceiling", two(0.25), diffProducts(diffBare("a"), diffBare("b")), "worse:allowed_actions worse:cancellation_policy worse:product_rung"},
		{"a catalogue's only product for another", diffProducts(diffPriced("a", 0.25)), diffProducts(diffPriced("x", 0.4)), "churn:products churn:products"},
		{"and for a lower one", diffProducts(diffPriced("a", 0.25)), diffProducts(diffBare("x")), "churn:products churn:products worse:ceiling"},
		{"new ids, the same terms", madeUp(diffPriced("a", 0.25), diffBare("b")), madeUp(diffBare("x"), diffPriced("y", 0.25), diffPriced("z", 0.25)), "churn:product_ids"},
		{"new ids, a higher fee", madeUp(diffPriced("a", 0.25), diffBare("b")), madeUp(diffBare("x"), diffPriced("y", 0.3)), "churn:product_ids worse:cancellation_fee"},
		{"new ids, and harsher terms beside the old", madeUp(diffPriced("a", 0.25)), madeUp(diffPriced("x", 0.25), diffPriced("y", 0.3)), "churn:product_ids worse:cancellation_fee"},
		{"one id twice, in another order", diffProducts(diffPriced("a", 0.25), diffBare("a")), diffProducts(diffBare("a"), diffPriced("a", 0.25)), ""},
		{"one id twice, and one rose", diffProducts(diffPriced("a", 0.1), diffPriced("a", 0.3)), diffProducts(diffPriced("a", 0.3), diffPriced("a", 0.2)), "worse:cancellation_fee"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			old, new := diffCard(t, tc.old).Snapshot(), diffCard(t, tc.new).Snapshot()
			if changes := rungs.Changes(old, new); diffSummary(changes) != tc.want {
				t.Errorf("got %q, want %q\n%+v", diffSummary(changes), tc.want, changes)
			}
			diffCheckMirror(t, old, new)
		})
	}
}

// diffCheckMirror checks that swapping the sides reverses every change that has an order.
func diffCheckMirror(t *testing.T, old, new *rungs.Snapshot) {
	t.Helper()
	describe := func(changes []rungs.Change, swap bool) (lines []string) {
		for _, c := range changes {
			if swap {
				if c.Old, c.New = c.New, c.Old; !c.Unordered {
					c.Kind = c.Kind.Reversed()
				}
			}
			lines = append(lines, fmt.Sprintf("%s %s: %s to %s", c.Kind, c.Subject, c.Old, c.New))
		}
		return slices.Compact(slices.Sorted(slices.Values(lines)))
	}
	if diff := cmp.Diff(describe(rungs.Changes(old, new), true), describe(rungs.Changes(new, old), false)); diff != "" {
		t.Errorf("swapping the sides is no mirror (-want +got):\n%s", diff)
	}
}

func TestMatchSellers(t *testing.T) {
	const a, b = "https://a.example/mcp", "https://b.example/mcp"
	as := func(identity evidence.Identity) rungs.Seller { return rungs.Seller{Target: a, Identity: identity} }
	plain, one, two := as(evidence.Identity{}), as(evidence.Identity{Brand: "one.example"}), as(evidence.Identity{Brand: "two.example"})
	row := func(key, name string) rungs.Seller {
		return rungs.Seller{Target: a, Key: key, Name: name, ListedAs: name}
	}
	signedIn := as(evidence.Identity{Credentials: "bearer token"})
	for name, tc := range map[string]struct {
		old, new []rungs.Seller
		want     []int
	}{
		"spelling":              {[]rungs.Seller{{Target: b}, plain}, []rungs.Seller{{Target: "https://A.example:443/mcp/"}}, []int{1}},
		"endpoint":              {[]rungs.Seller{{Target: "https://a.example", Endpoint: a}}, []rungs.Seller{plain}, []int{0}},
		"target before that":    {[]rungs.Seller{{Target: a, Endpoint: a}, {Target: b, Endpoint: a}}, []rungs.Seller{{Target: b, Endpoint: a}}, []int{1}},
		"no endpoint is no tie": {[]rungs.Seller{plain}, []rungs.Seller{{Target: b}}, []int{-1}},
		"brands":                {[]rungs.Seller{one, two}, []rungs.Seller{two, one}, []int{1, 0}},
		"another brand":         {[]rungs.Seller{one}, []rungs.Seller{two}, []int{-1}},
		"a brand added":         {[]rungs.Seller{plain}, []rungs.Seller{one}, []int{0}},
		"two brands added":      {[]rungs.Seller{plain}, []rungs.Seller{one, two}, []int{-1, -1}},
		"a tenant added":        {[]rungs.Seller{plain}, []rungs.Seller{as(evidence.Identity{Tenant: "north"})}, []int{-1}},
		"with and without":      {[]rungs.Seller{plain, signedIn}, []rungs.Seller{signedIn, plain}, []int{1, 0}},
		"keys":                  {[]rungs.Seller{row("1", ""), row("2", "")}, []rungs.Seller{row("2", ""), row("1", "")}, []int{1, 0}},
		"a row renamed":         {[]rungs.Seller{row("1", "N")}, []rungs.Seller{row("1", "North")}, []int{0}},
		"a variable renamed":    {[]rungs.Seller{row("1", ""), row("2", "")}, []rungs.Seller{row("3", ""), row("1", "")}, []int{1, 0}},
		"both, with names":      {[]rungs.Seller{row("1", "N"), row("2", "S")}, []rungs.Seller{row("3", "S"), row("4", "N")}, []int{1, 0}},
		"both, without":         {[]rungs.Seller{row("1", ""), row("2", "")}, []rungs.Seller{row("3", ""), row("4", "")}, []int{-1, -1}},
		"one row for another":   {[]rungs.Seller{row("1", "N")}, []rungs.Seller{row("2", "S")}, []int{-1}},
		"a file and two rows":   {[]rungs.Seller{plain}, []rungs.Seller{row("1", ""), row("2", "")}, []int{-1, -1}},
		"twice":                 {[]rungs.Seller{plain, plain}, []rungs.Seller{plain, plain, plain}, []int{0, 1, -1}},
	} {
		if got := rungs.MatchSellers(tc.old, tc.new); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}
