package request

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
)

// purchase is a package that a request asks for.
type purchase struct {
	share
	pricingOption string
	dates         []time.Time // its own, if it has any
}

func totalOf(purchases []purchase) decimal.Decimal {
	total := decimal.Zero
	for _, p := range purchases {
		if p.budget != nil {
			total = total.Add(*p.budget)
		}
	}
	return total
}

// The fields of a new buy, and of a new package, that cannot take its cost past its budget.
var (
	harmlessInBuy = []string{
		"plan_id", "brand", "name", "advertiser_industry", "po_number", "purchase_order_ref",
		"agency_estimate_number", "feed_version", "pricing_version", "paused", "pacing", "bidding", "frequency_cap",
		"daily_budget_cap", "budget_cap_timezone", "reporting_webhook", "artifact_webhook",
	}
	harmlessInPackage = []string{
		"format_ids", "format_option_refs", "format_kind", "params", "paused", "pacing", "bid_price", "bidding",
		"impressions", "daily_budget_cap", "targeting_overlay", "optimization_goals", "catalogs", "catalog_ids",
		"creatives", "creative_assignments", "agency_estimate_number",
	}
)

// namesMoney reports whether a value has a budget somewhere inside it, where AdCP has none.
func namesMoney(value gjson.Result) bool {
	return hasMember(value, func(name string, inner gjson.Result) bool {
		return strings.Contains(name, "budget") || name == "ext" && !hasOnly(inner)
	})
}

// hasMember reports whether a member at any depth passes a test, which gets its name in lower case.
func hasMember(value gjson.Result, test func(name string, inner gjson.Result) bool) bool {
	found := false
	if value.IsObject() || value.IsArray() {
		value.ForEach(func(key, inner gjson.Result) bool {
			found = test(strings.ToLower(key.Str), inner) || hasMember(inner, test)
			return !found
		})
	}
	return found
}

func (j *judge) judgeNewBuy() {
	j.RungNeeded = live.BuyRung
	action := j.action(rungs.MayCommit)
	if hold := j.seller.Hold(); !hold.IsZero() {
		j.object(nil, Held, "%s", hold)
	}
	j.checkBuyer("")

	listKey := "packages"
	if j.Tool == adcp.BuyProducts {
		listKey = "purchases"
	}
	var purchases []purchase
	var total *terms.Money
	var start, end time.Time
	for key, value := range members(j.request.arguments) {
		f := field{key: key, value: value}
		money, isMoney := readMoney(value)
		switch {
		case isEnvelope(key, value):
		case key == listKey && value.IsArray():
			purchases = j.readPurchases(f)
		case key == "total_budget" && isMoney:
			total = &money
			j.Currency = money.Currency
			j.Changes = append(j.Changes, Change{Field: key, After: money.Amount.String(), IsAmount: true})
		case key == "start_time":
			start = j.readDate(f)
		case key == "end_time":
			end = j.readDate(f)
		default:
			j.readHarmless(f, harmlessInBuy)
		}
	}
	if len(purchases) == 0 {
		j.object(action, NotUnderstood, "the request names no products, so their terms cannot be checked")
	}
	if start.IsZero() || !end.After(start) || end.Before(j.ObservedAt) {
		j.object(action, NotUnderstood, "the request has no flight that ends after it starts, and after today")
	}

	amount := totalOf(purchases)
	if total != nil {
		amount = decimal.Max(amount, total.Amount)
		j.capped = true
	}
	action.Size = Size{Amount: &amount, Packages: len(purchases)}
	j.checkPurchases(action, purchases, start, end)
	j.Rung = j.placeProducts(action, purchases, j.newBuy(amount, start, end))
	shares := make([]share, len(purchases))
	for i, p := range purchases {
		shares[i] = p.share
	}
	j.checkSpend(action, spend{added: amount, total: &amount, shares: shares, start: start, end: end, isNew: true})
}

// readDate returns the zero time for a date that is not understood.
func (j *judge) readDate(f field) time.Time {
	moment, ok := readMoment(f.value)
	if f.key == "start_time" && f.value.Str == "asap" && f.of == "" {
		moment = j.ObservedAt
	} else if !ok {
		j.notUnderstood(nil, f)
		return time.Time{}
	}
	j.show(f, nil)
	return moment
}

