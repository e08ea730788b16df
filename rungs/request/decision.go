package request

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// formatVersion is the version of a decision's JSON.
const formatVersion = 1

// Answer is what the agent is to do with a request.
type Answer string

// The answers, from the freest.
const (
	Send   Answer = "send"
	Ask    Answer = "ask"    // a person must approve it
	Refuse Answer = "refuse" // the seller would
)

// Strictness ranks an answer, from 0 for Send.
func (a Answer) Strictness() int { return slices.Index([]Answer{Send, Ask, Refuse}, a) }

// and returns the stricter of two answers.
func (a Answer) and(other Answer) Answer {
	if other.Strictness() > a.Strictness() {
		return other
	}
	return a
}

// Result returns the exit code for the answer.
func (a Answer) Result() rungs.Result {
	switch a {
	case Send:
		return rungs.Passed
	case Refuse:
		return rungs.Failed
	}
	return rungs.Inconclusive
}

// Decision is the answer for one request, and all that it rests on.
type Decision struct {
	FormatVersion int    `json:"format_version"`
	Answer        Answer `json:"answer"`
	// Reasons is why the answer is not Send, the strictest first.
	Reasons []Reason `json:"reasons"`

	Tool       string         `json:"tool"`
	BuyID      string         `json:"buy,omitzero"`
	Rung       rungs.Rung     `json:"rung"` // the buy's, or the lowest of a new buy's products
	RungNeeded rungs.Rung     `json:"rung_needed"`
	Currency   terms.Currency `json:"currency,omitzero"` // of every amount that names none

	Actions  []*Action         `json:"actions"`
	Changes  []Change          `json:"changes"`
	Breaches []rungs.Breach    `json:"breaches"`
	Notes    []wording.Message `json:"notes"`

	Target         string    `json:"target"`
	Name           string    `json:"name,omitzero"`
	ObservedAt     time.Time `json:"observed_at,omitzero"`
	RubricVersion  int       `json:"rubric_version"`
	EvidenceSHA256 string    `json:"evidence_sha256,omitzero"`
}

// Reason is one thing that keeps a request from being sent. Its text is a sentence.
type Reason struct {
	Code   Code            `json:"code"`
	Action string          `json:"action,omitzero"`
	Text   wording.Message `json:"text"`
}

// Code names a kind of reason.
type Code string

// The reasons for which the seller would refuse.
const (
	NoSuchBuy     Code = "no_such_buy"
	NoSuchPackage Code = "no_such_package"
	NoSuchProduct Code = "no_such_product"
	NoSuchTool    Code = "no_such_tool"
	StaleRevision Code = "stale_revision"
	NotOffered    Code = "not_offered"
)

// The reasons to ask a person.
const (
	NotUnderstood Code = "not_understood"
	NotSeen       Code = "not_seen" // the seller, the buy or a product could not be read
	OtherAccount  Code = "other_account"
	NoRevision    Code = "no_revision"
	Held          Code = "held" // every write needs a person: the rung, a breach, or the buyer's plan
	NeedsPerson   Code = "needs_person"
	Irreversible  Code = "irreversible"
	OverLimit     Code = "over_limit"
	NoLimit       Code = "no_limit" // the buyer gave no threshold, or no budget
	NotInPlan     Code = "not_in_plan"
	Unavailable   Code = "unavailable" // the catalogue does not offer the package as it is asked for
)

// Answer returns the answer that a reason of this kind calls for.
func (c Code) Answer() Answer {
	switch c {
	case NoSuchBuy, NoSuchPackage, NoSuchProduct, NoSuchTool, StaleRevision, NotOffered:
		return Refuse
	}
	return Ask
}

// Action is one of the things that a request does. Its answer leaves out what stands
// against the request as a whole.
type Action struct {
	Name   string     `json:"action"` // one of AdCP's, or rungs.MayCommit for a new buy
	Answer Answer     `json:"answer"`
	Mode   terms.Mode `json:"mode,omitzero"` // in which the buy's list offers it
	Size   Size       `json:"size"`
	Limits []Limit    `json:"limits"`
	// DecidedBy is the first limit that is passed, or else the one that is nearest to it.
	DecidedBy *Limit `json:"decided_by,omitzero"`
	// Price is what a cancellation costs.
	Price *live.Leaving `json:"price,omitzero"`
}

