package recheck

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// The advice about a recheck.
var (
	GiveAddress     = &wording.Phrase{Plain: "give the seller's address"}
	GiveCredentials = &wording.Phrase{Plain: "give the seller's address and your credentials"}
)

const (
	maxAddressBytes = 300 // in a message
)

// Job returns the job that probes the seller as the exhibit did, and scores it with the same
// products, budget and written terms. The request has what an exhibit cannot supply, such as
// credentials. Its addresses, if any, are those that the user typed or a list gave. The
// exhibit's own are a third party's, so they are guarded, and get no credentials.
func (s *Signed) Job(request probe.Request) (vet.Job, error) {
	request, err := s.withAddresses(request)
	if err != nil {
		return vet.Job{}, err
	}
	recorded := s.Record.Subject
	request.Brief = recorded.Brief
	request.Hygiene = recorded.Hygiene
	request.Brand = recorded.Identity.Brand
	request.Operator = recorded.Identity.Operator
	request.Account = recorded.Identity.Account
	tenant := cmp.Or(recorded.Identity.Tenant, s.Card.SeenAs.Tenant)
	request.Credentials.Header = withTenant(request.Credentials.Header, tenant)
	if s.Card.Status == rungs.Scored {
		request.Protocol = cmp.Or(request.Protocol, s.Card.Protocol)
	}
	if err := request.Check(); err != nil {
		return vet.Job{}, err
	}

	written, err := s.answersFor(request)
	if err != nil {
		return vet.Job{}, err
	}
	return vet.Typed(request, evidence.Options{
		Products:      s.Options.Products,
		Release:       s.Options.Release,
		Budget:        s.Options.Budget,
		Answers:       written,
		StoredAnswers: written,
	}), nil
}

func (s *Signed) withAddresses(request probe.Request) (probe.Request, error) {
	recorded := s.Record.Subject
	if request.URL == "" {
		shown := wording.Clip(recorded.Target, maxAddressBytes)
		if request.Credentials.Secret() {
			const format = "credentials go only to an address that you give, and never to one from a file. " +
				"The exhibit names %s; if that is right, %s"
			return request, wording.Errorf(format, shown, GiveAddress)
		}
		if hidesKey(recorded.Target) {
			const format = "the exhibit's address had a key in it, which is never stored (%s); %s, with its key"
			return request, wording.Errorf(format, shown, GiveAddress)
		}
		request.URL = recorded.Target
		request.Listed = true
	}
	if request.Governance != "" {
		return request, nil
	}
	if request.GovernanceCredentials.Secret() {
		const format = "the governance agent's credentials go only to an address that you give; name it with %s"
		return request, wording.Errorf(format, wording.Governance)
	}
	if !hidesKey(recorded.Governance) {
		request.Governance = recorded.Governance
		request.GovernanceListed = true
	}
	return request, nil
}

func hidesKey(address string) bool { return strings.Contains(address, redact.Redacted) }

// withTenant adds the tenant that the exhibit was made for, unless the user names one.
func withTenant(header http.Header, tenant string) http.Header {
	if tenant == "" || identity.TenantIn(header) != "" {
		return header
	}
	header = header.Clone()
	if header == nil {
		header = http.Header{}
	}
	maps.Copy(header, identity.TenantHeaders(tenant))
	return header
}

// answersFor returns the exhibit's written terms under the address that is to be probed,
// since a seller that has moved, or has a new key, is still bound by them.
func (s *Signed) answersFor(request probe.Request) (string, error) {
	if s.Options.Answers == "" {
		return "", nil
	}
	file, err := answers.Parse(s.Options.Answers)
	if err != nil {
		return "", err
	}
	address, err := probe.ParseURL(request.URL)
	if err != nil {
		return "", err
	}
	seller := identity.New(address.String(), identity.TenantIn(request.Credentials.Header), request.Account)
	if file.CheckSeller(seller, "") == nil {
		return s.Options.Answers, nil
	}
	file.Set(answers.Head, answers.NewFile(seller).Entries(answers.Head))
	return answers.Write(file, answers.Guide{}), nil
}
