package probe

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

const (
	maxShapes = 5 // in which one request is tried

	// freshKey stands for an idempotency key. Each request gets its own as it is sent.
	freshKey = "fresh"
)

// ask calls a task once.
func (s *survey) ask(ctx context.Context, task string, args arguments) *evidence.Call {
	if args.IdempotencyKey != "" {
		args.IdempotencyKey = rand.Text()
	}
	return s.session.Task(ctx, s.toolName(task), s.encode(task, args))
}

// negotiate calls a task, and again in another shape each time that the seller rejects an
// argument or the version. It returns the last call, and the arguments that it had.
func (s *survey) negotiate(ctx context.Context, task string, args arguments) (*evidence.Call, arguments) {
	args = s.fitToSchema(task, args)
	var rejected []adcp.Release
	for shape := 1; ; shape++ {
		c := s.ask(ctx, task, args)
		if c.Fault == nil || shape == maxShapes {
			return c, args
		}
		next := args
		switch {
		case args.IdempotencyKey == "" && c.Fault.WantsIdempotencyKey():
			next.IdempotencyKey = freshKey
		case c.Fault.Is(evidence.FaultVersion):
			rejected = append(rejected, adcp.Release(args.Version))
			next = s.withLowerRelease(args, c.Fault, rejected)
		case c.Fault.Is(evidence.FaultArguments) && shape == 1:
			next = withFewerArguments(args, c.Fault)
		case c.Fault.Is(evidence.FaultArguments):
			// A seller that names one argument at a time would use up the shapes.
			next = withFewerArguments(args, c.Fault).without("time_budget", "pagination")
		}
		// The natural key may have been allowed only for the release that is now given up.
		losesKey := next.hasNaturalKey() && !s.link.allowlist.allowsNaturalKey(next.Version)
		if losesKey || reflect.DeepEqual(next, args) {
			return c, args
		}
		args = next
	}
}

// fitToSchema drops what a closed schema would refuse; an open one often declares less than the
// seller reads. It adds an idempotency key only if the schema requires one, because a key
// makes the seller store its reply.
func (s *survey) fitToSchema(task string, args arguments) arguments {
	schema := s.schema(task)
	if slices.Contains(schema.Required, "idempotency_key") {
		args.IdempotencyKey = freshKey
	}
	if !schema.Closed || schema.Hidden() {
		return args
	}
	undeclared := slices.DeleteFunc(args.names(), schema.Has)
	return args.without(undeclared...)
}

// withLowerRelease asks for the highest release that is left, then for none, then for no major version.
func (s *survey) withLowerRelease(args arguments, fault *evidence.Fault, rejected []adcp.Release) arguments {
	offered := adcp.Releases(fault.Versions)
	if len(offered) == 0 {
		offered = s.capabilities.Releases
	}
	pin := string(adcp.Pin(offered, rejected))
	if pin == "" && args.Version == "" {
		args.Major = 0
	}
	args.Version = pin
	return args
}

// withFewerArguments drops the arguments that an error names. If it names none, it drops the
// optional ones, then the version, then the buying mode. What chooses the products (the brief,
// the wholesale mode) always stays, and so does whom they are for, unless it is named.
func withFewerArguments(args arguments, fault *evidence.Fault) arguments {
	staying := []string{"brief"}
	if args.BuyingMode == wholesaleMode {
		if fault.Names(wholesaleMode) || fault.Names("buying_mode") {
			return args
		}
		staying = append(staying, "buying_mode")
	}
	droppable := args.without(staying...).names()
	isAmong := func(names ...string) func(string) bool {
		return func(name string) bool { return slices.Contains(names, name) }
	}
	for _, shouldGo := range []func(name string) bool{
		fault.Names,
		isAmong("time_budget", "pagination", "max_results"),
		isAmong("adcp_version", "adcp_major_version"),
		isAmong("buying_mode", "fields"),
	} {
		going := slices.DeleteFunc(slices.Clone(droppable), func(name string) bool { return !shouldGo(name) })
		if len(going) > 0 {
			return args.without(going...)
		}
	}
	return args
}

// speaksV3 reports whether anything suggests AdCP 3. A broken capabilities reply never
// downgrades a seller.
func (s *survey) speaksV3() bool {
	if len(s.capabilities.Majors) > 0 {
		return slices.Max(s.capabilities.Majors) >= adcp.Line30.Major()
	}
	hasV3Tool := s.tools.Has(adcp.GetCapabilities) || s.tools.Has(adcp.ListProducts)
	return s.capabilities.Read || hasV3Tool || !s.tools.Complete || s.schema(adcp.GetProducts).Has("buying_mode")
}

// takesArgument reports whether a task declares an argument of AdCP 3, or may be assumed to.
func (s *survey) takesArgument(task, argument string) bool {
	schema := s.schema(task)
	return schema.Has(argument) || schema.Hidden() && s.speaksV3()
}

// versioned starts a task's arguments with the version fields. Without a pin some sellers
// answer in their oldest release, which hides the ladder's fields.
func (s *survey) versioned() arguments {
	if !s.speaksV3() {
		return arguments{}
	}
	return arguments{Major: adcp.Latest().Major(), Version: string(adcp.Pin(s.capabilities.Releases, nil))}
}
