// Package ui is the web page: a view of a plan's folder, for someone who does not use a
// terminal. It serves only the computer that it runs on.
//
// Every request reads the folder afresh, and every edit is written to it at once. Memory
// holds only what must not or need not last: secrets, and the checks that are under way.
// Checking and scoring are package planner's, and the documents are package report's.
package ui

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"rungcheck/cmd/internal/demo"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/secrets"
	"rungcheck/cmd/internal/ui/vault"
	"rungcheck/probe"
)

// Config is what the command line decides.
type Config struct {
	Gate     *Gate
	Folder   *plandir.Folder
	Defaults probe.Request // every probe's network, time-out and AllowPrivate
	Store    secrets.Store // reads the secrets that the command line has named in the folder
	Font     []byte        // for a PDF's rarer characters
}

// Server is the page's handler.
type Server struct {
	Config
	ctx    context.Context // ends every check, and the invented sellers
	routes *http.ServeMux

	vault     vault.Vault
	checks    checks
	lastAdded atomic.Pointer[addition]
	opening   sync.Mutex // one upload is held in memory at a time
}

// New returns a server that works until ctx ends.
func New(ctx context.Context, config Config) *Server {
	network, stopInvented := demo.Network(config.Defaults.Network)
	context.AfterFunc(ctx, stopInvented)
	config.Defaults.Network = network

	s := &Server{Config: config, ctx: ctx, routes: http.NewServeMux()}
	for pattern, handle := range map[string]handler{
		"/":                  func(http.ResponseWriter, *http.Request) error { return errGone },
		"GET /assets/{name}": serveAsset,

		"GET /{$}":          s.showPlan,
		"GET /comparison":   s.showComparison,
		"GET /files/{name}": s.downloadForPlan,
		"POST /settings":    s.saveSettings,
		"POST /sellers":     s.addSellers,
		"POST /open":        s.openFiles,
		"POST /earlier":     s.bringOver,
		"POST /dismiss":     s.dismissNotes,
		"POST /check":       s.checkAll,
		"POST /stop":        s.stopAll,

		"GET /lines/{line}":           s.withLine(s.showScorecard),
		"POST /lines/{line}/check":    s.withLine(s.checkLine),
		"POST /lines/{line}/stop":     s.withLine(s.stopLine),
		"POST /lines/{line}/remove":   s.withLine(s.removeLine),
		"POST /lines/{line}/another":  s.withLine(s.addAnother),
		"GET /lines/{line}/buy":       s.withLine(showBuy),
		"POST /lines/{line}/buy":      s.withLine(s.saveBuy),
		"POST /lines/{line}/products": s.withLine(listProducts),
		"GET /lines/{line}/access":    s.withLine(s.showAccess),
		"POST /lines/{line}/access":   s.withLine(s.saveAccess),
		"GET /lines/{line}/call":      s.withLine(showCall),
		"POST /lines/{line}/call":     s.withLine(saveCall),
		"POST /lines/{line}/answers":  s.withLine(s.loadAnswers),
		"POST /lines/{line}/adopt":    s.withLine(adoptAnswers),
		"GET /lines/{line}/live":      s.withLine(showLiveBuys),

		"GET /lines/{line}/files":                s.withLine(showDownloads),
		"GET /lines/{line}/files/{name}":         s.withLine(s.downloadForLine),
		"POST /lines/{line}/parties":             s.withLine(s.saveParties),
		"POST /lines/{line}/exhibits":            s.withLine(s.makeExhibit),
		"GET /lines/{line}/exhibits/{name}":      s.withLine(showExhibit),
		"POST /lines/{line}/exhibits/{name}":     s.withLine(s.markSigned),
		"GET /lines/{line}/exhibits/{name}/file": s.withLine(downloadExhibit),
	} {
		s.routes.Handle(pattern, s.serve(handle))
	}
	return s
}
