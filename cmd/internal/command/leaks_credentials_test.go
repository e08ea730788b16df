package command_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"rungcheck/cmd/internal/command"
	"rungcheck/fixtures"
)

const issuedToken = marker + "Issued"

// visit is a browser whose person is signed in already.
func (l *leakTrial) visit(address string) error {
	request, err := http.NewRequestWithContext(l.t.Context(), http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// demanding returns the address of a leaky seller that lets in only the calls with a header.
func demanding(t *testing.T, name, value string) string {
	seller := leakySeller()
	leak := seller.Intercept
	seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		if c.Header.Get(name) != value {
			w.WriteHeader(http.StatusUnauthorized)
			return true
		}
		return leak(w, c)
	}
	return fixtures.Start(t, seller).URL
}

// behindIssuer returns the address of a leaky seller that lets in only an issuer's token.
func behindIssuer(t *testing.T, issuer *fixtures.Server) string {
	accepts := func(token string) bool { return token == issuedToken }
	return fixtures.Start(t, fixtures.Protect(leakySeller(), issuer.Origin, accepts)).URL
}

// wantingCertificate returns the address of a leaky seller that wants a client certificate.
// Its own, which is written to cert.pem and key.pem, will do.
func (l *leakTrial) wantingCertificate() string {
	server := httptest.NewUnstartedServer(fixtures.Start(l.t, leakySeller()))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	l.t.Cleanup(server.Close)
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		l.t.Fatal(err)
	}
	l.input("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	l.input("key.pem", marker+"Key\n"+string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return server.URL + "/mcp"
}

func TestEveryWayInWorksByFlagsAndByColumnsAndLeaksNothing(t *testing.T) {
	trial := newLeakTrial(t)
	trial.env["KEY"] = marker + "Key"
	trial.env["SECRET"] = marker + "ClientSecret"
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("buyer:"+trial.env["PASSWORD"]))
	forPrograms := fixtures.Issuer{Token: issuedToken, Secret: trial.env["SECRET"]}.Start(t)
	forPeople := fixtures.Issuer{Token: issuedToken}.Start(t)

	for name, way := range map[string]struct {
		address  string
		settings string // as column=value
	}{
		"token":  {demanding(t, "Authorization", "Bearer "+trial.env["KEY"]), "token_env=KEY"},
		"basic":  {demanding(t, "Authorization", basic), "basic_user=buyer basic_password_env=PASSWORD"},
		"header": {demanding(t, "X-Partner", trial.env["PARTNER"]), "header=X-Partner:env:PARTNER"},
		"client": {
			behindIssuer(t, forPrograms), "oauth_client_id=buyer oauth_secret_env=SECRET oauth_audience=sales-api",
		},
		"certificate":  {trial.wantingCertificate(), "client_cert=$IN/cert.pem client_key=$IN/key.pem"},
		"login":        {behindIssuer(t, forPeople), "login=true"},
		"client-login": {behindIssuer(t, forPrograms), "login=true oauth_client_id=buyer oauth_secret_env=SECRET"},
	} {
		flags := ""
		headings := "url"
		cells := way.address
		for setting := range strings.FieldsSeq(way.settings) {
			column, value, _ := strings.Cut(setting, "=")
			flags += " --" + strings.ReplaceAll(column, "_", "-") + "=" + value
			headings += "," + column
			cells += "," + value
		}
		trial.input("list.csv", headings+"\n"+cells+"\n")
		const probe = "probe --allow-private --ca-file $IN/cert.pem --min-rung 4 --verbose "
		for line, wantIn := range map[string]bool{
			probe + way.address: false,
			probe + way.address + flags + " --evidence " + name + ".har --exhibit " + name + ".zip": true,
			probe + "--list $IN/list.csv --evidence " + name + "-listed.har":                        true,
		} {
			if screen, code := trial.try(line); (code == 0) != wantIn {
				t.Errorf("%s: exit %d:\n%s", line, code, screen)
			}
		}
	}
	for _, c := range forPrograms.Calls() {
		form, _ := url.ParseQuery(string(c.Body))
		if form.Get("grant_type") == "client_credentials" && form.Get("audience") != "sales-api" {
			t.Errorf("a token was asked for without the audience: %s", c.Body)
		}
	}
}

func TestTheGovernanceAgentHasASignInOfItsOwn(t *testing.T) {
	trial := newLeakTrial(t)
	issuer := fixtures.Issuer{Token: issuedToken}.Start(t)
	accepts := func(token string) bool { return token == issuedToken }
	governor := fixtures.Start(t, fixtures.Protect(fixtures.Governor(30), issuer.Origin, accepts))
	seller := fixtures.Start(t, fixtures.Full())
	screen := trial.run("probe " + seller.URL + " --allow-private --evidence s.har --governance-login " +
		"--governance " + governor.URL)
	if !strings.Contains(screen, "Rung 5") || !strings.Contains(screen, issuer.Origin+"/authorize?") {
		t.Errorf("the page was not printed, or the governance agent was not read:\n%s", screen)
	}
	for _, c := range seller.Calls() {
		if c.Header.Get("Authorization") != "" {
			t.Error("the seller was sent the governance agent's token")
		}
	}
}

func TestWorkThatNobodyWatchesRefusesASignIn(t *testing.T) {
	trial := newLeakTrial(t)
	issuer := fixtures.Issuer{Token: issuedToken}.Start(t)
	trial.input("list.csv", "url,login\n"+behindIssuer(t, issuer)+",yes\n")
	for _, line := range []string{
		"sweep $IN/list.csv --allow-private --out sweep",
		"sweep $IN/list.csv --allow-private --out sweep --governance $GOVERNANCE --governance-login",
		"mcp --allow-private --sellers $IN/list.csv",
	} {
		screen, code := trial.try(line)
		if code != command.ExitUsage || !strings.Contains(screen, "login needs a person at a browser") {
			t.Errorf("%s: exit %d: %s", line, code, screen)
		}
	}
	if len(issuer.Calls()) > 0 {
		t.Error("the issuer was called")
	}
}

func TestSeveralSellersEachHaveASignInButShareNoClient(t *testing.T) {
	trial := newLeakTrial(t)
	issuer := fixtures.Issuer{Token: issuedToken}.Start(t)
	both := "probe --allow-private --min-rung 4 --login " + behindIssuer(t, issuer) + " " + behindIssuer(t, issuer)
	if screen, code := trial.try(both); code != 0 || strings.Count(screen, "/authorize?") != 2 {
		t.Errorf("exit %d:\n%s", code, screen)
	}
	trial.input("list.csv", "url\n$SELLER\n")
	for line, want := range map[string]string{
		both + " --oauth-client-id buyer":         "for one seller only",
		"probe --login --list $IN/list.csv":       "in the column login",
		"probe $SELLER --login --token-env TOKEN": "not several",
	} {
		if screen, code := trial.try(line); code != command.ExitUsage || !strings.Contains(screen, want) {
			t.Errorf("%s: exit %d: %s", line, code, screen)
		}
	}
}
