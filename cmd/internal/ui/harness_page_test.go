package ui_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"
)

type page struct {
	t      *testing.T
	status int
	path   string // from the root
	header http.Header
	body   string
}

// text returns what a page says, with one space between its words.
func (p page) text() string {
	if !strings.HasPrefix(p.body, "<!doctype") {
		return p.body
	}
	root, _ := html.Parse(strings.NewReader(p.body))
	var words []string
	for n := range root.Descendants() {
		if n.Type == html.TextNode {
			words = append(words, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(words, " ")
}

// want checks a page's status, and that it says some phrases.
func (p page) want(status int, phrases ...string) page {
	p.t.Helper()
	text := p.text()
	if p.status != status {
		p.t.Fatalf("%s: status %d, want %d\n%.3000s", p.path, p.status, status, text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			p.t.Fatalf("%s lacks %q:\n%.6000s", p.path, phrase, text)
		}
	}
	return p
}

func (p page) says(phrases ...string) page {
	p.t.Helper()
	return p.want(http.StatusOK, phrases...)
}

func (p page) omits(phrases ...string) {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.text(), phrase) {
			p.t.Fatalf("%s says %q:\n%.6000s", p.path, phrase, p.text())
		}
	}
}

// omitsWithin is omits for a download, which may be a ZIP file.
func (p page) omitsWithin(phrases ...string) {
	p.t.Helper()
	p.body = unpacked(p.t, p.body)
	p.omits(phrases...)
}

// refuses checks that the script is told of a mistake in a control.
func (p page) refuses(field, phrase string) {
	p.t.Helper()
	refusal := gjson.Parse(p.want(http.StatusUnprocessableEntity).body)
	if refusal.Get("field").Str != field || !strings.Contains(refusal.Get("message").Str, phrase) {
		p.t.Errorf("want %q beside %s: %s", phrase, field, refusal)
	}
}

func attribute(n *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}

// form returns the values of a page's controls, and under "invalid" the names of those so marked.
func (p page) form() url.Values {
	root, _ := html.Parse(strings.NewReader(p.body))
	form := url.Values{}
	for n := range root.Descendants() {
		name, _ := attribute(n, "name")
		value, _ := attribute(n, "value")
		invalid, _ := attribute(n, "aria-invalid")
		if invalid == "true" {
			form.Add("invalid", name)
		}
		_, selected := attribute(n, "selected")
		_, ticked := attribute(n, "checked")
		kind, _ := attribute(n, "type")
		switch {
		case n.Type != html.ElementNode, kind == "file", kind == "checkbox" && !ticked:
		case n.Data == "textarea" && n.FirstChild != nil:
			form.Set(name, n.FirstChild.Data)
		case n.Data == "input":
			form.Set(name, value)
		case selected:
			name, _ = attribute(n.Parent, "name")
			form.Set(name, value)
		}
	}
	return form
}
