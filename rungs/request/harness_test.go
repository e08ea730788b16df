package request_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/rungs/terms"
)

type object = fixtures.Object

const (
	selfServe   = "self_serve"
	conditional = "conditional_self_serve"
)

// scene is a rung-4 seller with one buy: packages a of 60,000 and b of 30,000 USD, through
// January 2030. It is judged on the 11th. The buyer's threshold is 10,000 and its budget 150,000.
type scene struct {
	seller  *fixtures.Seller
	buy     object
	answers string
	buyer   request.Buyer
	caller  probe.Request // its account, brand and operator
}

func usd(amount int64) *terms.Money {
	return &terms.Money{Amount: decimal.NewFromInt(amount), Currency: "USD"}
}

func newScene() *scene {
	a := fixtures.Package("a", "ctv_prime", 60000)
	b := fixtures.Package("b", "ctv_prime", 30000)
	s := &scene{
		seller: fixtures.Full(),
		buy:    fixtures.Buy("mb", a, b),
		buyer:  request.Buyer{Threshold: usd(10000), Lines: []request.Line{{Budget: usd(150000)}}},
	}
	for _, dated := range []object{s.buy, a, b} {
		dated["start_time"] = "2030-01-01T00:00:00Z"
		dated["end_time"] = "2030-01-31T00:00:00Z"
	}
	s.seller.Tools = append(s.seller.Tools,
		fixtures.NewTool("buy_products", false, "purchases"), fixtures.NewTool("control_media_buy", false, "revision"))
	s.seller.Buys = []object{s.buy}
	s.seller.Products = append(s.seller.Products, fixtures.BareProduct("bare", "Bare"))
	s.offer("increase_budget", conditional, object{"kind": "budget", "max_delta_percent": 10})
	s.offer("extend_flight", conditional, object{"kind": "flight", "max_change": days(7)})
	s.offer("add_packages", conditional, object{"kind": "package_count", "max_additions": 1})
	for _, action := range strings.Fields("reallocate_budget shorten_flight remove_packages update_targeting") {
		s.offer(action, selfServe, nil)
	}
	return s
}

func days(count int) object { return object{"interval": count, "unit": "days"} }

// offer puts an action on the buy and on its product, in place of any that they had.
func (s *scene) offer(action, mode string, constraints object) {
	replace := func(holder object, key string, entry object) {
		entries := []object{entry}
		for _, other := range holder[key].([]object) {
			if other["action"] != action {
				entries = append(entries, other)
			}
		}
		holder[key] = entries
	}
	advertised := fixtures.Action(action, mode)
	if constraints != nil {
		advertised["constraints"] = constraints
	}
	replace(s.seller.Products[0], "allowed_actions", advertised)
	replace(s.buy, "available_actions", fixtures.Available(action, mode))
}

// read probes the seller, and returns a function that judges a call.
func (s *scene) read(t *testing.T) func(call string) *request.Decision {
	t.Helper()
	url := fixtures.Start(t, s.seller).URL
	s.caller.URL = url
	s.caller.Buys = true
	record, err := probe.Run(t.Context(), s.caller)
	if err != nil {
		t.Fatal(err)
	}
	var options evidence.Options
	if s.answers != "" {
		options.Answers = "format_version: 1\nseller: " + url + "\n" + s.answers
	}
	seller, err := live.NewSeller(record, options, nil)
	if err != nil {
		t.Fatal(err)
	}
	buys := observe.RecordedBuys(record)
	buys.At = time.Date(2030, time.January, 11, 0, 0, 0, 0, time.UTC)
	return func(call string) *request.Decision {
		t.Helper()
		parsed, err := request.Parse(call)
		if err != nil {
			t.Fatalf("%s: %v", call, err)
		}
		return request.Judge(parsed, seller, buys, s.buyer)
	}
}

func update(fields string) string {
	return `{"name":"update_media_buy","arguments":{"media_buy_id":"mb","revision":3,` + fields + `}}`
}

// inA and inBoth set the fields of the packages.
func inA(fields string) string { return update(`"packages":[{"package_id":"a",` + fields + `}]`) }

func inBoth(a, b string) string {
	return update(`"packages":[{"package_id":"a",` + a + `},{"package_id":"b",` + b + `}]`)
}

func create(fields string) string {
	const flight = `"start_time":"asap","end_time":"2030-03-01T00:00:00Z",`
	return `{"name":"create_media_buy","arguments":{` + flight + fields + `}}`
}

func buying(product, budget string) string {
	return `[{"product_id":"` + product + `","pricing_option_id":"cpm","budget":` + budget + `}]`
}
