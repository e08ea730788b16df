package rungs

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnImpliedPlanLinkOfRubric1IsNotAPublishedField(t *testing.T) {
	const stored = `{"format_version": 1, "rubric_version": 1, "status": "auth_required",
		"fields": [{"name": "plan_id", "check": "plan_id", "outcome": "met"}],
		"checks": [{"id": "plan_id", "outcome": "met", "evidence": {"pointer": %q}}]}`
	for pointer, want := range map[string]Outcome{
		"/result/tools/2/inputSchema/properties/plan_id":       Met,
		"/result/structuredContent/media_buy/governance_aware": Unknown,
	} {
		for card, err := range ReadScorecards(strings.NewReader(fmt.Sprintf(stored, pointer))) {
			if err != nil {
				t.Fatal(err)
			}
			if card.Fields[0].Outcome != want || card.Check("plan_id").Outcome != Met {
				t.Errorf("resting on %s, the field is %s, want %s", pointer, card.Fields[0].Outcome, want)
			}
		}
	}
}
