package evidence

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
)

// Capabilities is the usable part of a get_adcp_capabilities reply.
type Capabilities struct {
	Read  bool
	Fault *Fault // why not
	Place Place
	Reply *Call

	Majors       []int
	Releases     []Release // those advertised, highest first
	Echo         Release
	Protocols    []string
	Specialisms  []string
	Experimental []string
	BuyingModes  []string
	Lifecycle    []string // the 3.2 tools that it offers

	Damaged         bool // it reports errors, or its media_buy block is malformed
	Proposals       bool
	NeedsAccount    bool  // account.required_for_products
	Idempotent      *bool // adcp.idempotency.supported
	GovernanceAware *Place
	Window          Place // governance.aggregation_window_days; Shows is empty when absent
}

// ReadCapabilities keeps whatever is usable in a reply, which may be nil.
func ReadCapabilities(c *Call) (caps Capabilities) {
	if c == nil {
		return caps
	}
	var adcp, mediaBuy, protocols, specialisms, experimental, governance, account, echo gjson.Result
	pick(c.answer, fields{
		"adcp": &adcp, "media_buy": &mediaBuy, "supported_protocols": &protocols, "specialisms": &specialisms,
		"experimental_features": &experimental, "governance": &governance, "account": &account, "adcp_version": &echo,
	})
	caps.Read = adcp.IsObject() || mediaBuy.IsObject() || governance.IsObject() || protocols.IsArray() || specialisms.IsArray()
	if !caps.Read {
		caps.Fault = cmp.Or(c.Fault, c.newFault(FaultMalformed, "the reply holds no capabilities"))
		caps.Place = caps.Fault.Place
		return caps
	}
	caps.Reply, caps.Place = c, c.Place.At("", Keys(c.answer.Raw))
	items(get(adcp, "major_versions"), func(i int, major gjson.Result) bool {
		if len(major.Raw) == 1 && major.Type == gjson.Number {
			caps.Majors = append(caps.Majors, int(major.Num))
		}
		return i < maxListLength
	})
	caps.Releases, caps.Echo = Releases(names(get(adcp, "supported_versions"))), releaseIn(echo)
	caps.Protocols, caps.Specialisms, caps.Experimental = names(protocols), names(specialisms), names(experimental)
	caps.BuyingModes, caps.Lifecycle = names(get(mediaBuy, "buying_modes")), names(get(mediaBuy, "lifecycle_tools"))
	caps.Damaged = !mediaBuy.IsObject() && (mediaBuy.Exists() || present(get(c.answer, "errors")))
	caps.Proposals = isTrue(get(mediaBuy, "supports_proposals"))
	caps.NeedsAccount = isTrue(get(account, "required_for_products"))
	if supported := get(adcp, "idempotency", "supported"); supported.IsBool() {
		caps.Idempotent = new(supported.Bool())
	}
	caps.Window = c.Place.At("/governance/aggregation_window_days", get(governance, "aggregation_window_days").Raw)

	switch tasks := get(adcp, "governance_enforcement", "tasks"); {
	case isTrue(get(mediaBuy, "governance_aware")):
		caps.GovernanceAware = new(c.Place.At("/media_buy/governance_aware", "true"))
	case slices.Contains(caps.Specialisms, "governance-aware-seller"):
		caps.GovernanceAware = new(c.Place.At("/specialisms", specialisms.Raw))
	case present(first(tasks)):
		caps.GovernanceAware = new(c.Place.At("/adcp/governance_enforcement/tasks", tasks.Raw))
	}
	return caps
}

func releaseIn(value gjson.Result) Release {
	if release := Release(name(value)); release.Line() != 0 {
		return release
	}
	return ""
}

// Accounts is what list_accounts shows of the caller's own permissions.
type Accounts struct {
	Read  bool
	Fault *Fault
	Place Place
	List  []Authorization
}

// Authorization is the scope that a credential has on one account.
type Authorization struct {
	Account      string
	ReadOnly     bool
	AllowedTasks []string
	Place        Place
}

func readAccounts(c *Call) (accounts Accounts) {
	if c == nil {
		return accounts
	}
	list := get(c.answer, "accounts")
	accounts = Accounts{Read: list.IsArray(), Fault: c.Fault, Place: c.Place.At("/accounts", "")}
	items(list, func(i int, account gjson.Result) bool {
		scope := get(account, "authorization")
		accounts.List = append(accounts.List, Authorization{
			Account: name(get(account, "account_id")), ReadOnly: isTrue(get(scope, "read_only")), AllowedTasks: names(get(scope, "allowed_tasks")),
			Place: accounts.Place.At(index(i)+"/authorization", scope.Raw),
		})
		return i < maxListLength
	})
	return accounts
}

// bestCall returns the first call of a task that worked, else the last that failed.
func bestCall(calls []*Call, tool string) (best *Call) {
	for _, c := range calls {
		if c.Tool == tool {
			if best = c; c.Fault == nil {
				break
			}
		}
	}
	return best
}
