package terms

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// Mode is how a seller allows an action. One that AdCP does not have is kept as it came.
type Mode string

// The modes.
const (
	SelfServe   Mode = adcp.ModeSelfServe
	Conditional Mode = adcp.ModeConditional
	Approval    Mode = adcp.ModeApproval
	Managed     Mode = adcp.ModeManaged
)

// KnownModes lists the modes, from the freest.
func KnownModes() Modes { return Modes{SelfServe, Conditional, Approval, Managed} }

// Known reports whether AdCP has the mode.
func (m Mode) Known() bool { return slices.Contains(KnownModes(), m) }

// strictness ranks a mode. Waiting for approval and leaving it to the seller rank
// alike, since AdCP 3.2 replaces the first with the second.
func (m Mode) strictness() int {
	switch m {
	case SelfServe:
		return 0
	case Conditional:
		return 1
	case Approval, Managed:
		return 2
	}
	return 3
}

// InWords describes the mode to someone who has not read the protocol.
func (m Mode) InWords() string {
	switch m {
	case SelfServe:
		return "self-serve"
	case Conditional:
		return "within limits"
	case Approval:
		return "on approval"
	case Managed:
		return "by the seller"
	}
	return string(m)
}

// Modes are all those in which an action may be taken. The seller chooses among them.
type Modes []Mode

// instant reports whether the action never waits for the seller.
func (m Modes) instant() bool { return len(m) == 1 && m[0] == SelfServe }

// Unaided reports whether the action can go through with nobody's approval.
func (m Modes) Unaided() bool {
	return slices.Contains(m, SelfServe) || slices.Contains(m, Conditional)
}

func (m Modes) String() string {
	words := make([]string, len(m))
	for i, mode := range m {
		words[i] = mode.InWords()
	}
	return strings.Join(words, " or ")
}

// Status is the state that a buy is in.
type Status string

// The statuses that are not final.
const (
	PendingCreatives Status = "pending_creatives"
	PendingStart     Status = "pending_start"
	Active           Status = "active"
	Paused           Status = "paused"
)

// Statuses are those in which an action is allowed.
type Statuses []Status

// OrDefault returns the statuses or, where none is listed, all that are not final.
func (s Statuses) OrDefault() Statuses {
	if len(s) == 0 {
		return Statuses{PendingCreatives, PendingStart, Active, Paused}
	}
	return s
}

// Allow reports whether the action is allowed in this status.
func (s Statuses) Allow(status Status) bool { return slices.Contains(s.OrDefault(), status) }

func (s Statuses) allowAll(others Statuses) bool {
	return !slices.ContainsFunc(others.OrDefault(), func(status Status) bool { return !s.Allow(status) })
}

func (s Statuses) String() string {
	var names []string
	for _, status := range s.OrDefault() {
		names = append(names, string(status))
	}
	return wording.List(names, len(names))
}
