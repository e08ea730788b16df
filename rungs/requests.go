package rungs

import (
	"slices"

	"rungcheck/wording"
)

// Request is one thing to ask for.
type Request struct {
	// Rung is the lowest that needs it. That rung opens when all the requests for it are
	// granted, with those for any rung from 3 that lies below it. It is zero for a safeguard.
	Rung    Rung            `json:"rung"`
	Gates   []string        `json:"gates"` // the rules that it would settle
	Whom    Party           `json:"whom"`
	Ask     wording.Message `json:"ask"`
	Saw     wording.Message `json:"saw"`
	Example string          `json:"example,omitzero"` // the field as it would be published
}

// requestsFor returns what stands between a rung and those above it, the lowest first.
func requestsFor(findings []Finding, reached Rung, overA2A bool) []Request {
	requests := []Request{}
	for rung := reached + 1; rung <= Top; rung++ {
		for _, finding := range blockers(findings, rung) {
			// With no catalogue, what could not be seen waits for it; there is nothing else to ask.
			waits := reached == 0 && rung > 1 && finding.Outcome == Unknown
			if !waits {
				requests = addRequest(requests, *finding, rung, overA2A)
			}
		}
	}
	return requests
}

// addRequest adds what a finding asks for. Rules that ask for the same thing share one request.
func addRequest(requests []Request, finding Finding, rung Rung, overA2A bool) []Request {
	for i := range requests {
		if slices.Contains(requests[i].Gates, finding.ID) {
			return requests
		}
		if requests[i].Ask.Equal(finding.Ask) {
			requests[i].Gates = append(requests[i].Gates, finding.ID)
			return requests
		}
	}
	rule := finding.Rule()
	request := Request{Rung: rung, Gates: []string{rule.ID}, Whom: rule.Whom(), Ask: finding.Ask, Saw: finding.Detail}
	if publishingHelps(finding, overA2A) {
		request.Example = rule.Example
	}
	return append(requests, request)
}

// publishingHelps reports whether the remedy is to publish the rule's field.
func publishingHelps(finding Finding, overA2A bool) bool {
	switch finding.Reason {
	case reasonOlderRelease, ReasonNotInAAMP:
		return false
	case reasonHiddenSchema:
		return !overA2A
	case ReasonDocument:
		return finding.Rule().PerProduct()
	}
	return true
}

// RequestsToSeller returns what to put in a note to the seller. They rest only on what
// the seller itself showed, and give away nothing of the buyer's budget or answers.
func (c *Scorecard) RequestsToSeller() []Request {
	if c.Possible == 0 {
		return nil
	}
	findings := slices.Clone(c.Checks)
	for i, finding := range findings {
		if rule := finding.Rule(); rule.Kind == Gate && rule.PerProduct() && len(c.Groups) > 0 {
			findings[i] = c.summaryWithoutBudget(rule)
		}
	}
	reached := Rung(0)
	if c.Status == Scored {
		reached, _ = blockedBy(findings).ceilings()
	}
	requests := requestsFor(findings, reached, c.overA2A())
	for _, finding := range findings {
		if rule := finding.Rule(); rule.Kind == Safeguard && rule.field != nil && finding.Outcome == Unmet {
			requests = addRequest(requests, finding, 0, c.overA2A())
		}
	}
	// The note says in its own words why there was no catalogue.
	return slices.DeleteFunc(requests, func(r Request) bool { return r.Whom != TheSeller || r.Rung == 1 })
}

func (c *Scorecard) summaryWithoutBudget(rule *Rule) Finding {
	summary := productSummary{rule: rule}
	for _, group := range c.Groups {
		finding := FindingIn(group.Checks, rule.ID)
		if finding.OnBudget {
			finding = Finding{ID: rule.ID, Outcome: Met}
		}
		summary.add(finding, group)
	}
	return summary.finding()
}
