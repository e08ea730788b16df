package command

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/table"
)

func TestAPlanProbesASellerOnceAndScoresEachLineOnItsOwnBuy(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Full()
	seller.Products = append(seller.Products, fixtures.BareProduct("bare", "Bare"))
	north := fixtures.Start(t, seller)
	writeFile(t, "plan.csv", strings.ReplaceAll(`Spring plan
name,url,products,budget,currency,start,end,flight_days,account
North,URL,ctv_prime,"90,000",USD,2099-03-01,2099-03-30,,
North,URL,bare,10000,USD,,,,
North,URL,ctv_prime,60000,EUR,,,60,
Spoilt,URL,ctv_prime,5000,USD,,,,1.23457E+11
Undecided,URL,ctv_prime,tbc,EUR,,,,
Total,,,165000,,,,,
`, "URL", north.URL))
	document := shell{}.plan(t, "plan.csv", 3, "line 6: the account", "changed by a spreadsheet", "totals: 1 and 8")
	var got []string
	for _, l := range document.Lines {
		got = append(got, fmt.Sprintln(l.Name, l.Status, l.Ceiling, l.Budget, l.Currency, l.Cost, l.CostKnown))
	}
	for _, total := range document.Totals {
		got = append(got, fmt.Sprintln(total.Currency, total.Budget, total.Cost, total.Complete))
	}
	want := []string{
		"North scored 4 90000 USD 29250.00 true\n",
		"North scored 1 10000 USD 10000.00 false\n",
		"North scored 4 60000 EUR 17000.00 true\n",
		"Spoilt unusable 0 5000 USD 5000.00 false\n",
		"Undecided scored 4  EUR  false\n",
		"USD 105000 44250.00 true\n",
		"EUR 60000 17000.00 false\n",
	}
	if diff := cmp.Diff(want, got); diff != "" || document.FormatVersion != 1 {
		t.Errorf("(-want +got):\n%s", diff)
	}
	catalogues := 0
	for _, call := range north.Calls() {
		if call.Tool == "get_products" {
			catalogues++
		}
	}
	if catalogues != 1 {
		t.Errorf("the catalogue was asked for %d times", catalogues)
	}
	expect(t, "plan plan.csv", 3, "Incomplete: up to 44,250 USD of 105,000 USD", "Not in the total Undecided")
}

func TestAPlanWithNoBudgetsSaysHowToNameTheirColumn(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "plan.csv", "url,Impressions,Total\n"+fixtures.Start(t, fixtures.Full()).URL+",3000000,96000\n")
	shell{}.plan(t, "plan.csv", 0, "not used: Impressions, Total", `give it the heading "budget"`)
}

func TestEachSellerOfAPlanGetsItsOwnCredentials(t *testing.T) {
	t.Chdir(t.TempDir())
	wanting := func(header, value string) string {
		seller := fixtures.Full()
		seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			if c.Header.Get(header) != value {
				w.WriteHeader(http.StatusUnauthorized)
			}
			return c.Header.Get(header) != value
		}
		return fixtures.Start(t, seller).URL
	}
	writeFile(t, "sheets/secrets/password.txt", "sesame\n")
	writeFile(t, "sheets/plan.csv", "name,url,budget,token_env,header,basic_user,basic_password_file\n"+
		"Token,"+wanting("Authorization", "Bearer first-secret")+",100,NORTH,,,\n"+
		"Key,"+wanting("X-Api-Key", "second-secret")+",100,,X-Api-Key: env:SOUTH,,\n"+
		"Basic,"+wanting("Authorization", "Basic YnV5ZXI6c2VzYW1l")+",100,,,buyer,secrets/password.txt\n")
	withBoth := shell{env: map[string]string{"NORTH": "first-secret", "SOUTH": "second-secret"}}
	withBoth.plan(t, "sheets/plan.csv", 0)
	withBoth.plan(t, "sheets/plan.csv --out work/spring", 0)
	withBoth.plan(t, "work/spring", 0)

	withOne := shell{env: map[string]string{"NORTH": "first-secret"}}
	document := withOne.plan(t, "work/spring", 3, "SOUTH is not set")
	if line := document.Lines[1]; line.Status != "unusable" || line.Cost != "100.00" {
		t.Errorf("a seller that was not checked this time is %+v", line)
	}
}

