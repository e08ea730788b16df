package terms

import "slices"

// Aspect is the part of the terms in which a difference lies.
type Aspect string

// The aspects.
const (
	OfList       Aspect = "allowed_actions" // whether there is a list of actions
	OfAction     Aspect = "action"          // whether one action is offered
	OfModes      Aspect = "mode"
	OfStatuses   Aspect = "allowed_statuses"
	OfResponse   Aspect = "response_max"
	OfCompletion Aspect = "completion_max"
	OfLimits     Aspect = "tolerance"
	OfPolicy     Aspect = "cancellation_policy" // whether there is a policy
	OfFee        Aspect = "cancellation_fee"
	OfNotice     Aspect = "notice_period"
	OfDelivery   Aspect = "delivery_type" // whether a pause ends the commitment
)

// Difference is one way in which terms differ from earlier ones.
type Difference struct {
	Aspect Aspect
	Action string // if the aspect is part of an action
	Order  Order  // of Now against Was; never Same
	Was    Value
	Now    Value
	Source *Source // of Was
}

// Value is one side of a difference. When it is Stated, the field for its aspect is set.
type Value struct {
	State    State    `json:"state"`
	Actions  []Action `json:"actions,omitempty"` // for OfList, and the one for OfAction
	Modes    Modes    `json:"modes,omitempty"`
	Statuses Statuses `json:"allowed_statuses,omitempty"`
	Period   Period   `json:"period,omitzero"`
	Limits   Limits   `json:"limits,omitempty"`
	Policy   *Policy  `json:"cancellation_policy,omitzero"`
	Fee      *Fee     `json:"fee,omitzero"`
	Delivery string   `json:"delivery_type,omitzero"`
}

// String describes the value in a few words.
func (v Value) String() string {
	switch {
	case v.State == Invalid:
		return "invalid"
	case v.State == NotSeen:
		return "not seen"
	case v.State != Stated:
		return "not stated"
	case len(v.Actions) == 1:
		return v.Actions[0].Conditions()
	case len(v.Actions) > 0:
		return "listed"
	case len(v.Modes) > 0:
		return v.Modes.String()
	case len(v.Statuses) > 0:
		return v.Statuses.String()
	case len(v.Limits) > 0:
		return v.Limits.String()
	case v.Policy != nil:
		return v.Policy.String()
	case v.Fee != nil:
		return v.Fee.String()
	case v.Delivery != "":
		return v.Delivery
	}
	return v.Period.String()
}

// Overall returns the order of several differences taken together.
func Overall(differences []Difference) Order {
	order := Same
	for _, difference := range differences {
		order = order.And(difference.Order)
	}
	return order
}

// differences collects those that are not Same.
type differences []Difference

func (d *differences) add(difference Difference) {
	if difference.Order != Same {
		*d = append(*d, difference)
	}
}

// Compare returns every way in which terms differ from earlier ones.
func Compare(was, now Terms) []Difference {
	return slices.Concat(compareLists(was, now), ComparePolicies(was, now), compareDeliveries(was, now))
}

// compareDeliveries finds it harsher when a pause no longer ends the buyer's commitment.
func compareDeliveries(was, now Terms) []Difference {
	var found differences
	order := orderOfHaving(!was.NeedsCancel(), !now.NeedsCancel())
	found.add(Difference{Aspect: OfDelivery, Order: order, Was: deliveryValue(was), Now: deliveryValue(now)})
	return found
}

func deliveryValue(t Terms) Value {
	if t.NeedsCancel() {
		return Value{State: Stated, Delivery: guaranteed}
	}
	return Value{State: Stated, Delivery: NonGuaranteed}
}

// compareStates orders a field that at most one side states. What was not seen may be
// either harsher or milder, and an invalid field is worth what an absent one is.
func compareStates(was, now State) Order {
	order := orderOfHaving(was == Stated, now == Stated)
	if order != Same && (was == NotSeen || now == NotSeen) {
		return Unordered
	}
	return order
}

// compareLists returns the differences between two lists of actions.
func compareLists(was, now Terms) []Difference {
	var found differences
	if was.ActionsSeen.State != Stated || now.ActionsSeen.State != Stated {
		found.add(Difference{
			Aspect: OfList,
			Order:  compareStates(was.ActionsSeen.State, now.ActionsSeen.State),
			Was:    Value{State: was.ActionsSeen.State, Actions: was.Actions},
			Now:    Value{State: now.ActionsSeen.State, Actions: now.Actions},
		})
		return found
	}
	for _, old := range was.Actions {
		current, _ := now.Action(old.Name)
		found = append(found, CompareActions(old, current)...)
	}
	for _, current := range now.Actions {
		if was.indexOf(current.Name) < 0 {
			found = append(found, CompareActions(Action{}, current)...)
		}
	}
	return found
}

func actionValue(a Action) Value {
	switch {
	case a.Name == "":
		return Value{State: Absent}
	case !a.Counts():
		return Value{State: Invalid, Actions: []Action{a}}
	}
	return Value{State: Stated, Actions: []Action{a}}
}

func periodValue(p Period) Value {
	if p.IsZero() {
		return Value{State: Absent}
	}
	return Value{State: Stated, Period: p}
}

func limitsValue(limits ...Limit) Value {
	if len(limits) == 0 {
		return Value{State: Absent}
	}
	return Value{State: Stated, Limits: limits}
}

