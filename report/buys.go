package report

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// BuysFormats names the formats that a review of buys can be written in.
func BuysFormats() []string { return append(CheckFormats(), csvFormat) }

// WriteBuys renders a seller's live buys.
func (f Format) WriteBuys(w io.Writer, review *live.Review, options Options) error {
	options = f.adapt(options)
	switch f.Name {
	case jsonFormat:
		return writeJSON(w, review, options)
	case csvFormat:
		return writeBuysCSV(w, review)
	}
	return f.writePage(w, buysView{Options: options, review: review, whole: f.whole(options)}.page(), options)
}

// HTMLBuysFragment is HTMLFragment for a seller's live buys.
func HTMLBuysFragment(review *live.Review, options Options) template.HTML {
	return fragment(buysView{Options: options, review: review, whole: true}.page())
}

const (
	eachBuyTitle = "Each buy"
	// A terminal shows this many buys in its table, and this many in full.
	buysInTable = 40
	buysInFull  = 5
)

type buysView struct {
	Options
	review *live.Review
	whole  bool
}

func (v buysView) page() *page.Page {
	review := v.review
	breaches, mismatches := v.buyAlerts(review.Buys)
	p := &page.Page{
		Kind:     "Live buys",
		Title:    cmp.Or(review.Name, review.Target),
		Alerts:   firstAlerts(append(breaches, mismatches...), leadingBreaches, eachBuyTitle),
		Headline: v.headline(),
		Footer:   madeBy(review.ToolVersion, review.RubricVersion),
		Date:     review.ObservedAt,
	}
	if review.Problem != nil {
		p.Answer = append(p.Answer, page.Pair{Label: "Next", Text: v.word(review.Problem.Next)})
	}
	for _, note := range review.Notes {
		p.Answer = append(p.Answer, page.Pair{Label: "Note", Text: v.word(note), Tone: page.Unsure})
	}
	p.Sections = page.Filled(v.table(), v.eachBuy(), v.about())
	foldLong(p.Sections)
	return p
}

// buyAlerts lists the buys' breaches, and their mismatches.
func (o Options) buyAlerts(buys []*live.Buy) (breaches, mismatches []page.Item) {
	for _, buy := range buys {
		for _, breach := range buy.Breaches {
			text := o.say("Buy %s. %s", buy.ID, breach.Text)
			breaches = append(breaches, page.Item{Label: breachLabel, Tone: page.Bad, Text: text})
		}
		for _, mismatch := range buy.Mismatches {
			text := o.say("Buy %s. %s", buy.ID, mismatch.Text)
			mismatches = append(mismatches, page.Item{Label: labelOfMismatch(mismatch), Tone: page.Bad, Text: text})
		}
	}
	return breaches, mismatches
}

func labelOfMismatch(mismatch live.Mismatch) string {
	if mismatch.Against == terms.Accepted {
		return "Stricter than accepted"
	}
	return "Stricter than advertised"
}

func (v buysView) headline() string {
	review := v.review
	stricter := 0
	for _, buy := range review.Buys {
		if len(buy.Mismatches)+len(buy.Breaches) > 0 {
			stricter++
		}
	}
	count := wording.Count(len(review.Buys), "live buy")
	if review.Partial {
		count = "At least " + count
	}
	switch {
	case review.Problem != nil:
		return v.word(review.Problem.Detail)
	case len(review.Buys) == 0 && review.Partial:
		return "No buys came back, but there may be some."
	case len(review.Buys) == 0:
		return "You have no active, paused or pending buys with this seller."
	case stricter > 0:
		return fmt.Sprintf("%s, %d on stricter terms than the seller gave.", count, stricter)
	case review.Unchecked > 0 || review.Partial:
		return count + ". Nothing that could be seen is stricter than advertised."
	}
	return count + ", and none is stricter than advertised."
}

func (v buysView) shown(most int) []*live.Buy {
	buys := v.review.Buys
	return buys[:view{whole: v.whole}.shownOf(len(buys), most)]
}

func (v buysView) seeMore(shown []*live.Buy) []string {
	return view{Options: v.Options}.seeMore(len(v.review.Buys)-len(shown), "buy")
}

func (v buysView) table() page.Section {
	if len(v.review.Buys) == 0 {
		return page.Section{}
	}
	shown := v.shown(buysInTable)
	return page.Section{ID: "buys", Title: "Buys", Grid: buysGrid(shown), Notes: append(v.seeMore(shown), leavingNote)}
}

const leavingNote = "Leaving is what is still to pay by the cheapest way out, if the budget is spent evenly " +
	"over the flight. A buy that is behind that pace has more left, and can cost more."

func buysGrid(buys []*live.Buy) *page.Grid {
	grid := &page.Grid{Head: []string{"Buy", "Status", "Rung", "Budget", "Leaving today", "Terms"}, Flexible: []int{5}}
	for _, buy := range buys {
		row := page.Cells(buy.ID, statusOfBuy(buy), rungOfBuy(buy), budgetOfBuy(buy), buy.InWords(buy.Currency))
		grid.Add(append(row, termsOfBuy(buy))...)
	}
	return grid
}

func statusOfBuy(buy *live.Buy) string { return strings.ReplaceAll(string(buy.Status), "_", " ") }

func rungOfBuy(buy *live.Buy) string {
	if buy.Rung() == buy.Ceiling {
		return rungLabel(buy.Ceiling)
	}
	return fmt.Sprintf("%d (%d in writing)", buy.Ceiling, buy.Documented)
}

func budgetOfBuy(buy *live.Buy) string {
	if total := buy.Total(); total != nil {
		return total.String()
	}
	return "not shown"
}

