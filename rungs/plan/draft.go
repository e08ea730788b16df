package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// Draft is the plans to give a governance agent, so that it enforces what the rungs allow.
type Draft struct {
	Plans   []*Governed
	LeftOut []LeftOut
	Lowered []Lowered
}

// Governed is one plan of a draft: the lines that share a brand, a currency and what their rung allows.
type Governed struct {
	Brand     string     // "" if the lines give none
	Rung      rungs.Rung // the lowest among all the lines of its sellers
	Total     terms.Money
	Threshold Threshold
	// Start and End are midnight in UTC of the first and last day of any line.
	Start, End time.Time
	Undated    bool // a line has no dates, and is taken to start on the day of its check
	Lines      []*Line
}

// LeftOut is a line that no plan of the draft has, and why, as a clause.
type LeftOut struct {
	Line *Line
	Why  wording.Message
}

// Lowered is a line that is in a stricter plan than its own rung needs, because of another
// line with the same agent. A plan approves a seller, and cannot name its products.
type Lowered struct{ Line, By *Line }

// envelopeRung is the lowest on which an agent changes a buy without a person.
const envelopeRung rungs.Rung = 3

// NeedsPerson reports whether a person must review everything that is done under the plan.
func (g *Governed) NeedsPerson() bool { return g.Rung < envelopeRung }

// Sellers lists the addresses of the plan's sellers, each once.
func (g *Governed) Sellers() []string {
	var addresses []string
	for _, line := range g.Lines {
		if address := agentAddress(line.Card); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// agentAddress prefers the address that the buyer gave, unless that was only a host.
func agentAddress(card *rungs.Scorecard) string {
	if card.Protocol == observe.MCP && strings.TrimSuffix(card.Target, "/") == redact.OriginOf(card.Target) {
		return cmp.Or(card.Endpoint, card.Target)
	}
	return card.Target
}

// NewDraft groups the lines that were scored into plans.
func NewDraft(a *Assessment, asked Asked) *Draft {
	draft := &Draft{}
	lowest := lowestLines(a.Lines)
	for _, line := range a.Lines {
		if why := whyLeftOut(line); !why.IsZero() {
			draft.LeftOut = append(draft.LeftOut, LeftOut{Line: line, Why: why})
			continue
		}
		by := lowest[approvalOf(line)]
		if by.Rung() < line.Rung() && line.Rung() >= envelopeRung {
			draft.Lowered = append(draft.Lowered, Lowered{Line: line, By: by})
		}
		draft.planFor(line, by.Rung()).add(line, by.Rung())
	}
	slices.SortStableFunc(draft.Plans, func(a, b *Governed) int {
		return cmp.Or(cmp.Compare(a.Total.Currency, b.Total.Currency), cmp.Compare(a.Rung, b.Rung))
	})
	for _, governed := range draft.Plans {
		governed.Threshold = asked.thresholdFor(governed)
	}
	return draft
}

// approval is what a plan can approve: an agent, for a brand.
type approval struct{ agent, brand string }

func approvalOf(line *Line) approval {
	return approval{agent: agentAddress(line.Card), brand: line.Seller.Brand}
}

// lowestLines finds each agent's line on the lowest rung. One that has ended counts only for a broken promise.
func lowestLines(lines []*Line) map[approval]*Line {
	lowest := map[approval]*Line{}
	for _, line := range lines {
		if line.Doubt() == NotScored || line.Ended() && len(line.Breaches()) == 0 {
			continue
		}
		known := lowest[approvalOf(line)]
		if known == nil || line.Rung() < known.Rung() {
			lowest[approvalOf(line)] = line
		}
	}
	return lowest
}

func whyLeftOut(line *Line) wording.Message {
	switch {
	case line.Doubt() == NotScored:
		return NotScored.Reason()
	case !line.Budget.Valid || !line.Budget.Decimal.IsPositive():
		return wording.Say("it has no budget")
	case line.Currency == "" || line.Currency == typed.SomeDollar || line.Currency == typed.YenOrYuan:
		return wording.Say("its currency is not given as a three-letter code")
	case line.Ended():
		return wording.Say("its flight has ended")
	}
	return wording.Message{}
}

// planFor returns the plan that a line belongs in. Rungs 1 and 2 allow the same: nothing without a person.
func (d *Draft) planFor(line *Line, rung rungs.Rung) *Governed {
	brand := line.Seller.Brand
	for _, governed := range d.Plans {
		allowsSame := governed.Rung == rung || governed.NeedsPerson() && rung < envelopeRung
		if allowsSame && governed.Brand == brand && governed.Total.Currency == line.Currency {
			return governed
		}
	}
	governed := &Governed{Brand: brand, Rung: rung, Total: terms.Money{Amount: decimal.Zero, Currency: line.Currency}}
	d.Plans = append(d.Plans, governed)
	return governed
}

func (g *Governed) add(line *Line, rung rungs.Rung) {
	start := line.Start
	if start.IsZero() {
		start = line.Card.ObservedAt.UTC().Truncate(typed.Day)
		g.Undated = true
	}
	end := start.AddDate(0, 0, line.Days()-1)
	if len(g.Lines) == 0 || start.Before(g.Start) {
		g.Start = start
	}
	if end.After(g.End) {
		g.End = end
	}
	g.Rung = min(g.Rung, rung)
	g.Total.Amount = g.Total.Amount.Add(line.Budget.Decimal)
	g.Lines = append(g.Lines, line)
}
