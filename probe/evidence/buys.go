package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/internal/lenient"
)

// BuysMember is the member of a get_media_buys reply that lists the buys.
const BuysMember = "media_buys"

// The members that count the buys which a reduced reply leaves out.
const (
	OtherAccountsMember = "left_out_other_accounts"
	UnattributedMember  = "left_out_unattributed"
	NotAskedForMember   = "left_out_not_asked_for"
)

// shape names the members that are kept of an object, or of each object in a list.
// A nil shape keeps a value whole.
type shape map[string]shape

// buyShape is what a rule reads of a buy. The rest is the buyer's own business: its
// campaign's name, targeting, creatives, prices, invoices and history.
func buyShape() shape {
	return shape{
		"media_buy_id": nil, "status": nil, "revision": nil, "currency": nil, "total_budget": nil,
		"start_time": nil, "end_time": nil, "valid_actions": nil,
		"account":           {"account_id": nil},
		"budget_allocation": {"mode": nil},
		"packages": {
			"package_id": nil, "product_id": nil, "budget": nil, "currency": nil,
			"start_time": nil, "end_time": nil, "canceled": nil,
		},
		"available_actions": {
			"action": nil, "mode": nil, "sla": nil, "task": nil, "change_term_id": nil, "applicable_package_ids": nil,
		},
		"accepted_proposal": {"commercial_terms": {"change_terms": {
			"term_id": nil, "action": nil, "service_mode": nil, "allowed_statuses": nil,
			"processing_sla": nil, "conditions": nil, "constraints": nil,
		}}},
	}
}

// cut returns what the shape keeps of a value, ready to be marshalled. Numbers keep their digits.
func (s shape) cut(value gjson.Result) any {
	switch {
	case value.IsObject():
		members := map[string]any{}
		lenient.Members(value, func(key string, member gjson.Result) {
			inner, wanted := s[key]
			if wanted || s == nil {
				members[key] = inner.cut(member)
			}
		})
		return members
	case value.IsArray():
		items := []any{}
		lenient.Items(value, func(_ int, item gjson.Result) bool {
			items = append(items, s.cut(item))
			return true
		})
		return items
	}
	return jsontext.Value(value.Raw)
}

// reduceBuys writes a get_media_buys exchange again, with only the buys that were asked
// for, and only what a rule reads of them. Of an error, only its code or kind is kept.
func reduceBuys(c *Call, asked Identity, cursors *cursorNames) {
	x := c.Exchange
	cursors.renameSent(c)
	var list, sandbox gjson.Result
	page := c.Page(lenient.Fields{BuysMember: &list, "sandbox": &sandbox})
	switch {
	case c.Fault != nil && c.Fault.Code != "":
		reduceToCode(c)
		if c.Fault.Status != 0 && !x.Call().Fault.Is(c.Fault.Kind) { // its words said more than its code
			x.withhold(Withheld{Fault: c.Fault.Kind})
		}
		return
	case c.Fault != nil:
		x.withhold(Withheld{Fault: c.Fault.Kind})
		return
	case !list.IsArray():
		x.withhold(Withheld{Fault: FaultMalformed})
		return
	}

	filter := newBuyFilter(c, asked)
	kept := []any{}
	leftOut := map[string]int{}
	wanted := buyShape()
	lenient.Items(list, func(_ int, buy gjson.Result) bool {
		if why := filter.whyLeftOut(buy); why != "" {
			leftOut[why]++
		} else {
			kept = append(kept, wanted.cut(buy))
		}
		return true
	})
	reduced := map[string]any{
		BuysMember:   kept,
		"sandbox":    lenient.IsTrue(sandbox),
		"incomplete": page.Incomplete,
		"pagination": reducedPaging{HasMore: page.More, Cursor: cursors.of(page.Cursor), Total: page.Total},
	}
	for why, count := range leftOut {
		reduced[why] = count
	}
	x.reduce("result", resultWith(c, reduced))
}

// buyFilter holds what a read of buys was narrowed to. A seller may ignore any of it.
type buyFilter struct {
	account     string
	accountSent bool
	brand       string
	ids         []string
}

func newBuyFilter(c *Call, asked Identity) buyFilter {
	sent := lenient.Get(c.Args, "account", "account_id").Str
	filter := buyFilter{account: cmp.Or(asked.Account, sent), accountSent: sent != "", brand: asked.Brand}
	lenient.Items(lenient.Get(c.Args, "media_buy_ids"), func(_ int, id gjson.Result) bool {
		filter.ids = append(filter.ids, id.Str)
		return true
	})
	return filter
}

// whyLeftOut returns the member that counts a buy which is not kept, or "" for one that is.
func (f buyFilter) whyLeftOut(buy gjson.Result) string {
	account := lenient.Get(buy, "account")
	owner := cmp.Or(lenient.Get(account, "account_id").String(), account.Str, lenient.Get(buy, "account_id").String())
	brand := lenient.Get(account, "brand", "domain").Str
	switch {
	case len(f.ids) > 0 && !slices.Contains(f.ids, lenient.Get(buy, "media_buy_id").String()):
		return NotAskedForMember
	case f.account != "" && owner != "" && owner != f.account:
		return OtherAccountsMember
	case f.account == "" && f.brand != "" && brand != "" && !SameBrand(brand, f.brand):
		return OtherAccountsMember
	case f.account != "" && owner == "" && !f.accountSent:
		return UnattributedMember
	}
	return ""
}

// SameBrand reports whether two domains name one advertiser.
func SameBrand(a, b string) bool {
	bare := func(domain string) string { return strings.TrimPrefix(strings.ToLower(domain), "www.") }
	return bare(a) == bare(b)
}

// WithoutBuys returns the record as it would be had no buys been read, which is how it
// goes to a seller or a third party. The record itself stays whole.
func (r *Record) WithoutBuys() *Record {
	readsBuys := func(x *Exchange) bool { return x.Call().Tool == adcp.GetMediaBuys }
	if !r.BuysAsked && !slices.ContainsFunc(r.Exchanges, readsBuys) {
		return r
	}
	public := &Record{Subject: r.Subject, Options: r.Options}
	public.BuysAsked = false
	if schemas := r.Options.Schemas; schemas != nil {
		public.Options.Schemas = new(*schemas)
		public.Options.Schemas.Drifts = slices.Clone(schemas.Drifts) // remove numbers them again
	}
	for _, x := range r.Exchanges {
		own := *x
		own.call = nil
		public.Add(&own)
	}
	public.remove(readsBuys)
	return public
}
