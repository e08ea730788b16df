//go:build official

package request_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
	"rungcheck/rungs/request"
)

func TestTheOfficialPreflightAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	var cases []object
	var decisions []*request.Decision
	for range 30 {
		s := sceneWithSomeActions(random)
		judge := s.read(t)
		for range 30 {
			arguments := randomUpdate(random)
			cases = append(cases, object{"buy": s.buy, "request": arguments})
			call := fixtures.Encode(object{"name": "update_media_buy", "arguments": arguments})
			decisions = append(decisions, judge(string(call)))
		}
	}

	tally := map[string]int{}
	for i, theirs := range preflight(t, cases) {
		ours := decisions[i]
		var actions []string
		for _, action := range ours.Actions {
			actions = append(actions, action.Name)
		}
		slices.Sort(actions)
		slices.Sort(theirs.Actions)
		if !slices.Equal(actions, theirs.Actions) || !theirs.OK && ours.Answer == request.Send {
			t.Errorf("%s\nwe say %s to %v, and the SDK says %+v",
				fixtures.Encode(cases[i]), ours.Answer, actions, theirs)
		}
		if theirs.OK && ours.Answer == request.Refuse {
			t.Errorf("%s\nwe refuse what the SDK allows: %v", fixtures.Encode(cases[i]), ours.Reasons)
		}
		tally[fmt.Sprint(ours.Answer, " ", theirs.OK)]++
	}
	for _, outcome := range []string{"send true", "ask true", "refuse false"} {
		if tally[outcome] < 50 {
			t.Errorf("too few cases end in %q: %v", outcome, tally)
		}
	}
}

type verdict struct {
	Actions []string
	OK      bool
}

func preflight(t *testing.T, cases []object) []verdict {
	t.Helper()
	var stderr strings.Builder
	node := official.Node(t, "testdata/preflight.cjs")
	node.Stdin = bytes.NewReader(fixtures.Encode(cases))
	node.Stderr = &stderr
	out, err := node.Output()
	var verdicts []verdict
	if err == nil {
		err = json.Unmarshal(out, &verdicts)
	}
	if err != nil || len(verdicts) != len(cases) {
		t.Fatalf("%d verdicts (%v): %s", len(verdicts), err, &stderr)
	}
	return verdicts
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// sceneWithSomeActions sets no limits, so that only the buy's list stands in a request's way.
func sceneWithSomeActions(random *rand.Rand) *scene {
	const names = `pause resume cancel increase_budget decrease_budget reallocate_budget update_budget
		extend_flight shorten_flight update_flight_dates update_dates add_packages remove_packages update_packages
		update_targeting update_pacing update_frequency_caps
		replace_creative update_creative_assignments sync_creatives`
	s := newScene()
	s.buyer = request.Buyer{Threshold: usd(1000000)}
	s.seller.Products[0] = fixtures.FullProduct("ctv_prime", "Prime")
	s.buy["available_actions"] = []object{}
	for name := range strings.FieldsSeq(names) {
		if random.IntN(2) == 0 {
			s.offer(name, oneOf(random, selfServe, selfServe, selfServe, "requires_approval"), nil)
		}
	}
	return s
}

func randomUpdate(random *rand.Rand) object {
	end := func() string {
		return oneOf(random, "2030-01-20T00:00:00Z", "2030-01-31T00:00:00Z", "2030-02-09T12:00:00-05:00")
	}
	some := []object{{"id": "x"}}
	arguments := object{"media_buy_id": "mb", "revision": 3}
	packages := map[string]object{"a": {"package_id": "a"}, "b": {"package_id": "b"}}
	for range 1 + random.IntN(3) {
		pkg := packages[oneOf(random, "a", "b")]
		moved := oneOf(random, 0, 0.01, 500, 9000)
		oneOf(random,
			func() { arguments["paused"] = oneOf(random, true, false) },
			func() { arguments[oneOf(random, "canceled", "cancellation_reason")] = oneOf[any](random, true, "why") },
			func() { arguments["start_time"] = "2030-01-12T00:00:00Z" },
			func() { arguments["end_time"] = end() },
			func() { arguments["new_packages"] = json.RawMessage(buying("ctv_prime", "500")) },
			func() { pkg["budget"] = oneOf(random, 100, 30000, 45000.5, 60000, 70000) },
			func() {
				packages["a"]["budget"] = 60000 - moved
				packages["b"]["budget"] = 30000 + moved
			},
			func() { pkg["canceled"] = true },
			func() { pkg["pacing"] = "asap" },
			func() { pkg["start_time"] = "2030-01-15T00:00:00Z" },
			func() { pkg["end_time"] = end() },
			func() { pkg[oneOf(random, "creatives", "creative_assignments")] = some },
			func() { pkg[oneOf(random, "keyword_targets_add", "negative_keywords_remove")] = some },
			func() {
				capped := object{"frequency_cap": object{"max_impressions": 3}}
				pkg["targeting_overlay"] = oneOf(random, capped, object{}, object{"frequency_cap": 1, "language": some})
			},
		)()
	}
	changed := slices.DeleteFunc([]object{packages["a"], packages["b"]}, func(pkg object) bool { return len(pkg) == 1 })
	if len(changed) > 0 {
		arguments["packages"] = changed
	}
	return arguments
}
