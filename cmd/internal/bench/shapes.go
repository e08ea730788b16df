package main

import (
	"fmt"
	"time"

	"rungcheck/fixtures"
)

// The buyer, as the sellers know it.
const (
	tokenVariable = "BENCH_TOKEN"
	token         = "invented-token-for-loopback"
	account       = "acct_1"
	firstBuy      = "mb_1"
)

// shape is the size of a seller.
type shape struct {
	name      string
	products  int
	arguments int // those added to each of its 24 tools
	buys      int
	distinct  bool // no two products have the same actions, or the same fee
	surcharge int  // added to each of those fees
}

var (
	ordinary     = shape{name: "12 products", products: 12, arguments: 11, buys: 3}
	small        = shape{name: "4 products", products: 4, arguments: 9, buys: 3}
	large        = shape{name: "10,000 products", products: 10_000, arguments: 9, buys: 2000}
	longTools    = shape{name: "2.3 MB of tools", products: 12, arguments: 740, buys: 3}
	manyTerms    = shape{products: 5000, arguments: 9, buys: 3, distinct: true}
	maximumTerms = shape{products: 25_000, arguments: 9, buys: 3, distinct: true}
)

func allShapes() []shape {
	return []shape{
		ordinary, small, large, longTools,
		manyTerms, manyTerms.withHigherFees(), maximumTerms, maximumTerms.withHigherFees(),
	}
}

func (s shape) withHigherFees() shape {
	s.surcharge = 500
	return s
}

func (s shape) key() string { return fmt.Sprintf("%d-%d-%d", s.products, s.arguments, s.surcharge) }

// productID is the id of a seller's nth product, from 0.
func productID(n int) string { return fmt.Sprintf("ctv_%05d", n+1) }

// path is where the nth seller of this shape answers, after a delay.
func (s shape) path(delay time.Duration, n int) string {
	return fmt.Sprintf("/%s/%d/%d/mcp", s.key(), delay.Milliseconds(), n)
}

func (s shape) catalogue() []fixtures.Object {
	products := fixtures.ManyProducts(s.products)
	if s.distinct {
		for i, product := range products {
			s.giveOwnTerms(product, i)
		}
	}
	return products
}

// giveOwnTerms gives the nth product terms that no other has. Those of 25,000 products
// come to just under the most that one catalogue may hold.
func (s shape) giveOwnTerms(product fixtures.Object, n int) {
	raise := fixtures.Action("increase_budget", "conditional_self_serve")
	raise["constraints"] = fixtures.Object{"kind": "budget", "max_delta_percent": float64(5000+n) / 1000}
	lower := fixtures.Action("decrease_budget", "conditional_self_serve")
	lower["constraints"] = fixtures.Object{"kind": "budget", "max_delta_percent": 5 + n%20}
	cancel := fixtures.Action("cancel", "requires_approval")
	cancel["sla"] = fixtures.Object{"completion_max": fmt.Sprintf("PT%dH", 1+n%48)}
	product["allowed_actions"] = []fixtures.Object{raise, lower, fixtures.Action("pause", "self_serve"), cancel}
	fee := fixtures.Object{"type": "fixed_fee", "amount": 1000 + n + s.surcharge}
	product["cancellation_policy"] = fixtures.Policy(7+n%21, fee)
}

func (s shape) liveBuys() []fixtures.Object {
	buys := make([]fixtures.Object, s.buys)
	for i := range buys {
		only := fixtures.Package("pkg_1", productID(i%s.products), 20_000+i)
		buys[i] = fixtures.Buy(fmt.Sprint("mb_", i+1), only)
	}
	return buys
}

// replies encodes the result of each call, by its method, its tool or the buy that it names.
func (s shape) replies() map[string][]byte {
	seller := fixtures.Full()
	seller.Products = s.catalogue()
	seller.Buys = s.liveBuys()
	seller.Tool("get_media_buys").Properties()["media_buy_ids"] = fixtures.Object{"type": "array"}
	for i := len(seller.Tools); i < 24; i++ {
		seller.Tools = append(seller.Tools, fixtures.NewTool(fmt.Sprintf("get_report_%d", i), true, "*account"))
	}
	for _, tool := range seller.Tools {
		for i := range s.arguments {
			tool.Properties()[fmt.Sprintf("option_%03d", i)] = fixtures.Object{
				"type":        "string",
				"description": "An optional setting, which the seller applies to this call and to no other.",
			}
		}
	}
	call := func(tool string) []byte { return fixtures.Encode(fixtures.Structured(seller.Answer(tool, nil))) }
	oneBuy := seller.Answer("get_media_buys", fixtures.Object{"media_buy_ids": []any{firstBuy}})
	return map[string][]byte{
		"initialize": fixtures.Encode(fixtures.Object{
			"protocolVersion": "2025-06-18",
			"capabilities":    fixtures.Object{"tools": fixtures.Object{}},
			"serverInfo":      fixtures.Object{"name": seller.Name, "version": "1"},
		}),
		"tools/list":            fixtures.Encode(fixtures.Object{"tools": seller.Listing(false)}),
		"get_adcp_capabilities": call("get_adcp_capabilities"),
		"get_products":          call("get_products"),
		"list_accounts":         call("list_accounts"),
		"get_media_buys":        call("get_media_buys"),
		firstBuy:                fixtures.Encode(fixtures.Structured(oneBuy)),
	}
}
