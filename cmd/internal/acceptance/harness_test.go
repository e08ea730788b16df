package acceptance

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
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
		if problem := outsideAllowlist(c, tr.seller); problem != "" {
			t.Errorf("sent %s: %s %s %s", problem, c.Method, c.URL, c.Body)
		}
	}
	har := checkOffline(t, result.Result)
	for _, format := range report.Formats {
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
	if live, again := render(t, "json", result.Card), render(t, "json", offline.Card); live != again {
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
func outsideAllowlist(c *call, s *seller) string {
	path := c.URL.Path
	switch {
	case c.Method == http.MethodDelete && c.Header.Get("Mcp-Session-Id") != "":
		return ""
	case s.Transport == fixtures.AAMP && c.Method == http.MethodGet:
		if slices.Contains([]string{"/openapi.json", "/products", "/media-kit"}, path) || strings.HasPrefix(path, "/.well-known/agent") {
			return ""
		}
		return "a GET that may write"
	case s.Transport == fixtures.AAMP && (c.Tool != "" || !strings.HasPrefix(path, "/mcp")):
		return "a call to an AAMP seller"
	case c.Method == http.MethodGet:
		return ""
	case c.Method != http.MethodPost:
		return "another method"
	case slices.Contains([]string{"initialize", "notifications/initialized", "tools/list", "server/discover"}, c.RPC), c.RPC == "" && bytes.Contains(c.Body, []byte(`"result":{}`)):
		return ""
	case !slices.Contains([]string{"get_adcp_capabilities", "get_products", "list_products", "list_accounts", "list_creatives"}, c.Tool):
		return "a call that is not a read"
	}
	if c.Tool != "list_products" && bytes.Contains(c.Body, []byte(`"fields"`)) {
		return "a list of fields that would hide the terms"
	}
	for _, word := range []string{`"refine"`, `"finalize"`, `"agent_url"`, `"push_notification_config"`} {
		if bytes.Contains(c.Body, []byte(word)) {
			return "a forbidden argument"
		}
	}
	return ""
}

// calls returns what the seller received for a JSON-RPC method, a tool or an HTTP method.
func (o outcome) calls(name string) []*call {
	return slices.DeleteFunc(o.server.Calls(), func(c *call) bool { return c.RPC != name && c.Tool != name && c.Method != name })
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
// outcome, or "outcome/reason"), or "#" and a call's name (for how often it was sent).
type want map[string]any

func (o outcome) facts() want {
	facts := want{
		"status": string(o.Status), "ceiling": int(o.Ceiling), "best": int(o.Best), "possible": int(o.Possible), "documented": int(o.Documented),
		"scope": string(o.Scope), "partial": o.Partial, "products": len(o.Products), "yardstick": o.Release.Yardstick, "transport": o.Transport,
		"path": strings.TrimPrefix(o.Endpoint, o.server.Origin), "reason": "",
	}
	if o.Problem != nil {
		facts["reason"] = string(o.Problem.Reason)
	}
	return facts
}

func (o outcome) check(t *testing.T, expected want) {
	t.Helper()
	facts := o.facts()
	for _, key := range slices.Sorted(maps.Keys(expected)) {
		got, known := facts[key]
		text, _ := expected[key].(string)
		switch finding := o.Check(key); {
		case known:
		case key == "warns":
			got = map[bool]string{true: text, false: "no such warning"}[o.warns(text)]
		case key == "says":
			got = map[bool]string{true: text, false: "no such words"}[strings.Contains(strings.Join(strings.Fields(render(t, "table", o.Scorecard)), " "), text)]
		case key[0] == '#':
			got = len(o.calls(key[1:]))
		case strings.Contains(text, "/"):
			got = string(finding.Outcome) + "/" + string(finding.Reason)
		default:
			got = string(finding.Outcome)
		}
		if got != expected[key] {
			t.Errorf("%s = %v, want %v\n%s\n%s", key, got, expected[key], o.Verdict, o.Check(key).Detail)
		}
	}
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

func of(s *seller) trial { return trial{seller: s} }

func full(change func(*seller)) *seller { return fixtures.Full().With(change) }

// product returns the full seller with a change to its one product.
func product(field string, value any) *seller {
	return full(func(s *seller) { s.Products[0][field] = value })
}

// theAction returns the full seller with another entry in place of decrease_budget.
func theAction(entry object) *seller {
	return product("allowed_actions", []object{fixtures.Action("pause", "self_serve"), fixtures.Action("cancel", "self_serve"), entry})
}

func with(entry object, key string, value any) object {
	entry[key] = value
	return entry
}

// on makes a seller answer a JSON-RPC method or a tool in its own way. The answer
// returns false to leave the call to the seller.
func on(s *seller, name string, answer func(http.ResponseWriter, *call) bool) *seller {
	earlier := s.Intercept
	s.Intercept = func(w http.ResponseWriter, c *call) bool {
		return (name == "" || c.RPC == name || c.Tool == name) && answer(w, c) || earlier != nil && earlier(w, c)
	}
	return s
}

func result(value any) func(http.ResponseWriter, *call) bool {
	return func(w http.ResponseWriter, c *call) bool {
		fixtures.WriteJSON(w, http.StatusOK, c.Result(value))
		return true
	}
}

func payload(value object) func(http.ResponseWriter, *call) bool {
	return result(fixtures.Structured(value))
}

func status(code int, body string, header ...string) func(http.ResponseWriter, *call) bool {
	return func(w http.ResponseWriter, _ *call) bool {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
		return true
	}
}

// when applies an answer only to the calls that meet a condition.
func when(condition func(*call) bool, answer func(http.ResponseWriter, *call) bool) func(http.ResponseWriter, *call) bool {
	return func(w http.ResponseWriter, c *call) bool { return condition(c) && answer(w, c) }
}

func firstTime(c *call) bool { return c.Earlier == 0 }

func sends(argument string) func(*call) bool {
	return func(c *call) bool { return c.Arguments[argument] != nil }
}

func hang(_ http.ResponseWriter, c *call) bool {
	<-c.Context().Done()
	return true
}

func oneProduct() []object { return fixtures.Full().Products }
