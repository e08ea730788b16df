package pdf

import (
	"cmp"
	"strings"

	"rungcheck/report/internal/page"
)

// top draws the title, the alerts and the answer.
func (d *document) top(p *page.Page) {
	d.paragraph(strings.ToUpper(cmp.Or(p.Kind, "rungcheck")), kickerStyle)
	style := titleStyle
	if d.measure(p.Title, style) > 1.5*textWidth { // it would push the answer down the sheet
		style = strongStyle
	}
	d.paragraph(p.Title, style)
	d.y += 8
	for _, alert := range p.Alerts {
		d.paragraph(alert.Label+": "+alert.Text, strongStyle.toned(alert.Tone))
		d.y += 4
	}
	if p.Badge != nil && d.answerBox(p) {
		return
	}
	if p.Headline != "" {
		d.paragraph(p.Headline, headlineStyle)
		d.y += 8
	}
	d.pairs(p.Answer)
}

const (
	badgeWidth     = 72.0
	badgeMinHeight = 76.0
	boxPadding     = 12.0
)

// answerBox draws the answer beside its badge. It draws nothing, and returns false,
// if the box would not fit on the sheet.
func (d *document) answerBox(p *page.Page) bool {
	const (
		gap   = 3.0
		x     = textLeft + badgeWidth + boxPadding
		width = textWidth - badgeWidth - 2*boxPadding
	)
	rows := []row{{d.column(x, width, p.Headline, headlineStyle)}}
	rows = append(rows, d.pairRows(x, width, 84, p.Answer, bodyStyle)...)
	textHeight := heightOf(gap, rows) - gap
	height := max(textHeight+2*boxPadding, badgeMinHeight)
	top := d.y
	if top+height > textBottom {
		return false
	}
	d.fill(textLeft, top, textWidth, height, washColour)
	d.badge(p.Badge, top, height)
	d.y = top + (height-textHeight)/2
	d.flow(gap, rows...)
	d.y = top + height
	return true
}

func (d *document) badge(badge *page.Badge, top, height float64) {
	d.fill(textLeft, top, badgeWidth, height, brandColour)
	centre := func(offset float64, text string, size float64) {
		style := textStyle{boldFont, size, whiteColour}
		d.print(textLeft+(badgeWidth-d.measure(text, style))/2, top+height/2+offset, text, style)
	}
	if badge.Figure == "" {
		centre(-8, badge.Caption, 11)
		return
	}
	centre(-31, badge.Label, 9)
	centre(-22, badge.Figure, 32)
	centre(17, badge.Caption, 9)
}

const (
	stairWidth  = 96.0
	stairGap    = 4.75
	stairLowest = 32.0
	stairRise   = 8.0
	flagHeight  = 12.0
)

func (d *document) stairs(stairs []page.Stair) {
	const pictureHeight = flagHeight + stairLowest + 4*stairRise
	d.need(pictureHeight + 60)
	floor := d.y + pictureHeight
	x := textLeft
	height := stairLowest
	var texts, notes row
	for _, stair := range stairs {
		top := floor - height
		ink := d.stairBox(stair.State, x, top, height)
		if stair.Flag != "" {
			d.print(x, top-flagHeight, "▼ "+strings.ToUpper(stair.Flag), gridHeadStyle.in(brandColour))
		}
		d.print(x+7, top+4, stair.Name, textStyle{boldFont, 10, ink})
		d.print(x+7, top+17, stair.Status, smallStyle.in(ink))
		texts = append(texts, d.column(x, stairWidth-4, stair.Text, smallStyle))
		notes = append(notes, d.column(x, stairWidth-4, stair.Note, noteStyle))
		x += stairWidth + stairGap
		height += stairRise
	}
	d.y = floor + 5
	d.flow(2, texts, notes)
	d.y += 6
}

// stairBox gives each state its own edge as well as its colour. It returns the colour for the text.
func (d *document) stairBox(state page.StairState, x, top, height float64) colour {
	switch state {
	case page.Verified:
		d.fill(x, top, stairWidth, height, brandColour)
		return whiteColour
	case page.Documented:
		d.fill(x, top, stairWidth, height, tintColour)
		d.outline(x, top, stairWidth, height, brandColour)
		d.outline(x+2, top+2, stairWidth-4, height-4, brandColour)
		return brandColour
	case page.Unseen:
		d.SetDashPattern([]float64{3, 2}, 0)
		d.outline(x, top, stairWidth, height, unsureColour)
		d.SetDashPattern(nil, 0)
		return unsureColour
	default:
		d.outline(x, top, stairWidth, height, mutedColour)
		return mutedColour
	}
}
