package report

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

func docRows(t *testing.T, text string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// columnsOf returns the named cells of each row, joined by commas.
func columnsOf(t *testing.T, text, names string) (rows []string) {
	t.Helper()
	for _, row := range docRows(t, text) {
		var cells []string
		for name := range strings.FieldsSeq(names) {
			cell, found := row[name]
			if !found {
				t.Fatalf("there is no column %s", name)
			}
			cells = append(cells, cell)
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return rows
}

func summaryOf(t *testing.T, cards ...*rungs.Scorecard) string {
	t.Helper()
	var text strings.Builder
	out := NewSummaryCSV(&text)
	for _, card := range cards {
		if err := out.Add(card); err != nil {
			t.Fatal(err)
		}
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestCSVHasARowForEachProduct(t *testing.T) {
	record := docRecord(t, docDemo("mixed"), probe.Request{})
	mixed := docScore(t, record, evidence.Options{Budget: docOptions(record).Budget})
	for _, test := range []struct {
		card    *rungs.Scorecard
		columns string
		want    []string
	}{
		{mixed, "product_id seller_ceiling ceiling fee_rate leave_without_notice scope cost cost_known", []string{
			"ctv_prime,1,4,0.25,16472.25,catalogue,23793.25,true",
			"ctv_news,1,1,,unknown,catalogue,73210.00,false",
			"ctv_sport,1,1,,unknown,catalogue,73210.00,false",
		}},
		{troubledCard(t), "cost cost_currency breaches", []string{"29250.00,USD,1"}},
		{docCard(t, docDemo("locked")), "status seller_ceiling cancelling cost_known", []string{"auth_required,,,"}},
	} {
		got := columnsOf(t, docRender(t, "csv", test.card, Options{}), test.columns)
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestASummaryGivesTheHarshestTermsAsNumbers(t *testing.T) {
	cards := []*rungs.Scorecard{troubledCard(t)}
	for _, name := range []string{"rung-4", "rung-3", "rung-1", "aamp"} {
		cards = append(cards, docCard(t, docDemo(name)))
	}
	const columns = "release fee_rate fee_amount fee_currency notice_days cost cost_known breaches"
	want := []string{
		"3.1,0.25,,,14,29250.00,true,1",
		"3.1,0.25,2500,USD,14,,false,0",
		"3.1,1,2500,USD,30,,true,0",
		"3.1,,,,,,false,0",
		",,,,,,false,0",
	}
	if diff := cmp.Diff(want, columnsOf(t, summaryOf(t, cards...), columns)); diff != "" {
		t.Error(diff)
	}
}

func TestReleasedColumnsKeepTheirPlaces(t *testing.T) {
	const provenance = "scope,partial,verdict,seen_as,observed_at,evidence_sha256,"
	const summary = "target,seller,status,ceiling,best,possible,documented,gates_met,capped_by,readOnlyHint," +
		"allowed_actions,cancellation_policy,plan_id,revision,paused,worst_cancellation,products,endpoint,protocol,"
	const products = "target,seller,status,seller_ceiling,product_id,product_name,ceiling,possible,documented," +
		"delivery_type,gates_unmet,gates_unknown,changes,cancelling,notice_interval,notice_unit,fee_type,fee_rate," +
		"fee_amount,fee_currency,undo_basis,undo_currency,spent_unnoticed,leave_with_notice,leave_without_notice,"
	for want, got := range map[string]string{
		summary:  summaryOf(t),
		products: docRender(t, "csv", &rungs.Scorecard{}, Options{}),
	} {
		if !strings.HasPrefix(got, want+provenance) {
			t.Errorf("the header is %s", got)
		}
	}
}

func TestNoCellBecomesAFormula(t *testing.T) {
	for name, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": " '=1", "\r\n=1": "  '=1",
		"＝1": "'＝1", "a;=1": "a;'=1", `a; "=1`: `a; "'=1`, "pre-roll a=b": "pre-roll a=b",
	} {
		card := &rungs.Scorecard{Name: name}
		for _, text := range []string{summaryOf(t, card), docRender(t, "csv", card, Options{})} {
			if got := docRows(t, text)[0]["seller"]; got != want {
				t.Errorf("%q is written as %q, want %q", name, got, want)
			}
		}
	}
}
