package live

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

// The rungs on which an agent may, by itself, change a live buy and make a new one.
const (
	ChangeRung rungs.Rung = 3
	BuyRung    rungs.Rung = 4
)

// Hold says, as a clause, why every write to the seller needs a person. It is zero if nothing does.
func (s *Seller) Hold() wording.Message {
	review := s.Plan().HumanReview
	switch {
	case review != nil && *review:
		return wording.Say("your plan requires a person to review every write")
	case s.Plan().Vague:
		return wording.Say("the total or human_review_required in your plan is too vague to be held to")
	case s.Card.Sandbox:
		return wording.Say("the seller's terms are simulated, and its real ones may differ")
	case s.Card.Problem != nil:
		return wording.Say("the seller's catalogue could not be read: %s", wording.Clause(s.Card.Problem.Detail))
	}
	return wording.Message{}
}

func (s *Seller) holdOn(b *Buy, sandbox bool) wording.Message {
	switch {
	case len(b.Breaches) > 0:
		return BrokenPromise(b.Breaches[0])
	case !s.Hold().IsZero():
		return s.Hold()
	case sandbox:
		return wording.Say("the buy is simulated")
	case b.disputed:
		return wording.Say("the seller shows the buy twice, with different values")
	case !terms.Statuses(nil).Allow(b.Status):
		return wording.Say("the buy's status is %q", string(b.Status))
	case b.ActionsSeen.State == terms.Invalid:
		return wording.Say("the buy's list of changes cannot be read: %s", b.ActionsSeen.Problem)
	case b.ActionsSeen.Missing():
		return wording.Say("the buy does not show which changes go through without approval")
	case b.Rung() < ChangeRung:
		return BelowRung("the buy", b.Rung(), ChangeRung, b.HeldBack)
	}
	return wording.Message{}
}

// BrokenPromise is a clause that gives a breach as the reason for a hold.
func BrokenPromise(breach rungs.Breach) wording.Message {
	return wording.Say("the seller has broken a promise: %s", wording.Clause(breach.Text))
}

// BelowRung is a clause that says that something is on too low a rung, and the first reason why.
func BelowRung(subject string, rung, needed rungs.Rung, heldBack []rungs.Finding) wording.Message {
	below := wording.Say("%s is on rung %d, and an agent needs rung %d to act alone", subject, rung, needed)
	if len(heldBack) == 0 {
		return below
	}
	return wording.Say("%s: %s", below, heldBack[0].Clause())
}

// Right returns the entry of the buy's own list that has this name.
func (b *Buy) Right(name string) (read.Right, bool) { return findRight(b.available, name) }

// Entry returns the terms for one action on one part of the buy. Where the buy's list has
// only a coarse entry, the limits that were accepted, advertised or written for the finer
// action hold too.
func (b *Buy) Entry(part Part, right read.Right, name string) terms.Action {
	entry, _ := part.Relied.Action(right.Name)
	if right.Name == name {
		return entry
	}
	entry.Name = name
	finer := part.resolved
	finer.Actions = []terms.Action{b.withLimits(entry, part.Advertised)}
	own, _ := part.relied(finer, b.pacing(b.At)).Action(name)
	own.Limits = slices.Clone(own.Limits).Tightened(entry.Limits)
	if entry.LimitsInvalid() {
		own.LimitsProblem = entry.LimitsProblem
	}
	return own
}

func findRight(rights []read.Right, name string) (read.Right, bool) {
	i := slices.IndexFunc(rights, func(right read.Right) bool { return right.Name == name })
	if i < 0 {
		return read.Right{}, false
	}
	return rights[i], true
}

