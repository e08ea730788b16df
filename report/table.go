package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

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
		t.paragraph("", strings.ToUpper(s.Title[:1])+s.Title[1:], bold)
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

const columnGap = "  "

// columnWidths gives each column what it needs, and then narrows the widest of
// the flexible ones until the table fits.
func (g *grid) columnWidths(total int) []int {
	widths, words := make([]int, len(g.Head)), make([]int, len(g.Head))
	for _, row := range append([][]cell{cells(g.Head...)}, g.Rows...) {
		for i, c := range row {
			widths[i] = max(widths[i], min(width(c.Text), total))
			for word := range strings.FieldsSeq(c.Text) {
				words[i] = max(words[i], min(width(word), total))
			}
		}
	}
	excess := len(columnGap)*len(widths) - total
	for _, w := range widths {
		excess += w
	}
	// First without breaking words, then breaking them, and at last in every column.
	for _, floor := range []func(i int) int{
		func(i int) int { return cond(slices.Contains(g.Flexible, i), words[i], total) },
		func(i int) int { return cond(slices.Contains(g.Flexible, i), 12, words[i]) },
		func(int) int { return 2 },
	} {
		for ; excess > 0; excess-- {
			widest := -1
			for i, w := range widths {
				if w > floor(i) && (widest < 0 || w*weight(i, widths) > widths[widest]*weight(widest, widths)) {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
	return widths
}

// weight lets the last column, which explains the others, stay half as wide again.
func weight(column int, widths []int) int { return cond(column == len(widths)-1, 2, 3) }

func cond[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func (t terminal) grid(g *grid) error {
	widths := g.columnWidths(t.width)
	fit := func(row []cell, style string) []string {
		texts := make([]string, len(row))
		for i, c := range row {
			lines := wrap(c.Text, widths[i])
			for n, line := range lines {
				lines[n] = t.paint(cmp.Or(style, toneStyles[c.Tone]), line)
			}
			texts[i] = strings.Join(lines, "\n")
		}
		return texts
	}
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Left: columnGap, Overwrite: true}),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithRowAlignment(tw.AlignLeft))
	rules := make([]cell, len(widths))
	for i, w := range widths {
		rules[i].Text = strings.Repeat("-", w)
	}
	for i, row := range append([][]cell{cells(g.Head...), rules}, g.Rows...) {
		if err := table.Append(fit(row, cond(i < 2, faint, ""))); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(drawn.String()) {
		fmt.Fprintln(t, strings.TrimRight(line, " \n"))
	}
	return nil
}