// Meaning names the action in plain words that follow "may".
func (a *Action) Meaning() string {
	if a.Name == rungs.MayCommit {
		return "make a buy"
	}
	return terms.Action{Name: a.Name}.Meaning()
}

// Size is how large an action is. What does not apply to it, or is not known, is zero.
type Size struct {
	Amount   *decimal.Decimal `json:"amount,omitzero"`  // added, cut or moved, over all its packages
	Percent  *decimal.Decimal `json:"percent,omitzero"` // of the budget that changes most for its size
	Period   terms.Period     `json:"period,omitzero"`  // by which the date that moves furthest does
	Packages int              `json:"packages,omitzero"`
}

// Limit is one limit, set against what the request asks.
type Limit struct {
	Name   string `json:"name"`   // one of AdCP's bounds, or one of the buyer's below
	Origin string `json:"origin"` // published, accepted, written or buyer
	Within bool   `json:"within"`
	// Allowed and Asked are in Unit: a currency, percent, seconds, packages or unix_time.
	// Asked is nil if the request cannot be measured in that unit.
	Allowed decimal.Decimal  `json:"allowed"`
	Asked   *decimal.Decimal `json:"asked"`
	Unit    string           `json:"unit"`
	Text    wording.Message  `json:"text"` // a clause
}

// The buyer's own limits.
const (
	limitThreshold = "reallocation_threshold"
	limitBudget    = "budget"
	limitTotal     = "plan_total"
)

// Change is one value that the request sets, for a person to approve.
type Change struct {
	Field   string  `json:"field"`
	Package string  `json:"package,omitzero"` // its id, or the product of a new one
	Before  *string `json:"before"`           // nil if there was none, or it was not read
	After   string  `json:"after"`
	// IsAmount reports whether both are sums of money, in the decision's currency.
	IsAmount bool `json:"is_amount,omitzero"`
}

// maxReasons bounds the reasons that are kept of one kind.
const maxReasons = 20

// object adds a reason against the request. The action is nil if it concerns the whole.
func (d *Decision) object(action *Action, code Code, format string, values ...any) {
	d.Answer = d.Answer.and(code.Answer())
	reason := Reason{Code: code, Text: wording.Say(format, values...)}
	if action != nil {
		action.Answer = action.Answer.and(code.Answer())
		reason.Action = action.Name
		reason.Text = wording.Say("to %s: %s", action.Meaning(), reason.Text)
	}
	reason.Text = wording.Sentence(reason.Text)
	alike := 0
	for _, other := range d.Reasons {
		if other.Code == code {
			alike++
		}
	}
	if alike < maxReasons {
		d.Reasons = append(d.Reasons, reason)
	}
}

func (d *Decision) note(format string, values ...any) {
	d.Notes = append(d.Notes, wording.Sentence(wording.Say(format, values...)))
}

// action returns the decision's action of this name, which it adds if need be.
func (d *Decision) action(name string) *Action {
	for _, action := range d.Actions {
		if action.Name == name {
			return action
		}
	}
	action := &Action{Name: name, Answer: Send}
	d.Actions = append(d.Actions, action)
	return action
}

// finish puts the reasons in order, and finds the limit that decided each action.
func (d *Decision) finish() {
	slices.SortStableFunc(d.Reasons, func(a, b Reason) int {
		return b.Code.Answer().Strictness() - a.Code.Answer().Strictness()
	})
	for _, action := range d.Actions {
		if len(action.Limits) > 0 {
			action.DecidedBy = new(slices.MaxFunc(action.Limits, compareTightness))
		}
	}
}

// compareTightness ranks a limit that is passed above one that is not, and those by how much of them is used.
func compareTightness(a, b Limit) int {
	switch {
	case !a.Within && !b.Within:
		return 0
	case !a.Within:
		return 1
	case !b.Within:
		return -1
	}
	return a.used().Cmp(b.used())
}

func (l Limit) used() decimal.Decimal {
	if l.Unit == UnitTime || l.Asked == nil {
		return decimal.Zero
	}
	larger := decimal.Max(l.Allowed, *l.Asked)
	if larger.IsZero() {
		return decimal.NewFromInt(1)
	}
	return decimal.Min(l.Allowed, *l.Asked).Div(larger)
}
