package acceptance

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
)

type (
	object = fixtures.Object
	seller = fixtures.Seller
	call   = fixtures.Call
)

const token = "tok_Zq8/x+Lm4Rv7=secret"

// trial is one probe of one fixture seller.
type trial struct {
	seller  *seller
	path    *string // replaces the seller's own path
	request probe.Request
	options evidence.Options
}

// outcome is what a trial gave, and what the seller received.
type outcome struct {
	*rungs.Scorecard
	record *evidence.Record
	server *fixtures.Server
	har    string
}

// run probes a seller. For every seller in every test it also checks the product's
// standing promises: nothing outside the allowlist is sent, no secret comes out in
// any format, and the saved evidence scores to the very same JSON.
func (tr trial) run(t *testing.T) outcome {
	t.Helper()
	server := fixtures.Start(t, tr.seller)
	tr.request.URL = cmp.Or(tr.request.URL, server.URL)
	if tr.path != nil {
		tr.request.URL = server.Origin + *tr.path
	}
	tr.request.Timeout = cmp.Or(tr.request.Timeout, 20*time.Second)
	tr.options.Answers = strings.ReplaceAll(tr.options.Answers, "SELLER", tr.request.URL)
	result, err := vet.Typed(tr.request, tr.options).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range server.Calls() {
		if problem := outsideAllowlist(c, tr.seller, tr.request); problem != "" {
			t.Errorf("sent %s: %s %s %s", problem, c.Method, c.URL, c.Body)
		}
	}
	har := checkOffline(t, result.Result)
	for _, name := range report.FormatNames() {
		format, err := report.ChooseFormat(name, "")
		if err != nil {
			t.Fatal(err)
		}
		if !format.Binary {
			checkNoSecret(t, format.Name, render(t, format.Name, result.Card))
		}
	}
	checkNoSecret(t, "the evidence", har)
	return outcome{result.Card, result.Record, server, har}
}

func score(t *testing.T, s *seller) outcome {
	t.Helper()
	return trial{seller: s}.run(t)
}

func withToken(s *seller) trial {
	return trial{seller: s, request: probe.Request{Credentials: probe.Credentials{Token: token}}}
}

func checkOffline(t *testing.T, result scored.Result) (har string) {
	t.Helper()
	var saved bytes.Buffer
	if err := result.Record.WriteHAR(&saved); err != nil {
		t.Fatal(err)
	}
	har = saved.String()
	record, err := evidence.ReadHAR(&saved)
	if err != nil {
		t.Fatal(err)
	}
	offline, err := scored.From(record, record.Options)
	if err != nil {
		t.Fatal(err)
	}
	live := render(t, "json", result.Card)
	again := render(t, "json", offline.Card)
	if live != again {
		t.Errorf("the offline score differs (-live +offline):\n%s", gocmp.Diff(live, again))
	}
	return har
}

