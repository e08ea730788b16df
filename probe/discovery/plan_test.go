package discovery

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/discovery/internal/webtest"
)

func mustReadPlan(t *testing.T, text string) Plan {
	t.Helper()
	plan, err := ReadPlan(strings.NewReader(expand(text)))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// brief writes the main facts of a line, with "!" for one that cannot be used.
func brief(line PlanLine) string {
	u, _ := url.Parse(line.URL)
	facts := []string{strings.TrimSuffix(u.Host, ".example"), line.TokenEnv, line.Account}
	facts = append(facts, strings.Join(line.Buy.Products, "+"))
	if line.Buy.Budget.Valid {
		facts = append(facts, line.Buy.Budget.Decimal.String())
	}
	facts = append(facts, line.Buy.Currency)
	if !line.Buy.Start.IsZero() {
		facts = append(facts, line.Buy.Start.Format(time.DateOnly), line.Buy.End.Format(time.DateOnly))
	}
	if line.Buy.FlightDays > 0 {
		facts = append(facts, fmt.Sprintf("%dd", line.Buy.FlightDays))
	}
	if line.Problem != nil {
		facts = append(facts, "!")
	}
	return strings.Join(strings.Fields(strings.Join(facts, " ")), " ")
}

func wantLines(t *testing.T, plan Plan, want string) {
	t.Helper()
	var lines []string
	for _, line := range plan.Lines {
		lines = append(lines, brief(line))
	}
	if got := strings.Join(lines, "; "); got != want {
		t.Errorf("got  %s\nwant %s\nproblems: %v", got, want, plan.Sellers().Problems)
	}
}

func TestTheRowsOfAPlan(t *testing.T) {
	const head = "Vendor,Agent URL,Token,Product,Budget,Notes\n"
	const two = head + "Acme,@A,,a,10\nBeta,@B,,b,20\n"
	tests := []struct{ name, text, want string }{
		{"a seller twice", two + "Acme,@A,,a,10\n", "acme a 10; beta b 20; acme a 10"},
		{"titles", "Q1 plan\nClient,shoes.example\nPage,https://shoes.example/a\nAgent,Jo\n" + two,
			"acme a 10; beta b 20"},
		{"a summary above", "Vendor,Budget\nAcme,10\n" + two, "acme a 10; beta b 20"},
		{"headings and notes", head + "Video\nAcme,@A,,a,10\nPrices exclude tax.\n", "acme a 10"},
		{"a total", two + "TOTAL,,,,30\n", "acme a 10; beta b 20"},
		{"a total that is out of date", two + ",,,Grand total (USD):,25\n", "acme a 10; beta b 20"},
		{"a total with no label", two + ",,,,30\n", "acme a 10; beta b 20"},
		{"a section's total", two + "Total video,,,,30\n", "acme a 10; beta b 20"},
		{"subtotals", head + "Acme,@A,,a,10\nAcme Total,,,,10\nBeta,@B,,b,20\nTotal Beta,,,,20\n",
			"acme a 10; beta b 20"},
		{"a seller called Total", two + "Total,@A,,c,30\n", "acme a 10; beta b 20; acme c 30"},
		{"a seller called Total Media", two + "Total Media,,,,20\n", "acme a 10; beta b 20; 20 !"},
		{"a seller called Media Total", two + "Media Total,,,c,7\n", "acme a 10; beta b 20; 7 !"},
		{"a product called Total Reach", two + ",,,total_reach,20\n", "acme a 10; beta b 20; beta total_reach 20"},
		{"a product called Reach Total", two + ",,,reach_total,7\n", "acme a 10; beta b 20; beta reach_total 7"},
		{"an amount alone", two + ",,,,20\n", "acme a 10; beta b 20; 20 !"},
		{"a blank seller", head + "Acme,@A,A_TOKEN,a,10\n,,,b,20\n", "acme A_TOKEN a 10; acme A_TOKEN b 20"},
		{"only the name repeated", head + "Acme,@A,,a,10\nACME,,,b,20\n", "acme a 10; acme b 20"},
		{"a seller above its lines", head + "Acme,@A,A_TOKEN\n,,,a,10\n,,,b,20\n",
			"acme A_TOKEN a 10; acme A_TOKEN b 20"},
		{"a blank seller after a total", two + "Total,,,,30\n,,,c,5\n", "acme a 10; beta b 20; 5 !"},
		{"a seller with no agent", two + "Gamma,,,c,5\n,,,d,6\n", "acme a 10; beta b 20; 5 !; 6 !"},
		{"a fee", two + "Agency fee,,,,3\n", "acme a 10; beta b 20; 3 !"},
		{"a pasted token", head + "Acme,@A,hunter2,a,$10\n", "acme 10 $ !"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { wantLines(t, mustReadPlan(t, tt.text), tt.want) })
	}
}

func TestSkippedRowsAreCounted(t *testing.T) {
	plan := mustReadPlan(t, "Plan\nname,url,budget,CPM\nVideo\nAcme,@A,10,2\nTotal,,10\n")
	if !cmp.Equal(plan.Skipped, []int{1, 3, 5}) || !cmp.Equal(plan.IgnoredColumns, []string{"CPM"}) {
		t.Errorf("got %+v", plan)
	}
}

// oneLine reads a plan of one line for Acme, split by semicolons.
func oneLine(t *testing.T, headings, cells string) Plan {
	t.Helper()
	return mustReadPlan(t, "url;"+headings+"\n@A;"+cells+"\n")
}

func TestTheCellsOfALine(t *testing.T) {
	tests := []struct{ headings, cells, want string }{
		{"budget", "€50.000,00", "50000 EUR"},
		{"budget;currency", "$50k;cad", "50000 CAD"},
		{"budget;start;end", "TBC;tbd;", ""},
		{"Budget (GBP)", "1,250", "1250 GBP"},
		{"Net cost, US$", "$7", "7 USD"},
		{"Budget (£000s)", "50", "50000 GBP"},
		{"Budget in $k", "50k", "50000 $"},
		{"Q1 2027 budget", "5", "5"},
		{"Gross cost;Budget;Daily budget;Budget (%);Budget owner", "9;5;1;20;Jo", "5"},
		{"Product IDs", "a, b|c", "a+b+c"},
		{"products", "All", ""},
		{"Start date;End date", "4 Jan 2027;2027-01-04", "2027-01-04 2027-01-04 1d"},
		{"start;end;days", "2027-01-01;2027-03-31;90", "2027-01-01 2027-03-31 90d"},
		{"start;end", "1/4/2027;3/31/2027", "2027-01-04 2027-03-31 87d"},
		{"start;end", "04/01/27;31/03/27", "2027-01-04 2027-03-31 87d"},
		{"Flight dates", "1 Feb - 2 Mar 2027", "2027-02-01 2027-03-02 30d"},
		{"Flight dates", "Dec 30 to Jan 2 2027", "2026-12-30 2027-01-02 4d"},
		{"Flight dates", "4 Jan 2027 – 5 Jan 2027", "2027-01-04 2027-01-05 2d"},
		{"Flight", "Q1 2027", "2027-01-01 2027-03-31 90d"},
		{"Flight", "2027-Q4", "2027-10-01 2027-12-31 92d"},
		{"Flight", "February 2028", "2028-02-01 2028-02-29 29d"},
		{"Flight", "Jan - Mar 2027", "2027-01-01 2027-03-31 90d"},
		{"Flight", "Nov to Jan 2027", "2026-11-01 2027-01-31 92d"},
		{"Flight", "Dec 2026 – Jan 2027", "2026-12-01 2027-01-31 62d"},
		{"start;end", "January 2027;Feb 2027", "2027-01-01 2027-02-28 59d"},
		{"Total", "$5,000", "5000 $"},
		{"Impressions;Total (USD)", "9;5", "5 USD"},
		{"Impressions;Total", "9;5", ""},
		{"Impressions;Total", "9;$5", "5 $"},
		{"Unit;Total", "Clicks;5", ""},
		{"Net cost;Total (impressions)", "5;9", "5"},
		{"Cost (CPM);Total", "5;9", "9"},
		{"Flight", "Feb '27", "2027-02-01 2027-02-28 28d"},
		{"Flight", "Dec '26 - Jan '27", "2026-12-01 2027-01-31 62d"},
		{"start;end", "04-Jan-25;04-Feb-27", "2025-01-04 2027-02-04 762d"},
		{"Flight", "2027-03", "2027-03-01 2027-03-31 31d"},
		{"Flight", "03/2027", "2027-03-01 2027-03-31 31d"},
		{"Flight", "Q1'27", "2027-01-01 2027-03-31 90d"},
		{"Flight", "H2 2027", "2027-07-01 2027-12-31 184d"},
		{"Flight", "Q4 - Q1 2027", "2026-10-01 2027-03-31 182d"},
		{"Flight", "Jan 4-10, 2027", "2027-01-04 2027-01-10 7d"},
		{"Flight", "4–10 Jan 2027", "2027-01-04 2027-01-10 7d"},
		{"budget;Period", "5;4-10 Jan 2027", "5 2027-01-04 2027-01-10 7d"},
		{"budget;Period;Flight", "5;Peak;7 days", "5 7d"},
		{"Period", "Peak", ""},
		{"start;flight_days", "2027-01-01;31", "2027-01-01 2027-01-31 31d"},
		{"end;flight length", "2027-01-31;2 weeks", "2027-01-18 2027-01-31 14d"},
		{"flight_days", "30", "30d"},
		{"account", "1234567890123456", "1234567890123456"},
		{"account", "'1234567890123450", "1234567890123450"},
		{"account", "12e34", "12e34"},
		{"token_env", "S2S_B2B_A2A_TOKEN", "S2S_B2B_A2A_TOKEN"},
	}
	for _, tt := range tests {
		t.Run(tt.headings+" "+tt.cells, func(t *testing.T) {
			wantLines(t, oneLine(t, tt.headings, tt.cells), strings.TrimSpace("acme "+tt.want))
		})
	}
}

func TestMistakesInALine(t *testing.T) {
	const key = "SECRET9f8a7b6c5d4e3f2a"
	tests := []struct{ headings, cells, want string }{
		{"budget", "50.000", `line 2: the budget "50.000" could be read in two ways; write 50000`},
		{"budget", "-5", `the budget "-5" is not`},
		{"budget", "1.23E+06", `the budget "1.23E+06" is not`},
		{"budget", "#N/A", `the budget "#N/A" is not`},
		{"budget", "sk_live_SECRET", "the budget cannot be read"},
		{"budget;currency", "€5;USD", "shown as both USD and EUR"},
		{"Budget (EUR)", "£5", "shown as both GBP and EUR"},
		{"currency", key, "the currency cannot be read"},
		{"start;end", "01/02/2027;03/04/2027", `the start "01/02/2027" could be 2027-02-01 or 2027-01-02`},
		{"start;end", "2027-02-01;2027-01-31", "before it starts"},
		{"start;end", "2027-01-01;" + key, "the end cannot be read"},
		{"start;end;days", "2027-01-01;2027-01-31;30", "is 31, counting both"},
		{"start", "2027-01-01", "only one of its dates"},
		{"Flight", "Q1 FY27", "the flight cannot be read"},
		{"Flight", "Jan 27", `the flight "Jan 27" cannot be read; write it with its year`},
		{"Flight", "Jan 4 - Mar 28", `the flight "Jan 4 - Mar 28" cannot be read`},
		{"Flight", "1-2 2027", `the flight "1-2 2027" cannot be read`},
		{"Flight", "4 - March 2027", `the flight "4 - March 2027" cannot be read`},
		{"Flight", "01/02/2027 - 03/04/2027", "could be 2027-02-01 or 2027-01-02"},
		{"Flight", "Jan-15", "could be a day or a year"},
		{"Flight", "Mar-26", "could be a day or a year"},
		{"Flight", "Dec-26 - Jan-27", "could be a day or a year"},
		{"start;end", "Jan-27;Feb-28", "could be a day or a year"},
		{"flight_days", "0", "not one or more whole days"},
		{"account", "1.23457E+11", `the account "1.23457E+11" seems to have been changed by a spreadsheet`},
		{"account", "1,23457E+11", "format the column as text"},
		{"account", "123456789012345000", "changed by a spreadsheet"},
		{"token_file", key, "the token_file column seems to hold"},
		{"basic_user", "me:SECRET", "write only the name"},
		{"basic password", "SECRET-1", "the basic_password_env column seems to hold"},
		{"client secret", key, "the oauth_secret_env column seems to hold"},
		{"client_key", "-----BEGIN SECRET KEY-----", "the client_key column seems to hold"},
		{"oauth_token_url", "https://me:SECRET@id.example", "the OAuth token URL holds"},
		{"header", "X-Api-Key: SECRET", "the header column seems to hold"},
		{"header", "X-Client: " + key, "the header column seems to hold"},
		{"header", "X-Api-Key: env:" + key, "the header column seems to hold"},
		{"header", "SECRET", "the header column takes"},
		{"header", "Bearer SECRET: x", "no header can have"},
		{"login", "SECRET", "the login column takes yes or no"},
	}
	for _, tt := range tests {
		t.Run(tt.headings+" "+tt.want, func(t *testing.T) {
			line := oneLine(t, tt.headings, tt.cells).Lines[0]
			if line.Problem == nil || strings.Contains(fmt.Sprint(line.Listing), "SECRET") {
				t.Fatalf("got %+v", line)
			}
			webtest.WantError(t, line.Problem, tt.want)
		})
	}
}

func TestDatesInBothOrdersSettleNothing(t *testing.T) {
	plan := mustReadPlan(t, "url,start,days\n@A,13/01/2027,1\n@A,01/14/2027,1\n@A,01/02/2027,1\n")
	wantLines(t, plan, "acme 2027-01-13 2027-01-13 1d; acme 2027-01-14 2027-01-14 1d; acme !")
}

func TestAnUnquotedCommaDoesNotShrinkABudget(t *testing.T) {
	plan := mustReadPlan(t, "url,budget,notes\n@A,$50,000\n@A,\"50,000\",100\n@A,50000,100\n")
	wantLines(t, plan, "acme !; acme 50000; acme 50000")
}

func TestADayAfterAMonthShowsThatNoneIsAYear(t *testing.T) {
	wantLines(t, mustReadPlan(t, "url,start,end\n@A,Jan-26,Feb-26\n@A,Jan-04,Jan-30\n"), "acme !; acme !")
}

func TestTheLinesOfOneSellerShareWhatIsSaidOfIt(t *testing.T) {
	plan := mustReadPlan(t, "name,url,budget,answers,signed\nAcme,@A,1\n,@A,2,a.yaml,a.zip\n,@A,3,b.yaml\n")
	wantLines(t, plan, "acme 1; acme 2; acme 3 !")
	for _, line := range plan.Lines[:2] {
		if line.Name != "Acme" || line.Answers != "a.yaml" || line.Buy.Signed != "a.zip" {
			t.Errorf("got %+v", line)
		}
	}
}

func TestAListAddsUpASellersBuysAndDropsTrueDuplicates(t *testing.T) {
	got := mustRead(t, expand("url,products,budget,days\n@A,a,10,30\n@A,b|a,20,30\n@A,a,10,30\n@A\n@A,c,5,7\n"))
	if len(got.Sellers) != 1 || got.Duplicates != 3 || len(got.Problems) != 1 {
		t.Fatalf("got %+v", got)
	}
	wantLines(t, Plan{Lines: []PlanLine{{Listing: got.Sellers[0]}}}, "acme a+b 30 30d")
	webtest.WantError(t, got.Problems[0], "line 6: this is another buy from the seller on line 2")
}
