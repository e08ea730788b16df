package exhibit

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/report"
	"rungcheck/rungs"
)

func TestEveryDemoGivesAnExhibitThatVerifies(t *testing.T) {
	for _, demo := range fixtures.Demos {
		result := probed(t, demo.Seller())
		var out bytes.Buffer
		id := must(Write(&out, result, report.Options{}))
		if v := must(verify(out.Bytes())); v.Result != rungs.Passed || v.ID != id {
			t.Errorf("%s: %s", demo.Name, said(v))
		}
		b := unpack(out.Bytes())
		if id != b.id() {
			t.Errorf("%s: the id is not the digest of %s", demo.Name, sumsName)
		}
		if digest := fmt.Sprintf("%x", sha256.Sum256([]byte(b[evidenceName]))); digest != result.Card.EvidenceSHA256 {
			t.Errorf("%s: the evidence's digest is not the scorecard's", demo.Name)
		}
		sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
		if diff := cmp.Diff(sorted(b[sumsName]), sorted(b.mended()[sumsName])); diff != "" {
			t.Errorf("%s: %s", demo.Name, diff)
		}
	}
}

func TestTheSellersCopyHoldsOnlyWhatTheResultRestsOn(t *testing.T) {
	result := overlaid(t)
	digest := result.Record.Digest()
	data := written(result, nil)
	for name, text := range unpack(data) {
		for _, marker := range []string{"PRIVATE", "77700", "777,00", "77,700"} {
			if strings.Contains(text, marker) {
				t.Errorf("%s has %q", name, marker)
			}
		}
	}
	card := must(verify(data)).Card
	if card.Ceiling != 1 || card.Documented != 4 || card.Cost.String() != "29,250 USD" {
		t.Errorf("rung %d, documented %d, at a cost of %s", card.Ceiling, card.Documented, card.Cost)
	}
	if result.Record.Digest() != digest || !strings.Contains(result.Record.Options.Answers, wholeAnswers) {
		t.Error("the buyer's own evidence was changed")
	}
}

func TestEditingAWrittenTermChangesTheID(t *testing.T) {
	result := overlaid(t)
	idWith := func(old, replacement string) ID {
		options := result.Options
		options.Answers = strings.Replace(options.Answers, old, replacement, 1)
		return unpack(written(must(scored.From(result.Record, options)), nil)).id()
	}
	original := idWith("", "")
	if idWith("percent: 25%", "percent: 1%") == original || idWith("IO 4711", "IO 4712") == original {
		t.Error("the id does not cover the written terms")
	}
	if idWith("PRIVATE note", "another note") != original {
		t.Error("the id gives away a change in the buyer's notes")
	}
}

func TestAnExhibitOpensWithItsOwnOptionsAndParties(t *testing.T) {
	result := overlaid(t)
	data := written(result, nil)
	opened := must(Open(bytes.NewReader(data)))
	want := result.Options
	want.Answers = unpack(data)[answersName]
	want.StoredAnswers = want.Answers
	if diff := cmp.Diff(want, opened.Options); diff != "" || opened.Parties != result.Parties {
		t.Error(diff, opened.Parties)
	}
	if !bytes.Equal(data, written(must(opened.Score()), nil)) {
		t.Error("an exhibit made from an exhibit differs")
	}
	for _, changed := range []bundle{
		unpack(data).edit(cardName, `"ceiling": 1`, `"ceiling": 5`),
		unpack(data).edit(evidenceName, "Evening", "Morning").mended(),
	} {
		_, err := Open(bytes.NewReader(changed.pack()))
		if err == nil || !strings.Contains(err.Error(), "has been changed") {
			t.Errorf("a changed exhibit opens with %v", err)
		}
	}
}

// Never make these files again: they stand for the exhibits that users have stored.
const (
	firstFormat   = "testdata/format-1.zip"
	firstFormatID = "cb1772ebd9862be0da2c4fab0e56fdfa47cb77f9621e770a959e87292859240e"

	secondFormat   = "testdata/format-2.zip"
	secondFormatID = "b0f7114db7b09535fe166b848f8834e6a4177ca90f38642a2bed534226e0ad9a"
)

