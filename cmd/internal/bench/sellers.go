package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"rungcheck/fixtures"
)

// shape is the size of a seller.
type shape struct {
	name      string
	products  int
	arguments int  // those added to each of its 24 tools
	distinct  bool // no two products have the same actions, or the same fee
}

var (
	ordinary     = shape{name: "12 products", products: 12, arguments: 11}
	small        = shape{name: "4 products", products: 4, arguments: 9}
	large        = shape{name: "10,000 products", products: 10_000, arguments: 9}
	longTools    = shape{name: "2.3 MB of tools", products: 12, arguments: 740}
	manyTerms    = shape{name: "5,000 different terms", products: 5000, arguments: 9, distinct: true}
	maximumTerms = shape{name: "25,000 different terms", products: 25_000, arguments: 9, distinct: true}
	shapes       = []shape{small, large, longTools}
)

func (s shape) key() string { return fmt.Sprintf("%d-%d", s.products, s.arguments) }

// path is where the nth seller of this shape answers, after a delay.
func (s shape) path(delay time.Duration, n int) string {
	return fmt.Sprintf("/%s/%d/%d/mcp", s.key(), delay.Milliseconds(), n)
}

func (s shape) catalogue() []fixtures.Object {
	products := fixtures.ManyProducts(s.products)
	if s.distinct {
		for i, product := range products {
			giveOwnTerms(product, i)
		}
	}
	return products
}

// giveOwnTerms gives the nth product terms that no other has. Those of 25,000 products
// come to just under the most that one catalogue may hold.
func giveOwnTerms(product fixtures.Object, n int) {
	raise := fixtures.Action("increase_budget", "conditional_self_serve")
	raise["constraints"] = fixtures.Object{"kind": "budget", "max_delta_percent": float64(5000+n) / 1000}
	lower := fixtures.Action("decrease_budget", "conditional_self_serve")
	lower["constraints"] = fixtures.Object{"kind": "budget", "max_delta_percent": 5 + n%20}
	cancel := fixtures.Action("cancel", "requires_approval")
	cancel["sla"] = fixtures.Object{"completion_max": fmt.Sprintf("PT%dH", 1+n%48)}
	product["allowed_actions"] = []fixtures.Object{raise, lower, fixtures.Action("pause", "self_serve"), cancel}
	product["cancellation_policy"] = fixtures.Policy(7+n%21, fixtures.Object{"type": "fixed_fee", "amount": 1000 + n})
}

// replies encodes the result of each call, by method or tool.
func (s shape) replies() map[string][]byte {
	seller := fixtures.Full()
	seller.Products = s.catalogue()
	for i := len(seller.Tools); i < 24; i++ {
		seller.Tools = append(seller.Tools, fixtures.NewTool(fmt.Sprintf("get_report_%d", i), true, "*account"))
	}
	for _, tool := range seller.Tools {
		for i := range s.arguments {
			tool.Properties()[fmt.Sprintf("option_%03d", i)] = fixtures.Object{
				"type":        "string",
				"description": "An optional setting, which the seller applies to this call and to no other.",
			}
		}
	}
	call := func(tool string) []byte { return fixtures.Encode(fixtures.Structured(seller.Answer(tool, nil))) }
	return map[string][]byte{
		"initialize": fixtures.Encode(fixtures.Object{
			"protocolVersion": "2025-06-18",
			"capabilities":    fixtures.Object{"tools": fixtures.Object{}},
			"serverInfo":      fixtures.Object{"name": seller.Name, "version": "1"},
		}),
		"tools/list":            fixtures.Encode(fixtures.Object{"tools": seller.Listing(false)}),
		"get_adcp_capabilities": call("get_adcp_capabilities"),
		"get_products":          call("get_products"),
	}
}

// sellers answers for every shape, from replies that are encoded once.
func sellers(sessions bool) http.Handler {
	mux := http.NewServeMux()
	for _, s := range append([]shape{ordinary, manyTerms, maximumTerms}, shapes...) {
		replies := sync.OnceValue(s.replies)
		mux.HandleFunc("/"+s.key()+"/{delay}/{n}/mcp", func(w http.ResponseWriter, r *http.Request) {
			if sessions {
				w.Header().Set("Mcp-Session-Id", fixtures.SessionID)
			}
			answer(w, r, replies())
		})
	}
	return mux
}

func answer(w http.ResponseWriter, r *http.Request, replies map[string][]byte) {
	var call struct {
		ID     json.RawMessage
		Method string
		Params struct{ Name string }
	}
	_ = json.NewDecoder(r.Body).Decode(&call) // only a POST has a body
	delay, _ := strconv.Atoi(r.PathValue("delay"))
	time.Sleep(time.Duration(delay) * time.Millisecond)
	if call.Method == "tools/call" {
		call.Method = call.Params.Name
	}
	reply, known := replies[call.Method]
	switch {
	case r.Method == http.MethodGet:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case call.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	case !known:
		respond(w, call.ID, "error", []byte(`{"code":-32601,"message":"Method not found"}`))
	default:
		respond(w, call.ID, "result", reply)
	}
}

// respond sends a JSON-RPC response whose result or error is already encoded.
func respond(w http.ResponseWriter, id json.RawMessage, member string, reply []byte) {
	start := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"%s":`, id, member)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(start)+len(reply)+1))
	_, _ = io.WriteString(w, start)
	_, _ = w.Write(reply)
	_, _ = io.WriteString(w, "}")
}

// serve prints its origin, and serves the sellers until standard input closes.
func serve(sessions bool) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println("http://" + listener.Addr().String())
	go func() { _ = http.Serve(listener, sellers(sessions)) }()
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}
