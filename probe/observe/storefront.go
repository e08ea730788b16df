package observe

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
)

// Storefront is what an AAMP seller shows beside its catalogue.
type Storefront struct {
	Described bool           // its OpenAPI document was read
	Place     evidence.Place // that document's paths, or why it was not read

	Negotiate, Quote, Book, ChangeRequest Operation
	Actions                               []string // of a negotiation message
	QuotesExpire                          bool
	OneStepBooking                        bool

	Floors     int            // products that show a floor price
	FloorPlace evidence.Place // the first of them

	KitRead  bool           // its media kit was read
	Packages int            // in the media kit
	KitPlace evidence.Place // that count
}

// Operation is a POST operation in the OpenAPI document. It is never called.
type Operation struct {
	Listed         bool
	Request, Reply *Schema
	Place          evidence.Place
}

// IsStorefront reports whether an MCP handshake or tool list is that of an AAMP
// seller's console, where no tool may be called.
func IsStorefront(introduction string, tools *Toolset) bool {
	if !tools.Seen {
		return lenient.ContainsAny(introduction, "iab tech lab", "aamp", "publisher's seller agent")
	}
	return !tools.Has(adcp.GetProducts) && !tools.Has(adcp.GetCapabilities) &&
		len(tools.Among("request_quote", "create_deal_from_template", "set_approval_gates", "create_curated_deal")) > 0
}

// DescribesStorefront reports whether a reply is an AAMP seller's OpenAPI document.
func DescribesStorefront(c *evidence.Call) bool {
	return c.AsksFor(evidence.PathOpenAPI) && lenient.Get(c.Result, "paths", "/api/v1/quotes").Exists()
}

func readStorefront(calls []*evidence.Call) (*Storefront, Catalogue) {
	document := func(path string) *evidence.Call {
		return pagesByCursor(calls, func(c *evidence.Call) (gjson.Result, bool) { return gjson.Result{}, c.AsksFor(path) })[""]
	}
	s := &Storefront{}
	if c := document(evidence.PathOpenAPI); c != nil {
		s.readOpenAPI(c)
	}
	if c := document(evidence.PathMediaKit); c != nil && c.Fault == nil {
		total := lenient.Get(c.Result, "total_packages")
		s.KitRead, s.Packages = total.Type == gjson.Number, lenient.Count(total)
		s.KitPlace = c.Place.At("/total_packages", total.Raw)
	}

	pages := pagesByCursor(calls, func(c *evidence.Call) (offset gjson.Result, ok bool) {
		if u, err := url.Parse(c.Exchange.URL); err == nil && strings.Trim(u.Query().Get("offset"), "0") != "" {
			offset = gjson.Result{Type: gjson.String, Str: u.Query().Get("offset")}
		}
		return offset, c.AsksFor(evidence.PathProducts)
	})
	if pages[""] == nil {
		return s, Catalogue{}
	}
	cat := ReadCatalogue(pages[""], func(offset string) *evidence.Call { return pages["="+offset] })
	for _, p := range cat.Products {
		product := gjson.Parse(p.Place.Shows)
		for _, path := range []string{"ext/floor_cpm", "floor_cpm", "floor_price"} {
			if floor := lenient.Get(product, strings.Split(path, "/")...); floor.Exists() {
				if s.Floors++; s.Floors == 1 {
					s.FloorPlace = p.Place.At("/"+path, floor.Raw)
				}
				break
			}
		}
	}
	return s, cat
}

func (s *Storefront) readOpenAPI(c *evidence.Call) {
	if c.Fault != nil {
		s.Place = c.Fault.Place
		return
	}
	walker := &schemaWalker{root: c.Result, place: c.Place, bytes: schemaRereads * len(c.Result.Raw)}
	paths := walker.children(walker.children(c.Result, "")["paths"], "/paths")
	s.Described, s.Place = len(paths) > 0, c.Place.At("/paths", "")
	operation := func(path string) Operation {
		post := lenient.Get(paths[lenient.Step(path)[1:]], "post")
		place := s.Place.At(lenient.Step(path)+"/post", "POST "+path)
		body := func(within string, holder gjson.Result) *Schema {
			schema := &walker.read(lenient.Get(holder, "content", "application/json", "schema"), place.At(within+"/content/application~1json/schema", "")).Schema
			schema.Place.Shows = "fields: " + strings.Join(schema.Names(), ", ")
			return schema
		}
		return Operation{
			Listed: post.Exists(), Place: place,
			Request: body("/requestBody", lenient.Get(post, "requestBody")), Reply: body("/responses/200", lenient.Get(post, "responses", "200")),
		}
	}
	s.Negotiate, s.Quote = operation("/api/v1/negotiations/messages"), operation("/api/v1/quotes")
	s.Book, s.ChangeRequest = operation("/api/v1/deals"), operation("/api/v1/change-requests")
	s.OneStepBooking = operation("/api/v1/deals/from-template").Listed || operation("/deals").Listed
	if action, ok := s.Negotiate.Request.Find("action"); ok {
		s.Actions = s.Negotiate.Request.flatten(action).choices
	}
	s.QuotesExpire = s.Quote.Reply.Has("expires_at") || slices.ContainsFunc(s.Quote.Reply.Arguments, func(a Argument) bool {
		return s.Quote.Reply.flatten(a).Has("expires_at")
	})
}
