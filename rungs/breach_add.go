package rungs

import (
	"fmt"
	"slices"
)

// AddBreaches adds the breaches of promises that the scorecard was not made with, such as
// those in a signed exhibit, and holds the agent for them. What it has already is not repeated.
func (c *Scorecard) AddBreaches(more []Breach) {
	known := map[string]bool{}
	for _, breach := range c.Breaches {
		for _, product := range breach.Products {
			known[breach.keyFor(product)] = true
		}
	}
	for _, breach := range more {
		isNew := func(product string) bool { return !known[breach.keyFor(product)] }
		if slices.ContainsFunc(breach.Products, isNew) {
			c.Breaches = append(c.Breaches, breach)
		}
	}
	c.Autonomy = autonomyOf(c)
	c.Dials = dialsOf(c)
}

func (b Breach) keyFor(product string) string {
	return fmt.Sprintln(product, b.Term, b.Action, b.Promised, b.Now)
}
