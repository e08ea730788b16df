package list

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/auth"
	"rungcheck/typed"
)

// A column is what a heading means. Its value is the heading that the manual gives it.
// Each auth.Setting is a column too.
type column string

const (
	ignored column = ""

	urlColumn        column = "url"
	nameColumn       column = "name"
	protocolColumn   column = "protocol"
	tenantColumn     column = "tenant"
	brandColumn      column = "brand"
	operatorColumn   column = "operator"
	accountColumn    column = "account"
	governanceColumn column = "governance"
	answersColumn    column = "answers"

	productsColumn column = "products"
	budgetColumn   column = "budget"
	currencyColumn column = "currency"
	startColumn    column = "start"
	endColumn      column = "end"
	datesColumn    column = "flight" // both dates in one cell, or a length
	daysColumn     column = "flight_days"
	briefColumn    column = "brief"
	signedColumn   column = "signed"

	tokenColumn  = column(auth.TokenEnv)
	headerColumn = column(auth.ExtraHeader)

	// These stand in when no heading says "url", "name", "budget" or "flight" outright.

	siteColumn   column = "site"   // the URL
	agentColumn  column = "agent"  // the URL or, failing that, the name
	sellerColumn column = "seller" // the name or, failing that, the URL
	costColumn   column = "cost"   // the budget
	totalColumn  column = "total"  // the budget, if no column says "cost" either
	periodColumn column = "period" // the flight, in a list with budgets
)

func (c column) standsIn() bool { return c.meaning() != c }

// meaning returns the column that a stand-in is first tried for, and any other as it is.
func (c column) meaning() column {
	switch c {
	case siteColumn, agentColumn:
		return urlColumn
	case sellerColumn:
		return nameColumn
	case costColumn, totalColumn:
		return budgetColumn
	case periodColumn:
		return datesColumn
	default:
		return c
	}
}

// describesBuy is false of the columns that describe the seller.
func (c column) describesBuy() bool {
	switch c {
	case productsColumn, budgetColumn, currencyColumn, startColumn, endColumn, datesColumn, daysColumn,
		briefColumn, signedColumn:
		return true
	default:
		return false
	}
}

// maxHeadingBytes keeps a long text from being searched for a heading's words.
const maxHeadingBytes = 200

func columnOf(heading string) column {
	if len(heading) > maxHeadingBytes {
		return ignored
	}
	word := plainHeading(heading)
	for _, found := range []column{sellerColumnOf(word), credentialColumnOf(word), buyColumnOf(word)} {
		if found != ignored {
			return found
		}
	}
	if strings.HasSuffix(word, "url") || strings.HasSuffix(word, "endpoint") {
		return siteColumn
	}
	return readMoneyHeading(heading).column
}

