package command

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
)

func wantJSON(t *testing.T, document string, paths map[string]string) {
	t.Helper()
	for path, want := range paths {
		if got := gjson.Get(document, path+"|@ugly").Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

// wantOnlyReads checks all that a seller has received.
func wantOnlyReads(t *testing.T, server *fixtures.Server) {
	t.Helper()
	for _, call := range server.Calls() {
		if call.Tool != "" && !strings.HasPrefix(call.Tool, "get_") && call.Tool != "list_accounts" {
			t.Errorf("the seller was sent %s", call.Body)
		}
	}
}

func TestTheDemoShowsABuyStricterThanAdvertised(t *testing.T) {
	expect(t, "demo --buys", 1, "STRICTER THAN ADVERTISED: Buy mb_finals", "3 live buys, 1 on stricter terms")
	wantJSON(t, expect(t, "demo --buys --format json", 1), map[string]string{
		"buys.#.[id,status,ceiling,cost_known,breaches]": `[["mb_finals","active",4,true,[]],` +
			`["mb_spring","active",4,true,[]],["mb_summer","paused",4,true,[]]]`,
		"buys.0.mismatches.#.[action,advertised,resolved]": `[["increase_budget","conditional_self_serve",` +
			`"requires_approval"]]`,
		"buys.2.cost": `"2500"`,
	})
}

func TestSavedBuysScoreTheSameAndStayOutOfAnExhibit(t *testing.T) {
	t.Chdir(t.TempDir())
	server := fixtures.Start(t, fixtures.Trading())
	live := expect(t, "buys --format json --evidence buys.har "+server.URL, 1, "an exhibit made from it does not")
	if offline := expect(t, "buys buys.har --format json", 1); offline != live {
		t.Errorf("offline:\n%s\nlive:\n%s", offline, live)
	}
	for _, format := range []string{"md", "html", "csv", "txt"} {
		expect(t, "buys buys.har -o buys."+format, 1)
		if !strings.Contains(readFile(t, "buys."+format), "on approval") {
			t.Errorf("buys.%s lacks the mismatch", format)
		}
	}
	expect(t, "buys buys.har --account acct_2", 2, "--account is for a seller's address")
	wantOnlyReads(t, server)

	expect(t, "score buys.har --exhibit signed.zip", 0)
	expect(t, "verify signed.zip", 0)
	exhibit, err := zip.OpenReader("signed.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer exhibit.Close()
	for _, member := range exhibit.File {
		content, err := fs.ReadFile(exhibit, member.Name)
		if err != nil || strings.Contains(string(content), "mb_spring") || strings.Contains(string(content), "pkg_1") {
			t.Errorf("%s holds a buy (%v)", member.Name, err)
		}
	}
	expect(t, "buys signed.zip", 2, "without reading any buys", "rungcheck buys URL --evidence")
	expect(t, "buys buys.har --signed signed.zip", 1, "BROKEN PROMISE: Buy mb_finals")
	expect(t, "buys --signed signed.zip "+fixtures.Start(t, fixtures.Trading()).URL, 2, "not of this seller")
}

func TestBuysThatCannotBeReadAreInconclusive(t *testing.T) {
	start := func(change func(*fixtures.Seller)) string {
		return fixtures.Start(t, fixtures.Trading().With(change)).URL
	}
	expect(t, "buys "+start(func(s *fixtures.Seller) { s.Token = "sesame-0123" }), 3, "--token-env")
	expect(t, "buys "+start(func(s *fixtures.Seller) { s.Without("get_media_buys") }), 3, "no way to list buys")
	expect(t, "buys "+start(func(s *fixtures.Seller) { s.Buys = nil }), 3, "there may be some")
	expect(t, "buys "+start(func(s *fixtures.Seller) { s.Products = nil }), 3, "nothing was compared")
	expect(t, "buys "+start(func(s *fixtures.Seller) { s.Buys = s.Buys[:1] }), 0, "none is stricter")
}

func TestOnlyTheCommandsAboutBuysReadThem(t *testing.T) {
	server := fixtures.Start(t, fixtures.Trading())
	plan := writeFile(t, filepath.Join(t.TempDir(), "plan.csv"),
		"url,products,budget\n"+server.URL+",ctv_prime,100000\n"+server.URL+",ctv_sport,50000\n")
	expect(t, "probe --hygiene "+server.URL, 0)
	wantJSON(t, expect(t, "plan --format json "+plan, 0), map[string]string{"lines.#.buys": "[]"})
	for _, call := range server.Calls() {
		if call.Tool == "get_media_buys" {
			t.Fatal("buys were read unasked")
		}
	}
	// No line has the product of mb_summer, so it goes on the seller's first.
	wantJSON(t, expect(t, "plan --buys --format json "+plan, 1, "the buy mb_finals is stricter"), map[string]string{
		"lines.#.buys.#.id": `[["mb_spring","mb_summer"],["mb_finals","mb_spring"]]`,
	})
}

func raising(buy, packageID string, budget int) string {
	const call = `{"name":"update_media_buy","arguments":{"account":{"account_id":"acct_1"},` +
		`"media_buy_id":%q,"revision":3,"packages":[{"package_id":%q,"budget":%d}]}}`
	return fmt.Sprintf(call, buy, packageID, budget)
}

func TestCheckAnswersByItsExitCodeAndSendsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	server := fixtures.Start(t, fixtures.Trading())
	check := func(call string, flags ...string) screen {
		return shell{stdin: call}.run(t, append([]string{"check", server.URL, "--request", "-"}, flags...)...)
	}
	edge := raising("mb_spring", "pkg_1", 66000)
	check("\ufeff"+edge+"\r\n", "--threshold", "$6,000").want(t, 0, "Send:", "keeps no running total")
	check(edge, "--threshold", "0").want(t, 3, "60,000 USD 66,000 USD", "past your threshold")
	check(edge, "--threshold", "6000", "--budget", "95999").want(t, 3, "past your budget")
	check(edge, "--threshold", "6000", "--total", "95999").want(t, 3, "past your plan's total")
	check(edge, "--threshold", "6000", "--account", "acct_2").want(t, 1, "no live buy mb_spring")
	check(edge).want(t, 3, "--threshold")
	check(raising("mb_finals", "pkg_3", 45001), "--threshold", "6000").want(t, 3, "only on approval")
	check(raising("mb_none", "pkg_1", 1)).want(t, 1, "Refuse:")
	check(`{"name":"sync_plans","arguments":{}}`).want(t, 3, "not one of the calls")
	check("raise it").want(t, 2, "it is not JSON")
	check(edge, "--threshold", "lots").want(t, 2, "--threshold")

	writeFile(t, "answers.yaml", "format_version: 1\nseller: "+server.URL+"\nplan: {reallocation_threshold: 7000}\n")
	live := check(edge, "--answers", "answers.yaml", "--evidence", "one.har", "--format", "json").want(t, 0).out
	wantJSON(t, live, map[string]string{
		"answer": `"send"`,
		"actions.#.[action,size,decided_by.name]": `[["increase_budget",{"amount":"6000","percent":"10"},` +
			`"max_delta_percent"]]`,
	})
	writeFile(t, "call.json", edge)
	if offline := expect(t, "check one.har --request call.json --format json", 0, "as of"); offline != live {
		t.Errorf("offline:\n%s\nlive:\n%s", offline, live)
	}
	writeFile(t, "other.json", raising("mb_finals", "pkg_3", 1))
	expect(t, "check one.har --request other.json", 3, "holds only the buy mb_spring")
	wantOnlyReads(t, server)

	server.Close()
	check(edge, "--threshold", "6000").want(t, 3, "could not be read")
}
