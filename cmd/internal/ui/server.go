// Package ui is the web page: it lets someone who does not use a terminal check
// sellers, take down their answers on a call, and download the documents.
//
// It serves only the computer that it runs on, and keeps everything in memory.
// Scoring is package rungs' and the scorecard is package report's.
package ui

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"rungcheck/probe"
)

// DefaultAddress has a fixed port, because a browser keeps its copy of the answers by port.
const DefaultAddress = "127.0.0.1:7864"

// Config is what the command line decides.
type Config struct {
	Defaults probe.Request // every probe's network, time-out and AllowPrivate
	Font     []byte        // for a PDF's rarer characters
}

// Server is the page's handler.
type Server struct {
	Config
	ctx     context.Context // ends every probe and demo seller
	routes  *http.ServeMux
	store   store
	opening sync.Mutex // one upload is held in memory at a time

	demosMu sync.Mutex
	demos   map[string]probe.Request
}

// New returns a server that works until ctx ends.
func New(ctx context.Context, config Config) *Server {
	s := &Server{Config: config, ctx: ctx, routes: http.NewServeMux(), demos: map[string]probe.Request{}}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /{$}":           s.showStart,
		"GET /assets/{name}": serveAsset,
		"POST /runs":         s.startRun,
		"POST /open":         s.openFiles,
		"/":                  showGone,

		"GET /runs/{run}":              s.withRun(s.showRun),
		"GET /runs/{run}/progress":     s.withRun(showProgress),
		"POST /runs/{run}/stop":        s.withRun(stopRun),
		"GET /runs/{run}/files/{kind}": s.withRun(s.downloadComparison),

		"GET /runs/{run}/sellers/{seller}":              s.withSeller(showScorecard),
		"GET /runs/{run}/sellers/{seller}/again":        s.withSeller(s.showAgain),
		"GET /runs/{run}/sellers/{seller}/call":         s.withSeller(showCall),
		"POST /runs/{run}/sellers/{seller}/call":        s.withSeller(saveCall),
		"POST /runs/{run}/sellers/{seller}/load":        s.withSeller(loadAnswers),
		"GET /runs/{run}/sellers/{seller}/files":        s.withSeller(showDownloads),
		"GET /runs/{run}/sellers/{seller}/files/{kind}": s.withSeller(s.download),
	} {
		s.routes.Handle(pattern, handler)
	}
	return s
}

// ServeHTTP lets through only what the page itself, or its user, asked for.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range map[string]string{
		"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
			"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"Cache-Control":                "no-store",
		"X-Content-Type-Options":       "nosniff",
		"Referrer-Policy":              "same-origin", // no-referrer would make a form's Origin null
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
	} {
		w.Header().Set(name, value)
	}
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = r.Host
	}
	switch {
	case !probe.IsLoopback(host): // another site's name, pointed at this computer
		http.Error(w, "This page answers only at the address that rungcheck printed.", http.StatusForbidden)
	case fromAnotherSite(r):
		http.Error(w, "Another site cannot use this page. Type or paste its address into the browser.",
			http.StatusForbidden)
	default:
		s.routes.ServeHTTP(w, r)
	}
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

// Listen opens a loopback address. With none, it opens DefaultAddress or, if that
// is taken, any free port.
func Listen(address string) (net.Listener, error) {
	if address == "" {
		listener, err := net.Listen("tcp", DefaultAddress)
		if err == nil {
			return listener, nil
		}
		address = "127.0.0.1:0"
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil || !probe.IsLoopback(host) {
		return nil, fmt.Errorf("the page has no login, so it listens on this computer only; "+
			"give a loopback address and a port, such as %s", DefaultAddress)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port, or give no address", err)
	}
	return listener, nil
}

// Serve answers on a listener until the server's context ends.
func (s *Server) Serve(listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	stopWatching := context.AfterFunc(s.ctx, func() { _ = server.Close() })
	defer stopWatching()
	err := server.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
