package evidence

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
)

// maxFoundSecrets bounds how many of the secrets found in a record are searched for in
// every exchange, and how many more in their own. Each search is a pass over the text.
const maxFoundSecrets = 16

// Redact removes known secrets from every part of a finished exchange, and reports
// whether it held any.
func (x *Exchange) Redact(r *redact.Redactor) bool {
	if x.redacted && r.IsEmpty() {
		return false
	}
	x.redacted = true
	x.issued = append(x.issued, x.issuedInHeaders()...)
	x.cookies = append(x.cookies, x.plainCookies()...)
	changed := false
	replace := func(text *string, clean string) {
		changed = changed || clean != *text
		*text = clean
	}
	replace(&x.URL, r.URL(x.URL))
	replace(&x.Proto, r.Label(x.Proto))
	replace(&x.RequestBody, r.Text(x.RequestBody))
	replace(&x.Body, r.Text(x.Body))
	if x.Failure != nil {
		replace(&x.Failure.Message, r.Text(x.Failure.Message))
	}
	for _, header := range []*http.Header{&x.RequestHeader, &x.Header} {
		clean := r.Header(*header)
		changed = changed || !maps.EqualFunc(clean, *header, slices.Equal)
		*header = clean
	}
	if changed {
		x.call = nil
	}
	return changed
}

// issuedInHeaders returns the session id and the cookies that the seller gave us.
func (x *Exchange) issuedInHeaders() []string {
	secrets := slices.Concat(x.Header[sessionHeader], x.RequestHeader[sessionHeader])
	for _, line := range x.Header["Set-Cookie"] {
		if cookie, err := http.ParseSetCookie(line); err == nil {
			secrets = append(secrets, redact.KeysInHeader(cookie.Value)...)
		}
	}
	return secrets
}

// plainCookies returns, as name=value, the cookies whose values do not look like keys.
// Such a value may be an ordinary word or number, so it is not searched for alone.
func (x *Exchange) plainCookies() []string {
	var pairs []string
	for _, line := range x.Header["Set-Cookie"] {
		cookie, err := http.ParseSetCookie(line)
		if err == nil && cookie.Value != "" && len(redact.KeysInHeader(cookie.Value)) == 0 {
			pairs = append(pairs, cookie.Name+"="+cookie.Value)
		}
	}
	return pairs
}

// Scrub makes a finished record fit to share. It removes what belongs to the seller's
// other clients, and the secrets that the record itself gives away: keys in its
// addresses, session ids, and tokens in redirects and errors. Scrubbing again
// changes nothing.
func (r *Record) Scrub() {
	found := r.findSecrets()
	if r.Recorder != "" {
		r.keepScoredReads()
	}
	r.withholdOtherClients()
	for _, x := range r.Exchanges {
		if x.redirects() && x.Body != "" {
			x.setBody("") // it only repeats the address, with any token in it
			r.changed()
		}
	}
	r.removeSecrets(found)
}

// foundSecrets are the secrets in a record that no one registered before it was made.
type foundSecrets struct {
	first []string               // searched for in every exchange
	rest  map[*Exchange][]string // searched for only where they were found
}

func (r *Record) findSecrets() foundSecrets {
	found := foundSecrets{rest: map[*Exchange][]string{}}
	add := func(x *Exchange, secrets []string) {
		for _, secret := range secrets {
			// A cookie may hold the seller's own name. If the address has a key, that is known anyway.
			if !strings.Contains(r.Target, secret) && !strings.Contains(r.Governance, secret) {
				found.add(x, secret)
			}
		}
	}
	for _, x := range r.Exchanges {
		secrets := slices.Concat(x.issued, x.issuedInHeaders(), x.secretsInReply())
		if r.Recorder != "" {
			secrets = append(secrets, redact.SecretsInJSON(x.RequestBody)...)
		}
		add(x, secrets)
	}
	// These come last, so that a site's many cookies never take the place of a key.
	for _, x := range r.Exchanges {
		add(x, slices.Concat(x.cookies, x.plainCookies()))
	}
	return found
}

