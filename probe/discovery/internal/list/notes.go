package list

import (
	"slices"
	"strings"

	"rungcheck/pattern"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

var (
	// moneyScale finds $000s, £'000, €k or "USD thousands", but no amount such as $250k.
	moneyScale = pattern.Lazy(`(\p{Sc}|\b(?:USD|EUR|GBP|CAD|AUD)) ?['’]?(?i:000|k|m[mn]?|thousand|million)s?\b`)
	// anyScale finds "in thousands" or (000s), which may be said of impressions too.
	anyScale = pattern.Lazy(`(?i)(^|\(|\bin )['’]?(000|thousand|million)['’]?s?\b`)
	// statedCurrency finds "Currency: GBP" or "all prices in €".
	statedCurrency = pattern.Lazy(`\b(?:(?i:currency):?|(?i:in)) ([A-Z]{0,3}\p{Sc}|[A-Z]{3})(?:$|[ .,;)])`)
)

// checkScaleInNotes refuses a plan whose title or note says that figures are in thousands or
// millions, unless the budget's heading does too. Such a note need not be about every column.
func checkScaleInNotes(rows []table.Row, plan listing.Plan, h *header) error {
	if h.money.scale > 0 {
		return nil
	}
	for _, row := range rows {
		_, skipped := slices.BinarySearch(plan.Skipped, row.Line)
		text := row.At(h.places[budgetColumn][0]).Text // a row of units under the headings
		if skipped {
			text = noteText(row)
		} else if row.Line != h.line+1 {
			continue
		}
		if moneyScale().MatchString(text) || anyScale().MatchString(text) && !namesCount(text) {
			return listing.Problem{
				Line:  row.Line,
				Cause: wording.Say("this row says that figures are in thousands or millions, and the budgets may be"),
				Next: wording.Say(`if they are, head them "Budget (000s)" or "Budget (millions)"; ` +
					`if not, take it out of this row`),
			}
		}
	}
	return nil
}

// applyCurrencyInTitles gives the one currency that the titles state to the lines that leave theirs open.
func applyCurrencyInTitles(titles []table.Row, lines []listing.PlanLine) {
	var stated []string
	for _, title := range titles {
		for _, found := range statedCurrency().FindAllStringSubmatch(noteText(title), -1) {
			// A title in capitals may say IN ALL MARKETS, which is not about the Albanian lek.
			isWord := strings.HasPrefix(found[0], "IN ") && slices.Contains([]string{"ALL", "TOP", "CUP"}, found[1])
			currency, err := typed.Currency(found[1])
			if err == nil && !isWord && !slices.Contains(stated, currency) {
				stated = append(stated, currency)
			}
		}
	}
	if len(stated) != 1 {
		return
	}
	for i := range lines {
		buy := &lines[i].Buy
		if buy.Budget.Valid && typed.CouldBe(buy.Currency, stated[0]) {
			buy.Currency = stated[0]
		}
	}
}

// noteText joins a row's cells, since a label and its value often have one each.
func noteText(row table.Row) string {
	return strings.Join(strings.Fields(strings.Join(row.Texts(), " ")), " ")
}
