package pdf

import "rungcheck/report/internal/page"

type colour struct{ r, g, b int }

var (
	inkColour    = colour{0x1b, 0x24, 0x30}
	mutedColour  = colour{0x55, 0x61, 0x70}
	lineColour   = colour{0xd5, 0xdb, 0xe3}
	washColour   = colour{0xf3, 0xf5, 0xf8}
	brandColour  = colour{0x16, 0x40, 0x6b}
	tintColour   = colour{0xe3, 0xed, 0xf8}
	whiteColour  = colour{0xff, 0xff, 0xff}
	goodColour   = colour{0x17, 0x66, 0x3a}
	unsureColour = colour{0x85, 0x54, 0x00}
	amberColour  = colour{0xb9, 0x7a, 0x0c}
	badColour    = colour{0xa8, 0x26, 0x20}
)

// fontKind chooses among the Go fonts.
type fontKind int

const (
	regularFont fontKind = iota
	boldFont
	monoFont
)

// textStyle is how text is set. Sizes are multiples of half a point.
type textStyle struct {
	font   fontKind
	size   float64
	colour colour
}

var (
	kickerStyle   = textStyle{boldFont, 8, mutedColour}
	titleStyle    = textStyle{boldFont, 22, inkColour}
	headingStyle  = textStyle{boldFont, 11.5, brandColour}
	headlineStyle = textStyle{boldFont, 11, inkColour}
	strongStyle   = textStyle{boldFont, 9, inkColour}
	bodyStyle     = textStyle{regularFont, 9, inkColour}
	smallStyle    = textStyle{regularFont, 8, inkColour}
	noteStyle     = textStyle{regularFont, 8, mutedColour}
	gridHeadStyle = textStyle{boldFont, 7.5, mutedColour}
)

// leading is the distance from one line to the next.
func (s textStyle) leading() float64 { return s.size + 3.5 }

func (s textStyle) in(c colour) textStyle { return textStyle{s.font, s.size, c} }

// toned sets good or bad news in bold and in its colour.
func (s textStyle) toned(tone page.Tone) textStyle {
	switch tone {
	case page.Good:
		return textStyle{boldFont, s.size, goodColour}
	case page.Unsure:
		return textStyle{boldFont, s.size, unsureColour}
	case page.Bad:
		return textStyle{boldFont, s.size, badColour}
	}
	return s
}

func (d *document) fill(x, y, width, height float64, c colour) {
	d.SetFillColor(c.r, c.g, c.b)
	d.Rect(x, y, width, height, "F")
}

func (d *document) outline(x, y, width, height float64, c colour) {
	d.SetDrawColor(c.r, c.g, c.b)
	d.Rect(x, y, width, height, "D")
}

// rule draws a thin line across the text.
func (d *document) rule(y float64) { d.fill(textLeft, y, textWidth, 0.5, lineColour) }
