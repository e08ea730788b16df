package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"rungcheck/report/internal/terminal"
	"rungcheck/rungs"
	"rungcheck/wording"
)

const noteWidth = 72

// note is the email to a seller. It gives no verdict and no cost, since the buyer's budget
// moves those. Every line that holds the seller's text is indented, so that none can pass
// for a header.
type note struct {
	out      io.Writer
	card     *rungs.Scorecard
	requests []rungs.Request
}

func writeNotes(w io.Writer, cards ...*rungs.Scorecard) error {
	return buffered(w, func(out io.Writer) error {
		for i, card := range cards {
			if i > 0 {
				fmt.Fprintf(out, "\n%s\n\n", strings.Repeat("=", noteWidth))
			}
			note{out: out, card: card, requests: card.RequestsToSeller()}.write()
		}
		return nil
	})
}

func (n note) write() {
	fmt.Fprintln(n.out, "Subject: Questions about your sales agent")
	n.paragraph("Hello,")
	n.paragraph("We are deciding how much our buying agent may do with you unaided. On %s we looked at what "+
		"your agent publishes at this address. Nothing was bought or changed.", Minute(n.card.ObservedAt))
	fmt.Fprintf(n.out, "\n    %s\n", Clean(cmp.Or(n.card.Endpoint, n.card.Target)))
	if obstacle := obstacleFor(n.card.Status); obstacle != "" {
		n.paragraph("%s", obstacle)
	}
	n.writeBreaches()
	n.writeRequests()
	n.writeRungs()
	n.writeQuestions()
	n.paragraph("TO CHECK FOR YOURSELF")
	n.paragraph(`We used rungcheck, an open-source tool that only reads. Give the address above to its "probe" ` +
		"command to see what we saw, and to see each change take effect. Its guide for sellers " +
		"(docs/sellers.md) shows how to make that a test in your CI.")
	n.paragraph("Thank you.")
}

func (n note) paragraph(format string, values ...any) {
	fmt.Fprintln(n.out)
	n.lines("", format, values...)
}

// lines words a message for the seller, and wraps it behind a prefix.
func (n note) lines(prefix, format string, values ...any) {
	text := Clean(rungs.ForSeller(wording.Say(format, values...)))
	for _, line := range terminal.Wrap(text, noteWidth-len(prefix)) {
		fmt.Fprintln(n.out, prefix+line)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

// obstacleFor says why there was no catalogue, without the advice that is meant for the buyer.
func obstacleFor(status rungs.Status) string {
	switch status {
	case rungs.AuthRequired:
		return "It asked for credentials or an account. Could you give us read-only access to the product catalogue?"
	case rungs.NoProducts:
		return "It did not return the products that we were looking for. How should we ask for your catalogue?"
	case rungs.NotASeller:
		return "It answered, but has no product catalogue. What is the address of your sales agent?"
	case rungs.Blocked:
		return "Our request did not get through. Is that the right public address, " +
			`and could you allow the user agent "rungcheck"?`
	case rungs.Unreachable:
		return "We could not reach it. Is that the right address, and is it running?"
	case rungs.ProtocolError:
		return "We could not read its answer as AdCP or AAMP. Is that the right address? We can send you the exchange."
	}
	return ""
}

func (n note) writeBreaches() {
	if len(n.card.Breaches) == 0 {
		return
	}
	n.paragraph("WHAT DIFFERS FROM YOUR WRITTEN TERMS")
	n.paragraph("Please restore what was agreed, or explain the change in writing.")
	for _, breach := range n.card.Breaches {
		fmt.Fprintln(n.out)
		n.lines("  * ", "%s", breach.Text)
	}
}

// requestLetter names a request. Numbers are for the questions.
func requestLetter(position int) string { return string(rune('A' + position)) }

func (n note) writeRequests() {
	if len(n.requests) == 0 {
		return
	}
	n.paragraph("WHAT WE ARE ASKING FOR")
	if slices.ContainsFunc(n.requests, func(request rungs.Request) bool { return request.Example != "" }) {
		n.paragraph("The examples show the shape only; the values are yours to set.")
	}
	for i, request := range n.requests {
		fmt.Fprintln(n.out)
		n.lines("  "+requestLetter(i)+". ", "%s", request.Ask)
		n.lines("     We saw: ", "%s", request.Saw)
		if request.Example != "" {
			const indent = "\n       "
			fmt.Fprintln(n.out, indent+strings.ReplaceAll(request.Example, "\n", indent))
		}
	}
}

// writeRungs gives the ladder, which question 1 also speaks of, with the requests that each rung needs.
func (n note) writeRungs() {
	n.paragraph("WHAT EACH RUNG LETS OUR AGENT DO")
	fmt.Fprintln(n.out)
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		parts := []wording.Message{wording.Sentence(wording.Say("it may %s", rung.May()))}
		if rung == proposeRung {
			parts = append(parts, wording.Verbatim("We take a buy on hold to be binding, on your cancellation terms."))
		}
		if letters := n.lettersFor(rung); len(letters) > 0 {
			parts = append(parts, wording.Say("This needs %s.", wording.List(letters, len(letters))))
		}
		n.lines(fmt.Sprintf("  Rung %d: ", rung), "%s", wording.Join(" ", parts...))
	}
}

func (n note) lettersFor(rung rungs.Rung) (letters []string) {
	neededByRung := func(gate string) bool { return rungs.FindRule(gate).NeededFor(rung) }
	for i, request := range n.requests {
		if slices.ContainsFunc(request.Gates, neededByRung) {
			letters = append(letters, requestLetter(i))
		}
	}
	return letters
}

func (n note) writeQuestions() {
	questions := slices.DeleteFunc(slices.Clone(n.card.Questions), func(question rungs.Question) bool {
		return question.Whom != rungs.TheSeller || question.Status.Closed()
	})
	if len(questions) == 0 {
		return
	}
	n.paragraph("QUESTIONS")
	n.paragraph("Please answer in writing. The numbers are those of our checklist.")
	for _, question := range questions {
		text := question.Text
		if question.Deciding {
			text = wording.Say("%s This one matters most to us.", text)
		}
		fmt.Fprintln(n.out)
		n.lines(fmt.Sprintf("  %d. ", question.Number), "%s", text)
		n.lines("     What would help: ", "%s", question.Good)
	}
}
