package observe

import (
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// Accounts is what list_accounts shows of the caller's own permissions.
type Accounts struct {
	Read     bool
	Complete bool            // every page was read, so no other account can spend
	Fault    *evidence.Fault // why it was not read, or a page was not
	Place    evidence.Place
	List     []Authorization
}

// Authorization is the scope that a credential has on one account.
type Authorization struct {
	ReadOnly     bool
	AllowedTasks []string
	Place        evidence.Place
}

// ReadAccounts pages through list_accounts from its first call, as ReadCatalogue does.
func ReadAccounts(c *evidence.Call, fetch func(cursor string) *evidence.Call) Accounts {
	accounts := Accounts{Fault: faultOf(c), Place: c.Place.At("/accounts", "")}
	if accounts.Fault != nil {
		return accounts
	}
	pages := newPager(fetch)
	whole := true
	total := 0
	for c != nil {
		var list gjson.Result
		page := c.Page(lenient.Fields{"accounts": &list})
		if !list.IsArray() {
			accounts.Fault = c.NewFault(evidence.FaultMalformed, wording.Say("the reply holds no list of accounts"))
			return accounts
		}
		accounts.Read = true
		accounts.add(list, c.Place)
		whole = whole && !page.Incomplete && len(accounts.List) <= evidence.MaxAccounts
		total = max(total, page.Total)
		if !page.More || len(accounts.List) > evidence.MaxAccounts {
			accounts.Complete = whole && len(accounts.List) >= total
			return accounts
		}
		c, _ = pages.next(page.Cursor, lenient.Present(list))
	}
	accounts.Fault = pages.fault
	return accounts
}

func (a *Accounts) add(list gjson.Result, page evidence.Place) {
	lenient.Items(list, func(i int, account gjson.Result) bool {
		scope := lenient.Get(account, "authorization")
		a.List = append(a.List, Authorization{
			ReadOnly:     lenient.IsTrue(lenient.Get(scope, "read_only")),
			AllowedTasks: lenient.Names(lenient.Get(scope, "allowed_tasks")),
			Place:        page.At("/accounts"+lenient.Index(i)+"/authorization", scope.Raw),
		})
		return len(a.List) <= evidence.MaxAccounts
	})
}

func recordedAccounts(calls []*evidence.Call) Accounts {
	var pages recordedPages
	for _, c := range calls {
		if c.Tool == adcp.ListAccounts {
			pages.add(c, c.Cursor())
		}
	}
	if pages.first == nil {
		return Accounts{}
	}
	return ReadAccounts(pages.first, pages.fetch)
}
