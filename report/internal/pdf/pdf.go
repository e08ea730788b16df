// Package pdf draws a page as an A4 PDF. The same page always gives the same bytes.
package pdf

import (
	"fmt"
	"io"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"rungcheck/report/internal/page"
)

// The sheet, in points. An exhibit is checked by drawing it again, perhaps on another
// processor, so layout never adds to a product that could have been rounded.
const (
	sheetWidth  = 595.0
	sheetHeight = 842.0
	textLeft    = 48.0
	textTop     = 48.0
	textBottom  = 778.0
	textWidth   = sheetWidth - 2*textLeft
)

// document is a PDF as it is being drawn.
type document struct {
	*fpdf.Fpdf
	faces   map[fontKind]*typeface
	wider   *typeface    // the user's font, if any
	setting fontSetting  // the font in use
	ink     colour       // of the text
	y       float64      // the top of what comes next
	speltOn map[int]bool // the sheets on which a character had to be spelt out
	onBreak func()       // draws what a new sheet starts with
	waiting opening      // of the section in hand, until its first block is placed
}

// Write draws a page. The wider font, if not nil, draws the characters that the Go fonts lack.
func Write(w io.Writer, p *page.Page, widerFont []byte) error {
	return create(w, widerFont, func(d *document) {
		d.describe(p)
		d.newSheet()
		d.top(p)
		for _, section := range p.Cover {
			d.section(section)
		}
		if len(p.Cover) > 0 && d.PageNo() == 1 && d.y > sheetHeight/2 {
			d.newSheet()
		}
		for _, section := range p.Sections {
			d.section(section)
		}
		d.footers(p.Footer)
	})
}

func create(w io.Writer, widerFont []byte, draw func(*document)) (err error) {
	d := &document{
		Fpdf:    fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: sheetWidth, Ht: sheetHeight}}),
		faces:   map[fontKind]*typeface{},
		speltOn: map[int]bool{},
	}
	goFonts := map[fontKind][]byte{regularFont: goregular.TTF, boldFont: gobold.TTF, monoFont: gomono.TTF}
	for kind, file := range goFonts {
		d.faces[kind], err = newTypeface(fmt.Sprint("go", kind), file)
		if err != nil {
			return err
		}
	}
	if widerFont != nil {
		d.wider, err = widerTypeface(widerFont)
		if err != nil {
			return fmt.Errorf("cannot use the font: %w", err)
		}
	}
	defer func() {
		if failure := recover(); failure != nil { // fpdf reads a font without checking its bounds
			err = fmt.Errorf("the PDF could not be made (%v); if a font was given, try another", failure)
		}
	}()
	d.SetCatalogSort(true)
	d.SetAutoPageBreak(false, 0)
	draw(d)
	return d.Output(w)
}

func (d *document) describe(p *page.Page) {
	title := p.Title
	if p.Kind != "" {
		title += ": " + p.Kind
	}
	date := p.Date
	if date.IsZero() {
		date = time.Unix(0, 0) // or fpdf would read the clock
	}
	d.SetTitle(metadata(title), true)
	d.SetCreator("rungcheck", false)
	d.SetLang("en")
	d.SetCreationDate(date.UTC())
	d.SetModificationDate(date.UTC())
}

// metadata makes text fit for a bookmark or the file's title, where fpdf takes 16-bit characters only.
func metadata(text string) string {
	var fit strings.Builder
	for _, char := range text {
		if char > 0xffff {
			fit.WriteString(codePointOf(char))
		} else {
			fit.WriteRune(char)
		}
	}
	return fit.String()
}

func (d *document) newSheet() {
	d.AddPage()
	d.y = textTop
	if d.onBreak != nil {
		d.onBreak()
	}
}

// need starts a new sheet unless this much room is left, below any opening that waits to be drawn.
func (d *document) need(height float64) {
	waiting := d.waiting
	d.waiting = opening{}
	if d.y+waiting.height+height > textBottom {
		d.newSheet()
	}
	d.open(waiting)
}

const speltNote = "A character that the font lacks is shown as its Unicode number, in brackets. " +
	"Given a wider font, rungcheck can draw most, but not emoji."

// footers goes back over the sheets, now that their number is known.
func (d *document) footers(text string) {
	style := textStyle{regularFont, 7, mutedColour}
	sheets := d.PageCount()
	for sheet := 1; sheet <= sheets; sheet++ {
		d.SetPage(sheet)
		d.setting = fontSetting{}
		d.rule(textBottom + 12)
		d.print(textLeft, textBottom+17, text, style)
		number := fmt.Sprintf("Page %d of %d", sheet, sheets)
		d.print(textLeft+textWidth-d.measure(number, style), textBottom+17, number, style)
		if d.speltOn[sheet] {
			d.print(textLeft, textBottom+28, speltNote, style)
		}
	}
}
