package report

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/markdown"
	"rungcheck/report/internal/page"
	"rungcheck/report/internal/pdf"
	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Format is a way to write a document.
type Format struct {
	Name       string
	Extensions []string // those that choose it for an output file
	Binary     bool
}

const (
	tableFormat    = "table"
	jsonFormat     = "json"
	markdownFormat = "markdown"
	htmlFormat     = "html"
	pdfFormat      = "pdf"
	csvFormat      = "csv"
	emailFormat    = "email"
)

// allFormats lists those of a scorecard. The first is the default.
var allFormats = []Format{
	{Name: tableFormat, Extensions: []string{".txt"}},
	{Name: jsonFormat, Extensions: []string{".json", ".jsonl"}},
	{Name: markdownFormat, Extensions: []string{".md", ".markdown"}},
	{Name: htmlFormat, Extensions: []string{".html", ".htm"}},
	{Name: pdfFormat, Extensions: []string{".pdf"}, Binary: true},
	{Name: csvFormat, Extensions: []string{".csv"}},
	{Name: emailFormat, Extensions: []string{".eml"}},
}

// FormatNames lists the formats' names.
func FormatNames() (names []string) {
	for _, format := range allFormats {
		names = append(names, format.Name)
	}
	return names
}

// ChooseFormat returns the named format, else the one that a file's extension
// implies, else the default. The extension of a kind of file that is not written is an error.
func ChooseFormat(name, file string) (Format, error) {
	if name == "" {
		return formatOfFile(file)
	}
	name = strings.ToLower(name)
	for _, format := range allFormats {
		if format.Name == name || slices.Contains(format.Extensions, "."+name) {
			return format, nil
		}
	}
	return Format{}, wording.Errorf("there is no format %q; use one of %s", name, strings.Join(FormatNames(), ", "))
}

// unwrittenExtensions promise a kind of file that a table is not.
const unwrittenExtensions = `.doc .docx .odt .rtf .pages .xls .xlsx .xlsm .ods .numbers .tsv
	.ppt .pptx .odp .key .xml .xhtml .mht .mhtml .yaml .yml .toml .ndjson .msg .epub .tex .ps
	.png .jpg .jpeg .gif .svg .webp .gz .tgz .tar .7z`

func formatOfFile(file string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(file))
	for _, format := range allFormats {
		if slices.Contains(format.Extensions, extension) {
			return format, nil
		}
	}
	switch {
	case extension == ".har":
		return Format{}, wording.Errorf("a document is not a HAR file; %s", wording.SaveAsEvidence.With(file))
	case extension == ".zip":
		return Format{}, wording.Errorf("a document is not a ZIP file; %s", wording.SaveAsExhibit.With(file))
	case slices.Contains(strings.Fields(unwrittenExtensions), extension):
		return Format{}, wording.Errorf("rungcheck writes no %s files; choose another extension, or with %s one of %s",
			extension, wording.Format, strings.Join(FormatNames(), ", "))
	}
	return allFormats[0], nil
}

// Suits reports a format that would garble a terminal.
func (f Format) Suits(options Options) error {
	if f.Binary && options.Terminal {
		return wording.Errorf("a %s cannot be shown in a terminal; %s", f.Name, wording.SendToFile)
	}
	return nil
}

// Write renders one scorecard.
func (f Format) Write(w io.Writer, card *rungs.Scorecard, options Options) error {
	options = f.adapt(options)
	switch f.Name {
	case jsonFormat:
		return writeJSON(w, card, options)
	case csvFormat:
		return writeProductsCSV(w, card)
	case emailFormat:
		return writeNotes(w, card)
	}
	return f.writePage(w, newView(card, f, options).page(), options)
}

// adapt returns the options that a document in this format is to be built with.
func (f Format) adapt(options Options) Options {
	if f.Name != tableFormat && f.Name != jsonFormat {
		options.Reader = options.DocumentReader
	}
	return options
}

// whole reports whether nothing may be cut short. Only a table is, since the reader
// of a saved page cannot ask for more.
func (f Format) whole(options Options) bool { return options.Verbose || f.Name != tableFormat }

// drawsPages reports whether the format is for people to read.
func (f Format) drawsPages() bool {
	return f.Name == tableFormat || f.Name == markdownFormat || f.isTypeset()
}

// isTypeset reports whether the format has room for pictures and for every detail.
func (f Format) isTypeset() bool { return f.Name == htmlFormat || f.Name == pdfFormat }

// writePage makes a page safe, and draws it.
func (f Format) writePage(w io.Writer, p *page.Page, options Options) error {
	if !f.drawsPages() {
		return wording.Errorf("this cannot be written as %s; use table, markdown, html or pdf", f.Name)
	}
	if err := f.Suits(options); err != nil {
		return err
	}
	p.MakeSafe()
	return buffered(w, func(out io.Writer) error {
		switch f.Name {
		case markdownFormat:
			markdown.Write(out, p)
			return nil
		case htmlFormat:
			return html.Write(out, p)
		case pdfFormat:
			return pdf.Write(out, p, options.Font)
		}
		return terminal.Write(out, p, options.terminalStyle())
	})
}
