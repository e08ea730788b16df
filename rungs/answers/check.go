package answers

import (
	"cmp"
	"slices"

	"rungcheck/rungs/terms"
)

// Context is what a file is checked against.
type Context struct {
	Questions  int      // how many there are
	ToolFields []string // those that writing can settle
	// Products are all that came back. With none, as before a probe, ids are taken as typed.
	Products       []Product
	WholeCatalogue bool // the seller has no other products
}

// Checked is what a file says, as typed values. Whatever has a mistake in it is left out.
type Checked struct {
	Replies  map[int]Reply    // by the question's number
	Fields   map[string]Field // by the tool field's name
	Plan     Plan
	Problems Problems // in the file's order

	head     Entry
	promises []*promise
	excepted map[exception]bool
	named    map[string]bool
	places   map[*terms.Source]Location
}

// Reply is the answer to a question, in words. It is only recorded, and earns nothing.
type Reply struct {
	Text   string
	Source string
	Date   terms.Day
}

// Field says whether the seller honours a tool field that could not be seen.
type Field struct {
	Supported bool
	Source    *terms.Source

	entry Entry // the values that were read
}

// Check reads every value of a file, and finds all its mistakes and notes at once.
func Check(file *File, context Context) *Checked {
	c := &checker{
		Context:   context,
		catalogue: &catalogue{products: context.Products, whole: context.WholeCatalogue},
		given:     map[exception][]*promise{},
		Checked: &Checked{
			Replies:  map[int]Reply{},
			Fields:   map[string]Field{},
			Problems: slices.Clone(file.unread),
			excepted: map[exception]bool{},
			named:    map[string]bool{},
			places:   map[*terms.Source]Location{},
		},
	}
	c.checkHead(file)
	for _, section := range Sections() {
		for index, entry := range file.Entries(section) {
			c.checkEntry(c.newReader(section, index, entry))
		}
	}
	c.promises = slices.DeleteFunc(c.promises, func(p *promise) bool { return p.void })
	slices.SortStableFunc(c.Problems, func(a, b Problem) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return c.Checked
}

// checker holds what Check needs on its way.
type checker struct {
	Context
	*Checked
	catalogue *catalogue
	given     map[exception][]*promise // those so far, by the ground that they cover
}

func (c *checker) checkEntry(r *entryReader) {
	switch r.section {
	case Questions:
		c.checkReply(r)
	case ToolFields:
		c.checkField(r)
	case Actions:
		c.checkAction(r)
	case Tolerances:
		c.checkTolerance(r)
	case Cancellation:
		c.checkPolicy(r)
	case OwnPlan:
		c.Plan = readPlan(r)
	}
}

// Err returns all the file's mistakes as Problems, or nil if it has none.
func (c *Checked) Err() error { return c.Problems.Err() }

// For returns the written terms of one product: its own, and those for all products
// that it is no exception to. With no id, it returns the terms for all products.
func (c *Checked) For(productID string) terms.Promises {
	var found terms.Promises
	for _, p := range c.promises {
		if !c.applies(p, productID) {
			continue
		}
		switch p.topic.section {
		case Actions:
			if p.floor {
				notice := terms.Tolerance{Action: p.action.Name, Limits: p.action.Limits}
				found.Tolerances = append(found.Tolerances, notice)
			} else {
				found.Actions = append(found.Actions, p.action)
			}
		case Tolerances:
			found.Tolerances = append(found.Tolerances, p.tolerance)
		case Cancellation:
			if p.floor {
				found.Floors = append(found.Floors, p.policy)
			} else {
				found.Policy = p.policy
			}
		}
	}
	return found
}

func (c *Checked) applies(p *promise, productID string) bool {
	if p.scope.all {
		return !c.excepted[exception{productID, p.topic}]
	}
	return p.scope.ids[productID]
}

// Names reports whether a product has entries of its own, so that its terms may differ from the general ones.
func (c *Checked) Names(productID string) bool { return c.named[productID] }

// Place returns where in the file the term with this source stands.
func (c *Checked) Place(source *terms.Source) Location { return c.places[source] }
