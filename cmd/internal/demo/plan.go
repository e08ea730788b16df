package demo

import (
	"slices"

	"rungcheck/probe/discovery"
)

// PlanTitle names the demo plan.
const PlanTitle = "Spring launch (invented)"

// Plan returns the lines of a media plan whose sellers Network serves. It has two currencies,
// a seller with two lines, and one that wants credentials.
func Plan() []discovery.Cells {
	line := func(name, products, budget, days string) discovery.Cells {
		seller := named(name)
		return discovery.Cells{
			"name":        seller.Company(),
			"url":         seller.Address(),
			"products":    products,
			"budget":      budget,
			"flight_days": days,
		}
	}
	return []discovery.Cells{
		line("rung-4", "ctv_prime", "90000 USD", "30"),
		line("rung-3", "ctv_sport", "120000 USD", "30"),
		line("rung-3", "ctv_prime", "40000 USD", "60"),
		line("rung-1", "ctv_prime, ctv_news", "75000 USD", "45"),
		line("locked", "ctv_prime", "30000 USD", "30"),
		line("rung-2", "ctv_prime", "60000 GBP", "30"),
		line("mixed", "ctv_news", "25000 GBP", "28"),
	}
}

// PlanAnswers returns an answers file for the seller on the plan's first line, which has
// since raised its fee.
func PlanAnswers() string {
	return "format_version: 1\nseller: " + named("rung-4").Address() + `
cancellation:
  - notice: 14 days
    fee: percent_remaining
    percent: 10%
    source: Insertion order 4711
    date: 2026-11-12
`
}

func named(name string) Seller {
	sellers := Sellers()
	return sellers[slices.IndexFunc(sellers, func(seller Seller) bool { return seller.Name == name })]
}
