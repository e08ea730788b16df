package probe

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/mcpclient"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// survey is a session with an AdCP agent, and what is known of the agent so far.
type survey struct {
	link    *link
	session session
	request Request // the zero value for a governance agent

	tools        observe.Toolset
	capabilities observe.Capabilities
	oneAtATime   bool // the server cannot take calls side by side

	accountID     string         // the buyer's, if it is known
	earlyAccounts *evidence.Call // see mustFindAccount
	sideReads     sync.WaitGroup
}

// surveySeller makes the whole call sequence. Against an ordinary seller that is four
// round trips: initialize, initialized, tools and capabilities, products. It returns the
// survey with its session still open, or nil if no AdCP seller was found.
func (r *run) surveySeller(ctx context.Context, l *link) *survey {
	found := find(ctx, l, r.request.Protocol)
	if found.storefront != nil {
		surveyStorefront(ctx, l, found.storefront)
	}
	if found.session == nil {
		return nil
	}

	s := &survey{link: l, session: found.session, request: r.request}
	if !s.introduce(ctx, found.guessed) {
		surveyStorefrontOfConsole(ctx, l, s.session.Endpoint())
		s.session.Close()
		return nil
	}
	if s.tools.Unusable() {
		s.session.Close()
		return nil
	}
	defer s.sideReads.Wait()
	s.relistHiddenSchemas(ctx)
	if r.request.Hygiene {
		r.checkHygiene(ctx, s)
	}
	s.accountID = s.readAccounts(ctx)
	s.readCatalogue(wire.InLane(ctx, wire.LaneCatalogue), s.accountID)
	if r.request.Buys {
		s.readBuys(ctx, r.request.BuyID)
	}
	return s
}

// surveyGovernor reads a governance agent's tools and capabilities, and no more.
func surveyGovernor(ctx context.Context, l *link) {
	found := find(ctx, l, "")
	if found.session == nil {
		return
	}
	defer found.session.Close()
	s := &survey{link: l, session: found.session}
	s.introduce(ctx, found.guessed)
}

// relistHiddenSchemas asks for the tools again in the way that makes the official SDK show their schemas.
func (s *survey) relistHiddenSchemas(ctx context.Context) {
	over, isMCP := s.session.(*mcpclient.Session)
	if isMCP && over.Transport() == mcpclient.Streamable && s.tools.HidesWriteSchemas() {
		s.startSideRead(ctx, wire.LaneRelist, over.ListToolsStateless)
	}
}

// startSideRead starts a read that the catalogue does not wait for.
func (s *survey) startSideRead(ctx context.Context, lane wire.Lane, read func(context.Context)) {
	s.sideReads.Go(func() {
		ctx, stop := s.link.Budget().Side(wire.InLane(ctx, lane))
		defer stop()
		read(ctx)
	})
	if s.oneAtATime {
		s.sideReads.Wait()
	}
}

// schema returns a task's input schema. That of an unlisted task shows nothing.
func (s *survey) schema(task string) *observe.Schema {
	if tool := s.tools.Find(task); tool != nil {
		return tool.Schema()
	}
	return &observe.Schema{}
}

// toolName returns the name under which the server lists a task.
func (s *survey) toolName(task string) string { return s.tools.Prefix + task }

// encode puts arguments inside the one object in which some sellers take them.
func (s *survey) encode(task string, args arguments) jsontext.Value {
	if wrapper := s.schema(task).Wrapper; wrapper != "" {
		return wire.Encode(map[string]arguments{wrapper: args})
	}
	return wire.Encode(args)
}

// readSchemas reads the schemas that side reads look at. A schema is kept when
// it is first read, so that must be done before the side reads start.
func (s *survey) readSchemas() {
	for _, tool := range s.tools.Among(adcp.GetCapabilities, adcp.GetProducts, adcp.ListAccounts, adcp.ListCreatives) {
		tool.Schema()
	}
}
