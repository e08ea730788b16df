package typed

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// checkReader holds a reader to the values that it must give, and to its reasons for refusing.
func checkReader(t *testing.T, read func(string) (string, error), values, refusals map[string]string) {
	t.Helper()
	for text, want := range values {
		got, err := read(text)
		if err != nil || got != want {
			t.Errorf("%q reads as %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range refusals {
		got, err := read(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q reads as %q, %v; want an error with %q", text, got, err, want)
		}
	}
}

func readAmount(text string) (string, error) {
	amount, code, err := Amount(text)
	return strings.TrimSpace(amount.String() + " " + code), err
}

func TestAmount(t *testing.T) {
	checkReader(t, readAmount, map[string]string{
		"50000": "50000", "50,000": "50000", "1.234.567,89": "1234567.89", "12,5": "12.5", "1'000": "1000",
		"1’000.50": "1000.5", "12,50,000": "1250000", "0.125": "0.125", "0,125": "0.125", "5\u00a0000": "5000",
		"5\u202f000 €": "5000 EUR", "５０００": "5000", "50.000,- EUR": "50000 EUR", "5000.": "5000",

		"50 000 eur": "50000 EUR", "USD 12.5": "12.5 USD", "usd5": "5 USD", "£9": "9 GBP", "9 pounds": "9 GBP",
		"$1,250,000.75": "1250000.75 $", "$5 USD": "5 USD", "CAD $5": "5 CAD", "US$5": "5 USD", "A$ 5": "5 AUD",
		"5 US dollars": "5 USD", "$5 MXN": "5 MXN", "¥500": "500 ¥", "¥500 CNY": "500 CNY", "5 VES": "5 VES",

		"50k": "50000", "$50K": "50000 $", "1.2m": "1200000", "1,2 Mio €": "1200000 EUR", "2 mil": "2000000",
		"2 million GBP": "2000000 GBP", "£1.5bn": "1500000000 GBP", "1,250k": "1250000", ".5m": "500000",
	}, map[string]string{
		"50.000": "write 50000", "1.250m": "two ways", "1,250m": "two ways",
		"5000 net": `"NET", which is not a currency`,
		"5 USS D":  "not a number", "5 UDS": "not a currency", "€5 USD": "two currencies", "$5 GBP": "two currencies",
		"EUR $5": "two currencies", "10%": "is a percentage", "-5": "not a number", "(5)": "not a number",
		"1e9": "not a number", "1,23,4": "not a number", "": "not a number", "NaN": "not a number",
		"5O00": "not a number", "5-10k": "not a number", "5k a month": "not a number", "5000²": "not a number",
		strings.Repeat("9", 100): "not a number",
	})
}

func TestCurrency(t *testing.T) {
	checkReader(t, Currency,
		map[string]string{"usd": "USD", "€": "EUR", "Euros": "EUR", "$": "$", "GBP (£)": "GBP"},
		map[string]string{"MIL": "not a currency", "": "not a currency", "USD EUR": "not a currency"})
}

func TestADollarSignIsOnlyEverADollar(t *testing.T) {
	for code, want := range map[string]bool{"USD": true, "AUD": true, "GBP": false, "EUR": false, "MXN": false} {
		if CouldBe(SomeDollar, code) != want {
			t.Errorf("CouldBe($, %s) is not %v", code, want)
		}
	}
}

func TestPercent(t *testing.T) {
	read := func(text string) (string, error) {
		percent, err := Percent(text)
		return percent.String(), err
	}
	checkReader(t, read, map[string]string{
		"25%": "25", "25 %": "25", "25": "25", "25 percent": "25", "25 per cent": "25", "25pct": "25", "0": "0",
		"12,5%": "12.5", "0.5%": "0.5", "1%": "1", "±10%": "10", "+/- 10%": "10",
		"twenty-five percent": "25", "25％": "25",
	}, map[string]string{
		"$5,000": "amount of money", "5000 USD": "amount of money", "5k": "amount of money", "5,000": "two ways",
		"12,125%": "two ways", "0.25": "0.25% or 25%", "1": "1% or 100%", "10-15%": "not a percentage",
		"-5%": "not a percentage", "$5%": "not a percentage", "%": "not a percentage",
	})
}

func TestCount(t *testing.T) {
	read := func(text string) (string, error) {
		count, err := Count(text)
		return fmt.Sprint(count), err
	}
	checkReader(t, read,
		map[string]string{"3": "3", "3.0": "3", "1,000": "1000", "Three": "3", "0": "0"},
		map[string]string{"2.5": "whole number", "$3": "whole number", "3%": "whole number", "-1": "whole number"})
}

func TestPeriod(t *testing.T) {
	units := map[time.Duration]string{time.Second: "s", time.Minute: "min", time.Hour: "h", Day: "d"}
	read := func(text string) (string, error) {
		length, err := Period(text)
		return fmt.Sprint(length.Count, units[length.Unit]), err
	}
	checkReader(t, read, map[string]string{
		"14 days": "14d", "14d": "14d", "14-day notice": "14d", "14 days’ notice": "14d", "1 day's notice": "1d",
		"48 hrs": "48h", "48H": "48h", "30 mins": "30min", "90 seconds": "90s", "2 wks": "14d", "1 month": "30d",
		"a month": "30d", "two weeks": "14d", "forty-five days": "45d", "a fortnight": "14d", "1 year": "365d",
		"1.5 days": "36h", "1 day 12 hours": "36h", "1 day and 12 hours": "36h", "1h30m": "90min", "P14D": "14d",
		"PT4H": "4h", "within 2 days": "2d", "0 days": "0d", "14 calendar days": "14d", "14\u00a0days.": "14d",
		"thirty (30) days’ prior written notice": "30d",
	}, map[string]string{
		"14": "not a length of time", "5 business days": "calendar days", "3m": "minutes or months",
		"14-30 days": "not a length", "14 days 30 days": "not a length", "thirty (60) days": "not a length",
		"500 ms": "not a length", "999999 days": "hundred years", "days": "not a length", "P": "not a length",
		"14 days before the start": "not a length", "": "not a length",
	})
}

func TestDate(t *testing.T) {
	read := func(text string) (string, error) {
		day, err := Date(text)
		return day.Format(time.DateOnly), err
	}
	values := map[string]string{"1.2.2027": "2027-02-01", "3/3/2027": "2027-03-03", "1st Sept. 2027": "2027-09-01"}
	for _, text := range []string{
		"2027-01-15", "2027/1/15", "20270115", "15/01/2027", "1/15/2027", "15.01.2027", "1/15/27", "15/01/27",
		"15th January 2027", "15th of January, 2027", "January 15th, 2027", "Jan. 15, 2027", "15-Jan-27", "15 JAN 2027",
		"Friday, 15 January 2027", "2027-01-15T23:00:00-05:00", "2027-01-15 09:30:00", "1/15/2027 12:00 AM",
	} {
		values[text] = "2027-01-15"
	}
	checkReader(t, read, values, map[string]string{
		"01/02/2027": "2027-02-01 or 2027-01-02", "27-01-15": "2015-01-27 or 2027-01-15",
		"31 February 2027": "not a date",
		"January 2027":     "not a date", "15 January": "not a date", "46402": "not a date", "": "not a date",
	})
}

func TestChoice(t *testing.T) {
	read := func(text string) (string, error) {
		return Choice(text, "mode", []string{"self_serve", "requires_approval"})
	}
	checkReader(t, read,
		map[string]string{"Self-serve": "self_serve", "“self serve”": "self_serve", "selfServe": "self_serve"},
		map[string]string{"self_srve": "did you mean self_serve?", "manual": "use one of self_serve, requires"})
}

func TestYesNo(t *testing.T) {
	read := func(text string) (string, error) {
		yes, err := YesNo(text)
		return fmt.Sprint(yes), err
	}
	checkReader(t, read,
		map[string]string{"Yes.": "true", "TRUE": "true", "n": "false"},
		map[string]string{"yes, but not yet": "neither yes nor no"})
}

func TestList(t *testing.T) {
	difference := cmp.Diff([]string{"a", "b c", "d"}, List(" a, b c;\r\nd,,"))
	if difference != "" {
		t.Error(difference)
	}
}

func TestAListKeepsAnItemWithACommaWhole(t *testing.T) {
	items := []string{"a", "Video, premium", `the "big" one`, "“b”"}
	difference := cmp.Diff(items, List(JoinList(items)))
	if difference != "" {
		t.Error(difference)
	}
}

func FuzzAmount(f *testing.F) {
	f.Add("1,250,000.75 USD")
	f.Add("€1.234,5k")
	f.Fuzz(func(t *testing.T, text string) {
		amount, code, err := Amount(text)
		if err != nil || len(text) > 30 {
			return
		}
		written := amount.StringFixed(2) + " " + code
		again, sameCode, err := Amount(written)
		if err != nil || sameCode != code || !again.Equal(amount.Round(2)) {
			t.Errorf("%q is written as %s, which reads as %s %s, %v", text, written, again, sameCode, err)
		}
	})
}
