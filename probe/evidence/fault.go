package evidence

import (
	"fmt"
	"slices"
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

	FaultCaller       FaultKind = "caller_barred"     // the seller knows this caller, and has shut it out
	FaultCertificate  FaultKind = "needs_certificate" // a client certificate, or a better one
	FaultTokenAddress FaultKind = "no_token_address"  // none was given, and none that may be used was found
	FaultHost         FaultKind = "host_rejected"     // the server does not know its own public name
	FaultOwnAddress   FaultKind = "wrong_own_address" // its card or stream names an address with no agent
	FaultSeveral      FaultKind = "several_agents"    // behind one gateway
	FaultRenamed      FaultKind = "renamed_tools"     // by a gateway, other than with one prefix

	FaultLogin    FaultKind = "login_failed"    // a sign-in through the browser was begun, and gave no token
	FaultNoLogin  FaultKind = "no_login"        // the agent offers none that may be used
	FaultClientID FaultKind = "needs_client_id" // its sign-in is only for clients that the seller has registered
)

// Values of Fault.Scheme that do not come only from a WWW-Authenticate header.
const (
	SchemeSignature  = "Signature"    // each request must be signed
	SchemeSignInPage = "sign-in page" // a person must sign in with a browser
	SchemeTenant     = "tenant"       // a header must say which of the host's sellers is meant
)

// Failuref returns a failure to record, which is also an error.
func Failuref(kind FaultKind, format string, values ...any) *Failure {
	return &Failure{Kind: kind, Message: fmt.Sprintf(format, values...)}
}

func (f *Failure) Error() string { return f.Message }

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

// Is reports whether there is a fault, and it is of one of these kinds.
func (f *Fault) Is(kinds ...FaultKind) bool { return f != nil && slices.Contains(kinds, f.Kind) }

// AboutTheRequest reports whether the server turned down what was asked, and not us or itself.
func (f *Fault) AboutTheRequest() bool {
	return f.Is(FaultArguments, FaultFailed, FaultNotHere, FaultMalformed) && !f.Transient
}

// Unreachable reports whether nothing at the address answered, so that other paths would not either.
func (f *Fault) Unreachable() bool {
	return f.noConnection() || f.NoToken() || f.Is(FaultCertificate)
}

// NoToken reports whether a call was never sent, because no token could be had for it.
func (f *Fault) NoToken() bool {
	return f.Is(FaultOAuth, FaultTokenAddress, FaultLogin, FaultNoLogin, FaultClientID)
}

// NoAgent reports whether the agent may be at some other address, since it is not at this one.
func (f *Fault) NoAgent() bool { return f.noConnection() || f.Is(FaultNotHere, FaultRedirect) }

func (f *Fault) noConnection() bool {
	return f.Is(FaultDNS, FaultTLS, FaultConnect, FaultDropped, FaultTimeout, FaultGuard)
}