func render(t *testing.T, name string, card *rungs.Scorecard) string {
	t.Helper()
	format, err := report.ChooseFormat(name, "")
	var out strings.Builder
	if err == nil {
		err = format.Write(&out, card, report.Options{Verbose: len(card.Products) < 100})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func checkNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for _, trace := range []string{"Zq8", "Lm4Rv7", base64.StdEncoding.EncodeToString([]byte(token))[:16]} {
		if at := strings.Index(text, trace); at >= 0 {
			t.Errorf("a secret is in %s: …%s…", where, text[max(at-60, 0):min(at+60, len(text))])
		}
	}
}

// outsideAllowlist restates, apart from the product's code, what a seller may receive.
func outsideAllowlist(c *call, s *seller, request probe.Request) string {
	isHandshake := slices.Contains([]string{"initialize", "notifications/initialized", "server/discover"}, c.RPC)
	answersPing := c.RPC == "" && bytes.Contains(c.Body, []byte(`"result":{}`))
	switch {
	case c.Method == http.MethodDelete && c.Header.Get("Mcp-Session-Id") != "":
		return ""
	case s.Transport == fixtures.AAMP && !isSafeAtAStorefront(c):
		return "a request that may write at an AAMP seller"
	case c.Method == http.MethodGet:
		return ""
	case c.Method != http.MethodPost:
		return "another method"
	case isHandshake, answersPing, c.RPC == "tools/list":
		return ""
	}
	return outsideTheReads(c, s, request)
}

func isSafeAtAStorefront(c *call) bool {
	path := c.URL.Path
	if c.Method == http.MethodGet {
		documents := []string{"/openapi.json", "/products", "/media-kit"}
		return slices.Contains(documents, path) || strings.HasPrefix(path, "/.well-known/agent")
	}
	return c.Tool == "" && strings.HasPrefix(path, "/mcp")
}

func outsideTheReads(c *call, s *seller, request probe.Request) string {
	has := func(argument string) bool { return bytes.Contains(c.Body, []byte(`"`+argument+`"`)) }
	reads := []string{"get_adcp_capabilities", "get_products", "list_products", "list_accounts", "list_creatives"}
	switch {
	case !slices.Contains(reads, c.Tool):
		return "a call that is not a read"
	case has("refine"), has("finalize"), has("agent_url"), has("push_notification_config"):
		return "a forbidden argument"
	case has("fields") && c.Tool != "list_products":
		return "a list of fields that would hide the terms"
	case has("operator") && !request.AllowNewAccount && s.Release != "3.3":
		return "a key on which the seller may open an account"
	}
	return ""
}

// calls returns what the seller received for a JSON-RPC method, a tool or an HTTP method.
func (o outcome) calls(name string) []*call {
	return slices.DeleteFunc(o.server.Calls(),
		func(c *call) bool { return c.RPC != name && c.Tool != name && c.Method != name })
}

// askedWith returns the arguments of the last get_products.
func (o outcome) askedWith() object {
	calls := o.calls("get_products")
	if len(calls) == 0 {
		return nil
	}
	return calls[len(calls)-1].Arguments
}

func (o outcome) warns(id string) bool {
	warnings := o.Warnings
	if o.Documents != nil {
		warnings = slices.Concat(warnings, o.Documents.Warnings)
	}
	return slices.ContainsFunc(warnings, func(w rungs.Warning) bool { return w.ID == id })
}

// want lists expectations. Its keys are the names in facts, a rule's id (for its
// outcome, or "outcome/reason"), "#" and a call's name (for how often it was sent),
// "warns" (a warning's id), and "says" or "omits" (words in the report).
type want map[string]any

func (o outcome) facts() want {
	facts := want{
		"status":     string(o.Status),
		"ceiling":    int(o.Ceiling),
		"best":       int(o.Best),
		"possible":   int(o.Possible),
		"documented": int(o.Documented),
		"scope":      string(o.Scope),
		"partial":    o.Partial,
		"products":   len(o.Products),
		"yardstick":  o.Release.Yardstick,
		"transport":  o.Transport,
		"path":       strings.TrimPrefix(o.Endpoint, o.server.Origin),
		"reason":     "",
	}
	if o.Problem != nil {
		facts["reason"] = string(o.Problem.Reason)
	}
	return facts
}

func (o outcome) check(t *testing.T, expected want) {
	t.Helper()
	for _, key := range slices.Sorted(maps.Keys(expected)) {
		if got := o.find(t, key, expected[key]); got != expected[key] {
			t.Errorf("%s = %v, want %v\n%s\n%s", key, got, expected[key], o.Verdict, o.Check(key).Detail)
		}
	}
}

// find returns what an outcome has for a key of want, in the form of the expected value.
func (o outcome) find(t *testing.T, key string, expected any) any {
	t.Helper()
	if fact, known := o.facts()[key]; known {
		return fact
	}
	if name, isCount := strings.CutPrefix(key, "#"); isCount {
		return len(o.calls(name))
	}
	text, _ := expected.(string)
	switch {
	case key == "warns" && o.warns(text), key == "says" && o.says(t, text), key == "omits" && !o.says(t, text):
		return text
	case key == "warns":
		return "no such warning"
	case key == "says", key == "omits":
		return o.onScreen(t)
	}
	finding := o.Check(key)
	if strings.Contains(text, "/") {
		return string(finding.Outcome) + "/" + string(finding.Reason)
	}
	return string(finding.Outcome)
}

func (o outcome) says(t *testing.T, text string) bool { return strings.Contains(o.onScreen(t), text) }

// onScreen returns the report as one line.
func (o outcome) onScreen(t *testing.T) string {
	return strings.Join(strings.Fields(render(t, "table", o.Scorecard)), " ")
}

// example is a row of a table-driven test.
type example struct {
	name string
	trial
	want want
	also func(*testing.T, outcome)
}

func runExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			got := e.run(t)
			got.check(t, e.want)
			if e.also != nil {
				e.also(t, got)
			}
		})
	}
}