func TestTheDemoPlanShowsABreachAnUnscoredSellerAndTwoCurrencies(t *testing.T) {
	t.Chdir(t.TempDir())
	screen := expect(t, "plan --demo", 1, "BROKEN PROMISE: Larkfield", "Counted in full Ironbridge Outdoor",
		"of 355,000 USD", "of 85,000 GBP", "That would take 81,000 USD off the total", "in the token_env column")
	for line := range strings.Lines(screen) {
		if len([]rune(line)) > 81 || strings.Contains(line, "sellers/") {
			t.Errorf("the screen has %q", line)
		}
	}
	expect(t, "plan --demo --min-rung 5", 1, "rung 5 is out of reach")
	expect(t, "demo --help", 0, "rungcheck plan --demo")
}

func TestAPlansTextStaysTextInEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "=1+1 <script>[x](y)\x1b[2J"
	writeFile(t, "plan.csv", "name,url,budget\n"+name+","+fixtures.Start(t, fixtures.Full()).URL+",90000 USD\n")
	for file, want := range map[string]string{
		"r.txt": "[U+001B]", "r.json": `\u001b`, "r.md": `\[x\]`, "r.csv": "'=1+1", "r.pdf": "%PDF",
		"r.html": `<bdi>=1+1 &lt;script&gt;[x](y)[U+001B][2J</bdi><svg`,
	} {
		expect(t, "plan plan.csv -o "+file, 0)
		text := readFile(t, file)
		if !strings.Contains(text, want) || file != "r.pdf" && strings.Contains(text, "\x1b") {
			t.Errorf("%s lacks %s, or has an escape:\n%.600s", file, want, text)
		}
	}
	expect(t, "plan plan.csv -o r.xlsx", 0)
	sheets, err := table.ReadWorkbook(strings.NewReader(readFile(t, "r.xlsx")))
	if err != nil || len(sheets) != 2 {
		t.Fatal(err, sheets)
	}
	label := sheets[0].Rows[1].At(0)
	total := sheets[1].Rows[1].At(2)
	if label.Kind != table.TextKind || label.Text[:4] != "=1+1" ||
		total.Kind != table.NumberKind || total.Text != "29250" {
		t.Errorf("the name is %+v, and the total %+v", label, total)
	}
}

func TestATemplateIsAPlanOnceItIsFilledIn(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "plan --template spring.xlsx", 0, "wrote spring.xlsx")
	expect(t, "plan --template spring.xlsx", 2, "already exists")
	expect(t, "plan spring.xlsx", 2, "names no sellers")
	header := expect(t, "plan --template", 0, "signed")
	row := "North," + fixtures.Start(t, fixtures.Full()).URL + ",ctv_prime,90000,USD\n"
	shell{stdin: header + row}.run(t, "plan", "-").want(t, 0, "At risk: 29,250 USD of 90,000 USD.")
}

func TestAMistakeInAPlansFlagsCostsNoProbe(t *testing.T) {
	t.Chdir(t.TempDir())
	north := fixtures.Start(t, fixtures.Full())
	sheet := "name,url,budget\nNorth," + north.URL + ",100\n"
	writeFile(t, "plan.csv", sheet)
	writeFile(t, "spoilt.csv", "url,budget,account\n"+north.URL+",100,1.23457E+11\n")
	if err := os.Mkdir("empty", 0o700); err != nil {
		t.Fatal(err)
	}
	for arguments, phrase := range map[string]string{
		"":                       "plan takes a workbook",
		"missing.xlsx":           "cannot read missing.xlsx",
		"spoilt.csv":             "no seller that can be probed",
		"empty":                  "holds no plan",
		"plan.csv --demo":        "a plan of its own",
		"plan.csv --offline":     "add --out FOLDER",
		"plan.csv --exhibits":    "add --out FOLDER",
		"plan.csv --buyer Acme":  "add --exhibits",
		"plan.csv --threshold 5": "add --sync-plans",
		"plan.csv --sync-plans d --threshold soon": "--threshold",
		"plan.csv --format email":                  "a plan has no format",
		"plan.csv -o plan.csv":                     "named twice",
		"plan.csv -o d.json --sync-plans d.json":   "named twice",
		"plan.csv --out work -o work/plan.json":    "the plan's own files",
		"plan.csv --brand no_domain":               "must be a domain",
	} {
		expect(t, "plan "+arguments, 2, phrase)
	}
	if len(north.Calls()) > 0 || readFile(t, "plan.csv") != sheet {
		t.Errorf("the seller got %d calls, or the plan was changed", len(north.Calls()))
	}
}
