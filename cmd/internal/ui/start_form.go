package ui

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/typed"
	"rungcheck/wording"
)

// The start form's controls. Secret ones are never kept, and never refilled.
var (
	secretFields  = []string{"token", "password", "header_value", "oauth_secret", "governance_token"}
	addressFields = []string{"sellers", "governance", "oauth_url"}
	plainFields   = []string{
		"budget", "brief", "products", "brand", "operator", "account", "timeout",
		"username", "header_name", "oauth_id", "oauth_scope", "sheet",
	}
)

const maxWaitSeconds = 3600

// startForm is the first page's form, as it was sent.
type startForm url.Values

func (f startForm) get(name string) string { return strings.TrimSpace(url.Values(f).Get(name)) }

// jobs returns one job for each seller.
func (f startForm) jobs(base probe.Request) ([]vet.Job, *mistake) {
	refused := f.checkAddresses()
	if refused != nil {
		return nil, refused
	}
	listings, refused := readSellers(f.get("sellers"))
	if refused != nil {
		return nil, refused
	}
	credentials, refused := f.credentials()
	if refused != nil {
		return nil, refused
	}
	refused = f.checkShareable(credentials, listings)
	if refused != nil {
		return nil, refused
	}
	defaults, refused := f.defaults(base)
	if refused != nil {
		return nil, refused
	}

	var jobs []vet.Job
	for _, listing := range listings {
		listing.Account = cmp.Or(listing.Account, f.get("account"))
		job, err := defaults.Job(roster.Row{Listing: listing})
		if err != nil {
			return nil, mistakeIn("sellers", vet.Problem{Listing: listing, Err: err})
		}
		job.Request.Credentials = withHeaders(credentials, job.Request.Credentials.Header)
		job.PrivateBudget = true
		err = job.Check()
		if err != nil {
			return nil, mistakeIn(f.credentialsField(), err)
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func (f startForm) checkAddresses() *mistake {
	for _, name := range addressFields {
		if strings.Contains(f.get(name), redact.Redacted) {
			return wrong(name, "part of this address may be a key, so it was not kept and reads REDACTED; "+
				"paste the whole address again")
		}
		if name != "sellers" && strings.ContainsFunc(f.get(name), isSeparator) {
			return wrong(name, "give only the address here, with nothing after it")
		}
	}
	return nil
}

// readSellers reads pasted addresses, or rows pasted from a spreadsheet.
func readSellers(text string) ([]discovery.Listing, *mistake) {
	const example = "such as https://sales.example/mcp"
	if text == "" {
		return nil, wrong("sellers", "paste the address of a seller's agent, %s, or try a demo seller", example)
	}
	read, err := discovery.Read(strings.NewReader(text))
	switch {
	case err != nil:
		return nil, wrong("sellers", "put each seller's address on a line of its own, %s", example)
	case len(read.Problems) > 0:
		return nil, mistakeIn("sellers", read.Problems[0])
	case len(read.Sellers) == 0 || len(read.Sellers) > maxSellers:
		return nil, wrong("sellers", "the page compares from 1 to %d sellers, and this names %d; "+
			"for more, use the command line", maxSellers, len(read.Sellers))
	case slices.ContainsFunc(read.Sellers, namesLocalData):
		return nil, wrong("sellers", "the page reads no token variables or answers files from a list; "+
			"paste only the addresses, and put a token under Credentials")
	}
	return read.Sellers, nil
}

// namesLocalData reports whether a row would have the page read a file or a variable on this computer.
func namesLocalData(listing discovery.Listing) bool {
	return len(listing.Auth.Secrets()) > 0 || listing.Auth.ClientCert != "" || listing.Answers != ""
}

// checkShareable refuses what belongs to one seller, if it would go to several.
func (f startForm) checkShareable(credentials probe.Credentials, listings []discovery.Listing) *mistake {
	request := probe.Request{Credentials: credentials, Account: f.get("account")}
	personal := roster.Unshareable(request, evidence.Options{}, listings)
	if personal == "" {
		return nil
	}
	field := f.credentialsField()
	if personal == roster.PersonalAccount {
		field = "account"
	}
	return mistakeIn(field, wording.Errorf("%s; check that seller alone, or leave this empty", personal.Rule()))
}

// defaults returns what all the sellers' jobs start from.
func (f startForm) defaults(request probe.Request) (roster.Defaults, *mistake) {
	options, refused := buy{Budget: f.get("budget"), Products: f.get("products")}.over(evidence.Options{})
	if refused != nil {
		return roster.Defaults{}, refused
	}
	if f.get("timeout") != "" {
		seconds, err := typed.Count(f.get("timeout"))
		if err != nil || seconds < 1 || seconds > maxWaitSeconds {
			return roster.Defaults{}, wrong("timeout", "give the wait as a number of seconds, from 1 to %d",
				maxWaitSeconds)
		}
		request.Timeout = time.Duration(seconds) * time.Second
	}
	if f.get("governance_token") != "" && f.get("governance") == "" {
		return roster.Defaults{}, wrong("governance", "give the address of the governance agent that the token is for")
	}

	// The request is checked after each control is added, so that a mistake is pinned on the right one.
	request.URL = "https://sales.example"
	for _, setting := range []struct {
		field string
		into  *string
	}{
		{"brief", &request.Brief},
		{"brand", &request.Brand},
		{"operator", &request.Operator},
		{"account", &request.Account},
		{"governance", &request.Governance},
		{"governance_token", &request.GovernanceCredentials.Token},
	} {
		*setting.into = f.get(setting.field)
		err := request.Check()
		if err != nil {
			return roster.Defaults{}, mistakeIn(setting.field, err)
		}
	}
	return roster.Defaults{Request: request, Options: options}, nil
}

func (f startForm) credentials() (probe.Credentials, *mistake) {
	const missing = "part of the credentials is missing; enter it, or empty the rest"
	for _, pair := range []struct{ name, secret string }{
		{"username", "password"},
		{"header_name", "header_value"},
		{"oauth_url", "oauth_secret"},
		{"oauth_id", "oauth_secret"},
	} {
		hasName := f.get(pair.name) != ""
		hasSecret := f.get(pair.secret) != ""
		if hasName && !hasSecret {
			return probe.Credentials{}, wrong(pair.secret, missing+" (secrets are not kept between checks)")
		}
		if hasSecret && !hasName {
			return probe.Credentials{}, wrong(pair.name, missing)
		}
	}
	credentials := probe.Credentials{Token: f.get("token"), Username: f.get("username"), Password: f.get("password")}
	if f.get("header_name") != "" {
		credentials.Header = http.Header{}
		credentials.Header.Set(strings.TrimSuffix(f.get("header_name"), ":"), f.get("header_value"))
	}
	if f.get("oauth_url") != "" {
		credentials.OAuth = &probe.OAuth{
			TokenURL:     f.get("oauth_url"),
			ClientID:     f.get("oauth_id"),
			ClientSecret: f.get("oauth_secret"),
			Scopes:       strings.Fields(f.get("oauth_scope")),
		}
	}
	return credentials, nil
}

// credentialsField names the control that a mistake in the credentials is shown beside.
func (f startForm) credentialsField() string {
	for _, name := range secretFields {
		if f.get(name) != "" {
			return name
		}
	}
	return "token"
}

// withHeaders adds a pasted row's own headers, such as its tenant, to the form's credentials.
func withHeaders(credentials probe.Credentials, own http.Header) probe.Credentials {
	if len(own) > 0 {
		maps.Copy(own, credentials.Header)
		credentials.Header = own
	}
	return credentials
}
