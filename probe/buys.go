package probe

import (
	"context"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
)

// readBuys reads the caller's buys that are not over, or with an id only that buy.
func (s *survey) readBuys(ctx context.Context, id string) {
	if s.tools.Complete && !s.tools.Has(adcp.GetMediaBuys) {
		return
	}
	ctx = wire.InLane(ctx, wire.LaneBuys)
	first, args := s.negotiate(ctx, adcp.GetMediaBuys, s.buyArguments(id))
	// A seller may list an account's id and yet not take it. If the user gave none, none is needed.
	if first.Fault.Is(evidence.FaultAccount) && args.Account != nil && s.request.Account == "" {
		s.accountID = ""
		first, args = s.negotiate(ctx, adcp.GetMediaBuys, s.buyArguments(id))
	}
	observe.ReadBuys(first, func(cursor string) *evidence.Call {
		return s.ask(ctx, adcp.GetMediaBuys, args.atPage(cursor))
	})
}

func (s *survey) buyArguments(id string) arguments {
	args := s.versioned()
	if s.accountID != "" {
		args.Account = &account{ID: s.accountID}
	}
	if id != "" {
		args.BuyIDs = []string{id}
	}
	// Without ids, a seller shows only active buys unless it is asked for more.
	if len(s.fitToSchema(adcp.GetMediaBuys, args).BuyIDs) == 0 {
		args.Statuses = []string{"active", "paused", "pending_start", "pending_creatives"}
		if s.takesArgument(adcp.GetMediaBuys, "pagination") {
			args.Pagination = &pagination{MaxResults: pageSize}
		}
	}
	return args
}
