//go:build official

package command

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
)

// bookOnExample makes a buy at the SDK's example seller, which runs for this test alone.
func bookOnExample(t *testing.T, agent official.Agent, product string) {
	t.Helper()
	type object = fixtures.Object
	brand := object{"domain": "acmeoutdoor.example"}
	purchase := object{"product_id": product, "pricing_option_id": "cpm_guaranteed_fixed", "budget": 54321}
	arguments := object{
		"idempotency_key": "a-buy-of-the-tests-own",
		"account":         object{"brand": brand, "operator": "pinnacle-agency.example"},
		"brand":           brand,
		"start_time":      "asap",
		"end_time":        time.Now().AddDate(0, 1, 0).UTC().Format(time.RFC3339),
		"packages":        []object{purchase},
	}
	params := object{"name": "create_media_buy", "arguments": arguments}
	body := fixtures.Encode(object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
	// On a busy machine the example can lose its own ad server for a moment, and says to try again.
	reply := post(t, agent, body)
	for tries := 0; tries < 3 && bytes.Contains(reply, []byte("transient")); tries++ {
		reply = post(t, agent, body)
	}
	if !bytes.Contains(reply, []byte(`"result"`)) || bytes.Contains(reply, []byte("adcp_error")) {
		t.Fatalf("the buy was not made: %s", reply)
	}
}

func post(t *testing.T, agent official.Agent, body []byte) []byte {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, agent.URL, bytes.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+agent.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return reply
}

func TestABuyOnTheOfficialSDKsSellerIsRead(t *testing.T) {
	agent := official.Start(t, official.Guaranteed)
	sh := shell{env: map[string]string{"TOKEN": agent.Token}}
	run := func(sh shell, command string, more ...string) screen {
		args := []string{command, agent.URL, "--token-env", "TOKEN", "--format", "json", "--timeout", "5m"}
		return sh.run(t, append(args, more...)...)
	}
	product := gjson.Get(run(sh, "probe").want(t, 0).out, "products.0.id").Str
	bookOnExample(t, agent, product)

	// The example books its packages in the background.
	var buy gjson.Result
	for range 50 {
		buy = gjson.Get(run(sh, "buys").want(t, 0).out, `buys.#(budget=="54321")`)
		if buy.Get("products.0").Exists() {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	want := fmt.Sprintf(`[[%q],"USD",1,"54321",false,[]]`, product)
	if got := buy.Get("[products,currency,ceiling,cost,cost_known,mismatches]|@ugly").Raw; got != want {
		t.Fatalf("got %s, want %s, in %s", got, want, buy)
	}

	const account = `{"brand":{"domain":"acmeoutdoor.example"},"operator":"pinnacle-agency.example"}`
	pause := `{"name":"update_media_buy","arguments":{"account":` + account +
		`,"media_buy_id":%q,"revision":%d,"paused":true}}`
	sh.stdin = fmt.Sprintf(pause, buy.Get("id").Str, buy.Get("revision").Int())
	run(sh, "check", "--request", "-").want(t, 3, `"held"`)
	sh.stdin = fmt.Sprintf(pause, buy.Get("id").Str, 99)
	run(sh, "check", "--request", "-").want(t, 1, `"stale_revision"`)
}
