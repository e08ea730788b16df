package probe

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// survey is what is known of an AdCP agent so far.
type survey struct {
	*wire
	session session
	tools   observe.Toolset
	caps    observe.Capabilities

	oneAtATime bool // the server cannot take calls side by side
}

// surveySeller makes the whole call sequence. Against an ordinary seller that is
// four round trips: initialize, initialized, tools and capabilities, products.
func surveySeller(ctx context.Context, w *wire) {
	session, storefront := w.find(ctx, w.Protocol)
	if session == nil {
		if storefront != nil {
			w.surveyStorefront(ctx, storefront, true)
		}
		return
	}
	defer session.close()
	s := &survey{wire: w, session: session}
	if !s.introduce(ctx) {
		base := trimPath(session.endpoint(), "/mcp", "/mcp-sse/sse")
		(&finder{wire: w, base: base}).tryCards(inLane(ctx, laneDocuments), nil)
		w.surveyStorefront(ctx, base, false)
		return
	}

	var asides sync.WaitGroup
	aside := func(l lane, read func(context.Context)) {
		asides.Go(func() {
			ctx, stop := w.budget.aside(inLane(ctx, l))
			defer stop()
			read(ctx)
		})
		if s.oneAtATime {
			asides.Wait()
		}
	}
	// Schemas are read here, before the goroutines start, because reading caches them.
	for _, tool := range s.tools.Among(adcp.GetCapabilities, adcp.ListAccounts, adcp.ListCreatives) {
		tool.Schema()
	}
	if over, ok := session.(*mcpSession); ok && over.kind == streamable && s.tools.HidesWriteSchemas() {
		aside(laneRelist, over.relist)
	}
	if w.agent.describeCredentials() != "" && s.tools.Has(adcp.ListAccounts) {
		aside(laneAccounts, func(ctx context.Context) { s.negotiate(ctx, adcp.ListAccounts, s.versioned(adcp.ListAccounts)) })
	}
	if w.Hygiene {
		s.checkHygiene(aside)
	}
	s.readCatalogue(inLane(ctx, laneCatalogue))
	asides.Wait()
}

// surveyGovernor reads a governance agent's tools and capabilities, and no more.
func surveyGovernor(ctx context.Context, w *wire) {
	if session, _ := w.find(ctx, ""); session != nil {
		defer session.close()
		(&survey{wire: w, session: session}).introduce(ctx)
	}
}

// introduce reads the tools and capabilities. It returns false, having called no
// task, if the server is an AAMP seller's console.
func (s *survey) introduce(ctx context.Context) bool {
	capabilities := func(ctx context.Context) *evidence.Call {
		ctx, stop := s.budget.aside(inLane(ctx, laneCapabilities))
		defer stop()
		return s.session.task(ctx, adcp.GetCapabilities, s.wrap(adcp.GetCapabilities, arguments{}))
	}
	var first [2]*evidence.Call // the first page of tools, and the capabilities
	switch over := s.session.(type) {
	case *a2aSession:
		s.tools = over.card.Skills
	case *mcpSession:
		// A bare host is how AAMP sellers are given, so there the tools are seen before any is called.
		if !over.guessed && !observe.IsStorefront(over.introduction, &s.tools) {
			firstPage := func(ctx context.Context) *evidence.Call { return over.toolPage(ctx, nil) }
			var coped bool
			first, coped = s.sideBySide(ctx, [2]func(context.Context) *evidence.Call{firstPage, capabilities})
			s.oneAtATime = !coped
		}
		s.tools = over.listTools(ctx, first[0])
		if observe.IsStorefront(over.introduction, &s.tools) {
			s.storefront.Store(true)
			return false
		}
	}
	if s.caps = observe.ReadCapabilities(first[1]); first[1] == nil || !s.caps.Read && s.schema(adcp.GetCapabilities).Wrapper != "" {
		s.caps = observe.ReadCapabilities(capabilities(ctx))
	}
	return true
}

// schema returns a tool's input schema; that of an unlisted tool shows nothing.
func (s *survey) schema(task string) *observe.Schema {
	if tool := s.tools.Find(task); tool != nil {
		return tool.Schema()
	}
	return &observe.Schema{}
}

// wrap encodes arguments, inside the one object in which some sellers take them.
func (s *survey) wrap(task string, args arguments) jsontext.Value {
	if wrapper := s.schema(task).Wrapper; wrapper != "" {
		return encode(map[string]arguments{wrapper: args})
	}
	return encode(args)
}

// surveyStorefront reads an AAMP seller's public documents, side by side.
func (w *wire) surveyStorefront(ctx context.Context, base *url.URL, listTools bool) {
	w.storefront.Store(true)
	read := func(ctx context.Context, path, query string) *evidence.Call {
		address := below(base, path)
		address.RawQuery = query
		return w.retrying(ctx, func() *evidence.Call { return w.get(ctx, address) })
	}
	asideCtx, stop := w.budget.aside(ctx)
	defer stop()
	var asides sync.WaitGroup
	asides.Go(func() { read(inLane(asideCtx, laneCapabilities), evidence.PathOpenAPI, "") })
	asides.Go(func() { read(inLane(asideCtx, laneDocuments), evidence.PathMediaKit, "") })
	if listTools {
		asides.Go(func() {
			ctx := inLane(asideCtx, laneTools)
			if console, _ := w.openMCP(ctx, below(base, "/mcp/"), streamable); console != nil {
				console.listTools(ctx, nil)
				console.close()
			}
		})
	}
	page := func(offset string) *evidence.Call {
		return read(inLane(ctx, laneCatalogue), evidence.PathProducts, "limit="+strconv.Itoa(storefrontPage)+"&offset="+cmp.Or(offset, "0"))
	}
	observe.ReadCatalogue(page(""), page)
	asides.Wait()
}

// storefrontPage is the most products that an AAMP seller gives at once.
const storefrontPage = 500
