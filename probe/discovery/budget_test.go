package discovery

import (
	"fmt"
	"strings"
	"testing"

	"rungcheck/probe/discovery/internal/webtest"
)

func TestTwoBudgetColumnsAreRefused(t *testing.T) {
	for _, headings := range []string{"Gross cost,Net cost", "Cost,Total", "Amount,Total,Impressions"} {
		_, err := ReadPlan(strings.NewReader(expand("url," + headings + "\n@A,32,96000\n")))
		webtest.WantError(t, err, `columns 2 and 3 could mean the same thing; call the one to use "budget"`)
	}
}

func TestATotalUnderABandOfImpressionsIsNoBudget(t *testing.T) {
	plan := mustReadPlan(t, ",,Impressions\nname,url,Jan,Feb,Total\nAcme,@A,1000,1000,2000\n")
	wantLines(t, plan, "acme")
}

func TestAScaleOutsideTheHeadingIsRefused(t *testing.T) {
	const plan = "name,url,budget\nAcme,@A,90\n"
	for text, line := range map[string]int{
		"Spring (all figures in $000s)\n" + plan: 1,
		"Units,£'000\n" + plan:                   1,
		"Impressions, and cost in €k\n" + plan:   1,
		plan + "Figures are in thousands.\n":     3,
		"name,url,budget\n,,$000\nAcme,@A,90\n":  2,
	} {
		_, err := ReadPlan(strings.NewReader(expand(text)))
		webtest.WantError(t, err, fmt.Sprintf("line %d: this row says that figures are in thousands", line))
	}
}

func TestWhatATitleSaysOfMoney(t *testing.T) {
	for _, tt := range []struct{ title, heading, cell, want string }{
		{"In $000s", "Budget (000s)", "90", "90000"},
		{"Budget: $250k, or $250 000", "Budget", "90", "90"},
		{"Impressions in 000s", "Budget", "90", "90"},
		{"Currency:,GBP", "Budget", "90", "90 GBP"},
		{"All prices in €", "Budget", "90", "90 EUR"},
		{"All prices in CAD", "Budget", "$90", "90 CAD"},
		{"All prices in CAD", "Budget", "£90", "90 GBP"},
		{"Booked in GBP and billed in EUR", "Budget", "90", "90"},
		{"LAUNCH IN ALL MARKETS", "Budget", "90", "90"},
	} {
		plan := mustReadPlan(t, fmt.Sprintf("%s\nname,url,%s\nAcme,@A,%s\n", tt.title, tt.heading, tt.cell))
		wantLines(t, plan, "acme "+tt.want)
	}
}

func TestABudgetIsTheAmountThatItsFormatShows(t *testing.T) {
	for _, tt := range []struct {
		heading, format string
		value           float64
		want            string
	}{
		{"Budget", `"$"0"k"`, 90, "90000 $"},
		{"Budget", `£0.0\m`, 1.5, "1500000 GBP"},
		{"Budget", `#,##0,"k"`, 90000, "90000"},
		{"Budget", `"€"0.0,,"M"`, 1500000, "1500000 EUR"},
		{"Budget", `#,##0,`, 90000, "90000"},
		{"Budget (£000s)", `#,##0,`, 90000, "90000 GBP"},
		{"Budget (£000s)", `#,##0"k"`, 90, "90000 GBP"},
		{"Total", `#,##0" imps"`, 90000, ""},
	} {
		b := newBook([]any{"url", tt.heading}, []any{acme, tt.value})
		b.format("B2", tt.format)
		b.want(t, strings.TrimSpace("acme "+tt.want))
	}
}

func TestATotalFormattedAsMoneyIsTheBudget(t *testing.T) {
	b := newBook([]any{"name", "url", "Impressions", "Total"}, []any{"Video"}, []any{"Acme", acme, 3000000, 96000})
	b.format("D3", `"£"#,##0`)
	b.want(t, "acme 96000 GBP")
}

func TestAHiddenColumnGivesWayToOneThatIsShown(t *testing.T) {
	for shown, want := range map[string]string{"Net cost": "900", "Total": "900", "Budget": "900", "Notes": "10"} {
		for _, hidden := range []string{"Budget", "Cost"} {
			b := newBook([]any{"url", hidden, shown}, []any{acme, 10, 900})
			b.check(b.SetColVisible(firstSheet, "B", false))
			b.want(t, "acme "+want)
		}
	}
}
