package vet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/drift"
	"rungcheck/wording"
)

// Job is one seller to vet, and the listing that led to it.
type Job struct {
	Listing discovery.Listing
	Request probe.Request
	Options evidence.Options
	Schemas *drift.Bundle // to validate replies against, if any
	Note    string        // what came of looking for a publisher's agents, if the user should know
}

// Typed returns the job for a request whose address the user typed.
func Typed(request probe.Request, options evidence.Options) Job {
	listing := discovery.Listing{URL: request.URL, Brand: request.Brand, Operator: request.Operator, Account: request.Account}
	return Job{Listing: listing, Request: request, Options: options}
}

// Name is what the listing calls the seller, if anything. A name may be a second copy of
// the address, secrets and all.
func (j Job) Name() string {
	name := j.Listing.Name
	if strings.ContainsAny(name, "/?@") {
		words := strings.Split(name, " ")
		for i, word := range words {
			if mayBeAddress(word) {
				words[i] = redact.URL(word)
			}
		}
		name = strings.Join(words, " ")
	}
	return wording.Clip(name, 200)
}

// mayBeAddress is true of a word with a host in it, and a path, a query or a password.
func mayBeAddress(word string) bool {
	end := strings.IndexAny(word, "/?")
	if end < 0 {
		return strings.Contains(word, ":") && strings.Contains(word, "@")
	}
	return strings.ContainsAny(word[:end], ".:") || strings.Contains(word[:end], "localhost") || strings.Contains(word, "=")
}

// Named returns a scorecard to show, under the listing's name if it has one. Many agents
// call themselves after the software that they run.
func (j Job) Named(card *rungs.Scorecard) *rungs.Scorecard {
	named := *card
	named.Name = cmp.Or(j.Name(), card.Name)
	return &named
}

// FileName is a name for the seller's files, without an extension, that no other job has.
func (j Job) FileName() string {
	host, _ := hostOf(j.Request.URL)
	host = strings.Map(func(char rune) rune {
		if char >= 'a' && char <= 'z' || char >= '0' && char <= '9' {
			return char
		}
		return '-'
	}, host)
	return strings.TrimLeft(host[:min(len(host), 60)]+"-"+j.Listing.Key(), "-")
}

// List turns listings into jobs.
type List struct {
	// Request and Options are the defaults. What belongs to one seller (credentials,
	// an account, answers) is never taken from them.
	Request probe.Request
	Options evidence.Options
	Schemas *drift.Bundle

	Getenv func(string) string
}

// Job returns the job for one listing. An error is that row's problem alone.
func (l List) Job(listing discovery.Listing) (job Job, err error) {
	job = Job{Listing: listing, Request: l.Request, Options: l.Options, Schemas: l.Schemas}
	r := &job.Request
	r.URL, r.Account, r.Credentials, job.Options.Answers = listing.URL, listing.Account, probe.Credentials{}, ""
	r.Brand, r.Operator = cmp.Or(listing.Brand, r.Brand), cmp.Or(listing.Operator, r.Operator)
	r.Protocol = cmp.Or(observe.Protocol(listing.Protocol), r.Protocol)
	r.Listed = r.Listed || listing.Type != "" || listing.Publisher != ""
	if listing.Governance != "" {
		if originOf(listing.Governance) != originOf(r.Governance) {
			r.GovernanceCredentials = probe.Credentials{}
		}
		r.Governance, r.GovernanceListed = listing.Governance, r.Listed
	}
	if name := listing.TokenEnv; name != "" {
		if r.Credentials.Token, err = SecretFromEnv(l.Getenv, name); err != nil {
			return job, fmt.Errorf("%w, or empty that cell to probe without a token", err)
		}
	}
	if path := listing.Answers; path != "" {
		if job.Options.Answers, err = ReadAnswers(path); err != nil {
			return job, err
		}
	}
	return job, job.Check()
}

// Jobs returns the jobs for a whole list, and the problem of each row that has none.
// A token variable that is named for two origins is sent to neither.
func (l List) Jobs(listings []discovery.Listing) (jobs []Job, problems []RowProblem) {
	origins, shared := map[string]string{}, map[string]bool{}
	for _, listing := range listings {
		if name := listing.TokenEnv; name != "" {
			origins[name] = cmp.Or(origins[name], originOf(listing.URL))
			shared[name] = shared[name] || origins[name] != originOf(listing.URL)
		}
	}
	jobs = make([]Job, 0, len(listings))
	for _, listing := range listings {
		job, err := l.Job(listing)
		if shared[listing.TokenEnv] {
			err = fmt.Errorf("%s is also named for another host, and one token goes to one seller; give each its own variable", cmp.Or(showableVariable(listing.TokenEnv), "its token variable"))
		}
		if err != nil {
			problems = append(problems, RowProblem{listing, err})
		} else {
			jobs = append(jobs, job)
		}
	}
	return jobs, problems
}

// Check reports what is wrong with a job, without sending anything.
func (j Job) Check() error { return cmp.Or(j.Request.Check(), rungs.CheckOptions(j.Options)) }

// RowProblem is why a listed seller has no scorecard.
type RowProblem struct {
	Listing discovery.Listing
	Err     error
}

// Error names the row, without any secret in its address.
func (p RowProblem) Error() string {
	text := redact.URL(p.Listing.URL) + ": " + p.Err.Error()
	if p.Listing.Line == 0 {
		return text
	}
	return fmt.Sprintf("line %d: %s", p.Listing.Line, text)
}

// SecretFromEnv returns the secret in an environment variable, or says that there is none.
func SecretFromEnv(getenv func(string) string, variable string) (string, error) {
	if value := strings.TrimSpace(getenv(variable)); value != "" {
		return value, nil
	}
	if showableVariable(variable) == "" {
		return "", errors.New("no environment variable of that name is set; give the name of one that is, such as SELLER_TOKEN, and not the secret itself")
	}
	return "", fmt.Errorf("the environment variable %s is not set; set it first (export %[1]s=…)", variable)
}

// showableVariable returns a variable's name only if it looks like one: people paste the secret itself.
func showableVariable(name string) string {
	digits, letters := 0, 0
	for _, char := range name {
		switch {
		case char >= '0' && char <= '9':
			digits++
		case char >= 'A' && char <= 'Z':
			letters++
		case char == '_':
			letters = 0
		default:
			return ""
		}
		if digits > 3 || letters > 20 {
			return ""
		}
	}
	return name
}

// ReadAnswers returns the text of an answers file.
func ReadAnswers(path string) (string, error) {
	text, err := files.ReadText(path, rungs.MaxAnswersBytes)
	switch {
	case err != nil:
	case strings.TrimSpace(text) == "":
		err = fmt.Errorf("%s is empty; write a new one with `rungcheck answers FILE.har`", path)
	case !utf8.ValidString(text):
		err = fmt.Errorf("%s is not UTF-8 text; save it again as UTF-8", path)
	}
	return text, err
}

// originOf returns the origin of an address as people type it, or "" if it is not one.
func originOf(address string) string {
	u, err := probe.ParseURL(address)
	if err != nil {
		return ""
	}
	return redact.OriginOf(u.String())
}
