package evidence

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
)

// reducedAccounts is all that is kept of a page of list_accounts: what the caller may do
// on each account, and whether there are more. The rest of an account is a client's name,
// credit limit, bank details and set-up link.
type reducedAccounts struct {
	Accounts   []reducedAccount `json:"accounts"`
	Incomplete bool             `json:"incomplete,omitzero"`
	Pagination reducedPaging    `json:"pagination,omitzero"`
}

type reducedAccount struct {
	Authorization *reducedAuthorization `json:"authorization,omitzero"`
}

type reducedAuthorization struct {
	ReadOnly     *bool    `json:"read_only,omitzero"`
	AllowedTasks []string `json:"allowed_tasks,omitempty"`
}

type reducedPaging struct {
	HasMore bool   `json:"has_more"`
	Cursor  string `json:"cursor,omitzero"`
	Total   int    `json:"total_count,omitzero"`
}

// cursorNames renames cursors, because a cursor is often the id of an account.
type cursorNames struct{ given map[string]string }

func (n *cursorNames) of(cursor string) string {
	if n.given == nil {
		n.given = map[string]string{"": ""}
	}
	name, ok := n.given[cursor]
	if !ok {
		name = fmt.Sprintf("page-%d", len(n.given)+1)
		n.given[cursor] = name
	}
	return name
}

// renameSent renames the cursor in a call's request.
func (n *cursorNames) renameSent(c *Call) {
	sent := c.Cursor()
	if sent.Str != "" {
		x := c.Exchange
		x.RequestBody = strings.ReplaceAll(x.RequestBody, sent.Raw, `"`+n.of(sent.Str)+`"`)
	}
}

// reduceAccounts writes a list_accounts exchange again, with only what a rule reads.
// An error or an answer in prose may name accounts too, so only its kind is kept.
func reduceAccounts(c *Call, cursors *cursorNames) {
	x := c.Exchange
	cursors.renameSent(c)
	var list gjson.Result
	page := c.Page(lenient.Fields{"accounts": &list})
	switch {
	case c.Fault != nil:
		x.withhold(Withheld{Fault: c.Fault.Kind})
	case !list.IsArray():
		x.withhold(Withheld{Fault: FaultMalformed})
	default:
		reduced := reducedAccounts{
			Incomplete: page.Incomplete,
			Pagination: reducedPaging{HasMore: page.More, Cursor: cursors.of(page.Cursor), Total: page.Total},
		}
		lenient.Items(list, func(_ int, account gjson.Result) bool {
			reduced.Accounts = append(reduced.Accounts, reduceAccount(account))
			return len(reduced.Accounts) <= MaxAccounts
		})
		x.reduce("result", resultWith(c, reduced))
	}
}

// MaxAccounts is the most accounts that are read.
const MaxAccounts = 25_000

func reduceAccount(account gjson.Result) reducedAccount {
	authorization := lenient.Get(account, "authorization")
	if !authorization.IsObject() {
		return reducedAccount{}
	}
	tasks := lenient.Names(lenient.Get(authorization, "allowed_tasks"))
	for i, task := range tasks {
		if strings.Trim(task, "abcdefghijklmnopqrstuvwxyz_") != "" {
			tasks[i] = "unknown_task" // it is not named like a task, so it may name the client
		}
	}
	return reducedAccount{&reducedAuthorization{
		ReadOnly:     lenient.Flag(lenient.Get(authorization, "read_only")),
		AllowedTasks: tasks,
	}}
}

// reduceToCode writes an error again with only its code.
func reduceToCode(c *Call) { reduceToMessage(c, c.Fault.Code) }

// reduceToMessage writes an error again with only its code, if it has one, and a message.
func reduceToMessage(c *Call, message string) {
	type object = map[string]any
	const serverError = -32000
	failure := object{"code": serverError, "message": message}
	if c.Fault.Code != "" {
		failure["data"] = object{"adcp_error": object{"code": c.Fault.Code, "message": message}}
	}
	c.Exchange.reduce("error", failure)
}

// resultWith returns the result that gives a call this payload.
func resultWith(c *Call, payload any) map[string]any {
	if c.IsA2A() {
		return map[string]any{"parts": []map[string]any{{"data": payload}}}
	}
	return map[string]any{"structuredContent": payload}
}

// reduce replaces the reply with a JSON-RPC message whose member is a "result" or an "error".
func (x *Exchange) reduce(member string, value any) {
	request, _ := lenient.Parse(x.RequestBody)
	id := jsontext.Value(cmp.Or(lenient.Get(request, "id").Raw, "null"))
	reply := map[string]any{"jsonrpc": "2.0", "id": id, member: value}
	text, _ := json.Marshal(reply, json.Deterministic(true), // plain data cannot fail
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	body := string(text)
	if IsEventStream(x.Header) {
		body = Event{Data: body}.text()
	}
	x.Reduced = true
	x.setBody(body)
}
