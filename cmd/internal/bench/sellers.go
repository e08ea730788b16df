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

// sellers answers for every shape, from replies that are encoded once.
func sellers(sessions bool) http.Handler {
	mux := http.NewServeMux()
	for _, s := range allShapes() {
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
		Params struct {
			Name      string
			Arguments struct {
				BuyIDs []string `json:"media_buy_ids"`
			}
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&call) // only a POST has a body
	delay, _ := strconv.Atoi(r.PathValue("delay"))
	time.Sleep(time.Duration(delay) * time.Millisecond)
	if call.Method == "tools/call" {
		call.Method = call.Params.Name
	}
	if len(call.Params.Arguments.BuyIDs) > 0 {
		call.Method = firstBuy // the only one that is asked for by id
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
