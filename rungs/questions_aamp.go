package rungs

import "rungcheck/wording"

// aampQuestion is what differs in a question for an AAMP seller. A part left out is as for AdCP.
type aampQuestion struct {
	text, good wording.Message
	seen       seenFunc
}

// aampQuestions holds those differences by the question's number.
var aampQuestions = map[int]aampQuestion{
	1: {
		text: say("With %s default settings, what can %s agent book with no person involved, "+
			"and which setting decides that?", sellers, your),
	},
	2: {text: say("Before your agent books a deal, does a person approve the exact quote, and can it skip the quote?")},
	3: {good: say("A record of who approved which quote, that both sides can fetch.")},
	4: {
		text: say("Which change requests are approved automatically, and up to what limits, as numbers, in writing?"),
		good: say(`A number for each kind of change, such as "dates by up to 3 days", in a dated document.`),
		seen: seenOfChangeRequests,
	},
	6: {
		text: say("What caps the amount that your agent can book or move, " +
			"and what happens to the cap if the budget is cut?"),
		good: say("An amount, and who is told when it is reached."),
		seen: seenOfSpendingCap,
	},
	7: {
		text: say("Does anything add up your agent's spend across deals, over how many days, " +
			"and for which buyer identity?"),
		good: say("A number of days and the identity counted, or a plain no."),
	},
	8: {
		text: say("Which AAMP release does %s run, and what does an upgrade do to %s quotes and deals?",
			theSeller, your),
		good: say("A release number, what was changed from it, and notice before upgrades."),
		seen: seenOfCardVersion,
	},
}

// over returns a question with these differences laid over it.
func (a aampQuestion) over(rule questionRule) questionRule {
	if !a.text.IsZero() {
		rule.words.text = a.text
	}
	if !a.good.IsZero() {
		rule.words.good = a.good
	}
	if a.seen != nil {
		rule.seen = a.seen
	}
	return rule
}

func seenOfChangeRequests(f *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	seen, status := seenOfTolerances(f, card)
	if f.Storefront.ChangeRequest.Listed {
		seen = sentence("it takes change requests, and AAMP has no place for their limits")
	}
	return seen, status
}

func seenOfSpendingCap(*facts, *Scorecard) (wording.Message, QuestionStatus) {
	return sentence("AAMP has no spending cap; only your own agent can hold one"), Open
}

func seenOfCardVersion(f *facts, _ *Scorecard) (wording.Message, QuestionStatus) {
	if f.Version == "" {
		return sentence("no release is named"), Open
	}
	return sentence("its card says %s", f.Version), Open
}
