package rungs

import (
	"fmt"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
)

// Question is one of the eight for the vendor call.
type Question struct {
	Number   int            `json:"number"`
	Rungs    []Rung         `json:"rungs"`
	Text     string         `json:"text"`
	Seen     string         `json:"seen"` // what the probe already saw
	Status   QuestionStatus `json:"status"`
	Deciding bool           `json:"deciding"`
	Good     string         `json:"good_answer"`
	Answer   *Answer        `json:"answer,omitzero"`
}

// QuestionStatus says whether a question still needs asking.
type QuestionStatus string

// A question is settled by the wire, answered by the seller in writing, or open.
const (
	Settled  QuestionStatus = "settled"
	Answered QuestionStatus = "answered"
	Open     QuestionStatus = "open"
)

// Answer is what the buyer wrote down from the call.
type Answer struct {
	Text   string `json:"text"`
	Source string `json:"source"`
	Date   string `json:"date"`
}

type questionRule struct {
	rungs          []Rung
	text, good     string
	aamp, aampGood string // the wording for an AAMP seller, where it differs
	seen           func(*facts, *Scorecard) (seen string, settled bool)
	gate           *Rule // the gate that written terms can settle
}

const (
	questionCount    = 8
	decidingQuestion = 4
)

var questionRules = [questionCount]questionRule{
	{
		rungs: []Rung{1, 2, 3, 4, 5},
		text:  "On which rung does your default set-up sit, and which field puts it there?",
		good:  "A rung, and the name of the field that sets it.",
		aamp:  "With your default settings, what can our agent book with no person involved, and which setting decides that?",
		seen: func(_ *facts, card *Scorecard) (string, bool) {
			switch {
			case card.Status != Scored:
				return "No rung could be verified.", false
			case card.Ceiling == Top:
				return "Rung 5, with every gate met.", true
			}
			held := make([]string, len(card.CappedBy))
			for i, id := range card.CappedBy {
				held[i] = "the " + strings.ToLower(FindRule(id).Title)
			}
			return fmt.Sprintf("Rung %d. The next needs %s.", card.Ceiling, list(held, 3)), false
		},
	},
	{
		rungs: []Rung{2},
		text:  "Before a write that changes spend, what does a person approve: a summary, or the exact payload?",
		good:  "The exact payload, and a refusal if it changes afterwards.",
		aamp:  "Before a deal is booked, does a person approve the exact quote, and can booking skip the quote?",
		seen: func(f *facts, card *Scorecard) (string, bool) {
			if digest := f.toolField("", 0, adcp.CommittingTools, "proposal_terms_digest"); digest.Outcome == Met {
				return "accept_proposal ties approval to exact terms (proposal_terms_digest).", true
			}
			return card.Check(pausedGate.ID).Detail, false
		},
	},
	{
		rungs:    []Rung{2},
		text:     "Does that approval leave a record that the other side can check?",
		good:     "An audit_log_pointer with each buy, and access to get_plan_audit_logs.",
		aampGood: "A record of who approved which quote, that both sides can fetch.",
		seen: func(f *facts, _ *Scorecard) (string, bool) {
			switch {
			case f.Protocol == observe.AAMP:
				return "Nothing on a quote or a deal records it.", false
			case f.Governor != nil && f.Governor.Tools.Has("get_plan_audit_logs"):
				return "Your governance agent keeps a log (get_plan_audit_logs); no field says that a person approved.", false
			}
			return "No AdCP field says that a person approved.", false
		},
	},
	{
		rungs:    []Rung{3},
		text:     "Which changes go through without approval (conditional_self_serve), and up to what limits, as numbers, in writing?",
		good:     "A number for each change, such as \"budget up or down by 10%\", in a dated document.",
		aamp:     "Which change requests are approved automatically, and up to what limits, as numbers, in writing?",
		aampGood: "A number for each kind of change, such as \"dates by up to 3 days\", in a dated document.",
		gate:     &tolerancesGate,
		seen: func(f *facts, card *Scorecard) (string, bool) {
			if f.Protocol == observe.AAMP && f.Storefront.ChangeRequest.Listed {
				return "It takes change requests, and AAMP has no place for their limits.", false
			}
			for _, rule := range []*Rule{&allowedActionsGate, &tolerancesGate} {
				if result := card.Check(rule.ID); !result.Outcome.Passes() {
					return result.Detail, false
				}
			}
			return card.Check(tolerancesGate.ID).Detail, true
		},
	},
	{
		rungs: []Rung{4},
		text:  "On the inventory that we would buy, what notice does cancelling need, and what is the fee without it?",
		good:  "Days of notice, and a fee as a rate or an amount. full_commitment means the whole budget.",
		gate:  &cancellationGate,
		seen: func(_ *facts, card *Scorecard) (string, bool) {
			result := card.Check(cancellationGate.ID)
			settled := len(card.Groups) > 0 && !slices.ContainsFunc(card.Groups, func(g *Group) bool { return g.Policy == nil })
			if result.Outcome == Met && len(card.Groups) > 1 {
				return "Every product has a price. At worst: " + card.WorstTerm() + ".", settled
			}
			return result.Detail, settled
		},
	},
	{
		rungs:    []Rung{5},
		text:     "What is the default reallocation_threshold, and what happens to it if the plan's total is cut mid-flight?",
		good:     "An amount well below the total, and who resets it after a cut.",
		aamp:     "Is there any cap on your side on what our agent can book or move, and what happens to it if the budget is cut?",
		aampGood: "An amount, and who is told when it is reached.",
		seen: func(f *facts, card *Scorecard) (string, bool) {
			if f.Protocol == observe.AAMP {
				return "AAMP has no spending cap; only your own agent can hold one.", false
			}
			return "It is set in your plan, out of a probe's sight. " + card.Check(planGate.ID).Detail, false
		},
	},
	{
		rungs:    []Rung{3, 5},
		text:     "Over how many days does the governance agent add up spend (aggregation_window_days), and for which buyer agent, seller agent and account?",
		good:     "A number of days, and a key that a second agent or account cannot slip past.",
		aamp:     "Does anything on your side add up our spend across deals, over how many days, and for which buyer identity?",
		aampGood: "A number of days and the identity counted, or a plain no.",
		seen: func(_ *facts, card *Scorecard) (string, bool) {
			result := card.Check(aggregationGate.ID)
			return result.Detail, result.Outcome == Met
		},
	},
	{
		rungs:    []Rung{1, 2, 3, 4, 5},
		text:     "Which AdCP release do you run, and what happens to our plan's configuration when you upgrade?",
		good:     "A release such as 3.1, notice before upgrades, and who migrates the plan.",
		aamp:     "Which release of the AAMP seller agent do you run, and what happens to our quotes and deals when you upgrade?",
		aampGood: "A release number, what was changed from it, and notice before upgrades.",
		seen: func(f *facts, card *Scorecard) (string, bool) {
			switch release := card.Release; {
			case f.Protocol == observe.AAMP && f.Version != "":
				return "Its card says " + f.Version + ".", false
			case f.Protocol == observe.AAMP:
				return "No release is named.", false
			case release.Served != "" && len(release.Advertised) == 0:
				return "It answered in " + string(release.Served) + ", and advertises no list of releases.", false
			case release.Source == "inferred":
				return "Its tools are those of AdCP 2.5, which is past its end of life.", false
			}
			result := card.Check(releaseSafeguard.ID)
			return strings.TrimSpace(result.Detail + " " + result.Note), false
		},
	},
}

func (f *facts) questions(card *Scorecard, answers *written) []Question {
	questions := make([]Question, len(questionRules))
	for i, rule := range questionRules {
		q := Question{Number: i + 1, Rungs: rule.rungs, Text: rule.text, Good: rule.good, Status: Open, Deciding: i+1 == decidingQuestion}
		if f.Protocol == observe.AAMP && rule.aamp != "" {
			q.Text = rule.aamp
		}
		if f.Protocol == observe.AAMP && rule.aampGood != "" {
			q.Good = rule.aampGood
		}
		var settled bool
		q.Seen, settled = rule.seen(f, card)
		if answers != nil {
			q.Answer = answers.replies[i]
		}
		switch {
		case settled:
			q.Status = Settled
		case answers != nil && rule.gate != nil:
			// Prose does not answer these two: the terms must be there.
			if card.Documents.covers(card, rule.gate) {
				q.Status = Answered
			}
		case q.Answer != nil && q.Answer.Source != "" && q.Answer.Date != "" && !isVague(q.Answer.Text):
			q.Status = Answered
		}
		questions[i] = q
	}
	return questions
}
