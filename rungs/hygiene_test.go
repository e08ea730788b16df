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

// hygieneFinding scores the full seller with what one hygiene check added to the record.
func hygieneFinding(t *testing.T, rule *Rule, role evidence.Role, add func(recorder)) Finding {
	t.Helper()
	record := without().record()
	record.Hygiene = true
	add(recorder{record: record, url: address, role: role})
	card, err := Score(record, record.Options)
	if err != nil {
		t.Fatal(err)
	}
	return card.Check(rule.ID)
}

func TestWhetherAPlainGetEnds(t *testing.T) {
	failing := func(kind evidence.FaultKind) *evidence.Exchange {
		return &evidence.Exchange{Status: http.StatusOK, Failure: &evidence.Failure{Kind: kind}}
	}
	for name, test := range map[string]struct {
		reply *evidence.Exchange
		want  Outcome
	}{
		"a page":               {&evidence.Exchange{Status: http.StatusOK}, Met},
		"a refusal":            {&evidence.Exchange{Status: http.StatusMethodNotAllowed}, Met},
		"a stream that waits":  {failing(evidence.FaultTimeout), Unmet},
		"a stream without end": {failing(evidence.FaultLimit), Unmet},
		"a broken connection":  {failing(evidence.FaultDropped), Unknown},
		"not tried":            {nil, Unknown},
	} {
		finding := hygieneFinding(t, plainGetCheck, evidence.RolePlainGet, func(r recorder) {
			if test.reply != nil {
				test.reply.Role = r.role
				test.reply.Method = http.MethodGet
				test.reply.URL = r.url
				r.record.Add(test.reply)
			}
		})
		if finding.Outcome != test.want {
			t.Errorf("%s is %s: %s", name, finding.Outcome, finding.Detail)
		}
	}
}

func TestWhatAFilterLeavesOfTheCapabilities(t *testing.T) {
	answering := func(majors []int, protocols []string) func(recorder) {
		payload := object{"adcp": object{"major_versions": majors}, "supported_protocols": protocols}
		return func(r recorder) { r.call("get_adcp_capabilities", object{"protocols": []string{"signals"}}, payload) }
	}
	failing := func(status int) func(recorder) {
		return func(r recorder) {
			r.record.Add(&evidence.Exchange{
				Role: r.role, Method: http.MethodPost, URL: r.url, Status: status,
				RequestBody: `{"id": 1, "method": "tools/call", "params": {"name": "get_adcp_capabilities"}}`,
			})
		}
	}
	for name, test := range map[string]struct {
		add  func(recorder)
		want Outcome
	}{
		"all that it declared": {answering([]int{3}, []string{"media_buy"}), Met},
		"no protocols":         {answering([]int{3}, []string{}), Unmet},
		"no versions":          {answering([]int{}, []string{"media_buy"}), Unmet},
		"a refusal":            {failing(http.StatusBadRequest), Unmet},
		"an outage":            {failing(http.StatusServiceUnavailable), Unknown},
		"nothing to filter by": {func(recorder) {}, NotApplicable},
	} {
		finding := hygieneFinding(t, capabilityFilterCheck, evidence.RoleFilter, test.add)
		if finding.Outcome != test.want {
			t.Errorf("%s is %s: %s", name, finding.Outcome, finding.Detail)
		}
	}
}
