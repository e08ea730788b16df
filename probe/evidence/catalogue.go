package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Catalogue is the products that a seller returned.
type Catalogue struct {
	Products []Product
	Fault    *Fault // why there are none
	Cut      string // why there may be more; empty when it is whole
	Place    Place

	Tool       string
	Whole      bool    // it was asked for in full, not through a brief or a filter
	Brief      string  // the brief that chose it
	Pinned     Release // the release that was asked for
	Unpinned   bool    // the seller refused to be asked for one
	Echo       Release // the release that it says it is in
	Projected  bool    // only some fields were asked for
	Identified bool    // a brand or an account was sent
	Nested     bool    // it came inside another object
	Proposals  bool    // proposals came with it
	Pages      []*Call
}

// Product is the part of a product that the ladder reads.
type Product struct {
	ID, Name     string
	DeliveryType string
	Actions      string // allowed_actions as JSON text; empty when absent
	Policy       string // cancellation_policy, likewise
	Place        Place  // Shows is the whole product

	pricing gjson.Result
}

// Currencies lists the currencies in which the product is priced.
func (p *Product) Currencies() (list []string) {
	add := func(_ int, option gjson.Result) bool {
		if code := strings.ToUpper(name(get(option, "currency"))); code != "" && !slices.Contains(list, code) {
			list = append(list, code)
		}
		return len(list) < 20
	}
	add(0, p.pricing)
	items(p.pricing, add)
	return list
}

// Priced reports whether the product came with any pricing.
func (p *Product) Priced() bool { return present(p.pricing) }

type productPage struct {
	products   []Product
	listed     bool // it has the key at all
	malformed  bool
	odd        int // entries that are no product
	more       bool
	cursor     string
	total      int
	incomplete bool
	proposals  bool
	echo       Release
}

func index(i int) string { return "/" + strconv.Itoa(i) }

func (c *Call) productPage() *productPage {
	if c.products != nil {
		return c.products
	}
	var list, pagination, next, incomplete, proposals, echo, total, offset, failure, failures gjson.Result
	wanted := fields{
		"products": &list, "pagination": &pagination, "next_cursor": &next, "incomplete": &incomplete, "adcp_error": &failure,
		"errors": &failures, "proposals": &proposals, "adcp_version": &echo, "total_count": &total, "offset": &offset,
	}
	pick(c.wrapper, wanted)
	pick(c.answer, wanted)
	page := &productPage{
		listed: list.Exists(), malformed: list.Exists() && !list.IsArray(), proposals: present(proposals), echo: releaseIn(echo),
		// Other errors beside products are only warnings.
		incomplete: present(incomplete) || failure.Exists() || containsAny(Clip(failures.Raw, maxDetail), `"transient"`, `"service_unavailable"`, `"rate_limited"`),
	}
	c.products = page
	entries := 0
	items(list, func(i int, item gjson.Result) bool {
		if entries++; item.IsObject() {
			page.products = append(page.products, readProduct(item, c.Place.At("/products"+index(i), item.Raw)))
		} else if item.Type != gjson.Null {
			page.odd++
		}
		return len(page.products) <= MaxProducts
	})

	page.total = max(count(total), count(get(pagination, "total_count")))
	page.cursor = cmp.Or(get(pagination, "cursor").Str, get(pagination, "next_cursor").Str, next.Str)
	hasMore := get(pagination, "has_more")
	page.more = isTrue(hasMore) || !hasMore.IsBool() && page.cursor != ""
	if c.Method == "" { // AAMP pages by offset
		seen := count(offset) + entries
		page.cursor, page.more = strconv.Itoa(seen), seen < page.total
	}
	return page
}

func readProduct(item gjson.Result, place Place) Product {
	p := Product{Place: place}
	members(item, func(key string, value gjson.Result) {
		raw := func() string {
			if present(value) {
				return value.Raw
			}
			return ""
		}
		switch key {
		case "product_id":
			if p.ID = name(value); value.Type == gjson.Number {
				p.ID = Clip(value.Raw, maxName)
			}
		case "name":
			p.Name = name(value)
		case "delivery_type":
			p.DeliveryType = strings.ToLower(name(value))
		case "allowed_actions":
			p.Actions = raw()
		case "cancellation_policy":
			p.Policy = raw()
		case "pricing_options", "base_price":
			p.pricing = value
		}
	})
	return p
}

