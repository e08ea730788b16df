package pdf

import (
	"math"
	"slices"
	"strconv"

	"rungcheck/report/internal/page"
)

// shortGrid is the number of rows up to which a table is not worth splitting.
const shortGrid = 10

func (d *document) section(section page.Section) {
	if len(section.Signatories) > 0 {
		d.need(signatureHeight)
	}
	if section.Title != "" && section.Grid.HasRows() && len(section.Grid.Rows) <= shortGrid {
		d.need(float64(60 + 17*len(section.Grid.Rows)))
	}
	d.waiting = d.openingOf(section)
	if len(section.Stairs) > 0 {
		d.stairs(section.Stairs)
	}
	d.bars(section.Bars)
	d.pairs(section.Pairs)
	if section.Grid.HasRows() {
		d.grid(section.Grid)
	}
	d.items(section.Items)
	if len(section.Signatories) > 0 {
		d.need(0) // their room was asked for above
		d.signatures(section.Signatories)
	}
	for _, note := range section.Notes {
		d.paragraph(note, noteStyle)
	}
	d.need(0) // for a section that has only its opening
}

// opening is a section's heading and lead. It is drawn once there is room for what follows it too.
type opening struct {
	title  string
	lead   []row
	height float64
}

func (d *document) openingOf(section page.Section) opening {
	const spaceAroundHeading = 23
	o := opening{title: section.Title}
	if section.Title != "" {
		o.height = row{d.column(textLeft, textWidth, section.Title, headingStyle)}.height() + spaceAroundHeading
	}
	if section.Lead != "" {
		o.lead = []row{{d.column(textLeft, textWidth, section.Lead, bodyStyle)}}
		o.height += min(heightOf(3, o.lead), maxKeptTogether)
	}
	return o
}

func (d *document) open(o opening) {
	if o.title != "" {
		d.heading(o.title)
	}
	if o.lead != nil {
		d.flow(3, o.lead...)
	}
}

func (d *document) heading(title string) {
	if d.y > textTop {
		d.y += 14
	}
	d.use(d.faces[boldFont], headingStyle.size) // a bookmark is encoded to suit the current font
	d.Bookmark(metadata(title), 0, d.y)
	d.paragraph(title, headingStyle)
	d.fill(textLeft, d.y-1, textWidth, 1, brandColour)
	d.y += 6
}

func (d *document) pairs(pairs []page.Pair) {
	for _, r := range d.pairRows(textLeft, textWidth, 92, pairs, bodyStyle) {
		d.flow(2.5, r)
	}
}

// pairRows gives a row to each text and each bullet. A pair's first row has its label.
func (d *document) pairRows(x, width, labelWidth float64, pairs []page.Pair, style textStyle) (rows []row) {
	const bulletWidth = 8
	textX := x + labelWidth
	room := width - labelWidth
	for _, pair := range pairs {
		label := d.column(x, labelWidth-6, pair.Label, style.in(mutedColour))
		if pair.Text != "" || len(pair.Bullets) == 0 {
			own := style.toned(pair.Tone)
			if pair.Literal {
				own = textStyle{monoFont, style.size - 1, inkColour}
			}
			rows = append(rows, row{label, d.column(textX, room, pair.Text, own)})
			label.lines = nil
		}
		for _, bullet := range pair.Bullets {
			dot := column{textX, []string{"•"}, style}
			rows = append(rows, row{label, dot, d.column(textX+bulletWidth, room-bulletWidth, bullet, style)})
			label.lines = nil
		}
	}
	return rows
}

const itemLabelWidth = 66.0

// items sets a list, with each entry's number and label in the margin.
func (d *document) items(items []page.Item) {
	var numbers, labels float64 // the room that each takes
	for _, item := range items {
		if item.Number > 0 {
			numbers = max(numbers, math.Ceil(d.measure(numberOf(item), headlineStyle))+5)
		}
		if item.Label != "" {
			labels = itemLabelWidth
		}
	}
	for i, item := range items {
		label := row{d.column(textLeft+numbers, itemLabelWidth-4, item.Label, smallStyle.toned(item.Tone))}
		rows := d.itemRows(item, textLeft+numbers+labels, textWidth-numbers-labels)
		d.need(min(max(heightOf(1.5, rows), label.height()), maxKeptTogether) + 8)
		if i > 0 && d.y > textTop {
			d.rule(d.y)
			d.y += 5
		}
		d.item(item, label, rows)
	}
}

func numberOf(item page.Item) string { return strconv.Itoa(item.Number) + "." }

func (d *document) itemRows(item page.Item, x, width float64) (rows []row) {
	if item.Title != "" {
		rows = append(rows, row{d.column(x, width, item.Title, strongStyle)})
	}
	rows = append(rows, row{d.column(x, width, item.Text, bodyStyle)})
	return append(rows, d.pairRows(x, width, 68, slices.Concat(item.Details, item.Proof), smallStyle)...)
}

func (d *document) item(item page.Item, label row, rows []row) {
	top := d.y
	sheet := d.PageNo()
	if item.Number > 0 {
		d.print(textLeft, top, numberOf(item), strongStyle)
	}
	d.y++
	d.flow(0, label)
	belowLabel := d.y
	d.y = top
	d.flow(1.5, rows...)
	if d.PageNo() == sheet {
		d.y = max(d.y, belowLabel)
	}
	d.y += 3
}

const cellPadding = 4

// grid draws a table, and repeats its head on each sheet.
func (d *document) grid(g *page.Grid) {
	widths := d.gridWidths(g)
	head := d.gridRow(page.Cells(g.Head...), widths, gridHeadStyle)
	first := d.gridRow(g.Rows[0], widths, smallStyle)
	d.need(head.height() + min(first.height(), maxKeptTogether) + 40)
	drawHead := func() {
		d.fill(textLeft, d.y, textWidth, head.height()+6, washColour)
		d.y += 3
		d.flow(6, head)
	}
	drawHead()
	d.onBreak = drawHead
	for _, cells := range g.Rows {
		d.flow(2, d.gridRow(cells, widths, smallStyle))
		d.rule(d.y)
		d.y += 3
	}
	d.onBreak = nil
	d.y += 2
}

func (d *document) gridRow(cells []page.Cell, widths []float64, style textStyle) row {
	r := make(row, len(cells))
	x := textLeft
	for i, cell := range cells {
		r[i] = d.column(x+cellPadding, widths[i]-2*cellPadding, cell.Text, style.toned(cell.Tone))
		x += widths[i]
	}
	return r
}

// gridWidths stretches the columns to fill the width of the text.
func (d *document) gridWidths(g *page.Grid) []float64 {
	needed := g.ColumnWidths(textWidth, func(cell page.Cell) int {
		return int(d.measure(cell.Text, smallStyle.toned(cell.Tone))) + 2*cellPadding + 3
	})
	total := 0
	for _, width := range needed {
		total += width
	}
	widths := make([]float64, len(needed))
	for i, width := range needed {
		widths[i] = float64(width * textWidth / total)
	}
	return widths
}
