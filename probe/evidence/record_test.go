package evidence_test

import (
	"strings"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/evidencetest"
)

func governorDeclaring(days string) *evidence.Record {
	capabilities := `{"governance":{"aggregation_window_days":` + days + `}}`
	aside := evidencetest.Post("{}", "{}")
	aside.Role = evidence.RolePlainGet
	record := evidencetest.Record(evidencetest.Task("get_adcp_capabilities", "{}", capabilities), aside)
	record.Target = "https://governance.example/" + days
	return record
}

func TestAddingARecordingOfTheGovernanceAgent(t *testing.T) {
	record := evidencetest.Read(t, evidencetest.HAR(t, evidencetest.Record(someProducts())))
	alone := record.Digest()
	record.AddGovernance(governorDeclaring("30"))
	record.AddGovernance(governorDeclaring("7"))
	if record.Digest() == alone {
		t.Error("the digest is still that of the file")
	}

	saved := evidencetest.Read(t, evidencetest.HAR(t, record))
	calls := evidence.ReadCalls(saved.Exchanges, evidence.RoleGovernance)
	if len(saved.Exchanges) != 2 || len(calls) != 1 || saved.Governance != "https://governance.example/7" {
		t.Fatalf("%d exchanges, %d of them with %s", len(saved.Exchanges), len(calls), saved.Governance)
	}
	if !strings.Contains(calls[0].Payload(), ":7") || record.Exchanges[1].Number != 2 {
		t.Errorf("exchange %d holds %s", record.Exchanges[1].Number, calls[0].Payload())
	}
}

func TestAKeyInTheAnswersIsNotStored(t *testing.T) {
	record := evidencetest.Record(someProducts())
	record.SetOptions(evidence.Options{Answers: "seller: https://sales.example/token/MARKER0123456789/mcp\n"})
	checkClean(t, record)
}
