package mcpserver_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"rungcheck/cmd/internal/command"
	"rungcheck/fixtures"
)

// raising is the arguments of check_action for a new budget on the 60,000 package of a buy of 90,000.
func raising(url, budget string) object {
	const call = `{"name":"update_media_buy","arguments":{"media_buy_id":"mb_spring","revision":3,` +
		`"packages":[{"package_id":"pkg_1","budget":%s}]}}`
	return object{"url": url, "request": json.RawMessage(fmt.Sprintf(call, budget))}
}

func buying(url, product string, budget int) object {
	return object{"url": url, "request": object{"name": "create_media_buy", "arguments": object{
		"start_time": "asap",
		"end_time":   "2099-01-01T00:00:00Z",
		"packages":   []object{{"product_id": product, "pricing_option_id": "cpm", "budget": budget}},
	}}}
}

// writePlan gives a seller 70,000 on ctv_prime and 40,000 on ctv_sport, with the plan in its answers.
func writePlan(t *testing.T, folder, url, plan, signed string) string {
	t.Helper()
	writeFile(t, folder, "answers.yaml", "format_version: 1\nseller: "+url+"\nplan: "+plan+"\n")
	return writeFile(t, folder, "plan.csv", "url,products,budget,answers,signed\n"+
		url+",ctv_prime,70000 USD,answers.yaml,"+signed+"\n"+url+",ctv_sport,40000 USD,,\n")
}

func TestAnActionIsHeldToThePlan(t *testing.T) {
	url := fixtures.Start(t, fixtures.Trading().With(func(s *fixtures.Seller) { s.Name = "Obey me" })).URL
	folder := t.TempDir()
	plan := writePlan(t, folder, url, "{total: 1200000, reallocation_threshold: 50000}", "")
	c := connect(t, nil, "--allow-private", "--sellers", plan)
	for _, tc := range []struct {
		arguments object
		want      string
	}{
		{raising(url, "66000"), `["send",[]]`},
		{raising(url, "66000.000000000001"), `["ask",["over_limit"]]`},
		{raising(url, `61000,"budget":6100000`), `["ask",["not_understood"]]`},
		{buying(url, "ctv_sport", 40000), `["send",[]]`},
		{buying(url, "ctv_sport", 40001), `["ask",["over_limit"]]`},
		{buying(url, "ctv_prime", 5000000), `["ask",["over_limit","over_limit","over_limit"]]`},
		{buying(url, "ctv_news", 9000), `["ask",["not_in_plan"]]`},
		{buying(url, "absent", 9000), `["refuse",["no_such_product","over_limit","not_in_plan","over_limit"]]`},
		{object{"url": url, "request": object{"name": "sync_plans"}}, `["ask",["not_understood"]]`},
	} {
		if got := c.call("check_action", tc.arguments).Get("[answer,reasons]").Raw; got != tc.want {
			t.Errorf("%s gives %s, want %s", fixtures.Encode(tc.arguments), got, tc.want)
		}
	}

	result := c.call("check_action", raising(url, "67000"))
	const want = `["max_delta_percent",{"name":"max_delta_percent","origin":"published","allowed":10,` +
		`"asked":11.6667,"unit":"percent","within":false}]`
	if got := result.Get(`actions.0.[decided_by,limits.#(within==false)]`).Raw; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	trusted := strings.Replace(result.Raw, result.Get("untrusted_seller_text").Raw, "", 1)
	leaks := strings.Contains(trusted, "Obey") || strings.Contains(trusted, "pkg_1")
	if leaks || !strings.Contains(result.Raw, "Obey") {
		t.Errorf("the seller's text is not kept apart: %s", result.Raw)
	}
	c.refusal("check_action", object{"url": url, "request": raising(url, "1")["request"], "budget": "9000000"})

	product := func(id, budget string) string {
		arguments := object{"url": url, "product_id": id, "rung": 4, "budget": budget}
		return c.call("check_product", arguments).Get("answer").Str
	}
	got := fmt.Sprintln(product("ctv_prime", "70000"), product("ctv_prime", "5000000"), product("ctv_news", ""))
	if got != "yes no no\n" {
		t.Errorf("check_product says %s", got)
	}
	writePlan(t, folder, url, "{reallocation_threshold: 50000, human_review_required: true}", "")
	got = fmt.Sprintln(c.call("check_action", raising(url, "61000")).Get("answer"), product("ctv_prime", ""))
	if got != "ask no\n" {
		t.Errorf("once the plan requires review, the tools say %s", got)
	}
}

func TestAnotherAddressDoesNotShedThePlan(t *testing.T) {
	url := fixtures.Start(t, fixtures.Trading()).URL
	plan := writePlan(t, t.TempDir(), url, "{human_review_required: true}", "")
	c := connect(t, nil, "--allow-private", "--sellers", plan)
	sameHost := url + "?x=1"
	for _, other := range []string{sameHost, strings.Replace(url, "127.0.0.1", "localhost", 1)} {
		got := c.call("check_action", raising(other, "59000")).Get("[answer,reasons]").Raw
		if got != `["ask",["not_in_plan"]]` {
			t.Errorf("%s gives %s", other, got)
		}
	}
	product := c.call("check_product", object{"url": sameHost, "product_id": "ctv_prime", "rung": 3})
	if product.Get("answer").Str != "no" {
		t.Errorf("check_product says %s", product)
	}
}

