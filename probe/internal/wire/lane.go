package wire

import (
	"context"
	"sync/atomic"

	"rungcheck/probe/evidence"
)

// Lane is one line of calls. Lanes overlap in time, and the record lists them one
// after another, so that its order does not depend on who answered first.
type Lane int

// The lanes, in the order of the record.
const (
	LaneConnect Lane = iota
	LaneTools
	LaneRelist
	LaneCapabilities
	LaneCatalogue
	LaneAccounts
	LaneEarlyAccounts // after the pinned read of the same list, which is then the one scored
	LaneDocuments
	LaneHygiene
	LaneBuys
	LaneClose
)

// InLane returns a context whose calls are recorded in a lane.
func InLane(ctx context.Context, lane Lane) context.Context {
	return withSlot(ctx, &slot{lane: lane})
}

// InRole returns a context whose calls are recorded apart from the seller's own.
func InRole(ctx context.Context, role evidence.Role) context.Context {
	return withSlot(ctx, &slot{lane: LaneHygiene, role: role})
}

// RoleOf returns the role that InRole gave a context, if any.
func RoleOf(ctx context.Context) evidence.Role { return slotOf(ctx).role }

// slot travels in a call's context, through mcp-go, to the wire. The wire leaves the
// call's exchange in it.
type slot struct {
	lane       Lane
	role       evidence.Role // overrides the wire's
	exchange   atomic.Pointer[evidence.Exchange]
	unfinished counter

	streamEnded func(error) // told when a legacy stream ends, and why
}

type slotKey struct{}

func withSlot(ctx context.Context, s *slot) context.Context {
	return context.WithValue(ctx, slotKey{}, s)
}

func slotOf(ctx context.Context) *slot {
	if s, ok := ctx.Value(slotKey{}).(*slot); ok {
		return s
	}
	return &slot{}
}
