package rungs

import (
	"fmt"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// rank orders outcomes from the worst.
func (o Outcome) rank() int { return slices.Index([]Outcome{Unmet, Unknown, Met, NotApplicable}, o) }

// worst returns the first of the findings with the worst outcome.
func worst(findings []Finding) Finding {
	return slices.MinFunc(findings, func(a, b Finding) int { return a.Outcome.rank() - b.Outcome.rank() })
}

// judgement is every rule applied once: to the wire alone, or with the answers.
type judgement struct {
	checks   []Finding  // at the seller's level
	groups   []Standing // in the order of facts.groups
	warnings []Warning
}

func (f *facts) judge() judgement {
	productGates := 0
	for _, rule := range Rules {
		if rule.Kind == Gate && rule.PerProduct() {
			productGates++
		}
	}
	j := judgement{checks: make([]Finding, 0, len(Rules)), groups: make([]Standing, len(f.groups))}
	for i, t := range f.groups {
		j.groups[i] = Standing{Actions: t.actions, Policy: t.policy, Checks: make([]Finding, 0, productGates)}
	}
	var sellerGates shut
	for _, rule := range Rules {
		if rule.Kind == Hygiene && (!f.Hygiene || f.Protocol == observe.AAMP) {
			continue
		}
		var result Finding
		if rule.PerProduct() && len(f.groups) > 0 && (f.Protocol != observe.AAMP || rule.Kind == Gate) {
			result = j.judgeProducts(f, rule)
		} else {
			result = rule.complete(f, f.judgeSeller(rule))
			j.warn(result.warnings, "")
			sellerGates = sellerGates.with([]Finding{result})
		}
		result.warnings = nil
		j.checks = append(j.checks, result)
	}
	for i := range j.groups {
		group := &j.groups[i]
		group.Ceiling, group.Possible = sellerGates.with(group.Checks).climb()
	}
	return j
}

func (f *facts) judgeSeller(rule *Rule) Finding {
	switch aamp := f.Protocol == observe.AAMP; {
	case aamp && rule.aamp != nil:
		return f.written.settle(rule, rule.aamp(f))
	case aamp && rule.Kind == Gate:
		return notInAAMP(f.Storefront.Place, "The "+strings.ToLower(rule.Title))
	case aamp:
		return finding(NotApplicable, ReasonNotInAAMP, evidence.Place{}, "This is a check of AdCP sellers")
	case rule.PerProduct():
		return f.unseen("The "+strings.ToLower(rule.Title), f.Catalogue.Fault)
	}
	return f.written.settle(rule, rule.seller(f))
}

// complete gives a finding its rule's id and, if it does not pass, the remedy.
func (r *Rule) complete(f *facts, result Finding) Finding {
	switch result.ID = r.ID; {
	case result.Outcome.Passes() || result.Ask != "":
	case result.Reason == ReasonNotInAAMP && r.PerProduct():
		result.Ask = "In the contract, since AAMP cannot carry them: the changes that are allowed, a way to stop, and the price of cancelling."
	case result.Reason == ReasonNotInAAMP:
		result.Ask = "An AdCP endpoint: AAMP cannot carry your plan or a governance agent."
	case result.Reason == ReasonNotInRelease:
		result.Ask = "Move to AdCP " + max(r.Since, f.yardstick).String() + " or later, and " + clause(r.Ask) + "."
	case result.Reason == ReasonOlderRelease:
		result.Ask = "Serve the catalogue in the newest release that is advertised."
	case result.Reason == ReasonHiddenSchema && f.Protocol == observe.A2A:
		result.Ask = "Confirm in writing that " + r.ID + " is honoured, or give an MCP address that shows it."
	default:
		result.Ask = r.Ask
	}
	return result
}

// judgeProducts applies a rule to each group, and returns the worst finding with counts.
func (j *judgement) judgeProducts(f *facts, rule *Rule) Finding {
	var summary Finding
	var counts Counts
	var alike share // the products with the summary's very finding
	shared := map[Warning]*share{}
	var warnings []Warning
	total, asks := 0, map[string]bool{}
	for i, t := range f.groups {
		result := rule.complete(f, rule.product(f, t))
		total += t.group.Count
		*[]*int{&counts.Unmet, &counts.Unknown, &counts.Met, &counts.NotApplicable}[result.Outcome.rank()] += t.group.Count
		if i == 0 || result.Outcome.rank() < summary.Outcome.rank() {
			summary, alike = result, share{}
		}
		if result.Ask != "" {
			asks[result.Ask] = true
		}
		if result.Detail == summary.Detail {
			alike.add(t.group)
		}
		for _, warning := range result.warnings {
			if shared[warning] == nil {
				shared[warning], warnings = &share{}, append(warnings, warning)
			}
			shared[warning].add(t.group)
		}
		if result.warnings = nil; rule.Kind == Gate {
			j.groups[i].Checks = append(j.groups[i].Checks, result)
		}
	}
	for _, warning := range warnings[:min(len(warnings), maxWarningsPerRule)] {
		j.warn([]Warning{warning}, shared[warning].of(total))
	}
	if len(asks) > 1 {
		summary.Ask = rule.Ask // which covers them all
	}
	summary.Counts, summary.Detail = &counts, strings.TrimSuffix(summary.Detail, ".")+alike.of(total)+"."
	return summary
}

const maxWarningsPerRule = 3

func (j *judgement) warn(warnings []Warning, products string) {
	for _, warning := range warnings {
		if warning.Text += products + "."; !slices.Contains(j.warnings, warning) {
			j.warnings = append(j.warnings, warning)
		}
	}
}

// share is some of the products in scope.
type share struct {
	count    int
	examples []string
}

func (s *share) add(group *Group) {
	s.count += group.Count
	s.examples = append(s.examples, group.Examples[:min(len(group.Examples), maxExamples-len(s.examples))]...)
}

// of names the share, to follow a sentence.
func (s *share) of(total int) string {
	examples := strings.Join(s.examples, ", ")
	switch {
	case total == 1:
		return " (" + examples + ")"
	case s.count == total && total == 2:
		return " (both products)"
	case s.count == total:
		return fmt.Sprintf(" (all %d products)", total)
	case s.count > len(s.examples):
		examples += ", …"
	}
	return fmt.Sprintf(" (%d of %d products: %s)", s.count, total, examples)
}
