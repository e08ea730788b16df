package report

import (
	"crypto/sha256"
	_ "embed" // the template and the stylesheet
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"rungcheck/rungs"
)

var (
	//go:embed html.css
	stylesheetSource string
	//go:embed html.tmpl
	htmlSource string
)

// unixLines undoes a checkout's line endings, so that every build renders the same bytes.
func unixLines(source string) string { return strings.ReplaceAll(source, "\r\n", "\n") }

// Stylesheet returns the CSS that the pages and the fragments need.
func Stylesheet() string { return unixLines(stylesheetSource) }

var htmlTemplate = sync.OnceValue(parsePageTemplate)

func parsePageTemplate() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"definitions": htmlDefinitions,
		"rows":        htmlRows,
	}).Parse(unixLines(htmlSource)))
}

// webPage is what the template draws.
type webPage struct {
	page
	Kind  string
	Cover *cover // nil for a page that is not one seller's scorecard
}

func webScorecard(card *rungs.Scorecard) webPage {
	v := newDocumentView(card)
	return webPage{page{Title: v.Title(), Sections: v.documentSections()}, documentKind, v.cover()}
}

func writeHTML(w io.Writer, card *rungs.Scorecard, _ Options) error {
	return webScorecard(card).write(w)
}

func htmlPage(w io.Writer, p page, _ Options) error { return webPage{page: p}.write(w) }

func (p webPage) write(w io.Writer) error { return writeWebPage(w, htmlTemplate(), p, Stylesheet()) }

// writeWebPage writes a whole page, whose policy allows its own stylesheet and nothing else.
func writeWebPage[T webPage | historyPage](w io.Writer, from *template.Template, body T, css string) error {
	return from.ExecuteTemplate(w, "page", struct {
		Body      T
		CSS       template.CSS
		CSSDigest string
	}{body, template.CSS(css), policyDigest(css)})
}

// policyDigest names an inline style or script in a Content-Security-Policy.
func policyDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (p webPage) fragment() template.HTML { return htmlPart("body", p) }

func htmlPart[T webPage | section](name string, data T) template.HTML {
	var body strings.Builder
	if err := htmlTemplate().ExecuteTemplate(&body, name, data); err != nil {
		panic(err) // a builder never fails, so the template itself is wrong
	}
	return template.HTML(body.String())
}

// HTMLFragment returns the body of a seller's page, to embed in one that has the
// Stylesheet. It holds no script and no inline style.
func HTMLFragment(card *rungs.Scorecard) template.HTML { return webScorecard(card).fragment() }

// HTMLUndoFragment is the part of HTMLFragment that prices the undo. It is empty without a budget.
func HTMLUndoFragment(card *rungs.Scorecard) template.HTML {
	short := *card
	short.Products = nil // the longest part of a scorecard, and not needed here
	return htmlPart("section", newDocumentView(&short).undo())
}

// HTMLComparisonFragment is HTMLFragment for several sellers.
func HTMLComparisonFragment(cards []*rungs.Scorecard) template.HTML {
	return webPage{page: newComparison(rankCards(cards), false).page(false)}.fragment()
}

// definition is a label with one value, or with a list of them.
type definition struct {
	pair
	Bullets []string
}

func htmlDefinitions(pairs []pair) (definitions []definition) {
	for _, p := range pairs {
		bullet, isBullet := strings.CutPrefix(p.Text, "- ")
		if !isBullet || p.Label != "" || len(definitions) == 0 {
			definitions = append(definitions, definition{pair: p})
		}
		if last := &definitions[len(definitions)-1]; isBullet && !p.Literal {
			last.Bullets = append(last.Bullets, bullet)
		}
	}
	return definitions
}

// htmlRows writes a table's rows, which may be too many for the template to be quick.
// Each cell carries its heading, for a screen so narrow that the columns are stacked.
func htmlRows(g *grid) template.HTML {
	escape := template.HTMLEscapeString
	var rows strings.Builder
	for _, row := range g.Rows {
		rows.WriteString("<tr>")
		for i, c := range row {
			rows.WriteString(`<td data-label="` + escape(g.Head[i]))
			if class := strings.TrimSpace(string(c.Tone) + cond(slices.Contains(g.Flexible, i), " wraps", "")); class != "" {
				rows.WriteString(`" class="` + escape(class))
			}
			rows.WriteString(`">` + escape(c.Text) + "</td>")
		}
		rows.WriteString("</tr>\n")
	}
	return template.HTML(rows.String())
}
