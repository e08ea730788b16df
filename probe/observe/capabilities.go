package observe

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
)

// Capabilities is the usable part of a get_adcp_capabilities reply.
type Capabilities struct {
	Read  bool
	Fault *evidence.Fault // why not
	Place evidence.Place
	Reply *evidence.Call

	Majors       []int
	Releases     []adcp.Release // those advertised, highest first
	Echo         adcp.Release
	Protocols    []string
	Specialisms  []string
	Experimental []string
	BuyingModes  []string
	Lifecycle    []string // the 3.2 tools that it offers

	Damaged         bool // it reports errors, or its media_buy block is malformed
	Proposals       bool
	NeedsAccount    bool  // account.required_for_products
	Idempotent      *bool // adcp.idempotency.supported
	GovernanceAware *evidence.Place
	Window          evidence.Place // governance.aggregation_window_days; Shows is empty when absent
}

// ReadCapabilities keeps whatever is usable in a reply, which may be nil.
func ReadCapabilities(c *evidence.Call) (caps Capabilities) {
	if c == nil {
		return caps
	}
	var protocol, mediaBuy, protocols, specialisms, experimental, governance, account, echo gjson.Result
	lenient.Pick(c.Result, lenient.Fields{
		"adcp": &protocol, "media_buy": &mediaBuy, "supported_protocols": &protocols, "specialisms": &specialisms,
		"experimental_features": &experimental, "governance": &governance, "account": &account, "adcp_version": &echo,
	})
	caps.Read = protocol.IsObject() || mediaBuy.IsObject() || governance.IsObject() || protocols.IsArray() || specialisms.IsArray()
	if !caps.Read {
		caps.Fault = cmp.Or(c.Fault, c.NewFault(evidence.FaultMalformed, "the reply holds no capabilities"))
		caps.Place = caps.Fault.Place
		return caps
	}
	caps.Reply, caps.Place = c, c.Place.At("", Keys(c.Result.Raw))
	lenient.Items(lenient.Get(protocol, "major_versions"), func(i int, major gjson.Result) bool {
		if len(major.Raw) == 1 && major.Type == gjson.Number {
			caps.Majors = append(caps.Majors, int(major.Num))
		}
		return i < lenient.MaxListLength
	})
	caps.Releases, caps.Echo = adcp.Releases(lenient.Names(lenient.Get(protocol, "supported_versions"))), releaseIn(echo)
	caps.Protocols, caps.Specialisms, caps.Experimental = lenient.Names(protocols), lenient.Names(specialisms), lenient.Names(experimental)
	caps.BuyingModes, caps.Lifecycle = lenient.Names(lenient.Get(mediaBuy, "buying_modes")), lenient.Names(lenient.Get(mediaBuy, "lifecycle_tools"))
	caps.Damaged = !mediaBuy.IsObject() && (mediaBuy.Exists() || lenient.Present(lenient.Get(c.Result, "errors")))
	caps.Proposals = lenient.IsTrue(lenient.Get(mediaBuy, "supports_proposals"))
	caps.NeedsAccount = lenient.IsTrue(lenient.Get(account, "required_for_products"))
	if supported := lenient.Get(protocol, "idempotency", "supported"); supported.IsBool() {
		caps.Idempotent = new(supported.Bool())
	}
	caps.Window = c.Place.At("/governance/aggregation_window_days", lenient.Get(governance, "aggregation_window_days").Raw)

	switch tasks := lenient.Get(protocol, "governance_enforcement", "tasks"); {
	case lenient.IsTrue(lenient.Get(mediaBuy, "governance_aware")):
		caps.GovernanceAware = new(c.Place.At("/media_buy/governance_aware", "true"))
	case slices.Contains(caps.Specialisms, "governance-aware-seller"):
		caps.GovernanceAware = new(c.Place.At("/specialisms", specialisms.Raw))
	case lenient.Present(lenient.First(tasks)):
		caps.GovernanceAware = new(c.Place.At("/adcp/governance_enforcement/tasks", tasks.Raw))
	}
	return caps
}

func releaseIn(value gjson.Result) adcp.Release {
	if release := adcp.Release(lenient.Name(value)); release.Line() != 0 {
		return release
	}
	return ""
}

// Accounts is what list_accounts shows of the caller's own permissions.
type Accounts struct {
	Read  bool
	Fault *evidence.Fault
	Place evidence.Place
	List  []Authorization
}

// Authorization is the scope that a credential has on one account.
type Authorization struct {
	Account      string
	ReadOnly     bool
	AllowedTasks []string
	Place        evidence.Place
}

func readAccounts(c *evidence.Call) (accounts Accounts) {
	if c == nil {
		return accounts
	}
	list := lenient.Get(c.Result, "accounts")
	accounts = Accounts{Read: list.IsArray(), Fault: c.Fault, Place: c.Place.At("/accounts", "")}
	lenient.Items(list, func(i int, account gjson.Result) bool {
		scope := lenient.Get(account, "authorization")
		accounts.List = append(accounts.List, Authorization{
			Account: lenient.Name(lenient.Get(account, "account_id")), ReadOnly: lenient.IsTrue(lenient.Get(scope, "read_only")), AllowedTasks: lenient.Names(lenient.Get(scope, "allowed_tasks")),
			Place: accounts.Place.At(lenient.Index(i)+"/authorization", scope.Raw),
		})
		return i < lenient.MaxListLength
	})
	return accounts
}

// bestCall returns the first call of a task that worked, else the last that failed.
func bestCall(calls []*evidence.Call, tool string) (best *evidence.Call) {
	for _, c := range calls {
		if c.Tool == tool {
			if best = c; c.Fault == nil {
				break
			}
		}
	}
	return best
}
