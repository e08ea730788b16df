package rungs

import (
	"testing"

	"rungcheck/fixtures"
)

func TestOnlyFactsThatAnswerAllOfAQuestionCloseIt(t *testing.T) {
	digest := func() *fixtures.Tool { return fixtures.NewTool("accept_proposal", false, digestArgument) }
	beforeStart := with(selfServe("cancel"), "allowed_statuses", []string{"pending_start"})
	reply := func(number string) string { return "questions: [{number: " + number + ", answer: No, " + signed + "}]" }
	for name, test := range map[string]struct {
		trial  trial
		number int
		want   QuestionStatus
	}{
		"a digest on the only way to buy": {without("create_media_buy").alsoListing(digest()), 2, Settled},
		"a digest on one way of two":      {without().alsoListing(digest()), 2, Open},
		"words that say no":               {without().withAnswers(reply("3")), 3, Recorded},
		"published limits":                {theAction(raiseBy(10)), 4, Settled},
		"no limits":                       {theAction(conditional("increase_budget")), 4, Open},
		"written limits": {theAction(conditional("increase_budget")).withAnswers(writtenRaise), 4,
			Answered},
		"words are no limits": {theAction(conditional("increase_budget")).withAnswers(reply("4")), 4,
			Recorded},
		"limits in breach":             {theAction(raiseBy(2)).withAnswers(writtenRaise), 4, Open},
		"a published policy":           {without(), 5, Settled},
		"cancel only before the start": {listing(selfServe("pause"), beforeStart), 5, Open},
		"a written policy": {without("allowed_actions",
			"cancellation_policy").withAnswers(writtenQuarter), 5, Answered},
		"a written cancel":         {listing(selfServe("pause")).withAnswers(writtenCancel), 5, Answered},
		"a window without its key": {without().governedBy(fixtures.Governor(30)), 7, Open},
	} {
		if got := test.trial.score(t).Questions[test.number-1]; got.Status != test.want {
			t.Errorf("%s: question %d is %s: %s", name, got.Number, got.Status, got.Seen)
		}
	}
}

func TestWhomEachQuestionIsFor(t *testing.T) {
	want := []Party{TheSeller, OwnSupplier, OwnSupplier, TheSeller, TheSeller, OwnSupplier, OwnSupplier, TheSeller}
	questions := without().score(t).Questions
	if len(questions) != len(want) {
		t.Fatalf("there are %d questions", len(questions))
	}
	for i, question := range questions {
		if question.Whom != want[i] || question.Deciding != (question.Number == 4) {
			t.Errorf("question %d is for %s, and deciding is %t", question.Number, question.Whom, question.Deciding)
		}
	}
}
