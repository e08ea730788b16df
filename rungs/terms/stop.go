package terms

import "time"

// Stop is how a live buy can be brought to an end.
type Stop struct {
	// Time is the quickest that a pause or a cancellation is promised to take, and
	// By is which of the two. Both are zero if no time is promised.
	Time Period `json:"time,omitzero"`
	By   string `json:"by,omitzero"`
	// Offered reports whether a live buy can be paused or cancelled at all.
	Offered bool `json:"offered"`
	// CancelOffered reports whether it can be cancelled, if need be after a pause.
	CancelOffered bool `json:"cancel_offered"`
	// CancelNotice is the minimum notice on the cancel action itself.
	CancelNotice Period `json:"cancel_notice,omitzero"`
	// CancelTime is how long cancelling is promised to take, and zero if no time is promised.
	CancelTime Period `json:"cancel_time,omitzero"`
}

// Promised reports whether the time to stop is known.
func (s Stop) Promised() bool { return !s.Time.IsZero() }

func (a Action) stops() bool { return a.Name == Pause || a.Name == Cancel }

// UsableAt reports whether a pause or a cancellation can be relied on at this moment:
// all of it can be read, and the moment lies within its dates.
func (a Action) UsableAt(moment time.Time) bool {
	if !a.Counts() || a.LimitsInvalid() {
		return false
	}
	if earliest, ok := a.Limits.Find(EarliestEffective); ok && moment.Before(earliest.Moment) {
		return false
	}
	latest, ok := a.Limits.Find(LatestEffective)
	return !ok || !moment.After(latest.Moment)
}

// Takes returns how long the action is promised to take, with its minimum notice.
// It is the zero Period if no time is promised.
func (a Action) Takes() Period {
	wait := a.CompletionMax
	if wait.IsZero() && !a.Instant() {
		return Period{}
	}
	notice, _ := a.Limits.Find(MinimumNotice)
	return NoTime.Plus(wait).Plus(notice.Period)
}

// StopAt says how a buy that is active at this moment can be stopped.
func (t Terms) StopAt(moment time.Time) Stop {
	pause, _ := t.Action(Pause)
	cancel, _ := t.Action(Cancel)
	var stop Stop
	for _, action := range []Action{pause, cancel} {
		if !action.UsableAt(moment) || !action.Live() {
			continue
		}
		stop.Offered = true
		if takes := action.Takes(); CompareWaits(stop.Time, takes) == Milder {
			stop.Time = takes
			stop.By = action.Name
		}
	}
	canPause := pause.UsableAt(moment) && pause.Live()
	if cancel.UsableAt(moment) && (cancel.Live() || (canPause && cancel.AllowedWhile(Paused))) {
		notice, _ := cancel.Limits.Find(MinimumNotice)
		stop.CancelOffered = true
		stop.CancelNotice = notice.Period
		stop.CancelTime = cancel.Takes()
	}
	return stop
}

// NeedsCancel reports whether only cancelling ends the buyer's commitment. A pause
// stops delivery, and a guaranteed buy is owed all the same.
func (t Terms) NeedsCancel() bool { return t.Delivery != NonGuaranteed }
