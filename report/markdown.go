package report

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"rungcheck/rungs"
)

func writeMarkdown(w io.Writer, card *rungs.Scorecard, options Options) error {
	return markdownPage(w, newView(card, options.Verbose).page(), options)
}

// escapeMarkdown keeps text from becoming markup, a link or HTML.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < unicode.MaxASCII && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for i, char := range text {
		switch {
		case char == '<':
			escaped.WriteString("&lt;")
			continue
		case char == '_' && inWord(i-1) && inWord(i+1):
		case strings.ContainsRune("\\`*_[]>|#&~$@", char), strings.HasPrefix(text[i:], "://"), char == '.' && strings.HasSuffix(text[:i], "www"):
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}

func codeSpan(text string) string { return "`" + strings.ReplaceAll(text, "`", "%60") + "`" }

func markdownPage(w io.Writer, p page, _ Options) error {
	fmt.Fprintf(w, "# %s\n", escapeMarkdown(p.Title))
	if p.Headline != "" {
		fmt.Fprintf(w, "\n**%s**\n", escapeMarkdown(p.Headline))
	}
	for _, s := range p.Sections {
		if s.Title != "" {
			fmt.Fprintf(w, "\n## %s\n", escapeMarkdown(s.Title))
		}
		if s.Lead != "" {
			fmt.Fprintf(w, "\n%s\n", escapeMarkdown(s.Lead))
		}
		if len(s.Pairs) > 0 {
			fmt.Fprintln(w)
			markdownPairs(w, "", s.Pairs)
		}
		if s.Grid != nil && len(s.Grid.Rows) > 0 {
			fmt.Fprintln(w)
			markdownRow(w, cells(s.Grid.Head...))
			fmt.Fprintln(w, strings.Repeat("| --- ", len(s.Grid.Head))+"|")
			for _, row := range s.Grid.Rows {
				markdownRow(w, row)
			}
		}
		if len(s.Items) > 0 {
			fmt.Fprintln(w)
		}
		for _, entry := range s.Items {
			markdownItem(w, entry)
		}
		for _, note := range s.Notes {
			fmt.Fprintf(w, "\n%s\n", escapeMarkdown(note))
		}
	}
	return nil
}

func markdownPairs(w io.Writer, indent string, pairs []pair) {
	for _, p := range pairs {
		text, isBullet := strings.CutPrefix(p.Text, "- ")
		text = cond(p.Literal, codeSpan, escapeMarkdown)(text)
		switch {
		case !isBullet:
			fmt.Fprintf(w, "%s- **%s:** %s\n", indent, escapeMarkdown(p.Label), text)
		case p.Label != "":
			fmt.Fprintf(w, "%s- **%s:**\n", indent, escapeMarkdown(p.Label))
			fallthrough
		default:
			fmt.Fprintf(w, "%s  - %s\n", indent, text)
		}
	}
}

func markdownRow(w io.Writer, row []cell) {
	for _, c := range row {
		fmt.Fprintf(w, "| %s ", escapeMarkdown(c.Text))
	}
	fmt.Fprintln(w, "|")
}

func markdownItem(w io.Writer, entry item) {
	label := ""
	if entry.Label != "" {
		label = "**(" + escapeMarkdown(entry.Label) + ")** "
	}
	fmt.Fprintf(w, "%s %s%s\n", entry.Marker, label, escapeMarkdown(entry.Text))
	indent := strings.Repeat(" ", len(entry.Marker)+1)
	markdownPairs(w, indent, entry.Details)
	if entry.Evidence != nil {
		markdownPairs(w, indent, []pair{{"At", describeRef(entry.Evidence), true}})
	}
}
