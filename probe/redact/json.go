package redact

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
)

// SecretsInJSON returns the strings in a JSON text that seem secret: by the name of
// their member, by how they start, or as a key in an address.
func SecretsInJSON(text string) []string {
	root, _ := lenient.Parse(text)
	return appendSecrets(nil, "", root)
}

func appendSecrets(found []string, name string, value gjson.Result) []string {
	lenient.Members(value, func(key string, member gjson.Result) {
		found = appendSecrets(found, key, member)
	})
	lenient.Items(value, func(_ int, item gjson.Result) bool {
		found = appendSecrets(found, name, item)
		return true
	})
	switch {
	case strings.Contains(value.Str, "://"):
		return append(found, SecretsInURL(value.Str)...)
	case value.Str == "", name == "code", strings.Contains(lenient.Fold(name), "cursor"):
		return found // in JSON, a code is an error's, and a cursor may look like a token
	case IsSecretName(name), hasKeyPrefix(value.Str):
		return append(found, value.Str)
	}
	return found
}
