package plan_test

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
)

// checkedAt is when every seller in these tests was checked.
var checkedAt = time.Date(2027, 3, 11, 9, 30, 0, 0, time.UTC)

// probed is a seller whose evidence can be scored for any line.
type probed struct {
	t      *testing.T
	seller *plan.Seller
	record *evidence.Record
}

func check(t *testing.T, name string, seller *fixtures.Seller) probed {
	t.Helper()
	record, err := probe.Run(t.Context(), probe.Request{URL: fixtures.Start(t, seller).URL})
	if err != nil {
		t.Fatal(err)
	}
	for _, exchange := range record.Exchanges {
		exchange.Started = checkedAt
	}
	return probed{t: t, seller: &plan.Seller{Name: name}, record: record}
}

// buyOf reads a budget such as "90000 USD", or none.
func buyOf(t *testing.T, budget string, products ...string) plan.Buy {
	t.Helper()
	buy := plan.Buy{Products: products}
	if budget == "" {
		return buy
	}
	amount, currency, err := typed.Amount(budget)
	if err != nil {
		t.Fatal(err)
	}
	buy.Budget = decimal.NewNullDecimal(amount)
	buy.Currency = terms.Currency(currency)
	return buy
}

func (p probed) line(budget string, products ...string) *plan.Line {
	p.t.Helper()
	return p.lineOf(buyOf(p.t, budget, products...))
}

func (p probed) lineOf(buy plan.Buy) *plan.Line {
	p.t.Helper()
	options := evidence.Options{Products: buy.Products, Budget: buy.PricedAt(checkedAt, rungs.DefaultUnnoticedDays)}
	card, err := rungs.Score(p.record, options)
	if err != nil {
		p.t.Fatal(err)
	}
	return &plan.Line{Name: p.seller.Name, Seller: p.seller, Buy: buy, Card: card}
}

func unchecked(t *testing.T, budget string) *plan.Line {
	t.Helper()
	return &plan.Line{Name: "Unchecked", Buy: buyOf(t, budget)}
}

// fullWith returns the full seller, with one field of its product replaced.
func fullWith(field string, value any) *fixtures.Seller {
	seller := fixtures.Full()
	seller.Products[0][field] = value
	return seller
}

func committed() *fixtures.Seller {
	return fullWith("cancellation_policy", fixtures.Policy(30, fixtures.Object{"type": "full_commitment"}))
}
