package observe

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// maxBuys is the most buys that are read from one seller.
const maxBuys = 10_000

// noSuchBuy is the code with which a seller says that it has no buy with an id.
const noSuchBuy = "MEDIA_BUY_NOT_FOUND"

// Buys is what get_media_buys shows of the caller's own buys.
type Buys struct {
	List []Buy
	At   time.Time // when they were read
	// Fault says why none could be read.
	Fault *evidence.Fault
	// Cut says why buys are or may be missing. It is zero if the list is whole.
	Cut           wording.Message
	ID            string // the one buy that was asked for, if not all were
	OtherAccounts int    // buys that came back, and were left out as another account's
	Sandbox       bool
}

// Buy is the part of a buy that the rules read. Numbers and times are as the seller
// wrote them, and empty when absent.
type Buy struct {
	ID, Status, Account string
	Revision            string
	Budget, Currency    string
	Start, End          string
	Packages            []Package
	SharedBudget        bool // the packages draw on the total, so their budgets are caps that may add up to more
	Disputed            bool // its id came back again, with other values

	Actions      string   // available_actions as JSON text
	ChangeTerms  string   // the accepted change_terms, likewise
	ValidActions []string // AdCP 3.0's list, which has no modes
	Place        evidence.Place
}

// Package is one product's share of a buy.
type Package struct {
	ID, Product      string
	Budget, Currency string
	Start, End       string
	Canceled         bool
}

// RecordedBuys reads the buys in a record.
func RecordedBuys(r *evidence.Record) Buys {
	var pages recordedPages
	for _, c := range evidence.ReadCalls(r.Exchanges, "") {
		if c.Tool == adcp.GetMediaBuys {
			pages.add(c, c.Cursor())
		}
	}
	if pages.first == nil {
		cause := wording.Say("it has no way to list buys (%s)", adcp.GetMediaBuys)
		return Buys{At: firstMoment(r.Exchanges), Fault: &evidence.Fault{Kind: evidence.FaultNoTool, Cause: cause}}
	}
	return ReadBuys(pages.first, pages.fetch)
}

// ReadBuys pages through get_media_buys from its first call, as ReadCatalogue does.
func ReadBuys(c *evidence.Call, fetch func(cursor string) *evidence.Call) Buys {
	reader := buysReader{
		Buys: Buys{
			At:    c.Exchange.Started.UTC().Truncate(time.Second),
			Fault: faultOf(c),
			ID:    lenient.First(lenient.Get(c.Args, "media_buy_ids")).Str,
		},
		seen: map[string]firstCopy{},
	}
	if reader.Fault != nil {
		if reader.ID != "" && reader.Fault.Code == noSuchBuy {
			reader.Fault = nil
		}
		return reader.Buys
	}
	if reader.ID == "" && !lenient.Present(lenient.Get(c.Args, "status_filter")) {
		reader.noteCut("the seller could be asked only for active buys, and not for paused or pending ones")
	}
	reader.readPages(c, newPager(fetch))
	return reader.Buys
}

type buysReader struct {
	Buys
	seen    map[string]firstCopy
	counted int // every distinct buy that came back, whether or not it was kept
}

// firstCopy is a buy as it first came back.
type firstCopy struct {
	position int // in the list
	text     string
}

// noteCut keeps the first reason.
func (r *buysReader) noteCut(format string, values ...any) {
	if r.Cut.IsZero() {
		r.Cut = wording.Say(format, values...)
	}
}

func (r *buysReader) readPages(c *evidence.Call, pages *pager) {
	total := 0
	for {
		var list, sandbox gjson.Result
		page := c.Page(lenient.Fields{evidence.BuysMember: &list, "sandbox": &sandbox})
		if !list.IsArray() {
			r.Fault = c.NewFault(evidence.FaultMalformed, wording.Say("the reply holds no list of buys"))
			return
		}
		before := r.counted
		r.add(list, c.Place)
		r.noteLeftOut(c)
		r.Sandbox = r.Sandbox || lenient.IsTrue(sandbox)
		total = max(total, page.Total)
		if page.Incomplete {
			r.noteCut("the seller says that some are missing")
		}
		_, found := r.seen[r.ID]
		if !page.More || r.counted > maxBuys || found {
			break
		}
		var why wording.Message
		c, why = pages.next(page.Cursor, r.counted > before)
		if c == nil {
			r.noteCut("%s", why)
			return
		}
	}
	switch {
	case r.counted > maxBuys:
		r.noteCut("there are more than the limit of %d buys", maxBuys)
	case r.ID == "" && r.counted < total:
		r.noteCut("the seller counts %d buys, and sent %d", total, r.counted)
	}
}

