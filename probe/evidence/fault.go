package evidence

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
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

// maxDetail bounds the error text that is searched for clues.
const maxDetail = 8 << 10

// Fault is a call's failure, classified from the recorded reply.
type Fault struct {
	Kind    FaultKind
	Call    string // the label of the call that failed
	Code    string // the seller's error code, or the HTTP status
	Message string
	Place   Place

	Scheme     string   // the authentication scheme that the seller asks for
	Versions   []string // the releases that it offers instead
	Transient  bool
	RetryAfter time.Duration

	detail string // the whole error, to find the arguments that it names
}

func (c *Call) NewFault(kind FaultKind, message string) *Fault {
	f := &Fault{Kind: kind, Call: c.Label(), Message: lenient.OneLine(message), Place: c.Place, detail: wording.Clip(message, maxDetail)}
	f.Place.Shows = f.Message
	return f
}

// httpFault classifies a reply by its status, and then by its body.
func (c *Call) httpFault() *Fault {
	x := c.Exchange
	root, _ := lenient.Parse(x.Body)
	message := messageOf(root)
	fault := c.payloadFault(root, "")
	if message.failure.IsObject() {
		fault = c.rpcFault(message.failure)
	}
	said := fault != nil
	if !said {
		fault = c.NewFault(FaultFailed, http.StatusText(x.Status))
		if detail := cmp.Or(lenient.Get(root, "detail").Raw, lenient.Get(root, "message").Str); detail != "" {
			fault = c.proseFault(detail, FaultFailed)
		} else if !root.Exists() && !isHTML(x) && strings.TrimSpace(x.Body) != "" {
			fault = c.proseFault(x.Body, FaultFailed)
		}
	}
	if x.Status >= 500 && fault.Code == "" {
		fault.Kind = FaultFailed // a server's own trouble with its database is no refusal of us
	}
	fault.Code = fmt.Sprintf("HTTP %d", x.Status)
	challenge := x.Header.Get("Www-Authenticate")
	scheme, _, _ := strings.Cut(challenge, " ")
	fault.Scheme = wording.Clip(strings.Trim(scheme, ","), lenient.MaxName)
	fault.RetryAfter = max(fault.RetryAfter, retryAfter(x))

	switch status := x.Status; {
	case status == http.StatusUnauthorized, status == http.StatusForbidden && (challenge != "" || fault.Kind == FaultCredentials):
		fault.Kind = FaultCredentials
	case isChallenge(x), status == http.StatusForbidden && isHTML(x):
		fault.Kind, fault.Message = FaultBotFilter, "a bot filter or firewall turned the request away"
	case status == http.StatusForbidden && fault.Kind != FaultAccount:
		fault.Kind = FaultCredentials
	case status == http.StatusTooManyRequests:
		fault.Kind = FaultRateLimit
	case status == http.StatusProxyAuthRequired:
		fault.Kind, fault.Message = FaultConnect, "the proxy wants credentials"
	case status >= 300 && status < 400:
		fault.Kind, fault.Message = FaultRedirect, "it redirects to "+wording.Clip(x.Header.Get("Location"), lenient.MaxName)
	case fault.Kind == FaultCredentials, fault.Kind == FaultAccount, fault.Kind == FaultVersion:
	case status >= 500 && status != http.StatusNotImplemented:
		fault.Kind = FaultServer
	case x.RequestHeader.Get("Mcp-Session-Id") != "" && (status == http.StatusNotFound || lenient.ContainsAny(fault.Message, "session")):
		fault.Kind = FaultSession
	case c.Tool == "" && !message.isReply && status != http.StatusBadRequest, !said && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		fault.Kind = FaultNotHere
	}
	fault.Transient = fault.Kind == FaultServer || fault.Kind == FaultRateLimit
	return fault
}

// retryAfter reads the header in seconds, or as a date against the reply's own clock.
func retryAfter(x *Exchange) time.Duration {
	value := x.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(x.Header.Get("Date"))
	if err != nil {
		now = x.Started
	}
	return until.Sub(now)
}

func isHTML(x *Exchange) bool {
	return lenient.ContainsAny(x.Header.Get("Content-Type"), "html") || strings.HasPrefix(strings.TrimSpace(x.Body), "<")
}

