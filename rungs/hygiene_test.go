package rungs

import (
	"net/http"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
)

func TestHowAStrangerIsRefused(t *testing.T) {
	challenge := http.Header{"Www-Authenticate": {"Bearer"}}
	for name, test := range map[string]struct {
		reply      evidence.Exchange
		status     Outcome
		noDataLeak Outcome
	}{
		"401 with a challenge": {evidence.Exchange{Status: http.StatusUnauthorized, Header: challenge}, Met, Met},
		"401 without one":      {evidence.Exchange{Status: http.StatusUnauthorized}, Unmet, Met},
		"an answer with data": {
			evidence.Exchange{Status: http.StatusOK, Withheld: &evidence.Withheld{Items: 2}}, Unmet, Unmet,
		},
		"a failure": {evidence.Exchange{Status: http.StatusBadGateway}, Unknown, Unknown},
	} {
		record := without().record()
		record.Hygiene = true
		stranger := test.reply
		stranger.Role = evidence.RoleStranger
		stranger.Method = http.MethodPost
		stranger.URL = address
		stranger.RequestBody = string(fixtures.Encode(object{
			"id": 1, "method": "tools/call", "params": object{"name": "list_creatives"},
		}))
		record.Add(&stranger)
		card, err := Score(record, record.Options)
		if err != nil {
			t.Fatal(err)
		}
		status := card.Check(authStatusCheck.ID)
		data := card.Check(anonymousDataCheck.ID)
		if status.Outcome != test.status || data.Outcome != test.noDataLeak {
			t.Errorf("%s: %s %s", name, status.Detail, data.Detail)
		}
	}
}
