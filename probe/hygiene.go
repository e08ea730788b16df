package probe

import (
	"context"
	"net/http"
	"slices"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/a2aclient"
	"rungcheck/probe/internal/mcpclient"
	"rungcheck/probe/internal/wire"
)

// plainGetTime is how long a plain GET of the endpoint has to end.
const plainGetTime = 3 * time.Second

// checkHygiene starts the reads that test whether declarations hold.
func (r *run) checkHygiene(ctx context.Context, s *survey) {
	endpoint := s.session.Endpoint()
	stranger := s.link.agent.stranger(endpoint)
	if stranger != nil && !s.link.hasKeyInPath(endpoint) && s.tools.Has(adcp.ListCreatives) {
		strangersLink := r.connect(ctx, stranger, evidence.RoleStranger)
		s.startSideRead(ctx, wire.LaneHygiene, func(ctx context.Context) { s.askAsStranger(ctx, strangersLink) })
	}
	if protocol := s.protocolItLacks(); protocol != "" {
		s.startSideRead(ctx, wire.LaneHygiene, func(ctx context.Context) {
			s.ask(wire.InRole(ctx, evidence.RoleFilter), adcp.GetCapabilities, arguments{Protocols: []string{protocol}})
		})
	}
	s.startSideRead(ctx, wire.LaneHygiene, func(ctx context.Context) {
		ctx, stop := r.budget.Within(wire.InRole(ctx, evidence.RolePlainGet), plainGetTime)
		defer stop()
		s.link.Fetch(ctx, http.MethodGet, endpoint, http.Header{"Accept": {"*/*"}}, nil)
	})
}

// askAsStranger asks for creatives without credentials. That takes a session of its own,
// since a server may tie the credentials to the first one.
func (s *survey) askAsStranger(ctx context.Context, l *link) {
	var fresh session
	switch first := s.session.(type) {
	case *a2aclient.Session:
		fresh = a2aclient.New(l.Wire, first.Card(), l.agent.address)
	case *mcpclient.Session:
		opened, _ := mcpclient.Open(ctx, l.Wire, l.agent.address, first.Transport())
		if opened == nil {
			return
		}
		fresh = opened
	}
	defer fresh.Close()
	l.allowlist.noteToolPrefix(s.tools.Prefix)
	fresh.Task(ctx, s.toolName(adcp.ListCreatives), s.encode(adcp.ListCreatives, arguments{}))
}

// protocolItLacks returns a protocol that the agent does not declare, and that every 3.x
// release accepts as a filter. It returns "" if there is none.
func (s *survey) protocolItLacks() string {
	if !s.capabilities.Read {
		return ""
	}
	for _, protocol := range []string{"sponsored_intelligence", "signals", "governance", "creative", "media_buy"} {
		if !slices.Contains(s.capabilities.Protocols, protocol) {
			return protocol
		}
	}
	return ""
}
