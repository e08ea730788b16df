package report

import (
	"bytes"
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
