package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"rungcheck/probe/observe"
	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
)

// The note goes to the seller, so it is built only from what the seller itself showed.
// It gives no rung and no verdict, since the buyer's budget can move those. Every line
// that holds the seller's text is indented, so that none can pass for a header.

const emailWidth = 72

// emailExamples show each field as it would be published.
var emailExamples = map[string]string{
	"allowed_actions": `"allowed_actions": [
  {"action": "pause", "modes": ["self_serve"]},
  {"action": "decrease_budget", "modes": ["self_serve"]}
]`,
	"self_serve": `{"action": "decrease_budget", "modes": ["self_serve"]}`,
	"tolerances": `{"action": "increase_budget",
 "modes": ["conditional_self_serve"],
 "constraints": {"kind": "budget", "max_delta_percent": 10}}`,
	"exit": `{"action": "cancel", "modes": ["requires_approval"],
 "sla": {"response_max": "PT1H", "completion_max": "PT4H"}}`,
	"cancellation_policy": `"cancellation_policy": {
  "notice_period": {"interval": 14, "unit": "days"},
  "cancellation_fee": {"type": "percent_remaining", "rate": 0.25}
}`,
	"paused":              `"properties": {"paused": {"type": "boolean"}}`,
	"plan_id":             `"properties": {"plan_id": {"type": "string"}}`,
	"revision":            `"properties": {"revision": {"type": "integer"}}`,
	"governance_enforced": `"media_buy": {"governance_aware": true}`,
	"read_only_hint":      `"annotations": {"readOnlyHint": true}`,
}

// emailObstacles say why there was no catalogue, without the advice that is meant for the buyer.
var emailObstacles = map[rungs.Status]string{
	rungs.AuthRequired:  "It asked for credentials or an account. Could you give us read-only access to the product catalogue?",
	rungs.NoProducts:    "It did not return the products that we were looking for. How should we ask for your catalogue?",
	rungs.NotASeller:    "It answered, but has no product catalogue. What is the address of your sales agent?",
	rungs.Blocked:       "Our request did not get through. Is that the right public address, and could you allow the user agent \"rungcheck\"?",
	rungs.Unreachable:   "We could not reach it. Is that the right address, and is it running?",
	rungs.ProtocolError: "We could not read its answer as AdCP or AAMP. Is that the right address? We can send you the exchange.",
}

// letter writes plain text, wrapped for an email.
type letter struct{ io.Writer }

