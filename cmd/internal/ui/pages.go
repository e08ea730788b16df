package ui

import (
	"embed"
	"html/template"
	"net/http"
	"path"
	"strings"
	"sync"

	"rungcheck/report"
	"rungcheck/wording"
)

//go:embed templates assets
var embedded embed.FS

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"clean":    report.Clean,
		"minute":   report.Minute,
		"change":   report.DescribeChange,
		"say":      say,
		"sentence": sentence,
		"words":    inWords,
		"count":    wording.Count,
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(embedded, "templates/*.html"))
})

// frame is what surrounds every page.
type frame struct {
	Title string
	Line  *line  // nil on the pages of the whole plan
	Tab   string // the end of the page's path
	Busy  bool   // a check is under way, so the page should look again soon
	Stamp string
	Body  template.HTML
}

type tab struct {
	Name    string
	Link    string
	Current bool
}

// Tabs lists a line's pages.
func (f frame) Tabs() []tab {
	tabs := []tab{
		{Name: "Scorecard"},
		{Name: "Buy", Link: "/buy"},
		{Name: "Call", Link: "/call"},
		{Name: "Documents", Link: "/files"},
		{Name: "Live buys", Link: "/live"},
		{Name: "Access", Link: "/access"},
	}
	for i := range tabs {
		tabs[i].Current = tabs[i].Link == f.Tab
		tabs[i].Link = f.Line.Path() + tabs[i].Link
	}
	return tabs
}

// part draws one template.
func part(name string, data any) string {
	var out strings.Builder
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // a builder never fails, so the template itself is wrong
	}
	return out.String()
}

func render(w http.ResponseWriter, r *http.Request, status int, name string, f frame, data any) {
	f.Body = template.HTML(part(name, data))
	f.Stamp = w.Header().Get(stampHeader)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = relativeLinks(r).WriteString(w, part("frame", f))
}

// show answers with a page.
func show(w http.ResponseWriter, r *http.Request, name string, f frame, data any) error {
	render(w, r, http.StatusOK, name, f, data)
	return nil
}

// assetTypes are listed here because Windows takes them from its registry, where they are often wrong.
var assetTypes = map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	content, err := readAsset(name)
	if err != nil {
		return errGone
	}
	w.Header().Set("Content-Type", assetTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
	return nil
}

func readAsset(name string) ([]byte, error) {
	if name == "report.css" {
		return []byte(report.Stylesheet()), nil
	}
	return embedded.ReadFile("assets/" + name)
}
