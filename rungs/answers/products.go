package answers

import (
	"maps"
	"slices"
	"strings"

	"rungcheck/pattern"
	"rungcheck/typed"
	"rungcheck/wording"
)

// Product is one that came back from the seller.
type Product struct {
	ID   string
	Name string
}

// scope is the products that an entry is for.
type scope struct {
	all      bool
	listed   []string        // the ids, each once and in the order typed
	ids      map[string]bool // those of them that the entry still holds for
	doubtful []string        // the ids that a mistake may have meant
}

func (s *scope) add(id string) {
	if !s.ids[id] {
		s.ids[id] = true
		s.listed = append(s.listed, id)
	}
}

// catalogue finds products by what people type for them.
type catalogue struct {
	products []Product
	whole    bool

	// These are made when an entry first names a product.
	ids        map[string]bool
	bySpelling map[string][]string // the ids, by the spelling of an id
	byName     map[string][]string // the ids, by the spelling of a display name
	spellings  []spelled
	nearMisses map[string]string
	compared   int
}

// spelled is an id or a display name, in the one spelling in which they are compared.
type spelled struct {
	spelling string
	id       string
}

// spell leaves out case, quotes, and the difference between spaces, dashes and commas.
func spell(text string) string {
	return typed.Word(strings.NewReplacer(",", " ", ";", " ").Replace(text))
}

func (c *catalogue) index() {
	if c.ids != nil {
		return
	}
	c.ids = make(map[string]bool, len(c.products))
	c.bySpelling = make(map[string][]string, len(c.products))
	c.byName = make(map[string][]string, len(c.products))
	c.nearMisses = map[string]string{}
	for _, product := range c.products {
		if c.ids[product.ID] {
			continue
		}
		c.ids[product.ID] = true
		c.addSpelling(c.bySpelling, product.ID, product.ID)
		c.addSpelling(c.byName, product.Name, product.ID)
	}
}

func (c *catalogue) addSpelling(index map[string][]string, text, id string) {
	spelling := spell(text)
	if spelling != "" {
		index[spelling] = append(index[spelling], id)
		c.spellings = append(c.spellings, spelled{spelling, id})
	}
}

// matches returns the ids of the products that a text names. An id as typed comes
// first, then an id in another spelling, then a display name.
func (c *catalogue) matches(text string) []string {
	for _, id := range []string{text, typed.Unquote(text)} {
		if c.ids[id] {
			return []string{id}
		}
	}
	ids := c.bySpelling[spell(text)]
	if len(ids) > 0 {
		return ids
	}
	return c.byName[spell(text)]
}

var (
	everyProduct = pattern.AnyCase(`^(\*|all|any|every|everything|(all|any|every)(_other)?_(products?|inventory)|` +
		`(all_|the_|all_the_)?(others|rest|other_products)|(every|any)thing_else|default)$`)
	exclusion = pattern.AnyCase(`^(all )?(\w+ )?\(?(except|excluding|but not|other than|apart from)\b|^(all but|not) `)
)

// readScope reads the products of an entry. A mistake in one of them does not void the entry for the others.
func (c *catalogue) readScope(r *entryReader) scope {
	items := typed.List(r.text(KeyProducts))
	if len(items) == 0 {
		return scope{all: true}
	}
	c.index()
	items = c.rejoinNames(items)
	found := scope{ids: map[string]bool{}}
	var unseen []string
	for _, item := range items {
		ids := c.matches(item)
		switch {
		case len(ids) == 1:
			found.add(ids[0])
		case len(ids) > 1:
			found.doubtful = append(found.doubtful, ids...)
			r.report(NearProduct, KeyProducts, "%s fits several products (%s); write the id of each one that you mean",
				typed.Quote(item), wording.List(ids, 5))
		case everyProduct().MatchString(spell(item)) && len(items) == 1:
			return scope{all: true}
		case everyProduct().MatchString(spell(item)) || exclusion().MatchString(item):
			r.mistake(Unreadable, KeyProducts, "write all by itself, or list the products; "+
				"for an exception, give that product an entry of its own")
			return scope{doubtful: c.mentionedIn(items)}
		case len(c.products) > 0 && (isPlaceholder(item) || strings.Contains(item, "*")):
			r.mistake(Unreadable, KeyProducts, "%s does not say which products; write the id of each one, or all",
				typed.Quote(item))
			return scope{doubtful: slices.Collect(maps.Keys(c.ids))}
		case !c.refuseNearMiss(r, item, &found):
			found.add(typed.Unquote(item))
			unseen = append(unseen, typed.Quote(item).String())
		}
	}
	if len(unseen) > 0 && len(c.products) > 0 {
		r.report(UnknownProduct, KeyProducts, "products that did not come back: %s", wording.List(unseen, 5))
	}
	return found
}

// mentionedIn returns the products that a list such as "all except a, b" speaks of.
func (c *catalogue) mentionedIn(items []string) (ids []string) {
	for _, item := range items {
		ids = append(ids, c.matches(strings.Trim(exclusion().ReplaceAllString(item, ""), "() "))...)
	}
	return ids
}

// maxNameParts is the most pieces that the commas in a display name are taken to cut it into.
const maxNameParts = 6

// rejoinNames puts together the items that are one name with commas in it.
func (c *catalogue) rejoinNames(items []string) (joined []string) {
	isNoID := func(item string) bool { return !c.ids[item] }
	for len(items) > 0 {
		length := min(maxNameParts, len(items))
		for ; length > 1; length-- {
			parts := items[:length]
			if slices.ContainsFunc(parts, isNoID) && len(c.matches(strings.Join(parts, ", "))) > 0 {
				break
			}
		}
		joined = append(joined, strings.Join(items[:length], ", "))
		items = items[length:]
	}
	return joined
}

// maxComparisons bounds the search for near misses, which compares each unknown name with each product.
const maxComparisons = 5_000_000

// refuseNearMiss reports a name that is almost a product's. Dropping it would put that
// product under the general term, which may be milder than its own.
func (c *catalogue) refuseNearMiss(r *entryReader, item string, found *scope) (refused bool) {
	id, searched := c.nearMisses[item]
	if !searched && c.compared > maxComparisons {
		if !r.void {
			r.mistake(Unreadable, KeyProducts, "too many products did not come back "+
				"to look for misspellings among them; leave out those that you are not buying")
		}
		return true
	}
	if !searched {
		c.compared += len(c.spellings)
		id = c.nearest(item)
		c.nearMisses[item] = id
	}
	if id == "" {
		return false
	}
	found.doubtful = append(found.doubtful, id)
	r.report(NearProduct, KeyProducts, "no product is called %s; did you mean %s? "+
		"If it is another product, leave it out", typed.Quote(item), wording.Clip(id, maxCitedBytes))
	return true
}
