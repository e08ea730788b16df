package probe

import (
	"context"
	"net/http"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

// filterable lists the protocols that every 3.x release accepts as a filter.
var filterable = []string{"sponsored_intelligence", "signals", "governance", "creative", "media_buy"}

// checkHygiene starts the reads that test whether declarations hold.
func (s *survey) checkHygiene(aside func(lane, func(context.Context))) {
	endpoint := s.session.endpoint()
	// With a key in the path, there is no address at which to come as a stranger.
	if s.tools.Has(adcp.ListCreatives) && s.redactor.Text(endpoint.Path) == endpoint.Path {
		aside(laneHygiene, func(ctx context.Context) {
			// A session of its own, since a server may tie credentials to the first one.
			stranger := s.newWire(s.ctx, s.agent.stranger(endpoint), evidence.RoleStranger)
			stranger.origin = s.origin
			if session := s.session.reopen(ctx, stranger); session != nil {
				defer session.close()
				session.task(ctx, adcp.ListCreatives, s.wrap(adcp.ListCreatives, arguments{}))
			}
		})
	}
	lacking := slices.IndexFunc(filterable, func(protocol string) bool { return !slices.Contains(s.caps.Protocols, protocol) })
	if s.caps.Read && lacking >= 0 {
		aside(laneHygiene, func(ctx context.Context) {
			s.ask(inRole(ctx, evidence.RoleFilter), adcp.GetCapabilities, arguments{Protocols: filterable[lacking : lacking+1]})
		})
	}
	aside(laneHygiene, func(ctx context.Context) {
		ctx, stop := s.budget.within(inRole(ctx, evidence.RolePlainGet), plainGetWait)
		defer stop()
		s.fetch(ctx, http.MethodGet, endpoint, http.Header{"Accept": {"*/*"}}, nil)
	})
}
