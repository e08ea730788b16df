package rungs

import (
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Autonomy is what the buyer can let its agent do, on every product in scope.
type Autonomy struct {
	Rung        Rung         `json:"rung"` // the documented rung, if there are answers
	Alone       []Permission `json:"alone"`
	NeedsPerson []Permission `json:"needs_person"`
	// Hold says why every write needs a person, whatever the rung.
	Hold wording.Message `json:"hold,omitzero"`
}

// Permission is one thing that an agent might do.
type Permission struct {
	Action string       `json:"action"` // one of AdCP's, or one of the constants below
	Limits terms.Limits `json:"limits,omitempty"`
	// Unlimited marks a rise in spend on which the seller sets no limit.
	Unlimited bool `json:"unlimited,omitzero"`
	// Text is a clause that follows "may": "lower the budget (up to 10%)".
	Text wording.Message `json:"text"`
}

// What an agent might do beside AdCP's actions on a live buy.
const (
	mayRead       = "read"
	mayPropose    = "propose"
	mayChange     = "change" // every change to a live buy that is not named
	MayCommit     = "commit"
	mayReallocate = "reallocate"
)

const noSellerLimit = "the seller sets no limit, and only your own plan does"

func autonomyOf(card *Scorecard) Autonomy { return card.AutonomyUnder(holdOn(card)) }

// AutonomyUnder returns what the agent may do under a hold, which is a sentence that says
// why every write needs a person. The zero message is no hold.
func (c *Scorecard) AutonomyUnder(hold wording.Message) Autonomy {
	autonomy := Autonomy{Rung: c.ReliedRung(), Hold: hold}
	rung := autonomy.Rung
	if !autonomy.Hold.IsZero() {
		rung = min(rung, 1)
	}
	add := func(alone bool, action string, text wording.Message) {
		autonomy.add(alone, Permission{Action: action, Text: text})
	}

	if rung >= 1 {
		add(true, mayRead, say("read catalogues and delivery, and draft a buy for a person to send"))
	}
	if rung == 2 {
		add(true, mayPropose, say("book a buy without starting it (%s)", holdIsBinding(c)))
	}
	switch {
	case rung == 2:
		add(false, MayCommit, say("start a buy"))
	case rung < 4:
		add(false, MayCommit, say("make a buy"))
	default:
		add(true, MayCommit, say("make a buy, for a person to review afterwards"))
	}
	if rung == Top {
		add(true, mayReallocate, say("move money between buys, up to the plan's total"))
	}
	if rung < 3 {
		add(false, mayChange, say("change, pause or cancel a live buy"))
		return autonomy
	}
	for _, action := range c.Groups[0].Relied().Actions {
		if permission, ok := permissionEverywhere(c, action.Name); ok {
			autonomy.add(true, permission)
		}
	}
	add(false, terms.Cancel, say("cancel, which cannot be undone"))
	add(false, mayChange, say("make any other change"))
	return autonomy
}

func (a *Autonomy) add(alone bool, permission Permission) {
	if alone {
		a.Alone = append(a.Alone, permission)
	} else {
		a.NeedsPerson = append(a.NeedsPerson, permission)
	}
}

func holdOn(card *Scorecard) wording.Message {
	switch {
	case len(card.Breaches) > 0:
		return sentence("until the broken promise is settled, every write needs a person")
	case card.Sandbox:
		return sentence("these terms are simulated, so every real write needs a person")
	case card.Documents != nil && card.Documents.Plan.HumanReview != nil && *card.Documents.Plan.HumanReview:
		return sentence("your plan requires a person to review every write")
	}
	return wording.Message{}
}

// permissionEverywhere returns an action that the agent may take alone on every
// product in scope, under the tightest of their limits.
func permissionEverywhere(card *Scorecard, name string) (Permission, bool) {
	combined := terms.Action{Name: name}
	unlimited := false
	for _, group := range card.Groups {
		action, listed := group.ReliedTerms().ActionFor(name)
		if !listed || !takenAlone(action, card.Buy()) {
			return Permission{}, false
		}
		combined.Limits = combined.Limits.Tightened(action.Limits)
		unlimited = unlimited || raisesWithoutLimit(action)
	}
	permission := Permission{Action: name, Limits: combined.Limits, Text: wording.Verbatim(combined.Meaning())}
	if len(combined.Limits) > 0 {
		permission.Text = say("%s (%s)", permission.Text, combined.Limits)
	}
	switch {
	case unlimited && raisesWithoutLimit(combined):
		permission.Unlimited = true
		permission.Text = say("%s (%s)", permission.Text, noSellerLimit)
	case unlimited:
		permission.Text = say("%s, though on some products the seller sets no limit", permission.Text)
	}
	return permission, true
}

func raisesWithoutLimit(action terms.Action) bool { return action.RaisesSpend() && !action.Bounded() }

// takenAlone reports whether the agent knows beforehand that the action will go through.
func takenAlone(action terms.Action, buy terms.Buy) bool {
	switch {
	case action.Name == terms.Cancel || action.LimitsInvalid():
		return false
	case action.Envelope():
		return action.NeedsNoApproval() && !action.NeedsLimits()
	case action.Name == terms.Resume:
		return action.Instant() && action.UsableAt(buy.At) && action.AllowedWhile(terms.Paused)
	}
	return action.Instant() && action.UsableAt(buy.At) && action.Live()
}
