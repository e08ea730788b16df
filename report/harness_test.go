package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// docRecord probes a seller on loopback.
func docRecord(t testing.TB, seller *fixtures.Seller, request probe.Request) *evidence.Record {
	t.Helper()
	request.URL = fixtures.Start(t, seller).URL + request.URL
	record, err := probe.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func docScore(t testing.TB, record *evidence.Record, options evidence.Options) *rungs.Scorecard {
	t.Helper()
	card, err := rungs.Score(record, options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func docCard(t testing.TB, seller *fixtures.Seller) *rungs.Scorecard {
	t.Helper()
	return docScore(t, docRecord(t, seller, probe.Request{}), evidence.Options{})
}

func docDemo(name string) *fixtures.Seller {
	position := slices.IndexFunc(fixtures.Demos, func(demo fixtures.Demo) bool { return demo.Name == name })
	return fixtures.Demos[position].Seller()
}

// docOptions are a budget, and answers that lift the rung-2 demo to a documented 4.
func docOptions(record *evidence.Record) evidence.Options {
	budget := &evidence.Budget{Amount: "73210", Currency: "USD", FlightDays: 30, UnnoticedDays: 3}
	return evidence.Options{Budget: budget, Answers: `format_version: 1
seller: ` + record.Target + `
questions:
  - {number: 2, answer: The exact payload is approved in our console., source: Email of record, date: 2026-01-10}
tolerances:
  - {action: increase_budget, max_delta_percent: 17, source: Clause nine, date: 2026-01-12}
plan: {total: 987000 USD, reallocation_threshold: 4321 USD, human_review_required: yes, governance_mode: enforce}
`}
}

func docFormat(t testing.TB, name string) Format {
	t.Helper()
	format, err := ChooseFormat(name, "")
	if err != nil {
		t.Fatal(err)
	}
	return format
}

func docRender(t testing.TB, format string, card *rungs.Scorecard, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := docFormat(t, format).Write(&out, card, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func docWants(t *testing.T, text string, wanted ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, want := range wanted {
		if !strings.Contains(flat, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

// BenchmarkDocuments shows how each format's time grows with a catalogue in which no two products are alike.
func BenchmarkDocuments(b *testing.B) {
	budget := &evidence.Budget{Amount: "90000", FlightDays: 30, UnnoticedDays: 3}
	for _, count := range []int{4, 5000, 25_000} {
		card := docScore(b, docRecord(b, manyTerms(count), probe.Request{}), evidence.Options{Budget: budget})
		for _, name := range []string{"html", "pdf", "csv"} {
			b.Run(fmt.Sprint(name, "/", len(card.Groups)), func(b *testing.B) {
				for b.Loop() {
					if err := docFormat(b, name).Write(io.Discard, card, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