// Obstacle says, as a clause, why an agent may not use an entry by itself on one part of
// the buy, however small the change. It is zero if the agent may, within the entry's limits.
func (b *Buy) Obstacle(action terms.Action, part Part) wording.Message {
	switch {
	case action.Name == terms.Cancel || action.Name == adcp.RemovePackages:
		return wording.Say("it cannot be undone")
	case !action.Counts():
		return wording.Say("the seller's entry for it cannot be read: %s", read.WhyIgnored(action))
	case len(action.Modes) > 1 || !action.Modes.Unaided():
		return wording.Say("the seller allows it only %s", action.Modes)
	case action.LimitsInvalid():
		return wording.Say("its limits cannot be read: %s", action.LimitsProblem)
	case !action.Instant() && (len(action.Limits) == 0 || action.Envelope() && !action.Bounded()):
		return wording.Say("the seller allows it only within limits, and does not say what they are")
	case action.Limits.Has(terms.InWords):
		return wording.Say("its limit is in words, which a person must read: %s", action.Limits)
	}
	// The accepted term binds, whatever the buy's list says.
	term, accepted := b.acceptedTerm(action.Name)
	listed, _ := part.resolved.ActionFor(action.Name)
	right, _ := b.Right(listed.Name)
	limitsMayBeUnseen := part.Advertised.ActionsSeen.State == terms.NotSeen && !b.wholeCatalogue
	switch {
	case right.TermID != "" && right.TermID != term.TermID:
		return wording.Say("the accepted term that it rests on is not shown, so neither are its limits")
	case len(term.Conditions) > 0:
		return wording.Say("its accepted term has conditions that only the contract explains: %s",
			wording.List(term.Conditions, maxNamed))
	case accepted && (!term.Counts() || !allowsFor(action.Modes, term.Modes[0])):
		return wording.Say("its accepted term allows it only %s", term.Modes)
	case accepted && !term.Statuses.Allow(b.Status):
		return wording.Say("its accepted term allows it only while the buy is %s", term.Statuses)
	case !accepted && action.Envelope() && !action.Bounded() && limitsMayBeUnseen:
		return wording.Say("its product's terms could not be seen, and may limit it")
	}
	return wording.Message{}
}

const maxNamed = 3

// listPermissions sorts the buy's actions into those that the agent may take alone, and the rest.
func (b *Buy) listPermissions() {
	b.Alone = []rungs.Permission{}
	b.NeedsPerson = []rungs.Permission{}
	for _, action := range b.Actions {
		permission := rungs.Permission{Action: action.Name, Limits: action.Limits}
		permission.Text = wording.Verbatim(action.Meaning())
		obstacle := b.obstacleAnywhere(action)
		switch {
		case !obstacle.IsZero():
			permission.Text = wording.Say("%s (%s)", permission.Text, obstacle)
		case !b.Hold.IsZero():
		case action.RaisesSpend() && !action.Bounded():
			permission.Unlimited = true
			permission.Text = wording.Say("%s (the seller sets no limit, and only your own plan does)", permission.Text)
		case len(action.Limits) > 0:
			permission.Text = wording.Say("%s (%s)", permission.Text, action.Limits)
		}
		if obstacle.IsZero() && b.Hold.IsZero() {
			b.Alone = append(b.Alone, permission)
		} else {
			b.NeedsPerson = append(b.NeedsPerson, permission)
		}
	}
}

func (b *Buy) obstacleAnywhere(action terms.Action) wording.Message {
	for _, part := range b.Parts {
		own, _ := part.Relied.Action(action.Name)
		if obstacle := b.Obstacle(own, part); !obstacle.IsZero() {
			return obstacle
		}
	}
	if right, _ := b.Right(action.Name); len(b.leftOut(right)) > 0 {
		return wording.Say("the buy offers it only for some packages")
	}
	if action.Kind() != adcp.TimingAction {
		return wording.Message{}
	}
	notice, _ := action.Limits.Find(terms.MinimumNotice)
	if !action.UsableAt(b.At) || notice.Period.Seconds() > 0 {
		return wording.Say("the seller allows it only %s", action.Limits)
	}
	return wording.Message{}
}
