package evidence

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// maxQuotedPage is enough of an error page for its heading and first sentences.
const maxQuotedPage = 240

// webPage is what a reader sees of the start of a page.
type webPage struct {
	title string
	text  string // from the first heading on, since menus come before that
}

func readPage(body string) webPage {
	var title, text strings.Builder
	var inside atom.Atom
	sawHeading := false
	tokens := html.NewTokenizer(strings.NewReader(wording.Clip(body, maxDetail)))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch {
		case token.Type == html.StartTagToken:
			inside = token.DataAtom
			if inside == atom.H1 && !sawHeading {
				sawHeading = true
				text.Reset()
			}
		case token.Type != html.TextToken:
			inside = 0
		case inside == atom.Title:
			title.WriteString(token.Data + " ")
		case inside != atom.Script && inside != atom.Style:
			text.WriteString(token.Data + " ")
		}
	}
	return webPage{
		title: wording.Clip(lenient.OneLine(title.String()), maxQuotedPage),
		text:  lenient.OneLine(strings.Join(strings.Fields(text.String()), " ")),
	}
}

// quote gives the page's words on one line, and its title only if that adds to them.
func (p webPage) quote() string {
	words := p.text
	if !lenient.ContainsAny(p.text, strings.ToLower(p.title)) {
		words = strings.TrimSuffix(p.title+": "+p.text, ": ")
	}
	return wording.Clip(words, maxQuotedPage)
}
