//go:build official

package rungs

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
	"rungcheck/probe/adcp"
)

// OfficialValidator is set by the external test, since package drift imports this one.
var OfficialValidator func(t *testing.T, release, schema string) func(any) bool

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
	notice := members(fixtures.Object{
		"interval": m.mostly(m.one(1, 14, 14.0), 0, -1, 1.5, "14", absent{}), "note": m.mostly(absent{}, "x"),
		"unit": m.mostly(m.one("seconds", "minutes", "hours", "days", "campaign"), "weeks", "Days", 3, absent{}),
	})
	fee := members(fixtures.Object{
		"type": m.mostly(m.one("none", "fixed_fee", "percent_remaining", "full_commitment"), "partial", 1, absent{}),
		"rate": m.mostly(m.one(0, 0.25, 1, absent{}), 1.01, -0.1, "25%"), "amount": m.mostly(m.one(0, 99.5, absent{}), -1, "5"), "note": m.mostly(absent{}, "x"),
	})
	return m.mostly(members(fixtures.Object{"notice_period": m.mostly(notice, "14 days", absent{}), "cancellation_fee": m.mostly(fee, 5, absent{}), "ext": m.mostly(absent{}, 1)}), "none", 7)
}

// action never uses what 3.2.1 added, which the package's schemas predate.
func (m mutator) action(names []string) any {
	period := func() any {
		return m.mostly(m.one("PT4H", "P1Y2M3DT4H5M6S", "PT", absent{}), "P", "P1W", "PT1.5H", "4 hours", 4)
	}
	mode := func() any { return m.mostly(m.one(SelfServe, Conditional, Approval), "by_magic", 1) }
	return m.mostly(members(fixtures.Object{
		"action":           m.mostly(names[m.IntN(len(names))], "teleport", 5, absent{}),
		"modes":            m.mostly(m.one([]any{mode()}, []any{mode(), mode()}), "self_serve", []any{}, absent{}),
		"allowed_statuses": m.mostly(m.one(absent{}, []any{"active"}, []any{"paused", "canceled"}), []any{"live"}, []any{"active", "active"}, "active"),
		"sla":              m.mostly(m.one(absent{}, members(fixtures.Object{"response_max": period(), "completion_max": period(), "x": m.mostly(absent{}, 1)})), "PT1H"),
		"terms_ref":        m.mostly(m.one(absent{}, "terms://1"), 7), "extra": m.mostly(absent{}, true),
	}), "pause")
}

func officialEnum(t *testing.T, release, file string) []string {
	t.Helper()
	var schema struct{ Enum []string }
	readOfficial(t, release, "enums/"+file, &schema)
	return schema.Enum
}

func readOfficial[T any](t *testing.T, release, file string, into *T) bool {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(official.SchemaDir(t, release), file))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return err == nil
}

func agree(t *testing.T, theirs func(any) bool, ours func(string) bool, generate func() any) {
	t.Helper()
	verdicts := map[bool]int{}
	for range 4000 {
		text := string(fixtures.Encode(generate()))
		var value any
		_ = json.Unmarshal([]byte(text), &value)
		valid := theirs(value)
		if verdicts[valid]++; ours(text) != valid {
			t.Fatalf("the official schema says %v of %s", valid, text)
		}
	}
	if min(verdicts[true], verdicts[false]) < 200 {
		t.Errorf("the corpus is lopsided: %v", verdicts)
	}
}

func TestOurSchemasAgreeWithTheOfficialOnes(t *testing.T) {
	for _, release := range []string{"3.0", "3.1", "3.2"} {
		m := mutator{rand.New(rand.NewPCG(1, 2))}
		t.Run(release+" cancellation_policy", func(t *testing.T) {
			theirs := OfficialValidator(t, release, "core/cancellation-policy.json")
			agree(t, theirs, func(text string) bool {
				_, err := readPolicy(text)
				// 3.0 asks for the price only in prose.
				return err == nil || release == "3.0" && unpricedOnly(text)
			}, m.policy)
		})
		if release == "3.0" {
			continue
		}
		t.Run(release+" allowed_actions", func(t *testing.T) {
			names := officialEnum(t, release, "media-buy-valid-action.json")
			// The rubric's leniency: what they refuse as unknown, we keep and give nothing for.
			agree(t, OfficialValidator(t, release, "core/product-allowed-action.json"), func(text string) bool {
				actions, err := readActions("[" + text + "]")
				return err == nil && actions[0].Ignored == ""
			}, func() any { return m.action(names) })
		})
	}
	if unknown := without(officialEnum(t, "3.2", "canonical-media-buy-action.json"), ActionNames()); len(unknown) > 0 {
		t.Errorf("these canonical actions are unknown: %v", unknown)
	}
}

// unpricedOnly reports whether a policy would be valid once its fee had a price.
func unpricedOnly(text string) bool {
	_, err := readPolicy(strings.Replace(text, `"cancellation_fee":{`, `"cancellation_fee":{"rate":0,"amount":0,`, 1))
	return err == nil
}

func TestOurArgumentListsAgreeWithTheOfficialOnes(t *testing.T) {
	compared := 0
	for _, line := range adcp.KnownLines {
		for _, tool := range slices.Concat(adcp.CommittingTools, adcp.ChangingTools, []string{adcp.GetProducts}) {
			var schema struct {
				Properties map[string]json.RawMessage
				Required   []string
			}
			if readOfficial(t, line.String(), "media-buy/"+strings.ReplaceAll(tool, "_", "-")+"-request.json", &schema) {
				compared++
			}
			sorted := func(names []string) []string {
				return slices.Sorted(slices.Values(without(names, []string{"adcp_version", "adcp_major_version"})))
			}
			all, required := adcp.SpecArguments(tool, line)
			theirs := [][]string{sorted(slices.Collect(maps.Keys(schema.Properties))), sorted(schema.Required)}
			if diff := cmp.Diff(theirs, [][]string{sorted(all), sorted(required)}); diff != "" {
				t.Errorf("%s in %s (-official +ours):\n%s", tool, line, diff)
			}
		}
	}
	if compared != 15 {
		t.Errorf("compared %d schemas", compared)
	}
}
