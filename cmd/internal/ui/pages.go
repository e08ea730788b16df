package ui

import (
	"bytes"
	"embed"
	"html/template"
	"io"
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
		"clean": report.Clean,
		"say":   say,
		"words": inWords,
		"count": wording.Count,
		"next":  func(n int) int { return n + 1 },
	}
	return template.Must(template.New("").Funcs(functions).ParseFS(embedded, "templates/*.html"))
})

// The four steps, as the top of every page numbers them.
const (
	stepChoose = iota + 1
	stepRead
	stepCall
	stepDownload
)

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

type step struct {
	Name string
	Link string
}

// Steps lists the four steps, with a link to each that can be reached.
func (f frame) Steps() []step {
	link := func(page string) string {
		if f.Seller == nil {
			return ""
		}
		return f.Seller.Path + page
	}
	return []step{{"Choose", "/"}, {"Read", link("")}, {"Call", link("/call")}, {"Download", link("/files")}}
}

// part draws one template.
func part(name string, data any) string {
	var out strings.Builder
	err := templates().ExecuteTemplate(&out, name, data)
	if err != nil {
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
func goTo(w http.ResponseWriter, r *http.Request, location string) {
	if fromScript(r) {
		reply(w, http.StatusOK, map[string]string{"location": location})
		return
	}
	http.Redirect(w, r, location, http.StatusSeeOther)
}

// assetTypes are listed here because Windows takes them from its registry, where they are often wrong.
var assetTypes = map[string]string{".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, err := readAsset(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", assetTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
}

func readAsset(name string) ([]byte, error) {
	if name == "report.css" {
		return []byte(report.Stylesheet()), nil
	}
	return embedded.ReadFile("assets/" + name)
}

func showGone(w http.ResponseWriter, _ *http.Request) {
	render(w, http.StatusNotFound, "gone", frame{Title: "Not here"}, maxRuns)
}
