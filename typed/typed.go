// Package typed reads values as people type them: amounts, percentages, periods, dates
// and words from a list. What could be read in two ways is refused, never guessed.
//
// Every error is worded. It quotes the text, and says what is wrong and what to write.
package typed

import (
	"strings"

	"golang.org/x/text/width"

	"rungcheck/wording"
)

// maxQuoted is how many characters of the text an error repeats.
const maxQuoted = 60

// refuse returns the error for a text. The format continues a sentence that starts with the text.
func refuse(text, format string, values ...any) error {
	return wording.Errorf("%s %s", Quote(text), wording.Say(format, values...))
}

// Quote puts the start of a typed text in quotes, for a message about it.
func Quote(text string) wording.Message {
	count := 0
	for offset := range text {
		if count == maxQuoted {
			return wording.Say("%q", text[:offset]+"…")
		}
		count++
	}
	return wording.Say("%q", text)
}

// tidy undoes what keyboards and word processors vary: case, spacing, full-width
// characters, curly apostrophes, long dashes and a closing full stop.
func tidy(text string) string {
	text = strings.Map(plainPunctuation, width.Fold.String(text))
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	return strings.TrimSuffix(text, ".")
}

func plainPunctuation(r rune) rune {
	switch r {
	case '’', '‘', 'ʼ', '´':
		return '\''
	case '‐', '‑', '–', '—', '−':
		return '-'
	case '\u200b', '\u200e', '\u200f', '\ufeff': // invisible, and picked up by copying
		return -1
	}
	return r
}
