package discovery

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A column is what a heading means.
type column int

const (
	ignored column = iota
	urlColumn
	nameColumn
	protocolColumn
	tokenColumn
	brandColumn
	operatorColumn
	accountColumn
	governanceColumn
	answersColumn
	// These stand in when no heading says "url" or "name" outright.
	siteColumn   // the URL
	agentColumn  // the URL or, failing that, the name
	sellerColumn // the name or, failing that, the URL
	columnKinds
)

// plainHeading drops case, punctuation and a remark in brackets.
func plainHeading(heading string) string {
	heading, _, _ = strings.Cut(heading, "(")
	return strings.Map(func(r rune) rune {
		if isAlphanumeric(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// namesAgentAddress is true of a plain heading such as "MCP server" or "Sales agent URL".
func namesAgentAddress(word string) bool {
	for _, ending := range []string{"url", "uri", "endpoint", "address", "server", "link", "host"} {
		switch strings.TrimSuffix(word, ending) {
		case word:
		case "agent", "salesagent", "selleragent", "mcp", "mcpserver", "a2a", "adcp", "adcpagent", "aamp":
			return true
		}
	}
	return false
}

func columnOf(heading string) column {
	word := plainHeading(heading)
	if namesAgentAddress(word) {
		return urlColumn
	}
	switch word {
	case "url", "urls", "uri", "endpoint", "endpoints", "endpointurl", "sellerurl", "sellerendpoint":
		return urlColumn
	case "name", "sellername", "agentname", "vendorname", "companyname", "publishername", "displayname":
		return nameColumn
	case "protocol", "transport":
		return protocolColumn
	case "tokenenv", "tokenenvvar", "tokenenvvariable", "tokenenvironmentvariable", "tokenvar", "tokenvariable",
		"tokenvariablename", "token", "authtoken", "apitoken", "accesstoken", "bearertoken", "apikey", "authenv",
		"envvar", "envvariable", "environmentvariable":
		return tokenColumn
	case "brand", "branddomain":
		return brandColumn
	case "operator", "operatordomain":
		return operatorColumn
	case "account", "accountid":
		return accountColumn
	case "governance", "governanceurl", "governanceagent", "governanceagenturl", "governanceendpoint":
		return governanceColumn
	case "answers", "answersfile", "answerfile", "answerspath":
		return answersColumn
	case "website", "site", "domain", "domains", "publisherdomain", "host", "hostname", "link", "address", "server":
		return siteColumn
	case "agent", "agents", "salesagent":
		return agentColumn
	case "seller", "sellers", "vendor", "vendors", "publisher", "publishers", "company", "partner", "supplier", "label":
		return sellerColumn
	}
	if strings.HasSuffix(word, "url") || strings.HasSuffix(word, "endpoint") {
		return siteColumn
	}
	return ignored
}

// A header says where each column is.
type header struct {
	headings []string
	places   [columnKinds][]int
	rivals   []rival
}

// A rival is a column that is not read for the URL, but may hold the agent's.
type rival struct {
	place     int
	needsPath bool // a bare domain in it is only a name or a web site
}

// asHeader returns nil if the cells hold a URL or name no column that could.
func asHeader(cells []string) *header {
	if slices.ContainsFunc(cells, func(cell string) bool { return isURL(undecorate(cell)) || strings.Contains(cell, "://") }) {
		return nil
	}
	h := &header{headings: cells}
	for i, cell := range cells {
		kind := columnOf(cell)
		h.places[kind] = append(h.places[kind], i)
	}
	if len(h.places[urlColumn])+len(h.places[siteColumn])+len(h.places[agentColumn])+len(h.places[sellerColumn]) == 0 {
		return nil
	}
	return h
}

// settle lets stand-ins fill the URL and name columns, and refuses a header
// in which two columns claim one meaning.
func (h *header) settle(line int) error {
	p := &h.places
	if p[urlColumn] == nil {
		p[urlColumn] = slices.Concat(p[siteColumn], p[agentColumn])
		p[agentColumn] = nil
	}
	if len(p[urlColumn]) == 0 {
		p[urlColumn], p[sellerColumn] = p[sellerColumn], nil
	}
	names := slices.Concat(p[nameColumn], p[sellerColumn], p[agentColumn])
	p[nameColumn] = names[:min(1, len(names))]
	for _, places := range p[urlColumn : answersColumn+1] {
		if len(places) > 1 {
			return ambiguous(line, places[0], places[1])
		}
	}
	h.findRivals()
	return nil
}

func ambiguous(line, one, other int) error {
	return Problem{line,
		fmt.Sprintf("columns %d and %d could mean the same thing", min(one, other)+1, max(one, other)+1),
		`call the column of agent URLs "agent url", and call the other "website" or remove it`}
}

// findRivals notes the columns that put the choice of the URL column in doubt, if they
// turn out to hold addresses: one about an agent, or any beside a mere "website".
func (h *header) findRivals() {
	chosen := h.headings[h.places[urlColumn][0]]
	if namesAgentAddress(plainHeading(chosen)) {
		return
	}
	for i, heading := range h.headings {
		kind, word := columnOf(heading), plainHeading(heading)
		if i == h.places[urlColumn][0] || kind != ignored && kind < siteColumn {
			continue
		}
		ofAgent := slices.ContainsFunc([]string{"agent", "mcp", "a2a", "adcp", "aamp", "endpoint", "server"}, func(part string) bool { return strings.Contains(word, part) })
		if ofAgent || columnOf(chosen) != urlColumn {
			h.rivals = append(h.rivals, rival{i, !ofAgent})
		}
	}
}

// checkRivals refuses a row that has another address in a rival column.
func (h *header) checkRivals(r row) error {
	for _, rival := range h.rivals {
		if rival.place >= len(r.cells) {
			break
		}
		u, err := parseCell(r.cells[rival.place])
		if err == nil && r.cells[rival.place] != h.fields(r.cells)[urlColumn] && (!rival.needsPath || strings.Trim(u.Path, "/") != "") {
			return ambiguous(r.line, h.places[urlColumn][0], rival.place)
		}
	}
	return nil
}

// unused lists the headings whose columns are not read.
func (h *header) unused() []string {
	var headings []string
	used := slices.Concat(h.places[urlColumn : answersColumn+1]...)
	for i, heading := range h.headings {
		if hasText(heading) && !slices.Contains(used, i) {
			headings = append(headings, heading)
		}
	}
	return headings
}

// fields are the cells of one row, by meaning.
type fields [answersColumn + 1]string

func (h *header) fields(cells []string) fields {
	var f fields
	for kind := urlColumn; kind <= answersColumn; kind++ {
		if places := h.places[kind]; len(places) == 1 && places[0] < len(cells) {
			f[kind] = cells[places[0]]
		}
	}
	return f
}
