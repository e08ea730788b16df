// Package markdown draws a page as GitHub-flavoured Markdown.
package markdown

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/page"
)

// Write draws a page. It leaves errors of writing to w, which should be buffered.
func Write(w io.Writer, p *page.Page) {
	fmt.Fprintf(w, "# %s\n", escape(p.Title))
	for _, alert := range p.Alerts {
		fmt.Fprintf(w, "\n> **%s:** %s\n", escape(alert.Label), escape(alert.Text))
	}
	if p.Headline != "" {
		fmt.Fprintf(w, "\n**%s**\n", escape(p.Headline))
	}
	writeSection(w, page.Section{Pairs: p.Answer})
	for _, section := range slices.Concat(p.Cover, p.Sections) {
		writeSection(w, section)
	}
}

func writeSection(w io.Writer, section page.Section) {
	if section.Title != "" {
		fmt.Fprintf(w, "\n## %s\n", escape(section.Title))
	}
	if section.Lead != "" {
		fmt.Fprintf(w, "\n%s\n", escape(section.Lead))
	}
	if len(section.Pairs) > 0 {
		fmt.Fprintln(w)
		writePairs(w, "", section.Pairs)
	}
	if section.Grid.HasRows() {
		fmt.Fprintln(w)
		writeGrid(w, section.Grid)
	}
	if len(section.Items) > 0 {
		fmt.Fprintln(w)
	}
	for _, item := range section.Items {
		writeItem(w, item)
	}
	for _, note := range section.Notes {
		fmt.Fprintf(w, "\n%s\n", escape(note))
	}
}

func writePairs(w io.Writer, indent string, pairs []page.Pair) {
	for _, pair := range pairs {
		fmt.Fprintf(w, "%s- **%s:**", indent, escape(pair.Label))
		switch {
		case pair.Literal:
			fmt.Fprint(w, " ", codeSpan(pair.Text))
		case pair.Text != "":
			fmt.Fprint(w, " ", escape(pair.Text))
		}
		fmt.Fprintln(w)
		for _, bullet := range pair.Bullets {
			fmt.Fprintf(w, "%s  - %s\n", indent, escape(bullet))
		}
	}
}

func writeGrid(w io.Writer, g *page.Grid) {
	writeRow(w, page.Cells(g.Head...))
	fmt.Fprintln(w, strings.Repeat("| --- ", len(g.Head))+"|")
	for _, row := range g.Rows {
		writeRow(w, row)
	}
}

func writeRow(w io.Writer, row []page.Cell) {
	for _, cell := range row {
		fmt.Fprintf(w, "| %s ", escape(cell.Text))
	}
	fmt.Fprintln(w, "|")
}

func writeItem(w io.Writer, item page.Item) {
	marker := "-"
	if item.Number > 0 {
		marker = strconv.Itoa(item.Number) + "."
	}
	fmt.Fprint(w, marker)
	if item.Label != "" {
		fmt.Fprintf(w, " **(%s)**", escape(item.Label))
	}
	if item.Title != "" {
		fmt.Fprintf(w, " **%s:**", escape(item.Title))
	}
	fmt.Fprintf(w, " %s\n", escape(item.Text))
	writePairs(w, strings.Repeat(" ", len(marker)+1), slices.Concat(item.Details, item.Proof))
}

func codeSpan(text string) string { return "`" + strings.ReplaceAll(text, "`", "%60") + "`" }

// escape keeps text from becoming markup, a link or HTML.
func escape(text string) string {
	var escaped strings.Builder
	for i, char := range text {
		if char == '<' {
			escaped.WriteString("&lt;")
			continue
		}
		if needsBackslash(text, i) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}

func needsBackslash(text string, i int) bool {
	switch text[i] {
	case '_': // inside a word it is only an underscore
		return !isAlphanumeric(text, i-1) || !isAlphanumeric(text, i+1)
	case ':': // this and the next would start a link
		return strings.HasPrefix(text[i:], "://")
	case '.':
		return strings.HasSuffix(text[:i], "www")
	}
	return strings.IndexByte("\\`*[]>|#&~$@", text[i]) >= 0
}

func isAlphanumeric(text string, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	char := text[i]
	return char >= 'a' && char <= 'z' || char >= 'A' && char <= 'Z' || char >= '0' && char <= '9'
}
