package acceptance

import (
	"slices"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

// FuzzReplies replaces one reply in a real record. Whatever it holds, there is a
// scorecard that holds together and that the saved evidence gives again.
func FuzzReplies(f *testing.F) {
	var records []*evidence.Record
	for i, s := range []*seller{over(fixtures.JSON), over(fixtures.SSE), over(fixtures.LegacySSE), over(fixtures.A2A10), fixtures.Storefront()} {
		server := fixtures.Start(f, s)
		record, err := probe.Run(f.Context(), probe.Request{URL: server.URL, Hygiene: i == 0, Credentials: probe.Credentials{Token: token}})
		if err != nil {
			f.Fatal(err)
		}
		records = append(records, record)
		for n, x := range record.Exchanges {
			f.Add(uint8(i), uint8(n), uint16(x.Status), x.Body)
		}
	}
	f.Fuzz(func(t *testing.T, which, position uint8, status uint16, body string) {
		original := records[int(which)%len(records)]
		record := &evidence.Record{Subject: original.Subject, Options: evidence.Options{Budget: &evidence.Budget{Amount: "100", FlightDays: 9}}}
		for n, x := range original.Exchanges {
			changed := *x
			if n == int(position)%len(original.Exchanges) {
				changed.Status, changed.Body = max(int(status%600), 100), body
			}
			changed.Redact(new(redact.Redactor))
			record.Add(&changed)
		}
		got := scoreRecord(t, record)
		if (got.Status == rungs.Scored) != (got.Ceiling > 0) || got.Possible < got.Ceiling || got.Best < got.Ceiling || !slices.Contains(rungs.Statuses, got.Status) {
			t.Errorf("%s with ceiling %d, best %d, possible %d", got.Status, got.Ceiling, got.Best, got.Possible)
		}
	})
}
