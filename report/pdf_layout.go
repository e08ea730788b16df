package report

import (
	"math"
	"slices"
	"strings"

	"rungcheck/rungs"
)

var (
	titleStyle    = textStyle{boldFont, 22, inkColour}
	headingStyle  = textStyle{boldFont, 11.5, brandColour}
	headlineStyle = textStyle{boldFont, 11, inkColour}
	strongStyle   = textStyle{boldFont, 9, inkColour}
	bodyStyle     = textStyle{regularFont, 9, inkColour}
	smallStyle    = textStyle{regularFont, 8, inkColour}
	noteStyle     = textStyle{regularFont, 8, mutedColour}
)

func (s textStyle) in(c colour) textStyle { return textStyle{s.font, s.size, c} }

// toned sets an outcome in bold and in its colour.
func (s textStyle) toned(tone rungs.Outcome) textStyle {
	if c, ok := map[rungs.Outcome]colour{rungs.Met: metColour, rungs.Unknown: unknownColour, rungs.Unmet: unmetColour}[tone]; ok {
		return textStyle{boldFont, s.size, c}
	}
	return s
}

// column is text that has been broken into lines, and where it goes.
type column struct {
	x     float64
	lines []string
	style textStyle
}

func (d *pdfDocument) column(x, width float64, text string, style textStyle) column {
	lines := d.lines(text, style, width)
	if limit := cond(style == titleStyle, min(d.maxLines, 2), d.maxLines); limit > 0 && len(lines) > limit {
		last := d.lines(lines[limit-1], style, width-d.measure(" …", style))[0]
		lines, d.cut = append(lines[:limit-1], last+" …"), true
	}
	return column{x, lines, style}
}

// band is columns side by side. They share the leading of the first.
type band []column

func (b band) depth() (lines int) {
	for _, c := range b {
		lines = max(lines, len(c.lines))
	}
	return lines
}

func (b band) height() float64 { return float64(b.depth()) * b[0].style.leading() }

// maxKept is the height up to which a block is kept on one page.
const maxKept = 240

// draw sets bands one below the other, on one page unless they are very tall.
func (d *pdfDocument) draw(gap float64, bands ...band) {
	height := 0.0
	for _, b := range bands {
		height += b.height() + gap
	}
	d.need(min(height, maxKept))
	for _, b := range bands {
		lead := b[0].style
		for line := range b.depth() {
			d.need(lead.leading())
			for _, c := range b {
				if line < len(c.lines) {
					d.print(c.x, d.y+lead.size-c.style.size, c.lines[line], c.style)
				}
			}
			d.y += lead.leading()
		}
		d.y += gap
	}
}

func (d *pdfDocument) paragraph(text string, style textStyle) {
	d.draw(3, band{d.column(pageLeft, textWidth, text, style)})
}

func (d *pdfDocument) title(kicker, title string) {
	d.paragraph(strings.ToUpper(kicker), textStyle{boldFont, 8, mutedColour})
	d.paragraph(title, titleStyle)
	d.y += 8
}

func (d *pdfDocument) heading(title string) {
	if d.need(110); d.y > pageTop {
		d.y += 14
	}
	if !d.trial {
		d.use(d.faces[boldFont], headingStyle.size) // a bookmark is encoded to suit the current font
		d.Bookmark(metadata(title), 0, d.y)
	}
	d.paragraph(title, headingStyle)
	d.box(pageLeft, d.y-1, textWidth, 1, brandColour, "F")
	d.y += 6
}

func (d *pdfDocument) section(s section) {
	if s.Title != "" {
		if s.Grid != nil && len(s.Grid.Rows) <= 10 { // a short table is not worth splitting
			d.need(float64(60 + 17*len(s.Grid.Rows)))
		}
		d.heading(s.Title)
	}
	if s.Lead != "" {
		d.paragraph(s.Lead, bodyStyle)
	}
	d.pairs(s.Pairs)
	if s.Grid != nil && len(s.Grid.Rows) > 0 {
		d.grid(s.Grid)
	}
	d.items(s.Items)
	for _, note := range s.Notes {
		d.paragraph(note, noteStyle)
	}
}

func (d *pdfDocument) pairs(pairs []pair) {
	for _, b := range d.pairBands(pageLeft, textWidth, 92, pairs, bodyStyle) {
		d.draw(2.5, b)
	}
}

