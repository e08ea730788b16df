package ui_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
)

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", "sales.example:0", "7864"} {
		var stderr bytes.Buffer
		code := run(t.Context(), io.Discard, &stderr, "ui", "--no-open", "--addr", address)
		if code != 2 || !strings.Contains(stderr.String(), "this computer only") {
			t.Errorf("%s: exit %d, %q", address, code, &stderr)
		}
	}
}

func TestOtherSitesCannotDriveIt(t *testing.T) {
	v, seller := visit(t), fixtures.Start(t, fixtures.Full())
	for _, header := range [][]string{
		{"Host", "rebound.example"}, {"Host", "127.0.0.1.rebound.example:80"},
		{"Origin", "https://other.example"}, {"Origin", "null"}, {"Origin", seller.Origin},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		v.post("/runs", fields("sellers", seller.URL), header...).want(http.StatusForbidden)
		v.send(http.MethodGet, "/", nil, header...).want(http.StatusForbidden)
	}
	if len(seller.Calls()) > 0 {
		t.Error("the seller was probed")
	}
	v.post("/runs", fields("sellers", seller.URL), "Origin", v.origin, "Sec-Fetch-Site",
		"same-origin").want(http.StatusOK)
	v.send(http.MethodGet, "/", nil, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").want(http.StatusOK)
}

func TestEveryPageOfEveryDemo(t *testing.T) {
	v := visit(t)
	inline := regexp.MustCompile(`<style|<script>|\s(style|on[a-z]+)="`)
	flag := regexp.MustCompile(`[ (]--[a-z]+`)
	for _, demo := range fixtures.Demos {
		first := v.check(fields("demo", demo.Name)).want(http.StatusOK)
		seller := strings.TrimSuffix(first.path, "/again")
		for _, path := range []string{first.path, seller, seller + "/call", seller + "/files", seller + "/again"} {
			p := v.get(path).want(http.StatusOK)
			policy := p.header.Get("Content-Security-Policy")
			strict := strings.HasPrefix(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe")
			if !strict || p.header.Get("Cache-Control") != "no-store" {
				t.Errorf("%s: headers %v", p.path, p.header)
			}
			found := inline.FindString(p.body) + flag.FindString(p.body)
			if found != "" {
				t.Errorf("%s, %s has %q", demo.Name, p.path, found)
			}
		}
	}
	v.check(fields("demo", "locked", "unlock", "yes")).want(http.StatusOK, "Rung 4 (Post-hoc) is the highest")
}

func TestAMistakeKeepsTheFormButNoSecret(t *testing.T) {
	v, one, two := visit(t), fixtures.Start(t, fixtures.Full()), fixtures.Start(t, fixtures.Full())
	for _, test := range []struct {
		form        url.Values
		field, says string
	}{
		{fields("sellers", " "), "sellers", "Paste the address"},
		{fields("sellers", one.URL+"\nnot an address"), "sellers", "Line 2"},
		{fields("sellers", strings.Replace(one.URL, "//", "//me:"+token+"@", 1)), "sellers",
			"enter it under Credentials"},
		{fields("sellers", strings.Replace(one.URL, "//", "//me:"+token+"/x@", 1)), "sellers", "Line 1"},
		{fields("sellers", one.URL+"?key=REDACTED-cfa6a932"), "sellers", "paste the whole address again"},
		{fields("sellers", "url,token_env\n"+one.URL+",SELLER_TOKEN"), "sellers", "reads no token variables"},
		{fields("sellers", one.URL+"\n"+two.URL, "token", token), "token", "one seller only"},
		{fields("sellers", one.URL+"?key="+token, "budget", "lots"), "budget", "is not a number"},
		{fields("sellers", one.URL, "token", token, "brand", "Acme Inc"), "brand", "must be a domain"},
		{fields("sellers", one.URL, "username", "me:"+token), "password", "is missing"},
		{fields("sellers", one.URL, "governance_token", token), "governance", "that the token is for"},
		{fields("sellers", one.URL+"\n"+two.URL, "account", "acct_1"), "account", "one seller only"},
		{fields("sellers", one.URL, "governance", two.URL+" Bearer "+token), "governance", "only the address"},
		{fields("sellers", one.URL, "timeout", "0"), "timeout", "number of seconds"},
	} {
		form := v.check(with(test.form, "brief", "Sport & <news>")).want(http.StatusUnprocessableEntity,
			test.says).form()
		if form.Get("invalid") != test.field || form.Get("brief") != "Sport & <news>" {
			t.Errorf("%v: refilled as %v", test.form, form)
		}
	}
	if len(one.Calls())+len(two.Calls()) > 0 {
		t.Error("a seller was probed")
	}
}

func TestAFailedProbeSaysWhatToDo(t *testing.T) {
	v := visit(t)
	for scheme, advice := range map[string]string{
		"Bearer": "enter it under Credentials",
		"Basic":  "user name and password under Credentials",
		"Signed": "as a header, under Credentials",
	} {
		seller := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
				refusal := fixtures.Object{"error": "no such token: " + call.Header.Get("Authorization")}
				w.Header().Set("WWW-Authenticate", scheme)
				fixtures.WriteJSON(w, http.StatusUnauthorized, refusal)
				return true
			}
		}))
		anonymous := v.check(fields("sellers", seller.URL)).want(http.StatusOK, "could not be scored", advice)
		v.get(strings.TrimSuffix(anonymous.path, "/again")).want(http.StatusOK, advice)

		failed := v.check(fields("sellers", seller.URL+"?key="+token, "token", token, "budget", "50000", "brand",
			"acme.example")).
			want(http.StatusOK, "could not be scored", "Check that they are current", "enter yours again")
		form := failed.form()
		if form.Get("sellers") != seller.URL+"?key=REDACTED-cfa6a932" ||
			form.Get("budget") != "50,000" || form.Get("brand") != "acme.example" {
			t.Errorf("refilled as %v", form)
		}
	}
}

