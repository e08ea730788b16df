package evidence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"rungcheck/pattern"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// maxDetail bounds the error text that is searched for clues.
const maxDetail = 8 << 10

// anyOf matches any of the alternatives, in any case.
func anyOf(alternatives ...string) func() *regexp.Regexp {
	return pattern.AnyCase(strings.Join(alternatives, "|"))
}

// A seller's error prose is read only to choose a retry or to explain a missing
// catalogue, never to score.
var (
	echoedInput = anyOf(`input_value=.*?input_type`) // pydantic repeats the whole input

	saysNoTool = anyOf(
		`unknown (tool|skill)`,
		`(tool|skill|method)\b.{0,60}\bnot (found|supported)`,
		`no such tool`,
	)
	barsCaller = anyOf(
		`\bagent_(suspended|blocked)\b`,
		`\b(this (agent|caller)|your (agent|caller|account)) (is|has been) (suspended|blocked|banned)`,
	)
	namesOutage = anyOf(
		`\bupstream\b|connection (refused|reset)|\btimed out\b|bad gateway|gateway time-?out`,
		`\b(retry|try again) later|\bmaintenance\b`,
	)
	wantsSignature = anyOf(
		`request_signature_|must be signed`,
		`(request|message) signature\b.{0,12}\b(required|missing)`,
	)
	namesIdempotencyKey = anyOf(`idempotency[ _-]?key`)
	aboutMCPVersion     = anyOf(`(protocol|mcp)[ _-]?version|supported[ _]?versions`)
	date                = anyOf(`\b20\d\d-\d\d-\d\d\b`)
	wantsCredentials    = anyOf(
		`\bauth(entication|orization)?[ _-](is[ _])?(required|error|failed|missing|invalid)`,
		`requires?[ _]auth|unauthori[sz]ed|unauthenticated|not authenticated|permission[ _]denied`,
		`(missing|invalid|expired)\b.{0,30}\b(token|api[ _-]key|credentials|x-adcp-auth)`,
		`(token|api[ _-]key|credentials)\b.{0,12}\b(required|invalid|expired)`,
	)
	wantsAccount = anyOf(
		`\b(brand|brand_manifest|account)\b(?s:.){0,24}\brequired`,
		`\b(missing|requires?|required)\b(?s:.){0,30}\b(brand|brand_manifest|account)\b`,
		`account resolution failed`,
		`reading 'ctx_metadata'`, // how the official SDK's sellers fail when no account is sent
	)
	wantsTenant = anyOf(
		`\b(no|missing|unknown|invalid|determine|resolve) (the )?(x-adcp-|x-)?tenant`,
		`\btenant([ _-]id)?( header)? (is )?(required|missing|not found)`,
	)
	rejectsArguments = anyOf(
		`validation error|invalid (argument|param|request|input)|-32602`,
		`unexpected (keyword|argument|field)`,
		`(unknown|unrecognized|unsupported) (argument|field|key|param|propert)`,
		`additional propert|extra (inputs|fields)`,
	)
	takesNoSuchArgument = anyOf(
		`unexpected`,
		`(unknown|unrecogni[sz]ed|unsupported|invalid) (keyword|argument|field|key|param|propert)`,
		`additional ?propert|extra (inputs|fields)`,
		`not (allowed|accepted|supported)`,
	)
)

// proseFault classifies a failure that came with no code that we know.
func (c *Call) proseFault(prose string, otherwise FaultKind) *Fault {
	prose = echoedInput().ReplaceAllString(wording.Clip(prose, maxDetail), "input_type")
	fault := &Fault{Kind: otherwise, Call: c.Label(), Said: lenient.OneLine(prose), Place: c.Place, detail: prose}
	fault.Place.Shows = fault.Said
	switch {
	case barsCaller().MatchString(prose):
		fault.Kind = FaultCaller
	case wantsSignature().MatchString(prose):
		fault.Kind = FaultCredentials
		fault.Scheme = SchemeSignature
	case wantsCredentials().MatchString(prose):
		fault.Kind = FaultCredentials
	case otherwise == FaultProse:
		// It is an answer and no error, so its words mean nothing more.
	case saysNoTool().MatchString(prose):
		fault.Kind = FaultNoTool
	case wantsAccount().MatchString(prose):
		fault.Kind = FaultAccount
	case rejectsArguments().MatchString(prose):
		fault.Kind = FaultArguments
	}
	c.recogniseUnknownBuyer(fault)
	return fault
}

// recogniseUnknownBuyer tells a refusal of this brand or account from a seller that takes
// no such argument. Only the second may be asked again without it.
func (c *Call) recogniseUnknownBuyer(fault *Fault) {
	if fault.Kind != FaultArguments || takesNoSuchArgument().MatchString(fault.detail) {
		return
	}
	for _, argument := range []string{"brand", "account"} {
		if lenient.Get(c.Args, argument).Exists() && fault.Names(argument) {
			fault.Kind = FaultAccount
		}
	}
}

// Names reports whether the error mentions an argument, as a whole word.
func (f *Fault) Names(argument string) bool {
	words := strings.FieldsFunc(strings.ToLower(f.detail), func(char rune) bool {
		return char > unicode.MaxASCII || char == '-' || !lenient.IsWordByte(byte(char))
	})
	return slices.Contains(words, argument)
}

// WantsIdempotencyKey reports whether a request that had no key was refused for that.
func (f *Fault) WantsIdempotencyKey() bool {
	// An error about some other argument may list all those that are taken.
	return namesIdempotencyKey().MatchString(f.detail) && !takesNoSuchArgument().MatchString(f.detail)
}

// NamesOutage reports whether the seller blames trouble of its own that may pass.
func (f *Fault) NamesOutage() bool { return namesOutage().MatchString(f.Said) }

// WantsTenant reports whether the server could not tell which of its sellers was meant.
func (f *Fault) WantsTenant() bool {
	if !f.Is(FaultFailed, FaultArguments, FaultCredentials) || f.Scheme != "" {
		return false
	}
	return wantsTenant().MatchString(f.Said) && !wantsCredentials().MatchString(f.Said)
}

// RejectsMCPVersion reports whether the fault is a refusal of the version of MCP that was offered.
func (f *Fault) RejectsMCPVersion() bool {
	return (f.AboutTheRequest() || f.Is(FaultVersion, FaultSession)) && aboutMCPVersion().MatchString(f.detail)
}

// MCPVersions returns the versions of MCP that a refusal of ours mentions.
func (f *Fault) MCPVersions() []string {
	if !f.RejectsMCPVersion() {
		return nil
	}
	return date().FindAllString(f.detail, lenient.MaxListLength)
}
