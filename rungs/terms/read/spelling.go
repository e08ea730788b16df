package read

import (
	"strings"

	"rungcheck/typed"
	"rungcheck/wording"
)

// suggestion follows a complaint about a word, and is empty if no known word is near it.
func suggestion(word string, known []string) wording.Message {
	nearest, ok := typed.Nearest(word, known)
	if !ok {
		return wording.Message{}
	}
	return wording.Say("; write %s", nearest)
}

// misspells reports whether a key is the wanted one in another case, with other
// separators, or without its plural. It is stricter than a suggestion, as it can lower a score.
func misspells(key, wanted string) bool {
	return key != wanted && len(key) <= 2*len(wanted) && bareKey(key) == bareKey(wanted)
}

// bareKey is a key in lower case, without separators or a plural ending.
func bareKey(key string) string {
	words := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return r == '_' || r == '-' || r == ' ' })
	return strings.TrimRight(strings.Join(words, ""), "es")
}
