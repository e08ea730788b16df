package probe

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/mcpclient"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// storefrontPageSize is the most products that an AAMP seller gives at once.
const storefrontPageSize = 500

// surveyStorefront reads an AAMP seller's public documents, and the list of its console's tools.
func surveyStorefront(ctx context.Context, l *link, base *url.URL) {
	l.allowlist.noteStorefront()
	var console sync.WaitGroup
	console.Go(func() {
		ctx, stop := l.Budget().Side(wire.InLane(ctx, wire.LaneTools))
		defer stop()
		if session, _ := mcpclient.Open(ctx, l.Wire, below(base, "/mcp/"), mcpclient.Streamable); session != nil {
			session.ListTools(ctx, nil)
			session.Close()
		}
	})
	readStorefrontDocuments(ctx, l, base)
	console.Wait()
}

// surveyStorefrontOfConsole reads the rest of an AAMP seller that was found by its console.
func surveyStorefrontOfConsole(ctx context.Context, l *link, console *url.URL) {
	base := trimPath(console, "/mcp", "/mcp-sse/sse")
	cards := &finder{link: l, base: base}
	cards.tryCards(wire.InLane(ctx, wire.LaneDocuments), anyCard)
	readStorefrontDocuments(ctx, l, base)
}

func readStorefrontDocuments(ctx context.Context, l *link, base *url.URL) {
	get := func(ctx context.Context, lane wire.Lane, path, query string) *evidence.Call {
		ctx = wire.InLane(ctx, lane)
		address := below(base, path)
		address.RawQuery = query
		return l.Retry(ctx, func() *evidence.Call { return l.Get(ctx, address) })
	}
	side, stop := l.Budget().Side(ctx)
	defer stop()
	var sideReads sync.WaitGroup
	sideReads.Go(func() { get(side, wire.LaneCapabilities, evidence.PathOpenAPI, "") })
	sideReads.Go(func() { get(side, wire.LaneDocuments, evidence.PathMediaKit, "") })

	page := func(offset string) *evidence.Call {
		query := fmt.Sprintf("limit=%d&offset=%s", storefrontPageSize, cmp.Or(offset, "0"))
		return get(ctx, wire.LaneCatalogue, evidence.PathProducts, query)
	}
	observe.ReadCatalogue(page(""), page)
	sideReads.Wait()
}
