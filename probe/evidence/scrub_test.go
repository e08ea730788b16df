package evidence_test

import (
	"net/http"
	"strings"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/evidencetest"
	"rungcheck/probe/redact"
)

// checkClean fails if a marker is in the record's file, or if reading that changes it.
func checkClean(t *testing.T, record *evidence.Record) {
	t.Helper()
	file := evidencetest.HAR(t, record)
	if at := strings.Index(file, "MARKER"); at >= 0 {
		t.Errorf("a marker is left: …%s…", file[max(at-80, 0):min(at+40, len(file))])
	}
	if again := evidencetest.HAR(t, evidencetest.Read(t, file)); again != file {
		t.Errorf("scrubbing again changes\n%s\nto\n%s", file, again)
	}
}

const otherClients = `{"accounts":[{"account_id":"MARKER_id","name":"MARKER Foods","bank":{"iban":"MARKER"},` +
	`"authorization":{"read_only":true,"scope_name":"MARKER","allowed_tasks":["get_products","MARKER"]}}],` +
	`"pagination":{"has_more":true,"cursor":"MARKER_id"},"message":"MARKER"}`

const besideProducts = `{"products":[{"product_id":"ctv","rate":0.10}],"has_more":true,"errors":[` +
	`{"code":"ACCOUNT_AMBIGUOUS","message":"MARKER or MARKER","details":{"accounts":["MARKER"]}}]}`

func stream(events ...string) *evidence.Exchange {
	x := evidencetest.Post("", "event: endpoint\ndata: /messages?sessionId=MARKER-session\n\n")
	x.Method = http.MethodGet
	x.Header.Set("Content-Type", "text/event-stream")
	for _, data := range events {
		x.Body += "event: message\ndata: " + data + "\n\n"
	}
	return x
}

func accepted(id, tool string) *evidence.Exchange {
	x := evidencetest.Post(evidencetest.Request(id, tool, "{}"), "")
	x.Status = http.StatusAccepted
	return x
}

func failed(status int, body string, header ...string) *evidence.Exchange {
	x := evidencetest.Post(evidencetest.Request("1", "get_products", "{}"), body)
	x.Status = status
	if len(header) == 2 {
		x.Header.Set(header[0], header[1])
	}
	return x
}

func with(x *evidence.Exchange, change func(*evidence.Exchange)) *evidence.Exchange {
	change(x)
	return x
}

