package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs/request"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// CheckFormats names the formats that the answer to a request can be written in.
func CheckFormats() []string {
	return []string{tableFormat, jsonFormat, markdownFormat, htmlFormat, pdfFormat}
}

// WriteCheck renders the answer to one request. Nothing in it is ever cut short, since a person approves from it.
func (f Format) WriteCheck(w io.Writer, decision *request.Decision, options Options) error {
	options = f.adapt(options)
	if f.Name == jsonFormat {
		return writeJSON(w, decision, options)
	}
	return f.writePage(w, checkView{Options: options, Decision: decision}.page(), options)
}

type checkView struct {
	Options
	*request.Decision
}

func (v checkView) page() *page.Page {
	return &page.Page{
		Kind:     "One request",
		Title:    cmp.Or(v.Name, v.Target),
		Headline: v.headline(),
		Answer:   page.Stated(v.why(), v.subject()),
		Sections: page.Filled(v.changes(), v.actions(), v.about()),
		Date:     v.ObservedAt,
	}
}

func (v checkView) headline() string {
	switch v.Answer {
	case request.Send:
		return "Send: your agent may send this by itself."
	case request.Refuse:
		return "Refuse: the seller would not accept this."
	}
	return "Ask: a person must approve this before it is sent."
}

func toneOfAnswer(answer request.Answer) page.Tone {
	switch answer {
	case request.Send:
		return page.Good
	case request.Refuse:
		return page.Bad
	}
	return page.Unsure
}

func (v checkView) why() page.Pair {
	pair := page.Pair{Label: "Why"}
	if len(v.Reasons) == 1 {
		pair.Text = v.word(v.Reasons[0].Text)
		return pair
	}
	for _, reason := range v.Reasons {
		pair.Bullets = append(pair.Bullets, v.word(reason.Text))
	}
	return pair
}

func (v checkView) subject() page.Pair {
	text := v.Tool
	if v.BuyID != "" {
		text += " on the buy " + v.BuyID
	}
	if v.Rung != 0 {
		text += v.say(" (rung %d; it needs %d)", v.Rung, v.RungNeeded)
	}
	return page.Pair{Label: "Request", Text: text}
}

func (v checkView) changes() page.Section {
	grid := &page.Grid{Head: []string{"Package", "Field", "Before", "After"}, Flexible: []int{3}}
	wholeBuy := "" // so that the column goes if no change is to a package
	if slices.ContainsFunc(v.Changes, func(c request.Change) bool { return c.Package != "" }) {
		wholeBuy = "whole buy"
	}
	for _, change := range v.Changes {
		before := "-"
		if change.Before != nil {
			before = v.value(*change.Before, change)
		}
		part := cmp.Or(change.Package, wholeBuy)
		grid.Add(page.Cells(part, change.Field, before, v.value(change.After, change))...)
	}
	if !grid.HasRows() {
		return page.Section{}
	}
	grid.DropEmptyColumns()
	section := page.Section{ID: "changes", Title: "Before and after", Grid: grid}
	if v.BuyID != "" && slices.ContainsFunc(v.Changes, func(c request.Change) bool { return c.Before == nil }) {
		section.Notes = []string{"A dash is a value that the buy does not have, or that rungcheck does not read."}
	}
	return section
}

func (v checkView) value(text string, change request.Change) string {
	if amount, isNumber := terms.ParseNumber(text); isNumber && change.IsAmount {
		return terms.Money{Amount: amount, Currency: v.Currency}.Exact()
	}
	return text
}

func (v checkView) actions() page.Section {
	section := page.Section{ID: "actions", Title: "What it does"}
	for _, action := range v.Actions {
		// What stands against the whole request stands against each of its actions too.
		item := page.Item{Title: wording.Capitalise(action.Meaning()), Text: v.size(action.Size)}
		if v.Answer == request.Send || action.Answer != request.Send {
			item.Label = string(action.Answer)
			item.Tone = toneOfAnswer(action.Answer)
		}
		item.Details = page.Stated(page.Pair{Label: "The buy allows it", Text: action.Mode.InWords()})
		for _, limit := range action.Limits {
			pair := page.Pair{Label: "Limit", Text: v.sentence("%s", limit.Text)}
			if limit.Name == action.DecidedBy.Name && limit.Within {
				pair.Label = "Nearest limit"
			} else if !limit.Within {
				pair.Tone = page.Bad
			}
			item.Details = append(item.Details, pair)
		}
		section.Items = append(section.Items, item)
	}
	for _, note := range v.Notes {
		section.Notes = append(section.Notes, v.word(note))
	}
	return section
}

func (v checkView) size(size request.Size) string {
	var parts []string
	if size.Amount != nil {
		parts = append(parts, terms.Money{Amount: *size.Amount, Currency: v.Currency}.Exact())
	}
	if size.Percent != nil {
		parts = append(parts, terms.Percent(*size.Percent).String())
	}
	if !size.Period.IsZero() {
		parts = append(parts, size.Period.String())
	}
	if size.Packages > 0 {
		parts = append(parts, wording.Count(size.Packages, "package"))
	}
	return strings.Join(parts, ", ")
}

func (v checkView) about() page.Section {
	section := page.Section{ID: "about", Title: "About this check"}
	section.Notes = []string{"rungcheck has not sent the request."}
	section.Pairs = []page.Pair{{Label: "Seller", Text: v.Target, Literal: true}}
	if !v.ObservedAt.IsZero() {
		section.Pairs = append(section.Pairs, page.Pair{Label: "Read", Text: Minute(v.ObservedAt)})
	}
	return section
}