func (f *foundSecrets) add(x *Exchange, secret string) {
	switch {
	case strings.Contains(secret, redact.Redacted):
		// It was removed before.
	case slices.Contains(f.first, secret), slices.Contains(f.rest[x], secret):
	case len(f.first) < maxFoundSecrets:
		f.first = append(f.first, secret)
	case len(f.rest[x]) < maxFoundSecrets:
		f.rest[x] = append(f.rest[x], secret)
	}
}

// secretsInReply finds the session id in a legacy stream's endpoint, tokens in an error,
// and OAuth tokens in any other reply.
func (x *Exchange) secretsInReply() []string {
	var secrets []string
	switch {
	case x.opensStream():
		for event := range Events(x.Body) {
			if event.Name == "endpoint" {
				return redact.SecretsInURL(event.Data)
			}
		}
	case len(x.Body) <= maxDetail && (x.Status >= 400 || x.reportsFailure()):
		for _, value := range redact.SecretsInJSON(x.Body) {
			secrets = append(secrets, redact.KeysInHeader(value)...) // not "token": "missing"
		}
		if x.RequestHeader.Get(sessionHeader) != "" {
			secrets = append(secrets, sessionIDsIn(x.Body)...)
		}
	}
	return append(secrets, oauthTokensIn(x.Body)...)
}

// reportsFailure reports whether the seller's own reply says that a task failed.
func (x *Exchange) reportsFailure() bool {
	c := x.Call()
	return c.Tool != "" && c.Fault != nil
}

var oauthToken = anyOf(`^_token\\*"\s*:\s*\\*"([\w.~+/=-]{8,})`)

// oauthTokensIn finds the values of members such as access_token, also in JSON inside a string.
func oauthTokensIn(body string) []string {
	var tokens []string
	for len(tokens) < maxFoundSecrets {
		at := strings.Index(body, "_token")
		if at < 0 {
			break
		}
		kind := body[strings.LastIndexByte(body[:at], '"')+1 : at]
		if kind == "access" || kind == "refresh" || kind == "id" {
			if match := oauthToken().FindStringSubmatch(body[at:]); match != nil {
				tokens = append(tokens, match[1])
			}
		}
		body = body[at+len("_token"):]
	}
	return tokens
}

// sessionIDsIn guesses at the ids in an error about a session. Release 0.1.0 hid the
// header that would tell, but not the error.
func sessionIDsIn(failure string) []string {
	if !lenient.ContainsAny(failure, "session") {
		return nil
	}
	words := strings.FieldsFunc(failure, func(char rune) bool {
		return char > unicode.MaxASCII || !lenient.IsWordByte(byte(char))
	})
	return slices.DeleteFunc(words, func(word string) bool { return !redact.LooksLikeKey(word) })
}

func (r *Record) removeSecrets(found foundSecrets) {
	everywhere := issuedRedactor(found.first)
	everywhere.AddURL(r.Target)
	everywhere.AddURL(r.Governance)
	changed := false
	for _, x := range r.Exchanges {
		changed = x.Redact(everywhere) || changed
		if own := found.rest[x]; len(own) > 0 {
			changed = x.Redact(issuedRedactor(own)) || changed
		}
		x.issued = nil
		x.cookies = nil
	}
	subject := r.Subject
	subject.Target = redact.URL(r.Target)
	subject.Governance = redact.URL(r.Governance)
	answers := redact.URLsIn(r.Options.Answers)
	if changed || subject != r.Subject || answers != r.Options.Answers {
		r.Subject = subject
		r.Options.Answers = answers
		r.forgetStreamedAnswers()
		r.changed()
	}
}

func issuedRedactor(secrets []string) *redact.Redactor {
	var redactor redact.Redactor
	for _, secret := range secrets {
		redactor.AddIssued(secret)
	}
	return &redactor
}

// forgetStreamedAnswers makes calls that were answered on a stream read it again.
func (r *Record) forgetStreamedAnswers() {
	for _, x := range r.Exchanges {
		if x.call != nil && x.call.Place.In != x {
			x.call = nil
		}
	}
}

func (x *Exchange) setBody(body string) {
	x.Body = body
	x.call = nil
}
