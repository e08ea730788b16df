package ui

import (
	"strings"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/live"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

const (
	underAccess = " under Access"
	// noValues ends a format that shows none of its phrase's values.
	noValues = "%.0[1]s"
	// Answers are typed into a form, so their file's path and lines mean nothing to a reader.
	byEntry     = "%[1]s"
	withoutPath = "%[2]s"
)

// reader words messages for someone at the page, who knows a setting by its label.
var reader = wording.Reader{
	wording.Answers:    "the answers from the call",
	wording.Brief:      "a brief," + underAccess,
	wording.Budget:     "a budget, under Buy",
	wording.Governance: "your governance agent's address," + underAccess,
	wording.Products:   "the products under Buy",

	rungs.AdviseToken:        "ask the seller for a token, and enter it" + underAccess,
	rungs.AdviseBasic:        "enter the user name and password" + underAccess,
	rungs.AdviseOAuth:        "enter the client id and secret" + underAccess,
	rungs.AdviseHeader:       "enter what the seller gives you as a header," + underAccess,
	rungs.AdviseTenant:       "enter what its tools start with as the tenant," + underAccess,
	rungs.AdviseAccount:      "say whom you buy for, with the brand and agency, or the account," + underAccess,
	rungs.AdviseNewAccount:   "let it open an account," + underAccess,
	rungs.AdviseCertificate:  "choose it and its key" + underAccess,
	rungs.AdviseTokenAddress: "enter that" + underAccess,
	rungs.AdviseLogin:        "press Sign in," + underAccess,
	rungs.AdviseClientID:     "enter it" + underAccess + " before you press Sign in",
	rungs.AdviseSaving:       "download the evidence",
	rungs.AdvisePrivate:      "start this page again with private addresses allowed, as rungcheck's help describes",
	rungs.AdviseCA:           "start this page again with that authority's certificate, as rungcheck's help describes",
	rungs.AdviseProxy:        "ask whoever looks after this computer to tell rungcheck of it",
	rungs.AdviseWaiting:      "allow a longer wait," + underAccess,

	evidence.HowToSave:   "choose evidence or an exhibit that rungcheck saved",
	exhibit.GiveID:       "paste the id from the contract on the exhibit's page",
	listing.GiveLogin:    "enter it" + underAccess + " once the seller is added",
	listing.WriteAddress: "write it like " + exampleAddress,
	listing.FlightLength: "the days in the flight",
	listing.OneCurrency:  "give it one currency",
	listing.HoldsSecret: "its row seems to hold a token or a password, which was not kept; enter it" +
		underAccess + noValues,
	live.AccountSetting:   "the account," + underAccess,
	planner.GiveKey:       "paste the whole address again" + underAccess,
	planner.InAnswersFile: withoutPath,
	answers.AtLine:        byEntry,
	answers.StartAfresh:   "choose an answers file that rungcheck saved",
	answers.FeeMismatch:   "a share goes only with a share of what is left, and an amount only with a fixed fee",
	answers.MarkAsWritten: "choose In writing",
}

// documentReader words what is downloaded. That may be passed on, so it names none of the page's controls.
var documentReader = wording.Reader{planner.InAnswersFile: withoutPath, answers.AtLine: byEntry}

// forThePage makes a report speak to the same reader.
var forThePage = report.Options{Reader: reader}

// say words a message for the page, and makes it safe to show.
func say(message wording.Message) string { return report.Clean(reader.Word(message)) }

// sentence words a clause so that it can stand alone. One that starts with a value gets its capital here.
func sentence(clause wording.Message) string {
	return wording.Capitalise(say(wording.Sentence(clause)))
}

// explain words an error as a sentence.
func explain(err error) string { return sentence(wording.Of(err)) }

var statusWords = map[rungs.Status]string{
	rungs.AuthRequired:  "It wants credentials or an account",
	rungs.NoProducts:    "It showed no products",
	rungs.NotASeller:    "It is not a seller",
	rungs.Blocked:       "The way to it is blocked",
	rungs.Unreachable:   "It could not be reached",
	rungs.ProtocolError: "Its answer could not be read",
	plan.NotChecked:     "Not checked yet",
	plan.Unusable:       "This line needs correcting",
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
