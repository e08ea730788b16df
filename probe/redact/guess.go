package redact

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/internal/lenient"
)

// The lengths from which a value of letters and digits is taken for a key.
const (
	shortestKey      = 8
	shortestQueryKey = 12
	longKey          = 16 // from here, whatever it is made of
)

// IsSecretName reports whether a header, parameter or member of this name holds a secret.
func IsSecretName(name string) bool {
	name = strings.ToLower(name)
	switch {
	case name == "www-authenticate", name == ":authority", strings.HasPrefix(name, "access-control-"):
		return false
	case lenient.ContainsAny(name, "keyword", "idempotency"):
		return false
	case isPasswordName(name), slices.Contains([]string{"t", "k", "s", "sig", "code"}, name):
		return true
	}
	return lenient.ContainsAny(name,
		"auth", "token", "key", "secret", "cookie", "signature", "credential", "session", "jwt", "access")
}

// isPasswordName reports whether a person chose the value. That makes it easy to guess
// from a fingerprint, and it never tells two sellers apart.
func isPasswordName(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(name), "x-")
	return strings.Contains(name, "pass") || slices.Contains([]string{"pin", "pw", "pwd"}, name)
}

// IsPlainName reports whether a header or parameter of this name only selects a
// tenant, a place or a page, and so is no secret whatever it looks like.
func IsPlainName(name string) bool {
	switch bareName(name) {
	case "brand", "region", "country", "env", "version", "api-version", "transport", "limit", "offset",
		"accept", "accept-language", "user-agent", "host":
		return true
	}
	return ChoosesSeller(name)
}

// ChoosesSeller reports whether a header or parameter of this name picks one of the sellers at an address.
func ChoosesSeller(name string) bool {
	choosers := []string{"tenant", "publisher", "seller", "site", "network", "org", "property"}
	return slices.Contains(choosers, bareName(name))
}

// bareName returns "tenant" for X-Adcp-Tenant and for tenant_id.
func bareName(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	name = strings.TrimPrefix(name, "x-")
	name = strings.TrimPrefix(name, "adcp-")
	return strings.TrimSuffix(name, "-id")
}

// LooksLikeKey reports whether a word with no name beside it may be a pasted secret, and
// so should not be repeated. Words such as SELLER_TOKEN and north-media-2027 are not.
func LooksLikeKey(word string) bool { return hasKeyPrefix(word) || looksRandom(word) }

// couldBeKey reports whether a value is long, or has at least the given length and
// both letters and digits.
func couldBeKey(value string, length int) bool {
	if len(value) >= longKey || lenient.ContainsAny(value, "secret") {
		return true
	}
	return len(value) >= length && hasDigit(value) && strings.ContainsFunc(value, unicode.IsLetter)
}

// hasKeyPrefix recognises API keys and JSON web tokens by how they start.
func hasKeyPrefix(value string) bool {
	return len(value) >= longKey && slices.Contains([]string{"sk_", "sk-", "eyJ"}, value[:3])
}

// looksRandom tells a generated value from words such as north-media-group-2027.
func looksRandom(value string) bool {
	const longerThanAnyWord = 24
	const manyChanges = 5
	run := longestAlphanumericRun(value)
	if len(run) >= longerThanAnyWord || len(run) >= longKey && hasDigit(run) {
		return true
	}
	return len(value) >= shortestQueryKey && changesOfKind(value) >= manyChanges
}

// changesOfKind counts where letters meet digits, and where a capital follows a small letter.
func changesOfKind(value string) int {
	changes := 0
	for i := 1; i < len(value); i++ {
		before := rune(value[i-1])
		char := rune(value[i])
		if !isAlphanumeric(before) || !isAlphanumeric(char) {
			continue
		}
		if unicode.IsDigit(before) != unicode.IsDigit(char) || unicode.IsLower(before) && unicode.IsUpper(char) {
			changes++
		}
	}
	return changes
}

func longestAlphanumericRun(text string) string {
	longest := ""
	for run := range strings.FieldsFuncSeq(text, func(char rune) bool { return !isAlphanumeric(char) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

func isAlphanumeric(char rune) bool {
	return char > 0 && char <= unicode.MaxASCII && (unicode.IsLetter(char) || unicode.IsDigit(char))
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
