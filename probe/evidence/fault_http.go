package evidence

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// insufficientScope is OAuth's error for a good token that may not do what was asked.
const insufficientScope = "insufficient_scope"

// httpFault classifies a reply whose status is no success.
func (c *Call) httpFault() *Fault {
	x := c.Exchange
	root, _ := lenient.Parse(x.Body)
	message := messageOf(root)
	fault := c.payloadFault(root, "")
	if message.failure.IsObject() {
		fault = c.rpcFault(message.failure)
	}
	hasError := fault != nil
	if !hasError {
		fault = c.bodyFault(root)
	}
	if x.Status >= 500 && fault.Code == "" {
		fault.Kind = FaultFailed // a server's own trouble with its database is no refusal of us
	}
	fault.Status = x.Status
	fault.Scheme = cmp.Or(challengeScheme(x.Header), fault.Scheme)
	if fault.Code == "" && lenient.ContainsAny(x.Header.Get("Www-Authenticate"), insufficientScope) {
		fault.Code = insufficientScope
	}
	wait, _ := RetryAfter(x.Header, x.Started)
	fault.RetryAfter = max(fault.RetryAfter, wait)

	if refusal := c.refusal(fault); refusal != nil {
		fault = refusal
	} else {
		fault.Kind = c.kindByStatus(fault, hasError, message.isReply)
	}
	fault.Transient = fault.Kind == FaultServer || fault.Kind == FaultRateLimit
	return fault
}

// bodyFault reads a body that holds neither a JSON-RPC error nor an AdCP one.
func (c *Call) bodyFault(root gjson.Result) *Fault {
	x := c.Exchange
	if detail := cmp.Or(lenient.Get(root, "detail").Raw, lenient.Get(root, "message").Str); detail != "" {
		return c.proseFault(detail, FaultFailed)
	}
	if !root.Exists() && !isHTML(x) && strings.TrimSpace(x.Body) != "" {
		return c.proseFault(x.Body, FaultFailed)
	}
	fault := c.NewFault(FaultFailed, wording.Verbatim(http.StatusText(x.Status)))
	said := challengeError(x.Header)
	// A site's page for a missing path has nothing to add to its status.
	if said == "" && isHTML(x) && x.Status != http.StatusNotFound && !x.redirects() {
		said = readPage(x.Body).quote()
	}
	if said != "" {
		fault.Cause = wording.Message{}
		fault.Said = said
	}
	return fault
}

var errorParameter = anyOf(`\b(?:error|error_description|scope)="([^"]+)"`)

// challengeError returns what a WWW-Authenticate header says is wrong, and any scope that it asks for.
func challengeError(header http.Header) string {
	challenge := wording.Clip(header.Get("Www-Authenticate"), maxDetail)
	if !strings.Contains(challenge, "error") {
		return ""
	}
	var said []string
	for _, parameter := range errorParameter().FindAllStringSubmatch(challenge, -1) {
		said = append(said, parameter[1])
	}
	return lenient.OneLine(strings.Join(said, ", "))
}

// refusal returns the fault if the status says that the request was turned away unread.
func (c *Call) refusal(fault *Fault) *Fault {
	if cause := c.gatewayFault(fault); cause != nil {
		return cause
	}
	x := c.Exchange
	forbidden := x.Status == http.StatusForbidden
	asksToSignIn := fault.Scheme != "" || fault.Kind == FaultCredentials
	switch {
	case fault.Kind == FaultCaller, fault.barsAccount():
	case x.Status == http.StatusUnauthorized, forbidden && asksToSignIn:
		fault.Kind = FaultCredentials
	case isChallenge(x), forbidden && isHTML(x):
		return turnedAway(fault)
	case forbidden && fault.Kind != FaultAccount:
		fault.Kind = FaultCredentials
	case x.Status == http.StatusTooManyRequests:
		fault.Kind = FaultRateLimit
	case x.Status == http.StatusPaymentRequired && fault.Kind == FaultFailed:
		fault.Kind = FaultCaller
	default:
		return nil
	}
	return fault
}

// barsAccount reports whether the seller knows the account and has shut it out.
func (f *Fault) barsAccount() bool {
	code := strings.ToUpper(f.Code)
	return code == "ACCOUNT_SUSPENDED" || code == "ACCOUNT_PAYMENT_REQUIRED"
}

// kindByStatus classifies the remaining statuses. HasError says that the body holds
// an error of some form, and isReply that it is a JSON-RPC reply.
func (c *Call) kindByStatus(fault *Fault, hasError, isReply bool) FaultKind {
	status := c.Exchange.Status
	inSession := c.Exchange.RequestHeader.Get(sessionHeader) != ""
	switch {
	case fault.Kind == FaultCredentials, fault.Kind == FaultAccount, fault.Kind == FaultVersion:
		return fault.Kind
	case status >= 500 && status != http.StatusNotImplemented:
		return FaultServer
	case inSession && (status == http.StatusNotFound || lenient.ContainsAny(fault.Said, "session")):
		return FaultSession
	case c.Tool == "" && !isReply && status != http.StatusBadRequest:
		return FaultNotHere
	case !hasError && (status == http.StatusNotFound || status == http.StatusMethodNotAllowed):
		return FaultNotHere
	}
	return fault.Kind
}

// challengeScheme returns the way of signing in that a reply asks for. Of several, it
// takes the first that a probe can answer.
func challengeScheme(header http.Header) string {
	scheme := ""
	if header.Get("Accept-Signature") != "" {
		scheme = SchemeSignature
	}
	challenges := quotedString().ReplaceAllString(strings.Join(header.Values("Www-Authenticate"), ","), "")
	for part := range strings.SplitSeq(challenges, ",") {
		word, _, _ := strings.Cut(strings.TrimSpace(part), " ")
		switch {
		case word == "", strings.Contains(word, "="): // a parameter of the challenge before
		case strings.EqualFold(word, SchemeSignature):
			scheme = SchemeSignature
		case IsComputedScheme(word):
			scheme = cmp.Or(scheme, word)
		default:
			return wording.Clip(word, lenient.MaxName)
		}
	}
	return scheme
}

// IsComputedScheme reports whether a scheme's header is worked out afresh for each request
// or connection, so that no header that the user could give would do.
func IsComputedScheme(scheme string) bool {
	switch strings.ToLower(scheme) {
	case "negotiate", "ntlm", "kerberos", "digest", "dpop", "hawk", "aws4-hmac-sha256":
		return true
	}
	return false
}

var quotedString = anyOf(`"(\\.|[^"\\])*"`)

// RetryAfter reads how long a reply asks us to wait. A date is measured against the
// reply's own clock, or against now if it shows none.
func RetryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return max(until.Sub(now), 0), true
}

func isHTML(x *Exchange) bool {
	return lenient.ContainsAny(x.Header.Get("Content-Type"), "html") ||
		strings.HasPrefix(strings.TrimSpace(x.Body), "<")
}
