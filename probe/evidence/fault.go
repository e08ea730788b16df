package evidence

import (
	"strings"
	"time"

	"rungcheck/wording"
)

// FaultKind says why a call gave no usable answer.
type FaultKind string

// The kinds of fault.
const (
	FaultCredentials FaultKind = "needs_credentials"
	FaultAccount     FaultKind = "needs_account" // a brand or an account
	FaultOAuth       FaultKind = "oauth_failed"
	FaultBotFilter   FaultKind = "bot_filter"
	FaultRateLimit   FaultKind = "rate_limited"
	FaultGuard       FaultKind = "private_address"
	FaultDNS         FaultKind = "dns"
	FaultTLS         FaultKind = "tls"
	FaultConnect     FaultKind = "connection"
	FaultDropped     FaultKind = "connection_dropped"
	FaultTimeout     FaultKind = "timeout"
	FaultServer      FaultKind = "server_error"
	FaultLimit       FaultKind = "past_limit"
	FaultNotAllowed  FaultKind = "not_allowed" // our own allowlist stopped it
	FaultNotHere     FaultKind = "no_endpoint"
	FaultRedirect    FaultKind = "redirect"
	FaultUnanswered  FaultKind = "unanswered"
	FaultMalformed   FaultKind = "malformed"
	FaultSession     FaultKind = "session_lost"
	FaultNoTool      FaultKind = "no_such_tool"
	FaultVersion     FaultKind = "version_rejected"
	FaultArguments   FaultKind = "arguments_rejected"
	FaultPending     FaultKind = "pending"
	FaultProse       FaultKind = "prose_only"
	FaultFailed      FaultKind = "failed"
	FaultEmpty       FaultKind = "empty"
)

// Fault is a call's failure, classified from the recorded reply.
type Fault struct {
	Kind  FaultKind
	Call  string // the label of the call that failed
	Place Place

	Status int             // the HTTP status, if that was the failure
	Code   string          // the seller's error code
	Said   string          // the seller's own words, on one line
	Cause  wording.Message // what we saw go wrong

	Scheme     string   // the authentication scheme that the seller asks for
	Versions   []string // the releases that it offers instead
	Transient  bool
	RetryAfter time.Duration

	detail string // the seller's whole error, to find the arguments that it names
}

// NewFault returns a fault that we found in a call.
func (c *Call) NewFault(kind FaultKind, cause wording.Message) *Fault {
	f := &Fault{Kind: kind, Call: c.Label(), Cause: cause, Place: c.Place}
	f.Place.Shows = cause.String()
	return f
}

// Reinterpreted returns a copy of the fault, with our own account of it in the place
// of the seller's.
func (f *Fault) Reinterpreted(kind FaultKind, cause wording.Message) *Fault {
	other := *f
	other.Kind = kind
	other.Cause = cause
	other.Said = ""
	return &other
}

// Reason says what went wrong, in our words and then the seller's.
func (f *Fault) Reason() wording.Message {
	return wording.Join(": ", f.Cause, wording.Verbatim(strings.TrimSuffix(f.Said, ".")))
}

// Describe gives the call, the code and the reason: "get_products, HTTP 500: no database".
func (f *Fault) Describe() wording.Message {
	var code wording.Message
	switch {
	case f.Status != 0:
		code = wording.Say("HTTP %d", f.Status)
	case f.Code != f.Said:
		code = wording.Verbatim(f.Code)
	}
	description := wording.Join(": ", code, f.Reason())
	if f.Unreachable() {
		return description // which call it was makes no difference
	}
	return wording.Join(", ", wording.Verbatim(f.Call), description)
}

// AboutTheRequest reports whether the server turned down what was asked, and not us or itself.
func (f *Fault) AboutTheRequest() bool {
	switch f.Kind {
	case FaultArguments, FaultFailed, FaultNotHere, FaultMalformed:
		return !f.Transient
	default:
		return false
	}
}

// Unreachable reports whether nothing at the address answered, so that other paths would not either.
func (f *Fault) Unreachable() bool {
	switch f.Kind {
	case FaultDNS, FaultTLS, FaultConnect, FaultDropped, FaultTimeout, FaultGuard, FaultOAuth:
		return true
	default:
		return false
	}
}
