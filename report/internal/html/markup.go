package html

import (
	"html"
	"io"
	"strings"
)

// markup writes HTML. Text reaches the page only through text, element and open, which
// escape it. A sweep draws thousands of pages, which is too many for html/template.
type markup struct{ out io.StringWriter }

// constant is markup of our own. A string variable does not convert to it by accident.
type constant string

func (m markup) raw(source constant) {
	_, _ = m.out.WriteString(string(source)) // the caller's buffer keeps the first error
}

func (m markup) text(text string) { m.raw(constant(html.EscapeString(text))) }

// open starts an element. Attributes come as names and values in turn; empty ones are left out.
func (m markup) open(tag constant, attributes ...string) {
	m.raw("<")
	m.raw(tag)
	for i := 0; i < len(attributes); i += 2 {
		value := strings.TrimSpace(attributes[i+1])
		if value == "" {
			continue
		}
		m.raw(" ")
		m.text(attributes[i])
		m.raw(`="`)
		m.text(value)
		m.raw(`"`)
	}
	m.raw(">")
}

func (m markup) close(tag constant) {
	m.raw("</")
	m.raw(tag)
	m.raw(">")
}

// element writes an element that holds only text, unless there is none.
func (m markup) element(tag constant, class, text string) {
	if text == "" {
		return
	}
	m.open(tag, "class", class)
	m.text(text)
	m.close(tag)
}
