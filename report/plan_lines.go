package report

import (
	"fmt"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

const eachLineTitle = "Each line"

func budgetOf(line *plan.Line) terms.Money {
	return terms.Money{Amount: line.Budget.Decimal, Currency: line.Currency}
}

func worseLabel(line *plan.Line) (string, page.Tone) {
	if line.Worse()[0].Kind == diff.Worse {
		return "Worse", page.Bad
	}
	return "Less was seen", page.Unsure
}

// lineNote says in a few words what matters most about a line.
func lineNote(line *plan.Line) page.Cell {
	switch {
	case len(line.Breaches()) > 0:
		return page.Cell{Text: strings.ToLower(breachLabel), Tone: page.Bad}
	case hasMismatch(line):
		return page.Cell{Text: "a buy is stricter", Tone: page.Bad}
	case line.Doubt() != "":
		return page.Cell{Text: doubtInWords(line), Tone: page.Unsure}
	case len(line.Worse()) > 0:
		label, tone := worseLabel(line)
		return page.Cell{Text: strings.ToLower(label), Tone: tone}
	case len(dangersOf(line.Card)) > 0:
		return page.Cell{Text: "danger", Tone: page.Bad}
	case line.Ended():
		return page.Cell{Text: "ended"}
	case line.Elapsed() > 0:
		return page.Cell{Text: "under way"}
	case restsOnWriting(line):
		return page.Cell{Text: "in writing"}
	}
	return page.Cell{}
}

func doubtInWords(line *plan.Line) string {
	switch {
	case line.Status() == plan.NotChecked:
		return "not checked"
	case line.Status() == plan.Unusable, line.Doubt() == plan.BadInput:
		return "needs correcting"
	case line.Doubt() == plan.NotScored:
		return statusInWords(line.Status())
	case line.Doubt() == plan.Outdated:
		return "check failed"
	case line.Doubt() == plan.MissingProducts:
		return "product missing"
	case line.Doubt() == plan.Partial:
		return "part seen"
	}
	return string(line.Doubt())
}

func (v planView) eachLine() page.Section {
	section := page.Section{ID: "each", Title: eachLineTitle}
	for i, line := range v.ranked {
		section.Items = append(section.Items, page.Item{
			Number:  i + 1,
			Title:   v.labels[line],
			Text:    v.verdict(line),
			Details: v.details(line),
		})
	}
	return section
}

func (v planView) verdict(line *plan.Line) string {
	switch {
	case isHeld(line):
		return v.sentence("held at rung 1 (%s), because %s", line.Rung().Name(), whyHeld(line)) +
			" Going only by the terms that were seen: " + line.Card.Verdict
	// A verdict leads with the other doubts itself.
	case line.Doubt() == plan.Sample, line.Doubt() == plan.Partial, line.Doubt() == plan.Outdated:
		return v.sentence("%s", line.Doubt().Reason()) + " " + line.Card.Verdict
	case restsOnWriting(line):
		return v.sentence("rung %d (%s), on the strength of written answers", line.Rung(), line.Rung().Name()) +
			" Without them: " + line.Card.Verdict
	case line.Card != nil:
		return line.Card.Verdict
	case line.Problem.IsZero():
		return "Not scored: the seller has not been checked yet."
	}
	return v.sentence("not scored: %s", line.Problem)
}

// whyHeld is a clause that follows "because".
func whyHeld(line *plan.Line) wording.Message {
	switch {
	case len(line.Breaches()) > 0:
		return wording.Say("the seller has broken a promise")
	case line.Doubt() != "":
		return line.Doubt().Reason()
	}
	return wording.Clause(line.Autonomy().Hold)
}

func (v planView) details(line *plan.Line) []page.Pair {
	pairs := []page.Pair{{Label: "The buy", Text: v.buyInWords(line)}}
	if line.Card == nil {
		return page.Stated(append(pairs, v.lineCost(line))...)
	}
	// The scorecard is shown with what the line allows, which under a doubt is less than its terms do.
	card := *line.Card
	card.Autonomy = line.Autonomy()
	seller := contender{view: newView(&card, v.format, v.Options)}
	pairs = append(pairs, seller.alertPairs()...)
	pairs = append(pairs, page.Pair{Label: unsettledLabel, Bullets: v.breachTexts(line.Unsettled)}, v.changes(line))
	if !line.Problem.IsZero() {
		pairs = append(pairs, page.Pair{Label: "To correct", Text: v.sentence("%s", line.Problem), Tone: page.Unsure})
	}
	if card.Status == rungs.Scored {
		mayDo := page.Pair{Label: "Your agent may", Text: v.word(inOneSentence(card.Autonomy.Alone))}
		pairs = append(pairs, seller.documented(), mayDo, seller.needsPerson())
	}
	pairs = append(pairs, v.lineCost(line), v.buysOfLine(line), v.toSettle(line), v.stillToAsk(line, seller.view))
	if v.whole() {
		pairs = append(pairs, seller.provenance()[:2]...)
	}
	return page.Stated(append(pairs, page.Pair{Label: "Its files", Text: line.Seller.Folder, Literal: true})...)
}

func (v planView) buyInWords(line *plan.Line) string {
	var parts []string
	if line.Budget.Valid {
		parts = append(parts, budgetOf(line).String())
	}
	if len(line.Products) > 0 {
		parts = append(parts, "on "+v.products(line.Products))
	} else if line.Seller != nil {
		parts = append(parts, "on any product")
	}
	if !line.Start.IsZero() {
		parts = append(parts, fmt.Sprintf("from %s to %s",
			terms.DayOf(line.Start).InWords(), terms.DayOf(line.End).InWords()))
	} else if line.FlightDays > 0 {
		parts = append(parts, "over "+wording.Count(line.FlightDays, "day"))
	}
	if len(parts) == 0 {
		return fmt.Sprintf("Line %d.", line.Number)
	}
	return fmt.Sprintf("Line %d: %s.", line.Number, strings.Join(parts, " "))
}

func (v planView) changes(line *plan.Line) page.Pair {
	changes := line.Worse()
	if len(changes) == 0 {
		return page.Pair{}
	}
	label, _ := worseLabel(line)
	pair := page.Pair{Label: label, Text: "Since " + Minute(line.Since.Old.ObservedAt) + ":"}
	shown := changes
	if !v.whole() {
		shown, _ = splitAfter(changes, briefChanges)
	}
	for _, change := range shown {
		text := DescribeChange(change)
		if len(change.Products) > 0 {
			text += " On " + v.products(change.Products) + "."
		}
		pair.Bullets = append(pair.Bullets, text)
	}
	if hidden := len(changes) - len(shown); hidden > 0 {
		more := wording.Count(hidden, "more change")
		pair.Bullets = append(pair.Bullets, v.sentence("%s with %s", more, wording.SeeMore))
	}
	return pair
}

// products lists ids: all of them, or the first few in a terminal.
func (v planView) products(ids []string) string {
	if v.whole() {
		return wording.List(ids, len(ids))
	}
	return wording.List(ids, briefNames)
}

func (v planView) lineCost(line *plan.Line) page.Pair {
	pair := page.Pair{Label: "A mistake costs"}
	risk := line.Risk()
	switch {
	case risk == nil && line.Doubt() != "":
		pair.Text = v.sentence("up to the whole budget, because %s", line.Doubt().Reason())
	case line.Doubt() != "":
		pair.Text = v.sentence("up to %s, because %s", risk.Money, line.Doubt().Reason())
	case line.Ended():
		pair.Text = "Nothing more, because the flight has ended."
	case risk != nil && line.Card.Cost.Amount == nil:
		pair.Text = "Nothing, because the budget is zero."
	default:
		return newView(line.Card, v.format, v.Options).mistake()
	}
	return pair
}

// toSettle says how to lift a doubt about the products, where the verdict does not.
func (v planView) toSettle(line *plan.Line) page.Pair {
	if line.Doubt() != plan.Sample && line.Doubt() != plan.Partial {
		return page.Pair{}
	}
	return page.Pair{Label: "Try next", Text: "Name the products that this line buys."}
}

// stillToAsk gives the next thing to ask for or, where nothing is cut, every request and open question.
func (v planView) stillToAsk(line *plan.Line, card view) page.Pair {
	if !v.whole() || line.Status() != rungs.Scored {
		return card.nextStep()
	}
	return page.Pair{Label: "Still to ask", Bullets: v.openItems(line)}
}

func (v planView) openItems(line *plan.Line) []string {
	items := []string{}
	if line.Card == nil {
		return items
	}
	if len(line.Breaches()) > 0 || line.Card.Problem != nil || len(dangersOf(line.Card)) > 0 && !line.Card.Sandbox {
		items = append(items, newView(line.Card, v.format, v.Options).nextStep().Text)
	}
	for _, request := range line.Card.Requests {
		items = append(items, v.say("For rung %d: %s", request.Rung, request.Ask))
	}
	for _, question := range line.Card.Questions {
		if question.Whom == rungs.TheSeller && !question.Status.Closed() {
			items = append(items, v.say("Question %d: %s", question.Number, question.Text))
		}
	}
	return items
}
