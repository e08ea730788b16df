package mcpserver

import (
	"fmt"
	"testing"
	"time"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

func TestSessionsAreKeptForOneCallerAndNotForEver(t *testing.T) {
	server := fixtures.Start(t, fixtures.Trading())
	kept := &sessions{keepFor: time.Hour}
	defer kept.close()
	asksSeller := func(caller int) bool {
		t.Helper()
		request := probe.Request{URL: server.URL}
		request.Credentials.Token = fmt.Sprint("token-of-", caller)
		before := len(server.Calls())
		if _, _, err := kept.read(t.Context(), vet.Typed(request, evidence.Options{}), nil); err != nil {
			t.Fatal(err)
		}
		return len(server.Calls()) > before
	}
	for caller := range maxKept + 1 {
		if !asksSeller(caller) || asksSeller(caller) {
			t.Fatalf("caller %d was given another's catalogue, or not its own", caller)
		}
	}
	if len(kept.idle) != maxKept || !asksSeller(0) {
		t.Errorf("%d sessions are kept, or the oldest is among them", len(kept.idle))
	}
	kept.keepFor = 0
	asksSeller(100)
	if !asksSeller(100) {
		t.Error("a catalogue was used after its time")
	}
}
