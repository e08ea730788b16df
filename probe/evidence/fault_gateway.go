package evidence

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// This file recognises the replies of what stands in front of an agent: gateways,
// sign-in pages and bot filters. Their statuses often suggest the wrong cause.

var (
	rejectsHost = anyOf(
		`(invalid|untrusted|disallowed|unknown|forbidden|blocked) ?(http_)?(host(s|name)?|origin)\b`,
		`\b(host|origin)\b.{0,80}\bnot (allowed|permitted|trusted)`,
	)
	wantsCertificate = anyOf(`no required ssl certificate|client cert(ificate)?\b.{0,24}\b(required|missing)`)
	rejectsNetwork   = anyOf(
		`\bip( address)?\b.{0,60}\b(not (allowed|permitted|authori[sz]ed|(in|on) )|denied|blocked|forbidden)`,
		`\b(not available|unavailable|blocked|denied|restricted)\b.{0,24}\b(your|this) (country|region|location)`,
		`\b(country|region|territory)\b.{0,24}\bnot (allowed|supported)`,
		`\b(missing|no) (origin|referer|user-agent)\b`,
	)
	exceedsQuota  = anyOf(`\bout of\b.{0,24}\bquota`, `\b(quota|rate limit)\b.{0,24}\b(exceeded|reached|exhausted)`)
	isSwitchedOff = anyOf(
		`\b(endpoint|tunnel)\b.{0,80}\bis offline\b`,
		`\b(deployment|web app)[ _].{0,24}(paused|disabled|stopped|suspended)\b`,
	)
	// The second and third are what AWS says of an unknown route to a caller with a token.
	// The rest come from what serves only pages: a file store, a cache, a site's forms.
	hasNoSuchRoute = anyOf(
		`^(?-i:Missing Authentication Token)$`,
		`not a valid key=value pair|invalid key=value pair`,
		`authorization header requires '\w+' parameter`,
		`^(?-i:AccessDenied)\b|not configured to allow the HTTP request method|\bcsrf\b`,
	)
)

// gatewayFault returns the true cause of a fault that did not come from the agent, or nil.
func (c *Call) gatewayFault(fault *Fault) *Fault {
	x := c.Exchange
	asksToSignIn := x.Header.Get("Www-Authenticate") != ""
	switch {
	case hasChallengeHeader(x.Header):
		return turnedAway(fault)
	case x.redirects():
		return c.redirectFault(fault)
	case x.Status == http.StatusProxyAuthRequired:
		return fault.Reinterpreted(FaultConnect, wording.Say("the proxy wants credentials"))
	case x.Status == http.StatusUnavailableForLegalReasons,
		x.Status == http.StatusForbidden && !asksToSignIn && rejectsNetwork().MatchString(fault.Said):
		fault.Kind = FaultBotFilter // a firewall, which no credentials get past
		return fault
	case x.Status == http.StatusForbidden && exceedsQuota().MatchString(fault.Said):
		fault.Kind = FaultRateLimit
		return fault
	case asksToSignIn, c.Method == MethodCallTool && startsAsObject(x.Body), x.Status >= 500:
		return nil
	case wantsCertificate().MatchString(wording.Clip(x.Body, maxDetail)):
		fault.Kind = FaultCertificate
		return fault
	case x.Status == http.StatusMisdirectedRequest, rejectsHost().MatchString(fault.Said):
		fault.Kind = FaultHost
		return fault
	case x.Status == http.StatusForbidden && hasNoSuchRoute().MatchString(fault.Said):
		fault.Kind = FaultNotHere
		return fault
	case x.Status != http.StatusUnauthorized && isSwitchedOff().MatchString(fault.Said):
		fault.Kind = FaultServer
		return fault
	}
	return nil
}

// turnedAway blames a bot filter or firewall, and keeps any words of its own.
func turnedAway(fault *Fault) *Fault {
	if fault.Said == "" {
		return fault.Reinterpreted(FaultBotFilter, wording.Say("a bot filter or firewall turned the request away"))
	}
	fault.Kind = FaultBotFilter
	return fault
}

// Obstacle returns what stood in the way of a request that was not for an agent, such as
// one for a token: a bot filter, a rate limit or an outage. It is empty for any other reply.
func Obstacle(status int, header http.Header, body string) FaultKind {
	switch {
	case isChallenge(&Exchange{Status: status, Header: header, Body: body}):
		return FaultBotFilter
	case status == http.StatusTooManyRequests:
		return FaultRateLimit
	case status >= 500:
		return FaultServer
	}
	return ""
}

