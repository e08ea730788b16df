package rungs_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"rungcheck/fixtures"
	"rungcheck/rungs"
)

func diffPick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func diffRandomProduct(r *rand.Rand, ids string) fixtures.Object {
	product := diffBare(fmt.Sprint(ids, r.IntN(4)))
	actions := []fixtures.Object{fixtures.Action("pause", diffPick(r, rungs.SelfServe, rungs.SelfServe, rungs.Approval))}
	for _, name := range []string{"decrease_budget", "increase_budget"}[:1+r.IntN(2)] {
		action := fixtures.Action(name, diffPick(r, []string{rungs.SelfServe}, []string{rungs.SelfServe}, []string{rungs.Conditional}, []string{rungs.SelfServe, rungs.Approval}, []string{"by_fax"})...)
		action["allowed_statuses"] = diffPick(r, nil, nil, []string{"active"}, []string{"paused"})
		action["sla"] = diffPick(r, nil, fixtures.Object{"completion_max": diffPick(r, "PT4H", "P1D", "PT24H")})
		action["constraints"] = diffPick(r, nil, fixtures.Object{"kind": "budget", "max_delta_percent": diffPick(r, 5, 10, 10, -1)})
		actions = append(actions, action)
	}
	fee := diffPick(r, diffPercent(0.25), diffPercent(0.5), diffFixed(500), diffFixed(5000), fixtures.Object{"type": "full_commitment"}, fixtures.Object{"type": "none"}, fixtures.Object{})
	if r.IntN(8) > 0 {
		product["allowed_actions"] = actions
	}
	if r.IntN(8) > 0 {
		product["cancellation_policy"] = fixtures.Policy(diffPick(r, 7, 14), fee)
	}
	product["delivery_type"] = diffPick(r, "guaranteed", "guaranteed", "non_guaranteed")
	return product
}

// diffRandomScene makes a seller and a buyer out of the steps that the table of cases uses.
func diffRandomScene(seed uint64) diffStep {
	return func(s *diffScene) {
		r := rand.New(rand.NewPCG(seed, 5))
		ids := diffPick(r, "p", "p", "p", fmt.Sprint("made_up_", seed, "_"))
		s.seller.Products = nil
		for range 1 + r.IntN(4) {
			s.seller.Products = append(s.seller.Products, diffRandomProduct(r, ids))
		}
		for _, step := range []diffStep{
			diffMarked(diffPick(r, "create_media_buy", "update_media_buy")), diffWithout("revision"), diffWithout("paused"), diffWithout("readOnlyHint"),
			diffToken, diffToken, diffHidden, diffLocked, diffCut, diffBudget, diffNamed("p0", "p1"), diffGoverned(diffPick(r, 0, 7, 30)), diffServed("3.2", diffPick(r, "3.0", "3.1")),
			func(s *diffScene) { s.request.Brief = "Sport on connected TV" }, diffWithout("buying_modes"),
			func(s *diffScene) { s.edit = func(c *rungs.Scorecard) { c.RubricVersion++ } },
		} {
			if r.IntN(9) == 0 {
				step(s)
			}
		}
	}
}

func TestChangesProperties(t *testing.T) {
	t.Parallel()
	var snapshots []*rungs.Snapshot
	for seed := range uint64(70) {
		card := diffCard(t, diffRandomScene(seed))
		snapshots = append(snapshots, card.Snapshot())
		text, err := json.Marshal(card)
		if err != nil {
			t.Fatal(err)
		}
		for saved, err := range rungs.ReadScorecards(bytes.NewReader(text)) {
			if err != nil || !saved.Comparable() {
				t.Fatalf("seed %d: the saved scorecard is refused: %v", seed, err)
			}
			slices.Reverse(saved.Products)
			if changes := rungs.Changes(card.Snapshot(), saved.Snapshot()); len(changes) > 0 {
				t.Errorf("seed %d differs from itself: %+v", seed, changes)
			}
		}
	}
	kinds := map[rungs.ChangeKind]bool{}
	for i, old := range snapshots {
		for j, new := range snapshots[:i] {
			diffCheckMirror(t, old, new)
			changes := rungs.Changes(old, new)
			if old.Ceiling != new.Ceiling && !slices.ContainsFunc(changes, func(c rungs.Change) bool { return c.ID == rungs.ChangeCeiling }) {
				t.Errorf("the ceiling moved in silence: %+v", changes)
			}
			remeasured := slices.ContainsFunc(changes, func(c rungs.Change) bool {
				return slices.Contains([]string{"rubric", "seen_as", "named_products", "brief", "budget", "governance"}, c.ID)
			})
			for _, change := range changes {
				if change.Kind == rungs.ChangedMeasure && !remeasured {
					t.Errorf("put down to a buyer who changed nothing: %+v", change)
				}
				if kinds[change.Kind] = true; change.Old == change.New && change.ID != rungs.ChangeCeiling {
					t.Errorf("a change that shows no difference: %+v", change)
				}
			}
			if t.Failed() {
				t.Fatalf("with seeds %d and %d", i, j)
			}
		}
	}
	if len(kinds) != len(rungs.ChangeKinds) {
		t.Errorf("the seeds reach only %v", kinds)
	}
}

// FuzzChanges feeds the diff scorecards that were edited after they were saved.
func FuzzChanges(f *testing.F) {
	steps := diffAll(diffMarked("create_media_buy"), diffAction("extend_flight", rungs.Conditional, fixtures.Object{
		"sla": fixtures.Object{"completion_max": "P1DT2H"}, "constraints": fixtures.Object{"kind": "flight", "max_change": fixtures.Object{"interval": 3, "unit": "days"}},
	}))
	card := diffCard(f, steps)
	card.Questions, card.Ladder, card.Calls, card.Fields = nil, nil, nil, nil
	text, err := json.Marshal(card)
	if err != nil {
		f.Fatal(err)
	}
	for _, edit := range [][2]string{{"", ""}, {`"0.25"`, `"1e999999999"`}, {`"3"`, `"1e999999999"`}, {"P1DT2H", "P"}, {`["conditional_self_serve"]`, "[]"}, {`"ceiling":4`, `"ceiling":-7`}} {
		f.Add(bytes.ReplaceAll(text, []byte(edit[0]), []byte(edit[1])))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for edited, err := range rungs.ReadScorecards(bytes.NewReader(data)) {
			if err != nil || !edited.Comparable() {
				return
			}
			rungs.Changes(card.Snapshot(), edited.Snapshot())
			rungs.Changes(edited.Snapshot(), card.Snapshot())
			if changes := rungs.Changes(edited.Snapshot(), edited.Snapshot()); len(changes) > 0 {
				t.Errorf("it differs from itself: %+v", changes)
			}
		}
	})
}
