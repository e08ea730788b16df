package rungs

import (
	"slices"
	"strings"

	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// harshestPolicies returns the harshest policy among groups, and counts the products that
// have none. A share and a sum, or sums in two currencies, have no order, so there may be several.
func harshestPolicies(groups []*Group) (harshest []*terms.Policy, unpriced int) {
	for _, group := range groups {
		policy := group.Policy
		if policy == nil {
			unpriced += group.Count
			continue
		}
		harshest = slices.DeleteFunc(harshest, func(kept *terms.Policy) bool { return outranks(policy, kept) })
		unordered := !slices.ContainsFunc(harshest, func(kept *terms.Policy) bool {
			return terms.CompareFees(kept.Fee, policy.Fee) != terms.Unordered
		})
		if unordered && len(harshest) < maxExamples {
			harshest = append(harshest, policy)
		}
	}
	return harshest, unpriced
}

// outranks reports whether a policy has the higher fee or, for the same fee, the longer notice.
func outranks(policy, other *terms.Policy) bool {
	order := terms.CompareFees(other.Fee, policy.Fee)
	if order == terms.Same {
		order = terms.CompareWaits(other.Notice, policy.Notice)
	}
	return order == terms.Harsher
}

func describePolicies(policies []*terms.Policy) string {
	texts := make([]string, len(policies))
	for i, policy := range policies {
		texts[i] = policy.String()
	}
	return strings.Join(texts, "; ")
}

// WorstTerm describes the harshest published cancellation terms in scope, and says if some products have none.
func (c *Scorecard) WorstTerm() string {
	policies, unpriced := harshestPolicies(c.Groups)
	switch {
	case len(policies) == 0 && c.Check(cancellationGate.ID).Outcome == Unmet:
		return "not published"
	case len(policies) == 0:
		return Unknown.InWords()
	case unpriced > 0:
		return describePolicies(policies) + "; " + wording.Count(unpriced, "product") + " unpriced"
	}
	return describePolicies(policies)
}
