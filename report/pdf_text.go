package report

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type colour struct{ r, g, b int }

var (
	inkColour     = colour{0x1b, 0x24, 0x30}
	mutedColour   = colour{0x55, 0x61, 0x70}
	lineColour    = colour{0xd5, 0xdb, 0xe3}
	washColour    = colour{0xf3, 0xf5, 0xf8}
	brandColour   = colour{0x16, 0x40, 0x6b}
	tintColour    = colour{0xe3, 0xed, 0xf8}
	whiteColour   = colour{0xff, 0xff, 0xff}
	metColour     = colour{0x17, 0x66, 0x3a}
	unknownColour = colour{0x85, 0x54, 0x00}
	unmetColour   = colour{0xa8, 0x26, 0x20}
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

func (s textStyle) leading() float64 { return s.size + 3.5 }

// faceFor returns the typeface that draws a character, or nil. The wider font never
// draws what a Go font can, so that no font in an exhibit can turn a 1 into a 5.
func (d *pdfDocument) faceFor(char rune, style textStyle) *typeface {
	for _, face := range []*typeface{d.faces[style.font], d.wider} {
		if face != nil && face.width(char) != lacking {
			return face
		}
	}
	return nil
}

func spelt(char rune) string { return fmt.Sprintf("[%U]", char) }

// advance returns a character's width in thousandths of the type size, spelt out if need be.
func (d *pdfDocument) advance(char rune, style textStyle) (width int) {
	if face := d.faceFor(char, style); face != nil {
		return face.width(char)
	}
	for _, letter := range spelt(char) {
		width += d.faces[style.font].width(letter)
	}
	return width
}

// measure returns the width of text in points.
func (d *pdfDocument) measure(text string, style textStyle) float64 {
	width := 0
	for _, char := range text {
		width += d.advance(char, style)
	}
	return float64(width) * style.size / 1000
}

// lines breaks text to a width: at a space, else after punctuation, else anywhere.
func (d *pdfDocument) lines(text string, style textStyle, width float64) (lines []string) {
	room := int(width * 1000 / style.size)
	for text = strings.Join(strings.Fields(text), " "); ; {
		end, used, space, mark := 0, 0, 0, 0
		for end < len(text) {
			char, size := utf8.DecodeRuneInString(text[end:])
			if char == ' ' {
				space = end
			}
			if used += d.advance(char, style); used > room && end > 0 {
				break
			}
			if end += size; unicode.IsPunct(char) {
				mark = end
			}
		}
		switch {
		case end == len(text):
			return append(lines, text)
		case space > end/3:
			end = space
		case mark > end/2:
			end = mark
		}
		lines, text = append(lines, text[:end]), strings.TrimPrefix(text[end:], " ")
	}
}

// use selects a typeface, and embeds it the first time.
func (d *pdfDocument) use(face *typeface, size float64) {
	if !face.added {
		face.added = true
		d.AddUTF8FontFromBytes(face.name, "", bytes.Clone(face.file)) // fpdf writes into what it is given
	}
	if setting := (fontSetting{face, size, d.PageNo()}); setting != d.setting {
		d.setting = setting
		d.SetFont(face.name, "", size)
	}
}

type fontSetting struct {
	face *typeface
	size float64
	page int
}

// print draws one line, whose box has its top left corner at x and y.
func (d *pdfDocument) print(x, y float64, text string, style textStyle) {
	if d.trial {
		return
	}
	d.SetTextColor(style.colour.r, style.colour.g, style.colour.b)
	var run strings.Builder
	current := d.faces[style.font]
	flush := func() {
		if run.Len() == 0 {
			return
		}
		width := d.measure(run.String(), style)
		d.use(current, style.size)
		if current == d.wider { // its glyphs must stay in their place
			d.ClipRect(x, y, width, style.leading(), false)
			defer d.ClipEnd()
		}
		d.Text(x, y+style.size, run.String())
		x += width
		run.Reset()
	}
	for _, char := range text {
		face, shown := d.faceFor(char, style), string(char)
		if face == nil {
			face, shown, d.speltOn[d.PageNo()] = d.faces[style.font], spelt(char), true
		}
		if face != current {
			flush()
			current = face
		}
		run.WriteString(shown)
	}
	flush()
}

// box draws a rectangle: "F" fills it, and "D" draws its edge.
func (d *pdfDocument) box(x, y, width, height float64, c colour, how string) {
	if !d.trial {
		d.SetFillColor(c.r, c.g, c.b)
		d.SetDrawColor(c.r, c.g, c.b)
		d.Rect(x, y, width, height, how)
	}
}

// metadata makes text fit for a bookmark or the file's title, where fpdf takes 16-bit characters only.
func metadata(text string) string {
	var fit strings.Builder
	for _, char := range text {
		fit.WriteString(cond(char > 0xffff, spelt(char), string(char)))
	}
	return fit.String()
}
