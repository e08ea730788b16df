package evidence

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// JSON-RPC's own error codes, and those that AdCP reserves.
const (
	rpcNoMethod      = "-32601"
	rpcInvalidParams = "-32602"
	rpcUnavailable   = "-32027"
	rpcAuthRequired  = "-32028"
	rpcRateLimited   = "-32029"
)

// longestWait is the most that AdCP lets an error ask for, in seconds.
const longestWait = 3600

// rpcFault classifies a JSON-RPC error.
func (c *Call) rpcFault(failure gjson.Result) *Fault {
	var code, message, data gjson.Result
	lenient.Pick(failure, lenient.Fields{"code": &code, "message": &message, "data": &data})
	fault := c.proseFault(cmp.Or(message.Str, failure.Str), FaultFailed)
	fault.detail += wording.Clip(data.Raw, maxDetail)
	adcpError := lenient.Get(data, "adcp_error")
	switch {
	case adcpError.IsObject():
		fault = c.adcpFault(adcpError)
	case lenient.Get(data, "supported_versions").Exists():
		fault.Kind = FaultVersion
		fault.Versions = supportedVersions(data)
	case code.Type == gjson.String: // JSON-RPC's codes are numbers, so this one is the seller's own
		fault = c.adcpFault(failure)
	case code.Raw == rpcRateLimited:
		fault.Kind = FaultRateLimit
		fault.Transient = true
	case code.Raw == rpcAuthRequired:
		fault.Kind = FaultCredentials
	case code.Raw == rpcUnavailable:
		fault.Transient = true
	case code.Raw == rpcNoMethod:
		fault.Kind = FaultNoTool
	case code.Raw == rpcInvalidParams && fault.Kind == FaultFailed:
		fault.Kind = FaultArguments
	}
	fault.Place.Pointer = "/error"
	return fault
}

// adcpFault classifies an AdCP error object, by its code where that is known.
func (c *Call) adcpFault(failure gjson.Result) *Fault {
	var code, message, recovery, wait, details, data gjson.Result
	lenient.Pick(failure, lenient.Fields{
		"code":        &code,
		"message":     &message,
		"recovery":    &recovery,
		"retry_after": &wait,
		"details":     &details,
		"data":        &data,
	})
	fault := c.proseFault(cmp.Or(message.Str, code.Str), FaultFailed)
	fault.Code = lenient.Name(code)
	fault.detail = wording.Clip(failure.Raw, maxDetail)
	fault.Kind = kindOfCode(strings.ToUpper(fault.Code), fault.Kind)
	fault.RetryAfter = time.Duration(min(max(wait.Num, 0), longestWait) * float64(time.Second))
	switch fault.Kind {
	case FaultVersion:
		fault.Versions = append(supportedVersions(details), supportedVersions(data)...)
	case FaultRateLimit:
		fault.Transient = true
	case FaultCredentials:
		if wantsSignature().MatchString(fault.Code) {
			fault.Scheme = SchemeSignature
		}
	case FaultFailed:
		fault.Transient = recovery.Str == "transient" || fault.Code == "SERVICE_UNAVAILABLE"
	default:
		c.recogniseUnknownBuyer(fault)
	}
	return fault
}

// kindOfCode classifies an AdCP error code. ByProse is what its message suggests.
func kindOfCode(code string, byProse FaultKind) FaultKind {
	switch code {
	case "REQUIRES_AUTH", "PERMISSION_DENIED", "SCOPE_INSUFFICIENT", "UNAUTHORIZED", "UNAUTHENTICATED", "FORBIDDEN",
		"INVALID_AUTH_TOKEN", "READ_ONLY_SCOPE":
		return FaultCredentials
	case "AGENT_SUSPENDED", "AGENT_BLOCKED":
		return FaultCaller
	case "BRAND_REQUIRED":
		return FaultAccount
	case "RATE_LIMITED":
		return FaultRateLimit
	case "VERSION_UNSUPPORTED":
		return FaultVersion
	case "INVALID_REQUEST", "VALIDATION_ERROR", "UNSUPPORTED_FEATURE":
		if byProse == FaultFailed {
			return FaultArguments
		}
	}
	switch {
	case strings.HasPrefix(code, "AUTH"), strings.HasPrefix(code, "REQUEST_SIGNATURE_"):
		return FaultCredentials
	case strings.HasPrefix(code, "ACCOUNT_"):
		return FaultAccount
	}
	return byProse
}

func supportedVersions(holder gjson.Result) []string {
	return lenient.Names(lenient.Get(holder, "supported_versions"))
}

// payloadFault returns the failure that a payload reports, if any.
func (c *Call) payloadFault(payload gjson.Result, pointer string) *Fault {
	var adcpError, list, plain, status, message, reason gjson.Result
	lenient.Pick(payload, lenient.Fields{
		"adcp_error": &adcpError,
		"errors":     &list,
		"error":      &plain,
		"status":     &status,
		"message":    &message,
		"reason":     &reason,
	})
	at := func(path string, fault *Fault) *Fault {
		fault.Place.Pointer += pointer + path
		return fault
	}
	switch {
	case adcpError.IsObject():
		return at("/adcp_error", c.adcpFault(adcpError))
	case lenient.First(list).IsObject():
		return at("/errors/0", c.adcpFault(lenient.First(list)))
	case plain.IsObject():
		return at("/error", c.adcpFault(plain))
	case plain.Str != "":
		return at("/error", c.proseFault(plain.Str+" "+message.Str, FaultFailed))
	case isUnfinished(status.Str):
		return at("/status", c.statusFault(status.Str, cmp.Or(reason.Str, message.Str)))
	}
	return nil
}

// statusFault explains a task that did not complete.
func (c *Call) statusFault(status, prose string) *Fault {
	fault := c.proseFault(prose, FaultFailed)
	fault.Cause = wording.Say("the request is %s", status)
	fault.Place.Shows = fault.Reason().String()
	switch status {
	case "auth-required":
		fault.Kind = FaultCredentials
	case "input-required", "working", "submitted":
		fault.Kind = FaultPending
	}
	return fault
}
