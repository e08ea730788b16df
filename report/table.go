package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"rungcheck/rungs"
)

// A terminal's width is held within these, since longer lines are hard to read.
const (
	defaultWidth = 80
	minWidth     = 40
	maxWidth     = 160
)

func writeTable(w io.Writer, card *rungs.Scorecard, options Options) error {
	return tablePage(w, newView(card, options.Verbose).page(), options)
}

// terminal draws sections as plain text.
type terminal struct {
	io.Writer
	width int
	color bool
}

func newTerminal(w io.Writer, options Options) terminal {
	return terminal{w, min(max(cmp.Or(options.Width, defaultWidth), minWidth), maxWidth), options.Color}
}

const (
	bold  = "1"
	faint = "2"
)

var toneStyles = map[rungs.Outcome]string{rungs.Met: "32", rungs.Unknown: "33", rungs.Unmet: "31"}

func (t terminal) paint(style, text string) string {
	if !t.color || style == "" || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func tablePage(w io.Writer, p page, options Options) error {
	t := newTerminal(w, options)
	t.paragraph("", p.Title, bold)
	if p.Headline != "" {
		fmt.Fprintln(t)
		t.paragraph("", p.Headline, bold)
	}
	for _, s := range p.Sections {
		fmt.Fprintln(t)
		if err := t.section(s); err != nil {
			return err
		}
	}
	return nil
}

// paragraph wraps text behind a prefix, and indents its further lines to match.
func (t terminal) paragraph(prefix, text, style string) {
	indent := width(prefix)
	for _, line := range wrap(text, max(t.width-indent, 10)) {
		fmt.Fprintln(t, strings.TrimRight(prefix+t.paint(style, line), " "))
		prefix = strings.Repeat(" ", indent)
	}
}

func (t terminal) section(s section) error {
	if s.Title != "" {
		t.paragraph("", capital(s.Title), bold)
	}
	if s.Lead != "" {
		t.paragraph("  ", s.Lead, "")
	}
	t.pairs("  ", s.Pairs)
	if s.Grid != nil && len(s.Grid.Rows) > 0 {
		if err := t.grid(s.Grid); err != nil {
			return err
		}
	}
	for _, entry := range s.Items {
		t.item(entry)
	}
	for _, note := range s.Notes {
		t.paragraph("  ", note, faint)
	}
	return nil
}

func (t terminal) pairs(indent string, pairs []pair) {
	longest := 0
	for _, p := range pairs {
		longest = max(longest, width(p.Label))
	}
	for _, p := range pairs {
		prefix := indent + p.Label + strings.Repeat(" ", longest-width(p.Label)+2)
		if text, isBullet := strings.CutPrefix(p.Text, "- "); isBullet {
			prefix, p.Text = prefix+"- ", text
		}
		t.paragraph(prefix, p.Text, "")
	}
}

func (t terminal) item(entry item) {
	prefix, label := "  "+entry.Marker+" ", ""
	if entry.Label != "" {
		label = "[" + entry.Label + "]"
	}
	indent := strings.Repeat(" ", width(prefix))
	for i, line := range wrap(label+" "+entry.Text, t.width-len(indent)) {
		if rest, labelled := strings.CutPrefix(line, label); labelled && i == 0 {
			line = t.paint(toneStyles[entry.Tone], label) + rest
		}
		fmt.Fprintln(t, prefix+line)
		prefix = indent
	}
	details := entry.Details
	if entry.Evidence != nil {
		details = append(slices.Clone(details), pair{Label: "At", Text: describeRef(entry.Evidence)})
	}
	for _, detail := range details {
		t.paragraph(indent+detail.Label+": ", detail.Text, "")
	}
}