// While the rubric is the same, this also shows that no fact has moved under a signed exhibit.
func TestAnExhibitInTheSecondFormatOpensWholeAndVerifiesByItsID(t *testing.T) {
	data := must(os.ReadFile(secondFormat))
	opened := must(Open(bytes.NewReader(data)))
	if opened.Claim.Documented != 4 || !strings.Contains(opened.Options.Answers, "Insertion order 5120") {
		t.Errorf("it was stored with documented rung 4 and a written limit; got %+v", opened.Claim)
	}
	v := must(Verify(bytes.NewReader(data), secondFormatID))
	for _, want := range []string{"Pinnacle Agency", "IO 5120", "16,250 USD"} {
		if v.Result != rungs.Passed || !strings.Contains(said(v), want) {
			t.Errorf("result %d, want %q in %s", v.Result, want, said(v))
		}
	}
}

func TestAnExhibitInTheFirstFormatOpensWholeAndVerifiesByItsID(t *testing.T) {
	data := must(os.ReadFile(firstFormat))
	opened := must(Open(bytes.NewReader(data)))
	if opened.Claim.Documented != 4 || opened.Options.Budget.Amount != "50000" {
		t.Errorf("it was stored with documented rung 4 and a budget; got %+v", opened.Claim)
	}
	if opened.Options.Answers != unpack(data)[answersName] || !strings.Contains(opened.Options.Answers, "250000") {
		t.Errorf("its answers are %q", opened.Options.Answers)
	}
	v := must(Verify(bytes.NewReader(data), firstFormatID))
	for _, want := range []string{"Agreed Rung 2 (Propose), and rung 4", "rubric 1]", "Today Rung 2", "rubric 2]"} {
		if v.Result != rungs.Passed || !strings.Contains(said(v), want) {
			t.Errorf("result %d, want %q in %s", v.Result, want, said(v))
		}
	}
	if v := must(verify(data)); v.Result != rungs.Inconclusive || !strings.Contains(said(v), GiveID.Plain) {
		t.Errorf("without its id: %s", said(v))
	}
	if again := written(must(opened.Score()), nil); must(verify(again)).Result != rungs.Passed {
		t.Error("a new exhibit from it does not verify")
	}
}

func TestAnIDIsReadAsPeoplePasteIt(t *testing.T) {
	const id = firstFormatID
	for _, pasted := range []string{
		id,
		strings.ToUpper(id),
		" sha256:" + id + "\r\n",
		"SHA-256: " + id + ".",
		id[:30] + "-\n  " + id[30:],
		id[:8] + " " + id[8:16] + "\u00a0" + id[16:40] + "\u200b" + id[40:],
		"“" + id + "”,",
		id + "  SHA256SUMS",
	} {
		if got, err := ParseID(pasted); got != id {
			t.Errorf("%q gives %q, %v", pasted, got, err)
		}
	}
	malformed := []string{"", id[:12], id[:12] + "…", id[1:], id + "0", "O" + id[1:], id[:9] + "x" + id[9:]}
	for _, wrong := range malformed {
		if got, err := ParseID(wrong); err == nil {
			t.Errorf("%q gives %q", wrong, got)
		}
	}
}

// differentProducts returns products of which no two have the same terms.
func differentProducts(count int) []fixtures.Object {
	products := make([]fixtures.Object, count)
	for i := range products {
		products[i] = fixtures.FullProduct(fmt.Sprint("product_", i), fmt.Sprint("Product ", i))
		fee := fixtures.Object{"type": "percent_remaining", "rate": float64(i+1) / 100_000}
		products[i]["cancellation_policy"] = fixtures.Policy(14, fee)
	}
	return products
}

func BenchmarkExhibit(b *testing.B) {
	for _, count := range []int{4, 500, 5000, 25_000} {
		result := probed(b, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products = differentProducts(count)
			s.PageSize = 500
		}))
		data := written(result, nil)
		b.Run(fmt.Sprint("write/", count), func(b *testing.B) {
			for b.Loop() {
				must(Write(io.Discard, result, report.Options{}))
			}
		})
		b.Run(fmt.Sprint("verify/", count), func(b *testing.B) {
			for b.Loop() {
				must(verify(data))
			}
		})
	}
}
