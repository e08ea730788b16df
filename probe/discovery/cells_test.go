package discovery

import (
	"strings"
	"testing"
)

func TestATypedLineStandsAlone(t *testing.T) {
	plan := ReadCells([]Cells{
		{"name": "Total", "url": "north.example", "budget": "50k USD"},
		{"budget": "50k USD"},
		{"url": "south.example", "budgte": "5"},
		WithoutSecrets(Cells{"url": "east.example", "token_env": "sk9Xw2Lq77HbT4mZ0pRe"}),
	})
	if first := plan.Lines[0]; first.Problem != nil || first.Buy.Budget.Decimal.String() != "50000" {
		t.Errorf("a seller called Total is %+v", first)
	}
	for i, want := range []string{"line 2: the seller's URL", `no column "budgte"`, "was not kept"} {
		if problem := plan.Lines[i+1].Problem; problem == nil || !strings.Contains(problem.Error(), want) {
			t.Errorf("got %v, want %q", problem, want)
		}
	}
}

func TestOneCellIsCheckedByItself(t *testing.T) {
	for _, test := range []struct {
		column, text string
		valid        bool
	}{
		{"start", "2027-03-01", true}, {"end", "04/01/2027", false},
		{"budget", "€50k", true}, {"budget", "50.000", false},
		{"url", "north.example", true}, {"url", "north", false},
		{"products", "all", true}, {"account", "1.23457E+11", false}, {"flight_days", "4 weeks", true},
	} {
		if err := CheckCell(test.column, test.text); (err == nil) != test.valid {
			t.Errorf("%s %q: %v", test.column, test.text, err)
		}
	}
}
