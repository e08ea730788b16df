package probe

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

func TestBuysPassTheAllowlistOnlyWhenAskedFor(t *testing.T) {
	const naturalKey = `{"account":{"brand":{"domain":"a.example"},"operator":"b.example"}}`
	read := toolCall("get_media_buys", `{"status_filter":["active"],"account":{"account_id":"a1"}}`)
	checkAllowlist(t, &allowlist{}, nil, []string{read, message(`{"data":{"skill":"get_media_buys"}}`)})
	checkAllowlist(t, &allowlist{allowBuys: true, allowNewAccount: true}, []string{
		read,
		toolCall("get_media_buys", `{"media_buy_ids":["mb_1"]}`),
	}, []string{
		toolCall("get_media_buys", naturalKey),
		toolCall("get_media_buys", `{"include_history":5}`),
		toolCall("get_products", `{"media_buy_ids":["mb_1"]}`),
		toolCall("update_media_buy", `{"media_buy_id":"mb_1"}`),
		toolCall("control_media_buy", `{}`),
	})
}

// sellerWithBuys has seven buys that are not over, in every status, and one that is.
func sellerWithBuys() *fixtures.Seller {
	s := fixtures.Full()
	s.PageSize = 2
	statuses := strings.Fields("active paused pending_start pending_creatives active active paused completed")
	for i, status := range statuses {
		buy := fixtures.Buy(fmt.Sprint("mb_", i), fixtures.Package("pkg", "ctv_prime", 1000))
		buy["status"] = status
		s.Buys = append(s.Buys, buy)
	}
	return s
}

// readBuys returns what the saved evidence shows, and that evidence.
func readBuys(t *testing.T, seller *fixtures.Seller, request Request) (observe.Buys, string) {
	t.Helper()
	request.URL = fixtures.Start(t, seller).URL
	request.Buys = true
	record, err := Run(t.Context(), request)
	var har bytes.Buffer
	if err == nil {
		err = record.WriteHAR(&har)
	}
	saved := har.String()
	if err == nil {
		record, err = evidence.ReadHAR(&har)
	}
	if err != nil {
		t.Fatal(err)
	}
	return observe.RecordedBuys(record), saved
}

func TestEveryPageOfBuysIsReadOverEveryTransport(t *testing.T) {
	for transport := fixtures.JSON; transport <= fixtures.A2A10; transport++ {
		seller := sellerWithBuys()
		seller.Transport = transport
		buys, har := readBuys(t, seller, Request{})
		if len(buys.List) != 7 || !buys.Cut.IsZero() || buys.Fault != nil {
			t.Errorf("transport %d: %d buys, cut %q, fault %v", transport, len(buys.List), buys.Cut, buys.Fault)
		}
		if strings.Contains(har, "Spring launch") || strings.Contains(har, "Acme Outdoor") {
			t.Errorf("transport %d: the evidence holds more of a buy than a rule reads", transport)
		}
	}
}

// answering has a seller give its own answer to get_media_buys, where answer returns one.
func answering(answer func(c *fixtures.Call) fixtures.Object) *fixtures.Seller {
	s := sellerWithBuys()
	s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		if c.Tool != "get_media_buys" || answer(c) == nil {
			return false
		}
		fixtures.WriteJSON(w, http.StatusOK, c.Result(fixtures.Structured(answer(c))))
		return true
	}
	return s
}

func TestAListCutShortIsNeverWhole(t *testing.T) {
	type object = fixtures.Object
	one := sellerWithBuys().Buys[:1]
	always := func(reply object) *fixtures.Seller { return answering(func(*fixtures.Call) object { return reply }) }
	closed := sellerWithBuys()
	closed.Tool("get_media_buys").Schema["additionalProperties"] = false
	for why, seller := range map[string]*fixtures.Seller{
		"gave no cursor":  always(object{"media_buys": one, "pagination": object{"has_more": true}}),
		"in a circle":     always(object{"media_buys": one, "pagination": object{"has_more": true, "cursor": "c"}}),
		"counts 9 buys":   always(object{"media_buys": one, "pagination": object{"has_more": false, "total_count": 9}}),
		"some are":        always(object{"media_buys": one, "errors": []object{{"code": "UPSTREAM_TIMEOUT"}}}),
		"without its id":  always(object{"media_buys": []object{one[0], {"status": "active"}}}),
		"only for active": closed,
		"a page failed": answering(func(c *fixtures.Call) object {
			if c.Earlier == 0 {
				return nil
			}
			return fixtures.Failure("INTERNAL_ERROR", "no database")
		}),
	} {
		buys, _ := readBuys(t, seller, Request{})
		if len(buys.List) == 0 || !strings.Contains(buys.Cut.String(), why) {
			t.Errorf("want %q, got %d buys and %q", why, len(buys.List), buys.Cut)
		}
	}
}

func TestAnotherAccountsBuyStaysOutOfTheEvidence(t *testing.T) {
	own := fixtures.Buy("mb_own")
	other := fixtures.Buy("mb_rival")
	other["account"] = fixtures.Object{"account_id": "acct_rival", "brand": fixtures.Object{"domain": "rival.example"}}
	careless := func(*fixtures.Call) fixtures.Object {
		return fixtures.Object{"media_buys": []fixtures.Object{other, own}}
	}
	for _, request := range []Request{{Account: "acct_1"}, {Brand: "acme.example"}, {BuyID: "mb_own"}} {
		buys, har := readBuys(t, answering(careless), request)
		if len(buys.List) != 1 || buys.List[0].ID != "mb_own" || strings.Contains(har, "rival") {
			t.Errorf("%+v gives %+v, or evidence that names the rival", request, buys.List)
		}
	}
	refusal := func(*fixtures.Call) fixtures.Object { return fixtures.Failure("ACCOUNT_AMBIGUOUS", "try acct_rival") }
	buys, har := readBuys(t, answering(refusal), Request{})
	if !buys.Fault.Is(evidence.FaultAccount) || strings.Contains(har, "rival") {
		t.Errorf("the fault is %+v, or the evidence names the rival", buys.Fault)
	}
}

func TestAKeptSessionReadsABuyAfresh(t *testing.T) {
	for _, transport := range []fixtures.Transport{fixtures.JSON, fixtures.SSE, fixtures.Stateless, fixtures.A2A10} {
		seller := sellerWithBuys()
		seller.Transport = transport
		server := fixtures.Start(t, seller)
		_, connection, err := Connect(t.Context(), Request{URL: server.URL})
		if err != nil || connection == nil {
			t.Fatalf("transport %d: %v", transport, err)
		}
		for _, id := range []string{"mb_1", "mb_7"} {
			before := len(server.Calls())
			record, err := connection.ReadBuy(t.Context(), id)
			if err != nil {
				t.Fatal(err)
			}
			buys := observe.RecordedBuys(record).List
			if sent := len(server.Calls()) - before; sent != 1 || len(buys) != 1 || buys[0].ID != id {
				t.Errorf("transport %d: %d requests gave %+v", transport, sent, buys)
			}
		}
		connection.Close()
	}
}
