package ui_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"rungcheck/fixtures"
)

const scored = "Rung 4 (Post-hoc) is the highest"

// wantNoSecret looks for the token in the folder, and in every page and file, which send checks.
func (s *site) wantNoSecret() {
	s.t.Helper()
	for _, line := range s.linePaths() {
		s.post(line+"/exhibits", nil)
		for _, page := range slices.Concat(linePages, []string{"/files/evidence.har", "/files/answers.yaml"}) {
			s.get(line + page)
		}
	}
	for _, page := range []string{"/", "/files/plan.json", "/files/plan.xlsx", "/files/sync-plans.json"} {
		s.get(page)
	}
	if strings.Contains(s.saved(), token) {
		s.t.Errorf("the folder holds the token:\n%s", readFile(s.t, filepath.Join(s.folder, "plan.json")))
	}
}

func hasBearer(call *fixtures.Call) bool { return call.Header.Get("Authorization") == "Bearer "+token }

func TestEachKindOfCredentialsIsAskedForAndNeverSaved(t *testing.T) {
	issuer := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			_, secret, _ := call.BasicAuth()
			granted := fixtures.Object{"access_token": "wrong", "token_type": "Bearer"}
			body := string(call.Body)
			if strings.Contains(secret+body, token) && strings.Contains(body, "audience=ads") {
				granted["access_token"] = token
			}
			fixtures.WriteJSON(w, http.StatusOK, granted)
			return true
		}
	}))
	hasPassword := func(call *fixtures.Call) bool {
		_, password, _ := call.BasicAuth()
		return password == token
	}
	hasKey := func(call *fixtures.Call) bool { return call.Header.Get("X-Key") == token }
	for part, test := range map[string]struct {
		seller *fixtures.Seller
		typed  []string
	}{
		"token":  {guarded("Bearer", hasBearer), []string{"token", ` "bearer ` + token + `" `}},
		"basic":  {guarded("Basic", hasPassword), []string{"basic_user", "me:" + token}},
		"header": {guarded("ApiKey", hasKey), []string{"header_name.1", "X-Key: " + token}},
		"oauth": {guarded("OAuth", hasBearer), []string{
			"oauth_client_id", "me", "client_secret", token, "oauth_token_url", issuer.Origin, "oauth_audience", "ads",
		}},
	} {
		s := serve(t)
		refused := s.add("sellers", fixtures.Start(t, test.seller).URL).says("could not be scored")
		opened := regexp.MustCompile(`id="part\.([a-z-]+)" open`).FindAllStringSubmatch(refused.body, -1)
		if len(opened) != 1 || opened[0][1] != part {
			t.Errorf("for %s, the page opens %v", part, opened)
		}
		line := s.edit(refused.path+"/access", test.typed...).says(scored).path
		s.edit(line+"/access", "brand", "acme.example").says(scored)
		s.wantNoSecret()

		s.restart()
		wantPlain(t, s.settle(s.post(line+"/check", nil)).says("credentials are not at hand", scored))
	}
}

func TestASecretIsNotSentToANewAddress(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, locked(fixtures.Full())).URL).path
	s.edit(line+"/access", "token", token).says(scored)
	other := fixtures.Start(t, locked(fixtures.Full()))
	s.edit(line+"/access", "url", other.URL).says("could not be scored")

	// Every variable holds the token.
	sheet := "name,url,token_env,header\nA,@/a,HOME_TOKEN,\nB,@/b,,X-Key: env:HOME_KEY\n"
	s.open(strings.ReplaceAll(sheet, "@", other.URL)).says("reads no credentials")
	s.edit(line+"/access", "header_name.1", "X-Tenant", "header_value.1", "env:HOME_TOKEN")
	for _, call := range other.Calls() {
		if hasBearer(call) || call.Header.Get("X-Key")+call.Header.Get("X-Tenant") == token {
			t.Fatalf("the token went to %s", call.URL)
		}
	}
}

func TestAKeyInAnAddressIsACredential(t *testing.T) {
	s := serve(t)
	seller := guarded("Bearer", func(call *fixtures.Call) bool { return call.URL.Query().Get("key") == token })
	address := fixtures.Start(t, seller).URL + "?key=" + token
	line := s.add("sellers", address).says(scored).path
	s.edit(line+"/call", "question.1.answer", "Use "+address)
	s.edit(line+"/access", "brand", "acme.example").says(scored)
	s.wantNoSecret()

	s.restart()
	s.settle(s.post(line+"/check", nil)).says("paste the whole address again")
	s.edit(line+"/access", "url", address).says(scored).omits("could not be checked")
	s.get(line + "/call").says("Use http")
}

