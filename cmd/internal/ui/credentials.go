package ui

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/typed"
)

// The controls whose text is secret. None is ever filled in again.
const (
	tokenField           = "token"
	passwordField        = "password"
	clientSecretField    = "client_secret"
	governanceTokenField = "governance_token"
	certificateField     = "certificate"
)

const maxHeaders = 20

func headerNameField(i int) string  { return fmt.Sprintf("header_name.%d", i+1) }
func headerValueField(i int) string { return fmt.Sprintf("header_value.%d", i+1) }

// credentialsForm reads the credentials out of the access form. A secret that is left blank stays as it was.
type credentialsForm struct {
	request *http.Request
	seller  discovery.Listing // as the form has it; its Auth is filled in here
	before  auth.Spec         // without its secrets if they would now go elsewhere
	seed    string            // for new names
	typed   map[string]string // the secrets that were typed, by their names in the vault
}

func newCredentialsForm(r *http.Request, l *line, seller discovery.Listing) *credentialsForm {
	f := &credentialsForm{request: r, seller: seller, typed: map[string]string{}}
	f.seller.Auth = auth.Spec{OAuthTokenURL: seller.Auth.OAuthTokenURL}
	f.seed = l.ID + destinations(f.seller)
	if earlier := l.listingOf(l.Stored.Cells); destinations(earlier) == destinations(f.seller) {
		f.before = earlier.Auth
	}
	return f
}

func (f *credentialsForm) text(name string) string { return posted(f.request, name) }

func (f *credentialsForm) read() error {
	err := cmp.Or(f.readBasic(), f.readOAuth(), f.readHeaders(), f.readCertificate())
	spec := &f.seller.Auth
	token := tidyToken(f.text(tokenField))
	wantsSignIn := f.request.PostForm.Has("sign_in")
	spec.Login = wantsSignIn || f.before.Login && token == "" && spec.BasicUser == ""

	hasOther := spec.Login || spec.BasicUser != "" || spec.OAuthClientID != ""
	if token != "" && !wantsSignIn || !hasOther {
		spec.Token = f.secret("TOKEN", f.before.Token, token)
	}
	if !spec.Login && spec.OAuthClientID != "" && spec.OAuthSecret.IsZero() {
		return cmp.Or(err, wrong(clientSecretField, "enter the client secret, or empty the client id"))
	}
	return cmp.Or(err, f.readGovernanceToken())
}

// secret returns where a secret is said to be kept, or nowhere if there is none and was none.
func (f *credentialsForm) secret(what string, before auth.Secret, text string) auth.Secret {
	if text == "" {
		return before
	}
	secret := cmp.Or(before, ownSecret(what, f.seed))
	f.typed[secretName(f.seller, secret)] = text
	return secret
}

// tidyToken takes off what people paste around a token: quotes, and the start of its header.
func tidyToken(text string) string {
	for _, prefix := range []string{"authorization:", "bearer "} {
		text = typed.Unquote(text)
		if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
			text = text[len(prefix):]
		}
	}
	return typed.Unquote(text)
}

// pair reads a name and its secret, which people also paste whole, as "name:secret".
func (f *credentialsForm) pair(nameField, secretField string) (name, secret string) {
	name, pasted, _ := strings.Cut(f.text(nameField), ":")
	return strings.TrimSpace(name), cmp.Or(f.text(secretField), strings.TrimSpace(pasted))
}

func (f *credentialsForm) readBasic() error {
	user, password := f.pair(string(auth.BasicUser), passwordField)
	switch {
	case user == "" && password == "":
		return nil
	case user == "":
		return wrong(string(auth.BasicUser), "enter the user name that the password goes with")
	}
	f.seller.Auth.BasicUser = user
	f.seller.Auth.BasicPassword = f.secret("PASSWORD", f.before.BasicPassword, password)
	if f.seller.Auth.BasicPassword.IsZero() {
		return wrong(passwordField, "enter the password, or empty the user name")
	}
	return nil
}

