package rungs

import "rungcheck/wording"

// The parties, as the buyer reads of them.
var (
	your        = &wording.Phrase{Plain: "your"}
	theSeller   = &wording.Phrase{Plain: "the seller"} // as a subject
	sellerParty = &wording.Phrase{Plain: "the seller"} // after a verb or a preposition
	sellers     = &wording.Phrase{Plain: "the seller's"}
)

// ForSeller words findings, requests, breaches and questions for a note to the seller.
func ForSeller(message wording.Message) string { return sellerReader.Word(message) }

var sellerReader = wording.Reader{
	your:        "our",
	theSeller:   "your sales agent",
	sellerParty: "you",
	sellers:     "your",
}

// Advice that each front end words in terms of its own controls. Each is a clause.
var (
	AdviseToken   = &wording.Phrase{Plain: "ask the seller for a token, and check again with it"}
	AdviseBasic   = &wording.Phrase{Plain: "check again with a user name and password"}
	AdviseOAuth   = &wording.Phrase{Plain: "check again with an OAuth token address, client id and secret"}
	AdviseHeader  = &wording.Phrase{Plain: "send what the seller gives you as a header"}
	AdviseAccount = &wording.Phrase{Plain: "say whom you buy for, with a brand and an agency, or an account"}
	AdviseTenant  = &wording.Phrase{Plain: "give what its tools start with as the tenant"}
	AdviseSaving  = &wording.Phrase{Plain: "save the evidence"}
	AdvisePrivate = &wording.Phrase{Plain: "allow private addresses"}
	AdviseCA      = &wording.Phrase{Plain: "give rungcheck that authority's certificate"}
	AdviseProxy   = &wording.Phrase{Plain: "set HTTPS_PROXY"}
	AdviseWaiting = &wording.Phrase{Plain: "allow more time"}

	AdviseNewAccount   = &wording.Phrase{Plain: "check again with leave to open an account"}
	AdviseCertificate  = &wording.Phrase{Plain: "check again with it and its key"}
	AdviseTokenAddress = &wording.Phrase{Plain: "check again with that token address"}
	AdviseLogin        = &wording.Phrase{Plain: "check again, and sign in through your browser"}
	AdviseClientID     = &wording.Phrase{Plain: "sign in through your browser with that client id"}

	AdviseScorecard = &wording.Phrase{Plain: "use one that was saved as JSON"}
)
