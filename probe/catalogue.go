package probe

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

const (
	pageSize    = 100 // the most that AdCP allows
	maxAttempts = 5   // shapes of one request
)

// readCatalogue asks for the products in each way that the seller leaves open,
// the least intrusive first, until one gives some.
func (s *survey) readCatalogue(ctx context.Context) {
	compact := s.tools.Has(adcp.ListProducts) || slices.Contains(s.caps.Lifecycle, adcp.ListProducts)
	sells := compact || s.tools.Has(adcp.GetProducts) || !s.tools.Complete || slices.Contains(s.caps.Protocols, "media_buy")
	if !sells {
		return
	}
	// Only get_products shows the cancellation policy, so it is tried even when unlisted.
	var fault *evidence.Fault
	if s.Brief == "" && slices.Contains(s.caps.BuyingModes, "wholesale") {
		fault = s.readPages(ctx, adcp.GetProducts, s.productArguments("wholesale"))
		// A seller may keep the whole catalogue for customers, and still answer a brief.
		if keptBack := fault != nil && (fault.Kind == evidence.FaultAccount || fault.Code == "PERMISSION_DENIED"); !keptBack && !leavesRoom(fault) {
			return
		}
	}
	if fault == nil || fault.Kind != evidence.FaultNoTool {
		fault = s.readPages(ctx, adcp.GetProducts, s.productArguments("brief"))
	}
	// A gateway may refuse an unlisted tool as it would a stranger.
	if compact && fault != nil && (leavesRoom(fault) || !s.tools.Has(adcp.GetProducts) && !fault.Unreachable()) {
		args := s.versioned(adcp.ListProducts)
		args.MaxResults = pageSize
		s.identify(&args)
		s.readPages(ctx, adcp.ListProducts, s.fitted(adcp.ListProducts, args))
	}
}

// leavesRoom reports whether asking another way might get past a failure.
func leavesRoom(fault *evidence.Fault) bool {
	return fault != nil && slices.Contains([]evidence.FaultKind{
		evidence.FaultNoTool, evidence.FaultNotHere, evidence.FaultArguments, evidence.FaultFailed, evidence.FaultEmpty, evidence.FaultProse,
	}, fault.Kind)
}

// readPages reads every page of a catalogue, and returns why it has no products.
func (s *survey) readPages(ctx context.Context, task string, args arguments) *evidence.Fault {
	first, args := s.negotiate(ctx, task, args)
	return observe.ReadCatalogue(first, func(cursor string) *evidence.Call {
		if task == adcp.ListProducts {
			args.Cursor = cursor
		} else {
			args.Pagination = &pagination{MaxResults: cmp.Or(args.Pagination, &pagination{}).MaxResults, Cursor: cursor}
		}
		return s.ask(ctx, task, args)
	}).Fault
}

func (s *survey) ask(ctx context.Context, task string, args arguments) *evidence.Call {
	if args.IdempotencyKey != "" {
		args.IdempotencyKey = rand.Text()
	}
	return s.session.task(ctx, task, s.wrap(task, args))
}

// negotiate calls a task, and again with less each time that the seller rejects an
// argument or the version. It returns the last call and the arguments it had.
func (s *survey) negotiate(ctx context.Context, task string, args arguments) (*evidence.Call, arguments) {
	var rejectedPins []adcp.Release
	for attempt := 1; ; attempt++ {
		c := s.ask(ctx, task, args)
		if c.Fault == nil || attempt == maxAttempts {
			return c, args
		}
		next := args
		switch c.Fault.Kind {
		case evidence.FaultVersion:
			rejectedPins = append(rejectedPins, adcp.Release(args.Version))
			offered := adcp.Releases(c.Fault.Versions)
			if len(offered) == 0 {
				offered = s.caps.Releases
			}
			if next.Version = string(adcp.Pin(offered, rejectedPins)); next.Version == "" && args.Version == "" {
				next.Major = 0
			}
		case evidence.FaultArguments:
			// A seller that names one argument at a time would use up the attempts.
			if next = retreat(args, c.Fault); attempt > 1 {
				next.IdempotencyKey, next.TimeBudget, next.Pagination = "", nil, nil
			}
		}
		if string(encode(next)) == string(encode(args)) {
			return c, args
		}
		args = next
	}
}

