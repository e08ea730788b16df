package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/internal/paging"
	"rungcheck/wording"
)

// Catalogue is the products that a seller returned.
type Catalogue struct {
	Products []Product
	Fault    *evidence.Fault // why there are none
	Cut      wording.Message // why there may be more; it says nothing when none are missing
	Place    evidence.Place
	Pages    []*evidence.Call

	// What was asked.
	Tool       string
	Whole      bool         // it was asked for in full, not through a brief or a filter
	Brief      string       // the brief that chose it
	Fields     []string     // the only product fields that were asked for, if any were named
	Identified bool         // a brand or an account was sent
	Pinned     adcp.Release // the release that was asked for
	Unpinned   bool         // the seller refused to be asked for one
	BriefSent  bool         // a brief was sent, for this answer or one that failed before it

	// What came back beside the products.
	Echo      adcp.Release // the release that it says it is in
	Sandbox   bool         // it says that it is simulated
	Nested    bool         // it came inside another object
	Proposals bool         // proposals came with it

	caller evidence.Identity
}

// Asked reports whether a product field was asked for. If not, its absence says nothing.
func (cat *Catalogue) Asked(field string) bool {
	return len(cat.Fields) == 0 || slices.Contains(cat.Fields, field)
}

// ReadCatalogue pages through a catalogue from its first call. A probe fetches
// each further page from the seller and a score finds it in the record, so both
// stop at the same point. Fetch returns nil for a page that was never asked for.
func ReadCatalogue(first *evidence.Call, fetch func(cursor string) *evidence.Call) Catalogue {
	reader := catalogueReader{Catalogue: describeRequest(first)}
	if first.Fault != nil {
		reader.Fault = first.Fault
		return reader.Catalogue
	}
	if stop := reader.readPages(first, newPager(fetch)); !stop.IsZero() {
		reader.Cut = stop
	}
	return reader.finish()
}

func describeRequest(c *evidence.Call) Catalogue {
	var mode, brief, pin, fields, filters, criteria, brand, manifest, account gjson.Result
	lenient.Pick(c.Args, lenient.Fields{
		"buying_mode":    &mode,
		"brief":          &brief,
		"adcp_version":   &pin,
		"fields":         &fields,
		"filters":        &filters,
		"criteria":       &criteria,
		"brand":          &brand,
		"brand_manifest": &manifest,
		"account":        &account,
	})
	listsAll := mode.Str == "wholesale" || c.Tool != adcp.GetProducts
	return Catalogue{
		Place:      c.Place.At("/products", ""),
		Tool:       c.Tool,
		Whole:      listsAll && !filters.Exists() && !criteria.Exists(),
		Brief:      brief.Str,
		Fields:     lenient.Names(fields),
		Identified: brand.Exists() || manifest.Exists() || account.Exists(),
		Pinned:     releaseIn(pin),
		Nested:     c.Wrapper.Exists(),
		caller:     c.Caller(),
	}
}

// catalogueReader gathers a catalogue, and counts what it has been sent.
type catalogueReader struct {
	Catalogue
	views    map[productView]bool
	distinct map[string]bool // the products, by id
	entries  int             // with repeats
	total    int             // as the seller counts them
}

// productView is what makes a second sight of a product worth keeping.
type productView struct{ id, actions, policy, deliveryType string }

// readPages returns why it stopped before the end, if it did.
func (r *catalogueReader) readPages(c *evidence.Call, pages *pager) wording.Message {
	for {
		page := evidence.Reading(c, readProductPage)
		added := r.take(c, page)
		switch {
		case len(r.Products) > MaxProducts || len(page.products) > MaxProducts || r.entries > 2*MaxProducts:
			return pastProductLimit()
		case !page.More && len(r.distinct) < r.total:
			return wording.Say("the seller counts %d products but sent %d", r.total, len(r.distinct))
		case !page.More:
			return wording.Message{}
		}
		next, stop := pages.next(page.Cursor, added)
		if next == nil {
			r.Fault = cmp.Or(pages.fault, r.Fault)
			return stop
		}
		c = next
	}
}

