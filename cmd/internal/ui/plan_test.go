package ui_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/cmd/internal/planner"
	"rungcheck/fixtures"
)

func TestAPastedMistakeIsNamedAndAddsNothing(t *testing.T) {
	s := serve(t)
	seller := fixtures.Start(t, fixtures.Full())
	withLogin := strings.Replace(seller.URL, "//", "//me:"+token+"@", 1)
	for pasted, says := range map[string]string{
		" ":                             "Paste the address",
		seller.URL + "\nnot an address": "In the line that starts “not”",
		"Acme TV\thttps://acme.example/mcp\n" + seller.URL + " tbc": "In the line with " + seller.URL + ",",
		withLogin: "enter it under Access",
	} {
		s.submit("/sellers", fields("sellers", pasted)).refuses("sellers", says)
	}
	s.submit("/sellers", fields("sellers", seller.URL, "budget", "lots")).refuses("budget", "is not a number")
	if len(seller.Calls())+len(s.linePaths()) > 0 {
		t.Error("a seller was added or probed")
	}
}

func TestPastingOrDroppingAgainCountsNothingTwice(t *testing.T) {
	s := serve(t)
	one := fixtures.Start(t, fixtures.Full()).URL
	two := fixtures.Start(t, openSeller()).URL
	s.add("sellers", "Acme TV\t"+one, "budget", "10,000 USD").says("Acme TV", "Rung 4 (Post-hoc)")
	s.add("sellers", one+"/").says("Acme TV", "10,000 USD")

	sheet := "Spring plan\nname,url,budget,currency\nAcme TV," + one + ",20000,USD\nBolt," + two + ",5000,USD\n"
	s.open(sheet).says("of 25,000 USD planned", "1 line of the plan took the values")
	s.open(sheet).says("of 25,000 USD planned")
	if lines := s.linePaths(); len(lines) != 2 {
		t.Errorf("the plan has %d lines", len(lines))
	}
}

func TestAStoppedCheckNamesTheUncheckedInEveryFile(t *testing.T) {
	s := serve(t)
	held, _ := slow(fixtures.Full())
	pasted := "Quick\t" + fixtures.Start(t, openSeller()).URL + "\r\n\r\nTortoise\t" + fixtures.Start(t, held).URL
	home := s.post("/sellers", fields("sellers", pasted, "budget", "1000 USD"))
	s.await(home, func(p page) bool { return strings.Contains(p.text(), "Checking 1 line") })

	home = s.post("/stop", nil).says("The check was stopped", "Check all")
	if typed := home.form().Get("sellers"); !strings.Contains(typed, "Tortoise\thttp") {
		t.Errorf("the form has %q", typed)
	}
	s.get("/comparison").says("2 sellers compared", "Tortoise", "Not checked")
	for _, file := range []string{"plan.csv", "plan.html", "plan.md", "plan.json", "plan.xlsx", "comparison.csv"} {
		if !strings.Contains(unpacked(t, s.get("/files/"+file).says().body), "Tortoise") {
			t.Errorf("%s leaves the unchecked seller out", file)
		}
	}
	s.get("/files/plan.pdf").says("%PDF-")
	s.get("/files/comparison.pdf").says("%PDF-")
	s.get("/files/sync-plans.json").says("approved_sellers")
}

func TestTheCommandLineAndThePageShareTheFolder(t *testing.T) {
	dir := t.TempDir()
	address := fixtures.Start(t, locked(openSeller())).URL
	rows := "name,url,budget,token_env\nAcme," + address + ",50000 USD,ACME\n"
	sheet := writeFile(t, filepath.Join(dir, "plan.csv"), rows)
	folder := filepath.Join(dir, "plan")
	commandLine(t, 0, "plan", sheet, "--out", folder)

	s := serveFolder(t, folder)
	line := s.linePaths()[0]
	s.settle(s.post(line+"/check", nil)).says("Rung 2 (Propose)").omits("could not be checked")
	s.edit(line+"/call", writtenTerms...).says("Documented rung 4")
	report := gjson.Parse(commandLine(t, 0, "plan", folder, "--offline", "--format", "json"))
	if report.Get("lines.0.documented").Int() != 4 || report.Get("totals.0.cost").Int() != 16250 {
		t.Errorf("the command line finds %s", report)
	}

	stale := s.get(line + "/call").form()
	byHand := "# Ask Sam.\n" + strings.Replace(readFile(t, s.answersPath()), "25%", "50%", 1)
	writeFile(t, s.answersPath(), byHand)
	s.submit(line+"/call", with(stale, "question.1.answer", "From a stale tab")).want(http.StatusConflict)
	s.edit(line+"/call", "question.1.answer", "From a fresh one").says("22,500 USD").omits("stale tab")
	if !strings.Contains(s.saved(), byHand) {
		t.Error("the file with its comment is lost")
	}

	stale = s.get(line + "/buy").form()
	s.edit(line+"/buy", "budget", "60,000")
	s.submit(line+"/buy", with(stale, "name", "Stale")).want(http.StatusConflict)
}

