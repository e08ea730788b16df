package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Catalogue is the products that a seller returned.
type Catalogue struct {
	Products []Product
	Fault    *evidence.Fault // why there are none
	Cut      string          // why there may be more; empty when it is whole
	Place    evidence.Place

	Tool       string
	Whole      bool         // it was asked for in full, not through a brief or a filter
	Brief      string       // the brief that chose it
	Pinned     adcp.Release // the release that was asked for
	Unpinned   bool         // the seller refused to be asked for one
	Echo       adcp.Release // the release that it says it is in
	Projected  bool         // only some fields were asked for
	Identified bool         // a brand or an account was sent
	Nested     bool         // it came inside another object
	Proposals  bool         // proposals came with it
	Pages      []*evidence.Call
}

// Product is the part of a product that the ladder reads.
type Product struct {
	ID, Name     string
	DeliveryType string
	Actions      string         // allowed_actions as JSON text; empty when absent
	Policy       string         // cancellation_policy, likewise
	Place        evidence.Place // Shows is the whole product

	pricing gjson.Result
}

// Currencies lists the currencies in which the product is priced.
func (p *Product) Currencies() (list []string) {
	add := func(_ int, option gjson.Result) bool {
		if code := strings.ToUpper(lenient.Name(lenient.Get(option, "currency"))); code != "" && !slices.Contains(list, code) {
			list = append(list, code)
		}
		return len(list) < 20
	}
	add(0, p.pricing)
	lenient.Items(p.pricing, add)
	return list
}

// Priced reports whether the product came with any pricing.
func (p *Product) Priced() bool { return lenient.Present(p.pricing) }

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
	echo       adcp.Release
}

func productPageOf(c *evidence.Call) *productPage {
	if page, ok := c.Reading.(*productPage); ok {
		return page
	}
	var list, pagination, next, incomplete, proposals, echo, total, offset, failure, failures gjson.Result
	wanted := lenient.Fields{
		"products": &list, "pagination": &pagination, "next_cursor": &next, "incomplete": &incomplete, "adcp_error": &failure,
		"errors": &failures, "proposals": &proposals, "adcp_version": &echo, "total_count": &total, "offset": &offset,
	}
	lenient.Pick(c.Wrapper, wanted)
	lenient.Pick(c.Result, wanted)
	page := &productPage{
		listed: list.Exists(), malformed: list.Exists() && !list.IsArray(), proposals: lenient.Present(proposals), echo: releaseIn(echo),
		// Other errors beside products are only warnings.
		incomplete: lenient.Present(incomplete) || failure.Exists() || lenient.ContainsAny(wording.Clip(failures.Raw, 8<<10), `"transient"`, `"service_unavailable"`, `"rate_limited"`),
	}
	c.Reading = page
	entries := 0
	lenient.Items(list, func(i int, item gjson.Result) bool {
		if entries++; item.IsObject() {
			page.products = append(page.products, readProduct(item, c.Place.At("/products"+lenient.Index(i), item.Raw)))
		} else if item.Type != gjson.Null {
			page.odd++
		}
		return len(page.products) <= MaxProducts
	})

	page.total = max(lenient.Count(total), lenient.Count(lenient.Get(pagination, "total_count")))
	page.cursor = cmp.Or(lenient.Get(pagination, "cursor").Str, lenient.Get(pagination, "next_cursor").Str, next.Str)
	hasMore := lenient.Get(pagination, "has_more")
	page.more = lenient.IsTrue(hasMore) || !hasMore.IsBool() && page.cursor != ""
	if c.Method == "" { // AAMP pages by offset
		seen := lenient.Count(offset) + entries
		page.cursor, page.more = strconv.Itoa(seen), seen < page.total
	}
	return page
}

