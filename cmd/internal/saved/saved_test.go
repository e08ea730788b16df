package saved

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
)

// samples returns one probe as evidence, as an exhibit and as a scorecard.
func samples(t testing.TB) (result scored.Result, har, zip, card []byte) {
	t.Helper()
	request := probe.Request{URL: fixtures.Start(t, fixtures.Full()).URL}
	outcome, err := vet.Typed(request, evidence.Options{Products: []string{"ctv_prime"}}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result = outcome.Result
	var files [3]bytes.Buffer
	_, exhibitErr := exhibit.Write(&files[1], result, report.Options{})
	err = errors.Join(result.Record.WriteHAR(&files[0]), exhibitErr, report.WriteJSONLine(&files[2], result.Card))
	if err != nil {
		t.Fatal(err)
	}
	return result, files[0].Bytes(), files[1].Bytes(), files[2].Bytes()
}

func TestOpenGivesTheLiveScorecard(t *testing.T) {
	live, har, zip, card := samples(t)
	for name, data := range map[string][]byte{"evidence": har, "exhibit": zip} {
		result, err := Score(bytes.NewReader(data))
		if err != nil {
			t.Fatal(name, err)
		}
		var again bytes.Buffer
		err = report.WriteJSONLine(&again, result.Card)
		if err != nil || !bytes.Equal(again.Bytes(), card) || result.Record.Digest() != live.Record.Digest() {
			t.Errorf("the %s scores otherwise (%v):\n%s", name, err, &again)
		}
	}
	if _, err := Score(bytes.NewReader(card)); err == nil {
		t.Error("a scorecard, which has no evidence, was opened")
	}
}

func TestWholeLinesDropsOnlyATornTail(t *testing.T) {
	long := strings.Repeat("x", 10000) + "\n"
	wanted := map[string]string{"": "", "torn": "", "a\nb\n": "a\nb\n", "a\nb": "a\n", long + long + "c": long + long}
	for text, want := range wanted {
		for _, shape := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
			if err := iotest.TestReader(&wholeLines{from: shape(strings.NewReader(text))}, []byte(want)); err != nil {
				t.Errorf("%.20q: %v", text, err)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	_, har, _, card := samples(f)
	for _, seed := range [][]byte{har, card, []byte("PK"), []byte(`{"_by":{},"log":{}}`), []byte("\xff\xfe{\x00")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := Load(t.Context(), "-", bytes.NewReader(data))
		if err != nil {
			return
		}
		if diff, err := Compare(in, in, false); err != nil || len(diff.Sellers) > 0 {
			t.Errorf("it differs from itself: %+v, %v", diff, err)
		}
	})
}
