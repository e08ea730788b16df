package command

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/report"
	"rungcheck/rungs"
)

func TestCompareRanksEachSellerOnce(t *testing.T) {
	bare := fixtures.Start(t, fixtures.Full().Without("allowed_actions")).URL
	full := fixtures.Start(t, fixtures.Full()).URL
	gone := fixtures.Start(t, fixtures.Full())
	gone.Close()
	screen := shell{}.run(t, "probe", gone.URL, bare, "ftp://x", full, full+"/", "--format", "json").
		want(t, 3, "address 3: ")
	var order []string
	for _, line := range readCards(t, screen.out) {
		order = append(order, line.Target)
	}
	if want := []string{full, bare, gone.URL}; !slices.Equal(order, want) {
		t.Errorf("got %s, want %s", order, want)
	}
	shell{}.run(t, "probe", "ftp://x", bare, full, "--min-rung", "3").want(t, 1, "fails for "+bare)
	shell{}.run(t, "probe", "ftp://x", full).want(t, 3)
	shell{}.run(t, "probe", "ftp://x", "ftp://y").want(t, 2, "no seller")
	for _, format := range report.FormatNames() {
		if (shell{}).run(t, "probe", bare, full, "--format", format).want(t, 0).out == "" {
			t.Errorf("no %s", format)
		}
	}
}

func TestCompareRefusesWhatIsForOneSeller(t *testing.T) {
	north := fixtures.Start(t, fixtures.Full())
	south := fixtures.Start(t, fixtures.Full())
	call := shell{stdin: north.URL, env: map[string]string{"TOKEN": fixtures.DemoToken}}
	for _, flag := range [][]string{
		{"--token-env", "TOKEN"},
		{"--header", "X-Api-Key: env:TOKEN"},
		{"--account", "acct_1"},
	} {
		call.run(t, append([]string{"probe", north.URL, south.URL}, flag...)...).want(t, 2, "--list FILE")
		call.run(t, append([]string{"probe", "--list", "-"}, flag...)...).want(t, 2, "for one seller")
	}
	if calls := len(north.Calls()) + len(south.Calls()); calls > 0 {
		t.Errorf("%d calls were made", calls)
	}
	farm := startFarm(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = fixtures.DemoToken }))
	call.run(t, "probe", farm.url(0), farm.url(1), "--token-env", "TOKEN").want(t, 0)
}

func TestCompareAListWithEachSellersTokenAndFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	list := "name,url,token_env\n"
	env := map[string]string{"NORTH": "north-0123456789", "SOUTH": "south-0123456789"}
	for name, token := range env {
		list += fmt.Sprintf("Our %s,%s,%[1]s\n", name,
			fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = token })).URL)
	}
	shell{env: env}.run(t, "probe", "--list", writeFile(t, "list.csv", list), "--evidence", "call.har", "--exhibit",
		"call.zip").want(t, 0, "Our NORTH", "Our SOUTH")
	for pattern, command := range map[string]string{"call-127-*.har": "score", "call-127-*.zip": "verify"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) != 2 {
			t.Fatalf("%s: %v", pattern, paths)
		}
		shell{}.run(t, command, paths[1]).want(t, 0)
	}
	shell{env: env}.run(t, "probe", "--list", "list.csv", "-o", "list.csv").want(t, 2, "overwrite")
}

func TestProbeFollowsAPublisher(t *testing.T) {
	call := shell{env: map[string]string{"TOKEN": fixtures.DemoToken}}
	for _, status := range []int{
		http.StatusOK,
		http.StatusForbidden,
		http.StatusNotFound,
		http.StatusMethodNotAllowed,
	} {
		agent := fixtures.Start(t, fixtures.Full())
		har := filepath.Join(t.TempDir(), "agent.har")
		site := startPublisher(t, status, agent.URL)
		call.run(t, "probe", site).want(t, 3, "names 1 sales agent", "--allow-private")
		if len(agent.Calls()) > 0 {
			t.Errorf("HTTP %d: a publisher sent the probe to a private address", status)
		}
		call.run(t, "probe", site, "--allow-private", "--evidence", har).want(t, 0, "Rung 4")
		call.run(t, "score", har).want(t, 0, agent.URL)
	}

	agent := fixtures.Start(t, fixtures.Full())
	site := startPublisher(t, http.StatusNotFound, agent.URL)
	call.run(t, "probe", site, "--allow-private", "--token-env", "TOKEN", "--account", "acct_9").
		want(t, 0, "probed anonymously")
	for _, c := range agent.Calls() {
		sent := fmt.Sprint(c.Header) + string(c.Body)
		if strings.Contains(sent, fixtures.DemoToken) || strings.Contains(sent, "acct_9") {
			t.Errorf("a third party was sent what was meant for the publisher: %s", sent)
		}
	}
	call.run(t, "probe", site+"/agent", "--allow-private").want(t, 3, "no agent was found")
}

func TestProbeKeepsCredentialsOnThePublishersOwnOrigin(t *testing.T) {
	site := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Token = fixtures.DemoToken
		s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			switch c.URL.Path {
			case "/sales":
				c.URL.Path = "/mcp"
				return false
			case "/.well-known/adagents.json":
				fixtures.WriteJSON(w, http.StatusOK, listOfAgents("http://"+c.Host+"/sales"))
			default:
				http.NotFound(w, c.Request)
			}
			return true
		}
	}))
	screen := shell{env: map[string]string{"TOKEN": fixtures.DemoToken}}.run(t, "probe", site.Origin, "--token-env",
		"TOKEN", "--format", "csv").want(t, 0, site.Origin+"/sales")
	if !strings.Contains(screen.out, string(rungs.Scored)) {
		t.Errorf("not scored:\n%s", screen.out)
	}
}

func TestRefusedAnswersDoNotCostTheEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Start(t, fixtures.Full()).URL
	answers := "seller: " + seller + "\ncancellation: {notice: 60 days, fee: full_commitment, " +
		"source: Order 7, date: 2026-01-12, products: ctv_prme}"
	writeFile(t, "answers.yaml", answers)
	expect(t, "probe "+seller+" --answers answers.yaml --evidence one.har", 2,
		"did you mean ctv_prime?", "one.har is without the answers")
	if strings.Contains(readFile(t, "one.har"), "Order 7") {
		t.Error("the evidence holds the answers that were refused")
	}

	other := fixtures.Start(t, fixtures.Full()).URL
	writeFile(t, "list.csv", "name,url,answers\nnorth,"+seller+",answers.yaml\nsouth,"+other+",\n")
	expect(t, "probe --list list.csv --evidence listed.har", 3, "did you mean ctv_prime?")
	if saved, _ := filepath.Glob("listed-*.har"); len(saved) != 2 {
		t.Errorf("two sellers leave %v", saved)
	}

	writeFile(t, "answers.yaml", strings.Replace(answers, "ctv_prme", "ctv_prime", 1))
	expect(t, "score one.har --answers answers.yaml --min-rung 4", 1, "costs the whole budget")
}
