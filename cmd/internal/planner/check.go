package planner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"rungcheck/cmd/internal/batch"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/secrets"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/rungs/plan"
	"rungcheck/wording"
)

// GiveKey is the advice for an address whose key the plan does not keep.
var GiveKey = &wording.Phrase{Plain: "give the address again, with its key"}

// Checking says which sellers to check, and how. Calls to its functions overlap.
type Checking struct {
	// Request is what every probe starts from. Its seller's credentials and account are not used.
	Request probe.Request
	Store   secrets.Store // reads the secrets that the lines name

	// Only, if set, chooses the sellers to check. The others are scored as they were saved.
	Only func(*Seller) bool
	// Addresses puts back the keys in addresses.
	Addresses Addresses
	// Access, if set, gives what is held in memory for a seller.
	Access func(*Seller) Access

	// Started and Finished, if set, are told of each seller. The error is why it gave no evidence.
	Started  func(*Seller)
	Finished func(*Seller, error)
	// Publisher, if set, is told of a seller whose address is a site that names several agents.
	Publisher func(*Seller, vet.Publisher)
}

// Access is how to reach one seller, in place of what its lines say. Any of it may be missing.
type Access struct {
	Address         string
	Credentials     *probe.Credentials
	Governance      string
	GovernanceToken string
	Buys            bool // read its live buys, whatever the request says
}

// Check probes the sellers, keeps their evidence if the plan has a folder, and assesses the
// whole plan. A seller that cannot be probed is a problem of its lines. An error means that
// the context was cancelled or the folder failed; the evidence so far is kept even then.
func (p *Plan) Check(ctx context.Context, checking Checking) (*plan.Assessment, error) {
	c := &check{Checking: checking, scoring: p.newScoring(), sellers: map[string]*Seller{}}
	if p.folder != nil {
		release, err := p.folder.Reserve()
		if err != nil {
			return nil, err
		}
		defer release()
		if err := p.folder.NameFolders(p.entries(), func(i int) bool { return c.wants(p.Sellers[i]) }); err != nil {
			return nil, err
		}
	}
	if err := c.run(ctx, c.jobs()); err != nil {
		return nil, err
	}
	// A publisher's site stands for its agent, if it names only one.
	if err := c.run(ctx, c.agents); err != nil {
		return nil, err
	}
	return c.scoreSaved(func(seller *Seller) bool { return !c.wants(seller) })
}

// check is one run of Check.
type check struct {
	Checking
	*scoring
	sellers map[string]*Seller // by the key of the job
	agents  []vet.Job          // that publishers' sites named
}

func (c *check) wants(seller *Seller) bool { return c.Only == nil || c.Only(seller) }

// jobs returns the jobs of the sellers that are wanted, and fails those that have none.
func (c *check) jobs() []vet.Job {
	rows := make([]roster.Row, len(c.Sellers))
	access := make([]Access, len(c.Sellers))
	for i, seller := range c.Sellers {
		if c.Access != nil && c.wants(seller) {
			access[i] = c.Access(seller)
		}
		rows[i] = c.rowOf(seller, access[i])
	}
	// All the rows are given, so that a secret which two hosts share is noticed.
	all, problems := roster.Defaults{Request: c.Request, Store: c.Store}.Jobs(rows)
	for _, problem := range problems {
		if seller := c.Sellers[problem.Listing.Line]; c.wants(seller) {
			c.fail(seller, whyNoJob(problem))
		}
	}
	var jobs []vet.Job
	for _, job := range all {
		seller := c.Sellers[job.Listing.Line]
		if !c.wants(seller) {
			continue
		}
		job.Listing = seller.Listing
		job.Request.ProductsNamed = seller.namesProducts
		job.Request.Buys = job.Request.Buys || access[seller.position].Buys
		if given := access[seller.position].Credentials; given != nil {
			job.Request.Credentials = WithHeaders(*given, job.Request.Credentials)
		}
		if token := access[seller.position].GovernanceToken; token != "" {
			job.Request.GovernanceCredentials = probe.Credentials{Token: token}
		}
		c.sellers[job.Key()] = seller
		jobs = append(jobs, job)
	}
	return jobs
}

