package report

import (
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// width returns the columns that clean text takes in a terminal.
func width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return twwidth.Width(text)
		}
	}
	return len(text)
}

// wrap breaks clean text into lines of at most the given width. Unlike the table
// library's own wrapping it is linear, and breaks a word that is too long.
func wrap(text string, columns int) (lines []string) {
	var line strings.Builder
	used := 0
	flush := func() {
		lines, used = append(lines, line.String()), 0
		line.Reset()
	}
	for word := range strings.FieldsSeq(text) {
		size := width(word)
		if used > 0 && used+1+size > columns {
			flush()
		} else if used > 0 {
			line.WriteByte(' ')
			used++
		}
		if size <= columns {
			line.WriteString(word)
			used += size
			continue
		}
		for _, char := range word {
			size := width(string(char))
			if used > 0 && used+size > columns {
				flush()
			}
			line.WriteRune(char)
			used += size
		}
	}
	flush()
	return lines
}
