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
	if tools.Has(adcp.GetProducts) || tools.Has(adcp.GetCapabilities) {
		return false
	}
	consoleTools := []string{"request_quote", "create_deal_from_template", "set_approval_gates", "create_curated_deal"}
	return slices.ContainsFunc(consoleTools, tools.Has)
}

// describesStorefront reports whether a reply is an AAMP seller's OpenAPI document.
func describesStorefront(c *evidence.Call) bool {
	return c.AsksFor(evidence.PathOpenAPI) && lenient.Get(c.Result, "paths", "/api/v1/quotes").Exists()
}

func readStorefront(calls []*evidence.Call) (*Storefront, Catalogue) {
	var openAPI, mediaKit *evidence.Call
	var products recordedPages
	for _, c := range calls {
		switch {
		case c.AsksFor(evidence.PathOpenAPI):
			openAPI = betterTry(openAPI, c)
		case c.AsksFor(evidence.PathMediaKit):
			mediaKit = betterTry(mediaKit, c)
		case c.AsksFor(evidence.PathProducts):
			products.add(c, offsetOf(c))
		}
	}
	s := &Storefront{}
	if openAPI != nil {
		s.readOpenAPI(openAPI)
	}
	if mediaKit != nil && mediaKit.Fault == nil {
		s.readMediaKit(mediaKit)
	}
	if products.first == nil {
		return s, Catalogue{}
	}
	cat := ReadCatalogue(products.first, products.fetch)
	for _, p := range cat.Products {
		s.noteFloor(p)
	}
	return s, cat
}

// offsetOf returns the offset that serves an AAMP page as its cursor. The first page has none.
func offsetOf(c *evidence.Call) gjson.Result {
	u, err := url.Parse(c.Exchange.URL)
	if err != nil {
		return gjson.Result{}
	}
	offset := u.Query().Get("offset")
	if strings.Trim(offset, "0") == "" {
		return gjson.Result{}
	}
	return gjson.Result{Type: gjson.String, Str: offset}
}

func (s *Storefront) readMediaKit(c *evidence.Call) {
	total := lenient.Get(c.Result, "total_packages")
	s.KitRead = total.Type == gjson.Number
	s.Packages = lenient.Count(total)
	s.KitPlace = c.Place.At("/total_packages", total.Raw)
}

func (s *Storefront) noteFloor(p Product) {
	product := gjson.Parse(p.Place.Shows)
	for _, path := range [][]string{{"ext", "floor_cpm"}, {"floor_cpm"}, {"floor_price"}} {
		floor := lenient.Get(product, path...)
		if !floor.Exists() {
			continue
		}
		if s.Floors == 0 {
			s.FloorPlace = p.Place.At("/"+strings.Join(path, "/"), floor.Raw)
		}
		s.Floors++
		return
	}
}

func (s *Storefront) readOpenAPI(c *evidence.Call) {
	if c.Fault != nil {
		s.Place = c.Fault.Place
		return
	}
	document := newSchemaWalker(c.Result, c.Place)
	s.Described = len(document.children(document.find("/paths"), "/paths")) > 0
	s.Place = c.Place.At("/paths", "")
	s.Negotiate = readOperation(document, "/api/v1/negotiations/messages")
	s.Quote = readOperation(document, "/api/v1/quotes")
	s.Book = readOperation(document, "/api/v1/deals")
	s.ChangeRequest = readOperation(document, "/api/v1/change-requests")
	s.OneStepBooking = readOperation(document, "/api/v1/deals/from-template").Listed ||
		readOperation(document, "/deals").Listed
	if action, ok := s.Negotiate.Request.Find("action"); ok {
		s.Actions = s.Negotiate.Request.flatten(action).choices
	}
	quote := s.Quote.Reply
	holdsExpiry := func(a Argument) bool { return quote.flatten(a).Has("expires_at") }
	s.QuotesExpire = quote.Has("expires_at") || slices.ContainsFunc(quote.Arguments, holdsExpiry)
}

func readOperation(document *schemaWalker, path string) Operation {
	pointer := "/paths" + lenient.Step(path) + "/post"
	post := document.find(pointer)
	place := document.place.At(pointer, "POST "+path)
	readBody := func(holder gjson.Result, at string) *Schema {
		node := lenient.Get(holder, "content", "application/json", "schema")
		flat := document.read(node, place.At(at+"/content/application~1json/schema", ""))
		flat.Place.Shows = "fields: " + strings.Join(flat.Names(), ", ")
		return &flat.Schema
	}
	return Operation{
		Listed:  post.IsObject(),
		Request: readBody(lenient.Get(post, "requestBody"), "/requestBody"),
		Reply:   readBody(lenient.Get(post, "responses", "200"), "/responses/200"),
		Place:   place,
	}
}
