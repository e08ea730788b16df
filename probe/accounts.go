package probe

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
)

// mustFindAccount reports whether the catalogue has to wait for list_accounts, which may
// show the id of an account that the brand and operator already have. The first page is
// then asked for early, beside the capabilities, so that the wait costs no round trip.
func (s *survey) mustFindAccount() bool {
	return s.request.Account == "" && s.request.Operator != "" && s.hasCredentials()
}

func (s *survey) hasCredentials() bool { return s.link.agent.describeCredentials() != "" }

// earlyAccountArguments are for a seller whose releases are not yet known. A seller
// answers in its highest release that is not above the pin.
func earlyAccountArguments() arguments {
	return arguments{
		Major:      adcp.Latest().Major(),
		Version:    adcp.Latest().String(),
		Pagination: &pagination{MaxResults: pageSize},
	}
}

// askAccountsEarly returns a call with no fault, and sends nothing, if the tool is known not to exist.
func (s *survey) askAccountsEarly(ctx context.Context) *evidence.Call {
	if s.tools.Seen && !s.tools.Has(adcp.ListAccounts) {
		return &evidence.Call{}
	}
	ctx, stop := s.link.Budget().Side(wire.InLane(ctx, wire.LaneAccounts))
	defer stop()
	return s.ask(ctx, adcp.ListAccounts, earlyAccountArguments())
}

// readAccounts reads the caller's accounts, which show whether its credentials can spend.
// It returns the id of the account that the catalogue is for, or "" if none is known.
func (s *survey) readAccounts(ctx context.Context) string {
	if !s.hasCredentials() || !s.tools.Has(adcp.ListAccounts) {
		return s.request.Account
	}
	if !s.mustFindAccount() {
		s.startSideRead(ctx, wire.LaneAccounts, func(ctx context.Context) { s.readAccountPages(ctx) })
		return s.request.Account
	}
	ctx, stop := s.link.Budget().Side(wire.InLane(ctx, wire.LaneAccounts))
	defer stop()
	return findAccount(s.readAccountPages(ctx), s.request.Brand, s.request.Operator)
}

func (s *survey) readAccountPages(ctx context.Context) []*evidence.Call {
	first := s.earlyAccounts
	args := earlyAccountArguments()
	if first == nil || first.Fault != nil {
		args = s.versioned()
		if s.takes(adcp.ListAccounts, "pagination") {
			args.Pagination = &pagination{MaxResults: pageSize}
		}
		first, args = s.negotiate(ctx, adcp.ListAccounts, args)
	}
	pages := []*evidence.Call{first}
	observe.ReadAccounts(first, func(cursor string) *evidence.Call {
		page := s.ask(ctx, adcp.ListAccounts, args.atPage(cursor))
		pages = append(pages, page)
		return page
	})
	return pages
}

// findAccount returns the id of the one live account of a brand and operator. If there are
// several, it returns "" as for none: each may have its own terms, so a guess could mislead.
func findAccount(pages []*evidence.Call, brand, operator string) string {
	ids := map[string]bool{}
	id := ""
	for _, page := range pages {
		lenient.Items(lenient.Get(page.Result, "accounts"), func(_ int, account gjson.Result) bool {
			if isAccountOf(account, brand, operator) {
				id = lenient.Get(account, "account_id").Str
				ids[id] = true
			}
			return true
		})
	}
	if len(ids) != 1 || len(id) > maxArgument || strings.Contains(id, redact.Redacted) {
		return ""
	}
	return id
}

func isAccountOf(account gjson.Result, brand, operator string) bool {
	status := lenient.Get(account, "status").Str
	isLive := (status == "" || status == "active") && !lenient.IsTrue(lenient.Get(account, "sandbox"))
	// With a brand_id, the account is for one of the several brands that share the domain.
	isWholeBrand := !lenient.Present(lenient.Get(account, "brand", "brand_id"))
	return isLive && isWholeBrand &&
		strings.EqualFold(lenient.Get(account, "brand", "domain").Str, brand) &&
		strings.EqualFold(lenient.Get(account, "operator").Str, operator)
}