// isChallenge recognises the pages that bot filters put in an agent's place.
func isChallenge(x *Exchange) bool {
	if x.Header.Get("Cf-Mitigated") != "" || x.Header.Get("X-Amzn-Waf-Action") != "" {
		return true
	}
	page := wording.Clip(x.Body, maxDetail)
	if x.Status == http.StatusForbidden && !strings.HasPrefix(page, "{") && lenient.ContainsAny(page, "error code: 10", "captcha", "bot detected", "blocked") {
		return true
	}
	return isHTML(x) && lenient.ContainsAny(page, "<title>just a moment", "checking your browser", "attention required", "are you a robot", "verify you are human")
}

func describeBody(x *Exchange) string {
	switch {
	case strings.TrimSpace(x.Body) == "":
		return "nothing"
	case isHTML(x):
		return "a web page"
	}
	return "something else"
}

// rpcFault classifies a JSON-RPC error.
func (c *Call) rpcFault(failure gjson.Result) *Fault {
	var code, message, data gjson.Result
	lenient.Pick(failure, lenient.Fields{"code": &code, "message": &message, "data": &data})
	fault := c.proseFault(cmp.Or(message.Str, failure.Str), FaultFailed)
	fault.detail += wording.Clip(data.Raw, maxDetail)
	switch adcpError := lenient.Get(data, "adcp_error"); {
	case adcpError.IsObject():
		fault = c.adcpFault(adcpError)
	case lenient.Get(data, "supported_versions").Exists():
		fault.Kind, fault.Versions = FaultVersion, lenient.Names(lenient.Get(data, "supported_versions"))
	case code.Raw == "-32029":
		fault.Kind, fault.Transient = FaultRateLimit, true
	case code.Raw == "-32028":
		fault.Kind = FaultCredentials
	case code.Raw == "-32027":
		fault.Transient = true
	case code.Raw == "-32601":
		fault.Kind = FaultNoTool
	case code.Raw == "-32602" && fault.Kind == FaultFailed:
		fault.Kind = FaultArguments
	}
	fault.Place.Pointer = "/error"
	return fault
}

// adcpFault classifies an AdCP error object, by its code where that is known.
func (c *Call) adcpFault(failure gjson.Result) *Fault {
	var code, message, recovery, wait, details, data gjson.Result
	lenient.Pick(failure, lenient.Fields{"code": &code, "message": &message, "recovery": &recovery, "retry_after": &wait, "details": &details, "data": &data})
	fault := c.proseFault(cmp.Or(message.Str, code.Str), FaultFailed)
	fault.Code, fault.detail = lenient.Name(code), wording.Clip(failure.Raw, maxDetail)
	switch code := strings.ToUpper(fault.Code); {
	case strings.HasPrefix(code, "AUTH"), slices.Contains([]string{"REQUIRES_AUTH", "PERMISSION_DENIED", "SCOPE_INSUFFICIENT", "UNAUTHORIZED", "UNAUTHENTICATED", "FORBIDDEN", "INVALID_AUTH_TOKEN"}, code):
		fault.Kind = FaultCredentials
	case strings.HasPrefix(code, "ACCOUNT_"), code == "BRAND_REQUIRED":
		fault.Kind = FaultAccount
	case code == "RATE_LIMITED":
		fault.Kind = FaultRateLimit
	case code == "VERSION_UNSUPPORTED":
		fault.Kind = FaultVersion
		fault.Versions = append(lenient.Names(lenient.Get(details, "supported_versions")), lenient.Names(lenient.Get(data, "supported_versions"))...)
	case fault.Kind != FaultFailed:
	case code == "INVALID_REQUEST", code == "VALIDATION_ERROR", code == "UNSUPPORTED_FEATURE":
		fault.Kind = FaultArguments
	}
	if fault.Kind == FaultFailed || fault.Kind == FaultRateLimit {
		fault.Transient = recovery.Str == "transient" || fault.Kind == FaultRateLimit || fault.Code == "SERVICE_UNAVAILABLE"
	}
	c.recogniseUnknownBuyer(fault)
	fault.RetryAfter = time.Duration(min(max(wait.Num, 0), 3600) * float64(time.Second))
	return fault
}

// AboutTheRequest reports whether the server turned down what was asked, and not us or itself.
func (f *Fault) AboutTheRequest() bool {
	return !f.Transient && slices.Contains([]FaultKind{FaultArguments, FaultFailed, FaultNotHere, FaultMalformed}, f.Kind)
}

// Unreachable reports whether nothing at the address answered, so that other paths would not either.
func (f *Fault) Unreachable() bool {
	return slices.Contains([]FaultKind{FaultDNS, FaultTLS, FaultConnect, FaultDropped, FaultTimeout, FaultGuard, FaultOAuth}, f.Kind)
}