func (j *judge) readHarmless(f field, harmless []string) {
	if slices.Contains(harmless, f.key) && !namesMoney(f.value) {
		j.show(f, nil)
	} else {
		j.notUnderstood(nil, f)
	}
}

func (j *judge) readPurchases(list field) []purchase {
	var purchases []purchase
	for _, item := range list.value.Array() {
		p := purchase{share: share{product: idIn(item.Get("product_id"))}}
		if p.product == "" {
			j.notUnderstood(nil, field{key: list.key, value: item})
			continue
		}
		for key, value := range members(item) {
			f := field{key: key, value: value, of: "new " + p.product}
			amount, isAmount := readAmount(value)
			switch {
			case key == "product_id", isPackageEnvelope(f):
			case key == "pricing_option_id" && idIn(value) != "":
				p.pricingOption = value.Str
				j.show(f, nil)
			case key == "budget" && isAmount:
				p.budget = &amount
				j.Changes = append(j.Changes, Change{Field: key, Package: f.of, After: amount.String(), IsAmount: true})
			case key == "start_time" || key == "end_time":
				p.dates = append(p.dates, j.readDate(f))
			default:
				j.readHarmless(f, harmlessInPackage)
			}
		}
		purchases = append(purchases, p)
	}
	return purchases
}

// checkPurchases wants each new package to have a budget, in the buy's one currency, and within its flight.
func (j *judge) checkPurchases(action *Action, purchases []purchase, start, end time.Time) {
	outside := func(date time.Time) bool { return !date.IsZero() && (date.Before(start) || date.After(end)) }
	for _, p := range purchases {
		product := j.seller.Product(p.product)
		currency := product.Currency(p.pricingOption)
		j.Currency = cmp.Or(j.Currency, currency)
		if why := product.Unavailable(p.pricingOption, p.budget, j.ObservedAt); !why.IsZero() {
			j.object(action, Unavailable, "%s", why)
		}
		switch {
		case p.budget == nil && !j.capped:
			j.object(action, NotUnderstood, "the package of %s has no budget, so nothing caps it", p.product)
		case slices.ContainsFunc(p.dates, outside):
			j.object(action, NotUnderstood, "the package of %s runs outside the buy's flight", p.product)
		case currency == "" && product.Listed:
			j.object(action, NotSeen, "the currency of the price chosen for %s is not known", p.product)
		case currency != j.Currency && product.Listed:
			j.object(action, NotUnderstood, "the price chosen for %s is in %s, and the buy is in %s",
				p.product, currency, j.Currency)
		}
	}
}

// newBuy describes a buy that is about to be made, to price a mistake on it.
func (j *judge) newBuy(amount decimal.Decimal, start, end time.Time) terms.Buy {
	buy := terms.DefaultBuy(j.ObservedAt)
	if amount.IsPositive() {
		buy.Budget = &terms.Money{Amount: amount, Currency: j.Currency}
	}
	if !start.IsZero() && end.Unix() > start.Unix() {
		buy.Flight = terms.NewPeriod(end.Unix()-start.Unix(), terms.Seconds)
	}
	return buy
}

// placeProducts checks that the agent may buy each product by itself, and returns the lowest of their rungs.
func (j *judge) placeProducts(action *Action, purchases []purchase, buy terms.Buy) (lowest rungs.Rung) {
	seen := map[string]bool{}
	for _, p := range purchases {
		if seen[p.product] {
			continue
		}
		seen[p.product] = true
		product := j.seller.Product(p.product)
		if !product.Listed {
			j.noSuchProduct(action, p.product)
			continue
		}
		offer := j.seller.Offer(product, buy)
		lowest = min(cmp.Or(lowest, offer.Rung), offer.Rung)
		j.Breaches = append(j.Breaches, offer.Breaches...)
		if len(offer.Breaches) > 0 {
			j.object(action, Held, "%s", live.BrokenPromise(offer.Breaches[0]))
		}
		if offer.Rung < live.BuyRung {
			j.object(action, Held, "%s", live.BelowRung(p.product, offer.Rung, live.BuyRung, offer.HeldBack))
		}
	}
	return lowest
}

func (j *judge) noSuchProduct(action *Action, id string) {
	if j.seller.WholeCatalogue {
		j.object(action, NoSuchProduct, "the seller has no product %s", id)
	} else {
		j.object(action, NotSeen, "the product %s did not come back, and the whole catalogue could not be seen", id)
	}
}
