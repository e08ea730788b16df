package ui

import (
	"html/template"
	"net/http"

	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// scorecardPage is a line's first page: its check, and then its scorecard or why it has none.
type scorecardPage struct {
	*line
	Answers *callPage     // nil until the seller is checked
	Exhibit *verification // of an exhibit that says what the page says, if there is one
	Access  *accessPage   // if the seller could not be checked or scored as it is
}

func (s *Server) showScorecard(w http.ResponseWriter, r *http.Request, l *line) error {
	page := scorecardPage{line: l}
	if l.Card != nil {
		page.Answers, _ = l.callPage() // the line's own problem says what is wrong
		page.Exhibit = l.matchingExhibit()
	}
	hasFailed := l.Progress.stage == failed && l.Progress.Agents == nil
	if hasFailed || l.Card != nil && l.Card.Problem != nil {
		page.Access = new(s.accessPageOf(l))
	}
	return show(w, r, "scorecard", l.frame("Scorecard", ""), page)
}

// Scorecard is the report's own page for the line.
func (l *line) Scorecard() template.HTML { return report.HTMLFragment(l.namedCard(), forThePage) }

// Undo is the scorecard's own section on the cost of a mistake, if it has one.
func (l *line) Undo() template.HTML { return report.HTMLUndoFragment(l.Card, forThePage) }

// OtherFlight warns that a scorecard with no budget prices the usual buy, and not the line's.
// It is zero where the two are the same.
func (l *line) OtherFlight(card *rungs.Scorecard) wording.Message {
	if card == nil || card.Cost == nil || card.Options.Budget != nil {
		return wording.Message{}
	}
	unnoticed := l.plan.UnnoticedDays()
	if l.Days() == rungs.DefaultFlightDays && unnoticed == rungs.DefaultUnnoticedDays {
		return wording.Message{}
	}
	return wording.Say("with no budget, the cost is a share for a flight of %d days and a mistake noticed after %d. "+
		"Yours is of %s, and noticed after %d, so a mistake may cost a larger share",
		rungs.DefaultFlightDays, rungs.DefaultUnnoticedDays, wording.Count(l.Days(), "day"), unnoticed)
}

// InWords says why the line has no rung.
func (l *line) InWords() string { return statusWords[l.Status()] }

// IsUnreadable reports whether a cell of the line has a mistake.
func (l *line) IsUnreadable() bool { return l.seller == nil }

// MistakePath leads to the form that has the line's mistake.
func (l *line) MistakePath() string {
	if listingOf(l.Stored.Cells).Problem != nil {
		return l.Path() + "/access"
	}
	return l.Path() + "/buy"
}

// Caution says why a scored line counts in full all the same. It is a clause, or zero.
func (l *line) Caution() wording.Message {
	if doubt := l.Doubt(); doubt != "" && doubt != plan.NotScored {
		return wording.Say("the whole budget counts as at risk, because %s", doubt.Reason())
	}
	return wording.Message{}
}

func showLiveBuys(w http.ResponseWriter, r *http.Request, l *line) error {
	return show(w, r, "live", l.frame("Live buys", "/live"), l)
}

// StricterBuys lists the live buys that allow less than the seller advertised or accepted.
func (l *line) StricterBuys() []*live.Buy {
	if l.Live == nil {
		return nil
	}
	return l.Live.Only(func(buy *live.Buy) bool { return len(buy.Mismatches) > 0 }).Buys
}

// LiveInWords counts the live buys, and says if there may be more. They must have been asked for.
func (l *line) LiveInWords() string {
	count := wording.Count(len(l.Live.Buys), "live buy")
	switch {
	case l.Live.Problem == nil && !l.Live.Partial:
		return count
	case len(l.Live.Buys) == 0:
		return "Its live buys could not be read"
	}
	return count + ", and perhaps more"
}

// LiveBuys is the report's own page for the buys that the last check read, or empty if it read none.
func (l *line) LiveBuys() template.HTML {
	if l.Live == nil {
		return ""
	}
	return report.HTMLBuysFragment(l.Live, forThePage)
}
