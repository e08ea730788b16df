package diff_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// offer is a product's terms as a few numbers, each of which can be made harsher.
type offer struct {
	pauseDays, cancelDays int // to stop; 0 is at once, and never is not offered
	cancelNotice          int // days
	tolerance             int // percent; 0 is not stated
	noticeDays            int
	fee                   object
	delivery              string
	spoil                 step // hides or garbles a term
}

const never = 99

func randomOffer(r *rand.Rand) offer {
	return offer{
		pauseDays:    pick(r, 0, 0, 1, 9, never),
		cancelDays:   pick(r, 0, 0, 2, 20, never),
		cancelNotice: pick(r, 0, 0, 1, 10),
		tolerance:    pick(r, 0, 5, 15),
		noticeDays:   pick(r, 1, 14, 40),
		fee:          pick(r, feeOfType("none"), share(0.25), share(0.5), fixed(50), fixed(5000)),
		delivery:     pick(r, "guaranteed", "guaranteed", "non_guaranteed"),
	}
}

func stopAction(name string, days, noticeDays int) step {
	extras := object{}
	if noticeDays > 0 {
		extras = constraints("effective_timing", "minimum_notice", period(noticeDays, "days"))
	}
	switch days {
	case never:
		return withdraw(name)
	case 0:
		return action(name, "self_serve", extras)
	}
	extras["sla"] = object{"completion_max": fmt.Sprintf("P%dD", days)}
	return action(name, "requires_approval", extras)
}

func (o offer) publish(s *scene) {
	budget := unstatedTolerance
	if o.tolerance > 0 {
		budget = tolerance(o.tolerance)
	}
	all(
		stopAction("pause", o.pauseDays, 0),
		stopAction("cancel", o.cancelDays, o.cancelNotice),
		budget,
		field("cancellation_policy", object{"notice_period": period(o.noticeDays, "days"), "cancellation_fee": o.fee}),
		field("delivery_type", o.delivery),
		o.spoil,
	)(s)
}

// garble replaces a key in the entry for an action, if there is one.
func garble(name, key string, value any) step {
	return func(s *scene) {
		for _, entry := range s.seller.Products[0]["allowed_actions"].([]object) {
			if entry["action"] == name {
				entry[key] = value
			}
		}
	}
}

var harshenings = map[string]func(*offer){
	"a slower pause":         func(o *offer) { o.pauseDays = min(o.pauseDays+6, never) },
	"a slower cancel":        func(o *offer) { o.cancelDays = min(o.cancelDays+6, never) },
	"no cancel":              func(o *offer) { o.cancelDays = never },
	"more notice to cancel":  func(o *offer) { o.cancelNotice += 3 },
	"a longer notice period": func(o *offer) { o.noticeDays += 10 },
	"a higher fee":           func(o *offer) { o.fee = higherFee(o.fee) },
	"the whole budget":       func(o *offer) { o.fee = feeOfType("full_commitment") },
	"no list":                func(o *offer) { o.spoil = without("allowed_actions") },
	"no policy":              func(o *offer) { o.spoil = without("cancellation_policy") },
	"a garbled list":         func(o *offer) { o.spoil = field("allowed_actions", "all of them") },
	"a garbled policy":       func(o *offer) { o.spoil = notice(2, "weeks") },
	"a garbled mode":         func(o *offer) { o.spoil = garble("decrease_budget", "modes", []string{"self-serve"}) },
	"a garbled cancel":       func(o *offer) { o.spoil = garble("cancel", "modes", []string{"by_fax"}) },
	"a garbled time":         func(o *offer) { o.spoil = garble("cancel", "sla", object{"completion_max": "soon"}) },
	"a garbled tolerance": func(o *offer) {
		o.spoil = garble("decrease_budget", "constraints", object{"kind": "budget", "max_delta_percent": "lots"})
	},
	"a garbled notice": func(o *offer) {
		timing := object{"kind": "effective_timing", "minimum_notice": period(6, "weeks")}
		o.spoil = garble("cancel", "constraints", timing)
	},
}

func higherFee(fee object) object {
	if amount, ok := fee["amount"].(int); ok {
		return fixed(2 * amount)
	}
	rate, _ := fee["rate"].(float64)
	return share(rate + 0.25)
}

func TestHarsherTermsAreNeverBetter(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		before := randomOffer(r)
		writing := pick(r, nil, nil, signedFee("25%"), signedTolerance("10%"), signedToCancel)
		buyer := all(pick(r, nil, withBudget), writing)
		newID := pick(r, nil, nil, all(field("product_id", "renewed"), field("name", "Renewed")))
		old := score(t, before.publish, buyer)
		for _, name := range slices.Sorted(maps.Keys(harshenings)) {
			after := before
			harshenings[name](&after)
			changes := diff.Scorecards(old, score(t, after.publish, newID, pick(r, nil, buyer)))
			if changes.Has(diff.Better) {
				t.Errorf("seed %d, %s: %s", seed, name, summary(changes.Changes))
			}
			canStop := before.cancelDays != never && before.pauseDays != never // or some change nothing
			if !changes.Has(diff.Worse) && canStop {
				t.Errorf("seed %d, %s is not worse: %s", seed, name, summary(changes.Changes))
			}
		}
	}
}

