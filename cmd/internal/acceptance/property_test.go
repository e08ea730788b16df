package acceptance

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

func pickOne[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomProduct(r *rand.Rand, id string) object {
	p := fixtures.FullProduct(id, "Random")
	p["delivery_type"] = pickOne(r, "guaranteed", "non_guaranteed")
	var actions []object
	for _, name := range []string{"pause", "cancel", "increase_budget", "extend_flight", "update_pacing", "teleport"} {
		if r.IntN(3) == 0 {
			continue
		}
		action := selfServe(name)
		if r.IntN(3) == 0 {
			action = fixtures.Action(name, pickOne(r, "conditional_self_serve", "requires_approval", "by_magic"))
		}
		action["constraints"] = pickOne[any](r, nil, nil, object{"kind": "budget", "max_delta_percent": 10})
		action["sla"] = pickOne[any](r, nil, object{"completion_max": "PT4H"})
		actions = append(actions, action)
	}
	p["allowed_actions"] = actions
	feeType := pickOne(r, "none", "none", "full_commitment", "fixed_fee")
	p["cancellation_policy"] = fixtures.Policy(7, object{"type": feeType})
	return p
}

// randomSeller returns the same seller for the same seed.
func randomSeller(seed uint64) *seller {
	r := rand.New(rand.NewPCG(seed, 1))
	s := fixtures.Full()
	s.Release = pickOne(r, "3.0", "3.1", "3.1")
	s.Products = nil
	for i := range 3 {
		s.Products = append(s.Products, randomProduct(r, fmt.Sprint("p", i)))
	}
	for _, name := range []string{"paused", "plan_id", "revision", "sync_governance"} {
		if r.IntN(7) == 0 {
			s.Without(name)
		}
	}
	if r.IntN(2) == 0 {
		s.Without("governance_aware")
	}
	return s
}

func TestLessNeverScoresHigher(t *testing.T) {
	governor := fixtures.Start(t, fixtures.Governor(30))
	scoreQuickly := func(s *seller) *rungs.Scorecard {
		server := fixtures.Start(t, s)
		defer server.Close()
		result, err := vet.Typed(probe.Request{URL: server.URL, Governance: governor.URL},
			evidence.Options{}).Run(t.Context())
		if err != nil || result.Card.Status != rungs.Scored {
			t.Fatal(err, result.Card)
		}
		return result.Card
	}
	lessened := map[string]func(*seller){
		"hiding every schema":            func(s *seller) { s.HideSchemas = true },
		"hiding create_media_buy's":      func(s *seller) { s.Tool("create_media_buy").Schema = object{} },
		"hiding update_media_buy's":      func(s *seller) { s.Tool("update_media_buy").Schema = object{} },
		"serving 3.0 without the fields": func(s *seller) { s.Without("allowed_actions").Release = "3.0" },
	}
	sixFields := []string{"readOnlyHint", "allowed_actions", "cancellation_policy", "plan_id", "revision", "paused"}
	for _, field := range sixFields {
		lessened["removing "+field] = func(s *seller) { s.Without(field) }
	}

	reached := map[rungs.Rung]bool{}
	for seed := range uint64(40) {
		before := scoreQuickly(randomSeller(seed))
		for _, p := range before.Products {
			reached[p.Ceiling] = true
			if p.Possible < p.Ceiling || p.Ceiling < before.Ceiling {
				t.Errorf("seed %d: %+v is under a seller's ceiling of %d", seed, p, before.Ceiling)
			}
		}
		for name, lessen := range lessened {
			// A plan_id that cannot be seen is taken on the word of governance_aware,
			// so only one that is there can be said to be hidden.
			if name == "hiding create_media_buy's" && before.Check("plan_id").Outcome != rungs.Met {
				continue
			}
			after := scoreQuickly(randomSeller(seed).With(lessen))
			if after.Cost.Share.Compare(before.Cost.Share) < 0 {
				t.Errorf("seed %d: %s lowered the cost from %s to %s", seed, name, before.Cost, after.Cost)
			}
			for i, p := range after.Products {
				if was := before.Products[i].Ceiling; p.Ceiling > was {
					t.Errorf("seed %d: %s raised %s from %d to %d", seed, name, p.ID, was, p.Ceiling)
				}
			}
		}
		more := randomSeller(seed)
		more.Products = append(more.Products, randomProduct(rand.New(rand.NewPCG(seed, 2)), "extra"))
		if after := scoreQuickly(more); after.Ceiling > before.Ceiling {
			t.Errorf("seed %d: a further product raised the ceiling from %d to %d", seed, before.Ceiling, after.Ceiling)
		}
	}
	if len(reached) != 5 {
		t.Errorf("the random sellers reach only rungs %v", reached)
	}
}