func termsOfBuy(buy *live.Buy) page.Cell {
	switch {
	case len(buy.Breaches) > 0:
		return page.Cell{Text: "broken promise", Tone: page.Bad}
	case len(buy.Mismatches) > 0:
		return page.Cell{Text: "stricter", Tone: page.Bad}
	case !buy.Checked():
		return page.Cell{Text: "not all seen", Tone: page.Unsure}
	case !slices.ContainsFunc(buy.Parts, func(part live.Part) bool { return len(part.Advertised.Actions) > 0 }):
		return page.Cell{Text: "none advertised"}
	}
	return page.Cell{Text: "as advertised", Tone: page.Good}
}

func (v buysView) eachBuy() page.Section {
	shown := v.shown(buysInFull)
	section := page.Section{ID: "each-buy", Title: eachBuyTitle, Notes: v.seeMore(shown)}
	for _, buy := range shown {
		section.Items = append(section.Items, page.Item{Title: buy.ID, Text: describeBuy(buy), Details: v.details(buy)})
	}
	return section
}

func describeBuy(buy *live.Buy) string {
	products := wording.List(buy.Products, leadingBreaches)
	start, end := buy.Flight()
	if start.IsZero() || end.IsZero() {
		return products
	}
	flight := terms.DayOf(start).InWords() + " to " + terms.DayOf(end).InWords()
	if products == "" {
		return flight
	}
	return products + ", " + flight
}

func (v buysView) details(buy *live.Buy) []page.Pair {
	stricter := page.Pair{Label: "Stricter", Tone: page.Bad}
	for _, breach := range buy.Breaches {
		stricter.Bullets = append(stricter.Bullets, v.word(breach.Text))
	}
	for _, mismatch := range buy.Mismatches {
		stricter.Bullets = append(stricter.Bullets, v.word(mismatch.Text))
	}
	if len(stricter.Bullets) == 1 {
		stricter.Text = stricter.Bullets[0]
		stricter.Bullets = nil
	}
	person := v.word(inOneSentence(buy.NeedsPerson))
	if !buy.Hold.IsZero() {
		person = v.sentence("make any change, because %s", buy.Hold)
	}
	return page.Stated(
		stricter,
		page.Pair{Label: "Your agent may", Text: v.word(inOneSentence(buy.Alone))},
		page.Pair{Label: "Only a person may", Text: person},
		page.Pair{Label: "Leaving today", Text: v.leaving(buy)},
		page.Pair{Label: "Not seen", Text: v.unseen(buy)},
	)
}

func (v buysView) leaving(buy *live.Buy) string {
	cost := wording.Verbatim(buy.InWords(buy.Currency))
	if !buy.CostKnown {
		return wording.Capitalise(v.say("%s, because %s.", cost, buy.CostGap))
	}
	return v.sentence("%s (%s)", cost, buy.Policy)
}

func (v buysView) unseen(buy *live.Buy) string {
	var unlisted []string
	for _, part := range buy.Parts {
		if !part.Listed {
			unlisted = append(unlisted, cmp.Or(part.ID, "its product"))
		}
	}
	if len(unlisted) == 0 {
		return ""
	}
	return v.sentence("the catalogue did not show %s", wording.List(unlisted, leadingBreaches))
}

func (v buysView) about() page.Section {
	review := v.review
	pairs := []page.Pair{
		{Label: "Seller", Text: review.Target, Literal: true},
		{Label: "Read", Text: Minute(review.ObservedAt) + ", as " + review.SeenAs.Summary},
	}
	if v.whole {
		pairs = append(pairs, page.Pair{Label: "Evidence", Text: "SHA-256 " + review.EvidenceSHA256, Literal: true})
	}
	return page.Section{ID: "about", Title: "About this check", Pairs: pairs}
}

// writeBuysCSV writes a row for each buy. Every row says whether the list is whole.
func writeBuysCSV(w io.Writer, review *live.Review) error {
	out := newSheet(w)
	if err := out.row(buyRecord(review, &live.Buy{}).names); err != nil {
		return err
	}
	for _, buy := range review.Buys {
		if err := out.row(buyRecord(review, buy).values); err != nil {
			return err
		}
	}
	return out.flush()
}

func buyRecord(review *live.Review, buy *live.Buy) (r record) {
	var stricter, broken []wording.Message
	for _, mismatch := range buy.Mismatches {
		stricter = append(stricter, mismatch.Text)
	}
	for _, breach := range buy.Breaches {
		broken = append(broken, breach.Text)
	}
	r.add("target", review.Target)
	r.add("id", buy.ID)
	r.add("status", string(buy.Status))
	r.add("products", strings.Join(buy.Products, "; "))
	r.addRung("ceiling", buy.Ceiling)
	r.addRung("documented", buy.Documented)
	r.add("budget", plainNumber(buy.Budget))
	r.add("currency", string(buy.Currency))
	r.add("cost", plainNumber(buy.Cost))
	r.add("cost_known", strconv.FormatBool(buy.CostKnown))
	r.add("alone", actionNames(buy.Alone))
	r.add("mismatches", wording.Join(" ", stricter...).String())
	r.add("breaches", wording.Join(" ", broken...).String())
	r.add("partial", strconv.FormatBool(review.Partial))
	return r
}

func plainNumber(number *decimal.Decimal) string {
	if number == nil {
		return ""
	}
	return number.String()
}

func actionNames(permissions []rungs.Permission) string {
	names := make([]string, len(permissions))
	for i, permission := range permissions {
		names[i] = permission.Action
	}
	return strings.Join(names, "; ")
}
