package acceptance

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
)

func TestThePriceOfTheUndo(t *testing.T) {
	percent := object{"type": "percent_remaining", "rate": 0.25}
	fixed := object{"type": "fixed_fee", "amount": 1234.5}
	notice := func(interval int, unit string) *seller {
		period := object{"interval": interval, "unit": unit}
		return product("cancellation_policy", object{"notice_period": period, "cancellation_fee": percent})
	}
	// 1,000 a day: 3,000 goes unnoticed, and 17 days are left.
	usual := evidence.Budget{Amount: "30000", FlightDays: 30, ElapsedDays: 10, UnnoticedDays: 3}
	inEuros := evidence.Budget{Amount: "30000", Currency: "EUR", FlightDays: 30, UnnoticedDays: 3}
	neverNoticed := evidence.Budget{Amount: "30000", FlightDays: 30, UnnoticedDays: 99}
	huge := evidence.Budget{Amount: "90071992547409.93", FlightDays: 3, UnnoticedDays: 1}
	for _, test := range []struct {
		name   string
		seller *seller
		budget evidence.Budget
		want   []string
	}{
		{"percent_remaining", fee(percent), usual, []string{"3,000 USD", "14,000 USD", "4,250 USD"}},
		{"fixed_fee", fee(fixed), usual, []string{"3,000 USD", "14,000 USD", "1,234.50 USD"}},
		{"all of it", fee(object{"type": "full_commitment"}), usual, []string{"3,000 USD", "14,000 USD", "17,000 USD"}},
		{"none", fee(object{"type": "none"}), usual, []string{"3,000 USD", "14,000 USD", "0 USD"}},
		{"notice in hours", notice(36, "hours"), usual, []string{"3,000 USD", "1,500 USD", "4,250 USD"}},
		{"notice past the flight's end", notice(60, "days"), usual, []string{"3,000 USD", "17,000 USD", "4,250 USD"}},
		{"campaign notice", notice(1, "campaign"), usual, []string{"3,000 USD", "4,250 USD", "4,250 USD"}},
		{"unpriced", fixtures.Full().Without("cancellation_policy"), usual,
			[]string{"3,000 USD", "unknown", "unknown"}},
		{"a fee in another currency", fee(fixed), inEuros, []string{"3,000 EUR", "unknown", "unknown"}},
		{"never noticed", fee(fixed), neverNoticed, []string{"30,000 USD", "0 USD", "0 USD"}},
		{"exact beyond floats", fee(percent), huge, []string{
			"30,023,997,515,803.31 USD", "60,047,995,031,606.62 USD", "15,011,998,757,901.66 USD",
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			undo := trial{seller: test.seller, options: evidence.Options{Budget: &test.budget}}.run(t).Groups[0].Undo
			got := []string{undo.Show(&undo.SpentUnnoticed), undo.Show(undo.WithNotice), undo.Show(undo.WithoutNotice)}
			difference := cmp.Diff(test.want, got)
			if difference != "" {
				t.Errorf("spent unnoticed, with notice, without (-want +got):\n%s", difference)
			}
		})
	}
}
