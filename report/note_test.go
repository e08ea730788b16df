package report

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

func TestEmailHoldsNothingOfTheBuyers(t *testing.T) {
	for _, demo := range fixtures.Demos {
		record := docRecord(t, demo.Seller(), probe.Request{})
		card := docScore(t, record, docOptions(record))
		note := docRender(t, "email", card, Options{})
		secrets := []string{"73210", "73,210", "987", "4,321", "our console", "--", "aggregation_window", "your plan"}
		if len(card.Breaches) == 0 { // a broken promise is quoted back to the seller that made it
			secrets = append(secrets, "17%", "Clause nine")
		}
		for _, private := range secrets {
			if strings.Contains(strings.ReplaceAll(note, record.Target, ""), private) {
				t.Errorf("%s: the note holds %q:\n%s", demo.Name, private, note)
			}
		}
	}
}

// A fixed fee fails its gate only against a small budget, which would tell the seller its size.
func TestEmailIsTheSameWhateverTheBudget(t *testing.T) {
	record := docRecord(t, docDemo("rung-4"), probe.Request{})
	want := docRender(t, "email", docScore(t, record, evidence.Options{}), Options{})
	for _, budget := range []evidence.Budget{
		{Amount: "100", FlightDays: 30},
		{Amount: "90000", Currency: "EUR", FlightDays: 30},
	} {
		card := docScore(t, record, evidence.Options{Budget: &budget})
		if diff := cmp.Diff(want, docRender(t, "email", card, Options{})); diff != "" || card.Ceiling != 3 {
			t.Errorf("ceiling %d, and the note differs by: %s", card.Ceiling, diff)
		}
	}
}

func TestEmailAsksOnlyForWhatIsOpen(t *testing.T) {
	docWants(t, docRender(t, "email", docCard(t, docDemo("rung-1")), Options{}),
		"Publish allowed_actions", `"cancellation_policy": {`, `{"paused": {"type": "boolean"}}`,
		"readOnlyHint", "4. Which changes go through", "Rung 5: It may")
	docWants(t, docRender(t, "email", docCard(t, docDemo("rung-3")), Options{}),
		"the whole budget (1 of 3 products: ctv_sport)")
	for demo, unwanted := range map[string]string{
		"rung-4": "Which changes go through",
		"locked": "Publish",
		"aamp":   `"paused"`,
		"a2a":    `"properties"`,
	} {
		if note := docRender(t, "email", docCard(t, docDemo(demo)), Options{}); strings.Contains(note, unwanted) {
			t.Errorf("%s: the note holds %q:\n%s", demo, unwanted, note)
		}
	}
}

func TestSellerTextCannotForgeAHeader(t *testing.T) {
	forgery := "x\r\nBcc: spy@rival.example\n" + strings.Repeat("Bcc: a ", 20) + "\u2028Bcc: b"
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Name = forgery
		s.Products = append(s.Products, fixtures.BareProduct(forgery, forgery))
	}))
	note := docRender(t, "email", card, Options{})
	docWants(t, note, "spy@rival.example")
	hasOneHeader := strings.HasPrefix(note, "Subject: Questions about your sales agent\n\n")
	if !hasOneHeader || strings.Contains(note, "\nBcc") || strings.ContainsAny(note, "\r\u2028") {
		t.Error(note)
	}
}

func TestASellerThatCopiesTheExamplesPasses(t *testing.T) {
	example := func(id string) (object fixtures.Object) {
		text := rungs.FindRule(id).Example
		if text[0] != '{' {
			text = "{" + text + "}"
		}
		if err := json.Unmarshal([]byte(text), &object); err != nil {
			t.Fatal(text, err)
		}
		return object
	}
	for _, rule := range rungs.Rules() {
		if rule.Example != "" {
			example(rule.ID)
		}
	}
	for _, actions := range []any{
		example("allowed_actions")["allowed_actions"],
		[]fixtures.Object{example("self_serve"), example("tolerances"), example("exit")},
	} {
		card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products[0]["allowed_actions"] = actions
			s.Products[0]["cancellation_policy"] = example("cancellation_policy")["cancellation_policy"]
			delete(s.Capabilities, "media_buy")
			s.Capabilities["adcp"] = example("governance_enforced")["adcp"]
		}))
		if card.Ceiling != 4 || card.Check("governance_enforced").Outcome != rungs.Met {
			t.Error(card.Verdict)
		}
	}
}

func TestTheTermsInTheGuideForSellersReachTheirRung(t *testing.T) {
	guide, err := os.ReadFile("../docs/sellers.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(guide), "```json")
	example, _, _ = strings.Cut(example, "```")
	var published fixtures.Object
	if err := json.Unmarshal([]byte(example), &published); err != nil {
		t.Fatal(err)
	}
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) { maps.Copy(s.Products[0], published) }))
	if card.Ceiling != 4 || len(published) != 2 {
		t.Error(card.Verdict)
	}
}

func TestTheNoteSaysWhichRequestOpensWhichRung(t *testing.T) {
	note := docRender(t, "email", docCard(t, docDemo("rung-1")), Options{})
	wantInOrder(t, "the note", note,
		"A. Publish allowed_actions", "B. Accept paused",
		"Rung 2:", "This needs A and B.", "Rung 3:", "This needs A, C, D and E.",
		" 1. ", " 4. ", " 5. ", " 8. ", "We used rungcheck")
	for _, number := range []string{"2", "3", "6", "7"} {
		if strings.Contains(note, "\n  "+number+". ") {
			t.Errorf("the note asks question %s, which is for the buyer's own supplier", number)
		}
	}
}

func TestTheNoteNamesABadValueAndTheRightOne(t *testing.T) {
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
		product := s.Products[0]
		product["allowed_actions"] = []fixtures.Object{{"action": "decrease_budget", "modes": []string{"self-serve"}}}
		product["cancellationPolicy"] = product["cancellation_policy"]
		delete(product, "cancellation_policy")
	}))
	docWants(t, docRender(t, "email", card, Options{}), `"self-serve"`, "self_serve", "cancellationPolicy")
}

func TestEmailQuotesTheSellerAsItIs(t *testing.T) {
	for _, id := range []string{"your choice", "your plan", "waits for the seller", "this seller's…"} {
		card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products = append(s.Products, fixtures.BareProduct(id, "Bare"))
		}))
		docWants(t, docRender(t, "email", card, Options{}), "products: "+id+")")
	}
}
