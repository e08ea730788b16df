package probe

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

func toolCall(name, arguments string) string {
	return `POST /mcp {"id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

func message(parts string) string {
	return `POST /a2a {"id":1,"method":"SendMessage","params":{"message":{"parts":[` + parts + `]}}}`
}

// judge takes a request written as "METHOD /path body".
func judge(t *testing.T, list *allowlist, request string) error {
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	return list.permit(httptest.NewRequestWithContext(t.Context(), method, path, nil), []byte(body))
}

func checkAllowlist(t *testing.T, list *allowlist, permitted, stopped []string) {
	t.Helper()
	for _, request := range permitted {
		if err := judge(t, list, request); err != nil {
			t.Errorf("%s was stopped: %v", request, err)
		}
	}
	for _, request := range stopped {
		if judge(t, list, request) == nil {
			t.Errorf("%s was permitted", request)
		}
	}
}

func TestOnlyReadsGoToAnAdCPSeller(t *testing.T) {
	checkAllowlist(t, &allowlist{}, []string{
		toolCall("get_products", `{"buying_mode":"wholesale","pagination":{"cursor":"c"}}`),
		toolCall("get_products", `{"req":{"brief":"b"}}`),
		toolCall("get_products", `{"brand":{"domain":"a.example"},"account":{"account_id":"a1"}}`),
		toolCall("list_products", `{"fields":["name"],"account":{"account_id":"a1"}}`),
		toolCall("list_accounts", `{"pagination":{"cursor":"c"}}`),
		message(`{"data":{"skill":"get_products","input":{}}}`),
	}, []string{
		toolCall("get_products", `{"buying_mode":"refine"}`),
		toolCall("get_products", `{"req":{"buying_mode":"refine"}}`),
		toolCall("get_products", `{"refine":[{"action":"finalize"}]}`),
		toolCall("get_products", `{"refine":{}}`),
		toolCall("get_products", `{"fields":["name"]}`),
		toolCall("get_products", `{"brand":{"domain":"a.example","agent_url":"x"}}`),
		toolCall("get_products", `{"buying_mode":"brief","buying_mode":"refine"}`),
		toolCall("list_products", `{"brand":{"domain":"a.example"},"account":{"account_id":"a1"}}`),
		toolCall("list_creatives", `{"brief":"b"}`),
		toolCall("create_media_buy", `{}`),
		toolCall("check_governance", `{}`),
		toolCall("sales___get_products", `{}`),
		`POST /mcp {"id":1,"method":"resources/read"}`,
		`POST /mcp [{"id":1,"method":"tools/list"}]`,
		message(`{"data":{"skill":"buy_products","input":{}}}`),
		message(`{"text":"buy it"}`),
		message(`{"data":{"skill":"get_products"}},{"text":"buy it"}`),
		"GET /products",
		"DELETE /mcp",
		"PUT /mcp",
	})
}

func TestNoTaskGoesToAnAAMPSeller(t *testing.T) {
	checkAllowlist(t, &allowlist{storefront: true}, []string{
		`POST /mcp/ {"id":1,"method":"tools/list"}`,
		"GET /products",
	}, []string{
		toolCall("list_products", `{}`),
		`POST /api/v1/quotes {"product_id":"p"}`,
		"GET /api/v1/quotes/1",
		"GET /sessions",
	})
}

func TestBehindAGatewayTheRealTaskIsJudged(t *testing.T) {
	checkAllowlist(t, &allowlist{toolPrefix: "sales___"}, []string{
		toolCall("sales___get_products", `{"brief":"b"}`),
	}, []string{
		toolCall("sales___get_products", `{"buying_mode":"refine"}`),
		toolCall("sales___create_media_buy", `{}`),
		toolCall("other___get_products", `{}`),
	})
}

func TestANaturalKeyNeedsLeaveOrASellerThatOpensNoAccount(t *testing.T) {
	const key = `"account":{"brand":{"domain":"acme.example"},"operator":"agency.example"}`
	pinnedTo := func(release string) string {
		return toolCall("get_products", `{"adcp_version":"`+release+`",`+key+`}`)
	}
	unpinned := toolCall("get_products", `{`+key+`}`)
	wrapped := toolCall("get_products", `{"req":{`+key+`}}`)
	overA2A := message(`{"data":{"skill":"get_products","input":{},"parameters":{` + key + `}}}`)

	checkAllowlist(t, &allowlist{advertised: []adcp.Release{"3.2"}},
		nil, []string{pinnedTo("3.2"), pinnedTo("3.3"), unpinned, wrapped, overA2A})
	checkAllowlist(t, &allowlist{advertised: []adcp.Release{"3.2", "3.3"}},
		[]string{pinnedTo("3.3")}, []string{pinnedTo("3.2"), unpinned})
	checkAllowlist(t, &allowlist{allowNewAccount: true},
		[]string{unpinned, wrapped, overA2A},
		[]string{toolCall("list_products", `{"brand":{"domain":"acme.example"},`+key+`}`)})
}

func TestTheWireStopsAWrite(t *testing.T) {
	server := fixtures.Start(t, fixtures.Full())
	r, err := newRun(Request{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	body := `{"id":1,"method":"tools/call","params":{"name":"create_media_buy"}}`
	l := r.connect(t.Context(), r.seller, "")
	c := l.Fetch(t.Context(), http.MethodPost, r.seller.address, http.Header{}, []byte(body))
	if !c.Fault.Is(evidence.FaultNotAllowed) || len(server.Calls()) > 0 {
		t.Errorf("the fault is %v, and the seller got %d requests", c.Fault, len(server.Calls()))
	}
}

func FuzzPermit(f *testing.F) {
	f.Add(`{"id":1,"method":"tools/call","params":{"name":"get_products","arguments":{"req":{"brief":"b"}}}}`)
	f.Fuzz(func(t *testing.T, body string) {
		var sent map[string]any
		if judge(t, &allowlist{}, "POST /mcp "+body) != nil || json.Unmarshal([]byte(body), &sent) != nil {
			return
		}
		params, _ := sent["params"].(map[string]any)
		name, _ := params["name"].(string)
		if sent["method"] == "tools/call" && !adcp.Reads(name) {
			t.Errorf("permitted %s", body)
		}
	})
}
