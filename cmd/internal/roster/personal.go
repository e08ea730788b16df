package roster

import (
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
)

// Personal is a setting that belongs to one seller. Its value is the column of a
// seller list that gives each seller its own.
type Personal string

// The personal settings.
const (
	PersonalCredentials Personal = "token_env"
	PersonalLogin       Personal = "login"
	PersonalAccount     Personal = "account"
	PersonalAnswers     Personal = "answers"
)

// Rule says why it cannot be shared.
func (p Personal) Rule() string {
	switch p {
	case PersonalCredentials:
		return "credentials are for one seller only, and are never sent to several hosts"
	case PersonalLogin:
		return "a sign-in is for one seller only"
	case PersonalAccount:
		return "an account is for one seller only"
	default:
		return "an answers file is for one seller only"
	}
}

// Unshareable returns a setting that cannot go to all of the sellers, or "". Credentials
// may go to several at one origin. Nil stands for sellers that are not yet known.
func Unshareable(request probe.Request, options evidence.Options, sellers []discovery.Listing) Personal {
	credentials := request.Credentials
	signsIn := credentials.Login != nil
	if signsIn && credentials.Login.ClientID == "" {
		credentials.Login = nil // each seller has a sign-in of its own, so nothing is shared
	}
	switch {
	case len(sellers) == 1:
		return ""
	case sellers == nil && signsIn:
		return PersonalLogin
	case sellers == nil && (credentials.Secret() || len(credentials.Header) > 0):
		return PersonalCredentials
	case credentials.Secret() && countOrigins(sellers) > 1:
		return PersonalCredentials
	case request.Account != "":
		return PersonalAccount
	case options.Answers != "":
		return PersonalAnswers
	default:
		return ""
	}
}

func countOrigins(sellers []discovery.Listing) int {
	origins := map[string]bool{}
	for _, seller := range sellers {
		if origin := vet.Origin(seller.URL); origin != "" {
			origins[origin] = true
		}
	}
	return len(origins)
}
