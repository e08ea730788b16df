package wording

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Count writes a number with its noun: "1 product", "3 products".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins words as a sentence does, and counts those past the first few:
// "a, b and 3 more". It never leaves out just one.
func List(words []string, most int) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	if len(words) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// Clip cuts text to about limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
