package rungs

import "strings"

// upgradeFields corrects the table of fields in a scorecard of rubric 1, which showed
// plan_id as published where only the seller's governance implied it.
func (c *Scorecard) upgradeFields() {
	link := c.Check(planGate.ID)
	if link.Outcome != Met || link.Evidence == nil || strings.Contains(link.Evidence.Pointer, "/inputSchema") {
		return
	}
	for i, field := range c.Fields {
		if field.Check == planGate.ID {
			c.Fields[i].Outcome = Unknown
			c.Fields[i].Seen = Unknown.InWords()
		}
	}
}
