package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report/internal/page"
	"rungcheck/report/internal/terminal"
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
	return fixtures.Demos[slices.IndexFunc(fixtures.Demos, func(d fixtures.Demo) bool { return d.Name == name })].Seller()
}

// docOptions are a budget, and answers that lift the rung-2 demo to a documented 3.
func docOptions(record *evidence.Record) evidence.Options {
	return evidence.Options{Budget: &evidence.Budget{Amount: "73210", Currency: "USD", FlightDays: 30, UnnoticedDays: 3}, Answers: `format_version: 1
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

func docRows(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestHTMLKeepsSellerTextAsText(t *testing.T) {
	const markup = `</title></code>"><script>alert(1)</script><img src=x style="a" onerror=b>`
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Name, s.Products = markup+"\u202e", append(s.Products, fixtures.BareProduct(markup, markup))
	}))
	for name, text := range map[string]string{
		"page": docRender(t, "html", card, Options{}), "fragment": string(HTMLFragment(card, Options{})), "comparison": string(HTMLComparisonFragment([]*rungs.Scorecard{card}, Options{})),
	} {
		root, err := html.Parse(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		shown := ""
		for node := range root.Descendants() {
			if node.Type == html.TextNode {
				shown += node.Data
			} else if node.Data == "script" || node.Data == "img" || node.Data == "style" && name != "page" {
				t.Errorf("the %s has a %s element", name, node.Data)
			}
			for _, a := range node.Attr {
				if a.Key == "style" || a.Key == "src" || strings.HasPrefix(a.Key, "on") || a.Key == "href" && a.Val[0] != '#' {
					t.Errorf("the %s has %s=%q", name, a.Key, a.Val)
				}
			}
		}
		if docWants(t, shown, markup); strings.Contains(text, "\u202e") {
			t.Errorf("the %s has a bidirectional override", name)
		}
	}
}

func TestHTMLShowsTheLadderTheAnswersAndTheEvidence(t *testing.T) {
	record := docRecord(t, docDemo("rung-2"), probe.Request{})
	page := docRender(t, "html", docScore(t, record, docOptions(record)), Options{})
	docWants(t, page, `content="default-src 'none'; style-src 'sha256-`, "<style>"+strings.Join(strings.Fields(Stylesheet()), " "),
		"<b>2 Propose</b> <span>met</span>", "<b>3 Envelope</b> <span>in writing only</span>", "<b>4 Post-hoc</b> <span>in writing only</span>",
		"The exact payload is approved in our console.", "up to 17%", "Clause nine", "7,321 USD", "The method and its limits", record.Digest(),
		"get_products, HTTP 200", "<code>/result/structuredContent/products/0/cancellation_policy</code>", "<dt>Excerpt</dt>")
}

func TestAnswersDoNotDocumentARungThatTheySkip(t *testing.T) {
	record := docRecord(t, docDemo("rung-2").Without("paused", "governance_aware"), probe.Request{})
	var states []page.StairState
	for _, s := range (view{card: docScore(t, record, docOptions(record))}).staircase().Stairs {
		states = append(states, s.State)
	}
	if diff := cmp.Diff([]page.StairState{page.Verified, page.Unmet, page.Documented, page.Documented, page.Unmet}, states); diff != "" {
		t.Error(diff)
	}
}

func TestCSVHasARowForEachProduct(t *testing.T) {
	record := docRecord(t, docDemo("mixed"), probe.Request{})
	var got [][]string
	for _, row := range docRows(t, docRender(t, "csv", docScore(t, record, evidence.Options{Budget: docOptions(record).Budget}), Options{})) {
		got = append(got, []string{row["product_id"], row["seller_ceiling"], row["ceiling"], row["fee_rate"], row["leave_without_notice"], row["scope"]})
	}
	want := [][]string{
		{"ctv_prime", "1", "4", "0.25", "16472.25", "catalogue"}, {"ctv_news", "1", "1", "", "unknown", "catalogue"}, {"ctv_sport", "1", "1", "", "unknown", "catalogue"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if rows := docRows(t, docRender(t, "csv", docCard(t, docDemo("locked")), Options{})); len(rows) != 1 || rows[0]["status"] != "auth_required" || rows[0]["seller_ceiling"] != "" {
		t.Errorf("an unscored seller gives %v", rows)
	}
}

func TestNoCellBecomesAFormula(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": " '=1", "\r\n=1": "  '=1", "＝1": "'＝1",
		"a;=1": "a;'=1", `a; "=1`: `a; "'=1`, "pre-roll a=b": "pre-roll a=b",
	} {
		card := &rungs.Scorecard{Name: name}
		var summary strings.Builder
		out := NewSummaryCSV(&summary)
		if err := out.Add(card); err != nil || out.Flush() != nil {
			t.Fatal(err)
		}
		for _, text := range []string{summary.String(), docRender(t, "csv", card, Options{})} {
			if got := docRows(t, text)[0]["seller"]; got != want {
				t.Errorf("%q is written as %q, want %q", name, got, want)
			}
		}
	}
}

func TestAComparisonIsRankedInEveryFormat(t *testing.T) {
	var cards []*rungs.Scorecard
	for _, name := range []string{"locked", "rung-1", "rung-4", "mixed", "rung-4"} {
		cards = append(cards, docCard(t, docDemo(name)))
	}
	cards[1].Name = strings.Repeat("방송", 100)
	rendered := map[string]string{}
	for _, format := range Formats {
		var out strings.Builder
		if err := format.WriteComparison(&out, cards, Options{}); err != nil {
			t.Fatal(err)
		}
		rendered[format.Name] = out.String()
	}
	rendered["pdf"] = strings.Join(pdfPages(t, rendered["pdf"]), "\n")
	for name, text := range rendered {
		rest := text
		for _, i := range []int{2, 4, 3, 1, 0} {
			var found bool
			if _, rest, found = strings.Cut(rest, strings.TrimPrefix(cards[i].Target, "http://")); !found {
				t.Errorf("%s: seller %d is missing or out of order", name, i)
			}
		}
	}
	var ranks []string
	for _, row := range docRows(t, rendered["csv"]) {
		ranks = append(ranks, row["rank"]+":"+row["ceiling"]+":"+row["allowed_actions"])
	}
	if diff := cmp.Diff([]string{"1:4:met", "1:4:met", "3:1:unmet", "4:1:unmet", "5::unknown"}, ranks); diff != "" {
		t.Error(diff)
	}
	if lines, notes := strings.Count(rendered["json"], "\n"), strings.Count(rendered["email"], "Subject: "); lines != 5 || notes != 5 {
		t.Errorf("%d lines of JSON and %d notes, for 5 sellers", lines, notes)
	}
	for line := range strings.SplitSeq(rendered["table"], "\n") {
		if terminal.Width(line) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
	docWants(t, strings.Join(strings.Fields(rendered["table"]), " "), "2 sellers share first place, at rung 4", "met met met met met met",
		"not met not met not met not met not met not met", "wants credentials")
	docWants(t, rendered["markdown"], "| up to the whole budget | list of allowed changes | 14 days notice, or 25% of what is left; 2 products unpriced |")
}

// BenchmarkDocuments shows how each format's time grows with the catalogue.
func BenchmarkDocuments(b *testing.B) {
	for _, count := range []int{4, 500, 1000, 10_000} {
		card := docCard(b, fixtures.Full().With(func(s *fixtures.Seller) { s.Products, s.PageSize = fixtures.ManyProducts(count), 500 }))
		for _, name := range []string{"html", "pdf", "csv"} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					if err := docFormat(b, name).Write(io.Discard, card, Options{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