func (l letter) paragraph(prefix, text string) {
	for _, line := range terminal.Wrap(Clean(text), emailWidth-len(prefix)) {
		fmt.Fprintln(l, prefix+line)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

func writeNote(w io.Writer, card *rungs.Scorecard) {
	v, t := view{Scorecard: card}, letter{w}
	say := func(text string) {
		fmt.Fprintln(t)
		t.paragraph("", text)
	}
	fmt.Fprintln(t, "Subject: Questions about your sales agent")
	say("Hello,")
	say("We are deciding how much our buying agent may do with you unaided. On " + v.When() + " we looked at what your agent publishes at this address. Nothing was bought or changed.")
	fmt.Fprintf(t, "\n    %s\n", Clean(cmp.Or(v.Endpoint, v.Target)))
	if obstacle := emailObstacles[v.Status]; obstacle != "" {
		say(obstacle)
	}

	if asks := v.sellerAsks(); len(asks) > 0 {
		say("WHAT WE ARE ASKING FOR")
		if slices.ContainsFunc(asks, func(f rungs.Finding) bool { return v.emailExample(f) != "" }) {
			say("The examples show the shape only; the values are yours to set.")
		}
		for _, f := range asks {
			fmt.Fprintln(t)
			t.paragraph("  * ", toSeller(f, f.Ask))
			t.paragraph("    We saw: ", toSeller(f, f.Detail))
			if example := v.emailExample(f); example != "" {
				fmt.Fprintf(t, "\n      %s\n", strings.ReplaceAll(example, "\n", "\n      "))
			}
		}
	}

	if questions := v.sellerQuestions(); len(questions) > 0 {
		say("QUESTIONS")
		say("Please answer in writing. The numbers are those of our checklist.")
		for _, q := range questions {
			fmt.Fprintln(t)
			t.paragraph(fmt.Sprintf("  %d. ", q.Number), q.Text+cond(q.Deciding, " This one matters most to us.", ""))
			t.paragraph("     What would help: ", q.Good)
			if q.Number == 1 {
				for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
					t.paragraph(fmt.Sprintf("       Rung %d: ", rung), "our agent may "+rung.May())
				}
			}
		}
	}
	say("Thank you.")
}

// toSeller turns a finding's words, which are for the buyer, towards the seller. Each phrase
// is changed once, and only in a finding that has it before anything that the seller wrote.
func toSeller(f rungs.Finding, text string) string {
	for _, phrase := range []struct {
		applies       bool
		buyer, seller string
	}{
		{f.ID == "sync_governance" || f.ID == "governance_enforced", "your governance agent", "our governance agent"},
		{f.ID == "plan_id", "your plan", "our plan"},
		{f.ID == "exit" && f.Reason == rungs.ReasonApproval, "waits for the seller", "waits for you"},
		{f.Reason == rungs.ReasonHiddenSchema, "as the seller hides", "as your agent hides"},
		{f.Reason == rungs.ReasonNotInAAMP, "not this seller's choice", "not your choice"},
		{f.Reason == rungs.ReasonNotInAAMP, "cannot carry your plan", "cannot carry our plan"},
	} {
		if phrase.applies {
			text = strings.Replace(text, phrase.buyer, phrase.seller, 1)
		}
	}
	return text
}

func (v view) emailExample(f rungs.Finding) string {
	switch {
	case f.Reason == rungs.ReasonOlderRelease,
		v.Protocol == observe.AAMP && f.Rule().Kind == rungs.Gate,
		v.Protocol == observe.A2A && slices.Contains(rungs.ToolFieldNames, f.ID):
		return "" // publishing the field is not the remedy
	}
	return emailExamples[f.ID]
}

// sellerAsks returns the findings that the seller can put right, one for each request.
func (v view) sellerAsks() (asks []rungs.Finding) {
	for _, f := range v.Checks {
		if f.ID == "cancellation_policy" && len(v.Groups) > 0 {
			f = v.publishedCancellation()
		}
		wanted := f.Rule().Kind == rungs.Gate && f.ID != "aggregation_window" || f.ID == "read_only_hint" && f.Outcome == rungs.Unmet
		waits := v.Status != rungs.Scored && f.Outcome == rungs.Unknown
		if wanted && !waits && v.sawAnything() && f.Ask != "" && !slices.ContainsFunc(asks, func(other rungs.Finding) bool { return other.Ask == f.Ask }) {
			asks = append(asks, f)
		}
	}
	return asks
}

// publishedCancellation is the cancellation finding without any fee that fails only
// against the buyer's budget.
func (v view) publishedCancellation() (worst rungs.Finding) {
	count := 0
	for _, group := range v.Groups {
		if group.Policy == nil || group.Policy.WholeBudget() {
			if count += group.Count; worst.ID == "" {
				worst = rungs.FindingIn(group.Checks, "cancellation_policy")
			}
		}
	}
	if count > 0 {
		worst.Detail += fmt.Sprintf(" We found no price below the whole budget on %d of %s.", count, rungs.Count(len(v.Products), "product"))
	}
	return worst
}

// sellerQuestions returns the open questions, but for the one about the buyer's own governance agent.
func (v view) sellerQuestions() []rungs.Question {
	const aboutGovernance = 7
	return slices.DeleteFunc(slices.Clone(v.Questions), func(q rungs.Question) bool {
		return q.Status != rungs.Open || q.Number == aboutGovernance && v.Protocol != observe.AAMP
	})
}

func writeNotes(w io.Writer, cards ...*rungs.Scorecard) error {
	return buffered(w, func(out io.Writer) error {
		for i, card := range cards {
			if i > 0 {
				fmt.Fprintf(out, "\n%s\n\n", strings.Repeat("=", emailWidth))
			}
			writeNote(out, card)
		}
		return nil
	})
}