func readProduct(item gjson.Result, place evidence.Place) Product {
	p := Product{Place: place}
	lenient.Members(item, func(key string, value gjson.Result) {
		raw := func() string {
			if lenient.Present(value) {
				return value.Raw
			}
			return ""
		}
		switch key {
		case "product_id":
			if p.ID = lenient.Name(value); value.Type == gjson.Number {
				p.ID = wording.Clip(value.Raw, lenient.MaxName)
			}
		case "name":
			p.Name = lenient.Name(value)
		case "delivery_type":
			p.DeliveryType = strings.ToLower(lenient.Name(value))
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
func ReadCatalogue(c *evidence.Call, fetch func(cursor string) *evidence.Call) Catalogue {
	cat := describeRequest(c)
	if cat.Fault = c.Fault; cat.Fault != nil {
		return cat
	}
	seen := map[string][]int{} // the positions of the products with each id
	asked := map[string]bool{}
	entries, total := 0, 0
	for idle := 0; ; {
		page := productPageOf(c)
		cat.Pages = append(cat.Pages, c)
		cat.Echo, cat.Proposals = cmp.Or(cat.Echo, page.echo), cat.Proposals || page.proposals
		entries, total = entries+len(page.products)+page.odd, max(total, page.total)
		if idle++; cat.add(page.products, seen) {
			idle = 0
		}
		switch {
		case page.malformed:
			cat.Cut, cat.Fault = "a page was malformed", c.NewFault(evidence.FaultMalformed, `"products" is not a list`)
		case !page.listed:
			cat.Cut, cat.Fault = "a page held no list of products", c.NewFault(evidence.FaultProse, "the reply holds no list of products")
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
		case strings.Contains(page.cursor, redact.Redacted):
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

func describeRequest(c *evidence.Call) Catalogue {
	var mode, brief, pin, projection, filters, criteria gjson.Result
	lenient.Pick(c.Args, lenient.Fields{"buying_mode": &mode, "brief": &brief, "adcp_version": &pin, "fields": &projection, "filters": &filters, "criteria": &criteria})
	return Catalogue{
		Tool: c.Tool, Place: c.Place.At("/products", ""), Brief: brief.Str, Pinned: releaseIn(pin), Projected: lenient.Present(projection), Nested: c.Wrapper.Exists(),
		Identified: lenient.Get(c.Args, "brand").Exists() || lenient.Get(c.Args, "account").Exists() || lenient.Get(c.Args, "brand_manifest").Exists(),
		Whole:      (mode.Str == "wholesale" || c.Tool != adcp.GetProducts) && !filters.Exists() && !criteria.Exists(),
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

func (cat *Catalogue) finish(last *evidence.Call) Catalogue {
	if len(cat.Products) > 0 {
		cat.Fault = nil
	} else if cat.Fault == nil {
		cat.Fault = last.NewFault(evidence.FaultEmpty, "it returned no products")
	}
	cat.Place.Shows = fmt.Sprintf("products: %d", len(cat.Products))
	return *cat
}

func cursorOf(c *evidence.Call) gjson.Result {
	if c.Tool == adcp.ListProducts {
		return lenient.Get(c.Args, "cursor")
	}
	return lenient.Get(c.Args, "pagination", "cursor")
}

// recordedCatalogue returns the first catalogue that has products, else the most
// telling failure.
func recordedCatalogue(calls []*evidence.Call) (best Catalogue) {
	asksForProducts := func(c *evidence.Call) bool { return c.Tool == adcp.GetProducts || c.Tool == adcp.ListProducts }
	var starts []int
	for i, c := range calls {
		if asksForProducts(c) && !cursorOf(c).Exists() {
			starts = append(starts, i)
		}
	}
	pinned := false
	for n, i := range starts {
		c, end := calls[i], len(calls)
		if n+1 < len(starts) {
			end = starts[n+1]
		}
		pages := pagesByCursor(calls[i+1:end], func(page *evidence.Call) (gjson.Result, bool) { return cursorOf(page), page.Tool == c.Tool })
		cat := ReadCatalogue(c, func(cursor string) *evidence.Call { return pages["="+cursor] })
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
func weight(f *evidence.Fault) int {
	switch f.Kind {
	case evidence.FaultRedirect:
		return 0
	case evidence.FaultNotHere, evidence.FaultNoTool, evidence.FaultSession:
		return 1
	case evidence.FaultArguments, evidence.FaultVersion:
		return 2
	case evidence.FaultCredentials, evidence.FaultAccount:
		return 4
	}
	return 3
}
