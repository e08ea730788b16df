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
		action := fixtures.Action(name, pickOne(r, "self_serve", "self_serve", "self_serve", "self_serve", "conditional_self_serve", "requires_approval", "by_magic"))
		action["constraints"] = pickOne[any](r, nil, object{"kind": "budget", "max_delta_percent": 10})
		action["sla"] = pickOne[any](r, nil, object{"completion_max": "PT4H"})
		actions = append(actions, action)
	}
	p["allowed_actions"] = actions
	p["cancellation_policy"] = fixtures.Policy(7, pickOne(r, object{"type": "none"}, object{"type": "none"}, object{"type": "full_commitment"}, object{"type": "fixed_fee"}))
	return p
}

// randomSeller returns the same seller for the same seed.
func randomSeller(seed uint64) *seller {
	r := rand.New(rand.NewPCG(seed, 1))
	s := fixtures.Full()
	s.Release, s.Products = pickOne(r, "3.0", "3.1", "3.1"), nil
	for i := range 3 {
		s.Products = append(s.Products, randomProduct(r, fmt.Sprint("p", i)))
	}
	for _, name := range []string{"paused", "plan_id", "revision", "sync_governance", "governance_aware"} {
		if r.IntN(7) == 0 {
			s.Without(name)
		}
	}
	return s
}

func TestLessNeverScoresHigher(t *testing.T) {
	governor := fixtures.Start(t, fixtures.Governor(30))
	scoreQuickly := func(s *seller) *rungs.Scorecard {
		server := fixtures.Start(t, s)
		defer server.Close()
		result, err := vet.Typed(probe.Request{URL: server.URL, Governance: governor.URL}, evidence.Options{}).Run(t.Context())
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
	for _, field := range []string{"readOnlyHint", "allowed_actions", "cancellation_policy", "plan_id", "revision", "paused"} {
		lessened["removing "+field] = func(s *seller) { s.Without(field) }
	}

	reached := map[rungs.Rung]bool{}
	for seed := range uint64(40) {
		before := scoreQuickly(randomSeller(seed))
		for _, p := range before.Products {
			if reached[p.Ceiling] = true; p.Possible < p.Ceiling || p.Ceiling < before.Ceiling {
				t.Errorf("seed %d: %s has ceiling %d and possible %d, under a seller's %d", seed, p.ID, p.Ceiling, p.Possible, before.Ceiling)
			}
		}
		for name, lessen := range lessened {
			// A plan_id that cannot be seen is taken on the word of governance_aware,
			// so only one that is there can be said to be hidden.
			if name == "hiding create_media_buy's" && before.Check("plan_id").Outcome != rungs.Met {
				continue
			}
			for i, p := range scoreQuickly(randomSeller(seed).With(lessen)).Products {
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
