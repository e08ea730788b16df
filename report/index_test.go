package report

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// readIndex unpacks an index's data as its script does.
func readIndex(t *testing.T, data string) (sellers []indexSeller, scorecards []string) {
	t.Helper()
	for line := range strings.Lines(data) {
		var batch indexBatch
		if err := json.Unmarshal([]byte(line), &batch); err != nil {
			t.Fatal(err)
		}
		unpacked, err := gzip.NewReader(bytes.NewReader(batch.Scorecards))
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(unpacked)
		if err != nil {
			t.Fatal(err)
		}
		sections := strings.Split(string(text), "\f")
		pages := make([]string, len(batch.Sellers))
		for i, seller := range batch.Sellers {
			for _, number := range seller.Sections {
				pages[i] += sections[number]
			}
		}
		sellers = append(sellers, batch.Sellers...)
		scorecards = append(scorecards, pages...)
	}
	return sellers, scorecards
}

func indexData(t testing.TB, cards ...*rungs.Scorecard) string {
	t.Helper()
	var data strings.Builder
	rows := NewIndexRows(&data)
	for i, card := range cards {
		listing := Listing{Evidence: fmt.Sprintf("evidence/seller-%d.har", i), Line: i + 1}
		if err := rows.Add(NewIndexRow(card, listing)); err != nil {
			t.Fatal(err)
		}
	}
	if err := rows.Flush(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestTheIndexHoldsEachSellersWholeScorecard(t *testing.T) {
	card := docCard(t, docDemo("rung-3"))
	var cards []*rungs.Scorecard
	for i := range 2*sellersInBatch + 1 {
		named := *card
		named.Name = fmt.Sprintf("</script>\f\x1b Seller %d", i)
		cards = append(cards, &named)
	}
	data := indexData(t, cards...)
	if strings.ContainsAny(data, "<\x1b") {
		t.Error("the data holds markup or a control")
	}
	sellers, scorecards := readIndex(t, data)
	if len(sellers) != len(cards) || len(scorecards) != len(cards) {
		t.Fatalf("%d rows and %d scorecards, for %d sellers", len(sellers), len(scorecards), len(cards))
	}
	for i, seller := range sellers {
		if seller.ID != fmt.Sprint("seller-", i) || seller.Name != Clean(cards[i].Name) {
			t.Errorf("row %d is %+v", i, seller)
		}
		docWants(t, scorecards[i], fmt.Sprintf("&lt;/script&gt;[U+000C][U+001B] Seller %d<", i))
		listing := Listing{Evidence: seller.Evidence, Line: i + 1}
		if alone := fragment(indexScorecard(cards[i], listing)); scorecards[i] != string(alone) {
			t.Errorf("scorecard %d is not as it is drawn alone", i)
		}
	}
	for _, section := range newView(card, Format{Name: htmlFormat}, Options{}).sections() {
		docWants(t, scorecards[0], "<h2>"+section.Title)
	}
	if perSeller := len(data) / len(cards); perSeller > 2000 {
		t.Errorf("each seller takes %d bytes", perSeller)
	}
}

func TestARowOfTheIndexShowsADangerAndTheBuyer(t *testing.T) {
	seller := fixtures.Full().With(func(s *fixtures.Seller) { s.Tool("create_media_buy").ReadOnly = new(true) })
	card := docCard(t, seller)
	card.SeenAs.Brand = "acme.example"
	rows, _ := readIndex(t, indexData(t, card))
	if fmt.Sprint(rows[0].Alerts) != "[Danger]" || rows[0].Buyer != "brand acme.example" {
		t.Errorf("the row is %+v", rows[0])
	}
}

func TestAHiddenFieldIsNotCountedAsPublished(t *testing.T) {
	card := docScore(t, docRecord(t, docDemo("hidden"), probe.Request{}), evidence.Options{})
	if card.Check("plan_id").Outcome != rungs.Met {
		t.Fatal("the seller's governance should meet the gate")
	}
	if got := showingOf(card, fieldNamed(card, "plan_id")); got != Unseen {
		t.Errorf("plan_id counts as %s", got)
	}
}

// BenchmarkIndex shows what the index adds to a sweep, for each seller.
func BenchmarkIndex(b *testing.B) {
	var cards []*rungs.Scorecard
	for _, name := range []string{"rung-1", "rung-4", "rung-1", "mixed", "locked"} {
		cards = append(cards, docCard(b, docDemo(name)))
	}
	var data bytes.Buffer
	rows := NewIndexRows(&data)
	sellers := 0
	for b.Loop() {
		if err := rows.Add(NewIndexRow(cards[sellers%len(cards)], Listing{})); err != nil {
			b.Fatal(err)
		}
		sellers++
	}
	b.ReportMetric(float64(data.Len()/sellers), "bytes/seller")
}