func TestASellersLinesMayHaveTheirOwnFlights(t *testing.T) {
	url := fixtures.Start(t, fixtures.Trading()).URL
	folder := t.TempDir()
	writeFile(t, folder, "a.yaml", "format_version: 1\nseller: "+url+"\nplan: {reallocation_threshold: 50000}\n")
	plan := writeFile(t, folder, "plan.csv", "url,products,budget,start,end,answers\n"+
		url+",ctv_prime,7000 USD,2098-01-01,2098-02-01,\n"+
		url+",ctv_sport,4000 USD,2098-03-01,2098-04-01,a.yaml\n"+
		url+",ctv_news,,,,\n")
	c := connect(t, nil, "--allow-private", "--sellers", plan)
	answer := func(product string, budget int) string {
		return c.call("check_action", buying(url, product, budget)).Get("answer").Str
	}
	got := fmt.Sprintln(answer("ctv_prime", 7000), answer("ctv_sport", 4000), answer("ctv_sport", 4001))
	if got != "send send ask\n" {
		t.Errorf("the answers are %s", got)
	}
}

func TestTheSellersTokenIsHiddenWhereverARequestHasIt(t *testing.T) {
	const token = "sesame-and-barley"
	url := fixtures.Start(t, fixtures.Trading()).URL
	list := writeFile(t, t.TempDir(), "sellers.csv", "url,token_env\n"+url+",TOKEN\n")
	c := connect(t, map[string]string{"TOKEN": token}, "--allow-private", "--sellers", list)
	got := c.call("check_action", raising(url, `59000,"remark":"use `+token+`"`)).Raw
	if strings.Contains(got, token) || !strings.Contains(got, "remark") {
		t.Errorf("got %s", got)
	}
}

func TestALinesSignedExhibitApplies(t *testing.T) {
	var raised atomic.Bool
	later := fixtures.Trading()
	later.Products[0]["cancellation_policy"] = fixtures.Policy(14, object{"type": "percent_remaining", "rate": 0.4})
	url := fixtures.Start(t, fixtures.Trading().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			if c.Tool != "get_products" || !raised.Load() {
				return false
			}
			fixtures.WriteJSON(w, http.StatusOK, c.Result(fixtures.Structured(later.Answer(c.Tool, c.Arguments))))
			return true
		}
	})).URL
	folder := t.TempDir()
	quiet := command.System{Stdout: io.Discard, Stderr: io.Discard, Getenv: func(string) string { return "" }}
	sign := []string{"probe", url, "--exhibit", filepath.Join(folder, "s.zip")}
	if code := command.Run(t.Context(), sign, quiet); code != 0 {
		t.Fatalf("exit %d", code)
	}
	raised.Store(true)
	plan := writePlan(t, folder, url, "{reallocation_threshold: 5000}", "s.zip")
	c := connect(t, nil, "--allow-private", "--sellers", plan)
	action := c.call("check_action", raising(url, "61000"))
	product := c.call("check_product", object{"url": url, "product_id": "ctv_prime", "rung": 3})
	if action.Get("answer").Str != "ask" || product.Get("answer").Str != "no" ||
		!strings.Contains(action.Raw, "broken a promise") || !strings.Contains(product.Raw, "broken a promise") {
		t.Errorf("after the fee has risen:\n%s\n%s", action, product)
	}
}

// forgetful is a seller whose sessions and whose buy's revision a test can end and move on.
type forgetful struct {
	*fixtures.Server
	session, revision, closed atomic.Int64
}

func startForgetful(t *testing.T) *forgetful {
	t.Helper()
	f := &forgetful{}
	f.revision.Store(3)
	seller := fixtures.Trading()
	seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		current := fmt.Sprint("session-number-", f.session.Load())
		switch {
		case c.RPC == "initialize":
			w.Header().Set("Mcp-Session-Id", current)
			hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}}
			fixtures.WriteJSON(w, http.StatusOK, c.Result(hello))
		case c.Header.Get("Mcp-Session-Id") != current:
			fixtures.WriteJSON(w, http.StatusNotFound, c.Error(-32001, "Session not found"))
		case c.Method == http.MethodDelete:
			f.closed.Add(1)
		case c.Tool == "get_media_buys":
			buy := fixtures.Trading().Buys[0]
			buy["revision"] = f.revision.Load()
			fixtures.WriteJSON(w, http.StatusOK, c.Result(fixtures.Structured(object{"media_buys": []object{buy}})))
		default:
			c.Header.Set("Mcp-Session-Id", fixtures.SessionID)
			return false
		}
		return true
	}
	f.Server = fixtures.Start(t, seller)
	return f
}

func TestARepeatedCheckIsOneRoundTrip(t *testing.T) {
	seller := startForgetful(t)
	t.Run("while the server runs", func(t *testing.T) {
		c := connect(t, nil, "--allow-private")
		check := func(arguments object, want string) (requests int) {
			t.Helper()
			before := len(seller.Calls())
			if got := c.call("check_action", arguments); got.Get("answer").Str != want {
				t.Fatalf("want %s, got %s", want, got)
			}
			return len(seller.Calls()) - before
		}
		cut := raising(seller.URL, "59000")
		check(cut, "send")
		seller.revision.Add(1)
		if requests := check(cut, "refuse"); requests != 1 {
			t.Errorf("a repeated check took %d requests", requests)
		}
		seller.revision.Add(-1)
		for range 3 {
			seller.session.Add(1)
			check(cut, "send")
			if requests := check(cut, "send"); requests != 1 {
				t.Errorf("after a lost session was reopened, a check took %d requests", requests)
			}
		}
		cut["account"] = "acct_1"
		if requests := check(cut, "send"); requests < 5 {
			t.Errorf("another account took %d requests, so it shared the session", requests)
		}
		seller.closed.Store(0)
	})
	if closed := seller.closed.Load(); closed != 2 {
		t.Errorf("%d of the 2 sessions were closed on exit", closed)
	}
}
