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
	name                string
	products, arguments int // the arguments are those added to each of its 24 tools
}

var (
	ordinary  = shape{"12 products", 12, 11}
	longTools = shape{"2.3 MB of tools", 12, 740}
	shapes    = []shape{{"4 products", 4, 9}, {"500 products", 500, 9}, {"10,000 products", 10_000, 9}, longTools}
)

// path is where the nth seller of this shape answers, after a delay.
func (s shape) path(delay time.Duration, n int) string {
	return fmt.Sprintf("/%d-%d/%d/%d/mcp", s.products, s.arguments, delay.Milliseconds(), n)
}

// replies encodes the result of each call, by method or tool.
func (s shape) replies() map[string][]byte {
	seller := fixtures.Full()
	seller.Products = fixtures.ManyProducts(s.products)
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
	for _, s := range append([]shape{ordinary}, shapes...) {
		replies := sync.OnceValue(s.replies)
		pattern := fmt.Sprintf("/%d-%d/{delay}/{n}/mcp", s.products, s.arguments)
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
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
