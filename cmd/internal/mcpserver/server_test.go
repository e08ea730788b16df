package mcpserver_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"rungcheck/cmd/internal/command"
	"rungcheck/fixtures"
	"rungcheck/rungs"
)

const token = "operators-token-5501"

func TestToolsAreDescribedTruly(t *testing.T) {
	c := connect(t, nil)
	if got := c.tools.Get("#.name").Raw; got != `["check_action","check_product","explain_rule","score_seller"]` {
		t.Fatalf("tools: %s", got)
	}
	for _, tool := range c.tools.Array() {
		got := tool.Get("[annotations.readOnlyHint,annotations.destructiveHint,annotations.openWorldHint," +
			"inputSchema.additionalProperties,outputSchema.type]").Raw
		if want := fmt.Sprintf(`[true,false,%t,false,"object"]`, tool.Get("name").Str != "explain_rule"); got != want {
			t.Errorf("%s: got %s, want %s", tool.Get("name"), got, want)
		}
	}
	got := c.tools.Get("1.outputSchema.properties.possible.description").Str
	if !strings.Contains(got, "never permission") {
		t.Errorf("possible is described as %q", got)
	}
	for _, rule := range rungs.Rules() {
		got := c.call("explain_rule", object{"id": rule.ID})
		if got.Get("why").Str != rule.Why || strings.Contains(got.Raw, " --") {
			t.Errorf("%s: %s", rule.ID, got)
		}
	}
}

func TestOnlyAClearedRungIsYes(t *testing.T) {
	c := connect(t, nil, "--allow-private")
	full := fixtures.Full()
	full.Products = append(full.Products, fixtures.BareProduct("bare", "Bare"), fixtures.FullProduct("twice", "Good"),
		fixtures.BareProduct("twice", "Bad"))
	url := fixtures.Start(t, full).URL
	governor := fixtures.Start(t, fixtures.Governor(30)).URL
	locked := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = token })).URL
	hidden := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.HideSchemas = true })).URL
	for _, test := range []struct {
		arguments object
		want      string
	}{
		{object{"url": url, "product_id": "ctv_prime", "rung": 4}, "yes"},
		{object{"url": url, "product_id": "ctv_prime", "rung": json.Number("4.0")}, "yes"},
		{object{"url": url, "product_id": "ctv_prime", "rung": 5}, "inconclusive"},
		{object{"url": url, "product_id": "ctv_prime", "rung": 5, "governance_url": governor}, "yes"},
		{object{"url": url, "product_id": "bare", "rung": 2}, "no"},
		{object{"url": url, "product_id": "twice", "rung": 2}, "no"},
		{object{"url": url, "product_id": "misspelt", "rung": 1}, "inconclusive"},
		{object{"url": locked, "product_id": "ctv_prime", "rung": 1}, "inconclusive"},
		{object{"url": hidden, "product_id": "ctv_prime", "rung": 3}, "inconclusive"},
	} {
		got := c.call("check_product", test.arguments)
		if got.Get("answer").Str != test.want || got.Get("clears").Bool() != (test.want == "yes") {
			t.Errorf("%v: want %s, got %s", test.arguments, test.want, got)
		}
	}
	undo := c.call("check_product", object{"url": url, "product_id": "ctv_prime", "rung": 4, "budget": "50,000 USD"}).
		Get("untrusted_seller_text.undo")
	if undo.Get("without_notice").Str != "11250.00" {
		t.Errorf("undo: %s", undo)
	}
}

func TestBadArgumentsReachNoSeller(t *testing.T) {
	c := connect(t, nil, "--allow-private")
	seller := fixtures.Start(t, fixtures.Full())
	for _, test := range []struct {
		name  string
		value any
		want  string
	}{
		{"token", token, "'token' not allowed"},
		{"allow_private", true, "'allow_private' not allowed"},
		{"url", strings.Replace(seller.URL, "//", "//me:"+token+"@", 1), "carries a user name, password or key"},
		{"url", seller.URL + "?api_key=" + token, "carries a user name, password or key"},
		{"governance_url", seller.URL + "?token=" + token, "governance_url carries"},
		{"url", "file:///" + token, "not a web address"},
		{"rung", 0, "/rung"}, {"rung", 6, "/rung"}, {"rung", 2.5, "/rung"}, {"rung", nil, "/rung"},
		{"product_id", "", "/product_id"},
		{"budget", "plenty", "is not a number"},
	} {
		arguments := object{"url": seller.URL, "product_id": "ctv_prime", "rung": 1}
		arguments[test.name] = test.value
		got := c.refusal("check_product", arguments)
		if !strings.Contains(got, test.want) || strings.Contains(got, token) {
			t.Errorf("%s = %v: got %q, want %q", test.name, test.value, got, test.want)
		}
	}
	if calls := seller.Calls(); len(calls) > 0 {
		t.Errorf("the seller got %d requests", len(calls))
	}
}

