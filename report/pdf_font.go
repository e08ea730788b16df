package report

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// MaxFontBytes is the largest font that a PDF takes.
const MaxFontBytes = 64 << 20

// typeface is a font, with the widths that have been looked up in it.
type typeface struct {
	name   string
	file   []byte
	font   *sfnt.Font
	buffer sfnt.Buffer
	widths map[rune]int
	added  bool // to the PDF
}

func newTypeface(name string, file []byte) (*typeface, error) {
	parsed, err := sfnt.Parse(file)
	return &typeface{name: name, file: file, font: parsed, widths: map[rune]int{}}, err
}

// lacking is the width of a character that a typeface cannot draw.
const lacking = -1

// width returns a character's width in thousandths of the type size.
func (t *typeface) width(char rune) int {
	width, known := t.widths[char]
	if known {
		return width
	}
	width = lacking
	// fpdf writes each character as 16 bits.
	if glyph, err := t.font.GlyphIndex(&t.buffer, char); err == nil && glyph != 0 && char < 0xffff {
		em := int(t.font.UnitsPerEm())
		if advance, err := t.font.GlyphAdvance(&t.buffer, glyph, fixed.Int26_6(em), font.HintingNone); err == nil && (char == ' ' || t.hasInk(glyph)) {
			width = (int(advance)*1000 + em/2) / em
		}
	}
	t.widths[char] = width
	return width
}

// hasInk reports whether a glyph shows. Some fonts map the characters that they lack to blanks.
func (t *typeface) hasInk(glyph sfnt.GlyphIndex) bool {
	outline, err := t.font.LoadGlyph(&t.buffer, glyph, fixed.I(10), nil)
	return err == nil && len(outline) > 0
}

// CheckFont reports why a font cannot be used for Options.Font.
func CheckFont(file []byte) error {
	face, err := widerTypeface(file)
	if err != nil {
		return err
	}
	return drawPDF(io.Discard, Options{}, func(d *pdfDocument) {
		d.AddPage()
		d.use(face, 10)
	})
}

// widerTypeface reads the user's font. It refuses what fpdf would print a complaint
// about on standard output, or never finish reading.
func widerTypeface(file []byte) (*typeface, error) {
	face, err := newTypeface("wider", file)
	switch {
	case bytes.HasPrefix(file, []byte("ttcf")):
		err = errors.New("it is a collection of fonts")
	case bytes.HasPrefix(file, []byte("OTTO")):
		err = errors.New("it has PostScript outlines")
	case err != nil:
		err = errors.New("it is not a TrueType font, or is damaged")
	default:
		err = face.checkTables()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; use a single TrueType font (.ttf), such as NanumGothic.ttf", err)
	}
	return face, nil
}

var errDamagedFont = errors.New("the font is damaged")

func (t *typeface) checkTables() error {
	// number reads 16 bits, or gives -1 past the end.
	number := func(table []byte, at int) int {
		if at < 0 || at+2 > len(table) {
			return -1
		}
		return int(binary.BigEndian.Uint16(table[at:]))
	}
	tables := map[string][]byte{}
	for i := range number(t.file, 4) {
		entry := t.file[12+16*i:] // sfnt has read these
		if offset := int64(binary.BigEndian.Uint32(entry[8:])); offset < int64(len(t.file)) {
			tables[string(entry[:4])] = t.file[offset:]
		}
	}
	hasUnicode, cmap := false, tables["cmap"]
	for i := range number(cmap, 2) {
		platform, encoding, offset := number(cmap, 4+8*i), number(cmap, 6+8*i), number(cmap, 8+8*i)<<16|number(cmap, 10+8*i)
		hasUnicode = hasUnicode || (platform == 0 || platform == 3 && encoding == 1) && number(cmap, offset) == 4
	}
	switch rights := number(tables["OS/2"], 8); {
	case tables["glyf"] == nil || tables["CBDT"] != nil || tables["CBLC"] != nil:
		return errors.New("it has pictures in place of outlines")
	case !hasUnicode:
		return errors.New("it has no 16-bit Unicode character map")
	case rights == 2 || rights > 0 && rights&0x300 != 0:
		return errors.New("its licence does not allow a part of it to be embedded")
	case number(tables["name"], 0) != 0 || number(tables["head"], 52) != 0 || number(tables["hhea"], 32) != 0:
		return errors.New("its tables are of a kind that cannot be embedded")
	}
	// A glyph that is made of itself would overflow fpdf's stack.
	for glyph := range t.font.NumGlyphs() {
		if _, err := t.font.LoadGlyph(&t.buffer, sfnt.GlyphIndex(glyph), fixed.I(10), nil); err != nil {
			return errDamagedFont
		}
	}
	return nil
}
