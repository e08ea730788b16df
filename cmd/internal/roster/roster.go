// Package roster reads seller lists, and turns their rows into jobs.
package roster

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/secrets"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/drift"
	"rungcheck/wording"
)

// Defaults is what every row's job starts from. What belongs to one seller (credentials,
// an account, answers) is never taken from it.
type Defaults struct {
	Request probe.Request
	// Options may have a budget with days but no amount, for the rows that give one.
	Options evidence.Options
	Schemas *drift.Bundle

	// Store reads the secrets and the answers that rows name.
	Store secrets.Store
}

// Job returns the job for one row. An error is that row's problem alone.
func (d Defaults) Job(row Row) (vet.Job, error) {
	job := vet.Job{
		Listing: row.Listing,
		Request: d.request(row.Listing),
		Options: d.options(row.Buy),
		Schemas: d.Schemas,
	}
	var err error
	job.Request.Credentials, err = d.credentials(row)
	if err != nil {
		return job, err
	}
	if row.Answers != "" {
		job.Options.Answers, err = ReadAnswers(d.Store.Inputs, row.Path(row.Answers))
		if err != nil {
			return job, err
		}
	}
	return job, job.Check()
}

// tenantHeader is how an agent that serves several sellers is told which one is meant.
const tenantHeader = "X-Adcp-Tenant"

func (d Defaults) credentials(row Row) (probe.Credentials, error) {
	spec := row.locatedAuth()
	if row.Tenant != "" {
		spec.Headers = append(spec.Headers, auth.Header{Name: tenantHeader, Value: row.Tenant})
	}
	credentials, err := d.Store.Load(spec, columnName)
	if err != nil {
		return credentials, wording.Errorf("%s, or empty that cell to probe without it", err)
	}
	return credentials, nil
}

func columnName(setting auth.Setting) string { return string(setting) }

// request lays a row over the default request, without its credentials.
func (d Defaults) request(row discovery.Listing) probe.Request {
	request := d.Request
	request.URL = row.URL
	request.Account = row.Account
	request.Brief = cmp.Or(row.Buy.Brief, request.Brief)
	request.Brand = cmp.Or(row.Brand, request.Brand)
	request.Operator = cmp.Or(row.Operator, request.Operator)
	request.Protocol = cmp.Or(observe.Protocol(row.Protocol), request.Protocol)
	if row.Type != "" || row.Publisher != "" {
		request.Listed = true // by the registry or a publisher
	}
	if row.Governance != "" {
		if vet.Origin(row.Governance) != vet.Origin(request.Governance) {
			request.GovernanceCredentials = probe.Credentials{}
		}
		request.Governance = row.Governance
		request.GovernanceListed = request.Listed
	}
	return request
}

// options lays a row's buy over the default options, without their answers.
func (d Defaults) options(buy discovery.Buy) evidence.Options {
	options := d.Options
	options.Answers = ""
	if len(buy.Products) > 0 {
		options.Products = buy.Products
	}
	budget := DefaultFlight()
	if options.Budget != nil {
		budget = *options.Budget
	}
	if buy.Budget.Valid {
		budget.Amount = buy.Budget.Decimal.String()
		budget.Currency = buy.Currency
	}
	budget.Currency = cmp.Or(budget.Currency, buy.Currency)
	budget.FlightDays = cmp.Or(buy.FlightDays, budget.FlightDays)
	options.Budget = nil
	if budget.Amount != "" {
		options.Budget = &budget
	}
	return options
}

// DefaultFlight returns a budget with the usual days, and no amount yet.
func DefaultFlight() evidence.Budget {
	return evidence.Budget{
		FlightDays:    rungs.DefaultFlightDays,
		ElapsedDays:   rungs.DefaultElapsedDays,
		UnnoticedDays: rungs.DefaultUnnoticedDays,
	}
}

// Jobs returns the jobs for a whole list, and the problem of each row that has none.
// A secret that is named for two origins is sent to neither.
func (d Defaults) Jobs(rows []Row) ([]vet.Job, []vet.Problem) {
	shared := sharedSecrets(rows)
	jobs := make([]vet.Job, 0, len(rows))
	var problems []vet.Problem
	for _, row := range rows {
		job, err := d.Job(row)
		err = cmp.Or(checkUnshared(row, shared), err)
		if err != nil {
			problems = append(problems, vet.Problem{Listing: row.Listing, Err: err})
			continue
		}
		jobs = append(jobs, job)
	}
	return jobs, problems
}

// sharedSecrets finds the variables and files that rows name for more than one origin.
func sharedSecrets(rows []Row) map[auth.Secret]bool {
	firstOrigin := map[auth.Secret]string{}
	shared := map[auth.Secret]bool{}
	for _, row := range rows {
		spec := row.locatedAuth()
		for _, secret := range spec.Secrets() {
			origin := vet.Origin(row.URL)
			first, seen := firstOrigin[*secret]
			if !seen {
				firstOrigin[*secret] = origin
			} else if first != origin {
				shared[*secret] = true
			}
		}
	}
	return shared
}

func checkUnshared(row Row, shared map[auth.Secret]bool) error {
	spec := row.locatedAuth()
	for _, secret := range spec.Secrets() {
		if !shared[*secret] {
			continue
		}
		name := "the variable or file of its secret"
		if secrets.LooksLikeVariable(secret.Env) {
			name = secret.Env
		}
		return wording.Errorf("%s is also named for another host, and one secret goes to one seller; "+
			"give each its own", name)
	}
	return nil
}

// ReadAnswers returns the text of an answers file.
func ReadAnswers(inputs *files.Inputs, path string) (string, error) {
	text, err := inputs.ReadText(path, answers.MaxBytes)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(text) == "":
		return "", wording.Errorf("%s is empty; %s", path, answers.StartAfresh)
	case !utf8.ValidString(text):
		return "", wording.Errorf("%s is not UTF-8 text; save it again as UTF-8", path)
	}
	// Release 0.1.0 wrote a key in the seller's path into the file, which goes into exhibits.
	return redact.URLsIn(text), nil
}

// Check reports what is wrong with the defaults, so that it is not taken for the fault of each row.
func (d Defaults) Check() error {
	request := d.Request
	request.URL = "https://sales.example"
	if request.Brand == "" && request.Operator != "" {
		request.Brand = "brand.example" // a row may give it
	}
	// A row may give the budget's amount too.
	options := d.options(discovery.Buy{Budget: decimal.NewNullDecimal(decimal.NewFromInt(1))})
	if d.Options.Budget != nil && d.Options.Budget.Amount != "" {
		options = d.options(discovery.Buy{})
	}
	return cmp.Or(request.Check(), rungs.CheckOptions(options))
}
