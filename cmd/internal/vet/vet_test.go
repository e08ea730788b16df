package vet

import (
	"bytes"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
)

func jobWithBudget(t *testing.T) Job {
	t.Helper()
	request := probe.Request{URL: fixtures.Start(t, fixtures.Full()).URL}
	return Typed(request, evidence.Options{Budget: &evidence.Budget{Amount: "73100", FlightDays: 30}})
}

func TestAPrivateBudgetIsScoredButNotSaved(t *testing.T) {
	for _, private := range []bool{false, true} {
		var saved bytes.Buffer
		job := jobWithBudget(t)
		job.PrivateBudget = private
		outcome, err := job.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if err := outcome.Record.WriteHAR(&saved); err != nil {
			t.Fatal(err)
		}
		record, err := evidence.ReadHAR(&saved)
		if err != nil {
			t.Fatal(err)
		}
		if outcome.Card.Options.Budget == nil || (record.Options.Budget == nil) != private {
			t.Errorf("private %t: scored with %v, saved with %v", private, outcome.Card.Options, record.Options)
		}
	}
}

func TestAListedNameKeepsItsWordsAndNoSecret(t *testing.T) {
	for _, name := range []string{"A/B Media", "Who? TV", "North: video", "me@agency.example"} {
		if got := ListedName(discovery.Listing{Name: name}); got != name {
			t.Errorf("%q became %q", name, got)
		}
	}
	for _, name := range []string{"North (north.example/mcp?key=wombat0123)", "me:wombat0123@north.example"} {
		if got := ListedName(discovery.Listing{Name: name}); strings.Contains(got, "wombat") {
			t.Errorf("%q became %q", name, got)
		}
	}
}
