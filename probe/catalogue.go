package probe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

const (
	pageSize      = 100 // the most that AdCP allows
	maxTimeBudget = 20 * time.Second
)

// way is one way of asking for products.
type way int

const (
	byWholesale way = iota // get_products, for every product with every field
	byList                 // list_products, for every product, but with no cancellation policy
	byBrief                // get_products, for a sample; a seller may keep the brief, or start a draft from it
)

func (w way) task() string {
	if w == byList {
		return adcp.ListProducts
	}
	return adcp.GetProducts
}

// ways lists the ways of asking that the seller leaves open, the best first. get_products
// is tried even when it is not listed, since only it shows the cancellation policy.
func (s *survey) ways() []way {
	hasList := s.tools.Has(adcp.ListProducts) || slices.Contains(s.capabilities.Lifecycle, adcp.ListProducts)
	declaresSales := slices.Contains(s.capabilities.Protocols, "media_buy")
	if !hasList && !declaresSales && !s.tools.Has(adcp.GetProducts) && s.tools.Complete {
		return nil
	}
	var ways []way
	if s.request.Brief == "" && slices.Contains(s.capabilities.BuyingModes, wholesaleMode) {
		ways = append(ways, byWholesale)
	}
	switch {
	case !hasList:
		return append(ways, byBrief)
	case s.request.Brief != "" || s.request.ProductsNamed:
		return append(ways, byBrief, byList)
	}
	return append(ways, byList, byBrief)
}

// readCatalogue asks for the products in each way in turn, until one gives some or its
// failure shows that none would.
func (s *survey) readCatalogue(ctx context.Context, accountID string) {
	missing := map[string]bool{} // the tasks that turned out not to exist
	for _, w := range s.ways() {
		if missing[w.task()] {
			continue
		}
		fault := s.readAsBuyer(ctx, w, accountID)
		if fault == nil || !s.leavesRoom(w, fault) {
			return
		}
		missing[w.task()] = fault.Is(evidence.FaultNoTool)
	}
}

// leavesRoom reports whether asking another way might get past a failure.
func (s *survey) leavesRoom(w way, fault *evidence.Fault) bool {
	switch {
	case fault.Is(evidence.FaultNoTool, evidence.FaultNotHere, evidence.FaultArguments):
		return true
	case fault.Is(evidence.FaultFailed, evidence.FaultEmpty, evidence.FaultProse):
		return true
	case w != byBrief && (fault.Is(evidence.FaultAccount) || fault.Code == "PERMISSION_DENIED"):
		return true // a seller may keep the whole catalogue for customers, and still answer a brief
	}
	// A gateway may refuse an unlisted tool as it would a stranger.
	return !s.tools.Has(w.task()) && s.tools.Has(adcp.ListProducts) && !fault.Unreachable()
}

// readAsBuyer asks for the products on the buyer's behalf, and returns why there are none.
// The brand and operator are sent as an account only if there is no other way, and the
// allowlist permits it.
func (s *survey) readAsBuyer(ctx context.Context, w way, accountID string) *evidence.Fault {
	args := s.productArguments(w)
	if accountID != "" {
		return s.readPages(ctx, w.task(), withAccount(w, args, account{ID: accountID}))
	}
	if s.request.Operator == "" || !s.link.allowlist.allowsNaturalKey(args.Version) {
		return s.readPages(ctx, w.task(), args)
	}
	if !s.capabilities.NeedsAccount {
		fault := s.readPages(ctx, w.task(), args)
		if !fault.Is(evidence.FaultAccount, evidence.FaultFailed, evidence.FaultArguments, evidence.FaultEmpty) {
			return fault
		}
	}
	naturalKey := account{Brand: &brand{Domain: s.request.Brand}, Operator: s.request.Operator}
	return s.readPages(ctx, w.task(), withAccount(w, args, naturalKey))
}

func withAccount(w way, args arguments, a account) arguments {
	args.Account = &a
	if w == byList { // it takes one source for the brand
		args.Brand = nil
	}
	return args
}

// readPages reads every page of a catalogue, and returns why it has no products.
func (s *survey) readPages(ctx context.Context, task string, args arguments) *evidence.Fault {
	first, args := s.negotiate(ctx, task, args)
	catalogue := observe.ReadCatalogue(first, func(cursor string) *evidence.Call {
		if task == adcp.GetProducts {
			return s.ask(ctx, task, args.atPage(cursor))
		}
		args.Cursor = cursor
		return s.ask(ctx, task, args)
	})
	return catalogue.Fault
}

// productArguments returns the arguments for one way of asking, with the brand but no account.
func (s *survey) productArguments(w way) arguments {
	args := s.versioned()
	if s.request.Brand != "" {
		args.Brand = &brand{Domain: s.request.Brand}
	}
	switch w {
	case byList:
		args.MaxResults = pageSize
		// Unless it is asked for more, a seller need return only each product's id and name.
		args.Fields = []string{
			"product_id", "name", "description", "delivery_type", "pricing_options", "allowed_actions",
		}
		return args
	case byWholesale:
		args.BuyingMode = wholesaleMode
	case byBrief:
		s.addBrief(&args)
	}
	if s.takesArgument(adcp.GetProducts, "pagination") {
		args.Pagination = &pagination{MaxResults: pageSize}
	}
	if args.Brand != nil && s.wantsManifest() {
		args.BrandManifest = &manifest{Name: s.request.Brand, URL: "https://" + s.request.Brand}
		args.Brand = nil
	}
	return args
}

func (s *survey) addBrief(args *arguments) {
	args.Brief = cmp.Or(s.request.Brief, DefaultBrief)
	if s.speaksV3() {
		args.BuyingMode = briefMode
	}
	// A time budget tells the seller not to start slow work, or queue it for a person.
	if s.takesArgument(adcp.GetProducts, "time_budget") {
		allowed := min(s.link.Budget().SideTime(), maxTimeBudget)
		args.TimeBudget = &timeBudget{Interval: max(int(allowed.Seconds()), 1), Unit: "seconds"}
	}
}

// wantsManifest reports whether the seller takes a brand in the form of AdCP 2.5.
func (s *survey) wantsManifest() bool {
	schema := s.schema(adcp.GetProducts)
	return !schema.Has("brand") && (schema.Has("brand_manifest") || !s.speaksV3())
}
