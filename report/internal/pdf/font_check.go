package pdf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// CheckFont reports why a file cannot be used as the wider font.
func CheckFont(file []byte) error {
	face, err := widerTypeface(file)
	if err != nil {
		return err
	}
	return create(io.Discard, nil, func(d *document) {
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

// Where the OpenType specification puts the fields that fpdf depends on, in bytes.
const (
	tableCountAt    = 4  // in the file
	tableRecordsAt  = 12 // in the file
	tableRecordSize = 16
	embeddingAt     = 8  // fsType, in OS/2
	glyphFormatAt   = 52 // glyphDataFormat, in head
	metricFormatAt  = 32 // metricDataFormat, in hhea

	restrictedLicence   = 0x0002
	wholeOrBitmapsOnly  = 0x0300
	unicodePlatform     = 0
	windowsPlatform     = 3
	windowsBMPEncoding  = 1
	segmentedCmapFormat = 4
)

func (t *typeface) checkTables() error {
	tables := tablesOf(t.file)
	rights := uint16At(tables["OS/2"], embeddingAt)
	switch {
	case tables["glyf"] == nil || tables["CBDT"] != nil || tables["CBLC"] != nil:
		return errors.New("it has pictures in place of outlines")
	case !hasUnicodeMap(tables["cmap"]):
		return errors.New("it has no 16-bit Unicode character map")
	case rights == restrictedLicence || rights > 0 && rights&wholeOrBitmapsOnly != 0:
		return errors.New("its licence does not allow a part of it to be embedded")
	case uint16At(tables["name"], 0) != 0,
		uint16At(tables["head"], glyphFormatAt) != 0,
		uint16At(tables["hhea"], metricFormatAt) != 0:
		return errors.New("its tables are of a kind that cannot be embedded")
	}
	// A glyph that is made of itself would overflow fpdf's stack.
	for glyph := range t.font.NumGlyphs() {
		if _, err := t.font.LoadGlyph(&t.buffer, sfnt.GlyphIndex(glyph), fixed.I(10), nil); err != nil {
			return errors.New("the font is damaged")
		}
	}
	return nil
}

// tablesOf returns the rest of the file from the start of each table. Package sfnt has
// already checked that the file holds all of its table records.
func tablesOf(file []byte) map[string][]byte {
	tables := map[string][]byte{}
	for i := range uint16At(file, tableCountAt) {
		record := file[tableRecordsAt+tableRecordSize*i:]
		offset := int64(binary.BigEndian.Uint32(record[8:]))
		if offset < int64(len(file)) {
			tables[string(record[:4])] = file[offset:]
		}
	}
	return tables
}

func hasUnicodeMap(cmap []byte) bool {
	for i := range uint16At(cmap, 2) {
		record := 4 + 8*i
		platform := uint16At(cmap, record)
		encoding := uint16At(cmap, record+2)
		offset := uint16At(cmap, record+4)<<16 | uint16At(cmap, record+6)
		isUnicode := platform == unicodePlatform || platform == windowsPlatform && encoding == windowsBMPEncoding
		if isUnicode && uint16At(cmap, offset) == segmentedCmapFormat {
			return true
		}
	}
	return false
}

// uint16At reads 16 bits, or gives -1 past the end.
func uint16At(table []byte, at int) int {
	if at < 0 || at+2 > len(table) {
		return -1
	}
	return int(binary.BigEndian.Uint16(table[at:]))
}
