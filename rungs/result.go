package rungs

import (
	"cmp"
	"slices"

	"rungcheck/wording"
)

// Result is how a run ends. Its values are the command's exit codes.
type Result int

// The results.
const (
	Passed       Result = 0
	Failed       Result = 1
	Inconclusive Result = 3
)

// And combines two results: a failed gate outranks an inconclusive one.
func (r Result) And(other Result) Result {
	if r == Failed || other == Failed {
		return Failed
	}
	return max(r, other)
}

// ReliedRung returns the rung that the buyer can rely on: the documented one, if there are answers.
func (c *Scorecard) ReliedRung() Rung {
	if c.Documents != nil {
		return c.Documented
	}
	return c.Ceiling
}

func (c *Scorecard) reliedChecks() []Finding {
	if c.Documents != nil {
		return c.Documents.Checks
	}
	return c.Checks
}

// Clears says whether the seller clears a rung, and why, as a clause. With no rung, it
// says only whether there is a result. With answers, the documented rung is judged.
func (c *Scorecard) Clears(rung Rung) (Result, wording.Message) {
	have := c.ReliedRung()
	possible := c.Possible
	basis := "verified"
	if c.Documents != nil {
		possible = c.DocumentedPossible
		basis = "documented"
	}
	switch {
	case rung > 0 && len(c.Breaches) > 0:
		return Failed, say("the seller has broken a promise: %s", wording.Clause(c.Breaches[0].Text))
	case possible != 0 && possible < rung:
		const format = "rung %d is out of reach: even if all that could not be seen were met, it would be rung %d"
		return Failed, say(format, rung, possible)
	case c.Status != Scored:
		return Inconclusive, say("the seller could not be scored")
	case len(c.MissingProducts) > 0:
		return Inconclusive, say("these products did not come back: %s",
			wording.List(c.MissingProducts, maxMissingNamed))
	case rung == 0:
		return Passed, say("the seller was scored")
	case c.Sandbox:
		return Inconclusive, say("the catalogue is simulated, and its real terms may differ")
	case have < rung:
		hangs := say("rung %d is %s, and rung %d hangs on what could not be seen", have, basis, rung)
		return Inconclusive, wording.Join("; ", hangs, c.howToSettle(rung))
	case c.Partial && c.Scope != ScopeProducts:
		return Inconclusive, say("the catalogue was cut short, so unseen products may be lower; %s", c.howToNarrow())
	case c.Scope == ScopeSample && rung > 1:
		return Inconclusive, say("only a sample of the products was seen; %s", c.howToNarrow())
	}
	return Passed, say("rung %d is %s", have, basis)
}

// howToSettle names what could still show the unknowns before a rung, and was not given.
func (c *Scorecard) howToSettle(rung Rung) wording.Message {
	blocking := blockers(c.reliedChecks(), rung)
	needs := func(helps func(Finding) bool) bool {
		return slices.ContainsFunc(blocking, func(f *Finding) bool { return helps(*f) })
	}
	var means []wording.Message
	if c.SeenAs.Anonymous && needs(func(f Finding) bool { return f.Reason == reasonCredentials }) {
		means = append(means, say("credentials"))
	}
	if c.Governance == "" && needs(func(f Finding) bool { return f.Reason == reasonGovernance }) {
		means = append(means, wording.Governance.With())
	}
	if c.Documents == nil && needs(writingCanSettle) {
		means = append(means, wording.Answers.With())
	}
	switch {
	case len(means) > 0:
		return say("settle that with %s", wording.Join(" and ", means...))
	case len(blocking) > 0:
		return blocking[0].Clause()
	}
	return wording.Message{}
}

func writingCanSettle(f Finding) bool {
	return f.Reason != ReasonCurrency && (f.Rule().confirmable || f.Rule().PerProduct())
}

func (c *Scorecard) howToNarrow() wording.Message {
	name := say("name what you are buying with %s", wording.Products)
	if c.Options.Brief != "" {
		return name
	}
	return say("%s, or describe the buy with %s", name, wording.Brief)
}

// GatesMet counts the gates that are met for the whole scope.
func (c *Scorecard) GatesMet() int {
	count := 0
	for _, finding := range c.Checks {
		if finding.Outcome == Met && finding.Rule().Kind == Gate {
			count++
		}
	}
	return count
}

// Compare ranks sellers, the best first: by ceiling, then by possible, then by the cost
// of a mistake as a share of the budget, and then by the gates met.
func Compare(a, b *Scorecard) int {
	cheaper := 0
	if a.Cost != nil && b.Cost != nil {
		cheaper = a.Cost.Share.Compare(b.Cost.Share)
	}
	return cmp.Or(
		cmp.Compare(b.Ceiling, a.Ceiling),
		cmp.Compare(b.Possible, a.Possible),
		cheaper,
		cmp.Compare(b.GatesMet(), a.GatesMet()),
	)
}
