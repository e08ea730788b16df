package report

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

const scheduledAnswers = `
actions:
  - {action: cancel, modes: [requires_approval], done_within: 2 days, source: Order, date: 2020-01-12}
  - {action: pause, modes: [self_serve], source: Old deal, date: 2020-01-12, expires: 2020-06-30}
tolerances:
  - {action: decrease_budget, max_delta_percent: 10, source: Email, date: 2020-01-14}
tool_fields:
  - {field: paused, supported: yes, source: Manual, date: 2020-01-15}
cancellation:
  - {notice: 14 days, fee: percent_remaining, percent: 25%, products: [ctv_news], source: Rider, date: 2020-01-16}
`

func scheduleOf(t *testing.T, seller *fixtures.Seller, answers string) Schedule {
	t.Helper()
	record := docRecord(t, seller, probe.Request{})
	if answers != "" {
		answers = "seller: " + record.Target + answers
	}
	budget := &evidence.Budget{Amount: "90000", Currency: "USD", FlightDays: 30, UnnoticedDays: 3}
	return Schedule{
		Card:    docScore(t, record, evidence.Options{Budget: budget, Answers: answers}),
		Parties: Parties{Buyer: "Acme Foods", Seller: "West Media Ltd", Reference: "IO 4711"},
		Answers: answers,
	}
}

func renderSchedule(t *testing.T, format string, schedule Schedule, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := docFormat(t, format).WriteSchedule(&out, schedule, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// termLines returns the table of terms, with bars between its cells.
func termLines(schedule Schedule) string {
	var lines strings.Builder
	for _, row := range schedule.terms().Grid.Rows {
		for _, cell := range row {
			lines.WriteString(cell.Text + "|")
		}
		lines.WriteString("\n")
	}
	return lines.String()
}

func TestAScheduleIsTwoPagesForCounsel(t *testing.T) {
	technical := regexp.MustCompile(`--[a-z]|\bline \d|/products/|(?i:\byour?\b)|allowed_actions|plan_id|self_serve`)
	for _, demo := range fixtures.Demos {
		for _, answers := range []string{"", scheduledAnswers} {
			if demo.Name == "aamp" && answers != "" { // it has other products
				continue
			}
			schedule := scheduleOf(t, demo.Seller(), answers)
			pages := pdfPages(t, renderSchedule(t, "pdf", schedule, Options{}))
			text := strings.Join(pages, "\n")
			if found := technical.FindString(text); found != "" || len(pages) > 2 {
				t.Errorf("%s: %d pages, with %q:\n%s", demo.Name, len(pages), found, text)
			}
			docWants(t, pages[0], "West Media Ltd", "Buyer|Acme Foods", "Reference|IO 4711")
			docWants(t, text, "What this schedule does not show", "For the seller, West Media Ltd", "Signature")
		}
	}
}

func TestEveryWrittenTermShowsItsOwnSource(t *testing.T) {
	docWants(t, termLines(scheduleOf(t, docDemo("mixed").Without("paused"), scheduledAnswers)),
		"Cost of cancelling|No fee with notice of 14 days; otherwise 25% of the unspent budget|ctv_news|"+
			"In writing: Rider, 16 January 2020|",
		"Cost of cancelling|No fee with notice of 14 days; otherwise 25% of the unspent budget|ctv_prime|Published|",
		"Cost of cancelling|Not stated|ctv_sport|None|",
		"Cancel|With the seller's approval; done within 2 days|All|In writing: Order, 12 January 2020|",
		"Pause|Without approval|All|In writing: Old deal, 12 January 2020; expired on 30 June 2020, so not counted|",
		"Lower the budget|Limit without approval: up to 10%|All|In writing: Email, 14 January 2020|",
		"Safeguards|Supported: way to book on hold|All|In writing: Manual, 15 January 2020|",
		"Safeguards|Not supported: way to book on hold|All|Published|")
}

func TestAScheduleSaysWhatIsNotOfferedOrWasNotSeen(t *testing.T) {
	seller := fixtures.Full()
	pause := fixtures.Action("pause", "self_serve")
	pause["allowed_statuses"] = []string{"pending_start"}
	seller.Products[0]["allowed_actions"] = []fixtures.Object{pause}
	seller.Products[0]["cancellation_policy"] = "ask us"
	docWants(t, termLines(scheduleOf(t, seller, "")),
		"Pause|Without approval; only while a buy is awaiting its start|", "Cancel|Not offered|", "cannot be read")
	locked := pdfPages(t, renderSchedule(t, "pdf", scheduleOf(t, docDemo("locked"), ""), Options{}))
	docWants(t, locked[0], "No terms could be recorded", "no finding against")
}

func TestPageOneShowsAWrittenTermAndABreach(t *testing.T) {
	schedule := scheduleOf(t, docDemo("mixed"), scheduledAnswers)
	docWants(t, pdfPages(t, renderSchedule(t, "pdf", schedule, Options{}))[0], "Rider", "; written terms ")
	broken := scheduleOf(t, fixtures.Full(),
		"\ncancellation: [{notice: 14 days, fee: percent_remaining, percent: 1%, source: Rider, date: 2020-01-16}]")
	docWants(t, pdfPages(t, renderSchedule(t, "pdf", broken, Options{}))[0],
		"In breach", "promised 1% of what is left on 16 January 2020 (Rider), now 25%", "29,250 USD")
}

func TestTheFindingsFollowInHTMLAndAVerbosePDF(t *testing.T) {
	schedule := scheduleOf(t, docDemo("rung-2"), "")
	schedule.Parties.Buyer = "<script>Acme"
	page := renderSchedule(t, "html", schedule, Options{})
	docWants(t, page, "&lt;script&gt;Acme", "Parties and products", "Technical findings", "/allowed_actions")
	verbose := pdfPages(t, renderSchedule(t, "pdf", schedule, Options{Verbose: true}))
	docWants(t, strings.Join(verbose, "\n"), "Signature", "Technical findings", "/allowed_actions")
}

func TestALargeCatalogueKeepsEveryWrittenTermAndSaysWhatIsLeftOut(t *testing.T) {
	schedule := scheduleOf(t, manyTerms(500), "\ntool_fields: [{field: paused, supported: yes, source: Manual, "+
		"date: 2020-01-15}]")
	pages := pdfPages(t, renderSchedule(t, "pdf", schedule, Options{}))
	docWants(t, strings.Join(pages, "\n"), "and 470 more", "Manual", "more ways than a schedule can hold")
	if len(pages) > 5 {
		t.Errorf("%d pages", len(pages))
	}
}

func TestAScheduleHidesNoTermThatIsUnfinished(t *testing.T) {
	unfinished := scheduleOf(t, fixtures.Full(), "\ncancellation: [{percent: 90%, source: Rider, date: 2020-01-16}]")
	docWants(t, termLines(unfinished), "harsher: 90% of the unspent budget|All|In writing: Rider, 16 January 2020|")
	docWants(t, unfinished.terms().Notes[0], "A month in a document is given as 30 days.")

	seller := fixtures.Full()
	unbounded := fixtures.Action("extend_flight", "conditional_self_serve")
	seller.Products[0]["allowed_actions"] = []fixtures.Object{unbounded}
	seller.Products[0]["cancellation_policy"] = "ask us"
	docWants(t, termLines(scheduleOf(t, seller, "")),
		"within limits; the limits are not published|All|Published|", "so not counted|All|Published|")
}
