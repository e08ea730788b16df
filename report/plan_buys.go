package report

import (
	"slices"

	"github.com/shopspring/decimal"

	"rungcheck/report/internal/page"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
	"rungcheck/table"
	"rungcheck/wording"
)

// liveBuys returns a line's buys, of which it has none if they were not read.
func liveBuys(line *plan.Line) []*live.Buy {
	if line.Live == nil {
		return nil
	}
	return line.Live.Buys
}

func hasMismatch(line *plan.Line) bool {
	return slices.ContainsFunc(liveBuys(line), func(buy *live.Buy) bool { return len(buy.Mismatches) > 0 })
}

// buysOfLine describes each of a line's buys, and says if some may be missing.
func (v planView) buysOfLine(line *plan.Line) page.Pair {
	const mostShown = 5
	if line.Live == nil {
		return page.Pair{}
	}
	pair := page.Pair{Label: "Live buys", Text: v.word(line.Live.Notes...)}
	buys := line.Live.Buys
	if problem := line.Live.Problem; problem != nil {
		pair.Text = v.word(problem.Detail, problem.Next)
	} else if len(buys) == 0 && pair.Text == "" {
		pair.Text = "None."
	}
	shown := view{whole: v.whole()}.shownOf(len(buys), mostShown)
	for _, buy := range buys[:shown] {
		said := []wording.Message{wording.Say("%s is %s, on rung %s, with a budget of %s. Leaving today: %s.",
			buy.ID, statusOfBuy(buy), rungOfBuy(buy), budgetOfBuy(buy), buy.InWords(buy.Currency))}
		for _, mismatch := range buy.Mismatches {
			said = append(said, mismatch.Text)
		}
		pair.Bullets = append(pair.Bullets, v.word(said...))
	}
	pair.Bullets = append(pair.Bullets, view{Options: v.Options}.seeMore(len(buys)-shown, "buy")...)
	return pair
}

// addBuys adds a line's buys to its row, if those of any line were read.
func (v planView) addBuys(row *sheetRow, line *plan.Line) {
	if !v.readsBuys {
		return
	}
	count := table.Cell{}
	if line.Live != nil && line.Live.Problem == nil {
		count = table.Number(decimal.NewFromInt(int64(len(line.Live.Buys))))
	}
	row.add("live_buys", count)
	pair := v.buysOfLine(line)
	if pair.Text == "" {
		row.text("live_buys_found", pair.Bullets...)
	} else {
		row.text("live_buys_found", append([]string{pair.Text}, pair.Bullets...)...)
	}
}
