package report

import (
	"cmp"
	"fmt"
	"strconv"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// requests lists what to ask for, rung by rung.
func (v view) requests() page.Section {
	section := page.Section{ID: "asks", Title: "What to ask for"}
	for rung := rungs.Rung(1); rung <= rungs.Top; rung++ {
		pair := page.Pair{Label: fmt.Sprintf("For rung %d", rung)}
		for _, request := range requestsFor(rung, v.card.Requests) {
			pair.Bullets = append(pair.Bullets, v.word(request.Ask))
		}
		section.Pairs = append(section.Pairs, page.Stated(pair)...)
	}
	return section
}

func (v view) questions() page.Section {
	section := page.Section{ID: "questions", Title: "Eight questions to ask"}
	for _, question := range v.card.Questions {
		section.Items = append(section.Items, v.question(question))
	}
	return section
}

func (v view) question(question rungs.Question) page.Item {
	item := page.Item{
		Number: question.Number,
		Label:  questionLabel(question),
		Tone:   page.Good,
		Text:   v.word(question.Text),
	}
	add := func(label, text string) {
		item.Details = append(item.Details, page.Pair{Label: label, Text: text})
	}
	if !question.Status.Closed() {
		item.Tone = page.Unsure
	}
	if question.Whom != rungs.TheSeller {
		add("Put this to", question.Whom.InWords()+".")
	}
	if v.sawAnything() || v.detailed {
		add("Seen", v.word(question.Seen))
	}
	if answer := question.Answer; answer != nil {
		source := v.word(wording.Join(", ", wording.Verbatim(answer.Source), wording.Verbatim(answer.Date)))
		add("Answer given", fmt.Sprintf("%s (%s)", answer.Text, cmp.Or(source, "no source")))
	}
	if !question.Status.Closed() || v.detailed {
		add("A good answer", v.word(question.Good))
	}
	return item
}

func questionLabel(question rungs.Question) string {
	label := string(question.Status)
	if question.Deciding {
		label += ", DECIDING"
	}
	var numbers []string
	for _, rung := range question.Rungs {
		numbers = append(numbers, strconv.Itoa(int(rung)))
	}
	switch len(numbers) {
	case 1:
		return label + ", rung " + numbers[0]
	case 2:
		return label + ", rungs " + wording.List(numbers, len(numbers))
	}
	return label + ", all rungs"
}