// leaks lists what a reply may give away, each as the exchanges that hold it.
func leaks() map[string][]*evidence.Exchange {
	listAccounts := evidencetest.Request("1", "list_accounts", "{}")
	timeOut := func(x *evidence.Exchange) { x.Failure = &evidence.Failure{Kind: evidence.FaultTimeout} }
	const overA2A = `{"id":"m","method":"message/send",` +
		`"params":{"message":{"parts":[{"data":{"skill":"list_accounts"}}]}}}`
	const ambiguous = `{"adcp_error":{"code":"ACCOUNT_AMBIGUOUS","details":{"available_accounts":["MARKER"]}}}`
	return map[string][]*evidence.Exchange{
		"accounts, on two pages": {
			evidencetest.Task("list_accounts", "{}", otherClients),
			evidencetest.Task("list_accounts", `{"pagination":{"cursor":"MARKER_id"}}`, otherClients),
		},
		"accounts in prose": {
			evidencetest.Post(listAccounts, `{"id":1,"result":{"content":[{"text":"You buy for MARKER"}]}}`),
		},
		"accounts in another shape": {evidencetest.Task("list_accounts", "{}", `{"clients":["MARKER"]}`)},
		"accounts over A2A": {
			evidencetest.Post(overA2A, `{"id":"m","result":{"artifacts":[{"parts":[{"data":`+otherClients+`}]}]}}`),
		},
		"accounts that were cut off": {
			with(evidencetest.Post(listAccounts, otherClients[:60]), timeOut),
		},
		"accounts on a legacy stream": {stream(evidencetest.Reply("2", otherClients)), accepted("2", "list_accounts")},
		"accounts that came after we gave up": {
			stream(evidencetest.Reply("2", otherClients)),
			with(accepted("2", "list_accounts"), timeOut),
		},
		"accounts offered by an error": {evidencetest.Task("get_products", "{}", ambiguous)},
		"accounts offered in an error's message": {
			evidencetest.Task("get_products", "{}",
				`{"adcp_error":{"code":"ACCOUNT_REQUIRED","message":"Choose MARKER Foods or MARKER Cars"}}`),
		},
		"an account suggested by an error": {
			evidencetest.Task("get_products", "{}",
				`{"adcp_error":{"code":"ACCOUNT_NOT_FOUND","message":"None such","suggestion":"Use MARKER"}}`),
		},
		"accounts offered under another code": {
			evidencetest.Task("get_products", "{}",
				`{"adcp_error":{"code":"INVALID_REQUEST","details":{"accounts":[{"name":"MARKER"}]}}}`),
		},
		"accounts offered by a question": {
			evidencetest.Task("get_products", "{}",
				`{"status":"input-required","message":"Which account: MARKER Foods or MARKER Cars?"}`),
		},
		"accounts offered over HTTP":   {failed(400, `{"error":"account_required","accounts":["MARKER"]}`)},
		"accounts beside the products": {evidencetest.Task("get_products", "{}", besideProducts)},
		"accounts beside the capabilities": {
			evidencetest.Task("get_adcp_capabilities", "{}", `{"adcp":{},"ext":{"your_accounts":["MARKER"]}}`),
		},
		"creatives": {
			evidencetest.Task("list_creatives", "{}", `{"creatives":[{"name":"MARKER"}]}`),
		},
		"a token in a redirect": {
			failed(302, `<a href="/in?access_token=MARKER">`, "Location", "/in?access_token=MARKER#id_token=MARKER"),
		},
		"a token in an error": {failed(401, `{"error":"expired","refresh_token":"MARKER-0123"}`)},
		"a token in a link in an agent's own error": {
			evidencetest.Task("get_products", "{}",
				`{"adcp_error":{"code":"AUTH_REQUIRED","details":{"url":"https://id.example/?token=MARKER-0123"}}}`),
		},
		"a token beside the products": {
			evidencetest.Task("get_products", "{}", `{"products":[{}],"ext":{"access_token":"MARKER-0123"}}`),
		},
		"a session id in an error": {
			with(someProducts(), func(x *evidence.Exchange) { x.Header.Set("Mcp-Session-Id", "MARKER-session") }),
			failed(404, "no session MARKER-session"),
		},
		"a session id whose header was hidden": {
			with(failed(404, "Session MARKER0f1e2d3c4b5a not found"), func(x *evidence.Exchange) {
				x.RequestHeader.Set("Mcp-Session-Id", redact.Redacted)
			}),
		},
		"a legacy session id in an error": {stream(), failed(404, "no session MARKER-session")},
		"a cookie in an error": {
			failed(400, "bad cookie MARKER-0123", "Set-Cookie", "sid=MARKER-0123; Path=/"),
		},
	}
}

func TestNothingLeaksFromARecord(t *testing.T) {
	for source, scrubbed := range map[string]func(*testing.T, []*evidence.Exchange) *evidence.Record{
		"a probe": func(_ *testing.T, exchanges []*evidence.Exchange) *evidence.Record {
			for _, x := range exchanges {
				x.Redact(new(redact.Redactor))
			}
			record := evidencetest.Record(exchanges...)
			record.Scrub()
			return record
		},
		"an earlier release": func(t *testing.T, exchanges []*evidence.Exchange) *evidence.Record {
			return evidencetest.Read(t, evidencetest.HAR(t, evidencetest.Record(exchanges...)))
		},
		"another tool": func(t *testing.T, exchanges []*evidence.Exchange) *evidence.Record {
			return evidencetest.Read(t, evidencetest.ForeignHAR(t, append(exchanges, someProducts())...))
		},
	} {
		for name, exchanges := range leaks() {
			t.Run(name+" from "+source, func(t *testing.T) { checkClean(t, scrubbed(t, exchanges)) })
		}
	}
}

func TestAReducedReplyKeepsWhatIsRead(t *testing.T) {
	const reduced = `{"accounts":[{"authorization":{"read_only":true,` +
		`"allowed_tasks":["get_products","unknown_task"]}}],"pagination":{"has_more":true,"cursor":"page-2"}}`
	for _, name := range []string{"accounts, on two pages", "accounts over A2A", "accounts on a legacy stream"} {
		record := evidencetest.Record(leaks()[name]...)
		record.Scrub()
		calls := evidence.ReadCalls(record.Exchanges, "")
		if last := calls[len(calls)-1]; last.Payload() != reduced || !last.Exchange.Reduced {
			t.Errorf("%s: %s", name, last.Exchange.Body)
		}
	}
	record := evidencetest.Record(leaks()["accounts offered by an error"]...)
	record.Scrub()
	fault := record.Exchanges[0].Call().Fault
	if fault.Kind != evidence.FaultAccount || fault.Code != "ACCOUNT_AMBIGUOUS" {
		t.Errorf("the error became %+v", fault)
	}
}