// randomScene makes a seller and a buyer out of the steps that the examples use.
func randomScene(seed uint64) step {
	return func(s *scene) {
		r := rand.New(rand.NewPCG(seed, 5))
		prefix := pick(r, "p", "p", "p", fmt.Sprint("made_up_", seed, "_"))
		var made []object
		for range 1 + r.IntN(4) {
			s.seller.Products = []object{priced(fmt.Sprint(prefix, r.IntN(4)), 0.25)}
			terms := randomOffer(r)
			harshenings[pick(r, slices.Sorted(maps.Keys(harshenings))...)](&terms)
			terms.publish(s)
			made = append(made, s.seller.Products[0])
		}
		s.seller.Products = made
		for _, step := range []step{
			markedReadOnly(pick(r, "create_media_buy", "update_media_buy")),
			without("revision"), without("paused"), without("readOnlyHint"),
			withToken, withToken, hiddenSchemas, locked, cutAfter(1), withBudget, sampled,
			named("p0", "p1"),
			governed(pick(r, 0, 7, 30)),
			served("3.2", pick(r, "3.0", "3.1")),
			signedFee("25%"), signedTolerance("10%"),
			func(s *scene) { s.request.Brief = "Sport on connected TV" },
		} {
			if r.IntN(9) == 0 {
				step(s)
			}
		}
	}
}

func TestAnyTwoScorecardsGiveASoundDiff(t *testing.T) {
	t.Parallel()
	var snapshots []*diff.Snapshot
	for seed := range uint64(60) {
		card := score(t, randomScene(seed))
		snapshots = append(snapshots, diff.Take(card))
		again := stored(t, card)
		slices.Reverse(again.Products)
		if changes := diff.Scorecards(card, again).Changes; len(changes) > 0 {
			t.Errorf("seed %d differs from itself: %s", seed, summary(changes))
		}
	}
	kinds := map[diff.Kind]bool{}
	for i, old := range snapshots {
		for j, new := range snapshots {
			changes := diff.Snapshots(old, new).Changes
			if fault := unsound(old, new, changes); fault != "" {
				t.Fatalf("seeds %d and %d: %s: %s", i, j, fault, summary(changes))
			}
			for _, change := range changes {
				kinds[change.Kind] = true
			}
		}
	}
	if len(kinds) != len(diff.Kinds()) {
		t.Errorf("the seeds reach only %v", kinds)
	}
}

// unsound says what is wrong with a diff, if anything.
func unsound(old, new *diff.Snapshot, changes []diff.Change) string {
	has := func(topics ...diff.Topic) bool {
		return slices.ContainsFunc(changes, func(c diff.Change) bool { return slices.Contains(topics, c.Topic) })
	}
	if old.Ceiling != new.Ceiling && !has(diff.OfCeiling) {
		return "the ceiling moved in silence"
	}
	remeasured := has(diff.OfCaller, diff.OfNamedProducts, diff.OfBrief, diff.OfBudget, diff.OfGovernance,
		diff.OfAnswers, diff.OfYardstick, diff.OfWrittenTerm)
	for _, change := range changes {
		if change.Kind == diff.ChangedMeasure && !remeasured {
			return change.ID() + " is put down to a buyer who changed nothing"
		}
		mayBeAlike := change.Topic == diff.OfCeiling || change.Topic == diff.OfProductIDs
		if reflect.DeepEqual(change.Old, change.New) && !mayBeAlike {
			return change.ID() + " shows no difference"
		}
	}
	return ""
}

// FuzzScorecards feeds the diff scorecards that were edited after they were saved.
func FuzzScorecards(f *testing.F) {
	card := score(f, markedReadOnly("create_media_buy"), onApproval("pause", "P1DT2H"), signedFee("25%"),
		limit("extend_flight", "flight", "max_change", period(3, "days")))
	text, err := json.Marshal(card)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	for from, to := range map[string]string{
		`"0.25"`:                     `"1e999999999"`,
		`"3"`:                        `"1e999999999"`,
		`"P1DT2H"`:                   `"P"`,
		`["conditional_self_serve"]`: `[]`,
		`"ceiling":4`:                `"ceiling":-7`,
	} {
		f.Add(bytes.ReplaceAll(text, []byte(from), []byte(to)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for edited, err := range rungs.ReadScorecards(bytes.NewReader(data)) {
			if err != nil || !diff.Comparable(edited) {
				return
			}
			diff.Scorecards(card, edited)
			diff.Scorecards(edited, card)
			if changes := diff.Scorecards(edited, edited).Changes; len(changes) > 0 {
				t.Errorf("it differs from itself: %s", summary(changes))
			}
		}
	})
}
