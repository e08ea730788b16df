package answers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/identity"
)

func TestWhatIsWrittenReadsBackAsTyped(t *testing.T) {
	file := NewFile(identity.New("https://sales.example/mcp", "north", "acct-1"))
	entry := Entry{
		KeyAction:   {Text: "cancel"},
		KeyProducts: {Text: `a, "Video, premium"`},
		KeySource:   {Text: "Order #12: \"terms\"\n- null\x00\u2028"},
		KeyDate:     {Text: "null"},
	}
	file.Add(Actions, entry)
	again, err := Parse(Write(file, Guide{Top: []string{"A comment\nseller: other.example"}}))
	if err != nil {
		t.Fatal(err)
	}
	for key, value := range entry {
		got := again.Entries(Actions)[0][key].Text
		if got != strings.TrimSpace(value.Text) {
			t.Errorf("%s came back as %q", key, got)
		}
	}
	if again.seller() != file.seller() {
		t.Errorf("the seller came back as %v", again.seller())
	}
}

func TestTheSellersCopyHoldsOnlyWhatTheResultRestsOn(t *testing.T) {
	checked := check(t, sample, `# They seemed keen; push for more.
questions: [{number: 1, answer: Sam was evasive, `+sourced+`}]
tool_fields: [{field: paused, supported: yes, `+sourced+`}]
tolerances:
- {action: increase_budget, max_delta_percent: 10%, max_delta_amount: about 9k if we push, `+sourced+`}
- {action: extend_flight, max_change: 3 days, in_writing: no, `+sourced+`}
cancellation:
- {notice: 14 days, fee: none, `+sourced+`}
- {notice: 30 days, fee: none, products: [Live Sport, ctv_us], `+sourced+`}
- {notice: 60 days, products: ctv_news, source: Rumour}
- {notice: 90 days, fee: none, products: audio_east, `+sourced+`}
plan: {total: 250k, reallocation_threshold: 5000, governance_mode: advisory}
`)
	bought := []string{"ctv_sport", "ctv_news", "takeover_q1"}
	copied := checked.SellersCopy(bought)
	for _, private := range []string{
		"#", "push", "evasive", "extend_flight", "Rumour", "60 days", "90 days", "ctv_us", "250", "5000",
	} {
		if strings.Contains(copied, private) {
			t.Errorf("the copy has %q:\n%s", private, copied)
		}
	}
	file, err := Parse(copied)
	if err != nil {
		t.Fatal(err)
	}
	again := Check(file, sample)
	for _, id := range bought {
		difference := cmp.Diff(describe(checked.For(id)), describe(again.For(id)))
		if difference != "" {
			t.Errorf("%s: %s", id, difference)
		}
	}
	if !again.Fields["paused"].Supported || again.Plan.Blocks() || len(again.Problems) > 0 {
		t.Errorf("the copy gives %+v:\n%s", again, copied)
	}
}

func TestAFileIsForOneSeller(t *testing.T) {
	probed := identity.New("https://sales.example", "north", "acct-1")
	for _, test := range []struct{ text, refusal string }{
		{"seller: SALES.example/", ""},
		{"seller: https://sales.example/mcp", ""},
		{"seller: sales.example\ntenant: north\naccount: acct-1", ""},
		{"seller: other.example", "line 1: these answers are for https://other.example"},
		{"seller: sales.example\ntenant: south", `line 2: these answers are for the tenant "south", not "north"`},
		{"seller: sales.example/mcp\naccount: acct-2", `for the account "acct-2", not "acct-1"`},
	} {
		file, err := Parse(test.text)
		if err != nil {
			t.Fatal(err)
		}
		err = file.CheckSeller(probed, "https://sales.example/mcp")
		if (err == nil) != (test.refusal == "") || !strings.Contains(fmt.Sprint(err), test.refusal) {
			t.Errorf("%q gives %v, want %q", test.text, err, test.refusal)
		}
	}
}

func TestASecretInTheAddressIsAMistakeAndIsNeverRepeated(t *testing.T) {
	file, err := Parse("seller: https://sales.example/mcp?key=hunter22")
	if err != nil {
		t.Fatal(err)
	}
	checked := Check(file, sample)
	refusal := fmt.Sprint(checked.Err())
	if !strings.Contains(refusal, "write https://sales.example/mcp?key=REDACTED") ||
		strings.Contains(refusal+checked.SellersCopy(nil), "hunter22") {
		t.Errorf("got %s\n%s", refusal, checked.SellersCopy(nil))
	}
}
