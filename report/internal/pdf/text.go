package pdf

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// faceFor returns the typeface that draws a character, or nil. The wider font never
// draws what a Go font can, so that no font in an exhibit can turn a 1 into a 5.
func (d *document) faceFor(char rune, own *typeface) *typeface {
	if own.width(char) != lacking {
		return own
	}
	if d.wider != nil && d.wider.width(char) != lacking {
		return d.wider
	}
	return nil
}

// codePointOf stands for a character that no font has.
func codePointOf(char rune) string { return fmt.Sprintf("[%U]", char) }

// advance returns a character's width in thousandths of the type size, spelt out if need be.
func (d *document) advance(char rune, own *typeface) (width int) {
	if face := d.faceFor(char, own); face != nil {
		return face.width(char)
	}
	for _, letter := range codePointOf(char) {
		width += own.width(letter)
	}
	return width
}

// measure returns the width of text in points.
func (d *document) measure(text string, style textStyle) float64 {
	own := d.faces[style.font]
	width := 0
	for _, char := range text {
		width += d.advance(char, own)
	}
	return float64(width) * style.size / 1000
}

// lines breaks text to a width in points.
func (d *document) lines(text string, style textStyle, width float64) (lines []string) {
	room := int(width * 1000 / style.size)
	text = strings.Join(strings.Fields(text), " ")
	for {
		end := d.lineEnd(text, d.faces[style.font], room)
		lines = append(lines, text[:end])
		text = strings.TrimPrefix(text[end:], " ")
		if text == "" {
			return lines
		}
	}
}

// lineEnd returns where the first line ends: at a space, else after punctuation, else anywhere.
func (d *document) lineEnd(text string, own *typeface, room int) int {
	var lastSpace, lastMark int
	for i, char := range text {
		if char == ' ' {
			lastSpace = i
		}
		room -= d.advance(char, own)
		if room >= 0 || i == 0 {
			if unicode.IsPunct(char) {
				lastMark = i + utf8.RuneLen(char)
			}
			continue
		}
		switch {
		case lastSpace > i/3:
			return lastSpace
		case lastMark > i/2:
			return lastMark
		}
		return i
	}
	return len(text)
}

type fontSetting struct {
	face  *typeface
	size  float64
	sheet int
}

// use selects a typeface, and embeds it the first time.
func (d *document) use(face *typeface, size float64) {
	if !face.embedded {
		face.embedded = true
		d.AddUTF8FontFromBytes(face.name, "", bytes.Clone(face.file)) // fpdf writes into what it is given
	}
	setting := fontSetting{face, size, d.PageNo()}
	if setting != d.setting {
		d.setting = setting
		d.SetFont(face.name, "", size)
	}
}

// print draws one line, whose box has its top left corner at x and y.
func (d *document) print(x, y float64, text string, style textStyle) {
	if style.colour != d.ink {
		d.ink = style.colour
		d.SetTextColor(d.ink.r, d.ink.g, d.ink.b)
	}
	own := d.faces[style.font]
	current := own
	var run strings.Builder // characters in the current typeface
	for _, char := range text {
		face := d.faceFor(char, own)
		shown := string(char)
		if face == nil {
			face = own
			shown = codePointOf(char)
			d.speltOn[d.PageNo()] = true
		}
		if face != current {
			d.printRun(x, y, run.String(), current, style)
			x += d.measure(run.String(), style)
			run.Reset()
			current = face
		}
		run.WriteString(shown)
	}
	d.printRun(x, y, run.String(), current, style)
}

func (d *document) printRun(x, y float64, text string, face *typeface, style textStyle) {
	if text == "" {
		return
	}
	d.use(face, style.size)
	if face == d.wider { // its glyphs must stay in their place
		d.ClipRect(x, y, d.measure(text, style), style.leading(), false)
		defer d.ClipEnd()
	}
	d.Text(x, y+style.size, text)
}
