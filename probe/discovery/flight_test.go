package discovery

import (
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestAMonthInAWorkbookRunsToItsLastDay(t *testing.T) {
	b := newBook([]any{"url", "start", "end"}, []any{acme, january(1), january(1)}, []any{acme, january(4), january(9)})
	for _, cell := range []string{"B2", "C2", "B3", "C3"} {
		b.format(cell, `[$-409]mmmm\ yyyy;@`)
	}
	b.want(t, "acme 2027-01-01 2027-01-31 31d; acme 2027-01-04 2027-01-09 6d")

	b = newBook([]any{"url", "Flight"}, []any{acme, january(1)})
	const monthAndYear = 17
	style, err := b.NewStyle(&excelize.Style{NumFmt: monthAndYear})
	b.check(err)
	b.check(b.SetCellStyle(firstSheet, "B2", "B2", style))
	b.want(t, "acme 2027-01-01 2027-01-31 31d")
}

func TestAYearThatTheSpreadsheetFilledInDoesNotEndAFlight(t *testing.T) {
	for _, tt := range []struct{ saved, format, want string }{
		{"2027-12-01T09:00:00Z", "d-mmm", "acme 5 !"},
		{"2027-12-01T09:00:00Z", "d-mmm-yy", "acme 5 2027-01-04 2027-01-09 6d"},
		{"2027-03-01T09:00:00Z", "d-mmm", "acme 5 2027-01-04 2027-01-09 6d"},
	} {
		b := newBook([]any{"url", "budget", "start", "end"}, []any{acme, 5, january(4), january(9)})
		b.format("C2", tt.format)
		b.format("D2", tt.format)
		b.check(b.SetDocProps(&excelize.DocProperties{Modified: tt.saved}))
		b.want(t, tt.want)
	}
}
