package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"rungcheck/rungs"
)

// So much text is written that the strings remembered are forgotten along the way.
func TestIndexRowsReadBackAsTheScriptReadsThem(t *testing.T) {
	const sellers = 50
	verdict := func(n int) string {
		return fmt.Sprintf("</script>\x1b%d%s", n/2, strings.Repeat("x", maxRemembered/10))
	}
	var data bytes.Buffer
	rows := NewIndexRows(&data)
	for n := range sellers {
		if err := rows.Add(&rungs.Scorecard{Name: fmt.Sprint("Seller ", n%3), Verdict: verdict(n)}, Listing{}); err != nil {
			t.Fatal(err)
		}
	}
	if err := rows.Flush(); err != nil || strings.ContainsAny(data.String(), "<\x1b") || data.Len() > (sellers/2+5)*len(verdict(0)) {
		t.Fatalf("%d bytes, which hold markup or repeat their strings (%v)", data.Len(), err)
	}

	var seen []string
	var expand func(any) any
	expand = func(value any) any {
		switch v := value.(type) {
		case string:
			seen = append(seen, v)
		case float64:
			return seen[int(v)]
		case []any:
			for i := range v {
				v[i] = expand(v[i])
			}
		}
		return value
	}
	lines := strings.Split(strings.TrimSpace(data.String()), "\n")
	for n := range sellers {
		var row []any
		if err := json.Unmarshal([]byte(lines[n]), &row); err != nil {
			t.Fatal(err)
		}
		if cells := expand(row).([]any)[0].([]any); cells[0] != fmt.Sprint("Seller ", n%3) || cells[12] != Clean(verdict(n)) {
			t.Errorf("seller %d reads back as %v, %.30s", n, cells[0], cells[12])
		}
	}
}