func (r *buysReader) add(list gjson.Result, page evidence.Place) {
	lenient.Items(list, func(i int, item gjson.Result) bool {
		buy := readBuy(item, page.At("/"+evidence.BuysMember+lenient.Index(i), ""))
		first, repeated := r.seen[buy.ID]
		switch {
		case buy.ID == "":
			r.noteCut("a buy came back without its id")
		case repeated && first.text != item.Raw:
			r.List[first.position].Disputed = true
			r.noteCut("the buy %s came back twice, with different values", buy.ID)
		case !repeated:
			r.seen[buy.ID] = firstCopy{position: len(r.List), text: item.Raw}
			r.counted++
			if r.counted <= maxBuys {
				r.List = append(r.List, buy)
			}
		}
		return r.counted <= maxBuys
	})
}

// noteLeftOut takes in the buys that the evidence only counts.
func (r *buysReader) noteLeftOut(c *evidence.Call) {
	var others, unattributed, notAskedFor gjson.Result
	lenient.Pick(c.Result, lenient.Fields{
		evidence.OtherAccountsMember: &others,
		evidence.UnattributedMember:  &unattributed,
		evidence.NotAskedForMember:   &notAskedFor,
	})
	r.OtherAccounts += lenient.Count(others)
	r.counted += lenient.Count(others) + lenient.Count(unattributed) + lenient.Count(notAskedFor)
	if unattributed.Exists() {
		r.noteCut("the seller would not take the account, and does not say whose each buy is")
	}
	if notAskedFor.Exists() {
		r.noteCut("the seller sent other buys than the one that was asked for")
	}
}

func readBuy(item gjson.Result, place evidence.Place) Buy {
	text := func(key string) string { return idOf(lenient.Get(item, key)) }
	buy := Buy{
		ID:           text("media_buy_id"),
		Status:       strings.ToLower(text("status")),
		Account:      idOf(lenient.Get(item, "account", "account_id")),
		Revision:     text("revision"),
		Budget:       text("total_budget"),
		Currency:     strings.ToUpper(text("currency")),
		Start:        text("start_time"),
		End:          text("end_time"),
		SharedBudget: lenient.Get(item, "budget_allocation", "mode").Str == "seller_optimized",
		Actions:      rawIfPresent(lenient.Get(item, "available_actions")),
		ChangeTerms:  rawIfPresent(lenient.Get(item, "accepted_proposal", "commercial_terms", "change_terms")),
		ValidActions: lenient.Names(lenient.Get(item, "valid_actions")),
		Place:        place,
	}
	// A request gives the total as an amount and a currency, and some sellers echo that.
	if total := lenient.Get(item, "total_budget"); total.IsObject() {
		buy.Budget = idOf(lenient.Get(total, "amount"))
		buy.Currency = cmp.Or(buy.Currency, currencyOf(total))
	}
	lenient.Items(lenient.Get(item, "packages"), func(_ int, part gjson.Result) bool {
		buy.Packages = append(buy.Packages, readPackage(part))
		return true
	})
	return buy
}

func readPackage(item gjson.Result) Package {
	text := func(key string) string { return idOf(lenient.Get(item, key)) }
	return Package{
		ID:       text("package_id"),
		Product:  text("product_id"),
		Budget:   text("budget"),
		Currency: currencyOf(item),
		Start:    text("start_time"),
		End:      text("end_time"),
		Canceled: lenient.IsTrue(lenient.Get(item, "canceled")),
	}
}

func currencyOf(object gjson.Result) string {
	return strings.ToUpper(lenient.Name(lenient.Get(object, "currency")))
}
