//go:build official

package acceptance

import (
	"os"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs/drift"
)

func probeOfficial(t *testing.T, request probe.Request) outcome {
	t.Helper()
	record, err := probe.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	got := scoreRecord(t, record)
	if request.Credentials.Token != "" && strings.Contains(got.har, request.Credentials.Token) {
		t.Error("the token is in the evidence")
	}
	return got
}

func TestTheOfficialSDKsSellers(t *testing.T) {
	for _, tc := range []struct {
		name    string
		example official.Example
		want    want
	}{
		{"guaranteed", official.Guaranteed, scoredAs(3, 1, "met", "met", "met")},
		{"non-guaranteed", official.NonGuaranteed, scoredAs(2, 1, "met", "met", "met")},
		{"broadcast over MCP", official.BroadcastMCP, scoredAs(1, 1, "met", "met", "met")},
		{"broadcast over A2A", official.BroadcastA2A, scoredAs(1, 1, "unknown", "unknown", "unknown")},
	} {
		t.Run(tc.name, func(t *testing.T) {
			agent := official.Start(t, tc.example)
			request := probe.Request{URL: agent.URL}
			probeOfficial(t, request).check(t, want{"status": "auth_required", "says": "for a token"})
			request.Credentials.Token = "not-the-token"
			probeOfficial(t, request).check(t, want{"status": "auth_required"})
			request.Credentials.Token = agent.Token
			if agent.Brand != "" {
				probeOfficial(t, request).check(t, want{"status": "auth_required", "says": "whom you buy for"})
			}
			request.Brand = agent.Brand
			request.Operator = agent.Operator
			request.Hygiene = true
			if agent.Brand != "" { // it lists no accounts, and wants one
				probeOfficial(t, request).check(t, want{"status": "auth_required", "reason": "needs_account"})
				request.AllowNewAccount = true
			}
			got := probeOfficial(t, request)
			got.check(t, tc.want)
			got.check(t, want{"plain_get": "met", "capability_filter": "met", "partial": false})

			request.URL = redact.OriginOf(agent.URL)
			probeOfficial(t, request).check(t, tc.want)
			if check := validated(t, "3.2", got.record); len(check.Checked) != 2 {
				t.Errorf("validated only %v", check.Checked)
			}
		})
	}
	t.Run("signals", func(t *testing.T) {
		probeOfficial(t, probe.Request{URL: official.Start(t, official.Signals).URL}).check(t,
			want{"status": "not_a_seller"})
	})
}

func validated(t *testing.T, release string, record *evidence.Record) *evidence.SchemaCheck {
	t.Helper()
	bundle, err := drift.Open(os.DirFS(official.SchemaDir(t, release)))
	if err != nil {
		t.Fatal(err)
	}
	check, err := bundle.Check(t.Context(), record)
	if err != nil {
		t.Fatal(err)
	}
	return check
}

func TestDriftFromTheOfficialSchemas(t *testing.T) {
	drifting := full(func(s *seller) {
		s.Capabilities["supported_protocols"] = []string{}
		s.Products = nil
		s.PageSize = 2
		for _, id := range []string{"a", "b", "c"} {
			p := with(fixtures.BareProduct(id, id), "channels", []string{"video"})
			delete(p["pricing_options"].([]object)[0], "currency")
			s.Products = append(s.Products, p)
		}
	})
	clean := score(t, fixtures.Full()).record
	drifted := score(t, drifting).record
	for _, release := range []string{"3.0", "3.1", "3.2"} {
		t.Run(release, func(t *testing.T) {
			check := validated(t, release, clean)
			if len(check.Drifts) > 0 || len(check.Checked) != 2 || !strings.HasPrefix(check.Bundle, "AdCP "+release) {
				t.Errorf("a valid seller gives %+v", check)
			}
			expected := map[string]int{
				"products[].channels[] is not one of the allowed values": 3,
				"products[].pricing_options[] lacks currency":            3,
				"supported_protocols minimum 1 items required":           1,
			}
			drifts := validated(t, release, drifted).Drifts
			for _, found := range drifts {
				if expected[found.Problem] != found.Count || len(drifts) != len(expected) {
					t.Errorf("among %d drifts: %+v", len(drifts), found)
				}
			}
			if len(drifts) == 0 {
				t.Error("no drift was found")
			}
		})
	}
}
