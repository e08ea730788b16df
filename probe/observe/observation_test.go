package observe

import (
	"slices"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/evidencetest"
)

func TestTheSellerSawOnlyWhatWasSent(t *testing.T) {
	asked := evidence.Identity{Brand: "acme.example", Operator: "agency.example", Account: "acct-7"}
	for arguments, want := range map[string]evidence.Identity{
		`{}`:                                  {},
		`{"brand":{"domain":"acme.example"}}`: {Brand: "acme.example"},
		`{"account":{"account_id":"acct-7"}}`: {Account: "acct-7"},
		`{"req":{"brand_manifest":{"name":"acme.example"}}}`: {Brand: "acme.example"},
		`{"account":{"brand":{"domain":"acme.example"},"operator":"agency.example"}}`: {
			Brand: "acme.example", Operator: "agency.example",
		},
	} {
		record := evidencetest.Record(products(arguments, bareA, ""))
		record.Identity = asked
		if got := Observe(record); got.SeenAs != want || got.Identity != asked {
			t.Errorf("%s was seen as %+v", arguments, got.SeenAs)
		}
	}
}

func TestCredentialsCountOnlyIfAnotherToolSentThemForTheCatalogue(t *testing.T) {
	signedIn := evidencetest.Task("get_adcp_capabilities", "{}", `{"adcp":{}}`)
	signedIn.RequestHeader.Set("Authorization", "Bearer Zq8Lm4Rv7")
	record := evidencetest.Read(t, evidencetest.ForeignHAR(t, signedIn, products("{}", bareA, "")))
	if got := Observe(record); !got.SeenAs.Anonymous() || got.At.Hour() != 9 {
		t.Errorf("seen as %+v at %s", got.SeenAs, got.At)
	}
}

func TestEveryPageOfAccountsIsRead(t *testing.T) {
	const readOnly = `{"account_id":"a1","authorization":{"read_only":true}}`
	const spends = `{"account_id":"a2","authorization":{"allowed_tasks":["create_media_buy"]}}`
	first := func() *evidence.Exchange {
		const more = `"pagination":{"has_more":true,"cursor":"a1"}`
		return evidencetest.Task("list_accounts", "{}", `{"accounts":[`+readOnly+`],`+more+`}`)
	}
	second := func(payload string) *evidence.Exchange {
		return evidencetest.Task("list_accounts", `{"pagination":{"cursor":"a1"}}`, payload)
	}
	refused := evidencetest.Task("list_accounts", "{}", `{"adcp_error":{"code":"INVALID_REQUEST"}}`)

	both := observed(refused, first(), second(`{"accounts":[`+spends+`]}`)).Accounts
	if !both.Complete || len(both.List) != 2 || !both.List[0].ReadOnly ||
		!slices.Equal(both.List[1].AllowedTasks, []string{"create_media_buy"}) {
		t.Errorf("read %+v", both)
	}
	for name, exchanges := range map[string][]*evidence.Exchange{
		"a page was not asked for": {first()},
		"a page failed":            {first(), second(`{"error":"no database"}`)},
		"a source failed":          {first(), second(`{"accounts":[],"errors":[{"code":"UPSTREAM_TIMEOUT"}]}`)},
		"fewer than it counts":     {first(), second(`{"accounts":[],"pagination":{"total_count":2}}`)},
	} {
		if got := observed(exchanges...).Accounts; !got.Read || got.Complete {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAWithheldRefusalOfAccountsIsStillARefusal(t *testing.T) {
	got := observed(evidencetest.Task("list_accounts", "{}", `{"adcp_error":{"code":"AUTH_REQUIRED"}}`)).Accounts
	if got.Read || got.Fault == nil || got.Fault.Kind != evidence.FaultCredentials {
		t.Errorf("read %+v", got)
	}
}

func TestGovernanceDeclarationsAreKeptApart(t *testing.T) {
	read := func(payload string) Capabilities {
		return observed(evidencetest.Task("get_adcp_capabilities", "{}", payload)).Capabilities
	}
	tasks := read(`{"adcp":{"governance_enforcement":{"tasks":[{"task":"create_media_buy"},7]}}}`)
	if !slices.Equal(tasks.EnforcedTasks, []string{"create_media_buy", ""}) || tasks.GovernanceAware != nil {
		t.Errorf("enforces %q, and is aware at %v", tasks.EnforcedTasks, tasks.GovernanceAware)
	}
	if tasks.AnonymousDiscovery != nil {
		t.Error("it says nothing of anonymous discovery")
	}
	aware := read(`{"media_buy":{"governance_aware":true,"anonymous_discovery":false}}`)
	if aware.GovernanceAware == nil || aware.EnforcedPlace.Shows != "" || *aware.AnonymousDiscovery {
		t.Errorf("read %+v", aware)
	}
	if read(`{"specialisms":["governance-aware-seller"]}`).GovernanceAware == nil {
		t.Error("the specialism does not count")
	}
}