func (c *Call) redirectFault(fault *Fault) *Fault {
	location := c.Exchange.Header.Get("Location")
	from, err := url.Parse(c.Exchange.URL)
	if err == nil {
		if to, err := from.Parse(location); err == nil && IsSignIn(from, to) {
			page := wording.Clip(to.Host+to.Path, lenient.MaxName)
			fault = fault.Reinterpreted(FaultCredentials, wording.Say("it redirects to a sign-in page, %s", page))
			fault.Scheme = SchemeSignInPage
			return fault
		}
	}
	cause := wording.Say("it redirects to %s", wording.Clip(location, lenient.MaxName))
	return fault.Reinterpreted(FaultRedirect, cause)
}

// IsSignIn reports whether a redirect leads to a page on which a person signs in. Such
// a page is named for that, or is told where to send the person back.
func IsSignIn(from, to *url.URL) bool {
	if strings.Trim(to.Path, "/") != "" && strings.Trim(to.Path, "/") == strings.Trim(from.Path, "/") {
		return false // the same agent, moved
	}
	had := from.Query()
	for name := range to.Query() {
		if !had.Has(name) && isReturnParameter(name) {
			return true
		}
	}
	if strings.HasSuffix(strings.TrimSuffix(to.Path, "/"), "/mcp") {
		return false
	}
	name := strings.ToLower(to.Hostname() + to.Path)
	name = strings.NewReplacer("sign-in", "signin", "sign_in", "signin").Replace(name)
	words := strings.FieldsFunc(name, func(char rune) bool { return !unicode.IsLetter(char) })
	return slices.ContainsFunc(words, isSignInWord)
}

func isReturnParameter(name string) bool {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "") {
	case "redirecturi", "redirecturl", "returnto", "returnurl", "callbackurl", "next", "rd", "continue",
		"clientid", "samlrequest":
		return true
	}
	return false
}

func isSignInWord(word string) bool {
	switch word {
	case "login", "logon", "signin", "sso", "saml", "oauth", "oidc", "auth", "authorize", "authenticate":
		return true
	}
	return false
}

// hasChallengeHeader recognises the headers by which an edge network says that it
// answered in the server's place, such as Cf-Mitigated and X-Vercel-Mitigated.
func hasChallengeHeader(header http.Header) bool {
	for name := range header {
		name = strings.ToLower(name)
		if strings.HasSuffix(name, "-mitigated") || strings.HasSuffix(name, "-waf-action") ||
			strings.HasSuffix(name, "-challenge-token") || name == "sg-captcha" {
			return true
		}
	}
	return false
}

// isChallenge recognises what bot filters put in an agent's place.
func isChallenge(x *Exchange) bool {
	if hasChallengeHeader(x.Header) {
		return true
	}
	page := wording.Clip(x.Body, maxDetail)
	plainRefusal := x.Status == http.StatusForbidden && !strings.HasPrefix(page, "{")
	if plainRefusal && lenient.ContainsAny(page, "error code: 10", "captcha", "bot detected", "blocked") {
		return true
	}
	if x.Status >= 400 && lenient.ContainsAny(page,
		"captcha-delivery.com", "px-captcha", "/captcha.js", "ddos-guard", "kpsdk", "mod_security", "modsecurity") {
		return true
	}
	return isHTML(x) && lenient.ContainsAny(page,
		"<title>just a moment", "checking your browser", "verifying your browser", "attention required",
		"security checkpoint", "are you a robot", "not a bot", "verify you are human", "incapsula incident",
		"_incapsula_resource", "the requested url was rejected")
}

// IsBareRefusal reports whether the fault is a 403 that names no way to sign in.
// Gateways answer so for a route that they do not have.
func (f *Fault) IsBareRefusal() bool {
	if f == nil || f.Status != http.StatusForbidden || f.Scheme != "" {
		return false
	}
	if f.Kind == FaultBotFilter { // as a web server's own page for a folder is taken to be
		return isHTML(f.Place.In) && !isChallenge(f.Place.In)
	}
	return f.Kind == FaultCredentials && (f.Code == "" || strings.EqualFold(f.Code, "forbidden"))
}
