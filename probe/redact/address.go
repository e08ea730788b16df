package redact

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// URL hides the user, and any part of the path or query that seems secret. Each
// hidden value leaves a fingerprint, since it may be all that tells two sellers
// apart. Redacting an address again changes nothing.
func URL(address string) string {
	return new(addressWalk).redact(address)
}

// HasKey reports whether an address carries credentials. A path segment that only
// looks random is hidden but does not count: it is as often a tenant's id.
func HasKey(address string) bool {
	return slices.ContainsFunc(keysIn(address), func(key addressKey) bool { return !key.mayBeID })
}

// IsGuessable reports whether an address holds a secret that could be found by trying
// every value against a digest of the address.
func IsGuessable(address string) bool {
	return slices.ContainsFunc(keysIn(address), func(key addressKey) bool { return IsVague(key.placeholder) })
}

// SecretsInURL returns the secrets in an address.
func SecretsInURL(address string) []string {
	var secrets []string
	for _, key := range keysIn(address) {
		secrets = append(secrets, unescape(key.written))
	}
	return secrets
}

// WithoutKeys returns the address that a caller without credentials would use. A key
// in the path cannot be left out, so it stays redacted.
func WithoutKeys(address string) string {
	address, query, _ := strings.Cut(URL(address), "?")
	pairs := slices.DeleteFunc(strings.Split(query, "&"), func(pair string) bool {
		return pair == "" || strings.Contains(pair, Redacted)
	})
	if len(pairs) == 0 {
		return address
	}
	return address + "?" + strings.Join(pairs, "&")
}

// URLsIn redacts each address in free text, and leaves the rest as it is.
func URLsIn(text string) string {
	endsAddress := func(char rune) bool { return unicode.IsSpace(char) || strings.ContainsRune("\"'<>\\`", char) }
	var out strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, endsAddress)
		if end < 0 {
			end = len(text)
		}
		word := text[:end]
		if isAddress(word) && len(keysIn(word)) > 0 {
			word = URL(word)
		}
		out.WriteString(word)
		rest := strings.TrimLeftFunc(text[end:], endsAddress)
		out.WriteString(text[end : len(text)-len(rest)])
		text = rest
	}
	return out.String()
}

func isAddress(word string) bool {
	host, _, hasPath := strings.Cut(word, "/")
	return hasPath && strings.ContainsAny(host, ".:")
}

// OriginOf returns a URL's scheme, host and port in a form that can be compared.
func OriginOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// addressKey is a secret found in an address.
type addressKey struct {
	written     string // as it stands there, perhaps percent-encoded
	placeholder string
	guessed     bool // only its shape suggests a secret, and no name does
	mayBeID     bool // it is a guess in the path
}

func keysIn(address string) []addressKey {
	var walk addressWalk
	walk.redact(address)
	return walk.keys
}

// addressWalk redacts one address, and collects its secrets. It works on the text,
// because an address that does not parse must be safe to show too.
type addressWalk struct {
	host string
	keys []addressKey
}

func (w *addressWalk) redact(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, query, hasQuery := strings.Cut(address, "?")
	scheme := ""
	if before, after, found := strings.Cut(address, "://"); found && !strings.Contains(before, "/") {
		scheme = before + "://"
		address = after
	}
	authority, path, hasPath := strings.Cut(address, "/")
	address = scheme + w.authority(authority)
	if hasPath {
		address += "/" + w.path(path)
	}
	if hasQuery {
		address += "?" + w.query(query)
	}
	return address
}

func (w *addressWalk) authority(authority string) string {
	if at := strings.LastIndex(authority, "@"); at >= 0 {
		user, password, _ := strings.Cut(authority[:at], ":")
		w.hide(addressKey{written: cmp.Or(password, user), placeholder: Redacted})
		authority = authority[at+1:]
	}
	w.host, _, _ = strings.Cut(strings.ToLower(authority), ":")
	return authority
}

func (w *addressWalk) path(path string) string {
	segments := strings.Split(path, "/")
	previous := ""
	for i, segment := range segments {
		segments[i] = w.pieces(previous, segment)
		previous = segments[i]
	}
	return strings.Join(segments, "/")
}

