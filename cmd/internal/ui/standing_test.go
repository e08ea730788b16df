package ui_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
)

// freeToCancel is a promise that the full seller's published terms break.
var freeToCancel = []string{
	"cancellation.1.notice", "1 day", "cancellation.1.fee", "none",
	"cancellation.1.source", "Order 12", "cancellation.1.date", "2026-01-31",
}

func TestAStricterLiveBuyLeadsThePlan(t *testing.T) {
	s := serve(t)
	s.add("invented", "trading")
	s.get("/").omits("What got worse")
	s.settle(s.post("/check", fields("buys", "yes"))).says("What got worse", "Stricter on the live buy mb_finals")

	other := s.add("invented", "rung-4").path
	s.restart()
	s.settle(s.post("/check", nil)).says("Stricter on the live buy mb_finals")
	if strings.Contains(s.get(other+"/files/evidence.har").says().body, "buys_asked") {
		t.Error("another seller is asked for its live buys too")
	}
}

func TestLiveBuysThatCouldNotBeReadAreNotCountedAsNone(t *testing.T) {
	s := serve(t)
	failing := fixtures.Trading().With(func(seller *fixtures.Seller) {
		seller.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			if call.Tool == "get_media_buys" {
				w.WriteHeader(http.StatusForbidden)
			}
			return call.Tool == "get_media_buys"
		}
	})
	s.add("sellers", fixtures.Start(t, failing).URL)
	s.settle(s.post("/check", fields("buys", "yes"))).says("Its live buys could not be read").omits("0 live buys")
}

func TestEveryPageWithARungSaysWhenThePlanGivesLess(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, fixtures.Full()).URL, "budget", "50,000 USD").path
	wantOnEveryPage := func(phrases ...string) {
		t.Helper()
		for _, tab := range []string{"", "/buy", "/call", "/files"} {
			s.get(line + tab).says(phrases...)
		}
	}
	s.get(line + "/buy").omits("Give your agent")

	s.edit(line+"/buy", "products", "ctv_prime, gone")
	wantOnEveryPage("the whole budget counts as at risk", "Give your agent rung 1 (Read)")

	s.edit(line+"/buy", "products", "")
	s.get(line + "/call").says("a better offer counts once it is published")
	s.edit(line+"/call", "add", "cancellation")
	s.edit(line+"/call", freeToCancel...)
	wantOnEveryPage("Give your agent rung 1 (Read). Until the broken promise is settled")
}

func TestASellersBuysCanBeToldApart(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, openSeller()).URL
	rows := "name,url,budget,products,start,end\n" +
		"Acme," + address + ",9000 USD,ctv_prime,,\n" +
		"Acme," + address + ",7000 USD,ctv_odd,2099-03-01,2099-03-31\n"
	s.open(rows).says("ctv_prime", "ctv_odd, 1 March 2099 to 31 March 2099", "Ask first: Acme, to set the price")
	s.get("/comparison").says("Acme: ctv_prime", "Acme: ctv_odd")
}

func TestMistakesAreToldInTheWordsOfThePage(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, openSeller()).URL
	home := s.open("name,url,budget\nAcme," + address + ",9000 USD\nNobody,tbc,10\nBolt," + address + "/2,lots\n")
	home.says("The seller's URL is not a web address", `The budget "lots"`).omits("start the line with #")
	s.get("/comparison").omits("not_checked")

	line := s.linePaths()[0]
	s.edit(line+"/buy", "start", "2099-03-01").says("The flight has only one", "or the days in the flight")
	s.edit(line+"/buy", "start", "", "budget", "£9000", "currency", "USD").says("give it one currency")
}

func TestAnswersThatALineLeavesBehindAreNamedAndComeBack(t *testing.T) {
	s := serve(t)
	own := fixtures.Start(t, openSeller()).URL
	other := fixtures.Start(t, fixtures.Full()).URL
	s.add("sellers", "Bolt\t"+other)
	line := s.add("sellers", "Acme\t"+own).path
	s.edit(line+"/call", "question.1.answer", "Said by Acme")

	s.edit(line+"/access", "url", other).says("The line “Acme” is now a buy from a seller that was in the plan")
	s.get(line + "/call").omits("Said by Acme")
	s.edit(line+"/access", "url", own)
	s.get(line + "/call").says("Said by Acme")
}

func TestAFailedCheckLeavesNoOldRungStanding(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, locked(fixtures.Full())).URL
	line := s.add("sellers", "Acme\t"+address, "budget", "50,000 USD").path
	s.edit(line+"/access", "token", token)
	s.get("/").says("At risk: 16,250 USD").omits("left out")

	const inFull = "At risk: up to 50,000 USD"
	s.restart()
	s.settle(s.post("/check", nil)).says("The last check left out 1 line", "credentials are not at hand", inFull)
	s.restart()
	wantPlain(t, s.get("/").says("The last check left out 1 line", "It was last seen on", inFull))
	s.get("/files/plan.md").says(inFull, "check failed")
	s.get("/comparison").says("before its last check failed")
	s.get(line+"/call").says("Verified rung 4", "Give your agent rung 1")
	first := gjson.Get(commandLine(t, 3, "plan", s.folder, "--offline", "--format", "json"), "lines.0")
	if first.Get("rung").Int() != 1 || first.Get("doubt").Str != "outdated" {
		t.Errorf("the command line finds %s", first)
	}

	s.edit(line+"/access", "token", token)
	s.get("/").says("At risk: 16,250 USD").omits("left out")
}

func TestAFailedCheckHidesNoBrokenPromise(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, locked(fixtures.Full())).URL).path
	s.edit(line+"/access", "token", token)
	s.edit(line+"/call", "add", "cancellation")
	s.edit(line+"/call", freeToCancel...)
	if report := commandLine(t, 3, "plan", s.folder); !strings.Contains(report, "BROKEN PROMISE") {
		t.Errorf("without the token, the report is:\n%s", report)
	}
	s.get("/").says("The last check left out 1 line", "Broken promise")
}

func TestATokenInASheetIsAskedForUnderAccess(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, locked(fixtures.Full())).URL
	home := s.open("name,url,token\nAcme," + address + "," + token + "\n")
	wantPlain(t, home.says("which was not kept; enter it under Access."))
	home.omits("variable")
	s.edit(s.linePaths()[0]+"/access", "token", token).says(scored)
	s.wantNoSecret()
}
