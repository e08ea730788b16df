package typed

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"rungcheck/pattern"
	"rungcheck/wording"
)

// listItem is an item in quotes, or else all up to the next separator.
var listItem = pattern.Lazy(`\s*["“]([^\n]{1,300}?)["”]\s*(?:[,;\n]|$)|([^,;\n]+)`)

// List reads items that were typed with commas, semicolons or line breaks between them.
// An item in double quotes may have a comma in it.
func List(text string) []string {
	var items []string
	for _, match := range listItem().FindAllStringSubmatch(text, -1) {
		item := strings.TrimSpace(match[1] + match[2])
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// JoinList writes items so that List reads them again.
func JoinList(items []string) string {
	var written []string
	for _, item := range items {
		if strings.ContainsAny(item, `,;"“`) {
			written = append(written, `"`+item+`"`)
		} else if item != "" {
			written = append(written, item)
		}
	}
	return strings.Join(written, ", ")
}

// Unquote removes the spaces and quotation marks, straight or curly, around a text.
func Unquote(text string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(text), "\"'`“”„‘’‚«»"))
}

// Word spells a key, a choice or an id in one way, so that "Self-serve" is self_serve.
func Word(text string) string {
	parts := strings.FieldsFunc(tidy(Unquote(text)), func(r rune) bool { return strings.ContainsRune(" -_", r) })
	return strings.Join(parts, "_")
}

// maxCompared is the length of the longest word for which a near one is looked for.
const maxCompared = 200

// Nearest returns the known word that a text most likely misspells, if there is one.
func Nearest(text string, known []string) (nearest string, found bool) {
	word := Word(text)
	if len(word) > maxCompared {
		return "", false
	}
	least := 0
	for _, candidate := range known {
		spelling := Word(candidate)
		allowed := min(3, len(spelling)/2)
		if len(word) > len(spelling)+allowed || len(spelling) > len(word)+allowed {
			continue
		}
		edits := smetrics.WagnerFischer(word, spelling, 1, 1, 1)
		if edits <= allowed && (!found || edits < least) {
			nearest = candidate
			least = edits
			found = true
		}
	}
	return nearest, found
}

// Choice reads one of the known words. What names their kind, such as "mode", for the error.
func Choice[T ~string](text, what string, known []T) (T, error) {
	letters := without(Word(text), "_") // so that selfServe is self_serve too
	index := slices.IndexFunc(known, func(choice T) bool { return without(Word(string(choice)), "_") == letters })
	if index >= 0 {
		return known[index], nil
	}
	names := make([]string, len(known))
	for i, choice := range known {
		names[i] = string(choice)
	}
	nearest, found := Nearest(text, names)
	if found {
		return "", wording.Errorf("unknown %s %s; did you mean %s?", what, Quote(text), nearest)
	}
	return "", wording.Errorf("unknown %s %s; use one of %s", what, Quote(text), strings.Join(names, ", "))
}

// YesNo reads yes or no, also as y, n, true or false.
func YesNo(text string) (bool, error) {
	switch Word(text) {
	case "yes", "y", "true":
		return true, nil
	case "no", "n", "false":
		return false, nil
	}
	return false, refuse(text, "is neither yes nor no; write one of them")
}
