// Package evidencetest builds records by hand, for tests that need no server.
package evidencetest

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"rungcheck/probe/evidence"
)

// Address is the seller that every exchange is with.
const Address = "https://sales.example/mcp"

// Post returns an exchange that was answered with 200 and a JSON body.
func Post(request, reply string) *evidence.Exchange {
	return &evidence.Exchange{
		Started:       time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC),
		Method:        http.MethodPost,
		URL:           Address,
		RequestHeader: http.Header{},
		RequestBody:   request,
		Status:        http.StatusOK,
		Header:        http.Header{"Content-Type": {"application/json"}},
		Body:          reply,
	}
}

// Request returns the JSON-RPC request that calls a tool over MCP.
func Request(id, tool, arguments string) string {
	return `{"id":` + id + `,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`
}

// Reply returns the JSON-RPC reply that gives a tool's payload.
func Reply(id, payload string) string {
	return `{"id":` + id + `,"result":{"structuredContent":` + payload + `}}`
}

// Task returns a call of a tool over MCP, and its payload.
func Task(tool, arguments, payload string) *evidence.Exchange {
	return Post(Request("1", tool, arguments), Reply("1", payload))
}

// Record returns a record as a probe makes it, before it is scrubbed.
func Record(exchanges ...*evidence.Exchange) *evidence.Record {
	record := &evidence.Record{Subject: evidence.Subject{Target: Address}}
	record.Add(exchanges...)
	return record
}

// HAR returns a record's file.
func HAR(t testing.TB, record *evidence.Record) string {
	t.Helper()
	var file strings.Builder
	if err := record.WriteHAR(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// ForeignHAR returns the exchanges as another tool would have saved them.
func ForeignHAR(t testing.TB, exchanges ...*evidence.Exchange) string {
	t.Helper()
	var ours struct {
		Log struct{ Entries json.RawMessage }
	}
	if err := json.Unmarshal([]byte(HAR(t, Record(exchanges...))), &ours); err != nil {
		t.Fatal(err)
	}
	const start = `{"log":{"version":"1.2","creator":{"name":"proxy","version":"1"},"entries":`
	return start + string(ours.Log.Entries) + `}}`
}

// Read reads a HAR that must be valid.
func Read(t testing.TB, file string) *evidence.Record {
	t.Helper()
	record, err := evidence.ReadHAR(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return record
}
