package pdf

import "rungcheck/report/internal/page"

// bars draws each bar between its label and its text.
func (d *document) bars(bars []page.Bar) {
	const (
		labelWidth = 150.0
		valueWidth = 105.0
		gap        = 8.0
		height     = 9.0
		left       = textLeft + labelWidth + gap
		width      = textWidth - labelWidth - valueWidth - 2*gap
	)
	for _, bar := range bars {
		style := smallStyle.toned(bar.Tone)
		r := row{
			d.column(textLeft, labelWidth, bar.Label, smallStyle),
			d.column(left+width+gap, valueWidth, bar.Text, style),
		}
		d.need(min(r.height(), maxKeptTogether))
		shade := brandColour
		if bar.Tone == page.Unsure {
			shade = amberColour
		}
		d.fill(left, d.y, width*bar.Whole, height, lineColour)
		d.fill(left, d.y, width*bar.Part, height, shade)
		d.flow(3, r)
	}
}
