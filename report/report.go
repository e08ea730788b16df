// Package report says what each document holds: a scorecard, a comparison, a diff and
// the rest. It never scores, and it treats all text in a scorecard as untrusted: in
// every format that text stays text. The packages under internal draw the pages.
package report

import (
	"bufio"
	"io"

	"rungcheck/report/internal/page"
	"rungcheck/report/internal/pdf"
	"rungcheck/report/internal/terminal"
	"rungcheck/wording"
)

// Options adjust a rendering. The zero value suits a file.
type Options struct {
	// Reader words the table, JSON and HTML fragments.
	Reader wording.Reader
	// DocumentReader words the other formats, which get passed on. It is plain unless it is set.
	DocumentReader wording.Reader

	Width   int  // of a terminal; 0 means 80 columns
	Color   bool // for a terminal
	Verbose bool // every product, finding, evidence pointer and call

	Terminal bool   // the output is one
	Font     []byte // a TrueType font, for the characters of a PDF that the Go fonts lack
}

// word words messages for the reader, with a space between them.
func (o Options) word(messages ...wording.Message) string {
	return o.Reader.Word(wording.Join(" ", messages...))
}

// say words a format and its values for the reader.
func (o Options) say(format string, values ...any) string {
	return o.Reader.Word(wording.Say(format, values...))
}

// sentence words a clause for the reader, with its capital and full stop.
func (o Options) sentence(format string, values ...any) string {
	return o.Reader.Word(wording.Sentence(wording.Say(format, values...)))
}

func (o Options) terminalStyle() terminal.Style {
	return terminal.Style{Width: o.Width, Color: o.Color}
}

// Clean makes untrusted text safe to show on one line. Line breaks become spaces, and
// any other character that would act instead of showing is spelt out.
func Clean(text string) string { return page.Clean(text) }

// MaxFontBytes is the largest font that a PDF takes.
const MaxFontBytes = 64 << 20

// CheckFont reports why a font cannot be used for Options.Font.
func CheckFont(file []byte) error { return pdf.CheckFont(file) }

// buffered lets a renderer ignore each write's error: the flush reports the first.
func buffered(w io.Writer, render func(io.Writer) error) error {
	out := bufio.NewWriterSize(w, 32<<10)
	if err := render(out); err != nil {
		return err
	}
	return out.Flush()
}
