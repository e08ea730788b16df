package ui

import (
	"strings"

	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// reader words messages for someone at the page, who knows a setting by its label.
var reader = wording.Reader{
	wording.Answers:    "the answers from the call",
	wording.Governance: "your governance agent's address (under More options)",
	wording.Products:   "the Products box",

	rungs.AdviseToken:        "ask the seller for a token, and enter it under Credentials",
	rungs.AdviseBasic:        "enter the user name and password under Credentials",
	rungs.AdviseOAuth:        "enter the token address, client id and secret under Credentials",
	rungs.AdviseHeader:       "send what the seller gives you as a header, under Credentials",
	rungs.AdviseAccount:      "say whom you buy for, with the brand and agency, or the account, under More options",
	rungs.AdviseNewAccount:   "let it open an account by checking from the command line, as rungcheck's help describes",
	rungs.AdviseCertificate:  "check from the command line, as rungcheck's help describes",
	rungs.AdviseTokenAddress: "enter that under Credentials",
	rungs.AdviseSaving:       "download the evidence",
	rungs.AdvisePrivate:      "start this page again with private addresses allowed, as rungcheck's help describes",
	rungs.AdviseCA:           "start this page again with that authority's certificate, as rungcheck's help describes",
	rungs.AdviseWaiting:      "allow a longer wait, under More options",

	evidence.HowToSave:    "choose evidence or an exhibit that rungcheck saved",
	listing.GiveLogin:     "enter it under Credentials",
	answers.StartAfresh:   "choose an answers file that rungcheck saved",
	answers.FeeMismatch:   "a share goes only with a share of what is left, and an amount only with a fixed fee",
	answers.MarkAsWritten: "choose In writing",
}

// forThePage makes a report speak to the same reader.
var forThePage = report.Options{Reader: reader}

// say words a message for the page, and makes it safe to show.
func say(message wording.Message) string { return report.Clean(reader.Word(message)) }

// sentence words a clause so that it can stand alone.
func sentence(clause wording.Message) string { return say(wording.Sentence(clause)) }

// explain words an error as a sentence. One that was never a Message gets its capital here.
func explain(err error) string { return wording.Capitalise(sentence(wording.Of(err))) }

// wrong returns a mistake in a control, from a clause.
func wrong(field, format string, values ...any) *mistake {
	return &mistake{Field: field, Message: sentence(wording.Say(format, values...))}
}

func mistakeIn(field string, err error) *mistake {
	return &mistake{Field: field, Message: explain(err)}
}

var statusWords = map[rungs.Status]string{
	rungs.AuthRequired:  "it wants credentials or an account",
	rungs.NoProducts:    "it showed no products",
	rungs.NotASeller:    "it is not a seller",
	rungs.Blocked:       "the way is blocked",
	rungs.Unreachable:   "it could not be reached",
	rungs.ProtocolError: "its answer could not be read",
}

var choiceWords = map[string]string{
	string(terms.SelfServe):   "Without approval",
	string(terms.Conditional): "Alone, within limits",
	string(terms.Approval):    "On the seller's approval",
	string(terms.Managed):     "Only by the seller",
	string(terms.FeeNone):     "No fee",
	string(terms.FeeFixed):    "A fixed fee",
	string(terms.FeePercent):  "A share of what is left",
	string(terms.FeeFull):     "The whole budget",
}

// inWords spells one of AdCP's names for someone who has not read the specification.
func inWords(name string) string {
	words, known := choiceWords[name]
	if known {
		return words
	}
	return wording.Capitalise(strings.ReplaceAll(report.Clean(name), "_", " "))
}
