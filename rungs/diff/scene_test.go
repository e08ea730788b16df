package diff_test

import (
	"bytes"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

type object = fixtures.Object

// scene is a seller, and how the buyer probes and scores it.
type scene struct {
	seller   *fixtures.Seller
	governor *fixtures.Seller
	request  probe.Request
	options  evidence.Options
	edit     func(*rungs.Scorecard)
}

// step changes a scene.
type step func(*scene)

// score returns the scorecard of the full seller after some steps.
func score(t testing.TB, steps ...step) *rungs.Scorecard {
	t.Helper()
	s := &scene{seller: fixtures.Full(), edit: func(*rungs.Scorecard) {}}
	all(steps...)(s)
	server := fixtures.Start(t, s.seller)
	defer server.Close()
	s.request.URL = server.URL
	if s.options.Answers != "" {
		s.options.Answers = "format_version: 1\nseller: " + server.URL + "\n" + s.options.Answers
	}
	if s.governor != nil {
		governor := fixtures.Start(t, s.governor)
		defer governor.Close()
		s.request.Governance = governor.URL
	}
	record, err := probe.Run(t.Context(), s.request)
	if err != nil {
		t.Fatal(err)
	}
	card, err := rungs.Score(record, s.options)
	if err != nil {
		t.Fatal(err)
	}
	if card.Governance != "" {
		card.Governance = "https://governance.example/mcp"
	}
	s.edit(card)
	return card
}

// stored returns a scorecard as it is after being saved and read again.
func stored(t testing.TB, card *rungs.Scorecard) *rungs.Scorecard {
	t.Helper()
	text, err := json.Marshal(card)
	if err != nil {
		t.Fatal(err)
	}
	return readCard(t, text)
}

func readCard(t testing.TB, text []byte) *rungs.Scorecard {
	t.Helper()
	for card, err := range rungs.ReadScorecards(bytes.NewReader(text)) {
		if err != nil || !diff.Comparable(card) {
			t.Fatalf("the stored scorecard is refused: %v", err)
		}
		return card
	}
	t.Fatal("there is no scorecard")
	return nil
}

// summary gives each change as kind:id, in order of the alphabet. A question mark
// follows one that has no order.
func summary(changes []diff.Change) string {
	kinds := map[diff.Kind]string{
		diff.Worse:            "worse",
		diff.LostVisibility:   "lost",
		diff.Better:           "better",
		diff.GainedVisibility: "gained",
		diff.Churn:            "churn",
		diff.ChangedMeasure:   "measure",
	}
	var words []string
	for _, change := range changes {
		word := kinds[change.Kind] + ":" + change.ID()
		if change.Unordered {
			word += "?"
		}
		words = append(words, word)
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// withHiddenGates adds to a summary a change of this kind for each gate on a tool's
// argument that hidden schemas leave unknown, so that a new such gate changes no example.
func withHiddenGates(t *testing.T, kind, summary string) string {
	t.Helper()
	hidden := score(t, hiddenSchemas)
	words := strings.Fields(summary)
	for _, id := range rungs.ConfirmableFields() {
		if hidden.Check(id).Outcome == rungs.Unknown {
			words = append(words, kind+":"+id)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// example is two scenes, and the summary of the changes between them.
type example struct {
	name     string
	old, new step
	want     string
}

// check compares each example's scorecards, both fresh and stored.
func check(t *testing.T, examples []example) {
	t.Helper()
	for _, example := range examples {
		t.Run(example.name, func(t *testing.T) {
			t.Parallel()
			old := score(t, example.old)
			new := score(t, example.new)
			if got := summary(diff.Scorecards(old, new).Changes); got != example.want {
				t.Fatalf("got %q, want %q", got, example.want)
			}
			if got := summary(diff.Scorecards(stored(t, old), stored(t, new)).Changes); got != example.want {
				t.Errorf("once stored, got %q, want %q", got, example.want)
			}
		})
	}
}

func all(steps ...step) step {
	return func(s *scene) {
		for _, step := range steps {
			if step != nil {
				step(s)
			}
		}
	}
}

func without(names ...string) step { return func(s *scene) { s.seller.Without(names...) } }

// field sets a field of the first product.
func field(name string, value any) step { return func(s *scene) { s.seller.Products[0][name] = value } }

func share(rate float64) object { return object{"type": "percent_remaining", "rate": rate} }

func fixed(amount int) object { return object{"type": "fixed_fee", "amount": amount} }

func feeOfType(name string) object { return object{"type": name} }

func period(interval int, unit string) object { return object{"interval": interval, "unit": unit} }

func money(amount int, currency string) object { return object{"amount": amount, "currency": currency} }

func fee(fee object) step { return field("cancellation_policy", fixtures.Policy(14, fee)) }

func notice(interval int, unit string) step {
	policy := object{"notice_period": period(interval, unit), "cancellation_fee": share(0.25)}
	return field("cancellation_policy", policy)
}

func pricedIn(currencies ...string) step {
	var options []object
	for _, currency := range currencies {
		options = append(options, object{"currency": currency})
	}
	return field("pricing_options", options)
}

// action sets an entry of the first product's list, which starts with self-serve pause,
// cancel and decrease_budget.
func action(name, modes string, extras object) step {
	return func(s *scene) {
		withdraw(name)(s)
		entry := fixtures.Action(name, strings.Fields(modes)...)
		maps.Copy(entry, extras)
		product := s.seller.Products[0]
		product["allowed_actions"] = append(product["allowed_actions"].([]object), entry)
	}
}

func withdraw(name string) step {
	return func(s *scene) {
		product := s.seller.Products[0]
		named := func(entry object) bool { return entry["action"] == name }
		product["allowed_actions"] = slices.DeleteFunc(slices.Clone(product["allowed_actions"].([]object)), named)
	}
}

func constraints(kind, bound string, value any) object {
	return object{"constraints": object{"kind": kind, bound: value}}
}

func limit(name, kind, bound string, value any) step {
	return action(name, "conditional_self_serve", constraints(kind, bound, value))
}

func tolerance(percent int) step {
	return limit("decrease_budget", "budget", "max_delta_percent", percent)
}

var unstatedTolerance = action("decrease_budget", "conditional_self_serve", nil)

func onApproval(name, within string) step {
	return action(name, "requires_approval", object{"sla": object{"completion_max": within}})
}

func cancelNotice(interval int, unit string) step {
	return action("cancel", "self_serve", constraints("effective_timing", "minimum_notice", period(interval, unit)))
}

func products(products ...object) step { return func(s *scene) { s.seller.Products = products } }

func priced(id string, rate float64) object { return pricedWithNotice(id, rate, 14) }

func pricedWithNotice(id string, rate float64, days int) object {
	product := fixtures.FullProduct(id, "Package "+id)
	product["cancellation_policy"] = fixtures.Policy(days, share(rate))
	return product
}

func bare(id string) object { return fixtures.BareProduct(id, "Package "+id) }

func called(name string, product object) object {
	product["name"] = name
	return product
}

func governed(days int) step { return func(s *scene) { s.governor = fixtures.Governor(days) } }

func named(ids ...string) step { return func(s *scene) { s.options.Products = ids } }

func markedReadOnly(tools ...string) step {
	return func(s *scene) {
		for _, tool := range tools {
			*s.seller.Tool(tool).ReadOnly = true
		}
	}
}

func withToken(s *scene) { s.request.Credentials.Token = "a-token-for-tests" }

func hiddenSchemas(s *scene) { s.seller.HideSchemas = true }

func locked(s *scene) { s.seller.Token = "another-token-for-tests" }

func sampled(s *scene) { s.seller.Without("buying_modes") }

func withBudget(s *scene) {
	s.options.Budget = &evidence.Budget{Amount: "1000", Currency: "USD", FlightDays: 30}
}

// served has the seller advertise one release and answer in another.
func served(advertised, served string) step {
	return func(s *scene) {
		s.seller.Release = served
		s.seller.Capabilities["adcp"].(object)["supported_versions"] = []string{"3.0", advertised}
	}
}

// cutAfter fails every page of the catalogue after the first few products.
func cutAfter(count int) step {
	return func(s *scene) {
		s.seller.PageSize = count
		s.seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			paging, _ := c.Arguments["pagination"].(object)
			if paging["cursor"] == nil {
				return false
			}
			w.WriteHeader(http.StatusBadRequest)
			return true
		}
	}
}

func edited(edit func(*rungs.Scorecard)) step { return func(s *scene) { s.edit = edit } }

func inYear(year int) step {
	return edited(func(card *rungs.Scorecard) { card.ObservedAt = time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC) })
}

// signed adds an entry to a part of the answers file, with a source and a date.
func signed(part, entry string) step {
	return func(s *scene) {
		s.options.Answers += part + ":\n  - {" + entry + ", source: Insertion order 4711, date: 2026-01-12}\n"
	}
}

func signedTolerance(percent string) step {
	return signed("tolerances", "action: decrease_budget, max_delta_percent: "+percent)
}

func signedFee(percent string) step {
	return signed("cancellation", "notice: 14 days, fee: percent_remaining, percent: "+percent)
}
