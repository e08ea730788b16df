package vet

import (
	"rungcheck/probe"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/rungs/request"
)

// AskingAbout returns the probe that a call is judged by. It reads the buy that the call
// changes. If the user has not said whom the catalogue is for, the call does.
func AskingAbout(call *request.Request, asked probe.Request) probe.Request {
	asked.BuyID = call.BuyID()
	asked.Buys = asked.BuyID != ""
	asked.ProductsNamed = asked.ProductsNamed || call.Buys()
	if asked.Account != "" || asked.Brand != "" {
		return asked
	}
	named := asked
	named.Account, named.Brand, named.Operator = call.Buyer()
	if named.Check() != nil {
		return asked
	}
	return named
}

// HideCredentials takes the job's own secrets out of the values that a decision shows, whatever
// the request called them.
func (j Job) HideCredentials(decision *request.Decision) {
	var redactor redact.Redactor
	for _, given := range []probe.Credentials{j.Request.Credentials, j.Request.GovernanceCredentials} {
		redactor.Add(given.Token, given.Password)
		redactor.Add(given.Secrets...)
		if given.OAuth != nil {
			redactor.Add(given.OAuth.ClientSecret)
		}
		for name, values := range given.Header {
			for _, value := range values {
				redactor.AddHeader(name, value)
			}
		}
	}
	for i, change := range decision.Changes {
		decision.Changes[i].After = redactor.Text(change.After)
	}
}

// Seller says which seller a job that has been checked is for, and for which tenant and account.
func (j Job) Seller() identity.Seller {
	address := j.Request.URL
	if parsed, err := probe.ParseURL(address); err == nil {
		address = parsed.String()
	}
	return identity.New(address, j.Request.Credentials.Header.Get("X-Adcp-Tenant"), j.Request.Account)
}
