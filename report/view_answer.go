package report

import (
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

func (v view) badge() *page.Badge {
	if v.card.Ceiling == 0 {
		return &page.Badge{Caption: "Not scored"}
	}
	return &page.Badge{Label: "Rung", Figure: rungLabel(v.card.Ceiling), Caption: v.card.Ceiling.Name()}
}

// answer returns the lines that follow the verdict: what the agent may do, what a
// mistake costs, and what to do next.
func (v view) answer() []page.Pair {
	return page.Stated(v.documented(), v.mayDoAlone(), v.needsPerson(), v.mistake(), v.nextStep())
}

func (v view) documented() page.Pair {
	if v.card.Documents == nil {
		return page.Pair{}
	}
	pair := page.Pair{Label: "In writing", Text: v.card.Documents.Verdict}
	if v.card.Documented == v.card.Ceiling && len(v.card.Documents.Gained(v.card)) == 0 {
		pair.Text = "Your written answers do not change the rung."
	}
	unused := v.card.Documents.Unused()
	if len(unused) > 0 {
		pair.Text += " " + v.say("Not all of the answers were used. %s", unused[0].Text)
	}
	if len(unused) > 1 {
		pair.Text += " " + v.say("The full scorecard lists %d more.", len(unused)-1)
	}
	return pair
}

func (v view) mayDoAlone() page.Pair {
	const mostBullets = 4 // more would not fit a terminal's first screen
	alone := v.card.Autonomy.Alone
	pair := page.Pair{Label: "Your agent may"}
	if len(alone) == 1 || len(alone) > mostBullets && !v.whole {
		pair.Text = v.word(inOneSentence(alone))
		return pair
	}
	for _, permission := range alone {
		pair.Bullets = append(pair.Bullets, v.word(permission.Text))
	}
	return pair
}

func (v view) needsPerson() page.Pair {
	autonomy := v.card.Autonomy
	return page.Pair{Label: "Only a person may", Text: v.word(inOneSentence(autonomy.NeedsPerson), autonomy.Hold)}
}

func inOneSentence(permissions []rungs.Permission) wording.Message {
	clauses := make([]wording.Message, len(permissions))
	for i, permission := range permissions {
		clauses[i] = permission.Text
	}
	return wording.Sentence(wording.Join("; ", clauses...))
}

func (v view) mistake() page.Pair {
	cost := v.card.Cost
	if cost == nil {
		return page.Pair{}
	}
	figure := wording.Say("%s", cost.Figure())
	if !cost.Known {
		figure = wording.Say("up to %s, because %s", cost.Figure(), cost.WhyUnknown())
	}
	sentences := []wording.Message{wording.Sentence(figure), wording.Sentence(cost.Stopping())}
	if cost.Known || cost.Amount != nil || cost.Gap == terms.NoBudget { // otherwise it is the whole, on any flight
		sentences = append(sentences, v.card.Assumptions())
	}
	if v.card.Documented == proposeRung && v.card.Ceiling != proposeRung { // or the verdict says it
		sentences = append(sentences, wording.Verbatim("A buy on hold is binding too, on the same terms."))
	}
	return page.Pair{Label: "A mistake costs", Text: v.word(sentences...)}
}

// nextStep returns the one thing to do next.
func (v view) nextStep() page.Pair {
	if v.card.Problem != nil {
		return page.Pair{Label: "Try next", Text: v.word(v.card.Problem.Next)}
	}
	if len(v.card.Breaches) > 0 {
		return page.Pair{Label: "Ask the seller", Text: "Restore what was promised, or explain the change in writing."}
	}
	for _, finding := range v.card.Checks {
		if len(finding.Tools) > 0 { // writes that are marked read-only
			return page.Pair{Label: "Ask the seller", Text: v.word(finding.Ask)}
		}
	}
	if len(v.card.Requests) == 0 {
		return page.Pair{}
	}
	next := v.card.Requests[0]
	pair := page.Pair{Label: "Ask the seller"}
	if next.Whom != rungs.TheSeller {
		pair.Label = "On your side"
	}
	needed := len(requestsFor(next.Rung, v.card.Requests))
	if needed == 1 {
		pair.Text = v.say("%s That is all that rung %d needs.", next.Ask, next.Rung)
	} else {
		pair.Text = v.say("%s That is 1 of %d things that rung %d needs.", next.Ask, needed, next.Rung)
	}
	return pair
}

// requestsFor returns the requests that a rung is the lowest to need.
func requestsFor(rung rungs.Rung, all []rungs.Request) (requests []rungs.Request) {
	for _, request := range all {
		if request.Rung == rung {
			requests = append(requests, request)
		}
	}
	return requests
}
