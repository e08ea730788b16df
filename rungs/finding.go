package rungs

import (
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// Outcome is the result of one rule.
type Outcome string

// The outcomes, worst first. Unknown never passes, and is never the seller's failing.
const (
	Unmet         Outcome = "unmet"
	Unknown       Outcome = "unknown"
	Met           Outcome = "met"
	NotApplicable Outcome = "not_applicable"
)

// Passes reports whether a gate with this outcome is open.
func (o Outcome) Passes() bool { return o == Met || o == NotApplicable }

// InWords returns the one phrase by which readers know the outcome.
func (o Outcome) InWords() string {
	switch o {
	case Met:
		return "met"
	case Unmet:
		return "not met"
	case NotApplicable:
		return "not needed"
	}
	return "could not be seen"
}

func (o Outcome) worseThan(other Outcome) bool {
	order := []Outcome{Unmet, Unknown, Met, NotApplicable}
	return slices.Index(order, o) < slices.Index(order, other)
}

// Reason is a stable code for why a finding came out as it did.
type Reason string

// The reasons. Those that another package acts on are exported.
const (
	ReasonDocumented   Reason = "documented"
	ReasonAbsent       Reason = "absent"
	ReasonInvalid      Reason = "invalid"
	ReasonNotInRelease Reason = "not_in_release"
	ReasonNotInAAMP    Reason = "not_in_protocol"
	ReasonDisclaimed   Reason = "disclaimed"
	ReasonDocument     Reason = "needs_document"
	ReasonCreateOnly   Reason = "create_only"
	ReasonCommitment   Reason = "full_commitment"
	ReasonCurrency     Reason = "other_currency"
	ReasonMismatch     Reason = "mismatch"

	reasonDeclared     Reason = "declared"
	reasonSpecSchema   Reason = "spec_schema"
	ReasonImplied      Reason = "implied"
	reasonNotNeeded    Reason = "not_needed"
	reasonOlderRelease Reason = "older_release_served"
	reasonHiddenSchema Reason = "hidden_schema"
	reasonNotSeen      Reason = "not_seen"
	reasonCredentials  Reason = "needs_credentials"
	reasonGovernance   Reason = "needs_governance_agent"
	reasonApproval     Reason = "needs_approval"
	reasonTooSlow      Reason = "too_slow"
	reasonNoCancel     Reason = "no_cancel"
)

// Finding is what one rule found.
type Finding struct {
	ID      string          `json:"id"`
	Outcome Outcome         `json:"outcome"`
	Reason  Reason          `json:"reason"`
	Detail  wording.Message `json:"detail"`        // one plain sentence
	Note    wording.Message `json:"note,omitzero"` // anything more
	Ask     wording.Message `json:"ask,omitzero"`  // what to ask for, if it does not pass
	// Via is the argument that met the gate, where that is not the one in the gate's id.
	Via string `json:"via,omitzero"`
	// OnBudget marks an outcome that rests on the buyer's budget, which the seller is not told.
	OnBudget bool          `json:"rests_on_budget,omitzero"`
	Tools    []string      `json:"tools,omitempty"` // the writes that are marked read-only
	Counts   *Counts       `json:"counts,omitzero"` // for a product gate at the seller's level
	Evidence *evidence.Ref `json:"evidence,omitzero"`

	raised *[]Warning // as clauses, until the engine has said which products they concern
}

// Clause returns the finding's detail in the form that fits inside another sentence.
func (f Finding) Clause() wording.Message { return wording.Clause(f.Detail) }

// FindingIn returns the finding with this id, or an empty one.
func FindingIn(findings []Finding, id string) Finding {
	for i := range findings {
		if findings[i].ID == id {
			return findings[i]
		}
	}
	return Finding{}
}

// Counts says how many products had each outcome.
type Counts struct {
	Unmet         int `json:"unmet"`
	Unknown       int `json:"unknown"`
	Met           int `json:"met"`
	NotApplicable int `json:"not_applicable"`
}

func (c *Counts) add(outcome Outcome, products int) {
	switch outcome {
	case Unmet:
		c.Unmet += products
	case Unknown:
		c.Unknown += products
	case Met:
		c.Met += products
	case NotApplicable:
		c.NotApplicable += products
	}
}

// Warning is something to know that does not change the rung.
type Warning struct {
	ID     string          `json:"id"`
	Text   wording.Message `json:"text"`
	Danger bool            `json:"danger,omitzero"` // it belongs above the verdict
	// At is the place in the answers that the warning is about, if any.
	At *answers.Location `json:"-"`
}

// warningWriteMarkedRead is the loudest warning on a card, and comes first.
const warningWriteMarkedRead = "write_marked_read_only"

// say returns a clause. Like every format in this package, it has no capital and no full stop.
func say(format string, values ...any) wording.Message { return wording.Say(format, values...) }

func sentence(format string, values ...any) wording.Message {
	return wording.Sentence(wording.Say(format, values...))
}

func found(outcome Outcome, reason Reason, place evidence.Place, format string, values ...any) Finding {
	return Finding{Outcome: outcome, Reason: reason, Detail: sentence(format, values...), Evidence: place.Ref()}
}

func met(place evidence.Place, format string, values ...any) Finding {
	return found(Met, reasonDeclared, place, format, values...)
}

func unmet(reason Reason, place evidence.Place, format string, values ...any) Finding {
	return found(Unmet, reason, place, format, values...)
}

func unknown(reason Reason, place evidence.Place, format string, values ...any) Finding {
	return found(Unknown, reason, place, format, values...)
}

func notNeeded(place evidence.Place, format string, values ...any) Finding {
	return found(NotApplicable, reasonNotNeeded, place, format, values...)
}

func (f Finding) noting(format string, values ...any) Finding {
	f.Note = wording.Join(" ", f.Note, sentence(format, values...))
	return f
}

// asking replaces the rule's own request with one that fits this finding.
func (f Finding) asking(format string, values ...any) Finding {
	f.Ask = sentence(format, values...)
	return f
}

func (f Finding) warning(id, format string, values ...any) Finding {
	return f.raising(Warning{ID: id, Text: say(format, values...)})
}

func (f Finding) danger(id, format string, values ...any) Finding {
	return f.raising(Warning{ID: id, Text: say(format, values...), Danger: true})
}

func (f Finding) raising(warning Warning) Finding {
	f.raised = new(append(f.warnings(), warning))
	return f
}

// warnings are held apart, since a scorecard may have 250,000 findings and none keeps any.
func (f Finding) warnings() []Warning {
	if f.raised == nil {
		return nil
	}
	return *f.raised
}

// worst returns the first of the findings with the worst outcome.
func worst(findings ...Finding) Finding {
	result := findings[0]
	for _, finding := range findings[1:] {
		if finding.Outcome.worseThan(result.Outcome) {
			result = finding
		}
	}
	return result
}
