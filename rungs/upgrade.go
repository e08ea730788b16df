package rungs

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/adcp"
	"rungcheck/probe/redact"
	"rungcheck/rungs/terms"
)

// withoutKeys hides the keys that release 0.1.0 left in an address's path, wherever the
// scorecard repeats them.
func (c *Scorecard) withoutKeys() (*Scorecard, error) {
	var redactor redact.Redactor
	found := false
	for _, address := range []string{c.Target, c.Endpoint, c.Governance} {
		redactor.AddURL(address)
		found = found || redact.URL(address) != address
	}
	if !found {
		return c, nil
	}
	text, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	clean := &Scorecard{}
	err = json.Unmarshal([]byte(redactor.Text(string(text))), clean)
	return clean, err
}

// upgrade fills in the facts that a scorecard of rubric 1 did not store, from those
// that it did. Its rungs and findings stay as they were.
func (c *Scorecard) upgrade() {
	fromList := c.groupsFromListProducts()
	for i, group := range c.Groups {
		policyHidden := fromList[i] || group.DeliveryType != terms.NonGuaranteed
		group.inferPresence(policyHidden)
		if group.Documented != nil {
			group.Documented.inferPresence(policyHidden)
			group.Promises = group.inferPromises()
		}
	}
	priceMistakes(c)
	for _, group := range c.Groups {
		if group.Undo != nil && group.Cost.Amount != nil {
			group.Undo.Cost = group.Cost.Amount.Amount.StringFixed(2)
			group.Undo.CostKnown = group.Cost.Known
		}
	}
	for i := range c.Warnings {
		c.Warnings[i].Danger = c.Warnings[i].ID == warningWriteMarkedRead
	}
	for i := range c.Questions[:min(len(c.Questions), len(questionRules))] {
		c.Questions[i].Whom = questionRules[i].whom
	}
	if len(c.Groups) > 0 {
		c.Autonomy = autonomyOf(c)
	}
	c.Breaches = []Breach{}
	c.Requests = nextRequests(c)
}

// groupsFromListProducts marks the groups that came from list_products, which never shows a policy.
func (c *Scorecard) groupsFromListProducts() map[int]bool {
	groups := map[int]bool{}
	for _, product := range c.Products {
		call := product.Evidence.Exchange - 1
		if call >= 0 && call < len(c.Calls) && strings.HasSuffix(c.Calls[call].Call, adcp.ListProducts) {
			groups[product.Group] = true
		}
	}
	return groups
}

// inferPresence reads each field's state from its gate. An unknown policy may be hidden,
// or only not expected of a product that is not guaranteed.
func (s *Standing) inferPresence(policyHidden bool) {
	s.ActionsSeen = presenceFrom(FindingIn(s.Checks, allowedActionsGate.ID), len(s.Actions) > 0)
	s.PolicySeen = presenceFrom(FindingIn(s.Checks, cancellationGate.ID), s.Policy != nil)
	if s.PolicySeen.State == terms.NotSeen && !policyHidden {
		s.PolicySeen.State = terms.Absent
	}
}

func presenceFrom(finding Finding, stated bool) terms.Presence {
	switch {
	case stated:
		return terms.Presence{State: terms.Stated}
	case finding.Reason == ReasonInvalid:
		return terms.Presence{State: terms.Invalid, Problem: finding.Detail}
	case finding.Outcome == Unknown:
		return terms.Presence{State: terms.NotSeen}
	}
	return terms.Presence{State: terms.Absent}
}

// inferPromises takes whatever the documented terms add to the published ones as given
// in writing. Rubric 1 stored neither the document nor a promise that filled no gap.
func (g *Group) inferPromises() terms.Promises {
	source := &terms.Source{Origin: terms.Written, Document: "the earlier answers"}
	var promises terms.Promises
	for _, action := range g.Documented.Actions {
		published, listed := g.Terms().Action(action.Name)
		if len(published.Limits) == 0 && len(action.Limits) > 0 {
			limits := slices.Clone(action.Limits)
			for i := range limits {
				limits[i].Source = source
			}
			promises.Tolerances = append(promises.Tolerances, terms.Tolerance{Action: action.Name, Limits: limits})
		}
		if !listed {
			action.Limits = nil
			action.Source = source
			promises.Actions = append(promises.Actions, action)
		}
	}
	if g.Policy == nil && g.Documented.Policy != nil {
		policy := *g.Documented.Policy
		policy.Source = source
		promises.Policy = &policy
	}
	return promises
}
