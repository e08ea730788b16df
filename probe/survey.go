package probe

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
)

// survey is what is known of an AdCP agent so far.
type survey struct {
	*wire
	session session
	tools   evidence.Toolset
	caps    evidence.Capabilities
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
	}
	// Schemas are read here, before the goroutines start, because reading caches them.
	for _, tool := range s.tools.Among(evidence.GetCapabilities, evidence.ListAccounts, evidence.ListCreatives) {
		tool.Schema()
	}
	if over, ok := session.(*mcpSession); ok && over.kind == streamable && s.tools.HidesWriteSchemas() {
		aside(laneRelist, over.relist)
	}
	if w.agent.describeCredentials() != "" && s.tools.Has(evidence.ListAccounts) {
		aside(laneAccounts, func(ctx context.Context) { s.negotiate(ctx, evidence.ListAccounts, s.versioned(evidence.ListAccounts)) })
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

// introduce reads the tools and capabilities, side by side. It returns false,
// having called no task, if the server is an AAMP seller's console.
func (s *survey) introduce(ctx context.Context) bool {
	readCapabilities := func(args jsontext.Value) {
		ctx, stop := s.budget.aside(inLane(ctx, laneCapabilities))
		defer stop()
		s.caps = evidence.ReadCapabilities(s.session.task(ctx, evidence.GetCapabilities, args))
	}
	over, isMCP := s.session.(*mcpSession)
	suspect := isMCP && evidence.IsStorefront(over.name, &s.tools)
	var overlap sync.WaitGroup
	if !suspect {
		overlap.Go(func() { readCapabilities(jsontext.Value("{}")) })
	}
	s.tools = s.session.listTools(inLane(ctx, laneTools))
	overlap.Wait()
	if isMCP && evidence.IsStorefront(over.name, &s.tools) {
		s.storefront.Store(true)
		return false
	}
	if tool := s.tools.Find(evidence.GetCapabilities); !s.caps.Read && (suspect || tool != nil && tool.Schema().Wrapper != "") {
		readCapabilities(s.wrap(evidence.GetCapabilities, arguments{}))
	}
	return true
}

// schema returns a tool's input schema; that of an unlisted tool shows nothing.
func (s *survey) schema(task string) *evidence.Schema {
	if tool := s.tools.Find(task); tool != nil {
		return tool.Schema()
	}
	return &evidence.Schema{}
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
				console.listTools(ctx)
				console.close()
			}
		})
	}
	page := func(offset string) *evidence.Call {
		return read(inLane(ctx, laneCatalogue), evidence.PathProducts, "limit="+strconv.Itoa(storefrontPage)+"&offset="+cmp.Or(offset, "0"))
	}
	evidence.ReadCatalogue(page(""), page)
	asides.Wait()
}

// storefrontPage is the most products that an AAMP seller gives at once.
const storefrontPage = 500
