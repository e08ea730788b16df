// Package evidence holds the record of a probe, its HAR form, and each exchange read as a call.
package evidence

import (
	"net/http"
	"time"

	"rungcheck/probe/redact"
)

// Record is everything that a score rests on. It holds no secret.
type Record struct {
	Subject
	Options   Options
	Exchanges []*Exchange

	file   []byte // the HAR that a record of ours was read from
	digest string
}

// Subject says who was probed, and as whom.
type Subject struct {
	Target     string   `json:"target"`
	Governance string   `json:"governance,omitzero"`
	Identity   Identity `json:"identity"`
	Brief      string   `json:"brief,omitzero"` // the user's own, if any
	Hygiene    bool     `json:"hygiene,omitzero"`
	Recorder   string   `json:"recorder,omitzero"` // another tool that made the recording
}

// Identity is who the seller saw.
type Identity struct {
	Credentials string `json:"credentials,omitzero"` // their kind, such as "bearer token"
	Tenant      string `json:"tenant,omitzero"`
	Brand       string `json:"brand,omitzero"`
	Operator    string `json:"operator,omitzero"`
	Account     string `json:"account,omitzero"`
}

// Anonymous reports whether no credentials were sent.
func (i Identity) Anonymous() bool { return i.Credentials == "" }

// Options are the choices that change a scorecard. The record keeps them so
// that scoring it again gives the same result.
type Options struct {
	Products []string     `json:"products,omitempty"`
	Release  string       `json:"release,omitzero"`
	Budget   *Budget      `json:"budget,omitzero"`
	Answers  string       `json:"answers,omitzero"` // the text of an answers file
	Schemas  *SchemaCheck `json:"schemas,omitzero"`
}

// Budget describes the buy in hand, to price the undo.
type Budget struct {
	Amount        string `json:"amount"` // an exact decimal
	Currency      string `json:"currency,omitzero"`
	FlightDays    int    `json:"flight_days"`
	ElapsedDays   int    `json:"elapsed_days"`
	UnnoticedDays int    `json:"unnoticed_days"`
}

// SchemaCheck is the result of validating replies against a schema bundle. It
// is kept because the bundle does not travel with the record.
type SchemaCheck struct {
	Bundle  string   `json:"bundle"`
	Checked []string `json:"checked"` // the tools whose replies were validated
	Drifts  []Drift  `json:"drifts"`
	Omitted int      `json:"omitted,omitzero"` // distinct drifts past the limit
}

// Drift is one way in which replies depart from the official schema.
type Drift struct {
	Tool     string `json:"tool"`
	Problem  string `json:"problem"`
	Count    int    `json:"count"`
	Exchange int    `json:"exchange"`
	Pointer  string `json:"pointer"` // the first occurrence
}

// Role says what an exchange was for. The seller's own have none.
type Role string

// The roles of exchanges that are kept apart from the seller's.
const (
	RoleGovernance Role = "governance"
	RoleStranger   Role = "hygiene:stranger" // a session without credentials
	RoleFilter     Role = "hygiene:filter"
	RolePlainGet   Role = "hygiene:get"
)

// Exchange is one HTTP request and what came back.
type Exchange struct {
	Number  int // its position in the record, from 1
	Role    Role
	Started time.Time
	Elapsed time.Duration

	Method        string
	URL           string
	RequestHeader http.Header
	RequestBody   string

	Status int // 0 when nothing came back
	Proto  string
	Header http.Header
	Body   string

	Failure  *Failure
	Withheld *Withheld

	call *Call
}

// Failure is why an exchange ended without a whole reply.
type Failure struct {
	Kind    FaultKind `json:"kind"`
	Message string    `json:"message"`
}

// Withheld stands in for a body that may hold another tenant's data.
type Withheld struct {
	Items int       `json:"items"`
	Fault FaultKind `json:"fault,omitzero"`
}

// Add appends exchanges and numbers them.
func (r *Record) Add(exchanges ...*Exchange) {
	for _, x := range exchanges {
		r.Exchanges = append(r.Exchanges, x)
		x.Number = len(r.Exchanges)
	}
	r.file, r.digest = nil, ""
}

// AddGovernance takes a recording of a governance agent as this seller's.
func (r *Record) AddGovernance(agent *Record) {
	for _, x := range agent.Exchanges {
		if x.Role == "" {
			x.Role = RoleGovernance
			r.Add(x)
		}
	}
	r.Governance = agent.Target
}

// SetOptions replaces the scoring options, and with them the record's digest.
func (r *Record) SetOptions(options Options) {
	r.Options, r.file, r.digest = options, nil, ""
}

// Place points at the part of a reply that a fact was read from.
type Place struct {
	In *Exchange
	// Pointer is a JSON pointer into the reply. Where the payload is JSON inside
	// a string, "#" separates the pointer to that string from the one within it.
	Pointer string
	Shows   string // what stands there
}

// At returns the place of a value below this one.
func (p Place) At(path, shows string) Place {
	return Place{In: p.In, Pointer: p.Pointer + path, Shows: shows}
}

// Redact removes secrets from every part of a finished exchange.
func (x *Exchange) Redact(r *redact.Redactor) {
	x.URL, x.Proto = r.URL(x.URL), r.Text(x.Proto)
	x.RequestHeader, x.Header = r.Header(x.RequestHeader), r.Header(x.Header)
	x.RequestBody, x.Body = r.Text(x.RequestBody), r.Text(x.Body)
	if x.Failure != nil {
		x.Failure.Message = r.Text(x.Failure.Message)
	}
	x.call = nil
}