// pieces redacts a path segment, which may carry parameters after semicolons.
func (w *addressWalk) pieces(previous, segment string) string {
	if !strings.Contains(segment, ";") {
		return w.piece(previous, segment)
	}
	pieces := strings.Split(segment, ";")
	for i, piece := range pieces {
		pieces[i] = w.piece(previous, piece)
	}
	return strings.Join(pieces, ";")
}

func (w *addressWalk) piece(previous, piece string) string {
	name, value, named := strings.Cut(piece, "=")
	if named && strings.Trim(value, "=") != "" {
		return w.parameter(name, value)
	}
	return w.segment(previous, piece)
}

// segment hides a path segment that the one before it names as a key, or that looks like one.
func (w *addressWalk) segment(previous, segment string) string {
	if hasKeyPrefix(segment) || !isEndpointWord(segment) && namesKey(previous) {
		return w.hide(addressKey{written: segment})
	}
	if segmentLooksLikeKey(previous, segment) && !IsPlainName(strings.TrimSuffix(previous, "s")) {
		return w.hide(addressKey{written: segment, guessed: true, mayBeID: true})
	}
	return segment
}

func segmentLooksLikeKey(previous, segment string) bool {
	if len(segment) >= longKey && looksRandom(segment) {
		return true
	}
	return hasDigit(segment) && couldBeKey(segment, shortestKey) && IsSecretName(previous) && !IsPlaceholder(previous)
}

// namesKey reports whether a path segment says that a secret follows it.
func namesKey(segment string) bool {
	segment = strings.ReplaceAll(strings.ToLower(segment), "-", "")
	segment = strings.ReplaceAll(segment, "_", "")
	segment = strings.TrimSuffix(segment, "s")
	return slices.Contains([]string{"token", "accesstoken", "authtoken", "key", "apikey", "secret"}, segment)
}

func isEndpointWord(segment string) bool {
	words := []string{"mcp", "sse", "a2a", "rpc", "api", "v1", "v2", "v3", "messages", "products"}
	return slices.Contains(words, strings.ToLower(segment)) || strings.HasPrefix(segment, ".")
}

func (w *addressWalk) query(query string) string {
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		name, value, named := strings.Cut(pair, "=")
		switch {
		case named && strings.Trim(value, "=") != "":
			pairs[i] = w.parameter(name, value)
		case (!named || looksRandom(name)) && couldBeKey(name, shortestKey):
			pairs[i] = w.hide(addressKey{written: pair, guessed: true})
		case value != "":
			pairs[i] = w.parameter(name, value)
		}
	}
	return strings.Join(pairs, "&")
}

// parameter returns name=value, with the value hidden if it seems secret.
func (w *addressWalk) parameter(name, value string) string {
	switch {
	case IsPlainName(name):
		value = w.afterSemicolon(value)
	case isPasswordName(name):
		value = w.hide(addressKey{written: value, placeholder: Redacted})
	case IsSecretName(name):
		value = w.hide(addressKey{written: value})
	case couldBeKey(value, shortestQueryKey):
		value = w.hide(addressKey{written: value, guessed: true})
	default:
		value = w.afterSemicolon(value)
	}
	return name + "=" + value
}

// afterSemicolon hides a secret in a query that separates its parameters with semicolons.
func (w *addressWalk) afterSemicolon(value string) string {
	pieces := strings.Split(value, ";")
	for i, piece := range pieces {
		if name, rest, _ := strings.Cut(piece, "="); i > 0 && rest != "" {
			pieces[i] = w.parameter(name, rest)
		}
	}
	return strings.Join(pieces, ";")
}

// hide collects a key, and returns what stands for it.
func (w *addressWalk) hide(key addressKey) string {
	if key.written == "" || IsPlaceholder(key.written) {
		return key.written
	}
	if key.placeholder == "" {
		key.placeholder = placeholderFor(w.host, unescape(key.written))
	}
	w.keys = append(w.keys, key)
	return key.placeholder
}

func unescape(text string) string {
	plain, err := url.PathUnescape(text)
	if err != nil {
		return text
	}
	return plain
}
