package report

import (
	"fmt"
	"slices"
	"strings"
)

// cover draws page 1. Long text is cut to as many lines as let the page hold
// everything, and it reports whether any was.
func (d *pdfDocument) cover(c *cover) (cut bool) {
	for d.maxLines, d.trial = 8, true; d.maxLines > 1; d.maxLines-- {
		if d.drawCover(c); d.y <= pageBottom {
			break
		}
	}
	d.trial = false
	d.drawCover(c)
	d.maxLines = 0
	return d.cut
}

// inFull repeats a cover whose text was cut.
func (c *cover) inFull() section {
	return section{Title: "Page 1 in full", Pairs: slices.Concat(
		labelled(pair{Label: "Seller", Text: c.Title}, pair{Label: "Verdict", Text: c.Verdict}, pair{Label: "Danger", Text: c.Danger}), c.Asides, c.Dials, c.Terms, c.Facts,
	)}
}

func (d *pdfDocument) drawCover(c *cover) {
	d.y, d.cut = pageTop, false
	d.title(documentKind, c.Title)
	d.verdict(c)
	if c.Danger != "" {
		d.y += 8
		d.paragraph("Danger. "+c.Danger, strongStyle.in(unmetColour))
	}
	if len(c.Stairs) > 0 {
		d.heading("What your agent may do")
		d.stairs(c.Stairs)
		d.pairs(c.Dials)
	}
	if len(c.Terms) > 0 {
		d.section(section{Title: "Terms, as published", Pairs: c.Terms})
	}
	d.section(section{Title: "What was examined", Pairs: c.Facts})
	if d.cut {
		d.paragraph("Some text is cut short here. The next section gives it in full.", noteStyle)
	}
}

func (d *pdfDocument) verdict(c *cover) {
	const badge, padding = 84.0, 12.0
	x, width := pageLeft+badge+padding, textWidth-badge-2*padding
	bands := append([]band{{d.column(x, width, c.Verdict, headlineStyle)}}, d.pairBands(x, width, 62, c.Asides, bodyStyle)...)
	text := 0.0
	for _, b := range bands {
		text += b.height() + 3
	}
	top, height := d.y, max(text+2*padding-3, 76)
	d.box(pageLeft, top, textWidth, height, washColour, "F")
	d.box(pageLeft, top, badge, height, brandColour, "F")
	centre := func(offset float64, text string, size float64) {
		style := textStyle{boldFont, size, whiteColour}
		d.print(pageLeft+(badge-d.measure(text, style))/2, top+height/2+offset, text, style)
	}
	if c.Rung == "" {
		centre(-8, c.RungName, 11)
	} else {
		centre(-31, "Rung", 9)
		centre(-22, c.Rung, 32)
		centre(17, c.RungName, 9)
	}
	d.y = top + (height-text+3)/2
	d.draw(3, bands...)
	d.y = top + height
}

// stairs draws the ladder. Each state has its own words and edge, as well as its colour.
func (d *pdfDocument) stairs(stairs []stair) {
	const gap, width, lowest, rise = 4.75, 96.0, 36.0, 13.0
	floor, x, height := d.y+12+lowest+4*rise, pageLeft, lowest
	var may, undo band
	for _, s := range stairs {
		top, ink := floor-height, mutedColour
		switch s.State {
		case stairVerified:
			ink = whiteColour
			d.box(x, top, width, height, brandColour, "F")
		case stairDocumented:
			ink = brandColour
			d.box(x, top, width, height, tintColour, "F")
			d.box(x, top, width, height, ink, "D")
			d.box(x+2, top+2, width-4, height-4, ink, "D")
		case stairUnknown:
			ink = unknownColour
			d.SetDashPattern([]float64{3, 2}, 0)
			d.box(x, top, width, height, ink, "D")
			d.SetDashPattern(nil, 0)
		case stairUnmet:
			d.box(x, top, width, height, ink, "D")
		}
		if s.Flag != "" {
			d.print(x, top-12, "▼ "+strings.ToUpper(s.Flag), textStyle{boldFont, 7.5, brandColour})
		}
		d.print(x+7, top+5, fmt.Sprintf("%d %s", s.Rung, s.Name), textStyle{boldFont, 10, ink})
		d.print(x+7, top+19, s.Status, smallStyle.in(ink))
		may = append(may, column{x, d.lines(s.May, smallStyle, width-4), smallStyle})
		undo = append(undo, column{x, d.lines("Undo: "+s.Undo, noteStyle, width-4), noteStyle})
		x, height = x+width+gap, height+rise
	}
	d.y = floor + 5
	d.draw(2, may, undo)
	d.y += 6
}