func TestATokenPastedBesideAnAddressIsNeitherShownNorSaved(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, fixtures.Full()).URL
	for _, pasted := range []string{
		"U,T", "U;T", "U\tT", "U Bearer T", "T,U", "U\nT", "url,token\nU,T", `"U","T"`, "U T.T.T", "U Authorization:T",
	} {
		pasted = strings.NewReplacer("U", address, "T", token).Replace(pasted)
		s.add("sellers", pasted)
		s.open(pasted)
	}
	s.wantNoSecret()
}

func TestAMistakeInAccessIsPinnedOnItsControl(t *testing.T) {
	s := serve(t)
	access := s.add("sellers", fixtures.Start(t, fixtures.Full()).URL).path + "/access"
	for _, test := range []struct{ field, text, beside, says string }{
		{"url", "", "url", "URL"},
		{"brand", "Acme Inc", "brand", "must be a domain"},
		{"account", "1.23457E+11", "account", "changed by a spreadsheet"},
		{"basic_user", "me", "password", "Enter the password"},
		{"header_value.1", token, "header_name.1", "name alone"},
		{"oauth_client_id", "me", "client_secret", "Enter the client secret"},
		{"governance_token", token, "governance", "that the token is for"},
		{"wait", "0", "wait", "number of seconds"},
	} {
		s.submit(access, with(s.get(access).form(), test.field, test.text)).refuses(test.beside, test.says)
	}
}

func TestTheKeychainIsUsedOnlyWhenAsked(t *testing.T) {
	keyring.MockInitWithError(errors.New("org.freedesktop.secrets was not provided"))
	s := serve(t)
	line := s.add("sellers", fixtures.Start(t, locked(fixtures.Full())).URL).path
	s.edit(line+"/access", "token", token, "keychain", "yes").
		want(http.StatusUnprocessableEntity, "no keychain", "Untick this").omits("freedesktop")

	keyring.MockInit()
	wantKept := func(count int) {
		t.Helper()
		if names, _ := keyring.ListUsers("rungcheck"); len(names) != count {
			t.Fatalf("the keychain has %q", names)
		}
	}
	s.edit(line+"/access", "token", token).says(scored)
	wantKept(0)
	s.edit(line+"/access", "keychain", "yes").says(scored)
	wantKept(1)
	s.restart()
	s.settle(s.post("/check", nil)).omits("could not be checked")
	s.wantNoSecret()

	s.edit(line+"/access", "forget", "yes")
	wantKept(0)
	s.settle(s.post(line+"/check", nil)).says("could not be scored")
}

func signInSeller(t *testing.T) string {
	t.Helper()
	issuer := fixtures.Issuer{Token: token}.Start(t)
	accepts := func(given string) bool { return given == token }
	return fixtures.Start(t, fixtures.Protect(fixtures.Full(), issuer.Origin, accepts)).URL
}

func TestSigningIn(t *testing.T) {
	s := serve(t)
	line := s.add("sellers", signInSeller(t)).says("press Sign in").path
	waiting := s.post(line+"/access", with(s.get(line+"/access").form(), "sign_in", "yes"))
	link := regexp.MustCompile(`id="sign-in-page" href="([^"]+)"`)
	waiting = s.await(waiting, func(p page) bool { return link.MatchString(p.body) })
	response, err := http.Get(html.UnescapeString(link.FindStringSubmatch(waiting.body)[1]))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	s.settle(waiting).says(scored)
	s.settle(s.post(line+"/check", nil)).says(scored).omits("could not be checked")
	s.wantNoSecret()
}

func TestAClientCertificateIsHeldInMemory(t *testing.T) {
	server := httptest.NewUnstartedServer(fixtures.Start(t, fixtures.Full()))
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	private, _ := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	key := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))

	s := serveFolder(t, t.TempDir(), "--ca-file", writeFile(t, filepath.Join(t.TempDir(), "ca.pem"), certificate))
	refused := s.add("sellers", server.URL+"/mcp").says("A client certificate The seller asks for this")
	wantPlain(t, refused)
	form := refused.form()
	s.upload(refused.path+"/access", form, "certificate", certificate).
		want(http.StatusUnprocessableEntity, "together with its private key")
	s.upload(refused.path+"/access", form, "certificate", key, certificate).says(scored)
	if strings.Contains(s.saved(), strings.Split(key, "\n")[1]) {
		t.Error("the folder holds the key")
	}
}
