package list

import (
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/typed"
)

// Sheet lays listings out as a list. It has the columns of a blank template, and any
// other that a listing fills.
func Sheet(listings []listing.Listing) table.Sheet {
	rows := make([]map[column]table.Cell, len(listings))
	for i, each := range listings {
		rows[i] = cellsOf(each)
	}
	sheet := table.Sheet{Name: "Plan", Rows: make([][]table.Cell, 1+len(rows))}
	for place, kind := range columnsFor(rows) {
		sheet.Rows[0] = append(sheet.Rows[0], table.Text(string(kind)))
		for i, row := range rows {
			sheet.Rows[1+i] = append(sheet.Rows[1+i], row[kind])
		}
		if !slices.Contains([]column{budgetColumn, startColumn, endColumn, daysColumn}, kind) {
			sheet.TextColumns = append(sheet.TextColumns, place)
		}
	}
	return sheet
}

func columnsFor(rows []map[column]table.Cell) []column {
	columns := []column{
		nameColumn, urlColumn, productsColumn, budgetColumn, currencyColumn, startColumn, endColumn,
		accountColumn, tokenColumn,
	}
	if len(rows) == 0 { // a template also shows the columns that a plan is most likely to need later
		return append(columns, headerColumn, column(auth.BasicUser), column(auth.BasicPasswordEnv),
			column(auth.OAuthClientID), column(auth.OAuthSecretEnv), column(auth.OAuthTokenURL), signedColumn)
	}
	optional := []column{
		daysColumn, briefColumn, signedColumn, answersColumn,
		protocolColumn, tenantColumn, brandColumn, operatorColumn, governanceColumn,
	}
	for _, setting := range auth.Settings() {
		optional = append(optional, column(setting))
	}
	for _, kind := range optional {
		filled := slices.ContainsFunc(rows, func(row map[column]table.Cell) bool { return row[kind].Text != "" })
		if filled && !slices.Contains(columns, kind) {
			columns = append(columns, kind)
		}
	}
	return columns
}

func cellsOf(seller listing.Listing) map[column]table.Cell {
	buy := seller.Buy
	cells := map[column]table.Cell{
		nameColumn:       table.Text(seller.Name),
		urlColumn:        table.Text(seller.URL),
		protocolColumn:   table.Text(seller.Protocol),
		tenantColumn:     table.Text(seller.Tenant),
		brandColumn:      table.Text(seller.Brand),
		operatorColumn:   table.Text(seller.Operator),
		accountColumn:    table.Text(seller.Account),
		governanceColumn: table.Text(seller.Governance),
		answersColumn:    table.Text(seller.Answers),
		productsColumn:   table.Text(typed.JoinList(buy.Products)),
		currencyColumn:   table.Text(buy.Currency),
		startColumn:      dateCell(buy.Start),
		endColumn:        dateCell(buy.End),
		briefColumn:      table.Text(buy.Brief),
		signedColumn:     table.Text(buy.Signed),
	}
	if buy.Budget.Valid {
		cells[budgetColumn] = amountCell(buy.Budget.Decimal)
	}
	if buy.FlightDays > 0 && (buy.Start.IsZero() || buy.End.IsZero()) {
		cells[daysColumn] = table.Number(decimal.NewFromInt(int64(buy.FlightDays)))
	}
	for _, setting := range auth.Settings() {
		text := strings.Join(seller.Auth.Values(setting), "\n")
		if namesVariable(setting) && text != strings.ToUpper(text) {
			text = "$" + text // or it would be taken for a secret
		}
		cells[column(setting)] = table.Text(text)
	}
	return cells
}

// amountCell gives 1.125 a fourth decimal, without which it could be read as 1,125.
func amountCell(amount decimal.Decimal) table.Cell {
	cell := table.Number(amount)
	_, decimals, _ := strings.Cut(cell.Text, ".")
	if len(decimals) == 3 {
		cell.Text += "0"
	}
	return cell
}

func dateCell(day time.Time) table.Cell {
	if day.IsZero() {
		return table.Cell{}
	}
	return table.Date(day)
}