// CompareActions returns the differences between two entries for one action. The
// zero Action stands for one that is not listed.
func CompareActions(was, now Action) []Difference {
	var found differences
	if was.Counts() && now.Counts() {
		found.add(compareModesOf(was, now))
		found.add(compareStatusesOf(was, now))
		found.add(compareTimes(OfResponse, was, now, was.ResponseMax, now.ResponseMax))
		found.add(compareTimes(OfCompletion, was, now, was.CompletionMax, now.CompletionMax))
		found = append(found, compareLimitsOf(was, now)...)
	} else {
		order := orderOfHaving(was.Counts(), now.Counts())
		found.add(Difference{Aspect: OfAction, Order: order, Was: actionValue(was), Now: actionValue(now)})
	}
	name := was.Name
	if name == "" {
		name = now.Name
	}
	for i := range found {
		found[i].Action = name
		found[i].Source = was.Source
	}
	return found
}

func compareModesOf(was, now Action) Difference {
	return Difference{
		Aspect: OfModes,
		Order:  CompareModes(was.Modes, now.Modes),
		Was:    Value{State: Stated, Modes: was.Modes},
		Now:    Value{State: Stated, Modes: now.Modes},
	}
}

func compareStatusesOf(was, now Action) Difference {
	return Difference{
		Aspect: OfStatuses,
		Order:  compareStatuses(was.Statuses, now.Statuses),
		Was:    Value{State: Stated, Statuses: was.Statuses.OrDefault()},
		Now:    Value{State: Stated, Statuses: now.Statuses.OrDefault()},
	}
}

// compareTimes compares a promised time. What is done at once needs no promise, so
// its silence is no difference; except that a stop which was instant may come to take time.
func compareTimes(aspect Aspect, was, now Action, wasTime, nowTime Period) Difference {
	difference := Difference{Aspect: aspect, Was: periodValue(wasTime), Now: periodValue(nowTime)}
	switch {
	case aspect == OfCompletion && was.stops() && was.Instant() && now.Instant():
		difference.Order = orderOfBurden(nowTime.Compare(wasTime))
	case wasTime.IsZero() && was.Instant(), nowTime.IsZero() && now.Instant():
		difference.Order = Same
	default:
		difference.Order = CompareWaits(wasTime, nowTime)
	}
	return difference
}

// limitsWithheld reports whether the action has limits that it does not give. A
// conditional action without numbers is not unlimited.
func (a Action) limitsWithheld() bool { return a.Envelope() && !a.Instant() && !a.Bounded() }

func allLimitsValue(a Action) Value {
	if a.LimitsInvalid() {
		return Value{State: Invalid}
	}
	return limitsValue(a.Limits...)
}

func compareLimitsOf(was, now Action) []Difference {
	var found differences
	whole := Difference{Aspect: OfLimits, Was: allLimitsValue(was), Now: allLimitsValue(now)}
	switch {
	case was.LimitsInvalid() || now.LimitsInvalid():
		whole.Order = orderOfHaving(!was.LimitsInvalid(), !now.LimitsInvalid())
		found.add(whole)
		return found
	case was.Bounded() && now.limitsWithheld(), was.limitsWithheld() && now.Bounded():
		whole.Order = orderOfHaving(was.Bounded(), now.Bounded())
		found.add(whole)
		return found
	}
	for _, old := range was.Limits {
		difference := Difference{Aspect: OfLimits, Order: Milder, Was: limitsValue(old), Now: limitsValue()}
		if current, ok := now.Limits.Find(old.Bound); ok {
			difference.Order = compareLimits(old, current)
			difference.Now = limitsValue(current)
		}
		found.add(difference)
	}
	for _, current := range now.Limits {
		if !was.Limits.Has(current.Bound) {
			found.add(Difference{Aspect: OfLimits, Order: Harsher, Was: limitsValue(), Now: limitsValue(current)})
		}
	}
	return found
}

// ComparePolicies returns the differences between two cancellation policies.
func ComparePolicies(was, now Terms) []Difference {
	var found differences
	if was.Policy == nil || now.Policy == nil {
		found.add(compareLonePolicy(was, now))
		return found
	}
	fees := compareFeesOf(was.Policy, now.Policy)
	if was.Policy.Fee.Type == FeeFixed && now.Policy.Fee.Type == FeeFixed && !shareCurrency(was, now) {
		fees.Order = Unordered
	}
	found.add(fees)
	found.add(compareNoticeOf(was.Policy, now.Policy))
	return found
}

func compareLonePolicy(was, now Terms) Difference {
	difference := Difference{
		Aspect: OfPolicy,
		Order:  compareStates(was.PolicySeen.State, now.PolicySeen.State),
		Was:    Value{State: was.PolicySeen.State, Policy: was.Policy},
		Now:    Value{State: now.PolicySeen.State, Policy: now.Policy},
	}
	for _, policy := range []*Policy{was.Policy, now.Policy} {
		if policy != nil && policy.Fee.WholeBudget() {
			difference.Order = Unordered // neither silence nor the whole budget is a way out
		}
	}
	if was.Policy != nil {
		difference.Source = was.Policy.Source
	}
	return difference
}

// shareCurrency reports whether a buy could be made under both terms in one currency.
func shareCurrency(was, now Terms) bool {
	offeredNow := func(c Currency) bool { return c.canBeOneOf(now.Currencies) }
	return len(was.Currencies) == 0 || slices.ContainsFunc(was.Currencies, offeredNow)
}

func compareFeesOf(was, now *Policy) Difference {
	return Difference{
		Aspect: OfFee,
		Order:  CompareFees(was.Fee, now.Fee),
		Was:    Value{State: Stated, Fee: &was.Fee},
		Now:    Value{State: Stated, Fee: &now.Fee},
		Source: was.Source,
	}
}

func compareNoticeOf(was, now *Policy) Difference {
	return Difference{
		Aspect: OfNotice,
		Order:  CompareWaits(was.Notice, now.Notice),
		Was:    periodValue(was.Notice),
		Now:    periodValue(now.Notice),
		Source: was.Source,
	}
}
