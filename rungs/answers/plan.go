package answers

import (
	"encoding/json"
	"fmt"
	"strings"

	"rungcheck/rungs/terms"
	"rungcheck/typed"
)

// GovernanceMode is how the buyer's governance agent runs.
type GovernanceMode string

// The modes. Only Enforce blocks anything.
const (
	Audit    GovernanceMode = "audit"
	Advisory GovernanceMode = "advisory"
	Enforce  GovernanceMode = "enforce"
)

// GovernanceModes lists the modes.
func GovernanceModes() []GovernanceMode { return []GovernanceMode{Audit, Advisory, Enforce} }

// Plan is the buyer's own plan, and no claim of the seller's. What was not given is nil or empty.
type Plan struct {
	Total       *terms.Money
	Threshold   *terms.Money // above which a person approves a reallocation
	Unlimited   *bool
	HumanReview *bool
	Mode        GovernanceMode
	// Vague reports that the total or the need for review is given in words that cannot be read. It is not stored.
	Vague bool
}

// Blocks reports whether the governance agent can stop anything. It is taken to, unless the plan says otherwise.
func (p Plan) Blocks() bool { return p.Mode != Audit && p.Mode != Advisory }

func readPlan(r *entryReader) Plan {
	plan := Plan{
		Total:       given(readFigure(r, KeyTotal, parseMoney)),
		Unlimited:   given(readWord(r, KeyUnlimited, typed.YesNo)),
		HumanReview: given(readWord(r, KeyHumanReview, typed.YesNo)),
		Mode:        readGovernanceMode(r),
	}
	if typed.Word(r.text(KeyThreshold)) == "unlimited" {
		plan.Unlimited = new(true)
	} else {
		plan.Threshold = given(readFigure(r, KeyThreshold, parseMoney))
	}
	if plan.Total != nil && plan.Threshold != nil {
		shareCurrency(r, plan.Total, plan.Threshold)
	}
	totalUnread := plan.Total == nil && r.text(KeyTotal) != "" && !doesNotApply(KeyTotal, r.text(KeyTotal))
	reviewUnread := plan.HumanReview == nil && r.text(KeyHumanReview) != ""
	plan.Vague = totalUnread || reviewUnread
	if r.void {
		// What lets the agent move money must not count without what holds it back.
		plan.Threshold = nil
		plan.Unlimited = nil
	}
	return plan
}

func given[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}

func readGovernanceMode(r *entryReader) GovernanceMode {
	mode, _ := readChoice(r, KeyGovernanceMode, "mode", GovernanceModes())
	// "Usually advisory" earns nothing, but must not lift the cap on the rung.
	for _, lax := range []GovernanceMode{Advisory, Audit} {
		if strings.Contains(strings.ToLower(r.text(KeyGovernanceMode)), string(lax)) {
			return lax
		}
	}
	return mode
}

// shareCurrency gives both amounts the more exact of their currencies.
func shareCurrency(r *entryReader, total, threshold *terms.Money) {
	if !total.Currency.CanBe(threshold.Currency) {
		r.mistake(Conflicting, KeyThreshold, "the threshold is in %s and the total in %s; a plan has one currency",
			threshold.Currency, total.Currency)
		return
	}
	total.Currency = total.Currency.Among([]terms.Currency{threshold.Currency})
	threshold.Currency = total.Currency
}

// String describes the plan in a line, which is empty if none was given.
func (p Plan) String() string {
	var parts []string
	if p.Total != nil {
		parts = append(parts, fmt.Sprintf("a total of %s", p.Total))
	}
	if p.Threshold != nil {
		parts = append(parts, fmt.Sprintf("a person approves reallocations above %s", p.Threshold))
	}
	if p.Unlimited != nil && *p.Unlimited {
		parts = append(parts, "unlimited reallocation")
	}
	if p.HumanReview != nil && *p.HumanReview {
		parts = append(parts, "human review required")
	} else if p.HumanReview != nil {
		parts = append(parts, "no human review required")
	}
	if p.Mode != "" {
		parts = append(parts, fmt.Sprintf("governance in %s mode", p.Mode))
	}
	return strings.Join(parts, "; ")
}

// storedPlan is a plan as a scorecard stores it, with one currency for both amounts.
type storedPlan struct {
	Total       string         `json:"total,omitzero"`
	Currency    terms.Currency `json:"currency,omitzero"`
	Threshold   string         `json:"reallocation_threshold,omitzero"`
	Unlimited   *bool          `json:"reallocation_unlimited,omitzero"`
	HumanReview *bool          `json:"human_review_required,omitzero"`
	Mode        GovernanceMode `json:"governance_mode,omitzero"`
}

// MarshalJSON stores the plan.
func (p Plan) MarshalJSON() ([]byte, error) {
	stored := storedPlan{Unlimited: p.Unlimited, HumanReview: p.HumanReview, Mode: p.Mode}
	if p.Threshold != nil {
		stored.Threshold = p.Threshold.Amount.String()
		stored.Currency = p.Threshold.Currency
	}
	if p.Total != nil {
		stored.Total = p.Total.Amount.String()
		stored.Currency = p.Total.Currency
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads a stored plan.
func (p *Plan) UnmarshalJSON(data []byte) error {
	var stored storedPlan
	err := json.Unmarshal(data, &stored)
	if err != nil {
		return err
	}
	money := func(text string) *terms.Money {
		amount, ok := terms.ParseNumber(text)
		return given(terms.Money{Amount: amount, Currency: stored.Currency}, ok)
	}
	*p = Plan{
		Total:       money(stored.Total),
		Threshold:   money(stored.Threshold),
		Unlimited:   stored.Unlimited,
		HumanReview: stored.HumanReview,
		Mode:        stored.Mode,
	}
	return nil
}
