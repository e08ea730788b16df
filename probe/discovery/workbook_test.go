package discovery

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery/internal/webtest"
	"rungcheck/table"
)

const firstSheet = "Sheet1"

// book builds a workbook, and gathers any errors in doing so.
type book struct {
	*excelize.File
	err error
}

func newBook(rows ...[]any) *book {
	b := &book{File: excelize.NewFile()}
	b.addSheet(firstSheet, rows...)
	return b
}

func (b *book) check(err error) { b.err = errors.Join(b.err, err) }

func (b *book) addSheet(name string, rows ...[]any) {
	_, err := b.NewSheet(name)
	b.check(err)
	for i, row := range rows {
		b.check(b.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
	}
}

func (b *book) format(cell, code string) {
	style, err := b.NewStyle(&excelize.Style{CustomNumFmt: &code})
	b.check(err)
	b.check(b.SetCellStyle(firstSheet, cell, cell, style))
}

func (b *book) read(t *testing.T) (Plan, error) {
	t.Helper()
	saved, err := b.WriteToBuffer()
	if err != nil || b.err != nil {
		t.Fatal(err, b.err)
	}
	return ReadPlan(saved)
}

func (b *book) want(t *testing.T, lines string) Plan {
	t.Helper()
	plan, err := b.read(t)
	if err != nil {
		t.Fatal(err)
	}
	wantLines(t, plan, lines)
	return plan
}

func january(day int) time.Time { return time.Date(2027, time.January, day, 0, 0, 0, 0, time.UTC) }

func TestAPlannersWorkbook(t *testing.T) {
	b := newBook(
		[]any{"Spring campaign"},
		[]any{"Client", "shoes.example"},
		[]any{"Media owner", "Agent URL", "Product", "Net cost", "Flight"},
		[]any{nil, nil, nil, nil, "Start", "End"},
		[]any{"Acme", "Open", "a", 1.234, january(4), january(5), "a remark beside the table"},
		[]any{nil, nil, "b", 20},
		[]any{nil, nil, "Subtotal", 21.234},
		[]any{"Beta", beta, "c", 30},
		[]any{nil, nil, "d"},
		[]any{"Total"},
	)
	for _, area := range []string{"A1:F1", "A3:A4", "B3:B4", "C3:C4", "D3:D4", "E3:F3", "A5:A7", "B5:B7", "D8:D9"} {
		first, last, _ := strings.Cut(area, ":")
		b.check(b.MergeCell(firstSheet, first, last))
	}
	b.check(b.SetCellHyperLink(firstSheet, "B5", acme, "External"))
	b.check(b.SetCellHyperLink(firstSheet, "B8", "https://stale.example/mcp", "External"))
	b.check(b.SetCellFormula(firstSheet, "D10", "SUM(D5:D9)"))
	b.format("D5", `[$€-2] #,##0.000`)
	b.format("D8", `"$"#,##0`)
	b.want(t, "acme a 1.234 EUR 2027-01-04 2027-01-05 2d; acme b 20; beta c+d 30 $")
}

func TestABudgetMergedOverTwoSellersCountsOnce(t *testing.T) {
	b := newBook([]any{"url", "budget"}, []any{acme, 30}, []any{beta})
	b.check(b.MergeCell(firstSheet, "B2", "B3"))
	b.want(t, "acme 30; beta !")
}

func TestAFormulaWithNoResultIsNotAnEmptyBudget(t *testing.T) {
	b := newBook([]any{"url", "budget"}, []any{acme})
	b.check(b.SetCellFormula(firstSheet, "B2", "5*2"))
	plan := b.want(t, "acme !")
	webtest.WantError(t, plan.Lines[0].Problem, "the budget is a formula with no saved result")
}

func TestAnAccountThatAWorkbookHoldsAsANumber(t *testing.T) {
	b := newBook(
		[]any{"url", "account"},
		[]any{acme, 42},
		[]any{acme, 123456789012},
		[]any{acme, "1234567890123450"},
		[]any{acme, 123457000000},
		[]any{acme, 1234567890123450},
		[]any{acme, january(2)},
	)
	b.format("B2", "00000")
	b.want(t, "acme 00042; acme 123456789012; acme 1234567890123450; acme !; acme !; acme !")
}

func TestASecretThatAWorkbookHidesIsNotUsed(t *testing.T) {
	for name, tc := range map[string]struct {
		hide    func(*book) error
		refused bool
	}{
		"its column":     {func(b *book) error { return b.SetColVisible(firstSheet, "B", false) }, true},
		"its row":        {func(b *book) error { return b.SetRowVisible(firstSheet, 2, false) }, true},
		"its address":    {func(b *book) error { return b.SetColVisible(firstSheet, "A", false) }, true},
		"a thin column":  {func(b *book) error { return b.SetColWidth(firstSheet, "B", "B", 0.1) }, true},
		"a thin row":     {func(b *book) error { return b.SetRowHeight(firstSheet, 2, 1) }, true},
		"another column": {func(b *book) error { return b.SetColVisible(firstSheet, "C", false) }, false},
	} {
		b := newBook(
			[]any{"url", "token_env", "products"},
			[]any{"north.example", "NORTH_TOKEN", "ctv"},
			[]any{nil, nil, "olv"},
			[]any{"south.example", nil, "ctv"},
		)
		b.check(tc.hide(b))
		plan, err := b.read(t)
		if err != nil || len(plan.Lines) != 3 || plan.Lines[2].Problem != nil {
			t.Fatalf("%s: %+v, %v", name, plan, err)
		}
		for _, line := range plan.Lines[:2] {
			kept := CellsOf(line)["token_env"] != ""
			if (line.Problem != nil) != tc.refused || kept == tc.refused {
				t.Errorf("%s: %+v", name, line)
			}
		}
	}
}

func TestTheRightSheetIsRead(t *testing.T) {
	plan := [][]any{{"url", "budget"}, {acme, 5}}
	b := newBook([]any{"Prepared for", "shoes.example"})
	b.addSheet("Summary", []any{"Vendor", "Budget"}, []any{"Acme", 5})
	b.addSheet("Contacts", []any{"Vendor", "Website"}, []any{"Acme", "acme.example"})
	b.addSheet("Final", plan...)
	b.addSheet("Draft", plan...)
	_, err := b.read(t)
	webtest.WantError(t, err, `the sheets "Final" and "Draft" both list sellers`)

	b.check(b.SetSheetVisible("Draft", false))
	if got := b.want(t, "acme 5").Sheet; got != "Final" {
		t.Errorf("read the sheet %q", got)
	}
}

func TestAWrittenListReadsBack(t *testing.T) {
	listings := []Listing{
		{
			Line: 2, Name: "=Acme; +1", URL: acme, Protocol: "mcp", Tenant: "north", Account: "1234567890123450",
			Brand: "shoes.example", Operator: "agency.example", Governance: "https://gov.example/mcp",
			Answers:  "a.yaml",
			TokenEnv: "acme", Auth: auth.Spec{Token: auth.Secret{Env: "acme"}},
			Buy: Buy{
				Products: []string{"a", "b, c"}, Budget: decimal.NewNullDecimal(decimal.RequireFromString("1.125")),
				Currency: "KWD", Start: january(4), End: january(5), FlightDays: 2, Brief: "Total", Signed: "a.zip",
			},
		},
		{Line: 3, Name: "#Paid", URL: beta, Account: "007", Buy: Buy{FlightDays: 30}, Auth: auth.Spec{
			Token:     auth.Secret{File: "secrets/beta"},
			BasicUser: "me", BasicPassword: auth.Secret{Env: "BETA_PASSWORD"},
			OAuthTokenURL: "https://id.example/token", OAuthClientID: "c1", OAuthSecret: auth.Secret{File: "s.txt"},
			OAuthScope: "read list", OAuthAudience: beta,
			Headers: []auth.Header{
				{Name: "X-Key", Secret: auth.Secret{Env: "KEY"}},
				{Name: "X-Desk", Value: "east"},
			},
			ClientCert: "beta.pem", ClientKey: auth.Secret{File: "beta.key"}, Login: true,
		}},
	}
	for _, format := range []table.Format{table.CSV, table.XLSX} {
		var file bytes.Buffer
		if err := WriteList(&file, format, listings); err != nil {
			t.Fatal(err)
		}
		got, err := Read(&file)
		if diff := cmp.Diff(listings, got.Sellers); err != nil || diff != "" {
			t.Errorf("%s: %v, %v (-want +got):\n%s", format, err, got.Problems, diff)
		}
	}
}

func TestABlankTemplateHasOnlyHeadings(t *testing.T) {
	var file strings.Builder
	err := WriteList(&file, table.CSV, nil)
	if err != nil || file.String() != "name,url,products,budget,currency,start,end,account,token_env,"+
		"header,basic_user,basic_password_env,oauth_client_id,oauth_secret_env,oauth_token_url,signed\n" {
		t.Errorf("got %q, %v", file.String(), err)
	}
}

func BenchmarkReadPlan(b *testing.B) {
	for _, lines := range []int{25, 2_000, 20_000} {
		listings := make([]Listing, lines)
		for i := range listings {
			listings[i].URL = fmt.Sprintf("https://s%d.example/mcp", i)
			listings[i].Buy = Buy{Budget: decimal.NewNullDecimal(decimal.New(5, 4)), Start: january(4), End: january(9)}
		}
		for _, format := range []table.Format{table.CSV, table.XLSX} {
			var file bytes.Buffer
			if err := WriteList(&file, format, listings); err != nil {
				b.Fatal(err)
			}
			b.Run(fmt.Sprint(format, "/", lines), func(b *testing.B) {
				for b.Loop() {
					plan, err := ReadPlan(bytes.NewReader(file.Bytes()))
					if err != nil || len(plan.Lines) != lines {
						b.Fatal(len(plan.Lines), err)
					}
				}
			})
		}
	}
}
