package terms

import (
	"encoding/json"
	"testing"

	"github.com/shopspring/decimal"
)

func TestISOPeriods(t *testing.T) {
	const refused = "refused"
	for text, want := range map[string]string{
		"P2D": "2 days", "PT1H": "1 hour", "PT90M": "90 minutes", "P1M": "30 days", "P1Y": "365 days",
		"P1DT12H": "36 hours", "P1MT1M": "43201 minutes", "PT0S": "0 seconds", "P0DT4H": "4 hours", "PT": "",
		"P99999999999999999999Y": "1000000000000 days",
		"P":                      refused, "P2W": refused, "P1.5D": refused, "P-1D": refused, "2D": refused,
		"P1D1M": refused, "P1e3D": refused, "PD": refused,
	} {
		period, ok := ParseISO(text)
		got := period.String()
		if !ok {
			got = refused
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAWholeCampaignOutlastsAnyPeriod(t *testing.T) {
	longest := days(1 << 62)
	if WholeCampaign.Compare(longest.Plus(longest)) <= 0 || !days(1).Plus(WholeCampaign).Equal(WholeCampaign) {
		t.Error("a number of days reached a whole campaign")
	}
	if NoTime.Equal(Period{}) {
		t.Error("no time at all is taken for no promise")
	}
}

func TestMoneyInWords(t *testing.T) {
	for want, amount := range map[string]Money{
		"1,234,567 GBP": money(1234567, "GBP"),
		"$50,000":       money(50000, SomeDollar),
		"999":           money(999, ""),
		"-100 EUR":      money(-100, "EUR"),
		"2,500.50 USD":  {decimal.New(25005, -1), "USD"},
	} {
		if got := amount.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACurrencyAmongThoseOffered(t *testing.T) {
	for _, test := range []struct {
		named   Currency
		offered []Currency
		want    Currency
	}{
		{SomeDollar, []Currency{"GBP", "CAD"}, "CAD"},
		{SomeDollar, []Currency{"GBP"}, SomeDollar},
		{SomeDollar, []Currency{"USD", "CAD"}, SomeDollar},
		{"", []Currency{"GBP"}, "GBP"},
		{"EUR", []Currency{"GBP"}, "EUR"},
	} {
		if got := test.named.Among(test.offered); got != test.want {
			t.Errorf("%q among %v: got %q, want %q", test.named, test.offered, got, test.want)
		}
	}
}

func TestStoredTermsKeepTheirShape(t *testing.T) {
	for stored, value := range map[string]any{
		`{"action":"cancel","modes":["requires_approval"],"allowed_statuses":["active"],"completion_max":"PT48H",` +
			`"limits":[{"name":"minimum_notice","value":"2","unit":"days"},` +
			`{"name":"latest_effective_at","value":"2027-03-01T00:00:00Z"}]}`: &Action{},
		`{"name":"max_delta_percent","value":"12.5"}`:                                                      &Limit{},
		`{"name":"max_delta_amount","value":"500","unit":"EUR"}`:                                           &Limit{},
		`{"name":"limit","value":"3 a week","source":{"origin":"written","document":"IO"}}`:                &Limit{},
		`{"notice_interval":"14","notice_unit":"days","fee":"percent_remaining","rate":"0.25"}`:            &Policy{},
		`{"notice_interval":"1","notice_unit":"campaign","fee":"fixed_fee","amount":"9","currency":"USD"}`: &Policy{},
		`{"fee":"none"}`: &Fee{},
	} {
		if err := json.Unmarshal([]byte(stored), value); err != nil {
			t.Errorf("%s: %v", stored, err)
		}
		if again, _ := json.Marshal(value); string(again) != stored {
			t.Errorf("stored %s\nbecame %s", stored, again)
		}
	}
}

func TestEveryNumberThatIsReadCanBeStored(t *testing.T) {
	for text, readable := range map[string]bool{
		"1e79": true, "1e-40": true, "9.99e40": true, "1e80": false, "1e-41": false, "0e999999999": false,
	} {
		number, ok := ParseNumber(text)
		if _, again := ParseNumber(number.String()); ok != readable || !again {
			t.Errorf("%s: read %t, and read back %t", text, ok, again)
		}
	}
}

func TestADamagedStoredTermIsNeverAZero(t *testing.T) {
	for stored, value := range map[string]any{
		`{"action":"cancel","completion_max":"soon"}`:                            &Action{},
		`{"name":"max_delta_percent","value":"ten"}`:                             &Limit{},
		`{"notice_interval":"6","notice_unit":"weeks","fee":"none"}`:             &Policy{},
		`{"notice_interval":"6","notice_unit":"days","fee":"percent_remaining"}`: &Policy{},
		`{"notice_interval":"6","notice_unit":"days","fee":"some"}`:              &Policy{},
	} {
		if json.Unmarshal([]byte(stored), value) == nil {
			t.Errorf("%s was read", stored)
		}
	}
}

func TestAnActionIsBoundedOnlyInItsDirection(t *testing.T) {
	floor, ceiling := limit(MinResultAmount, "1", "USD"), limit(MaxResultAmount, "9", "USD")
	earliest, latest := limit(EarliestResult, "2027-01-01T00:00:00Z", ""), limit(LatestResult, "2027-09-01T00:00:00Z",
		"")
	for _, test := range []struct {
		action string
		limits Limits
		want   bool
	}{
		{"increase_budget", Limits{floor}, false},
		{"increase_budget", Limits{ceiling}, true},
		{"increase_budget", Limits{limit(MaxDeltaPercent, "10", "")}, true},
		{"decrease_budget", Limits{ceiling}, false},
		{"decrease_budget", Limits{floor}, true},
		{"update_budget", Limits{ceiling}, false},
		{"update_budget", Limits{floor, ceiling}, true},
		{"extend_flight", Limits{earliest, limit(MinimumNotice, "2", "days")}, false},
		{"extend_flight", Limits{latest}, true},
		{"shorten_flight", Limits{earliest}, true},
		{"update_flight_dates", Limits{latest}, false},
		{"update_flight_dates", Limits{limit(MaxChange, "2", "days")}, true},
		{"add_packages", Limits{limit(MaxRemovals, "2", "")}, false},
		{"add_packages", Limits{limit(MaxResultCount, "2", "")}, true},
		{"remove_packages", Limits{limit(MaxResultCount, "2", ""), limit(MaxAdditions, "2", "")}, false},
		{"remove_packages", Limits{limit(MaxRemovals, "2", "")}, true},
		{"update_pacing", nil, false},
		{"update_pacing", Limits{limit(InWords, "3 a week", "")}, true},
	} {
		if got := action(test.action, Conditional, test.limits...).Bounded(); got != test.want {
			t.Errorf("%s, %s: bounded is %t", test.action, test.limits, got)
		}
	}
}
