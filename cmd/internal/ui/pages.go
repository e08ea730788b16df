package ui

import (
	"bytes"
	"embed"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"rungcheck/report"
	"rungcheck/rungs"
)

//go:embed templates assets
var embedded embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"clean":  report.Clean,
		"words":  inWords,
		"count":  rungs.Count,
		"next":   func(n int) int { return n + 1 },
		"within": func(e *entry, c *control) control { return c.describedBy(e.ID + ".messages") },
	}).ParseFS(embedded, "templates/*.html"))
})

// frame is what surrounds every page.
type frame struct {
	Title   string
	Step    int
	Seller  *seller // nil until there is one
	Refresh bool    // without a script, load again shortly
	Body    template.HTML
}

func (s *seller) frame(title string, step int) frame {
	return frame{Title: title + ": " + s.Name, Step: step, Seller: s}
}

type step struct{ Name, Link string }

// Steps lists the four steps, with a link to each that can be reached.
func (f frame) Steps() []step {
	steps := []step{{"Choose", "/"}, {Name: "Read"}, {Name: "Call"}, {Name: "Download"}}
	if f.Seller != nil {
		steps[1].Link, steps[2].Link, steps[3].Link = f.Seller.Path, f.Seller.Path+"/call", f.Seller.Path+"/files"
	}
	return steps
}

// part draws one template.
func part(name string, data any) string {
	var out strings.Builder
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // a builder never fails, so the template itself is wrong
	}
	return out.String()
}

func render(w http.ResponseWriter, status int, name string, f frame, data any) {
	f.Body = template.HTML(part(name, data))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, part("frame", f))
}

// fromScript reports whether the page's script sent a request, and wants JSON back.
func fromScript(r *http.Request) bool { return r.Header.Get("Accept") == "application/json" }

func reply[T any](w http.ResponseWriter, status int, value T) {
	var body bytes.Buffer
	_ = report.WriteJSONLine(&body, value) // only the writer can fail
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w)
}

// goTo sends the browser, or tells the script to send it, to another page.
func goTo(w http.ResponseWriter, r *http.Request, path string) {
	if fromScript(r) {
		reply(w, http.StatusOK, map[string]string{"location": path})
		return
	}
	http.Redirect(w, r, path, http.StatusSeeOther)
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, err := embedded.ReadFile("assets/" + name)
	if name == "report.css" {
		content, err = []byte(report.Stylesheet()), nil
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// Windows takes these types from its registry, where they are often wrong.
	_, extension, _ := strings.Cut(name, ".")
	w.Header().Set("Content-Type", map[string]string{"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}[extension]+"; charset=utf-8")
	_, _ = w.Write(content)
}

func showGone(w http.ResponseWriter, _ *http.Request) {
	render(w, http.StatusNotFound, "gone", frame{Title: "Not here"}, maxRuns)
}

// scorecardHTML rewords a report's advice for the page. No replacement holds markup.
func scorecardHTML(fragment template.HTML) template.HTML {
	return template.HTML(inPageTerms(string(fragment)))
}

// Scorecard is the report's own page for the seller.
func (p sellerPage) Scorecard() template.HTML {
	return scorecardHTML(report.HTMLFragment(p.card, report.Options{}))
}

func showScorecard(w http.ResponseWriter, _ *http.Request, s *seller) {
	render(w, http.StatusOK, "scorecard", s.frame("Scorecard", 2), s.page())
}

// comparisonPage is a run of several sellers.
type comparisonPage struct {
	*run
	Ranked    []sellerPage // those with a scorecard, the best first
	Unchecked []*row
}

func compare(r *run) comparisonPage {
	page := comparisonPage{run: r}
	for _, row := range r.Rows() {
		if s := row.Seller(); s != nil {
			page.Ranked = append(page.Ranked, s.page())
		} else {
			page.Unchecked = append(page.Unchecked, row)
		}
	}
	slices.SortStableFunc(page.Ranked, func(a, b sellerPage) int { return rungs.Compare(a.card, b.card) })
	return page
}

func (p comparisonPage) cards() (cards []*rungs.Scorecard) {
	for _, s := range p.Ranked {
		cards = append(cards, s.result.Card)
	}
	return cards
}

// SharesName reports whether another seller gives the same name, as a publisher's agents often do.
func (p comparisonPage) SharesName(s *seller) bool {
	return slices.ContainsFunc(p.Ranked, func(other sellerPage) bool { return other.Seller != s && other.Seller.Name == s.Name })
}

// Comparison is the report's own page for several sellers.
func (p comparisonPage) Comparison() template.HTML {
	return scorecardHTML(report.HTMLComparisonFragment(p.cards(), report.Options{}))
}

func showComparison(w http.ResponseWriter, r *run) {
	render(w, http.StatusOK, "comparison", frame{Title: r.Title(), Step: 2}, compare(r))
}
