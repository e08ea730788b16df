package rungs

import (
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// judgement is every rule applied once: to the wire alone, or with the answers.
type judgement struct {
	checks    []Finding  // at the seller's level
	standings []Standing // in the order of facts.groups
	warnings  []Warning
}

// judge applies the rules to the seller, and to one set of terms for each group.
// amend may change a finding about the seller before it counts.
func (f *facts) judge(offered []terms.Terms, amend func(*Rule, Finding) Finding) judgement {
	j := judgement{checks: make([]Finding, 0, len(allRules)), standings: make([]Standing, len(offered))}
	for i, t := range offered {
		j.standings[i] = standingOf(t)
	}
	sellerFindings := make([]Finding, 0, len(allRules))
	for _, rule := range allRules {
		outsideProtocol := rule.Kind != Gate && f.isAAMP()
		if rule.Kind == Hygiene && (!f.Hygiene || outsideProtocol) {
			continue
		}
		if rule.PerProduct() && len(offered) > 0 && !outsideProtocol {
			j.judgeProducts(f, rule, offered)
			continue
		}
		finding := rule.complete(amend(rule, f.judgeSeller(rule)), f.overA2A())
		for _, warning := range finding.warnings() {
			j.warn(warning, wording.Message{})
		}
		finding.raised = nil
		sellerFindings = append(sellerFindings, finding)
		j.checks = append(j.checks, finding)
	}
	blocked := blockedBy(sellerFindings)
	for i := range j.standings {
		standing := &j.standings[i]
		standing.Ceiling, standing.Possible = blocked.with(standing.Checks).ceilings()
	}
	return j
}

func unamended(_ *Rule, finding Finding) Finding { return finding }

func isProductGate(rule *Rule) bool { return rule.Kind == Gate && rule.PerProduct() }

// standingOf returns a standing that is yet to be judged.
func standingOf(t terms.Terms) Standing {
	productGates := 0
	for _, rule := range allRules {
		if isProductGate(rule) {
			productGates++
		}
	}
	return Standing{
		Actions:     t.Actions,
		ActionsSeen: t.ActionsSeen,
		Policy:      t.Policy,
		PolicySeen:  t.PolicySeen,
		Checks:      make([]Finding, 0, productGates),
	}
}

// judgeSeller applies a rule once, in the way that the seller's protocol calls for.
func (f *facts) judgeSeller(rule *Rule) Finding {
	check := f.check(rule)
	switch {
	case f.isAAMP():
		return check.atAAMPSeller()
	case rule.PerProduct():
		return check.unseen(f.Catalogue.Fault)
	}
	return rule.seller(check)
}

func (c sellerCheck) atAAMPSeller() Finding {
	switch {
	case c.rule.aamp != nil:
		return c.rule.aamp(c)
	case c.rule.Kind == Gate:
		return notInAAMP().of(c.subject, c.Storefront.Place)
	}
	return found(NotApplicable, ReasonNotInAAMP, evidence.Place{}, "this is a check of AdCP sellers")
}

// complete gives a finding its rule's id and, if it does not pass, what to ask for.
func (r *Rule) complete(finding Finding, overA2A bool) Finding {
	finding.ID = r.ID
	if !finding.Outcome.Passes() && finding.Ask.IsZero() {
		finding.Ask = r.askFor(finding.Reason, overA2A)
	}
	return finding
}

func (r *Rule) askFor(reason Reason, overA2A bool) wording.Message {
	switch {
	case reason == ReasonNotInAAMP && r.PerProduct():
		return sentence("put in the contract, since AAMP cannot carry them, the changes that are allowed, " +
			"a way to stop, and the price of cancelling")
	case reason == ReasonNotInAAMP:
		return sentence("offer an AdCP address: AAMP cannot carry %s plan or a governance agent", your)
	case reason == ReasonNotInRelease:
		return sentence("move to AdCP %s or later, and %s", r.Since, wording.Clause(r.Ask))
	case reason == reasonOlderRelease:
		return sentence("serve the catalogue in the newest release that is advertised")
	case reason == reasonHiddenSchema && overA2A && r.confirmable:
		return sentence("confirm in writing that %s is honoured, or give an MCP address that shows it", r.ID)
	}
	return r.Ask
}

// judgeProducts applies a rule to each group, and sums the findings up for the seller.
func (j *judgement) judgeProducts(f *facts, rule *Rule, offered []terms.Terms) {
	summary := productSummary{rule: rule}
	var last Finding
	for i, group := range f.groups {
		check := productCheck{Terms: offered[i], buy: f.buy, rule: rule, group: group}
		finding := rule.complete(rule.product(check), f.overA2A())
		finding.shareWith(last)
		finding.shareWith(FindingIn(group.Checks, rule.ID)) // as judged without the answers, if it has been
		last = finding
		summary.add(finding, group.Group)
		if rule.Kind == Gate {
			finding.raised = nil
			j.standings[i].Checks = append(j.standings[i].Checks, finding)
		}
	}
	for _, shared := range summary.warnings {
		j.warn(shared.Warning, shared.products.among(summary.total))
	}
	j.checks = append(j.checks, summary.finding())
}

// shareWith takes over what another finding says alike. Thousands may, and it is then held once.
func (f *Finding) shareWith(other Finding) {
	if f.Detail.Equal(other.Detail) {
		f.Detail = other.Detail
	}
	if f.Note.Equal(other.Note) {
		f.Note = other.Note
	}
	if f.Evidence != nil && other.Evidence != nil && *f.Evidence == *other.Evidence {
		f.Evidence = other.Evidence
	}
}

// warn makes a warning's clause a sentence, and keeps it unless it is already there.
func (j *judgement) warn(warning Warning, products wording.Message) {
	warning.Text = wording.Sentence(wording.Join(" ", warning.Text, products))
	if !hasWarning(j.warnings, warning) {
		j.warnings = append(j.warnings, warning)
	}
}

func hasWarning(warnings []Warning, warning Warning) bool {
	return slices.ContainsFunc(warnings, func(w Warning) bool {
		return w.ID == warning.ID && w.Text.Equal(warning.Text)
	})
}

// Place puts other terms on this seller's ladder, such as those of a live buy, or a
// product's with one request granted. The seller's own gates count as they stand,
// with any answers.
func (c *Scorecard) Place(t terms.Terms, buy terms.Buy) Standing {
	standing := standingOf(t)
	for _, rule := range allRules {
		if isProductGate(rule) {
			finding := rule.complete(rule.product(productCheck{Terms: t, buy: buy, rule: rule}), c.overA2A())
			finding.raised = nil
			standing.Checks = append(standing.Checks, finding)
		}
	}
	sellerFindings := slices.DeleteFunc(slices.Clone(c.reliedChecks()), func(f Finding) bool {
		return f.Rule().PerProduct()
	})
	standing.Ceiling, standing.Possible = blockedBy(sellerFindings).with(standing.Checks).ceilings()
	if c.Documents != nil {
		standing.capAt(planCap(c.Documents.Plan))
	}
	return standing
}

func (s *Standing) capAt(limit Rung) {
	s.Ceiling = min(s.Ceiling, limit)
	s.Possible = min(s.Possible, limit)
}
