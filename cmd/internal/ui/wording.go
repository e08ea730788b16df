package ui

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"rungcheck/report"
	"rungcheck/rungs"
)

// pageTerms names the page's controls where advice names the command line's flags.
// A longer phrase comes before any that it contains.
var pageTerms = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"Ask the seller for a token, put it in an environment variable, and name that with --token-env NAME.", "Ask the seller for a token, and enter it under Credentials.",
		"give --basic-user NAME and --basic-password-env VARIABLE", "enter the user name and password under Credentials",
		"give --oauth-token-url, --oauth-client-id and --oauth-secret-env", "enter the token address, client id and secret under Credentials",
		"with --header 'Name: env:VARIABLE'", "as a header, under Credentials",
		"with --header &#39;Name: env:VARIABLE&#39;", "as a header, under Credentials",
		"with --brand DOMAIN and --operator DOMAIN, or --account ID", "with the brand and agency, or the account, under More options",
		"--brand, --operator and --account", "the brand, agency and account",
		"Save the exchange with --evidence FILE.har", "Download the evidence",
		"with a longer --timeout", "with a longer wait, under More options",
		"with --timeout", "under More options",
		"add --allow-private", "start rungcheck ui again with --allow-private",
		"name that with --ca-file", "start rungcheck ui again with --ca-file FILE",
		"with --brief", "in the brief",
		"more exact --brief", "more exact brief",
		"a probe without --product", "a check with no products named",
		"goes in --governance", "goes under More options",
		"Name the agent with --governance", "Name the agent under More options, and check again",
		"agent at --governance", "governance agent",
		"; save one with `rungcheck probe URL --evidence FILE.har`", "; choose evidence or an exhibit that rungcheck saved",
		"write a new one with `rungcheck answers FILE.har`", "choose an answers file that rungcheck saved",
		"use the columns basic_user and basic_password_env", "enter it under Credentials",
		"one short value is expected here; put quotes around text that has a colon or brackets", "this is too long, or is not one value; keep it under 8 KiB",
		"percent goes only with percent_remaining, and amount only with fixed_fee", "a share goes only with a share of what is left, and an amount only with a fixed fee",
	)
})

func inPageTerms(text string) string { return pageTerms().Replace(text) }

var statusWords = map[rungs.Status]string{
	rungs.AuthRequired:  "it wants credentials or an account",
	rungs.NoProducts:    "it showed no products",
	rungs.NotASeller:    "it is not a seller",
	rungs.Blocked:       "the way is blocked",
	rungs.Unreachable:   "it could not be reached",
	rungs.ProtocolError: "its answer could not be read",
}

// inWords spells one of AdCP's names for someone who has not read the specification.
func inWords(name string) string {
	switch name {
	case rungs.SelfServe:
		return "Without approval"
	case rungs.Conditional:
		return "Alone, within limits"
	case rungs.Approval:
		return "On the seller's approval"
	case rungs.Managed:
		return "Only by the seller"
	case rungs.FeeNone:
		return "No fee"
	case rungs.FeeFixed:
		return "A fixed fee"
	case rungs.FeePercent:
		return "A share of what is left"
	case rungs.FeeFull:
		return "The whole budget"
	}
	return capital(strings.ReplaceAll(report.Clean(name), "_", " "))
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence turns an error's text into a sentence that is safe to show.
func sentence(text string) string {
	if text = capital(report.Clean(text)); strings.HasSuffix(text, "?") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
