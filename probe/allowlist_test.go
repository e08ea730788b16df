package probe

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func toolCall(name, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","arguments":` + arguments + `}}`
}

func TestTheAllowlist(t *testing.T) {
	skill := func(parts string) string {
		return `{"id":1,"method":"SendMessage","params":{"message":{"parts":[` + parts + `]}}}`
	}
	for _, tc := range []struct {
		request, body      string
		storefront, permit bool
	}{
		{"POST /mcp", toolCall("get_products", `{"buying_mode":"wholesale","pagination":{"cursor":"c"}}`), false, true},
		{"POST /mcp", toolCall("get_products", `{"req":{"brief":"b"}}`), false, true},
		{"POST /mcp", toolCall("get_products", `{"buying_mode":"refine"}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"req":{"buying_mode":"refine"}}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"refine":[{"action":"finalize"}]}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"refine":{}}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"fields":["name"]}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"brand":{"domain":"a.example","agent_url":"x"}}`), false, false},
		{"POST /mcp", toolCall("get_products", `{"buying_mode":"brief","buying_mode":"refine"}`), false, false},
		{"POST /mcp", toolCall("list_creatives", `{"brief":"b"}`), false, false},
		{"POST /mcp", toolCall("create_media_buy", `{}`), false, false},
		{"POST /mcp", toolCall("check_governance", `{}`), false, false},
		{"POST /mcp", `{"id":1,"method":"resources/read"}`, false, false},
		{"POST /mcp", "[" + toolCall("get_products", "{}") + "]", false, false},
		{"POST /a2a", skill(`{"data":{"skill":"get_products","input":{}}}`), false, true},
		{"POST /a2a", skill(`{"data":{"skill":"buy_products","input":{}}}`), false, false},
		{"POST /a2a", skill(`{"text":"buy it"}`), false, false},
		{"POST /a2a", skill(`{"data":{"skill":"get_products"}},{"text":"buy it"}`), false, false},
		{"POST /mcp/", `{"id":1,"method":"tools/list"}`, true, true},
		{"POST /mcp/", toolCall("list_products", `{}`), true, false},
		{"POST /api/v1/quotes", `{"product_id":"p"}`, true, false},
		{"GET /products", "", true, true},
		{"GET /products", "", false, false},
		{"GET /api/v1/quotes/1", "", true, false},
		{"GET /sessions", "", true, false},
		{"DELETE /mcp", "", false, false},
		{"PUT /mcp", "", false, false},
	} {
		method, path, _ := strings.Cut(tc.request, " ")
		if _, err := permit(httptest.NewRequestWithContext(t.Context(), method, path, nil), []byte(tc.body), tc.storefront); (err == nil) != tc.permit {
			t.Errorf("%s %s (AAMP: %v) gives %v", tc.request, tc.body, tc.storefront, err)
		}
	}
}

func TestTheWireStopsAWrite(t *testing.T) {
	server := fixtures.Start(t, fixtures.Full())
	address, _ := url.Parse(server.URL)
	shared := &run{Request: Request{Network: defaultNetwork()}, budget: newBudget(DefaultTimeout, nil)}
	c := shared.newWire(t.Context(), &agent{url: address}, "").fetch(t.Context(), http.MethodPost, address, http.Header{}, []byte(toolCall("create_media_buy", "{}")))
	if c.Fault == nil || len(server.Calls()) > 0 {
		t.Errorf("the fault is %v, and the seller got %d requests", c.Fault, len(server.Calls()))
	}
}

func TestWhichAddressesArePublic(t *testing.T) {
	for public, addresses := range map[bool]string{
		true: "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 " +
			"224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != public {
				t.Errorf("isPublic(%s) is not %v", address, public)
			}
		}
	}
	if refusePrivateName(t.Context(), "127.0.0.1") == nil {
		t.Error("a proxy may be sent to loopback")
	}
}

func FuzzPermit(f *testing.F) {
	f.Add(toolCall("get_products", `{"req":{"buying_mode":"brief","brief":"b"}}`))
	f.Fuzz(func(t *testing.T, body string) {
		message, err := permit(httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", nil), []byte(body), false)
		if err == nil && message.Method == "tools/call" && !strings.HasPrefix(message.Params.Name, "get_") && !strings.HasPrefix(message.Params.Name, "list_") {
			t.Errorf("permitted %s", body)
		}
	})
}
