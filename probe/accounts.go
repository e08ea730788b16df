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

// askAccountsEarly sends no arguments, since the seller's releases and schema are not yet
// known. If the tool is known not to exist, it sends nothing and returns an empty call.
func (s *survey) askAccountsEarly(ctx context.Context) *evidence.Call {
	if s.tools.Seen && !s.tools.Has(adcp.ListAccounts) {
		return &evidence.Call{}
	}
	ctx, stop := s.link.Budget().Side(wire.InLane(ctx, wire.LaneEarlyAccounts))
	defer stop()
	return s.ask(ctx, adcp.ListAccounts, arguments{})
}

// readAccounts reads the caller's accounts, which show whether its credentials can spend.
// It returns the id of the account that the catalogue is for, or "" if none is known.
func (s *survey) readAccounts(ctx context.Context) string {
	if !s.hasCredentials() || !s.tools.Has(adcp.ListAccounts) {
		return s.request.Account
	}
	readPinned := func(ctx context.Context) { s.readPinnedAccounts(ctx) }
	if !s.mustFindAccount() {
		s.startSideRead(ctx, wire.LaneAccounts, readPinned)
		return s.request.Account
	}

	waiting, stop := s.link.Budget().Side(ctx)
	defer stop()
	early := s.earlyAccounts
	if early.Fault.AboutTheRequest() || early.Fault.Is(evidence.FaultVersion, evidence.FaultNoTool) {
		pages := s.readPinnedAccounts(wire.InLane(waiting, wire.LaneAccounts))
		return findAccount(pages, s.request.Brand, s.request.Operator)
	}
	pages := s.accountPages(wire.InLane(waiting, wire.LaneEarlyAccounts), early, arguments{})
	// Without a pin, a seller may answer in a release that has no permissions to show.
	first := lenient.First(lenient.Get(early.Result, "accounts"))
	if first.Exists() && !lenient.Present(lenient.Get(first, "authorization")) && s.versioned().Version != "" {
		s.startSideRead(ctx, wire.LaneAccounts, readPinned)
	}
	return findAccount(pages, s.request.Brand, s.request.Operator)
}

func (s *survey) readPinnedAccounts(ctx context.Context) []*evidence.Call {
	args := s.versioned()
	if s.takesArgument(adcp.ListAccounts, "pagination") {
		args.Pagination = &pagination{MaxResults: pageSize}
	}
	first, args := s.negotiate(ctx, adcp.ListAccounts, args)
	return s.accountPages(ctx, first, args)
}

// accountPages returns a first page, and every page that follows it.
func (s *survey) accountPages(ctx context.Context, first *evidence.Call, args arguments) []*evidence.Call {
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
