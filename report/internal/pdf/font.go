package pdf

import (
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// typeface is a font, with the widths that have been looked up in it.
type typeface struct {
	name     string
	file     []byte
	font     *sfnt.Font
	buffer   sfnt.Buffer
	widths   []int // by character; zero until it is looked up
	embedded bool
}

func newTypeface(name string, file []byte) (*typeface, error) {
	parsed, err := sfnt.Parse(file)
	return &typeface{name: name, file: file, font: parsed}, err
}

const (
	lacking = -1     // the width of a character that a typeface cannot draw
	maxChar = 0xfffe // fpdf writes each character as 16 bits
)

// width returns a character's width in thousandths of the type size.
func (t *typeface) width(char rune) int {
	if char > maxChar {
		return lacking
	}
	if missing := int(char) + 1 - len(t.widths); missing > 0 {
		t.widths = append(t.widths, make([]int, missing)...)
	}
	if t.widths[char] == 0 {
		t.widths[char] = t.lookUpWidth(char)
	}
	return t.widths[char]
}

func (t *typeface) lookUpWidth(char rune) int {
	glyph, err := t.font.GlyphIndex(&t.buffer, char)
	if err != nil || glyph == 0 {
		return lacking
	}
	em := int(t.font.UnitsPerEm())
	advance, err := t.font.GlyphAdvance(&t.buffer, glyph, fixed.Int26_6(em), font.HintingNone)
	if err != nil || char != ' ' && !t.hasInk(glyph) {
		return lacking
	}
	return (int(advance)*1000 + em/2) / em
}

// hasInk reports whether a glyph shows. Some fonts map the characters that they lack to blanks.
func (t *typeface) hasInk(glyph sfnt.GlyphIndex) bool {
	outline, err := t.font.LoadGlyph(&t.buffer, glyph, fixed.I(10), nil)
	return err == nil && len(outline) > 0
}
