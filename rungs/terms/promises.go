package terms

import (
	"reflect"
	"slices"
	"time"
)

// Promises are the terms that a seller has given in writing for one product. Each
// action, limit and policy has its Source.
type Promises struct {
	Actions    []Action    `json:"actions,omitempty"`
	Tolerances []Tolerance `json:"tolerances,omitempty"`
	Policy     *Policy     `json:"cancellation_policy,omitzero"`
	// Floors are policies of which only the notice or the fee was given, with the mildest
	// value for the other. They can make a policy harsher, and never supply one.
	Floors []*Policy `json:"cancellation_floors,omitempty"`
}

// Tolerance is how far an action goes through without approval.
type Tolerance struct {
	Action string `json:"action"`
	Limits Limits `json:"limits"`
}

// Source returns where the tolerance was given.
func (t Tolerance) Source() *Source {
	if len(t.Limits) == 0 {
		return nil
	}
	return t.Limits[0].Source
}

// IsZero reports whether nothing was promised.
func (p Promises) IsZero() bool {
	return len(p.Actions) == 0 && len(p.Tolerances) == 0 && p.Policy == nil && len(p.Floors) == 0
}

// InForceAt returns the promises that had not expired at a moment, and the sources of those that had.
func (p Promises) InForceAt(moment time.Time) (inForce Promises, expired []*Source) {
	holds := func(source *Source) bool {
		if source.ExpiredAt(moment) {
			expired = append(expired, source)
			return false
		}
		return true
	}
	for _, action := range p.Actions {
		if holds(action.Source) {
			inForce.Actions = append(inForce.Actions, action)
		}
	}
	for _, tolerance := range p.Tolerances {
		if holds(tolerance.Source()) {
			inForce.Tolerances = append(inForce.Tolerances, tolerance)
		}
	}
	if p.Policy != nil && holds(p.Policy.Source) {
		inForce.Policy = p.Policy
	}
	for _, floor := range p.Floors {
		if holds(floor.Source) {
			inForce.Floors = append(inForce.Floors, floor)
		}
	}
	return inForce, expired
}

// With returns what the buyer can rely on: these terms, with the promises in force
// filling their gaps, and the harsher counting where both speak. A promise never
// mends a term that is invalid.
func (t Terms) With(promises Promises, buy Buy) Terms {
	promises, _ = promises.InForceAt(buy.At)
	published := t.Actions
	t = t.withActions(promises.Actions)
	for _, tolerance := range promises.Tolerances {
		for _, i := range t.entriesFor(tolerance.Action) {
			action := &t.Actions[i]
			// A limit on raising the budget cannot be what bounds a coarse action that also lowers it.
			boundsOnlyPart := action.NeedsLimits() && slices.Contains(action.spec().Covers, tolerance.Action)
			if !action.LimitsInvalid() && !boundsOnlyPart {
				action.Limits = harsherLimits(*action, tolerance.Limits)
			}
		}
	}
	if reflect.DeepEqual(t.Actions, published) {
		t.Actions = published // a large catalogue then holds them once
	}
	switch {
	case promises.Policy == nil:
	case t.Policy != nil:
		t.Policy = t.HarsherPolicy(buy, t.Policy, promises.Policy)
	case t.PolicySeen.Missing():
		t.Policy = promises.Policy
		t.PolicySeen = Presence{State: Stated}
	}
	for _, floor := range promises.Floors {
		if t.Policy != nil {
			t.Policy = t.HarsherPolicy(buy, t.Policy, floor)
		}
	}
	return t
}

// withActions returns the terms with a list of actions of their own, which the promised ones have amended.
func (t Terms) withActions(promised []Action) Terms {
	if t.ActionsSeen.Missing() && len(promised) > 0 {
		t.Actions = slices.Clone(promised)
		t.ActionsSeen = Presence{State: Stated}
		return t
	}
	t.Actions = slices.Clone(t.Actions)
	for _, action := range promised {
		listed := t.entriesFor(action.Name)
		for _, i := range listed {
			t.Actions[i] = harsherAction(t.Actions[i], action)
		}
		if len(listed) == 0 && t.acceptsPromised(action.Name) {
			t.Actions = append(t.Actions, action)
		}
	}
	return t
}

// acceptsPromised reports whether writing can supply an action that has no entry: any
// where there is no list, and a cancel that a valid list omits.
func (t Terms) acceptsPromised(name string) bool {
	return t.ActionsSeen.Missing() || (name == Cancel && t.ActionsSeen.State == Stated)
}

// entriesFor returns the positions of the entries that a promise about an action bears
// on: its own, else a coarse one that covers it, else the finer ones that it covers.
func (t Terms) entriesFor(name string) []int {
	if action, ok := t.ActionFor(name); ok {
		return []int{t.indexOf(action.Name)}
	}
	var positions []int
	for _, finer := range (Action{Name: name}).spec().Covers {
		if i := t.indexOf(finer); i >= 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// EntriesFor returns the entries that bear on an action, as entriesFor finds them.
func (t Terms) EntriesFor(name string) []Action {
	var entries []Action
	for _, i := range t.entriesFor(name) {
		entries = append(entries, t.Actions[i])
	}
	return entries
}

func harsherAction(listed, promised Action) Action {
	if !listed.Counts() {
		return listed
	}
	harsher := listed
	if !listed.LimitsInvalid() {
		harsher.Limits = harsherLimits(listed, promised.Limits)
	}
	wait := listed.CompletionMax
	if wait.IsZero() && listed.Instant() {
		wait = NoTime
	}
	if CompareModes(listed.Modes, promised.Modes) == Harsher {
		harsher.Modes = promised.Modes
		harsher.Source = promised.Source
		if listed.Instant() {
			harsher.CompletionMax = promised.CompletionMax
		}
	}
	if !promised.CompletionMax.IsZero() && !wait.IsZero() {
		harsher.CompletionMax = Longer(wait, promised.CompletionMax)
		if CompareWaits(wait, promised.CompletionMax) == Harsher {
			harsher.Source = promised.Source
		}
	}
	return harsher
}

func harsherLimits(listed Action, promised Limits) Limits {
	limits := slices.Clone(listed.Limits)
	for _, limit := range promised {
		i := slices.IndexFunc(limits, func(l Limit) bool { return l.Bound == limit.Bound })
		switch {
		case !slices.Contains(BoundsOf(listed.Kind()), limit.Bound):
		case i < 0:
			limits = append(limits, limit)
		case compareLimits(limits[i], limit) == Harsher:
			limits[i] = limit
		}
	}
	return limits
}
