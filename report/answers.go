package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// AnswersFile returns an answers file as YAML, with comments that say what the
// scorecard leaves open and how to fill each part in.
func AnswersFile(file *answers.File, card *rungs.Scorecard, options Options) string {
	comment := func(format string, values ...any) []string {
		return terminal.Wrap(Clean(options.say(format, values...)), commentWidth)
	}
	guide := answers.Guide{Questions: map[string][]string{}}
	guide.Top = slices.Concat(
		comment("Answers from %s. %s", cmp.Or(card.Name, card.Target), card.Verdict),
		comment("Fill in what the seller puts in writing, and score the seller again with %s. "+
			"A term counts only with its source (an email, a contract) and its date (2027-01-31). "+
			"What is blank or vague earns nothing, and nothing here improves on what the seller publishes.",
			wording.Answers),
	)
	guide.Sections = map[answers.Section][]string{
		answers.Questions: comment("The eight questions, in words. " +
			"Questions 4 and 5 count only as the terms further down."),
		answers.ToolFields: comment("Fields that could not be seen. Does the seller honour them?"),
		answers.Actions: comment("The changes allowed on a live buy, for products that publish none. "+
			"Add an entry for any other action, such as extend_flight. Modes: %s.", joinNames(terms.KnownModes())),
		answers.Tolerances: comment("Question 4: the limits of each conditional_self_serve change, as numbers. " +
			"One limit is enough."),
		answers.Cancellation: comment("Question 5: cancellation terms. Fees: %s.", joinNames(terms.FeeTypes())),
		answers.OwnPlan: comment("Your own plan, not the seller's. " +
			"It appears in your scorecard. Its figures stay out of an exhibit."),
	}
	for _, question := range card.Questions {
		guide.Questions[strconv.Itoa(question.Number)] = slices.Concat(
			comment("%d. [%s] %s", question.Number, questionLabel(question), question.Text),
			comment("Seen: %s", question.Seen),
			comment("Good: %s", question.Good),
		)
	}
	return answers.Write(file, guide)
}

// commentWidth leaves room in 80 columns for a comment's indent and its mark.
const commentWidth = 76

func joinNames[T ~string](values []T) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return strings.Join(names, ", ")
}
