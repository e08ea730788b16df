package evidence

import (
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

// reduceAccounts writes a list_accounts exchange again, with only what a rule reads.
// An error or an answer in prose may name accounts too, so only its kind is kept.
func reduceAccounts(c *Call, cursors *cursorNames) {
	x := c.Exchange
	sent := c.Cursor()
	if sent.Str != "" {
		x.RequestBody = strings.ReplaceAll(x.RequestBody, sent.Raw, `"`+cursors.of(sent.Str)+`"`)
	}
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
		x.Reduced = true
		x.setBody(c.replyWith(reduced))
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

// replyWith returns the body of a reply that gives this call another payload.
func (c *Call) replyWith(payload any) string {
	type part struct {
		Data any `json:"data"`
	}
	var reply struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Result  struct {
			Structured any    `json:"structuredContent,omitzero"`
			Parts      []part `json:"parts,omitzero"`
		} `json:"result"`
	}
	reply.Version = "2.0"
	request, _ := lenient.Parse(c.Exchange.RequestBody)
	reply.ID = jsontext.Value(lenient.Get(request, "id").Raw)
	if c.IsA2A() {
		reply.Result.Parts = []part{{Data: payload}}
	} else {
		reply.Result.Structured = payload
	}
	text, _ := json.Marshal(reply) // it fails only for a request with no id, which has no answer either
	if IsEventStream(c.Exchange.Header) {
		return Event{Data: string(text)}.text()
	}
	return string(text)
}
