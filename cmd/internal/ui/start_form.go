package ui

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
)

// The start form's controls. Secret ones are never kept, and never refilled.
var (
	secretFields  = []string{"token", "password", "header_value", "oauth_secret", "governance_token"}
	addressFields = []string{"sellers", "governance", "oauth_url"}
	plainFields   = []string{"budget", "brief", "products", "brand", "operator", "account", "timeout", "username", "header_name", "oauth_id", "oauth_scope", "sheet"}
)

const maxWaitSeconds = 3600

// readStartForm turns the start form into one job for each seller.
func readStartForm(form url.Values, defaults probe.Request) (jobs []vet.Job, m *mistake) {
	get := func(name string) string { return strings.TrimSpace(form.Get(name)) }
	for _, name := range addressFields {
		if strings.Contains(get(name), redact.Redacted) {
			return nil, wrong(name, "part of this address may be a key, so it was not kept and reads REDACTED; paste the whole address again")
		}
		if name != "sellers" && strings.ContainsFunc(get(name), isSeparator) {
			return nil, wrong(name, "give only the address here, with nothing after it")
		}
	}
	listings, m := readSellers(get("sellers"))
	if m != nil {
		return nil, m
	}
	credentials, field, m := readCredentials(get)
	if m != nil {
		return nil, m
	}
	if personal := roster.Unshareable(probe.Request{Credentials: credentials, Account: get("account")}, evidence.Options{}, listings); personal != "" {
		if personal == roster.PersonalAccount {
			field = "account"
		}
		return nil, wrong(field, personal.Rule()+"; check that seller alone, or leave this empty")
	}
	list := roster.Defaults{Request: defaults}
	if list.Options, m = (buy{Budget: get("budget"), Products: get("products")}).over(evidence.Options{}); m != nil {
		return nil, m
	}
	if text := get("timeout"); text != "" {
		seconds, err := strconv.Atoi(text)
		if err != nil || seconds < 1 || seconds > maxWaitSeconds {
			return nil, wrong("timeout", fmt.Sprintf("give the wait as a number of seconds, from 1 to %d", maxWaitSeconds))
		}
		list.Request.Timeout = time.Duration(seconds) * time.Second
	}
	if get("governance_token") != "" && get("governance") == "" {
		return nil, wrong("governance", "give the address of the governance agent that the token is for")
	}

	// The request is checked after each control is added, so that a mistake is pinned on the right one.
	r := &list.Request
	for _, step := range []struct {
		field string
		into  *string
	}{
		{"brief", &r.Brief}, {"brand", &r.Brand}, {"operator", &r.Operator}, {"account", &r.Account},
		{"governance", &r.Governance}, {"governance_token", &r.GovernanceCredentials.Token},
	} {
		r.URL, *step.into = "https://sales.example", get(step.field)
		if err := r.Check(); err != nil {
			return nil, wrong(step.field, err.Error())
		}
	}
	for _, listing := range listings {
		listing.Account = cmp.Or(listing.Account, r.Account)
		job, err := list.Job(roster.Row{Listing: listing})
		if err != nil {
			return nil, wrong("sellers", vet.Problem{Listing: listing, Err: err}.Error())
		}
		job.Request.Credentials = withHeaders(credentials, job.Request.Credentials.Header)
		if err := job.Check(); err != nil {
			return nil, wrong(field, err.Error())
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// withHeaders adds a pasted row's own headers, such as its tenant, to the form's credentials.
func withHeaders(credentials probe.Credentials, own http.Header) probe.Credentials {
	if len(own) > 0 {
		maps.Copy(own, credentials.Header)
		credentials.Header = own
	}
	return credentials
}

// readSellers reads pasted addresses, or rows pasted from a spreadsheet.
func readSellers(text string) ([]discovery.Listing, *mistake) {
	if text == "" {
		return nil, wrong("sellers", "paste the address of a seller's agent, such as https://sales.example/mcp, or try a demo seller")
	}
	read, err := discovery.Read(strings.NewReader(text))
	switch {
	case err != nil:
		return nil, wrong("sellers", "put each seller's address on a line of its own, such as https://sales.example/mcp")
	case len(read.Problems) > 0:
		return nil, wrong("sellers", inPageTerms(read.Problems[0].Error()))
	case len(read.Sellers) == 0 || len(read.Sellers) > maxSellers:
		return nil, wrong("sellers", fmt.Sprintf("the page compares from 1 to %d sellers, and this names %d; for more, use rungcheck sweep", maxSellers, len(read.Sellers)))
	case slices.ContainsFunc(read.Sellers, func(l discovery.Listing) bool {
		return len(l.Auth.Secrets()) > 0 || l.Auth.ClientCert != "" || l.Answers != ""
	}):
		return nil, wrong("sellers", "the page reads no token variables or answers files from a list; paste only the addresses, and put a token under Credentials")
	}
	return read.Sellers, nil
}

// readCredentials also names the control that a mistake in them belongs to.
func readCredentials(get func(string) string) (c probe.Credentials, field string, m *mistake) {
	for _, pair := range [][2]string{{"username", "password"}, {"header_name", "header_value"}, {"oauth_url", "oauth_secret"}, {"oauth_id", "oauth_secret"}} {
		if get(pair[0]) != "" && get(pair[1]) == "" {
			return c, "", wrong(pair[1], "part of the credentials is missing; enter it, or empty the rest (secrets are not kept between checks)")
		} else if get(pair[0]) == "" && get(pair[1]) != "" {
			return c, "", wrong(pair[0], "part of the credentials is missing; enter it, or empty the rest")
		}
	}
	c = probe.Credentials{Token: get("token"), Username: get("username"), Password: get("password")}
	if name := get("header_name"); name != "" {
		c.Header = http.Header{}
		c.Header.Set(strings.TrimSuffix(name, ":"), get("header_value"))
	}
	if get("oauth_url") != "" {
		c.OAuth = &probe.OAuth{TokenURL: get("oauth_url"), ClientID: get("oauth_id"), ClientSecret: get("oauth_secret"), Scopes: strings.Fields(get("oauth_scope"))}
	}
	first := slices.IndexFunc(secretFields, func(name string) bool { return get(name) != "" })
	return c, secretFields[max(first, 0)], nil
}

// withoutSecrets returns what may be kept of the start form, and sent back to the page.
func withoutSecrets(form url.Values) url.Values {
	var redactor redact.Redactor
	kept := url.Values{}
	for _, name := range secretFields {
		if secret := strings.TrimSpace(form.Get(name)); secret != "" {
			redactor.Add(secret)
			kept.Set("had_secret", "yes")
		}
	}
	for _, name := range addressFields {
		kept.Set(name, redactor.Text(redactAddresses(form.Get(name))))
	}
	for _, name := range plainFields {
		kept.Set(name, redactor.Text(form.Get(name)))
	}
	// People paste "name:password" and "Header: value" whole.
	for _, name := range []string{"username", "header_name"} {
		before, _, _ := strings.Cut(kept.Get(name), ":")
		kept.Set(name, before)
	}
	return kept
}

func isSeparator(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune(`,;|"`, char) }

// redactAddresses keeps the addresses in a text, without their secrets. Anything else
// may be a token that was pasted beside one.
func redactAddresses(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		var kept []string
		for _, word := range strings.FieldsFunc(line, isSeparator) {
			if _, err := probe.ParseURL(word); err != nil {
				word = word[strings.LastIndex(word, "@")+1:]
			}
			if isAddress(word) {
				kept = append(kept, redact.URL(word))
			} else {
				kept = append(kept, redact.Redacted)
			}
		}
		lines[i] = strings.Join(slices.Compact(kept), " ")
	}
	return strings.Join(lines, "\n")
}

// isAddress tells an address from a token, which may have dots in it too.
func isAddress(word string) bool {
	u, err := probe.ParseURL(word)
	if err != nil || strings.Contains(word, "://") {
		return err == nil
	}
	const longestEnding = 12
	host := strings.ToLower(u.Hostname())
	ending := host[strings.LastIndex(host, ".")+1:]
	_, notIP := netip.ParseAddr(host)
	return notIP == nil || probe.IsLoopback(host) ||
		ending != host && len(ending) <= longestEnding && !strings.ContainsFunc(ending, func(char rune) bool { return !unicode.IsLetter(char) })
}

// formFor narrows a kept form to one of its sellers.
func formFor(kept url.Values, request probe.Request) url.Values {
	form := maps.Clone(kept)
	form.Set("sellers", redact.URL(request.URL))
	form.Set("governance", redact.URL(request.Governance))
	form.Set("brand", request.Brand)
	form.Set("operator", request.Operator)
	form.Set("account", request.Account)
	return form
}
