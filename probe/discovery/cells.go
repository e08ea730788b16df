package discovery

import (
	"errors"
	"net/url"
	"strings"
	"unicode"
)

// listing checks the fields of the row on the given line.
func (f fields) listing(line int) (Listing, *Problem) {
	for kind, cell := range f {
		if isPlaceholder(cell) {
			f[kind] = ""
		} else if cell == ditto {
			return Listing{}, &Problem{line, `a cell holds only a ditto mark (")`, "write the value out"}
		}
	}
	l := Listing{
		Name: f[nameColumn], Protocol: protocolHint(f[protocolColumn]), Brand: f[brandColumn],
		Operator: f[operatorColumn], Account: f[accountColumn], Answers: f[answersColumn], Line: line,
	}
	u, err := parseCell(f[urlColumn])
	if err != nil {
		return Listing{}, urlProblem(line, "the seller's URL", err)
	}
	l.URL = u.String()
	if l.Name == f[urlColumn] {
		l.Name = "" // a name is shown without redaction
	}
	if cell := f[governanceColumn]; cell != "" {
		if u, err = parseCell(cell); err != nil {
			return Listing{}, urlProblem(line, "the governance URL", err)
		}
		l.Governance = u.String()
	}
	if cell := f[protocolColumn]; l.Protocol == "" && cell != "" && !strings.EqualFold(cell, "auto") && !strings.EqualFold(cell, "adcp") {
		return Listing{}, &Problem{line, "the protocol is not mcp, a2a or aamp", "correct it, or leave it empty to have it detected"}
	}
	if cell := f[tokenColumn]; cell != "" {
		if l.TokenEnv = variableName(cell); l.TokenEnv == "" {
			return Listing{}, &Problem{line,
				"the token column seems to hold a token, which is not safe in a list",
				"put it in an environment variable and write that variable's name here, as ACME_TOKEN or $acme_token"}
		}
	}
	l.Auth.Token.Env = l.TokenEnv
	return l, nil
}

var errSeveralURLs = errors.New("holds more than one address")

// parseCell reads a cell that should hold one URL. A query may hold a list of domains, or one URL.
func parseCell(cell string) (*url.URL, error) {
	cell = undecorate(strings.TrimRight(cell, separators))
	beforeQuery, _, _ := strings.Cut(cell, "?")
	for i, char := range cell {
		if !strings.ContainsRune(separators, char) {
			continue
		}
		next := trim(cell[i+1:])
		if end := strings.IndexAny(next, separators); end >= 0 {
			next = next[:end]
		}
		if isURL(next) && (i < len(beforeQuery) || strings.Contains(next, "://")) {
			return nil, errSeveralURLs
		}
	}
	return parseURL(cell)
}

func urlProblem(line int, subject string, err error) *Problem {
	next := "write it like https://seller.example/mcp, or start the line with # and a space to skip it"
	if errors.Is(err, errSeveralURLs) {
		next = "give each a row of its own"
	}
	if errors.Is(err, errUserinfo) {
		next = "remove that, and name a variable that holds the credential in a token_env column"
	}
	return &Problem{line, subject + " " + err.Error(), next}
}

// isPlaceholder reports whether cell is how people write "nothing".
func isPlaceholder(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "-", "--", "–", "—", "n/a", "#n/a", "none", "null":
		return true
	}
	return false
}

// isURL is also true of a URL that is refused for the secret it holds.
func isURL(text string) bool {
	_, err := parseURL(text)
	return err == nil || errors.Is(err, errUserinfo)
}

// undecorate removes a bullet or number before text and brackets around it.
func undecorate(text string) string {
	if i := strings.IndexFunc(text, unicode.IsSpace); i > 0 {
		switch strings.TrimLeft(text[:i], "0123456789") {
		case "-", "*", "+", "–", "—", ".", ")":
			text = trim(text[i:])
		}
	}
	text = trim(strings.TrimLeft(text, "•◦▪·"))
	for _, pair := range [][2]string{{"<", ">"}, {"`", "`"}, {"'", "'"}, {`"`, `"`}, {"“", "”"}, {"(", ")"}} {
		text, _ = unwrap(text, pair[0], pair[1])
	}
	return text
}

// variableName returns the environment variable that cell names, or "" if cell
// could be a token. Many tokens are valid names, so a name must be marked as
// one ($name, ${name}, %name%, env:name) or be made of upper-case words.
func variableName(cell string) string {
	name, marked := cell, false
	for _, mark := range [][2]string{{"${", "}"}, {"$env:", ""}, {"$", ""}, {"%", "%"}, {"env:", ""}} {
		if name, marked = unwrap(cell, mark[0], mark[1]); marked {
			break
		}
	}
	if name == "" || unicode.IsDigit(rune(name[0])) || !marked && name != strings.ToUpper(name) {
		return ""
	}
	for word := range strings.SplitSeq(name, "_") {
		if looksRandom(word, 16) || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || !isAlphanumeric(r) }) {
			return ""
		}
	}
	return name
}

// looksRandom reports whether word is too long for a real one, or has digits
// and at least the given length.
func looksRandom(word string, withDigits int) bool {
	ascii := !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII })
	return ascii && (len(word) > 24 || len(word) >= withDigits && strings.ContainsAny(word, "0123456789"))
}
