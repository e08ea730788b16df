package evidence

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// Error prose is read only to choose a retry or to explain a missing catalogue,
// never to score.
var prosePatterns = sync.OnceValue(func() (p struct{ echo, noTool, credentials, account, arguments, unexpected *regexp.Regexp }) {
	p.echo = regexp.MustCompile(`input_value=.*?input_type`) // pydantic repeats the whole input
	p.noTool = regexp.MustCompile(`(?i)unknown (tool|skill)|(tool|skill|method)\b.{0,60}\bnot (found|supported)|no such tool`)
	p.credentials = regexp.MustCompile(`(?i)\bauth(entication|orization)?[ _-](is[ _])?(required|error|failed|missing|invalid)|requires?[ _]auth|unauthori[sz]ed|unauthenticated|not authenticated|permission[ _]denied|(missing|invalid|expired)\b.{0,30}\b(token|api[ _-]key|credentials|x-adcp-auth)|(token|api[ _-]key|credentials)\b.{0,12}\b(required|invalid|expired)`)
	// The official SDK's sellers fail on "ctx_metadata" when no account is sent.
	p.account = regexp.MustCompile(`(?is)\b(brand|brand_manifest|account)\b.{0,24}\brequired|\b(missing|requires?|required)\b.{0,30}\b(brand|brand_manifest|account)\b|account resolution failed|reading 'ctx_metadata'`)
	p.arguments = regexp.MustCompile(`(?i)validation error|invalid (argument|param|request|input)|unexpected (keyword|argument|field)|(unknown|unrecognized|unsupported) (argument|field|key|param|propert)|additional propert|extra (inputs|fields)|-32602`)
	p.unexpected = regexp.MustCompile(`(?i)unexpected|(unknown|unrecogni[sz]ed|unsupported|invalid) (keyword|argument|field|key|param|propert)|additional ?propert|extra (inputs|fields)|not (allowed|accepted|supported)`)
	return p
})

// proseFault classifies a failure that came with no code that we know.
func (c *Call) proseFault(prose string, otherwise FaultKind) *Fault {
	patterns := prosePatterns()
	prose = patterns.echo.ReplaceAllString(wording.Clip(prose, maxDetail), "input_type")
	fault := c.NewFault(otherwise, prose)
	switch {
	case patterns.credentials.MatchString(prose):
		fault.Kind = FaultCredentials
	case otherwise == FaultProse:
	case patterns.noTool.MatchString(prose):
		fault.Kind = FaultNoTool
	case patterns.account.MatchString(prose):
		fault.Kind = FaultAccount
	case patterns.arguments.MatchString(prose):
		fault.Kind = FaultArguments
	}
	c.recogniseUnknownBuyer(fault)
	return fault
}

// recogniseUnknownBuyer tells a refusal of this brand or account from a seller that takes
// no such argument. Only the second may be asked again without it.
func (c *Call) recogniseUnknownBuyer(fault *Fault) {
	if fault.Kind != FaultArguments || prosePatterns().unexpected.MatchString(fault.detail) {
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
	return slices.Contains(strings.FieldsFunc(strings.ToLower(f.detail), func(r rune) bool { return r > 127 || !lenient.IsWordByte(byte(r)) || r == '-' }), argument)
}
