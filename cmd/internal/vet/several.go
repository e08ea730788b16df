package vet

import (
	"slices"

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
	PersonalAccount     Personal = "account"
	PersonalAnswers     Personal = "answers"
)

// Rule says why it cannot be shared.
func (p Personal) Rule() string {
	switch p {
	case PersonalCredentials:
		return "credentials are for one seller only, and are never sent to several hosts"
	case PersonalAccount:
		return "an account is for one seller only"
	}
	return "an answers file is for one seller only"
}

// Unshareable returns a setting that cannot go to all of the sellers, or "". Credentials
// may go to several at one origin. Nil stands for sellers that are not yet known.
func Unshareable(request probe.Request, options evidence.Options, sellers []discovery.Listing) Personal {
	var origins []string
	for _, seller := range sellers {
		if origin := originOf(seller.URL); origin != "" {
			origins = append(origins, origin)
		}
	}
	switch {
	case len(sellers) == 1:
	case request.Credentials.Secret() && (sellers == nil || len(slices.Compact(origins)) > 1),
		len(request.Credentials.Header) > 0 && sellers == nil:
		return PersonalCredentials
	case request.Account != "":
		return PersonalAccount
	case options.Answers != "":
		return PersonalAnswers
	}
	return ""
}