func TestComparisonStopsAndKeepsWhatIsDone(t *testing.T) {
	v, quick := visit(t), fixtures.Start(t, fixtures.Full())
	slow := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(_ http.ResponseWriter, call *fixtures.Call) bool { <-call.Context().Done(); return true }
	}))
	path := v.post("/runs", fields("sellers", quick.URL+"\r\n\r\n"+slow.URL)).want(http.StatusOK,
		"Checking 2 sellers").path
	for !strings.Contains(v.get(path+"/progress").want(http.StatusOK, `"done":false`).body, `"Scored"`) {
		time.Sleep(10 * time.Millisecond)
	}
	v.post(path+"/stop", nil).want(http.StatusOK, "Harbourlight Media ranks first", slow.URL+": Stopped")
	v.get(path+"/files/comparison.pdf").want(http.StatusOK, "%PDF-")
	v.get(path+"/files/comparison.csv").want(http.StatusOK, quick.URL)
	v.get(path + "/sellers/2").want(http.StatusNotFound)
}

func TestLimits(t *testing.T) {
	v := visit(t)
	var many strings.Builder
	for i := range 26 {
		fmt.Fprintf(&many, "%s/%d\n", v.origin, i)
	}
	v.check(fields("sellers", many.String())).want(http.StatusUnprocessableEntity, "from 1 to 25 sellers")
	v.upload("/open", make([]string, 26)...).want(http.StatusUnprocessableEntity, "up to 25 files")

	first := v.check(fields("demo", "rung-2")).path
	v.answer(first, "question.1.answer", "Outlives its run")
	for range 30 {
		v.check(fields("demo", "rung-1"))
	}
	v.get(first).want(http.StatusNotFound, "check the same seller again")
	v.get(v.check(fields("demo", "rung-2")).path+"/call").want(http.StatusOK, "Outlives its run")
}

// The visitor fails on any page that holds the token.
func TestATokenPastedBesideAnAddressIsNotSentBack(t *testing.T) {
	v, address := visit(t), fixtures.Start(t, fixtures.Full()).URL
	for _, pasted := range []string{
		"U,T", "U;T", "U\tT", "U Bearer T", "T,U", "U\nT", "url,token\nU,T", `"U","T"`, "U T.T.T", "U Authorization:T",
	} {
		pasted = strings.NewReplacer("U", address, "T", token).Replace(pasted)
		v.check(fields("sellers", pasted))
		kept := v.check(fields("sellers", pasted, "budget",
			"lots")).want(http.StatusUnprocessableEntity).form().Get("sellers")
		if !strings.Contains(kept, address) {
			t.Errorf("%q is kept as %q", pasted, kept)
		}
	}
	const bare = "Sales.example\nsales.example/mcp\n127.0.0.1:1"
	kept := v.check(fields("sellers", bare, "budget", "lots")).form().Get("sellers")
	if !strings.EqualFold(kept, bare) {
		t.Errorf("bare addresses are kept as %q", kept)
	}
}

// publisher serves a site that names agents at its own origin.
func publisher(t *testing.T, agents int) string {
	t.Helper()
	return fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			switch {
			case strings.HasPrefix(c.URL.Path, "/sales/"):
				c.URL.Path = "/mcp"
				return false
			case c.URL.Path == "/.well-known/adagents.json":
				var named []fixtures.Object
				for i := range agents {
					named = append(named, fixtures.Object{"url": fmt.Sprintf("http://%s/sales/%d", c.Host, i),
						"authorization_type": "property_tags"})
				}
				fixtures.WriteJSON(w, http.StatusOK, fixtures.Object{"authorized_agents": named})
			default:
				http.NotFound(w, c.Request)
			}
			return true
		}
	})).Origin
}

func TestAPublisherStandsForItsAgents(t *testing.T) {
	v, site := visit(t), publisher(t, 1)
	v.check(fields("sellers", site)).want(http.StatusOK, "names 1 sales agent", "Rung 4 (Post-hoc) is the highest",
		site+"/sales/0")
	v.check(fields("sellers", site+"\n"+site+"/sales/0")).want(http.StatusOK, "1 seller compared", "listed already")
	v.check(fields("sellers", publisher(t, 27))).want(http.StatusOK, "25 sellers share first place",
		"no room for 2 more agents")
}

// exhibits returns a true exhibit of a rung-2 seller, and one whose documents say rung 5.
func exhibits(t *testing.T) (honest, forged string) {
	t.Helper()
	result, err := vet.Typed(probe.Request{URL: fixtures.Start(t, openSeller()).URL},
		evidence.Options{}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	write := func() string {
		var out strings.Builder
		_, err := exhibit.Write(&out, result.Result, report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	honest = write()
	result.Card.Ceiling, result.Card.Verdict = 5, "Rung 5 is the highest."
	return honest, write()
}

func TestAnExhibitIsVerifiedAsItOpens(t *testing.T) {
	v := visit(t)
	honest, forged := exhibits(t)
	v.upload("/open", honest).want(http.StatusOK, "Verified: the exhibit is intact")
	seller := v.upload("/open", forged).want(http.StatusOK, "NOT VERIFIED", "does not follow from its evidence",
		"Rung 5 (Unattended)", "Rung 2 (Propose)").path
	v.get(seller+"/files").want(http.StatusOK, "NOT VERIFIED")
	v.upload("/open", honest, forged).want(http.StatusOK, "2 sellers compared", "NOT VERIFIED")
	v.upload("/open", honest+honest).want(http.StatusUnprocessableEntity, "NOT VERIFIED", "has more than its members")
}
