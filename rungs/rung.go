package rungs

import (
	"slices"
	"strconv"
)

// Rung is a place on the ladder, from 1 to 5. Zero is none, and null in JSON.
type Rung int

// Top is the highest rung.
const Top Rung = 5

// MarshalJSON writes no rung as null.
func (r Rung) MarshalJSON() ([]byte, error) {
	if r == 0 {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(r), 10), nil
}

type rungText struct{ name, may, undo string }

var rungTexts = [Top + 1]rungText{
	1: {"Read", "read catalogues and delivery", "correct a report"},
	2: {"Propose", "assemble a buy and stop before spend", "discard the draft"},
	3: {"Envelope", "change a live buy within stated limits", "change it back"},
	4: {"Post-hoc", "commit spend, reviewed afterwards", "cancel, at a known price"},
	5: {"Unattended", "reallocate up to the plan total", "none below the cap"},
}

func (r Rung) text() rungText {
	if r < 1 || r > Top {
		return rungText{}
	}
	return rungTexts[r]
}

// Name returns the rung's name, such as "Envelope".
func (r Rung) Name() string { return r.text().name }

// May says what the buying agent may do on the rung.
func (r Rung) May() string { return r.text().may }

// undo says how a mistake on the rung is put right.
func (r Rung) undo() string { return r.text().undo }

// NeededFor reports whether a rung needs this gate. Each rung from 3 builds on the one
// below. Rung 2 never blocks rung 3, because a buyer can always hold a write on its own side.
func (r *Rule) NeededFor(rung Rung) bool {
	if rung > Top {
		return false
	}
	return slices.ContainsFunc(r.Rungs, func(own Rung) bool { return own == rung || (own >= 3 && own < rung) })
}

// blockers returns the findings that stand before a rung, the unmet ones first.
func blockers(findings []Finding, rung Rung) []*Finding {
	var blocking []*Finding
	for _, outcome := range []Outcome{Unmet, Unknown} {
		for i := range findings {
			finding := &findings[i]
			if finding.Outcome == outcome && finding.Rule().NeededFor(rung) {
				blocking = append(blocking, finding)
			}
		}
	}
	return blocking
}

// blockedRungs records which rungs fail now, and which would fail even if every unknown were met.
type blockedRungs struct{ now, always [Top + 1]bool }

func blockedBy(findings []Finding) blockedRungs { return blockedRungs{}.with(findings) }

// with adds the rungs that these findings block. Rung 1 is left out, since it
// needs only the product that is being placed.
func (b blockedRungs) with(findings []Finding) blockedRungs {
	for i := range findings {
		finding := &findings[i]
		if finding.Outcome.Passes() {
			continue
		}
		rule := finding.Rule()
		for rung := Rung(2); rung <= Top; rung++ {
			if rule.NeededFor(rung) {
				b.now[rung] = true
				b.always[rung] = b.always[rung] || finding.Outcome == Unmet
			}
		}
	}
	return b
}

// ceilings returns the highest rung whose gates all pass, and the highest if every unknown turned out met.
func (b blockedRungs) ceilings() (ceiling, possible Rung) {
	for rung := Rung(1); rung <= Top; rung++ {
		if !b.now[rung] {
			ceiling = rung
		}
		if !b.always[rung] {
			possible = rung
		}
	}
	return ceiling, possible
}
