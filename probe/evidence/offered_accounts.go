package evidence

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
)

// A seller that cannot tell which account is meant may list the agency's clients in
// any reply, as data or in prose. This file takes them out.

var (
	listsAccounts = anyOf(`(accounts|account_ids|candidates)\\*"\s*:\s*[\[{]\s*[^\]}\s]`)
	offersChoice  = anyOf(
		`ambiguous|\b(choose|select|pick|which|one of|did you mean)\b`,
		`\baccounts\b.{0,24}(:|\(|\bare\b)`,
	)
)

// wantsOneAccount stands in for a message that named accounts, and is classified as that was.
const wantsOneAccount = "an account is required (rungcheck removed those that the seller offered)"

// mayNameAccounts reports whether a task's error may name other accounts, or hold a link to set one up.
func (c *Call) mayNameAccounts() bool {
	fault := c.Fault
	if c.Tool == "" || fault == nil {
		return false
	}
	switch {
	case fault.Is(FaultMalformed, FaultLimit, FaultTimeout, FaultDropped):
		return false // what came is part of an answer, and no error
	case listsAccounts().MatchString(fault.detail), listsAccounts().MatchString(c.Exchange.Body):
		return true
	case fault.Is(FaultAccount) && fault.Code != "":
		if lenient.ContainsAny(fault.detail, `"account_id":`, `"suggestion":`, "://") {
			return true
		}
	}
	// An error about arguments may list those that are taken, with account among them.
	return !fault.Is(FaultArguments) && offersAccountsInProse(fault.Code, fault.Said)
}

func offersAccountsInProse(code, prose string) bool {
	if strings.Contains(prose, wantsOneAccount) || !lenient.ContainsAny(code+prose, "account") {
		return false
	}
	return offersChoice().MatchString(code + " " + prose)
}

// reduceError writes an error again with only its code, and its message if that offers no accounts.
func reduceError(c *Call) {
	fault := c.Fault
	if fault.Code == "" || offersAccountsInProse(fault.Code, fault.Said) {
		reduceToMessage(c, wantsOneAccount)
		return
	}
	reduceToMessage(c, redact.URLsIn(fault.Said))
}

// dropOfferedAccounts writes an answer again without the accounts that stand beside it,
// and reports whether there were any.
func dropOfferedAccounts(c *Call) bool {
	if c.Tool == "" || c.Fault != nil {
		return false
	}
	answer := c.Result
	if c.Wrapper.Exists() {
		answer = c.Wrapper
	}
	if !strings.Contains(answer.Raw, "ccount") && !strings.Contains(answer.Raw, "CCOUNT") {
		return false
	}
	kept, dropped := withoutAccounts(answer, maxOfferDepth)
	if !dropped {
		return false
	}
	result := resultWith(c, kept)
	if c.nextCursor != "" {
		result["nextCursor"] = c.nextCursor
	}
	c.Exchange.reduce("result", result)
	return true
}

// maxOfferDepth is how deep in an answer accounts are looked for, as in data.errors[0].details.accounts.
const maxOfferDepth = 6

// withoutAccounts copies a value, less any list of accounts and any prose that offers some.
func withoutAccounts(value gjson.Result, depth int) (kept any, dropped bool) {
	if depth == 0 || !value.IsObject() && !value.IsArray() {
		return jsontext.Value(value.Raw), false
	}
	if value.IsArray() {
		items := []any{}
		lenient.Items(value, func(_ int, item gjson.Result) bool {
			keptItem, droppedHere := withoutAccounts(item, depth-1)
			items = append(items, keptItem)
			dropped = dropped || droppedHere
			return true
		})
		return items, dropped
	}
	code := lenient.Get(value, "code").Str
	members := map[string]any{}
	lenient.Members(value, func(name string, member gjson.Result) {
		switch {
		case name == "products":
			members[name] = jsontext.Value(member.Raw)
		case isListOfAccounts(name, member):
			dropped = true
		case code != "" && (name == "message" || name == "suggestion") && offersAccountsInProse(code, member.Str):
			members[name] = wantsOneAccount
			dropped = true
		default:
			keptMember, droppedHere := withoutAccounts(member, depth-1)
			members[name] = keptMember
			dropped = dropped || droppedHere
		}
	})
	return members, dropped
}

func isListOfAccounts(name string, value gjson.Result) bool {
	name = lenient.Fold(name)
	named := strings.HasSuffix(name, "accounts") || strings.HasSuffix(name, "accountids")
	return named && value.IsArray() && lenient.Present(value)
}
