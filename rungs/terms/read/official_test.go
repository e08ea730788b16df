//go:build official

package read

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
	"rungcheck/probe/adcp"
	"rungcheck/rungs/drift"
	"rungcheck/rungs/terms"
)

func officialValidator(t *testing.T, release, file string) func(any) bool {
	t.Helper()
	schema, err := drift.NewCompiler(os.DirFS(official.SchemaDir(t, release))).Compile(drift.BaseURL + file)
	if err != nil {
		t.Fatal(err)
	}
	return func(value any) bool { return schema.Validate(value) == nil }
}

type mutator struct{ *rand.Rand }

func (m mutator) one(choices ...any) any { return choices[m.IntN(len(choices))] }

// mostly gives a good value five times in six.
func (m mutator) mostly(good any, bad ...any) any {
	if m.IntN(6) > 0 {
		return good
	}
	return m.one(bad...)
}

// absent marks a member that is left out.
type absent struct{}

func members(all fixtures.Object) fixtures.Object {
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == any(absent{}) })
	return all
}

func (m mutator) policy() any {
	notice := members(object{
		"interval": m.mostly(m.one(1, 14, 14.0), 0, -1, 1.5, "14", absent{}),
		"unit":     m.mostly(m.one("seconds", "minutes", "hours", "days", "campaign"), "weeks", "Days", 3, absent{}),
		"note":     m.mostly(absent{}, "x"),
	})
	fee := members(object{
		"type":   m.mostly(m.one("none", "fixed_fee", "percent_remaining", "full_commitment"), "partial", 1, absent{}),
		"rate":   m.mostly(m.one(0, 0.25, 1, absent{}), 1.01, -0.1, "25%"),
		"amount": m.mostly(m.one(0, 99.5, absent{}), -1, "5"),
		"note":   m.mostly(absent{}, "x"),
	})
	policy := members(object{
		"notice_period":    m.mostly(notice, "14 days", absent{}),
		"cancellation_fee": m.mostly(fee, 5, absent{}),
		"ext":              m.mostly(absent{}, 1),
	})
	return m.mostly(policy, "none", 7)
}

// action has no constraints and no extra keys, which came after the package's schemas.
func (m mutator) action(names []string) any {
	period := func() any {
		return m.mostly(m.one("PT4H", "P1Y2M3DT4H5M6S", "PT", absent{}), "P", "P1W", "PT1.5H", "4 hours", 4)
	}
	mode := func() any { return m.mostly(m.one(terms.SelfServe, terms.Conditional, terms.Approval), "by_magic", 1) }
	sla := members(object{"response_max": period(), "completion_max": period(), "x": m.mostly(absent{}, 1)})
	statuses := m.one(absent{}, []any{"active"}, []any{"paused", "canceled"})
	return m.mostly(members(object{
		"action":           m.mostly(names[m.IntN(len(names))], "teleport", 5, absent{}),
		"modes":            m.mostly(m.one([]any{mode()}, []any{mode(), mode()}), "self_serve", []any{}, absent{}),
		"allowed_statuses": m.mostly(statuses, []any{"live"}, []any{"active", "active"}, "active"),
		"sla":              m.mostly(m.one(absent{}, sla), "PT1H"),
		"terms_ref":        m.mostly(m.one(absent{}, "terms://1"), 7),
	}), "pause")
}

func officialEnum(t *testing.T, release, file string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(official.SchemaDir(t, release), "enums", file))
	if err != nil {
		t.Fatal(err)
	}
	var schema struct{ Enum []string }
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	return schema.Enum
}

func agree(t *testing.T, theirs func(any) bool, ours func(string) bool, generate func() any) {
	t.Helper()
	verdicts := map[bool]int{}
	for range 4000 {
		text := string(fixtures.Encode(generate()))
		var value any
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		valid := theirs(value)
		verdicts[valid]++
		if ours(text) != valid {
			t.Fatalf("the official schema says %v of %s", valid, text)
		}
	}
	if min(verdicts[true], verdicts[false]) < 200 {
		t.Errorf("the corpus is lopsided: %v", verdicts)
	}
}

func isPolicy(text string) bool {
	policy, _ := Policy(text, nil)
	return policy != nil
}

func TestPoliciesAreValidAsTheOfficialSchemasSay(t *testing.T) {
	for _, release := range []string{"3.0", "3.1", "3.2"} {
		t.Run(release, func(t *testing.T) {
			ours := func(text string) bool {
				// 3.0 asks for the price only in prose.
				priced := strings.Replace(text, `"cancellation_fee":{`, `"cancellation_fee":{"rate":0,"amount":0,`, 1)
				return isPolicy(text) || (release == "3.0" && isPolicy(priced))
			}
			m := mutator{rand.New(rand.NewPCG(1, 2))}
			agree(t, officialValidator(t, release, "core/cancellation-policy.json"), ours, m.policy)
		})
	}
}

func TestActionsCountAsTheOfficialSchemasSay(t *testing.T) {
	// What they refuse as unknown, we keep and give nothing for.
	counts := func(text string) bool {
		actions, _ := Actions("[" + text + "]")
		return len(actions) == 1 && actions[0].Counts()
	}
	for _, release := range []string{"3.1", "3.2"} {
		t.Run(release, func(t *testing.T) {
			names := officialEnum(t, release, "media-buy-valid-action.json")
			m := mutator{rand.New(rand.NewPCG(1, 2))}
			generate := func() any { return m.action(names) }
			agree(t, officialValidator(t, release, "core/product-allowed-action.json"), counts, generate)
		})
	}
}

func TestEveryOfficialActionIsKnown(t *testing.T) {
	for _, name := range officialEnum(t, "3.2", "canonical-media-buy-action.json") {
		if !slices.Contains(adcp.ActionNames(), name) {
			t.Errorf("%s is unknown", name)
		}
	}
}
