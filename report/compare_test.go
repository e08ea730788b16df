package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
)

// compared returns the text of a comparison.
func compared(t *testing.T, format string, cards ...*rungs.Scorecard) string {
	t.Helper()
	var out strings.Builder
	if err := docFormat(t, format).WriteComparison(&out, cards, Options{}); err != nil {
		t.Fatal(err)
	}
	switch format {
	case "pdf":
		return strings.Join(pdfPages(t, out.String()), "\n")
	case "html":
		return textOfHTML(t, out.String())
	}
	return out.String()
}

func TestAComparisonIsRankedInEveryFormat(t *testing.T) {
	var cards []*rungs.Scorecard
	for _, name := range []string{"locked", "rung-1", "rung-4", "mixed", "rung-4"} {
		cards = append(cards, docCard(t, docDemo(name)))
	}
	cards[1].Name = strings.Repeat("방송", 100)
	var addresses []string
	for _, i := range []int{2, 4, 3, 1, 0} {
		addresses = append(addresses, strings.TrimPrefix(cards[i].Target, "http://"))
	}
	rendered := map[string]string{}
	for _, name := range FormatNames() {
		rendered[name] = compared(t, name, cards...)
		wantInOrder(t, name, rendered[name], addresses...)
	}

	var ranks []string
	for _, row := range docRows(t, rendered["csv"]) {
		ranks = append(ranks, row["rank"]+":"+row["ceiling"]+":"+row["allowed_actions"])
	}
	if diff := cmp.Diff([]string{"1:4:met", "1:4:met", "3:1:unmet", "4:1:unmet", "5::unknown"}, ranks); diff != "" {
		t.Error(diff)
	}
	if lines := strings.Count(rendered["json"], "\n"); lines != len(cards) {
		t.Errorf("%d lines of JSON", lines)
	}
	if notes := strings.Count(rendered["email"], "Subject: "); notes != len(cards) {
		t.Errorf("%d notes", notes)
	}
	for line := range strings.Lines(rendered["table"]) {
		if terminal.Width(strings.TrimSuffix(line, "\n")) > 80 {
			t.Errorf("wider than 80 columns: %s", line)
		}
	}
	docWants(t, rendered["table"], "2 sellers share first place, at rung 4", "met met met met met met",
		"not met not met not met not met not met not met", "wants credentials")
	docWants(t, rendered["markdown"],
		"| up to the whole budget | list of allowed changes | "+
			"14 days notice, or 25% of what is left; 2 products unpriced |")
}

func TestAComparisonLeadsWithTroubleAndShowsTheCost(t *testing.T) {
	troubled := troubledCard(t)
	record := docRecord(t, docDemo("rung-1"), probe.Request{})
	bare := docScore(t, record, evidence.Options{Budget: troubled.Options.Budget})
	for _, name := range []string{"table", "markdown", "html", "pdf"} {
		wantInOrder(t, name, compared(t, name, bare, troubled),
			"Broken promise:", troubled.Name, "Danger:", "ranks first",
			"29,250", "90,000", "for 90,000 USD spent evenly over 30 days")
	}
	docWants(t, compared(t, "markdown", bare, troubled), "BROKEN PROMISE, DANGER")
}

func TestManyAlertsDoNotBuryTheRankingAndNoneIsLost(t *testing.T) {
	cards := slices.Repeat([]*rungs.Scorecard{troubledCard(t)}, 5)
	opening, entries, _ := strings.Cut(oneLine(compared(t, "table", cards...)), " Each seller 1.")
	docWants(t, opening, `ALSO: 4 more, under "Each seller".`)
	for _, alert := range []string{"Broken promise: ", "Danger: "} {
		if count := strings.Count(entries, alert); count != len(cards) {
			t.Errorf("%d entries have %q", count, alert)
		}
	}
}

func TestSellersPricedOnDifferentBuysEachNameTheirs(t *testing.T) {
	text := compared(t, "table", troubledCard(t), docCard(t, docDemo("rung-1")))
	wantInOrder(t, "table", text, "Each seller", "for 90,000 USD spent evenly", "up to the whole budget")
}

func TestASellerWithTwoLinesCountsOnce(t *testing.T) {
	twice := docCard(t, fixtures.Full())
	text := compared(t, "table", twice, twice, docCard(t, docDemo("rung-1")))
	docWants(t, oneLine(text), "2 sellers compared, in 3 lines", "ranks first")
}

func TestOneSellerUnderTwoBrandsCanBeToldApart(t *testing.T) {
	first := docCard(t, fixtures.Full())
	second := *first
	first.SeenAs.Brand = "oats.example"
	second.SeenAs.Brand = "rye.example"
	for _, name := range []string{"markdown", "csv"} {
		docWants(t, compared(t, name, first, &second), "oats.example", "rye.example")
	}
}
