package report

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// textOfHTML returns what a browser shows of a page or a fragment.
func textOfHTML(t *testing.T, source string) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" {
			text.WriteString(node.Data + " ")
		}
	}
	return text.String()
}

// readable returns a scorecard's text in each format for people. The PDF is the full one.
func readable(t *testing.T, card *rungs.Scorecard, options Options) map[string]string {
	t.Helper()
	verbose := options
	verbose.Verbose = true
	return map[string]string{
		"table":    docRender(t, "table", card, options),
		"markdown": docRender(t, "markdown", card, options),
		"html":     textOfHTML(t, docRender(t, "html", card, options)),
		"pdf":      strings.Join(pdfPages(t, docRender(t, "pdf", card, verbose)), "\n"),
		"fragment": textOfHTML(t, string(HTMLFragment(card, options))),
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func wantInOrder(t *testing.T, name, text string, wanted ...string) {
	t.Helper()
	rest := strings.ToLower(oneLine(text))
	for _, want := range wanted {
		_, after, found := strings.Cut(rest, strings.ToLower(want))
		if !found {
			t.Errorf("%s: %q is missing or out of order in:\n%.2500s", name, want, text)
			return
		}
		rest = after
	}
}

// troubledCard has a broken promise, a write marked read-only, and a budget.
func troubledCard(t *testing.T) *rungs.Scorecard {
	t.Helper()
	seller := fixtures.Full().With(func(s *fixtures.Seller) { s.Tool("create_media_buy").ReadOnly = new(true) })
	record := docRecord(t, seller, probe.Request{})
	return docScore(t, record, evidence.Options{
		Budget: &evidence.Budget{Amount: "90000", Currency: "USD", FlightDays: 30, UnnoticedDays: 3},
		Answers: "format_version: 1\nseller: " + record.Target + "\ncancellation:\n" +
			"  - {notice: 14 days, fee: percent_remaining, percent: 10, source: Order 7, date: 2026-01-12}\n",
	})
}

func TestEveryFormatGivesTheAnswerFirst(t *testing.T) {
	card := troubledCard(t)
	answer := []string{
		"Broken promise:", "promised 10%", "Danger:", "is the highest you can verify",
		"Your agent may", "A mistake costs", "29,250 USD", "Stopping takes effect at once", "Ask the seller",
	}
	for name, text := range readable(t, card, Options{}) {
		wantInOrder(t, name, text, append(answer, "The ceiling", "The six fields", "Eight questions")...)
	}
	wantInOrder(t, "page 1", pdfPages(t, docRender(t, "pdf", card, Options{}))[0], answer...)
}

func TestTheAnswerFitsATerminalsFirstScreen(t *testing.T) {
	const lines = 25
	for _, demo := range fixtures.Demos {
		table := docRender(t, "table", docCard(t, demo.Seller()), Options{})
		first, _, _ := strings.Cut(table, "\nThe ceiling")
		if count := strings.Count(first, "\n"); count > lines {
			t.Errorf("%s takes %d lines:\n%s", demo.Name, count, first)
		}
	}
}

func TestASandboxIsSaidBeforeTheRung(t *testing.T) {
	card := docCard(t, fixtures.Full())
	text := wording.Verbatim("It is simulated.")
	card.Warnings = []rungs.Warning{{ID: rungs.WarningSandbox, Text: text, Danger: true}}
	for name, text := range readable(t, card, Options{}) {
		wantInOrder(t, name, text, "Sandbox:", "It is simulated.", "is the highest you can verify")
	}
}

func TestWhatNeedsSayingIsSaidOnce(t *testing.T) {
	for name, text := range readable(t, docCard(t, docDemo("rung-1")), Options{}) {
		text = oneLine(text)
		if count := strings.Count(text, "may be shown more"); count != 1 {
			t.Errorf("%s says %d times that credentials may show more", name, count)
		}
		for _, empty := range []string{"Negotiation", "In 3.1", "two dials", "crossed edits", "governance hook"} {
			if strings.Contains(text, empty) {
				t.Errorf("%s says %q", name, empty)
			}
		}
	}
}

func TestABuyOnHoldIsSaidToBindWhereverItIsOffered(t *testing.T) {
	card := docCard(t, docDemo("rung-2"))
	for name, text := range readable(t, card, Options{}) {
		wantInOrder(t, name, text, "Rung 2", "already binding", card.Cost.String(), "Your agent may", "already binding")
	}
	docWants(t, docRender(t, "email", card, Options{}), "a buy on hold to be binding")
	docWants(t, compared(t, "table", card, card), "a buy on hold is already binding")
}

// manyTerms returns a seller whose products each have a fee of their own.
func manyTerms(count int) *fixtures.Seller {
	return fixtures.Full().With(func(s *fixtures.Seller) {
		s.Products = fixtures.ManyProducts(count)
		s.PageSize = 500
		for i, product := range s.Products {
			product["cancellation_policy"] = fixtures.Object{
				"notice_period":    fixtures.Object{"interval": 14, "unit": "days"},
				"cancellation_fee": fixtures.Object{"type": "fixed_fee", "amount": 7001 + i},
			}
		}
	})
}

func TestOnlyATableCutsOrNamesAFlag(t *testing.T) {
	card := docCard(t, manyTerms(60))
	reader := wording.Reader{wording.SeeMore: "--verbose", wording.Budget: "--budget"}
	texts := readable(t, card, Options{Reader: reader})
	docWants(t, texts["table"], "more products with --verbose.")
	for _, name := range []string{"markdown", "html", "pdf"} {
		docWants(t, texts[name], "7,001", "7,030", "7,060", card.Products[59].ID)
		if strings.Contains(texts[name], "--verbose") || strings.Contains(texts[name], "--budget") {
			t.Errorf("%s names a flag", name)
		}
	}
}

func TestJSONAndFragmentsAreWordedForTheReader(t *testing.T) {
	card := docCard(t, fixtures.Full())
	card.Name = "Sold with your governance agent's address"
	options := Options{Reader: wording.Reader{wording.Governance: "the blue box"}}
	docWants(t, docRender(t, "json", card, options), "with the blue box", card.Name)
	docWants(t, textOfHTML(t, string(HTMLFragment(card, options))), "with the blue box", card.Name)
}
