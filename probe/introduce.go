package probe

import (
	"context"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/a2aclient"
	"rungcheck/probe/internal/mcpclient"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// introduce reads the agent's tools and capabilities. It returns false, having called no
// task, if the server is an AAMP seller's console. Guessed says that the session is not at
// the address that was given.
func (s *survey) introduce(ctx context.Context, guessed bool) bool {
	capabilities := &read{send: s.askCapabilities}
	accounts := &read{send: s.askAccountsEarly}
	tasks := []*read{capabilities}
	if s.mustFindAccount() {
		tasks = append(tasks, accounts)
	}

	switch over := s.session.(type) {
	case *a2aclient.Session:
		s.useTools(over.Card().Skills)
	case *mcpclient.Session:
		// A bare host is how AAMP sellers are given, so there the tools are seen before any is called.
		firstPage := &read{send: func(ctx context.Context) *evidence.Call { return over.ToolPage(ctx, nil) }}
		if !guessed && !observe.IsStorefront(over.Introduction(), &s.tools) {
			s.sideBySide(ctx, append(tasks, firstPage))
		}
		s.useTools(over.ListTools(ctx, firstPage.result))
		if observe.IsStorefront(over.Introduction(), &s.tools) {
			s.link.allowlist.noteStorefront()
			return false
		}
	}

	if s.tools.Unusable() {
		return true
	}
	s.capabilities = observe.ReadCapabilities(capabilities.result)
	neededWrapper := !s.capabilities.Read && s.schema(adcp.GetCapabilities).Wrapper != ""
	// Behind a gateway, whatever answered to a name without the prefix may be another agent.
	if capabilities.result == nil || s.tools.Prefix != "" || neededWrapper {
		s.sideBySide(ctx, tasks)
		s.capabilities = observe.ReadCapabilities(capabilities.result)
	}
	s.link.allowlist.noteReleases(s.capabilities.Releases)
	s.link.authorizer.declared = s.capabilities.AuthorizationEndpoint
	s.earlyAccounts = accounts.result
	return true
}

func (s *survey) useTools(tools observe.Toolset) {
	s.tools = tools
	s.link.allowlist.noteToolPrefix(tools.Prefix)
	s.readSchemas()
}

// askCapabilities sends no arguments, since some sellers refuse even the version fields.
func (s *survey) askCapabilities(ctx context.Context) *evidence.Call {
	ctx, stop := s.link.Budget().Side(wire.InLane(ctx, wire.LaneCapabilities))
	defer stop()
	return s.ask(ctx, adcp.GetCapabilities, arguments{})
}

// read is a call to make, and its result once it is made.
type read struct {
	send   func(context.Context) *evidence.Call
	result *evidence.Call
}

// A call is taken to be stuck once it has outlasted the first to end by stragglerGrace,
// and by stragglerFactor times that one's duration.
const (
	stragglerGrace  = time.Second
	stragglerFactor = 3
)

// sideBySide makes calls at once. Some servers serve one connection at a time, or lose a
// reply when requests overlap. So a call that is stuck is made again alone, as every later
// call then is.
func (s *survey) sideBySide(ctx context.Context, reads []*read) {
	if s.oneAtATime {
		for _, r := range reads {
			r.result = r.send(ctx)
		}
		return
	}
	for _, r := range s.overlap(ctx, reads) {
		s.oneAtATime = true
		if r.result.Fault != nil && ctx.Err() == nil {
			r.result = r.send(ctx)
		}
	}
}

// overlap makes calls at once, and returns those that it had to stop.
func (s *survey) overlap(ctx context.Context, reads []*read) (stuck []*read) {
	together, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	budget := s.link.Budget()
	start := budget.Elapsed()
	ended := make(chan *read)
	for _, r := range reads {
		go func() {
			r.result = r.send(together)
			ended <- r
		}()
	}
	<-ended

	grace, stop := budget.Within(ctx, stragglerGrace+stragglerFactor*(budget.Elapsed()-start))
	defer stop()
	for range len(reads) - 1 {
		select {
		case <-ended:
		case <-grace.Done():
			giveUp(evidence.Failuref(evidence.FaultTimeout, "no answer came while another call was under way"))
			stuck = append(stuck, <-ended)
		}
	}
	return stuck
}
