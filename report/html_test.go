package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// activeParts lists the elements and attributes that could run, style or fetch something.
func activeParts(t *testing.T, source string) (parts []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "img" || node.Data == "style") {
			parts = append(parts, node.Data)
		}
		for _, attribute := range node.Attr {
			key := attribute.Key
			leaves := key == "href" && !strings.HasPrefix(attribute.Val, "#")
			if leaves || key == "style" || key == "src" || strings.HasPrefix(key, "on") {
				parts = append(parts, key+"=")
			}
		}
	}
	return parts
}

func TestHTMLKeepsSellerTextAsText(t *testing.T) {
	const markup = `</title></code>"><script>alert(1)</script><img src=x style="a" onerror=b>`
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Name = markup + "\u202e"
		s.Products = append(s.Products, fixtures.BareProduct(markup, markup))
	}))
	for _, test := range []struct {
		name, source string
		active       []string
	}{
		{"page", docRender(t, "html", card, Options{}), []string{"style"}},
		{"fragment", string(HTMLFragment(card, Options{})), nil},
		{"comparison", string(HTMLComparisonFragment([]*rungs.Scorecard{card}, Options{})), nil},
	} {
		if diff := cmp.Diff(test.active, activeParts(t, test.source)); diff != "" {
			t.Errorf("the %s: %s", test.name, diff)
		}
		if strings.Contains(test.source, "\u202e") {
			t.Errorf("the %s has a bidirectional override", test.name)
		}
		docWants(t, textOfHTML(t, test.source), markup)
	}
}

func TestHTMLShowsTheLadderTheAnswersAndTheEvidence(t *testing.T) {
	record := docRecord(t, docDemo("rung-2"), probe.Request{})
	docWants(t, docRender(t, "html", docScore(t, record, docOptions(record)), Options{}),
		`content="default-src 'none'; style-src 'sha256-`,
		"<style>"+oneLine(Stylesheet()),
		"<b>2 Propose</b> <span>met</span>",
		"<b>3 Envelope</b> <span>in writing only</span>",
		"<b>4 Post-hoc</b> <span>in writing only</span>",
		"The exact payload is approved in our console.", "up to 17%", "Clause nine", "7,321 USD",
		"The method and its limits", record.Digest(), "get_products, HTTP 200", "<dt>Excerpt</dt>",
		"<code>/result/structuredContent/products/0/cancellation_policy</code>")
}

func TestAnswersDoNotDocumentARungThatTheySkip(t *testing.T) {
	record := docRecord(t, docDemo("rung-2").Without("paused", "governance_aware"), probe.Request{})
	v := view{card: docScore(t, record, docOptions(record))}
	var states []page.StairState
	for _, stair := range v.staircase().Stairs {
		states = append(states, stair.State)
	}
	want := []page.StairState{page.Verified, page.Unmet, page.Documented, page.Documented, page.Unmet}
	if diff := cmp.Diff(want, states); diff != "" {
		t.Error(diff)
	}
}
