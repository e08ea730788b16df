package read

import (
	"fmt"
	"strings"
	"testing"

	"rungcheck/rungs/terms"
)

func TestActions(t *testing.T) {
	cancel := func(rest string) string { return `[{"action":"cancel","modes":["self_serve"]` + rest + `}]` }
	timing := func(bounds string) string { return cancel(`,"constraints":{"kind":"effective_timing"` + bounds + `}`) }
	for text, want := range map[string]string{
		``:                  "absent",
		`[]`:                "absent",
		cancel(``):          "cancel (self-serve)",
		cancel(`,"ext":{}`): "cancel (self-serve)",
		cancel(`,"allowed_statuses":[],"sla":null`):              "cancel (self-serve)",
		cancel(`,"sla":{"completion_max":"P1DT12H"}`):            "cancel (self-serve, done within 36 hours)",
		timing(`,"minimum_notice":{"interval":2,"unit":"days"}`): "cancel (self-serve, after notice of 2 days)",
		timing(`,"minimum_notice":{"interval":6,"unit":"weeks"}`): `minimum_notice.unit is "weeks"; ` +
			`write one of seconds,`,
		timing(`,"latest_effective_at":"soon"`): `latest_effective_at is "soon"; it must ` +
			`be a date and time`,
		timing(`,"minimumNotice":1`): "which AdCP does not allow there; " +
			"write minimum_notice",
		timing(`,"max_additions":1`): "max_additions is no bound of the " +
			"kind effective_timing",
		timing(``): "it has a kind and no bound",
		cancel(`,"constraints":{"kind":"budget"}`):     "its kind is budget; write effective_timing",
		`[{"action":"cancel","modes":["self-serve"]}]`: `AdCP has no mode "self-serve"; write self_serve`,
		`[{"action":"increaseBudget","modes":["self_serve"]}]`: `AdCP has no action "increaseBudget"; ` +
			`write increase_budget`,
		`[{"action":"cancel","mode":"self_serve"}]`: `invalid: entry 1 has the key "mode"; write modes`,
		`[{"action":"cancel"}]`:                     "invalid: entry 1 lacks modes",
		`["cancel"]`:                                `invalid: entry 1 is "cancel"; it must be an object`,
		`{"cancel":true}`:                           "invalid: it is an object; it must be a list",
		cancel(`,"allowed_statuses":["Active"]`): `invalid: allowed_statuses of entry 1 is ` +
			`"Active"; write active`,
		cancel(`,"allowedStatuses":["paused"]`): `invalid: the entry for cancel has the ` +
			`key "allowedStatuses"`,
		cancel(`,"review_sla":{}`): "invalid: the entry for cancel has review_sla",
		cancel(`,"sla":{"completion_max":"P2W"}`): `invalid: sla.completion_max of entry 1 ` +
			`is "P2W"; it must be an ISO`,
		cancel(`,"sla":{"completionMax":"P20D"}`): "which AdCP does not allow there; " +
			"write completion_max",
		cancel(`},{"action":"cancel","modes":["self_serve"]`): "invalid: it lists cancel twice",
		cancel(`,"ext":1e999999999`): "invalid: it holds a number that " +
			"is out of all range",
		cancel(strings.Repeat(" ", MaxFieldBytes)): "invalid: it is larger than the limit of 64 KiB",
	} {
		actions, seen := Actions(text)
		got := fmt.Sprintf("%s: %s", seen.State, seen.Problem)
		for _, action := range actions {
			got += fmt.Sprint(action, action.LimitsProblem, WhyIgnored(action))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.100s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAnEndlessWaitIsNeverTakenForNone(t *testing.T) {
	sla := `{"completion_max":"P` + strings.Repeat("9", 200) + `D"}`
	actions, _ := Actions(`[{"action":"cancel","modes":["self_serve"],"sla":` + sla + `}]`)
	if takes := actions[0].Takes(); takes.Compare(terms.NewPeriod(terms.DaysInYear, terms.Days)) < 0 {
		t.Errorf("it takes %s", takes)
	}
}

func TestPolicy(t *testing.T) {
	policy := func(fee string) string {
		return `{"notice_period":{"interval":14,"unit":"days"},"cancellation_fee":{` + fee + `}}`
	}
	for text, want := range map[string]string{
		policy(`"type":"percent_remaining","rate":0.25`): "14 days notice, or 25% of what is left",
		policy(`"type":"fixed_fee","amount":5e3`):        "14 days notice, or a fee of 5,000 GBP",
		policy(`"type":"percent_remaining"`):             "cancellation_fee lacks rate",
		policy(`"type":"fixed_fee","amount":null`):       "cancellation_fee lacks amount",
		policy(`"type":"percent_remaining","rate":25`):   "cancellation_fee.rate is 25; it must be at most 1",
		policy(`"type":"fixed_fee","amount":-1`):         "cancellation_fee.amount is -1; it must be at least 0",
		policy(`"type":"fixed-fee","amount":1`):          `cancellation_fee.type is "fixed-fee"; write fixed_fee`,
		`{"noticePeriod":{},"cancellationFee":{}}`:       `it has the key "noticePeriod"; write notice_period`,
	} {
		read, seen := Policy(text, []terms.Currency{"GBP"})
		got := seen.Problem.String()
		if seen.State == terms.Stated {
			got = read.String()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzReading(f *testing.F) {
	f.Add(`[{"action":"cancel","modes":["self_serve",1],"sla":{"a/b":1},"constraints":{"kind":"flight"}}]`)
	f.Add(`{"notice_period":{"interval":1.5,"unit":"days","~":0},"cancellation_fee":{"type":"none"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if actions, seen := Actions(text); (len(actions) > 0) != (seen.State == terms.Stated) {
			t.Errorf("%d actions are %s", len(actions), seen.State)
		}
		if policy, seen := Policy(text, nil); (policy != nil) != (seen.State == terms.Stated) {
			t.Errorf("the policy %v is %s", policy, seen.State)
		}
	})
}
