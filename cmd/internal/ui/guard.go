package ui

import (
	"net"
	"net/http"

	"rungcheck/probe/identity"
)

// ServeHTTP lets through only what the page itself, or its user, asked for.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
			"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"Cache-Control":                "no-store",
		"X-Content-Type-Options":       "nosniff",
		"Referrer-Policy":              "strict-origin", // no path, so no key; no-referrer would null a form's Origin
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = r.Host
	}
	if !identity.IsLoopback(host) { // another site's name, pointed at this computer
		http.Error(w, "This page answers only at the address that rungcheck printed.", http.StatusForbidden)
		return
	}
	s.Gate.admit(w, r, http.HandlerFunc(s.serveAdmitted))
}

func (s *Server) serveAdmitted(w http.ResponseWriter, r *http.Request) {
	if fromAnotherSite(r) {
		http.Error(w, "Another site cannot use this page. Type or paste its address into the browser.",
			http.StatusForbidden)
		return
	}
	s.routes.ServeHTTP(w, r)
}

// fromAnotherSite reports whether another site made a request. It may only link to the first page.
func fromAnotherSite(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	linkToStart := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	return site != "" && site != "none" && site != "same-origin" && !linkToStart
}
