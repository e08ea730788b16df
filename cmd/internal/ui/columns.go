package ui

import (
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
)

// The columns of a plan that the page edits. A control has its column's name.
const (
	nameColumn       = "name"
	urlColumn        = "url"
	protocolColumn   = "protocol"
	tenantColumn     = "tenant"
	accountColumn    = "account"
	brandColumn      = "brand"
	operatorColumn   = "operator"
	governanceColumn = "governance"
	briefColumn      = "brief"
	answersColumn    = "answers"

	productsColumn = "products"
	budgetColumn   = "budget"
	currencyColumn = "currency"
	startColumn    = "start"
	endColumn      = "end"
	flightColumn   = "flight" // both dates in one cell
	daysColumn     = "flight_days"
	signedColumn   = "signed"
)

func buyColumns() []string {
	return []string{
		productsColumn, budgetColumn, currencyColumn, startColumn, endColumn, flightColumn, daysColumn, signedColumn,
	}
}

// setCell gives a line a cell, or takes it away if the text is empty.
func setCell(cells discovery.Cells, column, text string) {
	if text == "" {
		delete(cells, column)
	} else {
		cells[column] = text
	}
}

// listingOf reads what a line says of its seller, whatever is wrong with its buy.
func listingOf(cells discovery.Cells) discovery.PlanLine {
	return discovery.ReadCells([]discovery.Cells{sellerCells(cells)}).Lines[0]
}

func identityOf(cells discovery.Cells) identity.Seller {
	return identity.New(listingOf(cells).URL, cells[tenantColumn], cells[accountColumn])
}