// rowOf returns the row to probe. Its Line is the seller's position.
func (c *check) rowOf(seller *Seller, access Access) roster.Row {
	row := seller.Row
	row.Line = seller.position
	row.Answers = "" // they are added when the lines are scored, and stay out of the evidence
	row.URL = cmp.Or(access.Address, c.Addresses.withKey(row.URL))
	row.Governance = cmp.Or(access.Governance, c.Addresses.withKey(row.Governance))
	row.Auth.OAuthTokenURL = c.Addresses.withKey(row.Auth.OAuthTokenURL)
	if access.Credentials != nil {
		isSecret := func(header auth.Header) bool { return !header.Secret.IsZero() }
		row.Auth = auth.Spec{Headers: slices.DeleteFunc(slices.Clone(row.Auth.Headers), isSecret)}
	}
	return row
}

// WithHeaders adds to credentials the headers of a line, such as its tenant's.
func WithHeaders(credentials, ofLine probe.Credentials) probe.Credentials {
	if len(ofLine.Header) > 0 {
		maps.Copy(ofLine.Header, credentials.Header)
		credentials.Header = ofLine.Header
	}
	return credentials
}

func whyNoJob(problem vet.Problem) error {
	row := problem.Listing
	if strings.Contains(row.URL+row.Governance+row.Auth.OAuthTokenURL, redact.Redacted) {
		return wording.Errorf("an address on this line had a key in it, which is never saved; %s", GiveKey)
	}
	return problem.Err
}

func (c *check) run(ctx context.Context, jobs []vet.Job) error {
	given := map[string]bool{}
	for _, job := range jobs {
		given[job.Key()] = true
	}
	return batch.Batch{
		Start:     func(job vet.Job) bool { return given[job.Key()] && c.start(job) },
		Seller:    c.probed,
		Publisher: c.foundPublisher,
		Unusable:  func(job vet.Job, err error) { c.fail(c.sellerOf(job), err) },
	}.Run(ctx, jobs)
}

func (c *check) sellerOf(job vet.Job) *Seller { return c.sellers[job.Given().Key()] }

func (c *check) start(job vet.Job) bool {
	if c.Started != nil && job.Listing.Publisher == "" {
		c.Started(c.sellerOf(job))
	}
	return true
}

func (c *check) foundPublisher(publisher vet.Publisher, _ int) error {
	if len(publisher.Agents) == 1 {
		c.agents = append(c.agents, publisher.Agents[0])
		return nil
	}
	if c.Publisher != nil {
		c.Publisher(c.sellerOf(publisher.Job), publisher)
	}
	c.fail(c.sellerOf(publisher.Job), publisher.AskForOne())
	return nil
}

func (c *check) probed(outcome vet.Outcome) error {
	seller := c.sellerOf(outcome.Job)
	var kept *plandir.Files
	if c.folder != nil {
		saved, err := c.save(seller, outcome.Record, outcome.Card.Name)
		if err != nil {
			return err
		}
		kept = &saved
	}
	c.score(seller, outcome.Record, kept)
	if c.Finished != nil {
		c.Finished(seller, nil)
	}
	return nil
}

// fail is for a seller that gave no evidence. What an earlier check found is still shown, but not relied on.
func (c *check) fail(seller *Seller, err error) {
	if keepErr := c.scoreAsOutdated(seller); keepErr != nil {
		err = wording.Errorf("%s; also, %s", err, keepErr)
	}
	c.leaveUnscored(seller, err)
	if c.Finished != nil {
		c.Finished(seller, err)
	}
}

func (c *check) scoreAsOutdated(seller *Seller) error {
	kept, err := c.SavedFiles(seller)
	if kept == nil || kept.Asked != seller.asked() {
		return err
	}
	if err := kept.MarkCheckFailed(); err != nil {
		return err
	}
	c.scoreFiles(seller, kept)
	return nil
}

// AddEvidence makes a record, such as one from a saved file, a seller's latest evidence.
func (p *Plan) AddEvidence(seller *Seller, record *evidence.Record) error {
	_, err := p.save(seller, record, "")
	return err
}

func (p *Plan) save(seller *Seller, record *evidence.Record, ownName string) (plandir.Files, error) {
	kept, err := p.place(seller, ownName)
	if err != nil {
		return kept, err
	}
	if err := kept.SaveEvidence(record, seller.asked()); err != nil {
		return kept, err
	}
	return kept, kept.ClearCheckFailed()
}
