package terms

import "slices"

// Against compares these terms with the promises in force. Each difference has the
// promise as Was. One that is Harsher is a breach; one that is Unordered may be, for
// some buys. Silence is neither, because a promise fills it.
func (t Terms) Against(promises Promises, buy Buy) []Difference {
	promises, _ = promises.InForceAt(buy.At)
	var found []Difference
	for _, promised := range promises.Actions {
		found = append(found, t.againstAction(promised, buy)...)
	}
	for _, tolerance := range promises.Tolerances {
		// An action that is gone, or now needs approval, is one breach and not two.
		reported := func(d Difference) bool {
			return d.Action == tolerance.Action && (d.Aspect == OfAction || d.Aspect == OfModes)
		}
		if !slices.ContainsFunc(found, reported) {
			found = append(found, t.againstTolerance(tolerance)...)
		}
	}
	if promises.Policy != nil {
		found = append(found, t.againstPolicy(promises.Policy, buy)...)
	}
	return slices.DeleteFunc(found, func(d Difference) bool { return d.Order == Milder || d.Order == Same })
}

// Breaches returns the terms that are harsher than the promises in force.
func (t Terms) Breaches(promises Promises, buy Buy) []Difference {
	return slices.DeleteFunc(t.Against(promises, buy), func(d Difference) bool { return d.Order != Harsher })
}

// unlisted is the value of an action that has no entry.
func (t Terms) unlisted() Value {
	if t.ActionsSeen.State == Invalid {
		return Value{State: Invalid}
	}
	return Value{State: Absent}
}

func (t Terms) againstAction(promised Action, buy Buy) []Difference {
	var found []Difference
	entries := t.entriesFor(promised.Name)
	if len(entries) == 0 && !t.acceptsPromised(promised.Name) {
		found = append(found, Difference{Aspect: OfAction, Order: Harsher, Was: actionValue(promised),
			Now: t.unlisted()})
	}
	for _, i := range entries {
		found = append(found, t.againstEntry(promised, t.Actions[i], buy)...)
	}
	for i := range found {
		found[i].Action = promised.Name
		found[i].Source = promised.Source
	}
	return found
}

// againstEntry compares only what the promise speaks of.
func (t Terms) againstEntry(promised, listed Action, buy Buy) []Difference {
	if !t.available(listed, buy) {
		return []Difference{{Aspect: OfAction, Order: Harsher, Was: actionValue(promised), Now: actionValue(listed)}}
	}
	var found differences
	modes := compareModesOf(promised, listed)
	found.add(modes)

	wasTime, nowTime := promised.CompletionMax, listed.CompletionMax
	if promised.stops() {
		wasTime, nowTime = promised.Takes(), listed.Takes()
	}
	wait := Difference{Aspect: OfCompletion, Was: periodValue(wasTime), Now: periodValue(nowTime)}
	switch {
	case wasTime.IsZero(), promised.Instant() && modes.Order == Harsher:
		wait.Order = Same
	case nowTime.IsZero() && listed.Instant():
		wait.Order = Milder
	case nowTime.IsZero():
		wait.Order = Unordered // the seller publishes no time, which does not take the promise back
	default:
		wait.Order = CompareWaits(wasTime, nowTime)
	}
	found.add(wait)
	return found
}

// available reports whether the entry can be used on a buy that is under way.
func (t Terms) available(listed Action, buy Buy) bool {
	switch listed.Name {
	case Cancel:
		return t.StopAt(buy.At).CancelOffered
	case Pause:
		return listed.UsableAt(buy.At) && listed.Live()
	case Resume:
		return listed.UsableAt(buy.At) && listed.AllowedWhile(Paused)
	}
	return listed.Live()
}

func (t Terms) againstTolerance(tolerance Tolerance) []Difference {
	var found []Difference
	entries := t.entriesFor(tolerance.Action)
	// A notice on a pause or a cancellation is a burden, and no promise that either is offered.
	promisesAction := Action{Name: tolerance.Action}.Envelope()
	if len(entries) == 0 && !t.ActionsSeen.Missing() && promisesAction {
		promised := limitsValue(tolerance.Limits...)
		found = append(found, Difference{Aspect: OfLimits, Order: Harsher, Was: promised, Now: t.unlisted()})
	}
	for _, i := range entries {
		found = append(found, againstLimits(tolerance.Limits, t.Actions[i])...)
	}
	for i := range found {
		found[i].Action = tolerance.Action
		found[i].Source = tolerance.Source()
	}
	return found
}

func againstLimits(promised Limits, listed Action) []Difference {
	whole := Difference{Aspect: OfLimits, Order: Harsher, Was: limitsValue(promised...)}
	switch {
	case listed.Envelope() && !listed.NeedsNoApproval():
		whole.Now = actionValue(listed)
		return []Difference{whole}
	case listed.LimitsInvalid():
		whole.Now = Value{State: Invalid}
		return []Difference{whole}
	}
	var found differences
	for _, limit := range listed.Limits {
		difference := Difference{Aspect: OfLimits, Order: Unordered, Was: whole.Was, Now: limitsValue(limit)}
		if same, ok := promised.Find(limit.Bound); ok {
			difference.Order = compareLimits(same, limit)
			difference.Was = limitsValue(same)
		}
		found.add(difference)
	}
	return found
}

func (t Terms) againstPolicy(promised *Policy, buy Buy) []Difference {
	if t.PolicySeen.State == Invalid {
		was := Value{State: Stated, Policy: promised}
		return []Difference{{Aspect: OfPolicy, Order: Harsher, Was: was, Now: Value{State: Invalid},
			Source: promised.Source}}
	}
	if t.Policy == nil {
		return nil
	}
	fees := compareFeesOf(promised, t.Policy)
	fees.Order = t.compareFeesOn(buy, promised.Fee, t.Policy.Fee)
	if t.Policy.Fee.Nothing() {
		return []Difference{fees} // with no fee to avoid, the notice does not matter
	}
	return []Difference{fees, compareNoticeOf(promised, t.Policy)}
}
