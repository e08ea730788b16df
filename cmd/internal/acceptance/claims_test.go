package acceptance

import (
	"net/http"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

func TestAScorecardNamesOnlyTheAccountThatWasSent(t *testing.T) {
	brandOnly := full(func(s *seller) {
		tool := s.Tool("get_products")
		delete(tool.Properties(), "account")
		tool.Schema["additionalProperties"] = false
	})
	got := trial{seller: brandOnly, request: probe.Request{Brand: "acme.example", Account: "acct-7"}}.run(t)
	if got.askedWith()["account"] != nil || got.SeenAs.Brand != "acme.example" {
		t.Fatalf("asked with %v, and seen as %s", got.askedWith(), got.SeenAs.Summary)
	}
	if got.SeenAs.Account != "" || strings.Contains(got.SeenAs.Summary, "acct-7") {
		t.Errorf("seen as %s", got.SeenAs.Summary)
	}
}

func TestACredentialIsReadOnlyOnlyIfEveryPageOfAccountsSaysSo(t *testing.T) {
	readOnly := object{"accounts": []object{{"authorization": object{"read_only": true}}}}
	spends := object{"accounts": []object{{"authorization": object{"allowed_tasks": []string{"create_media_buy"}}}}}
	withSecondPage := func(second object) outcome {
		return withToken(on(fixtures.Full(), "list_accounts", func(w http.ResponseWriter, c *call) bool {
			if pagination, _ := c.Arguments["pagination"].(object); pagination["cursor"] == "next" {
				return payload(second)(w, c)
			}
			return payload(object{
				"accounts":   readOnly["accounts"],
				"pagination": object{"has_more": true, "cursor": "next"},
			})(w, c)
		})).run(t)
	}
	for name, tc := range map[string]struct {
		second   object
		readOnly bool
	}{
		"it is read-only there too": {readOnly, true},
		"it can spend there":        {spends, false},
		"the page fails":            {fixtures.Failure("INTERNAL_ERROR", "no database"), false},
	} {
		detail := withSecondPage(tc.second).Check("read_only_scope").Detail.String()
		if strings.Contains(detail, "is read-only on") != tc.readOnly {
			t.Errorf("%s: %s", name, detail)
		}
	}
}