func TestWithoutTheAccountsAReplyMeansTheSame(t *testing.T) {
	scrubbed := func(name string) *evidence.Call {
		record := evidencetest.Record(leaks()[name]...)
		record.Scrub()
		return record.Exchanges[0].Call()
	}
	for _, name := range []string{"accounts offered by a question", "accounts offered over HTTP"} {
		if fault := scrubbed(name).Fault; !fault.Is(evidence.FaultAccount) {
			t.Errorf("%s became %+v", name, fault)
		}
	}
	if fault := scrubbed("an account suggested by an error").Fault; fault.Said != "None such" {
		t.Errorf("the seller's words became %q", fault.Said)
	}
	answer := scrubbed("accounts beside the products")
	page := answer.Page(nil)
	if !page.More || !page.Incomplete || !strings.Contains(answer.Payload(), `[{"product_id":"ctv","rate":0.10}]`) {
		t.Errorf("the answer became %s", answer.Payload())
	}
}

func TestACookieThatHoldsTheSellersNameIsNoSecret(t *testing.T) {
	const address = "https://north-media-group.example/mcp"
	x := failed(400, "", "Set-Cookie", "site=north-media-group.example")
	x.URL = address
	record := evidencetest.Record(x)
	record.Target = address
	record.Scrub()
	if x.URL != address {
		t.Errorf("its address became %s", x.URL)
	}
}

func TestKeysThatAnEarlierReleaseStoredInAPath(t *testing.T) {
	const seller = "https://sales.example/token/MARKER0123456789/mcp"
	x := failed(404, "nothing at "+seller)
	x.URL = seller
	stored := evidencetest.Record(x)
	stored.Target = seller
	stored.Governance = "https://governance.example/mcp;api_key=MARKER"
	stored.Options.Answers = "seller: " + seller
	record := evidencetest.Read(t, evidencetest.HAR(t, stored))
	checkClean(t, record)
	if record.Target != redact.URL(seller) || record.Options.StoredAnswers != "seller: "+record.Target {
		t.Errorf("%s has the answers %q", record.Target, record.Options.StoredAnswers)
	}
}

func TestOnlyScoredReadsAreKeptOfAnotherToolsRecording(t *testing.T) {
	const bound = `{"accounts":[{"governance_agents":[{"authentication":{"credentials":"MARKER"}}]}]}`
	const notified = `{"push_notification_config":{"url":"https://buyer.example/?key=MARKER1","token":"MARKER2"}}`
	recording := func() []*evidence.Exchange {
		mail := evidencetest.Post("{}", "MARKER")
		mail.URL = "https://mail.example/inbox"
		products := evidencetest.Task("get_products", notified, `{"products":[{"name":"MARKER3"}]}`)
		products.RequestHeader.Set("Authorization", "Bearer MARKER3")
		return []*evidence.Exchange{
			evidencetest.Task("sync_governance", bound, bound),
			stream(evidencetest.Reply("5", `{"buyer_ref":"MARKER"}`), `{"method":"log","params":"MARKER"}`),
			accepted("5", "create_media_buy"),
			evidencetest.Post(`{"id":6,"method":"resources/read"}`, `{"id":6,"result":{"text":"MARKER"}}`),
			products,
			mail,
		}
	}
	record := evidencetest.Read(t, "\ufeff"+evidencetest.ForeignHAR(t, recording()...))
	checkClean(t, record)
	last := record.Exchanges[len(record.Exchanges)-1]
	if last.Number != 2 || last.Call().Tool != "get_products" {
		t.Errorf("kept %s", evidencetest.HAR(t, record))
	}
	if record.Target != evidencetest.Address || record.Recorder != "proxy 1" || record.Identity.Anonymous() {
		t.Errorf("its subject is %+v", record.Subject)
	}

	adoptedEarlier := evidencetest.Record(recording()[:4]...)
	adoptedEarlier.Recorder = "proxy 1"
	checkClean(t, evidencetest.Read(t, evidencetest.HAR(t, adoptedEarlier)))
}
