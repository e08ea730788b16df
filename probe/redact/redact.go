// Package redact keeps secrets out of text and addresses.
package redact

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"rungcheck/probe/internal/lenient"
)

// Redacted stands where a secret was.
const Redacted = "REDACTED"

// A secret shorter than looseSecret is replaced only as a whole word, and one
// shorter than minSecret only where we sent it: both would garble innocent text.
const (
	minSecret   = 4
	looseSecret = 8
)

// Redactor removes known secrets from text, however a seller escapes them. The
// zero value is ready, and safe for concurrent use.
type Redactor struct {
	mu      sync.RWMutex
	secrets []string // longest first
	headers []string // further headers whose values are never shown
}

// Add registers secrets.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, secret := range secrets {
		if len(secret) < minSecret || secret == Redacted || slices.Contains(r.secrets, secret) {
			continue
		}
		r.secrets = append(r.secrets, secret, html.EscapeString(secret))
		// Inside longer base64, a secret falls at one of three offsets.
		for offset := 0; offset < 3 && len(secret) >= looseSecret; offset++ {
			encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), secret...))
			r.secrets = append(r.secrets, encoded[(offset*8+5)/6:(offset+len(secret))*8/6])
		}
	}
	slices.SortFunc(r.secrets, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	r.secrets = slices.Compact(r.secrets)
}

// AddHeader hides a request header, unless it only names a tenant. Replies are searched
// for its value only if that seems secret: removing a common word would change a score.
func (r *Redactor) AddHeader(name, value string) {
	if IsPlainName(name) {
		return
	}
	r.mu.Lock()
	r.headers = append(r.headers, http.CanonicalHeaderKey(name))
	r.mu.Unlock()
	scheme, credential, _ := strings.Cut(value, " ")
	switch {
	case strings.EqualFold(scheme, "basic"):
		pair, _ := base64.StdEncoding.DecodeString(credential)
		_, password, _ := strings.Cut(string(pair), ":")
		r.Add(credential, password)
	case strings.EqualFold(name, "Authorization") && credential != "":
		r.Add(credential)
	case IsSecretName(name) || looksLikeKey(value, looseSecret):
		r.Add(value)
	}
	for part := range strings.FieldsFuncSeq(value, func(char rune) bool { return strings.ContainsRune(` ;,="`, char) }) {
		if looksLikeKey(part, looseSecret) {
			r.Add(part) // as in a cookie
		}
	}
}

// looksLikeKey reports whether a value is long, or has at least the given length and
// both letters and digits.
func looksLikeKey(value string, length int) bool {
	return len(value) >= 2*looseSecret || lenient.ContainsAny(value, "secret") ||
		len(value) >= length && strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}

// AddURL registers the secrets in a URL, and reports whether it has any.
func (r *Redactor) AddURL(address string) (found bool) {
	hideInURL(address, func(secret string) {
		r.Add(secret)
		found = found || secret != Redacted
	})
	return found
}

// URL returns the address without its secrets.
func (r *Redactor) URL(address string) string { return r.Text(URL(address)) }

// URL hides the user, and any query value or path segment that seems secret. The
// rest stays, since it may be all that tells two sellers apart.
func URL(address string) string { return hideInURL(address, func(string) {}) }

// urlKey is the length from which a query value of letters and digits is taken for a key.
const urlKey = 12

func hideInURL(address string, hidden func(secret string)) string {
	address, _, _ = strings.Cut(address, "#")
	scheme, rest := "", address
	if before, after, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(before, "/?") {
		scheme, rest = before+"://", after
	}
	rest, query, hasQuery := strings.Cut(rest, "?")
	segments := strings.Split(rest, "/")
	if at := strings.LastIndex(segments[0], "@"); at >= 0 {
		user, password, _ := strings.Cut(segments[0][:at], ":")
		hidden(Unescape(cmp.Or(password, user)))
		segments[0] = segments[0][at+1:]
	}
	for i, segment := range segments {
		if i > 0 && len(segment) >= 2*looseSecret && slices.Contains([]string{"sk_", "sk-", "eyJ"}, segment[:3]) {
			hidden(segment)
			segments[i] = Redacted
		}
	}
	if address = scheme + strings.Join(segments, "/"); !hasQuery {
		return address
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		if !named && looksLikeKey(name, looseSecret) {
			hidden(Unescape(name))
			pairs[i] = Redacted
		} else if value != "" && !IsPlainName(name) && (IsSecretName(name) || looksLikeKey(value, urlKey)) {
			hidden(Unescape(value))
			pairs[i] = name + "=" + Redacted
		}
	}
	return address + "?" + strings.Join(pairs, "&")
}

func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	return name != "www-authenticate" && name != ":authority" && !strings.HasPrefix(name, "access-control-") &&
		(lenient.ContainsAny(name, "auth", "token", "key", "secret", "pass", "cookie", "signature", "credential", "session", "jwt", "access") ||
			slices.Contains([]string{"t", "k", "s", "sig", "code", "pin", "pw", "pwd"}, name))
}

// IsPlainName reports whether a header or query value of this name only selects a
// tenant, a place or a page, and so is no secret whatever it looks like.
func IsPlainName(name string) bool {
	name = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "x-"), "adcp-"), "-id")
	return slices.Contains([]string{
		"tenant", "publisher", "seller", "site", "network", "org", "brand", "property", "region", "country", "env", "version", "api-version",
		"transport", "limit", "offset", "accept", "accept-language", "user-agent", "host",
	}, name)
}

// Header returns a copy of the header without its secrets.
func (r *Redactor) Header(header http.Header) http.Header {
	r.mu.RLock()
	registered := r.headers
	r.mu.RUnlock()
	clean := make(http.Header, len(header))
	for name, values := range header {
		secret, cleanName := IsSecretName(name) || slices.Contains(registered, name), r.Text(name)
		for _, value := range values {
			switch {
			case secret:
				value = Redacted
			case name == "Location" || name == "Referer" || name == ":path":
				value = URL(value)
			}
			clean[cleanName] = append(clean[cleanName], r.Text(value))
		}
	}
	return clean
}

// Text returns valid UTF-8 with every secret replaced.
func (r *Redactor) Text(text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, secret := range r.secrets {
		text = replaceSecret(text, secret)
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "?")
	}
	return text
}