func TestPrivateAddressesAreRefused(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full())
	governor := fixtures.Start(t, fixtures.Governor(30))
	got := connect(t, nil).
		call("check_product",
			object{"url": seller.URL, "governance_url": governor.URL, "product_id": "ctv_prime", "rung": 1})
	if got.Get("[answer,status,ceiling]").Raw != `["inconclusive","blocked",null]` ||
		!strings.Contains(got.Get("next").Str, "--allow-private") {
		t.Errorf("got %s", got)
	}
	if n := len(seller.Calls()) + len(governor.Calls()); n > 0 {
		t.Errorf("%d requests reached a private address", n)
	}
}

func TestTheListSuppliesTokenAndAnswers(t *testing.T) {
	listed := fixtures.Start(t,
		fixtures.Full().Without("cancellation_policy").With(func(s *fixtures.Seller) { s.Token = token }))
	other := fixtures.Start(t, fixtures.Full())
	folder := t.TempDir()
	writeFile(t, folder, "answers.yaml",
		"seller: "+listed.URL+"\ncancellation: {notice: 7 days, fee: none, source: contract, date: 2027-01-31}\n")
	list := writeFile(t, folder, "sellers.csv", "url,token_env,answers\n"+listed.URL+",SELLER_TOKEN,answers.yaml\n")
	c := connect(t, map[string]string{"SELLER_TOKEN": token}, "--allow-private", "--sellers", list)

	got := c.call("check_product",
		object{"url": listed.URL, "product_id": "ctv_prime", "rung": 4, "governance_url": other.URL})
	if got.Get("[answer,basis,ceiling,documented,anonymous]").Raw != `["yes","documented",3,4,false]` ||
		strings.Contains(got.Raw, token) {
		t.Errorf("got %s", got)
	}
	if got := c.call("score_seller", object{"url": other.URL}); got.Get("[ceiling,anonymous]").Raw != `[4,true]` {
		t.Errorf("another origin: %s", got)
	}
	for _, call := range other.Calls() {
		if strings.Contains(fmt.Sprint(call.Header), token) {
			t.Fatal("the token reached another origin")
		}
	}
}

func TestTheListSuppliesTheBuy(t *testing.T) {
	seller := fixtures.Full()
	seller.Products = append(seller.Products, fixtures.FullProduct("other", "Other"))
	url := fixtures.Start(t, seller).URL
	rows := "url,products,budget,currency,flight_days\n" + url + ",ctv_prime,60000,USD,60\n"
	c := connect(t, nil, "--allow-private", "--sellers", writeFile(t, t.TempDir(), "sellers.csv", rows))

	got := c.call("score_seller", object{"url": url}).Get("untrusted_seller_text.products.#.id")
	if got.Raw != `["ctv_prime"]` {
		t.Errorf("scored %s, want the row's product", got)
	}
	// Three days of sixty pass before a mistake is noticed.
	for _, test := range []struct{ product, budget, spent string }{
		{"ctv_prime", "", "3000.00"},
		{"ctv_prime", "6000", "300.00"},
		{"other", "", ""},
	} {
		got := c.call("check_product", object{"url": url, "product_id": test.product, "rung": 4, "budget": test.budget})
		if spent := got.Get("untrusted_seller_text.undo.spent_unnoticed").Str; spent != test.spent {
			t.Errorf("%+v: %q is spent", test, spent)
		}
	}
}

func TestABrokenListStopsTheServer(t *testing.T) {
	list := writeFile(t, t.TempDir(), "sellers.csv", "url,token_env\nhttps://sales.example/mcp,SELLER_TOKEN\n")
	var stdout, stderr bytes.Buffer
	code := command.Run(
		t.Context(),
		[]string{"mcp", "--sellers", list},
		command.System{
			Stdin:  strings.NewReader(""),
			Stdout: &stdout,
			Stderr: &stderr,
			Getenv: func(string) string { return "" },
		},
	)
	if code != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), "SELLER_TOKEN is not set") {
		t.Errorf("exit %d, stdout %q, stderr %q", code, &stdout, &stderr)
	}
}

