// Package paging reads what a reply says of the items that it does not hold. AdCP has
// one way to say so, but sellers use many, and one that is missed makes a part pass
// for the whole.
package paging

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
)

// Page is what one reply says of the whole list.
type Page struct {
	More   bool   // further pages are announced
	Cursor string // asks for the next one; it may be missing
	Total  int    // the items in the whole list, or 0 if that is not said
	// Incomplete is set when the seller says that items are missing from the list itself.
	Incomplete bool
}

// Read reads the objects that a list came in, outermost first. It also picks the wanted
// members, so that a large reply is passed over once. Sent is the request's own cursor.
func Read(sent string, wanted lenient.Fields, objects ...gjson.Result) Page {
	s := signs{sent: sent}
	for _, object := range objects {
		lenient.Members(object, func(key string, value gjson.Result) {
			wanted.Take(key, value)
			s.noteMember(lenient.Fold(key), value)
		})
	}
	page := Page{Cursor: cmp.Or(s.specCursor, s.cursor), Total: s.total, Incomplete: s.incomplete}
	switch {
	case s.saysMore, s.number > 0 && s.number < s.pages:
		page.More = true
	case !s.saysNoMore:
		page.More = page.Cursor != "" || s.link || s.number == 0 && s.pages > 1
	}
	return page
}

// signs collects the members that speak of missing items.
type signs struct {
	sent                 string
	saysMore, saysNoMore bool
	specCursor, cursor   string // pagination.cursor, and any other
	link                 bool   // the next page is named, but not by a cursor
	total                int
	number, pages        int // this page's number, and how many there are
	incomplete           bool
}

func (s *signs) noteMember(key string, value gjson.Result) {
	switch key {
	case "pagination":
		s.specCursor = cmp.Or(lenient.Get(value, "cursor").Str, s.specCursor)
		s.noteBlock(value)
	case "paging", "pageinfo", "meta", "metadata", "links":
		s.noteBlock(value)
	case "status":
		s.incomplete = s.incomplete || isPartialStatus(value.Str)
	case "errors", "warnings", "error":
		s.incomplete = s.incomplete || reportsLoss(value)
	case "adcperror":
		s.incomplete = s.incomplete || lenient.Present(value)
	default:
		s.noteSign(key, value)
	}
}

func (s *signs) noteBlock(block gjson.Result) {
	lenient.Members(block, func(key string, value gjson.Result) { s.noteSign(lenient.Fold(key), value) })
}

func (s *signs) noteSign(key string, value gjson.Result) {
	switch key {
	case "hasmore", "hasmorepages", "hasmoreresults", "hasnext", "hasnextpage", "more", "moreavailable", "moreresults":
		s.saysMore = s.saysMore || isYes(value)
		s.saysNoMore = s.saysNoMore || isNo(value)
	case "cursor", "nextcursor", "endcursor", "nexttoken", "nextpagetoken", "nextpagecursor", "continuationtoken":
		// A last page may repeat the cursor that it was asked by. One that gives it as the next was not turned.
		if value.Str != s.sent || strings.HasPrefix(key, "next") || key == "continuationtoken" {
			s.cursor = cmp.Or(s.cursor, value.Str)
		}
		s.link = s.link || value.Type == gjson.Number && isYes(value)
	case "next", "nextpage", "nexturl", "nextpageurl", "nextlink", "nextoffset":
		s.link = s.link || isYes(value)
	case "totalcount", "total", "totalitems", "totalproducts", "totalresults":
		s.total = max(s.total, count(value))
	case "page", "pagenumber", "currentpage":
		s.number = count(value)
	case "totalpages", "pagecount":
		s.pages = count(value)
	case "incomplete", "partial", "ispartial", "truncated", "istruncated":
		s.incomplete = s.incomplete || isYes(value)
	}
}

// isYes accepts anything that is there and does not say no.
func isYes(value gjson.Result) bool {
	return lenient.Present(value) && !isNo(value) && value.Raw != `""` && value.Raw != "{}"
}

func isNo(value gjson.Result) bool {
	return value.Type == gjson.False || value.Raw == "0" || strings.EqualFold(value.Str, "false")
}

// count reads a number, also one in a string.
func count(value gjson.Result) int {
	if value.Type == gjson.String {
		value = gjson.Parse(value.Str)
	}
	return lenient.Count(value)
}

func isPartialStatus(status string) bool {
	return lenient.ContainsAny(status, "partial", "incomplete", "truncated", "degraded", "error", "fail", "timeout")
}

// reportsLoss reports whether an error, or one in a list, says that items were withheld
// or that a source failed. Other errors beside a list are only warnings.
func reportsLoss(errors gjson.Result) bool {
	if !errors.IsArray() {
		return isLoss(errors)
	}
	found := false
	lenient.Items(errors, func(_ int, item gjson.Result) bool {
		found = isLoss(item)
		return !found
	})
	return found
}

func isLoss(failure gjson.Result) bool {
	var code, message, recovery gjson.Result
	lenient.Pick(failure, lenient.Fields{"code": &code, "message": &message, "recovery": &recovery})
	switch {
	case strings.HasPrefix(code.Str, "FORMAT_"), strings.HasPrefix(code.Str, "PIXEL_"):
		return false // about the creative formats of a product that is there
	case recovery.Str == "transient", isLossCode(code.Str), isLossCode(failure.Str), lenient.Count(code) >= 400:
		return true
	}
	return lenient.ContainsAny(cmp.Or(message.Str, failure.Str),
		"withheld", "omitted", "not shown", "not included", "more products", "some products", "truncated",
		"partial result", "incomplete", "timed out", "unavailable", "failed", "sign in", "authenticat")
}

func isLossCode(code string) bool {
	words := strings.FieldsFunc(strings.ToLower(code), func(char rune) bool { return char == '_' || char == '-' })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "auth", "authentication", "authorization", "unauthorized", "unauthenticated", "permission", "forbidden",
			"denied", "scope", "account", "brand", "agent", "policy", "restricted", "withheld", "hidden":
			return true // some were withheld
		case "timeout", "upstream", "unavailable", "unreachable", "internal", "failed", "failure", "source",
			"backend", "adapter", "gateway", "limit", "limited", "partial", "incomplete", "truncated":
			return true // a source failed
		}
		return false
	})
}
