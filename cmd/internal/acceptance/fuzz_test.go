package acceptance

import (
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// FuzzReplies replaces one reply in a real record. Whatever it holds, there is a
// scorecard that holds together and that the saved evidence gives again.
func FuzzReplies(f *testing.F) {
	sellers := []*seller{
		over(fixtures.JSON), over(fixtures.SSE), over(fixtures.LegacySSE), over(fixtures.A2A10), fixtures.Storefront(),
	}
	var files []string
	for i, s := range sellers {
		request := probe.Request{URL: fixtures.Start(f, s).URL, Hygiene: i == 0}
		request.Credentials.Token = token
		record, err := probe.Run(f.Context(), request)
		var file strings.Builder
		if err == nil {
			err = record.WriteHAR(&file)
		}
		if err != nil {
			f.Fatal(err)
		}
		files = append(files, file.String())
		for n, x := range record.Exchanges {
			f.Add(uint8(i), uint8(n), uint16(x.Status), x.Body)
		}
	}
	f.Fuzz(func(t *testing.T, which, position uint8, status uint16, body string) {
		record, err := evidence.ReadHAR(strings.NewReader(files[int(which)%len(files)]))
		if err != nil {
			t.Fatal(err)
		}
		at := int(position) % len(record.Exchanges)
		body = strings.ToValidUTF8(body, "?")
		record.Exchanges[at] = withReply(record.Exchanges[at], max(int(status%600), 100), body)
		record.Scrub()
		record.SetOptions(evidence.Options{Budget: &evidence.Budget{Amount: "100", FlightDays: 9}})

		got := scoreRecord(t, record)
		ordered := got.Ceiling <= got.Possible && got.Ceiling <= got.Best
		scored := got.Status == rungs.Scored
		if !ordered || scored != (got.Ceiling > 0) || !slices.Contains(rungs.Statuses(), got.Status) {
			t.Errorf("%s with ceiling %d, best %d, possible %d", got.Status, got.Ceiling, got.Best, got.Possible)
		}
	})
}

// withReply returns the same request with another reply, which has not been read yet.
func withReply(x *evidence.Exchange, status int, body string) *evidence.Exchange {
	return &evidence.Exchange{
		Number:        x.Number,
		Role:          x.Role,
		Started:       x.Started,
		Method:        x.Method,
		URL:           x.URL,
		RequestHeader: x.RequestHeader,
		RequestBody:   x.RequestBody,
		Status:        status,
		Proto:         x.Proto,
		Header:        x.Header,
		Body:          body,
	}
}
