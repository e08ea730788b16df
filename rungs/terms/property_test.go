package terms

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomStop(random *rand.Rand, name string) Action {
	stop := action(name, oneOf(random, SelfServe, SelfServe, Conditional, Approval, Managed))
	stop.CompletionMax = oneOf(random, Period{}, NewPeriod(4, Hours), days(random.Int64N(40)))
	stop.Statuses = oneOf(random, nil, nil, Statuses{Active}, Statuses{Paused}, Statuses{PendingStart})
	if random.IntN(3) == 0 {
		stop.Limits = Limits{limit(MinimumNotice, strconv.Itoa(1+random.IntN(20)), "days")}
	}
	return stop
}

func randomTerms(random *rand.Rand) Terms {
	notice := oneOf(random, days(1+random.Int64N(40)), days(1+random.Int64N(10)), WholeCampaign)
	fee := oneOf(random,
		Fee{Type: FeeNone}, Fee{Type: FeeFull}, percentFee(random.Int64N(101)), fixedFee(random.Int64N(120_000), "USD"))
	t := listing(randomStop(random, Pause), randomStop(random, Cancel)).charging(notice, fee)
	t.Delivery = oneOf(random, guaranteed, NonGuaranteed)
	return t
}

func randomBuy(random *rand.Rand) Buy {
	buy := oneOf(random, DefaultBuy(today), buyOf(1+random.Int64N(200_000), "USD"))
	buy.Flight = days(1 + random.Int64N(90))
	buy.Elapsed = days(random.Int64N(buy.Flight.Count()))
	buy.Unnoticed = days(random.Int64N(6))
	return buy
}

// worsenings each make terms no better for the buyer. They change the action at position i.
var worsenings = map[string]func(t Terms, i int) Terms{
	"a slower stop": func(t Terms, i int) Terms {
		if !t.Actions[i].Takes().IsZero() {
			t.Actions[i].CompletionMax = t.Actions[i].CompletionMax.Plus(days(3))
		}
		return t
	},
	"a longer minimum notice": func(t Terms, i int) Terms {
		notice, _ := t.Actions[i].Limits.Find(MinimumNotice)
		t.Actions[i].Limits = Limits{{Bound: MinimumNotice, Period: notice.Period.Plus(days(2))}}
		return t
	},
	"approval with no time": func(t Terms, i int) Terms {
		t.Actions[i].Modes = Modes{Approval}
		t.Actions[i].CompletionMax = Period{}
		return t
	},
	"garbled timing": func(t Terms, i int) Terms {
		t.Actions[i] = garbled(t.Actions[i])
		return t
	},
	"a garbled mode": func(t Terms, i int) Terms {
		t.Actions[i].Ignored = UnknownMode
		return t
	},
	"a missing action": func(t Terms, i int) Terms {
		t.Actions = slices.Delete(t.Actions, i, i+1)
		return t
	},
	"a longer notice": func(t Terms, _ int) Terms { return t.charging(t.Policy.Notice.Plus(days(5)), t.Policy.Fee) },
	"campaign notice": func(t Terms, _ int) Terms { return t.charging(WholeCampaign, t.Policy.Fee) },
	"a higher fee": func(t Terms, _ int) Terms {
		fee := t.Policy.Fee
		fee.Rate = Fraction(fee.Rate.Fraction().Add(percentFee(7).Rate.Fraction()))
		fee.Amount.Amount = fee.Amount.Amount.Add(money(900, "").Amount)
		return t.charging(t.Policy.Notice, fee)
	},
	"the whole budget":  func(t Terms, _ int) Terms { return t.charging(t.Policy.Notice, Fee{Type: FeeFull}) },
	"a missing list":    func(t Terms, _ int) Terms { return t.listIs(Absent) },
	"an invalid list":   func(t Terms, _ int) Terms { return t.listIs(Invalid) },
	"a missing policy":  func(t Terms, _ int) Terms { return t.policyIs(Absent) },
	"an invalid policy": func(t Terms, _ int) Terms { return t.policyIs(Invalid) },
}

func TestWorseTermsNeverCostLessOrLookMilder(t *testing.T) {
	for name, worsen := range worsenings {
		random := rand.New(rand.NewPCG(1, 2))
		for range 1500 {
			was, buy := randomTerms(random), randomBuy(random)
			now := was
			now.Actions = slices.Clone(was.Actions)
			now = worsen(now, random.IntN(2))
			if before, after := was.CostOf(buy), now.CostOf(buy); after.Total.LessThan(before.Total) {
				t.Fatalf("%s took %s to %s\n%v %v\n%+v", name, before.Total, after.Total, was.Actions, was.Policy, buy)
			}
			if found := Compare(was, now); Overall(found) == Milder {
				t.Fatalf("%s is milder: %s", name, describeDifferences(found))
			}
		}
	}
}

func TestWhatIsMilderNeverCostsMore(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		was, buy := randomTerms(random), randomBuy(random)
		now := was.charging(was.Policy.Notice, randomTerms(random).Policy.Fee)
		if random.IntN(2) == 0 {
			now = was
			now.Actions = []Action{was.Actions[0], randomStop(random, Cancel)}
		}
		found := Compare(was, now)
		order := Overall(found)
		if (order == Milder || order == Same) && now.CostOf(buy).Total.GreaterThan(was.CostOf(buy).Total) {
			t.Fatalf("it costs more after %s\n%v\n%v", describeDifferences(found), was.Actions, now.Actions)
		}
		if backwards := Overall(Compare(now, was)); backwards != reversed(order) {
			t.Fatalf("%s is %s backwards", describeDifferences(found), backwards)
		}
	}
}

func TestAPromiseNeverMakesPublishedTermsCheaper(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		published, other, buy := randomTerms(random), randomTerms(random), randomBuy(random)
		promises := promising(action(Cancel, other.Actions[1].Modes[0]).within(other.Actions[1].CompletionMax))
		promises.Policy = other.Policy
		relied := published.With(promises, buy)
		if relied.CostOf(buy).Total.LessThan(published.CostOf(buy).Total) {
			t.Fatalf("%v %v\nbecame %v %v", published.Actions, published.Policy, relied.Actions, relied.Policy)
		}
	}
}
