package listing

import (
	"cmp"
	"fmt"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/wording"
)

// A Result is all that a source held. Each line of a list and each record of a registry
// is in exactly one of the first five fields.
type Result struct {
	Sellers    []Listing      // in source order, each [Listing.Key] once
	Governance []Listing      // the registry's governance agents
	Others     map[string]int // the registry's remaining agents, counted by type
	Duplicates int            // entries that were folded into an earlier one
	Problems   []Problem      // to be shown to the user

	IgnoredColumns []string // headings in a list that mean nothing here
}

// Merge joins the results of several sources, listing each agent once.
func Merge(results ...Result) Result {
	var merged Collector
	for _, result := range results {
		for _, seller := range result.Sellers {
			merged.AddSeller(seller)
		}
		for _, agent := range result.Governance {
			merged.AddGovernance(agent)
		}
		for agentType, count := range result.Others {
			merged.AddOthers(agentType, count)
		}
		merged.Duplicates += result.Duplicates
		merged.Problems = append(merged.Problems, result.Problems...)
		merged.IgnoredColumns = append(merged.IgnoredColumns, result.IgnoredColumns...)
	}
	return merged.Result
}

// A Collector builds a Result, folding duplicates as they arrive. The zero value is empty.
type Collector struct {
	Result
	positions map[entry]int
	buys      map[string]bool // those already added to a seller, by its key and their values
	products  map[string]bool // the same, by its key and their ids
}

// entry names a listing in one of a result's lists.
type entry struct {
	list *[]Listing
	key  string
}

// AddSeller adds a sales agent.
func (c *Collector) AddSeller(seller Listing) { c.add(&c.Sellers, seller) }

// AddGovernance adds a governance agent.
func (c *Collector) AddGovernance(agent Listing) { c.add(&c.Governance, agent) }

// AddOthers counts agents of another type.
func (c *Collector) AddOthers(agentType string, count int) {
	if c.Others == nil {
		c.Others = map[string]int{}
	}
	c.Others[agentType] += count
}

func (c *Collector) add(list *[]Listing, next Listing) {
	if c.positions == nil {
		c.positions = map[entry]int{}
		c.buys = map[string]bool{}
		c.products = map[string]bool{}
	}
	key := next.Key()
	newBuy := c.isNewBuy(key, next.Buy)
	position, repeated := c.positions[entry{list, key}]
	if !repeated {
		c.positions[entry{list, key}] = len(*list)
		next.Buy.Products = c.newProducts(key, next.Buy.Products)
		*list = append(*list, next)
		return
	}
	first := &(*list)[position]
	problem := first.conflictWith(next)
	if problem == nil && newBuy {
		problem = c.addBuy(first, next)
	}
	if problem != nil {
		c.Problems = append(c.Problems, *problem)
		return
	}
	c.Duplicates++
	first.fillBlanks(next)
}

// isNewBuy is false for no buy, and for one that the seller has had before.
func (c *Collector) isNewBuy(key string, buy Buy) bool {
	if buy.IsZero() {
		return false
	}
	values := fmt.Sprintf("%s %q %v", key, buy.Products, buy)
	seen := c.buys[values]
	c.buys[values] = true
	return !seen
}

// newProducts returns the ids that the seller's buy does not have yet.
func (c *Collector) newProducts(key string, ids []string) (fresh []string) {
	for _, id := range ids {
		if !c.products[key+id] {
			fresh = append(fresh, id)
		}
		c.products[key+id] = true
	}
	return fresh
}

// conflictWith returns the problem of a later listing that contradicts this one of the same seller.
func (l *Listing) conflictWith(later Listing) *Problem {
	sameGovernance := agree(address.Canonical(l.Governance), address.Canonical(later.Governance))
	if sameGovernance && agree(l.Answers, later.Answers) {
		return nil
	}
	return &Problem{
		Line:  later.Line,
		Cause: wording.Say("this repeats the seller on line %d with another governance URL or answers file", l.Line),
		Next:  wording.Say("give both rows the same, or keep one of them"),
	}
}

func agree(a, b string) bool { return a == "" || b == "" || a == b }

// fillBlanks takes what it lacks from another listing of the same seller.
func (l *Listing) fillBlanks(other Listing) {
	l.Name = cmp.Or(l.Name, other.Name)
	l.Protocol = cmp.Or(l.Protocol, other.Protocol)
	l.Governance = cmp.Or(l.Governance, other.Governance)
	l.Answers = cmp.Or(l.Answers, other.Answers)
	l.Buy.Signed = cmp.Or(l.Buy.Signed, other.Buy.Signed)
	l.Type = cmp.Or(l.Type, other.Type)
	l.Publisher = cmp.Or(l.Publisher, other.Publisher)
	if len(l.Badges) == 0 {
		l.Badges = other.Badges
	}
}

// addBuy makes one buy of two that differ only in their products and budgets. Dropping
// the later one would understate what is at risk with the seller.
func (c *Collector) addBuy(first *Listing, later Listing) *Problem {
	switch {
	case first.Buy.IsZero():
		first.Buy = later.Buy
		first.Buy.Products = c.newProducts(first.Key(), later.Buy.Products)
	case first.Buy.RunsWith(later.Buy):
		first.Buy.Budget.Decimal = first.Buy.Budget.Decimal.Add(later.Buy.Budget.Decimal)
		if len(first.Buy.Products) == 0 || len(later.Buy.Products) == 0 { // it may be of any product
			first.Buy.Products = nil
		} else {
			first.Buy.Products = append(first.Buy.Products, c.newProducts(first.Key(), later.Buy.Products)...)
		}
	default:
		return &Problem{
			Line: later.Line,
			Cause: wording.Say("this is another buy from the seller on line %d, and cannot be added to it",
				first.Line),
			Next: wording.Say("check the file as a media plan, or keep one row for each seller"),
		}
	}
	return nil
}

// IsZero reports whether nothing is said of the buy.
func (b Buy) IsZero() bool { return len(b.Products) == 0 && b.RunsWith(Buy{}) && b.Signed == "" }

// RunsWith reports whether two buys have the same flight and brief, and budgets that can be added.
func (b Buy) RunsWith(other Buy) bool {
	return b.Budget.Valid == other.Budget.Valid && b.Currency == other.Currency &&
		b.Start.Equal(other.Start) && b.End.Equal(other.End) && b.FlightDays == other.FlightDays &&
		b.Brief == other.Brief && agree(b.Signed, other.Signed)
}