// plainHeading drops case, punctuation and a remark in brackets.
func plainHeading(heading string) string {
	heading, _, _ = strings.Cut(heading, "(")
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// namesAgentAddress is true of a plain heading such as "MCP server" or "Sales agent URL".
func namesAgentAddress(word string) bool {
	agents := []string{"agent", "salesagent", "selleragent", "mcp", "mcpserver", "a2a", "adcp", "adcpagent", "aamp"}
	for _, ending := range []string{"url", "uri", "endpoint", "address", "server", "link", "host"} {
		start, found := strings.CutSuffix(word, ending)
		if found && slices.Contains(agents, start) {
			return true
		}
	}
	return false
}

func sellerColumnOf(word string) column {
	switch word {
	case "url", "urls", "uri", "endpoint", "endpoints", "endpointurl", "sellerurl", "sellerendpoint":
		return urlColumn
	case "name", "sellername", "agentname", "vendorname", "companyname", "publishername", "displayname",
		"partnername", "suppliername":
		return nameColumn
	case "protocol", "transport":
		return protocolColumn
	case "tenant", "tenantid":
		return tenantColumn
	case "brand", "branddomain":
		return brandColumn
	case "operator", "operatordomain":
		return operatorColumn
	case "account", "accountid", "accountno", "accountnumber":
		return accountColumn
	case "governance", "governanceurl", "governanceagent", "governanceagenturl", "governanceendpoint":
		return governanceColumn
	case "answers", "answersfile", "answerfile", "answerspath":
		return answersColumn
	case "website", "site", "domain", "domains", "publisherdomain", "host", "hostname", "link", "address", "server":
		return siteColumn
	case "agent", "agents", "salesagent":
		return agentColumn
	case "seller", "sellers", "vendor", "vendors", "publisher", "publishers", "company", "partner", "supplier",
		"label", "mediaowner", "mediapartner", "mediavendor":
		return sellerColumn
	}
	if namesAgentAddress(word) {
		return urlColumn
	}
	return ignored
}

// credentialColumnOf also knows the headings under which people paste a secret itself,
// so that they are told not to.
func credentialColumnOf(word string) column {
	switch word {
	case "tokenenvvar", "tokenenvvariable", "tokenenvironmentvariable", "tokenvar", "tokenvariable",
		"tokenvariablename", "token", "authtoken", "apitoken", "accesstoken", "bearertoken", "apikey", "authenv",
		"envvar", "envvariable", "environmentvariable":
		return tokenColumn
	case "basicusername":
		return column(auth.BasicUser)
	case "basicpassword", "basicpasswordvariable", "passwordenv", "passwordvariable":
		return column(auth.BasicPasswordEnv)
	case "oauthsecret", "oauthsecretvariable", "oauthclientsecret", "clientsecret", "clientsecretenv":
		return column(auth.OAuthSecretEnv)
	case "tokenurl", "tokenendpoint":
		return column(auth.OAuthTokenURL)
	case "oauthscopes":
		return column(auth.OAuthScope)
	case "clientcertificate":
		return column(auth.ClientCert)
	case "headers", "header1", "header2", "header3":
		return headerColumn
	}
	for _, setting := range auth.Settings() {
		if word == strings.ReplaceAll(string(setting), "_", "") {
			return column(setting)
		}
	}
	return ignored
}

func buyColumnOf(word string) column {
	switch word {
	case "products", "product", "productid", "productids":
		return productsColumn
	case "currency", "currencycode", "budgetcurrency", "ccy", "cur", "curr":
		return currencyColumn
	case "start", "starts", "startdate", "flightstart", "flightstartdate", "campaignstart", "livedate", "launchdate",
		"datefrom", "fromdate":
		return startColumn
	case "end", "ends", "enddate", "flightend", "flightenddate", "campaignend", "finishdate", "dateto", "todate":
		return endColumn
	case "flight", "flightdates", "dates", "rundates", "campaigndates":
		return datesColumn
	case "period", "flightperiod", "campaignperiod", "livedates", "daterange", "timing", "timings":
		return periodColumn
	case "flightdays", "flightlength", "flightduration", "days", "daysinflight":
		return daysColumn
	case "brief":
		return briefColumn
	case "signed", "signedexhibit", "exhibit":
		return signedColumn
	}
	return ignored
}

// A moneyHeading is a heading such as "Net cost (£000s)".
type moneyHeading struct {
	column   column // budgetColumn, costColumn, totalColumn or ignored
	currency string
	scale    int32 // the power of ten that the cells leave out
}

func readMoneyHeading(heading string) moneyHeading {
	var money moneyHeading
	name, remark, _ := strings.Cut(heading, "(")
	words := money.takeUnits(name)
	for _, word := range slices.Concat(words, money.takeUnits(remark)) {
		switch word {
		case "per", "day", "daily", "week", "weekly", "month", "monthly", "unit", "%",
			"each", "rate", "cpm", "cpc", "cpv", "cpcv", "cpa", "cpp":
			return moneyHeading{} // a rate or a share, not the whole
		}
	}
	switch strings.Join(words, " ") {
	case "budget", "budgets", "total budget", "media budget", "line budget", "planned budget", "budget amount":
		money.column = budgetColumn
	case "cost", "net cost", "gross cost", "total cost", "media cost", "planned cost", "net media cost",
		"gross media cost", "total net cost", "total gross cost", "total media cost", "cost to client",
		"spend", "net spend", "gross spend", "total spend", "media spend", "planned spend",
		"investment", "net investment", "gross investment", "total investment", "media investment",
		"amount", "net amount", "gross amount", "budget net", "budget gross":
		money.column = costColumn
	case "total", "line total", "net total", "gross total", "total net", "total gross", "total amount":
		money.column = totalColumn
	default:
		if len(words) > 1 && words[len(words)-1] == "budget" { // as in "Q1 budget"
			money.column = costColumn
		}
	}
	return money
}

// takeUnits notes the currency and the scale in a text, and returns its other words.
func (m *moneyHeading) takeUnits(text string) (rest []string) {
	var spaced strings.Builder
	for _, char := range strings.ToLower(text) {
		switch {
		case char == '%':
			spaced.WriteString(" % ")
		case unicode.Is(unicode.Sc, char): // it ends a word, as in US$ or £000
			spaced.WriteString(string(char) + " ")
		case unicode.IsLetter(char) || unicode.IsDigit(char):
			spaced.WriteRune(char)
		default:
			spaced.WriteByte(' ')
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		switch word {
		case "k", "000", "000s", "thousand", "thousands":
			m.scale = 3
		case "m", "mm", "mn", "mio", "million", "millions":
			m.scale = 6
		case "in", "s": // as in "in 000's"
		default:
			currency, err := typed.Currency(word)
			if err == nil && (m.currency == "" || currency != typed.SomeDollar) {
				m.currency = currency
			} else if err != nil && !isYear(word) {
				rest = append(rest, word)
			}
		}
	}
	return rest
}

func isYear(word string) bool { return len(word) == 4 && strings.HasPrefix(word, "20") }