func TestTheBuyIsKeptWithItsMistakes(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, fixtures.Full()).URL).path
	form := s.edit(line+"/buy", "budget", "50,000 or so", "end", "Tuesday").says("is not a number").form()
	if form.Get("budget") != "50,000 or so" || strings.Join(form["invalid"], " ") != "budget end" {
		t.Errorf("the form has %v", form)
	}
	s.get("/").says("This line needs correcting")
	s.edit(line+"/buy", "budget", "50k", "start", "2099-02-01", "end", "2099-01-01").says("before")
	s.edit(line+"/buy", "end", "2099-03-02", "products", "all").says("Verified rung 4", "50,000")
	s.edit(line+"/buy", "products", "ctv_prime, misspelt").says("did not come back: “misspelt”")

	second := s.post(line+"/another", fields("another", "buy")).says("Verified rung 4").path
	s.post(strings.TrimSuffix(second, "/buy")+"/remove", nil).says()
	s.get(second).want(http.StatusNotFound)
	s.get(line).says(scored)
}

func TestWhatGotWorseLeadsThePlan(t *testing.T) {
	s := serve(t)
	var fee atomic.Int64
	fee.Store(25)
	changing := fixtures.Full().With(func(seller *fixtures.Seller) {
		seller.Intercept = func(_ http.ResponseWriter, call *fixtures.Call) bool {
			if call.Tool == "get_products" {
				terms := fixtures.Object{"type": "percent_remaining", "rate": float64(fee.Load()) / 100}
				seller.Products[0]["cancellation_policy"] = fixtures.Policy(14, terms)
			}
			return false
		}
	})
	line := s.add("sellers", fixtures.Start(t, changing).URL, "budget", "50,000 USD").path
	signed := s.post(line+"/exhibits", nil).says("Verified").path
	s.post(signed, fields("signed", "yes")).says("Each check holds the seller to this exhibit")
	s.get("/").omits("What got worse")

	fee.Store(90)
	s.settle(s.post("/check", nil)).says("What got worse", "Broken promise", "90%")
}

func TestLiveBuysAreReadOnRequest(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, fixtures.Trading()).URL).path
	s.get(line + "/files/live-buys.csv").want(http.StatusUnprocessableEntity)
	s.settle(s.post(line+"/check", fields("buys", "yes"))).says("Each buy")
	s.get("/").says("3 live buys")
	s.get(line + "/files/live-buys.pdf").says("%PDF-")
}

func TestAPublisherStandsForItsAgents(t *testing.T) {
	s := serve(t)
	s.add("sellers", publisher(t, 1)).says("Rung 4 (Post-hoc) is the highest", "/sales/0")

	site := publisher(t, 2)
	form := s.add("sellers", site, "budget", "700 USD").says("names 2 sales agents", site+"/sales/1").form()
	s.add("sellers", site+"/sales/1", "replacing", form.Get("replacing")).says("Rung 4 (Post-hoc)", "700 USD")
	if lines := s.linePaths(); len(lines) != 2 {
		t.Errorf("the plan has %d lines", len(lines))
	}
}

func TestLimits(t *testing.T) {
	s := serve(t)
	var many strings.Builder
	for i := range planner.MaxSellers + 1 {
		fmt.Fprintf(&many, "%s/%d\n", s.origin, i)
	}
	s.submit("/sellers", fields("sellers", many.String())).refuses("sellers", "at most 500 sellers")
	s.open(make([]string, 26)...).want(http.StatusUnprocessableEntity, "up to 25 files")
	s.open().want(http.StatusUnprocessableEntity, "Choose a file first")
	s.open("just some text").want(http.StatusUnprocessableEntity, "Cannot open saved-file")
}
