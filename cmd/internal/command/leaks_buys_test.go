package command_test

import (
	"strings"
	"testing"

	"rungcheck/fixtures"
)

// buysPage has the caller's buy, with more than a rule reads of it, and another client's.
func buysPage(echo string) fixtures.Object {
	own := fixtures.Buy("mb_own", fixtures.Package("pkg", "ctv", 1000), fixtures.Package(echo, "ctv", 1))
	own["account"] = fixtures.Object{"account_id": "a1", "billing_entity": marker + "Iban"}
	own["name"] = marker + "Campaign"
	other := fixtures.Buy(marker + "Buy")
	other["account"] = fixtures.Object{"account_id": marker + "AccountId"}
	return fixtures.Object{"media_buys": []fixtures.Object{own, other}}
}

// leakyCall cancels the caller's buy, and has secrets of the buyer's own in it.
const leakyCall = `{"name":"update_media_buy","arguments":{"media_buy_id":"mb_own","revision":3,"canceled":true,` +
	`"account":{"account_id":"a1"},"governance_context":"` + marker + `Context","api_key":"` + marker + `Argument",` +
	`"reporting_webhook":{"url":"https://hooks.example/?token=` + marker + `Hook",` +
	`"authentication":{"credentials":"` + marker + `Credentials"}}}}`

func TestNothingLeaksFromLiveBuys(t *testing.T) {
	trial := newLeakTrial(t)
	if screen := trial.run("buys $SELLER --evidence b.har" + withEverySecret); !strings.Contains(screen, "mb_own") {
		t.Fatalf("the buy was not read:\n%s", screen)
	}
	trial.inFormats("buys b.har", "buys", "json", "md", "html", "pdf", "csv")
	trial.run("score b.har --exhibit b.zip")
	trial.run("buys $BROKEN --account a1 --evidence broken.har")
	trial.run("buys $MOVED --evidence moved.har")

	trial.input("call.json", leakyCall)
	const check = "check --request $IN/call.json "
	if screen := trial.run(check + "$SELLER --evidence c.har" + withEverySecret); !strings.Contains(screen, "undone") {
		t.Fatalf("the request was not judged:\n%s", screen)
	}
	for _, extension := range []string{"json", "md", "html", "pdf"} {
		trial.run(check + "c.har -o check." + extension)
	}
	trial.run(check + "$MOVED")
	trial.input("other.json", strings.Replace(leakyCall, "update_media_buy", "sync_plans", 1))
	trial.run("check --request $IN/other.json $SELLER")
	trial.input("plan.csv", "url,token_env,account,budget\n$SELLER,TOKEN,a1,5000\n")
	trial.run("plan $IN/plan.csv --buys --out plan --exhibits")
}
