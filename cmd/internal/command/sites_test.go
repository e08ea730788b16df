package command

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

// siteWithFiles starts a site that has no agent.
func siteWithFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, served := files[r.URL.Path]
		if !served {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write([]byte(file))
	}))
	t.Cleanup(site.Close)
	return site.URL
}

const adagentsPath = "/.well-known/adagents.json"

func TestTheVerdictSaysWhyASitesFilesGaveNoAgent(t *testing.T) {
	t.Chdir(t.TempDir())
	network := siteWithFiles(t, map[string]string{"/all.json": `{"authorized_agents":[{"url":"https://sales.example",
		"authorization_type":"inline_properties","properties":[{"publisher_domain":"other.example"}]}]}`})
	for cause, files := range map[string]map[string]string{
		"only other publishers": {adagentsPath: `{"authoritative_location":"` + network + `/all.json"}`},
		"not a JSON object":     {adagentsPath: `{"authorized_agents":[],}`},
		"limit of 2 MiB":        {"/.well-known/brand.json": strings.Repeat(" ", 2<<20+1)},
		"no agent was found":    {adagentsPath: "<html>The same page for every path</html>"},
	} {
		site := siteWithFiles(t, files)
		expect(t, "probe --allow-private --evidence site.har "+site, 3)
		expect(t, "score site.har --format json", 3, cause)
		writeFile(t, "plan.csv", "url,budget\n"+site+",1000 USD\n")
		expect(t, "plan plan.csv --allow-private --format json", 3, cause)
	}
}

func TestAShopsAgentIsNotScoredAsTheSitesSeller(t *testing.T) {
	shopNaming := func(agent func(host string) string) string {
		shop := &fixtures.Seller{Name: "Gift shop", Products: []fixtures.Object{{"product_id": "mug"}}}
		shop.Tools = []*fixtures.Tool{fixtures.NewTool("get_products", true)}
		shop.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			if call.URL.Path == adagentsPath {
				fixtures.WriteJSON(w, http.StatusOK, listOfAgents(agent(call.Host)))
			}
			return call.URL.Path == adagentsPath
		}
		return fixtures.Start(t, shop).Origin
	}
	seller := fixtures.Start(t, fixtures.Full())
	site := shopNaming(func(string) string { return seller.URL })
	expect(t, "probe --allow-private "+site, 0, "names 1 sales agent", "Rung 4")

	site = shopNaming(func(host string) string { return "http://" + host + "/mcp" })
	expect(t, "probe "+site, 0, "Gift shop", "Rung 1")
}

func TestACommandForOneSellerNamesAPublishersAgents(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Start(t, fixtures.Full())
	site := siteWithFiles(t, map[string]string{adagentsPath: string(fixtures.Encode(listOfAgents(seller.URL)))})
	expect(t, "probe --exhibit signed.zip "+seller.URL, 0)
	expect(t, "buys "+site, 2, "("+seller.URL+")")
	expect(t, "recheck signed.zip "+site, 3, "("+seller.URL+")")
}

func TestASuspendedCallerIsToldSoByEveryCommand(t *testing.T) {
	suspending := func(task, code string) string {
		s := fixtures.Full()
		s.Tools = append(s.Tools, fixtures.NewTool("get_media_buys", true))
		s.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			if call.Tool == task {
				fixtures.WriteJSON(w, http.StatusForbidden, fixtures.Failure(code, "Unpaid"))
			}
			return call.Tool == task
		}
		return fixtures.Start(t, s).URL
	}
	expect(t, "buys --format json "+suspending("get_media_buys", "AGENT_SUSPENDED"), 3, `"blocked"`, "let you back in")
	expect(t, "buys --format json "+suspending("get_media_buys", "ACCOUNT_SUSPENDED"), 3,
		`"blocked"`, "ACCOUNT_SUSPENDED", "to restore it")
	barring := suspending("get_products", "AGENT_SUSPENDED")
	swept := expect(t, "sweep --allow-private --out "+t.TempDir()+" "+barring, 0, "1 barring you")
	if !strings.Contains(strings.Join(strings.Fields(swept), " "), "Answered 1 Sales agents 1") {
		t.Errorf("it answered, and is a sales agent:\n%s", swept)
	}
}
