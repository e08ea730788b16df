package rungs

import "rungcheck/wording"

// Question is one of the eight for the vendor call.
type Question struct {
	Number   int             `json:"number"`
	Rungs    []Rung          `json:"rungs"`
	Whom     Party           `json:"whom"`
	Text     wording.Message `json:"text"`
	Seen     wording.Message `json:"seen"` // what the probe already saw
	Status   QuestionStatus  `json:"status"`
	Deciding bool            `json:"deciding"`
	Good     wording.Message `json:"good_answer"`
	Answer   *Answer         `json:"answer,omitzero"`
}

// QuestionStatus says whether a question still needs asking.
type QuestionStatus string

// The statuses.
const (
	Settled  QuestionStatus = "settled"  // by what the seller publishes
	Answered QuestionStatus = "answered" // by terms in writing
	Recorded QuestionStatus = "recorded" // words were typed, which may say no
	Open     QuestionStatus = "open"
)

// Closed reports whether facts answer all of the question.
func (s QuestionStatus) Closed() bool { return s == Settled || s == Answered }

// Answer is what the buyer wrote down from the call.
type Answer struct {
	Text   string `json:"text"`
	Source string `json:"source"`
	Date   string `json:"date"`
}

// questionWords is a question, and what a good answer to it contains.
type questionWords struct{ text, good wording.Message }

// seenFunc says what the probe saw, and how far that answers a question.
type seenFunc func(*facts, *Scorecard) (wording.Message, QuestionStatus)

type questionRule struct {
	rungs    []Rung
	whom     Party
	deciding bool
	words    questionWords
	seen     seenFunc
}

var allRungs = []Rung{1, 2, 3, 4, 5}

var questionRules = []questionRule{
	{
		rungs: allRungs, whom: TheSeller, seen: seenOfDefaultRung,
		words: questionWords{
			say("On which rung does %s default set-up sit, and which field puts it there?", sellers),
			say("A rung, and the name of the field that sets it."),
		},
	},
	{
		rungs: []Rung{2}, whom: OwnSupplier, seen: seenOfApproval,
		words: questionWords{
			say("Before your agent changes spend, what does a person approve: a summary, or the exact request?"),
			say("The exact request, and a refusal if it changes afterwards."),
		},
	},
	{
		rungs: []Rung{2}, whom: OwnSupplier, seen: seenOfApprovalRecord,
		words: questionWords{
			say("Does that approval leave a record that the other side can check?"),
			say("An audit_log_pointer with each buy, and access to get_plan_audit_logs."),
		},
	},
	{
		rungs: []Rung{3}, whom: TheSeller, deciding: true, seen: seenOfTolerances,
		words: questionWords{
			say("Which changes go through without approval (conditional_self_serve), " +
				"and up to what limits, as numbers, in writing?"),
			say(`A number for each change, such as "budget up or down by 10%%", in a dated document.`),
		},
	},
	{
		rungs: []Rung{4}, whom: TheSeller, seen: seenOfCancelling,
		words: questionWords{
			say("On the inventory in question, what notice does cancelling a live buy need, and what is " +
				"the fee without it?"),
			say("Days of notice, and a fee as a rate or an amount. full_commitment means the whole budget."),
		},
	},
	{
		rungs: []Rung{5}, whom: OwnSupplier, seen: seenOfThreshold,
		words: questionWords{
			say("How much may your agent move without a person by default (reallocation_threshold), " +
				"and what happens to that if the plan's total is cut mid-flight?"),
			say("An amount well below the total, and who resets it after a cut."),
		},
	},
	{
		rungs: []Rung{3, 5}, whom: OwnSupplier, seen: seenOfWindow,
		words: questionWords{
			say("Over how many days does your governance agent add up spend (aggregation_window_days), " +
				"and for which buyer agent, seller agent and account?"),
			say("A number of days, and a key that a second agent or account cannot slip past."),
		},
	},
	{
		rungs: allRungs, whom: TheSeller, seen: seenOfRelease,
		words: questionWords{
			say("Which AdCP release does %s run, and what does an upgrade do to %s plan's configuration?", theSeller,
				your),
			say("A release such as 3.1, notice before upgrades, and who migrates the plan."),
		},
	},
}

func (f *facts) questions(card *Scorecard) []Question {
	questions := make([]Question, len(questionRules))
	for i, rule := range questionRules {
		if f.isAAMP() {
			rule = aampQuestions[i+1].over(rule)
		}
		q := Question{
			Number:   i + 1,
			Rungs:    rule.rungs,
			Whom:     rule.whom,
			Deciding: rule.deciding,
			Text:     rule.words.text,
			Good:     rule.words.good,
		}
		q.Seen, q.Status = rule.seen(f, card)
		q.Answer = f.replyTo(q.Number)
		if q.Answer != nil && q.Status == Open {
			q.Status = Recorded
		}
		questions[i] = q
	}
	return questions
}

func (f *facts) replyTo(number int) *Answer {
	if f.answers == nil {
		return nil
	}
	reply, given := f.answers.Replies[number]
	if !given {
		return nil
	}
	return &Answer{Text: reply.Text, Source: reply.Source, Date: string(reply.Date)}
}
