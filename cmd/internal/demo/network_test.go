package demo

import (
	"strings"
	"testing"

	"rungcheck/probe"
	"rungcheck/rungs"
)

func score(t *testing.T, request probe.Request) *rungs.Scorecard {
	t.Helper()
	record, err := probe.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	card, err := rungs.Score(record, record.Options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func TestASellerScoresTheSameAtItsLastingAddress(t *testing.T) {
	network, stop := Network(nil)
	defer stop()
	for _, seller := range Sellers() {
		direct, stopDirect, err := Start(seller.Name)
		if err != nil {
			t.Fatal(err)
		}
		want := score(t, direct)
		stopDirect()

		got := score(t, probe.Request{URL: seller.Address(), Governance: seller.Governance(), Network: network})
		if got.Status != want.Status || got.Ceiling != want.Ceiling || got.Possible != want.Possible {
			t.Errorf("%s: %s\nwant %s", seller.Name, got.Verdict, want.Verdict)
		}
		if strings.Contains(got.Target+got.Endpoint+got.Governance, "127.0.0.1") {
			t.Errorf("%s is recorded at a port: %s", seller.Name, got.Endpoint)
		}
	}
}
