package rungs

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

type (
	object = fixtures.Object
	seller = fixtures.Seller
)

const address = "https://sales.example/mcp"

var probedAt = time.Date(2027, time.January, 15, 12, 0, 0, 0, time.UTC)

// trial is a seller and how it is scored. Its record is written directly, with no HTTP.
type trial struct {
	seller   *seller
	governor *seller
	caller   evidence.Identity
	brief    string
	beside   object // more members of the catalogue's reply
	options  evidence.Options
}

func of(s *seller) trial { return trial{seller: s} }

func (tr trial) governedBy(governor *seller) trial {
	tr.governor = governor
	return tr
}

func (tr trial) withCredentials() trial {
	tr.caller.Credentials = "bearer token"
	return tr
}

func (tr trial) withBudget(amount, currency string) trial {
	tr.options.Budget = &evidence.Budget{Amount: amount, Currency: currency, FlightDays: 30, UnnoticedDays: 3}
	return tr
}

func (tr trial) naming(products ...string) trial {
	tr.options.Products = products
	return tr
}

func (tr trial) withAnswers(lines ...string) trial {
	tr.options.Answers = "seller: " + address + "\n" + strings.Join(lines, "\n")
	return tr
}

func (tr trial) record() *evidence.Record {
	record := &evidence.Record{Subject: evidence.Subject{Target: address, Identity: tr.caller, Brief: tr.brief}}
	recorder := recorder{record: record, url: address}
	recorder.agent(tr.seller)
	if tr.seller.Tool("list_accounts") != nil && !tr.caller.Anonymous() {
		recorder.call("list_accounts", object{}, tr.seller.Answer("list_accounts", object{}))
	}
	arguments := object{"buying_mode": "wholesale"}
	if tr.brief != "" {
		arguments = object{"buying_mode": "brief", "brief": tr.brief}
	}
	catalogue := tr.seller.Answer("get_products", arguments)
	for key, value := range tr.beside {
		catalogue[key] = value
	}
	recorder.call("get_products", arguments, catalogue)
	if tr.governor != nil {
		record.Governance = "https://governance.example/mcp"
		recorder.url = record.Governance
		recorder.role = evidence.RoleGovernance
		recorder.agent(tr.governor)
	}
	return record
}

func (tr trial) score(t *testing.T) *Scorecard {
	t.Helper()
	card, err := Score(tr.record(), tr.options)
	if err != nil {
		t.Fatal(err)
	}
	return card
}

type recorder struct {
	record *evidence.Record
	url    string
	role   evidence.Role
}

func (r recorder) agent(s *seller) {
	r.exchange("tools/list", object{}, object{"tools": s.Listing(s.HideSchemas)})
	if s.Tool("get_adcp_capabilities") != nil {
		r.call("get_adcp_capabilities", object{}, s.Answer("get_adcp_capabilities", object{}))
	}
}

func (r recorder) call(tool string, arguments, payload object) {
	r.exchange("tools/call", object{"name": tool, "arguments": arguments}, fixtures.Structured(payload))
}

func (r recorder) exchange(method string, params, result object) {
	r.record.Add(&evidence.Exchange{
		Role:        r.role,
		Started:     probedAt,
		Method:      http.MethodPost,
		URL:         r.url,
		RequestBody: string(fixtures.Encode(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})),
		Status:      http.StatusOK,
		Body:        string(fixtures.Encode(object{"jsonrpc": "2.0", "id": 1, "result": result})),
	})
}

// ruleCase is a row of a rule's table.
type ruleCase struct {
	name  string
	trial trial
	want  string // the outcome, or "outcome/reason"
	says  string // words in the finding, or the id or words of a warning
}

func checkRule(t *testing.T, rule *Rule, cases []ruleCase) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			card := test.trial.score(t)
			finding := card.Check(rule.ID)
			got := string(finding.Outcome)
			if strings.Contains(test.want, "/") {
				got += "/" + string(finding.Reason)
			}
			said := fmt.Sprint(wording.Join(" ", finding.Detail, finding.Note, finding.Ask), card.Warnings)
			if got != test.want || !strings.Contains(said, test.says) {
				t.Errorf("got %s: %s\nwant %s: %s", got, said, test.want, test.says)
			}
			if finding.Outcome.Passes() != finding.Ask.IsZero() || strings.Contains(said, "%!") {
				t.Errorf("a finding that is %s says: %s", finding.Outcome, said)
			}
		})
	}
}

func warns(warnings []Warning, id string) bool {
	return slices.ContainsFunc(warnings, func(w Warning) bool { return w.ID == id })
}

func full(change func(*seller)) trial { return of(fixtures.Full().With(change)) }

func without(names ...string) trial { return of(fixtures.Full().Without(names...)) }

// product returns the full seller with a change to its one product.
func product(field string, value any) trial {
	return full(func(s *seller) { s.Products[0][field] = value })
}

func (tr trial) and(field string, value any) trial {
	tr.seller.Products[0][field] = value
	return tr
}

func listing(entries ...object) trial { return product("allowed_actions", entries) }

// theAction returns the full seller with another entry in place of decrease_budget.
func theAction(entry object) trial { return listing(selfServe("pause"), selfServe("cancel"), entry) }

func selfServe(name string) object { return fixtures.Action(name, "self_serve") }

func conditional(name string) object { return fixtures.Action(name, "conditional_self_serve") }

func onApproval(name, within string) object {
	entry := fixtures.Action(name, "requires_approval")
	if within != "" {
		entry["sla"] = object{"completion_max": within}
	}
	return entry
}

func with(entry object, key string, value any) object {
	entry[key] = value
	return entry
}

func limited(entry object, kind, bound string, value any) object {
	return with(entry, "constraints", object{"kind": kind, bound: value})
}

func duration(interval int, unit string) object { return object{"interval": interval, "unit": unit} }

func dollars(amount int) object { return object{"amount": amount, "currency": "USD"} }

func charging(fee object) trial { return product("cancellation_policy", fixtures.Policy(14, fee)) }

func percent(rate any) object { return object{"type": "percent_remaining", "rate": rate} }

func fixed(amount any) object { return object{"type": "fixed_fee", "amount": amount} }
