package rungs

import (
	"cmp"
	"net/http"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// accountAdvice says what is left to try with a seller that wants to know the buyer.
func (f *facts) accountAdvice() wording.Message {
	sentAccount := f.SeenAs.Account != "" || f.SeenAs.Operator != ""
	switch {
	case f.Identity.Account == "" && f.Identity.Operator == "":
		return AdviseAccount.With()
	case f.Identity.Account == "" && !sentAccount:
		const format = "only the brand was sent, because this seller may open an account on its default terms " +
			"when it is told your agency too, and it showed no existing one. " +
			"Ask it for your account's id, or %s"
		return say(format, AdviseNewAccount)
	}
	return say("check the brand, agency and account with the seller; it may have to set the account up first")
}

func (f *facts) credentialsAdvice(fault *evidence.Fault) wording.Message {
	scheme := cmp.Or(fault.Scheme, f.Scheme)
	refusedAt := fault.Place.In
	switch {
	case refusedAt != nil && redact.OriginOf(refusedAt.URL) != redact.OriginOf(f.Target):
		const format = "the agent is at another origin, and credentials go only to the one you name. " +
			"If you trust it, check %s itself; %s"
		return say(format, refusedAt.URL, adviceForScheme(scheme))
	case scheme == evidence.SchemeTenant:
		return adviceForScheme(scheme)
	case f.SignIn == evidence.SignInOpen:
		return say("it offers a sign-in: %s. Or %s", AdviseLogin, AdviseToken)
	case f.SignIn == evidence.SignInByClient:
		return say("it offers a sign-in: %s. Or %s", askForClientID(), AdviseToken)
	case f.Identity.Anonymous(), evidence.IsComputedScheme(scheme):
		return adviceForScheme(scheme)
	case scheme == evidence.SchemeSignature:
		return say("it wants signed requests, which rungcheck does not send; " +
			"ask the seller for a token that needs none")
	case scheme == evidence.SchemeSignInPage:
		return say("the gateway in front of the agent does not take them; ask the seller what a program should send")
	case strings.Contains(strings.ToUpper(fault.Code), "SCOPE"), fault.Code == "PERMISSION_DENIED":
		return say("ask the seller for credentials that may read its catalogue")
	case scheme != "" && !strings.EqualFold(scheme, "bearer"):
		return say("check that they are current, and of the right kind; %s", adviceForScheme(scheme))
	case scheme != "":
		return say("check that they are current and meant for this address, which asks for the %s scheme", scheme)
	}
	return say("check that they are current, and meant for this address")
}

func askForClientID() wording.Message {
	return say("ask the seller for an OAuth client id, and %s", AdviseClientID)
}

func adviceForScheme(scheme string) wording.Message {
	lower := strings.ToLower(scheme)
	switch {
	case scheme == "":
		return AdviseToken.With()
	case scheme == evidence.SchemeSignature:
		return say("it wants signed requests, which rungcheck does not send: %s", AdviseToken)
	case scheme == evidence.SchemeSignInPage:
		return say("that page is for people, and a program needs a token: %s", AdviseToken)
	case scheme == evidence.SchemeTenant:
		const format = "ask which header names its tenant, such as x-adcp-tenant, and %s. If there is none, %s"
		return say(format, AdviseHeader, AdviseToken)
	case evidence.IsComputedScheme(scheme):
		return say("it asks for the %s scheme, which rungcheck does not speak: %s", scheme, AdviseToken)
	case lower == "bearer":
		return say("it asks for a Bearer token: %s", AdviseToken)
	case lower == "basic":
		return say("it asks for Basic authentication: %s", AdviseBasic)
	case strings.HasPrefix(lower, "oauth"):
		return say("it asks for OAuth: %s", AdviseOAuth)
	}
	return say("it asks for the %s scheme: %s", scheme, AdviseHeader)
}

// GatewayAdvice gives the status and the next step for a fault of whatever stands between
// the buyer and the agent. They are the same whichever call met it.
func GatewayAdvice(fault *evidence.Fault) (status Status, next wording.Message, known bool) {
	d, known := gatewayDiagnosis(fault)
	return d.status, d.next, known
}

// accountStanding explains the refusal of an account that the seller already knows.
func accountStanding(code string) (diagnosis, bool) {
	switch strings.ToUpper(code) {
	case "ACCOUNT_SUSPENDED":
		next := say("ask the seller why, and to restore it")
		return diagnosis{Blocked, say("the seller has suspended your account"), next}, true
	case "ACCOUNT_PAYMENT_REQUIRED":
		next := say("ask the seller what is owed")
		return diagnosis{Blocked, say("the seller wants payment on your account"), next}, true
	case "ACCOUNT_SETUP_REQUIRED":
		next := say("ask the seller what is left to do, such as terms to sign")
		return diagnosis{AuthRequired, say("your account at the seller is not fully set up"), next}, true
	}
	return diagnosis{}, false
}

func gatewayDiagnosis(fault *evidence.Fault) (diagnosis, bool) {
	const notYours = ". Nothing on your side can put that right"
	switch fault.Kind {
	case evidence.FaultAccount:
		return accountStanding(fault.Code)
	case evidence.FaultBotFilter:
		next := say(`ask the seller to let the user agent "rungcheck", or your address, through`)
		return diagnosis{Blocked, say("a bot filter or firewall stands in the way"), next}, true
	case evidence.FaultCaller:
		if fault.Status == http.StatusPaymentRequired {
			next := say("ask the seller who is to pay, and for a way to read its catalogue without charge")
			return diagnosis{Blocked, say("the seller's server asks for payment"), next}, true
		}
		next := say("ask the seller why, and to let you back in; naming a brand or trying again will not help")
		return diagnosis{Blocked, say("the seller has suspended or blocked this caller"), next}, true
	case evidence.FaultCertificate:
		next := say("ask the seller for one that it accepts, and %s", AdviseCertificate)
		return diagnosis{AuthRequired, say("the seller wants a client certificate"), next}, true
	case evidence.FaultTokenAddress:
		next := say("ask the seller which address issues your tokens, and %s", AdviseTokenAddress)
		return diagnosis{AuthRequired, say("no OAuth token address could be used"), next}, true
	case evidence.FaultLogin:
		next := say("try again. If the seller does not let you in that way, %s", AdviseToken)
		return diagnosis{AuthRequired, say("the sign-in did not finish"), next}, true
	case evidence.FaultNoLogin:
		next := say("check again without signing in. If it wants credentials, %s", AdviseToken)
		return diagnosis{AuthRequired, say("the seller offers no sign-in that can be used"), next}, true
	case evidence.FaultClientID:
		summary := say("the seller's sign-in is only for programs that it knows")
		return diagnosis{AuthRequired, summary, askForClientID()}, true
	case evidence.FaultHost:
		next := say("ask the seller to add this address to the host names that its server allows" + notYours)
		return diagnosis{ProtocolError, say("the seller's server refuses its own name"), next}, true
	case evidence.FaultOwnAddress:
		next := say("ask the seller to publish its public address there" + notYours)
		return diagnosis{ProtocolError, say("the agent gives a wrong address for itself"), next}, true
	case evidence.FaultSeveral:
		next := say("to choose the one that you buy from, %s", AdviseTenant)
		return diagnosis{ProtocolError, say("several sales agents share that address"), next}, true
	case evidence.FaultRenamed:
		next := say("ask the seller for an address that keeps AdCP's own names" + notYours)
		return diagnosis{ProtocolError, say("the agent's tools have been renamed"), next}, true
	}
	return diagnosis{}, false
}