func (f *credentialsForm) readOAuth() error {
	spec := &f.seller.Auth
	spec.OAuthClientID = typed.Unquote(f.text(string(auth.OAuthClientID)))
	spec.OAuthScope = strings.Join(strings.Fields(f.text(string(auth.OAuthScope))), " ")
	spec.OAuthAudience = f.text(string(auth.OAuthAudience))
	secret := typed.Unquote(f.text(clientSecretField))
	if spec.OAuthClientID != "" {
		spec.OAuthSecret = f.secret("CLIENT_SECRET", f.before.OAuthSecret, secret)
		return nil
	}
	// A sign-in registers a client of its own, and may still be given scopes.
	signsIn := f.request.PostForm.Has("sign_in") || f.before.Login
	hasSettings := spec.OAuthTokenURL+spec.OAuthScope+spec.OAuthAudience != ""
	if secret != "" || hasSettings && !signsIn {
		return wrong(string(auth.OAuthClientID), "enter the client id, or empty the rest of this part")
	}
	return nil
}

func (f *credentialsForm) readHeaders() error {
	for i := range maxHeaders {
		name, value := f.pair(headerNameField(i), headerValueField(i))
		switch {
		case name == "" && value == "":
			continue
		case !httpguts.ValidHeaderFieldName(name) || redact.LooksLikeKey(name):
			return wrong(headerNameField(i), "enter the header's name alone, such as X-API-Key")
		}
		header := f.header(name, typed.Unquote(value))
		if header.Value == "" && header.Secret.IsZero() {
			return wrong(headerValueField(i), "enter the header's value, or empty its name")
		}
		f.seller.Auth.Headers = append(f.seller.Auth.Headers, header)
	}
	return nil
}

// header takes a value for a secret, unless it only names a tenant or the like.
func (f *credentialsForm) header(name, value string) auth.Header {
	header := auth.Header{Name: name}
	sameName := func(earlier auth.Header) bool { return strings.EqualFold(earlier.Name, name) }
	if i := slices.IndexFunc(f.before.Headers, sameName); i >= 0 {
		header = f.before.Headers[i]
	}
	switch {
	case value == "" || value == header.Value:
		return header
	case redact.IsPlainName(name) && !strings.ContainsAny(value, ":;\n"):
		return auth.Header{Name: name, Value: value}
	}
	header.Secret = cmp.Or(header.Secret, ownSecret("HEADER", f.seed+strings.ToLower(name)))
	f.typed[secretName(f.seller, header.Secret)] = value
	return auth.Header{Name: name, Secret: header.Secret}
}

// readCertificate takes a certificate and its key, in one file or in two.
func (f *credentialsForm) readCertificate() error {
	spec := &f.seller.Auth
	spec.ClientCert = f.before.ClientCert
	spec.ClientKey = f.before.ClientKey
	pem := uploadedText(f.request, certificateField)
	if strings.TrimSpace(pem) == "" {
		return nil
	}
	if _, err := readCertificate(pem); err != nil {
		return wrong(certificateField, "choose the certificate together with its private key, as one or two "+
			"PEM files (they start -----BEGIN). The key must have no password")
	}
	spec.ClientCert = cmp.Or(spec.ClientCert, ownCertificate(f.seed))
	f.typed[certificateName(f.seller)] = pem
	return nil
}

// uploadedText joins the files of one control.
func uploadedText(r *http.Request, name string) string {
	if r.MultipartForm == nil {
		return ""
	}
	var text strings.Builder
	for _, header := range r.MultipartForm.File[name] {
		file, err := header.Open()
		if err != nil {
			continue // it is in memory, so it opens
		}
		_, _ = io.Copy(&text, file)
		_ = file.Close()
		text.WriteString("\n")
	}
	return text.String()
}

func (f *credentialsForm) readGovernanceToken() error {
	token := tidyToken(f.text(governanceTokenField))
	if token == "" {
		return nil
	}
	if f.seller.Governance == "" {
		return wrong(governanceColumn, "give the address of the governance agent that the token is for")
	}
	f.typed[governanceName(f.seller)] = token
	return nil
}

// field names the control that a mistake in the credentials as a whole is shown beside.
func (f *credentialsForm) field() string {
	spec := f.seller.Auth
	switch {
	case !spec.Token.IsZero():
		return tokenField
	case spec.BasicUser != "":
		return string(auth.BasicUser)
	case spec.OAuthClientID != "":
		return string(auth.OAuthClientID)
	case len(spec.Headers) > 0:
		return headerNameField(0)
	case spec.ClientCert != "":
		return certificateField
	}
	return urlColumn
}

// setCredentials puts a description of credentials in the place of a line's.
func setCredentials(cells discovery.Cells, spec auth.Spec) {
	written := discovery.CellsOf(discovery.PlanLine{Listing: discovery.Listing{Auth: spec}})
	for _, setting := range auth.Settings() {
		setCell(cells, string(setting), written[string(setting)])
	}
}
