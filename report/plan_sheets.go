package report

import (
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/table"
	"rungcheck/typed"
	"rungcheck/wording"
)

// sheetRow is a row under construction. Each cell is added with its column's heading.
type sheetRow struct{ headings, cells []table.Cell }

func (r *sheetRow) add(heading string, cell table.Cell) {
	r.headings = append(r.headings, table.Text(heading))
	r.cells = append(r.cells, cell)
}

// maxCellBytes is within the 32,767 characters that a spreadsheet's cell holds.
const maxCellBytes = 32_000

func (r *sheetRow) text(heading string, sentences ...string) {
	r.add(heading, table.Text(wording.Clip(Clean(strings.Join(sentences, " ")), maxCellBytes)))
}

// count leaves the cell empty for zero.
func (r *sheetRow) count(heading string, count int) {
	var cell table.Cell
	if count != 0 {
		cell = table.Number(decimal.NewFromInt(int64(count)))
	}
	r.add(heading, cell)
}

func sheetOf(name string, rows []sheetRow) table.Sheet {
	sheet := table.Sheet{Name: name}
	for i, row := range rows {
		if i == 0 {
			sheet.Rows = append(sheet.Rows, row.headings)
		}
		sheet.Rows = append(sheet.Rows, row.cells)
	}
	return sheet
}

func (v planView) sheets() []table.Sheet {
	sheets := []table.Sheet{v.linesSheet(), v.totalsSheet()}
	if len(v.governed()) > 0 {
		sheets = append(sheets, v.governanceSheet())
	}
	return sheets
}

// linesSheet has no row of totals, so that a column can be summed or sorted.
func (v planView) linesSheet() table.Sheet {
	rows := make([]sheetRow, len(v.ranked))
	for i, line := range v.ranked {
		rows[i] = v.lineRow(line)
	}
	return sheetOf("Lines", rows)
}

func (v planView) lineRow(line *plan.Line) sheetRow {
	entry := v.lineDocument(line)
	var budget, cost, start, end table.Cell
	if risk := line.Risk(); risk != nil {
		budget = table.Number(line.Budget.Decimal)
		cost = table.Number(risk.Amount)
	}
	if !line.Start.IsZero() {
		start = table.Date(line.Start)
		end = table.Date(line.End)
	}
	var row sheetRow
	row.text("name", entry.Name)
	row.text("status", string(entry.Status))
	row.count("rung", int(entry.Rung))
	row.count("ceiling", int(entry.Ceiling))
	row.count("documented", int(entry.Documented))
	row.add("budget", budget)
	row.text("currency", string(entry.Currency))
	row.add("cost", cost)
	row.text("cost_known", strconv.FormatBool(entry.CostKnown))
	row.text("note", lineNote(line).Text)
	row.text("breaches", v.breachTexts(entry.Breaches)...)
	row.text("worse", v.changes(line).Bullets...)
	row.text("verdict", entry.Verdict)
	row.text("problem", v.word(entry.Problem))
	row.text("agent_may", v.word(inOneSentence(entry.Autonomy.Alone)))
	row.text("needs_person", v.word(inOneSentence(entry.Autonomy.NeedsPerson), entry.Autonomy.Hold))
	row.text("ask_next", entry.ToAsk[:min(len(entry.ToAsk), 1)]...)
	row.text("products", typed.JoinList(entry.Products))
	row.add("start", start)
	row.add("end", end)
	row.count("flight_days", entry.FlightDays)
	row.text("target", entry.Target)
	row.count("line", entry.Line)
	v.addBuys(&row, line)
	return row
}

func (v planView) breachTexts(breaches []rungs.Breach) []string {
	texts := make([]string, len(breaches))
	for i, breach := range breaches {
		texts[i] = v.word(breach.Text)
	}
	return texts
}

func (v planView) totalsSheet() table.Sheet {
	rows := make([]sheetRow, len(v.Totals))
	for i, total := range v.Totals {
		entry := totalDocument(total)
		var ask []string
		if total.Request != nil {
			ask = []string{requestInWords(total)}
		}
		row := &rows[i]
		row.text("currency", string(total.Currency))
		row.add("budget", table.Number(total.Budget))
		row.add("cost", table.Number(total.Cost))
		row.text("cost_known", strconv.FormatBool(entry.CostKnown))
		row.text("complete", strconv.FormatBool(entry.Complete))
		row.text("ask_first", ask...)
	}
	return sheetOf("Totals", rows)
}

func (v planView) governanceSheet() table.Sheet {
	rows := make([]sheetRow, len(v.governed()))
	for i, governed := range v.governed() {
		rows[i].text("plan_id", v.planID(i))
		for _, pair := range v.figures(governed) {
			rows[i].text(strings.ToLower(pair.Label), pair.Text)
		}
	}
	return sheetOf("Governance draft", rows)
}