// retreat drops the arguments that an error names. If it names none, it drops the
// niceties, then the version, then the buying mode. What chooses the products (the
// brief, the wholesale mode) always stays, and whom they are for unless it is named.
func retreat(args arguments, fault *evidence.Fault) arguments {
	wholesale := args.BuyingMode == "wholesale"
	if wholesale && (fault.Names("wholesale") || fault.Names("buying_mode")) {
		return args
	}
	among := func(names ...string) func(string) bool {
		return func(name string) bool { return slices.Contains(names, name) }
	}
	had := len(args.names())
	for _, drop := range []func(string) bool{
		fault.Names,
		among("idempotency_key", "time_budget", "pagination", "max_results"),
		among("adcp_version", "adcp_major_version"),
		among("buying_mode"),
	} {
		kept := args.keep(func(name string) bool { return name == "brief" || wholesale && name == "buying_mode" || !drop(name) })
		if len(kept) < had {
			break
		}
	}
	return args
}

// speaksV3 reports whether anything suggests AdCP 3. A broken capabilities reply
// never downgrades a seller.
func (s *survey) speaksV3() bool {
	if len(s.caps.Majors) > 0 {
		return slices.Max(s.caps.Majors) >= 3
	}
	return s.caps.Read || s.tools.Has(adcp.GetCapabilities) || !s.tools.Complete || s.tools.Has(adcp.ListProducts) ||
		s.schema(adcp.GetProducts).Has("buying_mode")
}

// versioned starts a task's arguments with the version fields. Without a pin some
// sellers answer in their oldest release, which hides the ladder's fields.
func (s *survey) versioned(task string) (args arguments) {
	if s.speaksV3() {
		args.Major, args.Version = 3, string(adcp.Pin(s.caps.Releases, nil))
	}
	return s.fitted(task, args)
}

// fitted drops what a closed schema would refuse. An open one often declares less
// than the seller reads.
func (s *survey) fitted(task string, args arguments) arguments {
	if schema := s.schema(task); schema.Closed && !schema.Hidden() {
		args.keep(schema.Has)
	}
	return args
}

func (s *survey) productArguments(mode string) arguments {
	args, schema, v3 := s.versioned(adcp.GetProducts), s.schema(adcp.GetProducts), s.speaksV3()
	takes := func(name string) bool { return schema.Has(name) || v3 && schema.Hidden() }
	if v3 {
		args.BuyingMode = mode
	}
	if mode == "brief" {
		args.Brief = cmp.Or(s.Brief, DefaultBrief)
		if takes("time_budget") { // tells the seller not to start slow work, or queue it for a person
			args.TimeBudget = &timeBudget{Interval: int(min(max(s.budget.timeout/3/time.Second, 1), 20)), Unit: "seconds"}
		}
	}
	if takes("pagination") {
		args.Pagination = &pagination{MaxResults: pageSize}
	}
	// 3.1 lets a seller refuse even a read that has no key.
	if max(adcp.Release(args.Version).Line(), s.caps.Echo.Line()) >= adcp.Line31 || schema.Has("idempotency_key") {
		args.IdempotencyKey = "fresh for each request"
	}
	s.identify(&args)
	if args.Brand != nil && !schema.Has("brand") && (!v3 || schema.Has("brand_manifest")) {
		args.Brand, args.BrandManifest = nil, &manifest{Name: s.Brand, URL: "https://" + s.Brand}
	}
	return s.fitted(adcp.GetProducts, args)
}

// identify says whom the catalogue is for. A brand is its domain alone, since 3.0
// sellers refuse the keys that 3.1 added.
func (s *survey) identify(args *arguments) {
	if s.Brand != "" {
		args.Brand = &brand{Domain: s.Brand}
	}
	if s.Account != "" {
		args.Account = &account{ID: s.Account}
	} else if s.Operator != "" {
		args.Account = &account{Brand: args.Brand, Operator: s.Operator}
	}
}
