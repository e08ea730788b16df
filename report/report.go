// Package report renders scorecards. It never scores, and it treats all text in a
// scorecard as untrusted: in every format that text stays text.
package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rungcheck/rungs"
)

// Format is a way to write a scorecard.
type Format struct {
	Name       string
	Extensions []string // those that choose it for an output file
	Binary     bool

	write func(io.Writer, *rungs.Scorecard, Options) error
	page  func(io.Writer, page, Options) error // nil for a format that is not for reading

	compare func(io.Writer, []rankedCard, Options) error // nil to draw the comparison's page
}

// Formats lists them all. The first is the default.
var Formats = []Format{
	{Name: "table", Extensions: []string{".txt"}, write: writeTable, page: tablePage, compare: compareTable},
	{Name: "json", Extensions: []string{".json", ".jsonl"}, write: writeJSON, compare: compareJSON},
	{Name: "markdown", Extensions: []string{".md", ".markdown"}, write: writeMarkdown, page: markdownPage},
	{Name: "html", Extensions: []string{".html", ".htm"}, write: writeHTML, page: htmlPage},
	{Name: "pdf", Extensions: []string{".pdf"}, Binary: true, write: writePDF, page: pdfPage},
	{Name: "csv", Extensions: []string{".csv"}, write: writeCSV, compare: compareCSV},
	{Name: "email", Extensions: []string{".eml"}, write: writeEmail, compare: compareEmail},
}

// Options adjust a rendering. The zero value suits a file.
type Options struct {
	Width   int  // of a terminal; 0 means 80 columns
	Color   bool // for a terminal
	Verbose bool // every product, finding, evidence pointer and call

	Terminal bool   // the output is one
	Font     []byte // a TrueType font, for the characters of a PDF that the Go fonts lack

	dated time.Time // of a page, where it has a date
}

// unwrittenExtensions promise a kind of file that a table is not.
const unwrittenExtensions = `.doc .docx .odt .rtf .pages .xls .xlsx .xlsm .ods .numbers .tsv .ppt .pptx .odp .key
	.xml .xhtml .mht .mhtml .yaml .yml .toml .ndjson .msg .epub .tex .ps .png .jpg .jpeg .gif .svg .webp .gz .tgz .tar .7z`

// ChooseFormat returns the named format, else the one that a file's extension
// implies, else the default. The extension of a kind of file that is not written is an error.
func ChooseFormat(name, file string) (Format, error) {
	name, extension := strings.ToLower(name), strings.ToLower(filepath.Ext(file))
	for _, format := range Formats {
		if format.Name == name || slices.Contains(format.Extensions, "."+name) || name == "" && slices.Contains(format.Extensions, extension) {
			return format, nil
		}
	}
	switch names := strings.Join(FormatNames(), ", "); {
	case name != "":
		return Format{}, fmt.Errorf("there is no format %q; use one of %s", name, names)
	case extension == ".har":
		return Format{}, fmt.Errorf("-o writes a document, chosen with --format; for a HAR file, use --evidence %s", file)
	case extension == ".zip":
		return Format{}, fmt.Errorf("-o writes a document, chosen with --format; for a ZIP file, use --exhibit %s", file)
	case slices.Contains(strings.Fields(unwrittenExtensions), extension):
		return Format{}, fmt.Errorf("rungcheck writes no %s files; choose another extension, or give --format one of %s", extension, names)
	}
	return Formats[0], nil
}

// FormatNames lists the formats' names.
func FormatNames() (names []string) {
	for _, format := range Formats {
		names = append(names, format.Name)
	}
	return names
}

// Suits reports a format that would garble a terminal.
func (f Format) Suits(options Options) error {
	if f.Binary && options.Terminal {
		return fmt.Errorf("a %s cannot be shown in a terminal; send it to a file, with -o FILE or > FILE", f.Name)
	}
	return nil
}

// Write renders one scorecard.
func (f Format) Write(w io.Writer, card *rungs.Scorecard, options Options) error {
	return buffered(w, func(out io.Writer) error { return f.write(out, card, options) })
}

func (f Format) writePage(w io.Writer, p page, options Options) error {
	if f.page == nil {
		return fmt.Errorf("this cannot be written as %s; leave --format out", f.Name)
	}
	if err := f.Suits(options); err != nil {
		return err
	}
	return buffered(w, func(out io.Writer) error { return f.page(out, p, options) })
}

// buffered lets a renderer ignore each write's error: the flush reports the first.
func buffered(w io.Writer, render func(io.Writer) error) error {
	out := bufio.NewWriterSize(w, 32<<10)
	if err := render(out); err != nil {
		return err
	}
	return out.Flush()
}
