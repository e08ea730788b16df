package rungs

import (
	"cmp"
	"fmt"
	"slices"
)

// Field is one of the fields on which the ladder rests, in the release and on this seller.
type Field struct {
	Name      string  `json:"name"`
	Check     string  `json:"check"` // the id of the finding behind it
	Meaning   string  `json:"meaning"`
	InRelease bool    `json:"in_release"`
	Outcome   Outcome `json:"outcome"`
	Seen      string  `json:"seen"` // the outcome in a few words
}

// fieldInfo puts a rule in the table of fields.
type fieldInfo struct {
	row     int
	meaning string
}

func (f *facts) fields(card *Scorecard) []Field {
	rules := slices.DeleteFunc(Rules(), func(r *Rule) bool { return r.field == nil })
	slices.SortStableFunc(rules, func(a, b *Rule) int { return cmp.Compare(a.field.row, b.field.row) })
	fields := make([]Field, len(rules))
	for i, rule := range rules {
		finding := card.Check(rule.ID)
		if finding.Reason == ReasonImplied {
			finding.Outcome = Unknown // the gate is met, but the field itself was not seen
		}
		fields[i] = Field{
			Name:      rule.wireName,
			Check:     rule.ID,
			Meaning:   rule.field.meaning,
			InRelease: f.protocolHas(rule),
			Outcome:   finding.Outcome,
			Seen:      describeField(finding, len(card.Products)),
		}
	}
	return fields
}

// protocolHas reports whether the seller's protocol and release have the rule's field.
// For a gate, AAMP has at most something that stands in for it.
func (f *facts) protocolHas(rule *Rule) bool {
	if f.isAAMP() {
		return rule.aamp != nil && rule.Kind != Gate
	}
	return f.yardstick >= rule.Since
}

func describeField(finding Finding, products int) string {
	switch counts := finding.Counts; {
	case counts != nil && counts.Met > 0 && counts.Met < products:
		return fmt.Sprintf("%s on %d of %d", Met.InWords(), counts.Met, products)
	case finding.Via != "":
		return finding.Outcome.InWords() + ", by " + finding.Via
	}
	return finding.Outcome.InWords()
}
