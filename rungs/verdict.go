package rungs

import (
	"cmp"
	"fmt"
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

// Clears says whether the seller clears a rung, and why. With no rung, it says
// only whether there is a result. With answers, the documented rung is judged.
func (c *Scorecard) Clears(rung Rung) (Result, string) {
	have, possible, kind := c.Ceiling, c.Possible, "verified"
	if c.Documents != nil {
		have, possible, kind = c.Documented, c.DocumentedPossible, "documented"
	}
	const narrow = "name the products with --product, or describe the buy with --brief"
	switch {
	case possible != 0 && possible < rung:
		return Failed, fmt.Sprintf("rung %d is out of reach: even if every unknown were met, it would be rung %d", rung, possible)
	case c.Status != Scored:
		return Inconclusive, "the seller could not be scored"
	case len(c.MissingProducts) > 0:
		return Inconclusive, "these products did not come back: " + list(c.MissingProducts, 5)
	case rung == 0:
		return Passed, "the seller was scored"
	case have < rung:
		return Inconclusive, fmt.Sprintf("rung %d is %s, and rung %d hangs on what could not be seen; settle that with credentials, --governance or --answers", have, kind, rung)
	case c.Partial && c.Scope != ScopeProducts:
		return Inconclusive, "the catalogue was cut short, so unseen products may be lower; " + narrow
	case c.Scope == ScopeSample && rung > 1:
		return Inconclusive, "only a sample of the products was seen; " + narrow
	}
	return Passed, fmt.Sprintf("rung %d is %s", have, kind)
}

// GatesMet counts the gates that are met for the whole scope.
func (c *Scorecard) GatesMet() (count int) {
	for _, f := range c.Checks {
		if f.Outcome == Met && f.Rule().Kind == Gate {
			count++
		}
	}
	return count
}

// Compare ranks sellers, the best first: by ceiling, then possible, then gates met.
func Compare(a, b *Scorecard) int {
	return cmp.Or(cmp.Compare(b.Ceiling, a.Ceiling), cmp.Compare(b.Possible, a.Possible), cmp.Compare(b.GatesMet(), a.GatesMet()))
}
