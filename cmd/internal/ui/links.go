package ui

import (
	"net/http"
	"strings"
)

// Handlers and templates write every address from the root, as in /lines/7/call. The browser may know the
// root as /KEY/ (see Gate), so each address is made relative here, on its way out. No reply holds the key.

// addressAttributes are those in which the templates put an address.
var addressAttributes = []string{"href", "src", "action", "data-source"}

// wayToRoot leads from a request's address to the root. From /lines/7/call it is ./../../
func wayToRoot(r *http.Request) string {
	folders := strings.Count(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	return "./" + strings.Repeat("../", folders)
}

// relativeAddress returns an address as the reply to a request must give it.
func relativeAddress(r *http.Request, fromRoot string) string {
	return wayToRoot(r) + strings.TrimPrefix(fromRoot, "/")
}

// relativeLinks does the same for all the addresses in a page. Text cannot match, since its quotes are escaped.
func relativeLinks(r *http.Request) *strings.Replacer {
	var pairs []string
	for _, name := range addressAttributes {
		opening := " " + name + `="`
		pairs = append(pairs, opening+"/", opening+wayToRoot(r))
	}
	return strings.NewReplacer(pairs...)
}

// goTo sends the browser, or tells the script to send it, to another page.
func goTo(w http.ResponseWriter, r *http.Request, page string) error {
	location := relativeAddress(r, page)
	if fromScript(r) {
		reply(w, http.StatusOK, outcome{Location: location})
		return nil
	}
	w.Header().Set("Location", location) // http.Redirect would make it absolute, without the key
	w.WriteHeader(http.StatusSeeOther)
	return nil
}
