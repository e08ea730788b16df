package report

import (
	"fmt"
	"io"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"

	"rungcheck/rungs"
)

// The page is A4, in points. An exhibit is checked by drawing it again, perhaps on
// another processor, so layout never adds to a product that could have been rounded.
const (
	pageWidth, pageHeight = 595.0, 842.0
	pageLeft, pageTop     = 48.0, 48.0
	pageBottom            = 778.0
	textWidth             = pageWidth - 2*pageLeft
)

// pdfDocument is a PDF as it is being drawn.
type pdfDocument struct {
	*fpdf.Fpdf
	faces   [3]*typeface // by fontKind
	wider   *typeface
	setting fontSetting
	y       float64      // the top of what comes next
	speltOn map[int]bool // the pages on which a character had to be spelt out
	onBreak func()       // draws what a new page starts with

	trial    bool // only measure
	maxLines int  // if set, text is cut to this many lines, and the page never breaks
	cut      bool // some text was
}

func writePDF(w io.Writer, card *rungs.Scorecard, options Options) error {
	v := newDocumentView(card)
	return drawPDF(w, options, func(d *pdfDocument) {
		d.describe(v.Title()+": "+documentKind, v.ObservedAt)
		d.newPage()
		c, sections := v.cover(), v.documentSections()
		if cut := d.cover(c); cut {
			sections = append([]section{c.inFull()}, sections...)
		}
		if len(c.Stairs) > 0 {
			d.newPage()
		}
		for _, s := range sections {
			d.section(s)
		}
		d.footers("Evidence SHA-256 " + v.EvidenceSHA256)
	})
}

func pdfPage(w io.Writer, p page, options Options) error {
	return drawPDF(w, options, func(d *pdfDocument) {
		d.describe(p.Title, options.dated)
		d.newPage()
		d.title("rungcheck", p.Title)
		if p.Headline != "" {
			d.paragraph(p.Headline, headlineStyle)
			d.y += 8
		}
		for _, s := range p.Sections {
			d.section(s)
		}
		d.footers("rungcheck")
	})
}

func drawPDF(w io.Writer, options Options, draw func(*pdfDocument)) (err error) {
	d := &pdfDocument{Fpdf: fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: pageWidth, Ht: pageHeight}}), speltOn: map[int]bool{}}
	for kind, file := range [][]byte{regularFont: goregular.TTF, boldFont: gobold.TTF, monoFont: gomono.TTF} {
		if d.faces[kind], err = newTypeface(fmt.Sprint("go", kind), file); err != nil {
			return err
		}
	}
	if options.Font != nil {
		if d.wider, err = widerTypeface(options.Font); err != nil {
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

func (d *pdfDocument) describe(title string, date time.Time) {
	if date.IsZero() {
		date = time.Unix(0, 0) // or fpdf would read the clock
	}
	d.SetTitle(metadata(title), true)
	d.SetCreator("rungcheck", false)
	d.SetLang("en")
	d.SetCreationDate(date.UTC())
	d.SetModificationDate(date.UTC())
}

func (d *pdfDocument) newPage() {
	d.AddPage()
	if d.y = pageTop; d.onBreak != nil {
		d.onBreak()
	}
}

// need starts a new page unless this much room is left.
func (d *pdfDocument) need(height float64) {
	if d.y+height > pageBottom && d.maxLines == 0 {
		d.newPage()
	}
}

const speltNote = "A character that the font lacks is shown as its Unicode number, in brackets. A wider font (--font FILE) can draw most, but not emoji."

// footers goes back over the pages, now that their number is known.
func (d *pdfDocument) footers(text string) {
	style, pages := textStyle{regularFont, 7, mutedColour}, d.PageCount()
	for page := 1; page <= pages; page++ {
		d.SetPage(page)
		d.setting = fontSetting{}
		d.box(pageLeft, pageBottom+12, textWidth, 0.5, lineColour, "F")
		d.print(pageLeft, pageBottom+17, text, style)
		number := fmt.Sprintf("Page %d of %d", page, pages)
		d.print(pageLeft+textWidth-d.measure(number, style), pageBottom+17, number, style)
		if d.speltOn[page] {
			d.print(pageLeft, pageBottom+28, speltNote, style)
		}
	}
}