// ReadCatalogue pages through a catalogue from its first call. A probe fetches
// each further page from the seller and a score finds it in the record, so both
// stop at the same point. Fetch returns nil for a page that was never asked for.
func ReadCatalogue(c *Call, fetch func(cursor string) *Call) Catalogue {
	cat := describeRequest(c)
	if cat.Fault = c.Fault; cat.Fault != nil {
		return cat
	}
	seen := map[string][]int{} // the positions of the products with each id
	asked := map[string]bool{}
	entries, total := 0, 0
	for idle := 0; ; {
		page := c.productPage()
		cat.Pages = append(cat.Pages, c)
		cat.Echo, cat.Proposals = cmp.Or(cat.Echo, page.echo), cat.Proposals || page.proposals
		entries, total = entries+len(page.products)+page.odd, max(total, page.total)
		if idle++; cat.add(page.products, seen) {
			idle = 0
		}
		switch {
		case page.malformed:
			cat.Cut, cat.Fault = "a page was malformed", c.newFault(FaultMalformed, `"products" is not a list`)
		case !page.listed:
			cat.Cut, cat.Fault = "a page held no list of products", c.newFault(FaultProse, "the reply holds no list of products")
		case page.odd > 0:
			cat.Cut = "some entries were not products"
		case page.incomplete:
			cat.Cut = "the seller marked its answer as incomplete"
		}
		stop := ""
		switch {
		case len(cat.Products) > MaxProducts || entries > 2*MaxProducts || len(page.products) > MaxProducts:
			cat.Products, stop = cat.Products[:min(len(cat.Products), MaxProducts)], fmt.Sprintf("it has more than the limit of %d products", MaxProducts)
		case !page.more && entries < total:
			stop = fmt.Sprintf("the seller counts %d products but sent %d", total, entries)
		case !page.more:
			return cat.finish(c)
		case page.cursor == "":
			stop = "the seller has more, but gave no cursor to ask for them"
		case strings.Contains(page.cursor, Redacted):
			stop = "the seller's cursor holds a secret, so it could not be sent back"
		case asked[page.cursor] || idle >= maxIdlePages:
			stop = "the seller's pages went round in a circle"
		case len(cat.Pages) >= MaxPages:
			stop = fmt.Sprintf("it has more than the limit of %d pages", MaxPages)
		default:
			asked[page.cursor] = true
			if next := fetch(page.cursor); next == nil {
				stop = "its next page was not recorded"
			} else if next.Fault != nil {
				stop, cat.Fault = "a page failed: "+next.Fault.Message, next.Fault
			} else {
				c = next
			}
		}
		if stop != "" {
			cat.Cut = stop
			return cat.finish(c)
		}
	}
}

func describeRequest(c *Call) Catalogue {
	var mode, brief, pin, projection, filters, criteria gjson.Result
	pick(c.args, fields{"buying_mode": &mode, "brief": &brief, "adcp_version": &pin, "fields": &projection, "filters": &filters, "criteria": &criteria})
	return Catalogue{
		Tool: c.Tool, Place: c.Place.At("/products", ""), Brief: brief.Str, Pinned: releaseIn(pin), Projected: present(projection), Nested: c.wrapper.Exists(),
		Identified: get(c.args, "brand").Exists() || get(c.args, "account").Exists() || get(c.args, "brand_manifest").Exists(),
		Whole:      (mode.Str == "wholesale" || c.Tool != GetProducts) && !filters.Exists() && !criteria.Exists(),
	}
}

// add takes in a page's products and reports whether any was new. A product that
// comes twice with different terms counts twice, so that the worse is not lost.
func (cat *Catalogue) add(products []Product, seen map[string][]int) (added bool) {
	cat.Products = slices.Grow(cat.Products, len(products))
	for _, p := range products {
		key := cmp.Or(p.ID, p.Place.Shows)
		earlier := seen[key]
		if slices.ContainsFunc(earlier[max(0, len(earlier)-8):], func(i int) bool {
			other := &cat.Products[i]
			return other.Actions == p.Actions && other.Policy == p.Policy && other.DeliveryType == p.DeliveryType
		}) {
			continue
		}
		seen[key] = append(earlier, len(cat.Products))
		if p.ID == "" {
			p.ID = fmt.Sprintf("(no id, product %d)", len(cat.Products)+1)
		}
		cat.Products, added = append(cat.Products, p), true
	}
	return added
}

func (cat *Catalogue) finish(last *Call) Catalogue {
	if len(cat.Products) > 0 {
		cat.Fault = nil
	} else if cat.Fault == nil {
		cat.Fault = last.newFault(FaultEmpty, "it returned no products")
	}
	cat.Place.Shows = fmt.Sprintf("products: %d", len(cat.Products))
	return *cat
}

func (c *Call) cursor() gjson.Result {
	if c.Tool == ListProducts {
		return get(c.args, "cursor")
	}
	return get(c.args, "pagination", "cursor")
}

// recordedCatalogue returns the first catalogue that has products, else the most
// telling failure.
func recordedCatalogue(calls []*Call) (best Catalogue) {
	asksForProducts := func(c *Call) bool { return c.Tool == GetProducts || c.Tool == ListProducts }
	var starts []int
	for i, c := range calls {
		if asksForProducts(c) && !c.cursor().Exists() {
			starts = append(starts, i)
		}
	}
	pinned := false
	for n, i := range starts {
		c, end := calls[i], len(calls)
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		pages := pagesByCursor(calls[i+1:end], func(page *Call) (gjson.Result, bool) { return page.cursor(), page.Tool == c.Tool })
		cat := ReadCatalogue(c, func(cursor string) *Call { return pages["="+cursor] })
		if cat.Unpinned = cat.Pinned == "" && pinned; cat.Fault == nil {
			return cat
		}
		if pinned = pinned || cat.Pinned != ""; best.Fault == nil || weight(cat.Fault) >= weight(best.Fault) {
			best = cat
		}
	}
	return best
}

// weight ranks failures by how much they say about the seller, and not about how
// or where we asked.
func weight(f *Fault) int {
	switch f.Kind {
	case FaultRedirect:
		return 0
	case FaultNotHere, FaultNoTool, FaultSession:
		return 1
	case FaultArguments, FaultVersion:
		return 2
	case FaultCredentials, FaultAccount:
		return 4
	}
	return 3
}