func (d *pdfDocument) pairBands(x, width, labelWidth float64, pairs []pair, style textStyle) (bands []band) {
	for _, p := range pairs {
		b, indent := band{d.column(x, labelWidth-6, p.Label, style.in(mutedColour))}, labelWidth
		if text, isBullet := strings.CutPrefix(p.Text, "- "); isBullet && !p.Literal {
			b, p.Text, indent = append(b, column{x + indent, []string{"•"}, style}), text, indent+8
		}
		bands = append(bands, append(b, d.column(x+indent, width-indent, p.Text, cond(p.Literal, textStyle{monoFont, style.size - 1, inkColour}, style))))
	}
	return bands
}

// items sets a list, with each entry's marker and label in the margin.
func (d *pdfDocument) items(items []item) {
	markers, labels := 0.0, 0.0
	for _, entry := range items {
		markers, labels = max(markers, cond(entry.Marker == "-", 0, math.Ceil(d.measure(entry.Marker, headlineStyle))+5)), max(labels, cond(entry.Label == "", 0, 66.0))
	}
	x, width := pageLeft+markers+labels, textWidth-markers-labels
	for i, entry := range items {
		bands := append([]band{{d.column(x, width, entry.Text, bodyStyle)}}, d.pairBands(x, width, 68, slices.Concat(entry.Details, entry.Proof()), smallStyle)...)
		if entry.Title != "" {
			bands = slices.Insert(bands, 0, band{d.column(x, width, entry.Title, strongStyle)})
		}
		label, height := band{d.column(pageLeft+markers, 62, entry.Label, smallStyle.toned(entry.Tone))}, 0.0
		for _, b := range bands {
			height += b.height() + 1.5
		}
		if d.need(min(max(height, label.height()), maxKept) + 8); i > 0 && d.y > pageTop {
			d.box(pageLeft, d.y, textWidth, 0.5, lineColour, "F")
			d.y += 5
		}
		top, page := d.y, d.PageNo()
		if entry.Marker != "-" {
			d.print(pageLeft, top, entry.Marker, strongStyle)
		}
		d.y++
		d.draw(0, label)
		below := d.y
		d.y = top
		if d.draw(1.5, bands...); d.PageNo() == page {
			d.y = max(d.y, below)
		}
		d.y += 3
	}
}

const cellPadding = 4.0

func (d *pdfDocument) grid(g *grid) {
	headStyle := textStyle{boldFont, 7.5, mutedColour}
	widths := d.gridWidths(g, headStyle)
	set := func(row []cell, style textStyle) (b band) {
		x := pageLeft
		for i, c := range row {
			b, x = append(b, d.column(x+cellPadding, widths[i]-2*cellPadding, c.Text, style.toned(c.Tone))), x+widths[i]
		}
		return b
	}
	head := set(cells(g.Head...), headStyle)
	d.need(head.height() + 50)
	d.onBreak = func() {
		d.box(pageLeft, d.y, textWidth, head.height()+6, washColour, "F")
		d.y += 3
		d.draw(6, head)
	}
	d.onBreak()
	for _, row := range g.Rows {
		d.draw(2, set(row, smallStyle))
		d.box(pageLeft, d.y, textWidth, 0.5, lineColour, "F")
		d.y += 3
	}
	d.onBreak = nil
	d.y += 2
}

// gridWidths gives each column room for its longest word, and shares out the rest by need.
func (d *pdfDocument) gridWidths(g *grid, headStyle textStyle) []float64 {
	least, most := make([]float64, len(g.Head)), make([]float64, len(g.Head))
	note := func(row []cell, style textStyle) {
		for i, c := range row {
			room := func(text string) float64 { return math.Ceil(d.measure(text, style.toned(c.Tone))) + 2*cellPadding + 1 }
			whole := room(c.Text)
			if most[i] = max(most[i], min(whole, textWidth)); whole <= least[i] {
				continue
			}
			for word := range strings.FieldsSeq(c.Text) {
				least[i] = max(least[i], min(cond(slices.Contains(g.Flexible, i), room(word), whole), textWidth/4))
			}
		}
	}
	note(cells(g.Head...), headStyle)
	for _, row := range g.Rows {
		note(row, smallStyle)
	}
	sumLeast, sumMost := 0.0, 0.0
	for i := range least {
		least[i] = max(least[i], 2*cellPadding+1)
		sumLeast, sumMost = sumLeast+least[i], sumMost+most[i]
	}
	widths := make([]float64, len(least))
	for i := range widths {
		switch {
		case sumMost <= textWidth:
			widths[i] = math.Floor(most[i] * textWidth / sumMost)
		case sumLeast >= textWidth:
			widths[i] = math.Floor(least[i] * textWidth / sumLeast)
		default:
			widths[i] = least[i] + math.Floor((most[i]-least[i])*(textWidth-sumLeast)/(sumMost-sumLeast))
		}
	}
	return widths
}
