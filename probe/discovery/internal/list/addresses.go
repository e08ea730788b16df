package list

import (
	"errors"
	"net/url"
	"strings"
	"unicode"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
	"rungcheck/wording"
)

var errSeveralURLs = errors.New("holds more than one address")

// readAddress reads a cell that should hold one URL. The subject names it in an error.
func readAddress(cell table.Cell, subject string) (string, error) {
	u, err := parseAddress(cell.Text)
	// A hyperlink often outlives an edit of its text, so it counts only where the text
	// is a label, or the bare host of the link.
	link, linkErr := address.Parse(cell.Link)
	if linkErr == nil {
		isLabel := err != nil && !errors.Is(err, errSeveralURLs) && !strings.Contains(cell.Text, "/")
		if isLabel || strings.EqualFold(cell.Text, link.Host) {
			return link.String(), nil
		}
	}
	next := listing.WriteAddress.With()
	switch {
	case err == nil:
		return u.String(), nil
	case errors.Is(err, errSeveralURLs):
		next = wording.Say("give each a row of its own")
	case errors.Is(err, address.ErrUserinfo):
		next = wording.Say("remove that, and %s", listing.GiveLogin)
	}
	return "", wording.Errorf("%s %s; %s", subject, err, next)
}

// parseAddress reads one URL. Its query may hold a list of domains, or one URL.
func parseAddress(text string) (*url.URL, error) {
	text = undecorate(strings.TrimRight(text, separators))
	beforeQuery, _, _ := strings.Cut(text, "?")
	for i, char := range text {
		if !strings.ContainsRune(separators, char) {
			continue
		}
		next := table.Trim(text[i+1:])
		if end := strings.IndexAny(next, separators); end >= 0 {
			next = next[:end]
		}
		inQuery := i >= len(beforeQuery)
		if address.Is(next) && (!inQuery || strings.Contains(next, "://")) {
			return nil, errSeveralURLs
		}
	}
	return address.Parse(text)
}

// undecorate removes a bullet or a number before a text, and brackets or quotes around it.
func undecorate(text string) string {
	if space := strings.IndexFunc(text, unicode.IsSpace); space > 0 {
		switch strings.TrimLeft(text[:space], "0123456789") {
		case "-", "*", "+", "–", "—", ".", ")":
			text = table.Trim(text[space:])
		}
	}
	text = table.Trim(strings.TrimLeft(text, "•◦▪·"))
	text, _ = unwrap(text, "<", ">")
	text, _ = unwrap(text, "“", "”")
	text, _ = unwrap(text, "(", ")")
	for _, quote := range []string{"`", "'", `"`} {
		text, _ = unwrap(text, quote, quote)
	}
	return text
}

// unwrap removes a prefix and a suffix, if the text has both.
func unwrap(text, prefix, suffix string) (string, bool) {
	inner, hasPrefix := strings.CutPrefix(text, prefix)
	inner, hasSuffix := strings.CutSuffix(inner, suffix)
	if hasPrefix && hasSuffix {
		return inner, true
	}
	return text, false
}
