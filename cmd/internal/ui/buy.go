package ui

import (
	"strconv"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// buy is the buy in hand, as it was typed.
type buy struct {
	Budget, Products           string
	Flight, Elapsed, Unnoticed string // days
}

func buyOf(options evidence.Options) buy {
	b := buy{Products: strings.Join(options.Products, ", ")}
	if given := options.Budget; given != nil {
		b.Budget = strings.TrimSpace(given.Amount + " " + given.Currency)
		if amount, ok := rungs.Number(given.Amount); ok && amount.Exponent() >= -2 {
			b.Budget = rungs.Money(amount, given.Currency)
		}
		b.Flight, b.Elapsed, b.Unnoticed = strconv.Itoa(given.FlightDays), strconv.Itoa(given.ElapsedDays), strconv.Itoa(given.UnnoticedDays)
	}
	return b
}

func (b *buy) entry() *entry {
	day := func(name, label string, text *string, standard int) *control {
		return &control{Name: name, Label: label, Example: strconv.Itoa(standard), text: text}
	}
	return &entry{ID: "buy", Controls: []*control{
		{Name: "budget", Label: "Budget", Example: "such as 50,000 USD", text: &b.Budget},
		{Name: "products", Label: "Products to buy", Example: "all, or ids with commas", Size: "double", text: &b.Products},
		day("flight", "Days in the flight", &b.Flight, rungs.DefaultFlightDays),
		day("elapsed", "Days before the mistake", &b.Elapsed, rungs.DefaultElapsedDays),
		day("unnoticed", "Days until it is noticed", &b.Unnoticed, rungs.DefaultUnnoticedDays),
	}}
}

// over lays the buy over earlier options. After a mistake they have no budget.
func (b buy) over(options evidence.Options) (evidence.Options, *mistake) {
	earlier := buyOf(options)
	if b == earlier {
		return options, nil
	}
	if b.Products != earlier.Products { // an id from a file may hold a comma
		options.Products = rungs.SplitList(b.Products)
	}
	if options.Budget = nil; strings.TrimSpace(b.Budget) == "" {
		return options, nil
	}
	budget, err := rungs.NewBudget(b.Budget)
	if err == nil {
		err = rungs.CheckOptions(evidence.Options{Budget: budget})
	}
	if err != nil {
		return options, wrong("budget", err.Error())
	}
	for _, days := range []struct {
		field, text string
		into        *int
	}{{"flight", b.Flight, &budget.FlightDays}, {"elapsed", b.Elapsed, &budget.ElapsedDays}, {"unnoticed", b.Unnoticed, &budget.UnnoticedDays}} {
		number := strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(days.text), "s"), "day"))
		if number == "" {
			continue
		}
		if *days.into, err = strconv.Atoi(number); err != nil {
			return options, wrong(days.field, "give a whole number of days, such as 30")
		}
		if err := rungs.CheckOptions(evidence.Options{Budget: budget}); err != nil {
			return options, wrong(days.field, err.Error())
		}
	}
	options.Budget = budget
	return options, nil
}
