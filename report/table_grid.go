package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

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

// gridBatch is how many rows the table library holds at once.
const gridBatch = 200

func (t terminal) grid(g *grid) error {
	widths := g.columnWidths(t.width)
	rules := make([]cell, len(widths))
	for i, w := range widths {
		rules[i].Text = strings.Repeat("-", w)
	}
	if err := t.rows([][]cell{cells(g.Head...), rules}, widths, faint); err != nil {
		return err
	}
	for batch := range slices.Chunk(g.Rows, gridBatch) {
		if err := t.rows(batch, widths, ""); err != nil {
			return err
		}
	}
	return nil
}

func (t terminal) rows(rows [][]cell, widths []int, style string) error {
	var drawn strings.Builder
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithPadding(tw.Padding{Left: columnGap, Overwrite: true}), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithRowAlignment(tw.AlignLeft))
	for n, row := range rows {
		texts := make([]string, len(row))
		for i, c := range row {
			lines := wrap(c.Text, widths[i])
			padding := cond(n == 0, max(0, widths[i]-width(lines[0])), 0) // so that every batch has the same columns
			for l, line := range lines {
				lines[l] = t.paint(cmp.Or(style, toneStyles[c.Tone]), line)
			}
			lines[0] += strings.Repeat(" ", padding)
			texts[i] = strings.Join(lines, "\n")
		}
		if err := table.Append(texts); err != nil {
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
