// Package html draws a page as a web page, or as a fragment of one. What it draws
// holds no script and no inline style, and makes no request.
package html

import (
	"bufio"
	"crypto/sha256"
	_ "embed" // the stylesheet
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"rungcheck/report/internal/page"
)

//go:embed page.css
var stylesheet string

// Stylesheet returns the CSS that pages and fragments need.
func Stylesheet() string { return UnixLines(stylesheet) }

// UnixLines undoes a checkout's line endings in an embedded file, so that every build
// writes the same bytes.
func UnixLines(source string) string { return strings.ReplaceAll(source, "\r\n", "\n") }

// Document is a whole web page around a body.
type Document struct {
	Title  string
	CSS    string // added to the Stylesheet
	Script string // run once the body is read
}

const documentHead = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
</head>
<body>
`

// Write writes the document, whose policy allows its own style and script and nothing else.
func (d Document) Write(w io.Writer, body func() error) error {
	css := Stylesheet() + UnixLines(d.CSS)
	script := UnixLines(d.Script)
	policy := "default-src 'none'; style-src " + policySource(css)
	if script != "" {
		policy += "; script-src " + policySource(script)
	}
	policy += "; base-uri 'none'; form-action 'none'"
	fmt.Fprintf(w, documentHead, policy, template.HTMLEscapeString(page.Clean(d.Title)), css)
	if err := body(); err != nil {
		return err
	}
	if script != "" {
		fmt.Fprintf(w, "<script>%s</script>\n", script)
	}
	_, err := io.WriteString(w, "</body>\n</html>\n")
	return err
}

// policySource names an inline style or script in a Content-Security-Policy.
func policySource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Write draws a page as a whole document.
func Write(w io.Writer, p *page.Page) error {
	document := Document{Title: p.Title}
	if p.Kind != "" {
		document.Title += ": " + p.Kind
	}
	return document.Write(w, func() error {
		fmt.Fprintln(w, "<main>")
		WriteFragment(w, p)
		fmt.Fprintln(w, "</main>")
		return nil
	})
}

// WriteFragment draws a page to go inside a document that has the Stylesheet.
// It leaves errors of writing to w, which should be buffered.
func WriteFragment(w io.Writer, p *page.Page) {
	out := bufio.NewWriter(w)
	markup{out}.article(p)
	_ = out.Flush()
}

// Fragment returns what WriteFragment draws.
func Fragment(p *page.Page) template.HTML {
	var out strings.Builder
	markup{&out}.article(p)
	return template.HTML(out.String())
}

// Section returns the inside of one section.
func Section(section page.Section) template.HTML {
	var out strings.Builder
	markup{&out}.section(section)
	return template.HTML(out.String())
}