func pastProductLimit() wording.Message {
	return wording.Say("it has more than the limit of %d products", MaxProducts)
}

// take adds a page, and reports whether it held a new product.
func (r *catalogueReader) take(c *evidence.Call, page *productPage) bool {
	r.Pages = append(r.Pages, c)
	r.Echo = cmp.Or(r.Echo, page.echo)
	r.Proposals = r.Proposals || page.proposals
	r.Sandbox = r.Sandbox || page.sandbox
	r.entries += len(page.products) + page.notProducts
	r.total = max(r.total, page.Total)
	switch {
	case !page.list.Exists():
		r.Cut = wording.Say("a page held no list of products")
		r.Fault = c.NewFault(evidence.FaultProse, wording.Say("the reply holds no list of products"))
	case !page.list.IsArray():
		r.Cut = wording.Say("a page was malformed")
		r.Fault = c.NewFault(evidence.FaultMalformed, wording.Say(`"products" is not a list`))
	case page.notProducts > 0:
		r.Cut = wording.Say("some entries were not products")
	case page.Incomplete:
		r.Cut = wording.Say("the seller marked its answer as incomplete")
	}
	return r.add(page.products)
}

// add takes in products and reports whether any was new. A product that comes twice
// with different terms counts twice, so that the worse is not lost.
func (r *catalogueReader) add(products []Product) bool {
	if r.views == nil {
		r.views = make(map[productView]bool, len(products))
		r.distinct = make(map[string]bool, len(products))
	}
	before := len(r.Products)
	r.Products = slices.Grow(r.Products, len(products))
	for _, p := range products {
		view := productView{cmp.Or(p.ID, p.Place.Shows), p.Actions, p.Policy, p.DeliveryType}
		if !r.views[view] {
			r.views[view] = true
			r.distinct[view.id] = true
			r.Products = append(r.Products, p)
		}
	}
	return len(r.Products) > before
}

func (r *catalogueReader) finish() Catalogue {
	if len(r.Products) > MaxProducts {
		r.Products = r.Products[:MaxProducts]
		r.Cut = pastProductLimit()
	}
	for i := range r.Products {
		if r.Products[i].ID == "" {
			r.Products[i].ID = fmt.Sprintf("(no id, product %d)", i+1)
		}
	}
	if len(r.Products) > 0 {
		r.Fault = nil
	} else if r.Fault == nil {
		last := r.Pages[len(r.Pages)-1]
		r.Fault = last.NewFault(evidence.FaultEmpty, wording.Say("it returned no products"))
	}
	r.Place.Shows = fmt.Sprintf("products: %d", len(r.Products))
	return r.Catalogue
}

// productPage is one reply with products.
type productPage struct {
	paging.Page
	list        gjson.Result
	products    []Product
	notProducts int // entries in the list that are no product
	echo        adcp.Release
	proposals   bool
	sandbox     bool
}

func readProductPage(c *evidence.Call) *productPage {
	page := &productPage{}
	var proposals, echo, sandbox, offset gjson.Result
	page.Page = c.Page(lenient.Fields{
		"products":     &page.list,
		"proposals":    &proposals,
		"adcp_version": &echo,
		"sandbox":      &sandbox,
		"offset":       &offset,
	})
	page.echo = releaseIn(echo)
	page.proposals = lenient.Present(proposals)
	page.sandbox = sandbox.Bool() // "true" in a string warns just as clearly

	entries := 0
	lenient.Items(page.list, func(i int, item gjson.Result) bool {
		entries++
		if item.IsObject() {
			place := c.Place.At("/products"+lenient.Index(i), item.Raw)
			page.products = append(page.products, readProduct(item, place))
		} else if item.Type != gjson.Null {
			page.notProducts++
		}
		return len(page.products) <= MaxProducts
	})
	if c.Method == "" { // AAMP pages by offset
		seen := lenient.Count(offset) + entries
		page.Cursor = strconv.Itoa(seen)
		page.More = page.More || seen < page.Total
	}
	return page
}
