package ui

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"rungcheck/cmd/internal/demo"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

// accessPart is a part of the access form that folds away.
type accessPart string

const (
	tokenPart       accessPart = "token"
	basicPart       accessPart = "basic"
	headerPart      accessPart = "header"
	oauthPart       accessPart = "oauth"
	signInPart      accessPart = "sign-in"
	certificatePart accessPart = "certificate"
	buyerPart       accessPart = "buyer"
	governancePart  accessPart = "governance"
	patiencePart    accessPart = "patience"
)

// accessPage is the form that says where a seller is, and how it knows the buyer.
type accessPage struct {
	*line
	seller discovery.Listing
	asked  []accessPart
	held   lookup
}

func (s *Server) accessPageOf(l *line) accessPage {
	return accessPage{line: l, seller: l.listingOf(l.Stored.Cells), asked: l.askedFor(), held: s.vault.Get}
}

func (s *Server) showAccess(w http.ResponseWriter, r *http.Request, l *line) error {
	return show(w, r, "access", l.frame("Access", "/access"), s.accessPageOf(l))
}

func (l *line) wantsCredentials() bool { return l.Status() == rungs.AuthRequired }

// askedFor lists the parts of the form that can put right what the last check ran into.
func (l *line) askedFor() []accessPart {
	if l.Card == nil || l.Card.Problem == nil {
		return nil
	}
	switch l.Card.Problem.Reason {
	case evidence.FaultCredentials:
		return l.credentialsAskedFor()
	case evidence.FaultOAuth, evidence.FaultTokenAddress:
		return []accessPart{oauthPart}
	case evidence.FaultCertificate:
		return []accessPart{certificatePart}
	case evidence.FaultAccount, evidence.FaultSeveral:
		return []accessPart{buyerPart}
	case evidence.FaultTimeout, evidence.FaultRateLimit:
		return []accessPart{patiencePart}
	}
	return nil
}

func (l *line) credentialsAskedFor() []accessPart {
	record, err := l.record()
	if err != nil {
		return []accessPart{tokenPart}
	}
	switch record.SignIn {
	case evidence.SignInOpen:
		return []accessPart{signInPart, tokenPart}
	case evidence.SignInByClient:
		return []accessPart{signInPart, oauthPart, tokenPart}
	}
	seen := observe.Observe(record)
	fault := cmp.Or(seen.Fault, seen.Catalogue.Fault, seen.Tools.Fault, &evidence.Fault{})
	return []accessPart{partForScheme(cmp.Or(fault.Scheme, seen.Scheme))}
}

func partForScheme(scheme string) accessPart {
	lower := strings.ToLower(scheme)
	switch {
	case lower == "", lower == "bearer", scheme == evidence.SchemeSignature, scheme == evidence.SchemeSignInPage:
		return tokenPart
	case evidence.IsComputedScheme(scheme):
		return tokenPart
	case lower == "basic":
		return basicPart
	case strings.HasPrefix(lower, "oauth"):
		return oauthPart
	}
	return headerPart
}

// Asked reports whether the seller asked for what a part holds.
func (p accessPage) Asked(part accessPart) bool { return slices.Contains(p.asked, part) }

// Opens reports whether a part is asked for, or in use.
func (p accessPage) Opens(part accessPart) bool {
	spec := p.seller.Auth
	inUse := map[accessPart]bool{
		tokenPart:       !spec.Token.IsZero(),
		basicPart:       spec.BasicUser != "",
		headerPart:      len(spec.Headers) > 0,
		oauthPart:       spec.OAuthClientID+spec.OAuthTokenURL+spec.OAuthScope+spec.OAuthAudience != "",
		signInPart:      spec.Login,
		certificatePart: spec.ClientCert != "",
		buyerPart:       p.Dealing() != "",
		governancePart:  p.Stored.Cells[governanceColumn] != "",
	}
	return p.Asked(part) || inUse[part]
}

// Revision is that of what the form replaces.
func (p accessPage) Revision() string { return accessRevision(&p.Stored) }

// HasCredentials reports whether there are any to forget.
func (p accessPage) HasCredentials() bool {
	return hasCredentials(p.seller.Auth) || p.Stored.Keychain
}

// LacksKey reports whether the address had a key in it that is no longer at hand.
func (p accessPage) LacksKey() bool {
	return strings.Contains(p.held.withKey(p.Address()), redact.Redacted) && !p.Stored.Keychain
}

// InventedToken is the token of the invented seller that wants one, if this is that seller.
func (p accessPage) InventedToken() string {
	isThis := func(invented demo.Seller) bool { return invented.Address() == p.Address() }
	if slices.ContainsFunc(demo.Sellers(), isThis) && (p.wantsCredentials() || p.HasCredentials()) {
		return demo.Token
	}
	return ""
}

// Cell describes the control for one of the line's cells.
func (l *line) Cell(column, label, hint string) control {
	return control{Name: column, Label: label, Hint: hint, Value: l.Stored.Cells[column]}
}

// Secret describes a secret's control. Its hint says whether it may be left blank.
func (p accessPage) Secret(field, label string) control {
	spec := p.seller.Auth
	names := map[string]string{
		tokenField:           secretName(p.seller, spec.Token),
		passwordField:        secretName(p.seller, spec.BasicPassword),
		clientSecretField:    secretName(p.seller, spec.OAuthSecret),
		certificateField:     certificateName(p.seller),
		governanceTokenField: governanceName(p.seller),
	}
	return control{Name: field, Label: label, Secret: true, Hint: p.whereHeld(names[field])}
}

func (p accessPage) whereHeld(name string) string {
	switch {
	case p.Stored.Keychain && slices.Contains(secretNames(p.seller), name):
		return "Leave this blank to go on with what your keychain holds."
	case p.held(name) != "":
		return "Held until rungcheck stops. Leave this blank to go on with it."
	}
	return ""
}

// Headers returns a name and a value for each header, and a blank pair.
func (p accessPage) Headers() (controls []control) {
	for i, header := range append(slices.Clone(p.seller.Auth.Headers), auth.Header{}) {
		name := control{Name: headerNameField(i), Label: "Header name", Value: header.Name}
		name.Example = "such as X-API-Key"
		value := control{Name: headerValueField(i), Label: "Header value", Value: header.Value}
		value.Secret = header.Value == ""
		if !header.Secret.IsZero() {
			value.Hint = p.whereHeld(secretName(p.seller, header.Secret))
		}
		controls = append(controls, name, value)
	}
	return controls
}
