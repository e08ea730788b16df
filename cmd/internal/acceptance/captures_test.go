package acceptance

import (
	"os"
	"path/filepath"
	"testing"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
)

// readCapture reads a recording of a real agent. They are not in the repository.
func readCapture(t *testing.T, name string) *evidence.Record {
	t.Helper()
	folder := os.Getenv("RUNGCHECK_CAPTURES")
	if folder == "" {
		t.Skip("set RUNGCHECK_CAPTURES to a folder of recordings")
	}
	record, err := files.Read(filepath.Join(folder, name+".har"), evidence.ReadHAR)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func scoreRecord(t *testing.T, record *evidence.Record) outcome {
	t.Helper()
	result, err := scored.From(record, record.Options)
	if err != nil {
		t.Fatal(err)
	}
	return outcome{Scorecard: result.Card, record: record, server: &fixtures.Server{}, har: checkOffline(t, result)}
}

func scoredAs(products, best int, paused, plan, revision string) want {
	return want{
		"status": "scored", "products": products, "ceiling": 1, "best": best,
		"paused": paused, "plan_id": plan, "revision": revision,
	}
}

func TestRecordingsOfRealAgents(t *testing.T) {
	for name, expected := range map[string]want{
		"sdk14-guaranteed.anon":             {"status": "auth_required"},
		"sdk14-guaranteed.auth":             scoredAs(3, 1, "unknown", "unknown", "unknown"),
		"sdk14-guaranteed-mcp2026.auth":     scoredAs(3, 1, "met", "met", "met"),
		"sdk14-non-guaranteed.auth":         scoredAs(2, 1, "unknown", "unknown", "unknown"),
		"sdk14-skill-seller.anon":           scoredAs(2, 1, "unknown", "unknown", "unmet"),
		"sdk14-signals-open.anon":           {"status": "not_a_seller"},
		"sdk14-a2a.anon":                    {"status": "auth_required"},
		"sdk14-a2a.auth":                    scoredAs(1, 1, "unknown", "unknown", "unknown"),
		"synthetic-fastmcp.anon":            scoredAs(1, 1, "met", "unmet", "unmet"),
		"training-sales.auth":               scoredAs(6, 1, "met", "met", "met"),
		"training-sales-compact.auth":       scoredAs(6, 1, "met", "met", "met"),
		"training-sales-seeded.auth":        scoredAs(6, 4, "met", "met", "met"),
		"training-standalone.anon":          scoredAs(6, 1, "met", "met", "met"),
		"training-sales-unpatched-503.auth": {"status": "unreachable"},
		"training-governance.auth":          {"status": "not_a_seller"},
		"aamp-seller-2.4.2.anon": {
			"status": "scored", "products": 13, "ceiling": 1, "best": 1,
			"read_only_hint": "unmet", "idempotency": "met", "says": "shows the floor on 12 products",
		},
	} {
		t.Run(name, func(t *testing.T) { scoreRecord(t, readCapture(t, name)).check(t, expected) })
	}
}

func TestARecordedGovernanceAgent(t *testing.T) {
	record := readCapture(t, "training-sales-seeded.auth")
	record.AddGovernance(readCapture(t, "training-governance.auth"))
	scoreRecord(t, record).check(t, want{"aggregation_window": "unmet/absent", "best": 4})
}

func TestTheRecordedAAMPSellersNegotiation(t *testing.T) {
	expected := map[string]string{"agent_url": "no", "media_kit": "no"}
	facts := scoreRecord(t, readCapture(t, "aamp-seller-2.4.2.anon")).Negotiation.Facts
	for _, fact := range facts {
		if value := expected[fact.ID]; fact.Value != value && (value != "" || fact.Value != "yes") {
			t.Errorf("%s is %s", fact.ID, fact.Value)
		}
	}
	if facts[0].Detail != "accept, counter, final_offer, reject." {
		t.Errorf("the moves are %s", facts[0].Detail)
	}
}
