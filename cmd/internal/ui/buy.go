package ui

import (
	"net/url"
	"strconv"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// buy is the buy in hand, as it was typed. Its times are in days.
type buy struct {
	Budget    string
	Products  string
	Flight    string
	Elapsed   string
	Unnoticed string
}

func readBuy(values url.Values) buy {
	return buy{
		Budget:    strings.TrimSpace(values.Get("budget")),
		Products:  strings.TrimSpace(values.Get("products")),
		Flight:    strings.TrimSpace(values.Get("flight")),
		Elapsed:   strings.TrimSpace(values.Get("elapsed")),
		Unnoticed: strings.TrimSpace(values.Get("unnoticed")),
	}
}

func buyOf(options evidence.Options) buy {
	b := buy{Products: typed.JoinList(options.Products)}
	budget := options.Budget
	if budget == nil {
		return b
	}
	b.Budget = strings.TrimSpace(budget.Amount + " " + budget.Currency)
	amount, ok := terms.ParseNumber(budget.Amount)
	if ok && amount.Equal(amount.Round(2)) { // Money writes only whole cents
		b.Budget = terms.Money{Amount: amount, Currency: terms.Currency(budget.Currency)}.String()
	}
	b.Flight = strconv.Itoa(budget.FlightDays)
	b.Elapsed = strconv.Itoa(budget.ElapsedDays)
	b.Unnoticed = strconv.Itoa(budget.UnnoticedDays)
	return b
}

func (b buy) entry() *entry {
	e := &entry{ID: "buy", Title: "The buy"}
	addDays := func(name, label, value string, standard int) {
		e.add(control{Name: name, Label: label, Value: value, Example: strconv.Itoa(standard)})
	}
	e.add(control{Name: "budget", Label: "Budget", Value: b.Budget, Example: "such as 50,000 USD"})
	e.add(control{
		Name: "products", Label: "Products to buy", Value: b.Products, Example: "all, or ids with commas",
		Width: twoColumns,
	})
	addDays("flight", "Days in the flight", b.Flight, rungs.DefaultFlightDays)
	addDays("elapsed", "Days before the mistake", b.Elapsed, rungs.DefaultElapsedDays)
	addDays("unnoticed", "Days until it is noticed", b.Unnoticed, rungs.DefaultUnnoticedDays)
	return e
}

// over lays the buy over earlier options. After a mistake they have no budget.
func (b buy) over(options evidence.Options) (evidence.Options, *mistake) {
	earlier := buyOf(options)
	if b == earlier {
		return options, nil
	}
	if b.Products != earlier.Products {
		options.Products = typed.List(b.Products)
		if typed.Word(b.Products) == "all" {
			options.Products = nil
		}
	}
	budget, refused := b.readBudget()
	options.Budget = budget
	return options, refused
}

// readBudget checks the budget after each control is added, so that a mistake is pinned on the right one.
func (b buy) readBudget() (*evidence.Budget, *mistake) {
	if b.Budget == "" {
		return nil, nil
	}
	budget, err := rungs.NewBudget(b.Budget)
	if err == nil {
		err = rungs.CheckOptions(evidence.Options{Budget: budget})
	}
	if err != nil {
		return nil, mistakeIn("budget", err)
	}
	for _, days := range []struct {
		field string
		text  string
		into  *int
	}{
		{"flight", b.Flight, &budget.FlightDays},
		{"elapsed", b.Elapsed, &budget.ElapsedDays},
		{"unnoticed", b.Unnoticed, &budget.UnnoticedDays},
	} {
		if days.text == "" {
			continue
		}
		*days.into, err = readDays(days.text)
		if err == nil {
			err = rungs.CheckOptions(evidence.Options{Budget: budget})
		}
		if err != nil {
			return nil, mistakeIn(days.field, err)
		}
	}
	return budget, nil
}

// readDays reads a number of days, or a period that comes to one.
func readDays(text string) (int, error) {
	days, err := typed.Count(text)
	if err == nil {
		return days, nil
	}
	length, err := typed.Period(text)
	if err != nil || length.Duration()%typed.Day != 0 {
		return 0, wording.Errorf("give a whole number of days, such as 30")
	}
	return int(length.Duration() / typed.Day), nil
}
