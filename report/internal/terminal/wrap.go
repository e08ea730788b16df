package terminal

import (
	"strings"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

// Width returns the columns that clean text takes in a terminal.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return twwidth.Width(text)
		}
	}
	return len(text)
}

// Wrap breaks clean text into lines of at most the given width. Unlike tablewriter's
// own wrapping it takes linear time, and breaks a word that is too long.
func Wrap(text string, columns int) (lines []string) {
	var line strings.Builder
	used := 0
	endLine := func() {
		lines = append(lines, line.String())
		line.Reset()
		used = 0
	}
	for word := range strings.FieldsSeq(text) {
		size := Width(word)
		if used > 0 && used+1+size > columns {
			endLine()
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
			size := Width(string(char))
			if used > 0 && used+size > columns {
				endLine()
			}
			line.WriteRune(char)
			used += size
		}
	}
	endLine()
	return lines
}
