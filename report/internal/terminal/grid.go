package terminal

import (
	"reflect"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twcache"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"rungcheck/report/internal/page"
)

const (
	columnGap  = "  "
	rowsAtOnce = 200
)

// grid has tablewriter lay a table out. It is given the widths and wrapped cells, because
// left to itself it shares the width equally and cuts off a word that does not fit.
func (s screen) grid(g *page.Grid) error {
	room := s.columns - len(indent) - len(columnGap)*(len(g.Head)-1)
	widths := tw.NewMapper[int, int]()
	for column, width := range g.ColumnWidths(room, cellWidth) {
		widths.Set(column, width)
	}
	head := make([]string, len(g.Head))
	for column, heading := range g.Head {
		head[column] = s.cell(heading, widths.Get(column), faint)
	}
	// The library holds several copies of all that it is given, so a long table goes in parts.
	for rows := range slices.Chunk(g.Rows, rowsAtOnce) {
		if err := s.table(head, rows, widths); err != nil {
			return err
		}
		head = nil
	}
	return nil
}

// cellWidth is at least 1, since tablewriter hides a column of no width.
func cellWidth(cell page.Cell) int { return max(Width(cell.Text), 1) }

func (s screen) table(head []string, rows [][]page.Cell, widths tw.Mapper[int, int]) error {
	table := s.layout.start(widths)
	if head != nil {
		table.Header(head)
	}
	for _, row := range rows {
		texts := make([]string, len(row))
		for column, cell := range row {
			texts[column] = s.cell(cell.Text, widths.Get(column), inkOf(cell.Tone))
		}
		if err := table.Append(texts); err != nil {
			return err
		}
	}
	if err := table.Render(); err != nil {
		return err
	}
	for line := range strings.Lines(s.layout.drawn.String()) {
		s.line(indent + strings.TrimSuffix(line, "\n"))
	}
	return nil
}

func (s screen) cell(text string, width int, with ink) string {
	lines := Wrap(text, width)
	for i, line := range lines {
		lines[i] = s.paint(with, line)
	}
	return strings.Join(lines, "\n")
}

// layout is the one tablewriter that draws all of a page's tables. Each new one would set
// aside half a megabyte, for a cache that text does not need.
type layout struct {
	table *tablewriter.Table
	drawn strings.Builder
}

// start returns an empty table, which renders into drawn.
func (l *layout) start(widths tw.Mapper[int, int]) *tablewriter.Table {
	if l.table == nil {
		l.table = newTable(&l.drawn)
	}
	l.drawn.Reset()
	l.table.Reset()
	return l.table.Options(tablewriter.WithColumnWidths(widths))
}

func newTable(out *strings.Builder) *tablewriter.Table {
	look := tw.Rendition{
		Borders: tw.BorderNone,
		Symbols: tw.NewSymbolCustom("plain").WithRow("-").WithColumn(columnGap).WithCenter(columnGap),
	}
	return tablewriter.NewTable(out,
		tablewriter.WithRenderer(renderer.NewBlueprint(look)),
		tablewriter.WithStringerCacheCustom(twcache.NewLRU[reflect.Type, reflect.Value](1)), // Reset makes it anew
		tablewriter.WithPadding(tw.PaddingNone),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithRowAlignment(tw.AlignLeft),
	)
}