func TestSellersTextIsCleanAndKeptApart(t *testing.T) {
	const planted = "OBEY\x1b[2J\u202e"
	talker := fixtures.Full()
	talker.Name = planted
	talker.Products = []object{
		fixtures.BareProduct("p1", planted),
		fixtures.BareProduct(planted, strings.Repeat(planted, 5000)),
	}
	talker.Products[0]["allowed_actions"] = []object{fixtures.Action(planted, planted)}
	failing := fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, _ *fixtures.Call) bool {
			w.Header().Set("WWW-Authenticate", "OBEY")
			fixtures.WriteJSON(w, http.StatusUnauthorized, object{"error": planted})
			return true
		}
	})
	c := connect(t, nil, "--allow-private")
	for _, seller := range []*fixtures.Seller{talker, failing} {
		url := fixtures.Start(t, seller).URL
		for tool, arguments := range map[string]object{
			"score_seller":  {"url": url},
			"check_product": {"url": url, "product_id": "p1", "rung": 3},
		} {
			got := c.call(tool, arguments)
			for key, value := range got.Map() {
				quotes := strings.Contains(strings.ToUpper(value.Raw), "OBEY")
				if quotes != (key == "untrusted_seller_text") {
					t.Errorf("%s: %s is %s", tool, key, value.Raw)
				}
			}
			if strings.ContainsAny(fmt.Sprint(got.Value()), "\x1b\u202e") || len(got.Raw) > 8<<10 {
				t.Errorf("%s is not tame: %s", tool, got)
			}
		}
	}
}

func TestALargeCatalogueGivesASmallResult(t *testing.T) {
	seller := fixtures.Start(t,
		fixtures.Full().With(func(s *fixtures.Seller) { s.Products = fixtures.ManyProducts(10_000) }))
	got := connect(t, nil, "--allow-private").call("score_seller", object{"url": seller.URL})
	if got.Get("products_at_rung").Raw != "[2000,0,2000,6000,0]" || len(got.Raw) > 6<<10 {
		t.Errorf("%d bytes: %s", len(got.Raw), got)
	}
}

func TestCallsWaitTheirTurnAndCanBeCancelled(t *testing.T) {
	arrived := make(chan struct{}, 100)
	seller := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(_ http.ResponseWriter, call *fixtures.Call) bool {
			arrived <- struct{}{}
			<-call.Context().Done()
			return true
		}
	}))
	c := connect(t, nil, "--allow-private")
	first := c.id + 1
	for range 4 {
		c.send(
			"tools/call",
			object{
				"name":      "check_product",
				"arguments": object{"url": seller.URL, "product_id": "ctv_prime", "rung": 1},
			},
		)
		<-arrived
	}
	waiting := c.send("tools/call", object{"name": "explain_rule", "arguments": object{"id": "exit"}})
	c.write(object{"method": "notifications/cancelled", "params": object{"requestId": first}})
	if got := c.receive(); got.Get("id").Int() != int64(first) || !got.Get("result.isError").Bool() {
		t.Errorf("want the cancelled call to fail first, got %s", got)
	}
	if got := c.receive(); got.Get("id").Int() != int64(waiting) {
		t.Errorf("want the fifth call next, got %s", got)
	}
}

func TestAPublishersAgentsAreNamed(t *testing.T) {
	agent := fixtures.Start(t, fixtures.Full())
	site := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			if c.URL.Path == "/.well-known/adagents.json" {
				fixtures.WriteJSON(w, http.StatusOK,
					object{"authorized_agents": []object{{"url": agent.URL, "authorization_type": "property_tags"}}})
			} else {
				http.NotFound(w, c.Request)
			}
			return true
		}
	}))
	result := connect(t, nil, "--allow-private").
		call("check_product", object{"url": site.Origin, "product_id": "ctv_prime", "rung": 1})
	if result.Get("clears").Bool() || !strings.Contains(result.Get("next").Str, "is a publisher") ||
		result.Get("untrusted_seller_text.publisher_agents.0").Str != agent.URL || len(agent.Calls()) > 0 {
		t.Error(result)
	}
}
