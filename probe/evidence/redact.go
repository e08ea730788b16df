package evidence

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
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
		r.secrets = append(r.secrets, secret)
		if len(secret) >= looseSecret {
			r.secrets = append(r.secrets, base64.RawStdEncoding.EncodeToString([]byte(secret)))
		}
	}
	slices.SortStableFunc(r.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// AddHeader registers a request header's value, unless it is plainly no secret.
func (r *Redactor) AddHeader(name, value string) {
	if IsPlainName(name) {
		return
	}
	r.mu.Lock()
	r.headers = append(r.headers, http.CanonicalHeaderKey(name))
	r.mu.Unlock()
	scheme, credential, _ := strings.Cut(value, " ")
	switch strings.ToLower(scheme) {
	case "basic":
		pair, _ := base64.StdEncoding.DecodeString(credential)
		_, password, _ := strings.Cut(string(pair), ":")
		r.Add(credential, password)
	case "bearer", "token":
		r.Add(credential)
	default:
		r.addNamed(name, value)
	}
}

// addNamed registers a value that is long enough, or named so, to be a secret.
func (r *Redactor) addNamed(name, value string) {
	if len(value) >= looseSecret || isSecretName(name) {
		r.Add(value)
	}
}

// AddURL registers what may be secret in a URL, and reports whether it has any.
func (r *Redactor) AddURL(address string) (found bool) {
	hideInURL(address, func(name, value string) {
		r.addNamed(name, value)
		found = found || value != Redacted && isSecretName(name) || len(value) >= 2*looseSecret
	})
	return found
}

// URL returns the address without its secrets.
func (r *Redactor) URL(address string) string { return r.Text(RedactURL(address)) }

// RedactURL hides the user, any query value whose name is not plainly harmless,
// and path segments that look like keys.
func RedactURL(address string) string { return hideInURL(address, func(_, _ string) {}) }

func hideInURL(address string, hidden func(name, value string)) string {
	address, _, _ = strings.Cut(address, "#")
	scheme, rest := "", address
	if before, after, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(before, "/?") {
		scheme, rest = before+"://", after
	}
	rest, query, hasQuery := strings.Cut(rest, "?")
	segments := strings.Split(rest, "/")
	if at := strings.LastIndex(segments[0], "@"); at >= 0 {
		user, password, _ := strings.Cut(segments[0][:at], ":")
		hidden("password", unescape(cmp.Or(password, user)))
		segments[0] = segments[0][at+1:]
	}
	for i, segment := range segments {
		if i > 0 && len(segment) >= 2*looseSecret && slices.Contains([]string{"sk_", "sk-", "eyJ"}, segment[:3]) {
			hidden("key", segment)
			segments[i] = Redacted
		}
	}
	if address = scheme + strings.Join(segments, "/"); !hasQuery {
		return address
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		if !named && len(name) >= looseSecret {
			hidden("", unescape(name))
			pairs[i] = Redacted
		} else if value != "" && !IsPlainName(name) {
			hidden(name, unescape(value))
			pairs[i] = name + "=" + Redacted
		}
	}
	return address + "?" + strings.Join(pairs, "&")
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func isSecretName(name string) bool {
	return !strings.EqualFold(name, "Www-Authenticate") && !strings.EqualFold(name, ":authority") &&
		containsAny(name, "auth", "token", "key", "secret", "pass", "cookie", "signature", "credential", "session", "jwt")
}

var plainNames = []string{"limit", "offset", "env", "site", "network", "org", "brand", "property", "country", "mode", "format", "accept", "user-agent", "host"}

// IsPlainName reports whether a header or query value of this name only selects a
// tenant or a page, and so is no secret.
func IsPlainName(name string) bool {
	return !isSecretName(name) && (containsAny(name, "tenant", "publisher", "seller", "version", "transport", "region", "language") ||
		slices.Contains(plainNames, strings.ToLower(name)))
}

// Header returns a copy of the header without its secrets.
func (r *Redactor) Header(header http.Header) http.Header {
	r.mu.RLock()
	registered := r.headers
	r.mu.RUnlock()
	clean := make(http.Header, len(header))
	for name, values := range header {
		secret, cleanName := isSecretName(name) || slices.Contains(registered, name), r.Text(name)
		for _, value := range values {
			switch {
			case secret:
				value = Redacted
			case name == "Location" || name == "Referer" || name == ":path":
				value = RedactURL(value)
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

func replaceSecret(text, secret string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		if b := text[i]; b != secret[0] && b != '\\' && b != '%' && b != '+' {
			continue
		}
		end := matchSecret(text, i, secret)
		if end < 0 || len(secret) < looseSecret && (i > 0 && isWordByte(text[i-1]) || end < len(text) && isWordByte(text[end])) {
			if strings.HasPrefix(text[i:], `\\`) {
				i++ // never split an escaped backslash
			}
			continue
		}
		if copied == 0 {
			out.Grow(len(text) + len(Redacted))
		}
		out.WriteString(text[copied:i])
		out.WriteString(Redacted)
		copied, i = end, end-1
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// matchSecret returns where the secret ends if it starts at text[at], or -1. Each
// character may be literal, JSON-escaped (also twice) or percent-encoded.
func matchSecret(text string, at int, secret string) int {
	if strings.HasPrefix(text[at:], secret) && !strings.HasSuffix(secret, `\`) {
		return at + len(secret) // as it stands, though it may look like an escape
	}
	for len(secret) > 0 {
		char, size := utf8.DecodeRuneInString(secret)
		rest := text[at:]
		slashes := 0
		for slashes < min(len(rest), 4) && rest[slashes] == '\\' {
			slashes++
		}
		switch {
		case char == '\\' && slashes > 0:
			run := len(secret) - len(strings.TrimLeft(secret, `\`))
			at, size = at+len(rest)-len(strings.TrimLeft(rest, `\`)), run
		case isCode(rest, "%", 2, rune(secret[0])):
			at, size = at+3, 1
		case strings.HasPrefix(rest, secret[:size]), char == ' ' && strings.HasPrefix(rest, "+"):
			at += size
		case slashes > 0 && (char == '/' || char == '"') && strings.HasPrefix(rest[slashes:], secret[:1]):
			at += slashes + 1
		case slashes > 0 && isCode(rest[slashes:], "u", 4, char):
			at += slashes + 5
		default:
			return -1
		}
		secret = secret[size:]
	}
	return at
}

// isCode reports whether text starts with the prefix and then char in hexadecimal.
func isCode(text, prefix string, digits int, char rune) bool {
	if len(text) <= digits || !strings.HasPrefix(text, prefix) {
		return false
	}
	code, err := strconv.ParseUint(text[1:1+digits], 16, 16)
	return err == nil && rune(code) == char
}

func isWordByte(b byte) bool {
	return b == '_' || b == '-' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// Exchange removes secrets from every part of a finished exchange.
func (r *Redactor) Exchange(x *Exchange) {
	x.URL, x.Proto = r.URL(x.URL), r.Text(x.Proto)
	x.RequestHeader, x.Header = r.Header(x.RequestHeader), r.Header(x.Header)
	x.RequestBody, x.Body = r.Text(x.RequestBody), r.Text(x.Body)
	if x.Failure != nil {
		x.Failure.Message = r.Text(x.Failure.Message)
	}
	x.call = nil
}
