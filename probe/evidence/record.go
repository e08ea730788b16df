// Package evidence holds the record of a probe, its HAR form, and each exchange read as a call.
package evidence

import (
	"slices"

	"rungcheck/probe/redact"
)

// Record is everything that a score rests on. It holds no secret.
type Record struct {
	Subject
	Options   Options
	Exchanges []*Exchange

	file      []byte // the HAR that a record of ours was read from, while it still matches
	writtenBy string // the release that wrote a large file, which is then not held
	digest    string
}

// Subject says who was probed, and as whom.
type Subject struct {
	Target     string   `json:"target"`
	Governance string   `json:"governance,omitzero"`
	Identity   Identity `json:"identity"`
	Brief      string   `json:"brief,omitzero"` // the user's own, if any
	Hygiene    bool     `json:"hygiene,omitzero"`
	BuysAsked  bool     `json:"buys_asked,omitzero"`
	Recorder   string   `json:"recorder,omitzero"` // another tool that made the recording
	SignIn     SignIn   `json:"sign_in,omitzero"`
	// SiteFiles is why the target's adagents.json and brand.json led to no agent, if it has either.
	SiteFiles string `json:"site_files,omitzero"`
}

// SignIn is the sign-in through a browser that a seller offers, if it has refused an
// anonymous caller and its OAuth metadata shows one that can be used.
type SignIn string

// The kinds of sign-in.
const (
	SignInOpen     SignIn = "open"            // any program may register as a client
	SignInByClient SignIn = "needs_client_id" // the seller must first give out a client id
)

// Identity describes a caller.
type Identity struct {
	Credentials string `json:"credentials,omitzero"` // their kind, such as "bearer token"
	Tenant      string `json:"tenant,omitzero"`
	Brand       string `json:"brand,omitzero"`
	Operator    string `json:"operator,omitzero"`
	Account     string `json:"account,omitzero"`
}

// KeyInURL is the kind of credentials of a caller that has none but a key in the address.
const KeyInURL = "a key in the URL"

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

	// StoredAnswers are the answers that came inside a saved file. They are used even
	// if this release finds mistakes in them.
	StoredAnswers string `json:"-"`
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

// Add appends exchanges and numbers them.
func (r *Record) Add(exchanges ...*Exchange) {
	for _, x := range exchanges {
		r.Exchanges = append(r.Exchanges, x)
		x.Number = len(r.Exchanges)
	}
	r.changed()
}

// AddGovernance takes a recording of a governance agent as this seller's, in the
// place of any that the record had.
func (r *Record) AddGovernance(agent *Record) {
	r.remove(func(x *Exchange) bool { return x.Role == RoleGovernance })
	for _, x := range agent.Exchanges {
		if x.Role == "" {
			x.Role = RoleGovernance
			r.Add(x)
		}
	}
	r.Governance = agent.Target
	r.changed()
}

// SetOptions replaces the scoring options, and with them the record's digest.
// Addresses in the answers lose their secrets, since the record is shared.
func (r *Record) SetOptions(options Options) {
	options.Answers = redact.URLsIn(options.Answers)
	options.StoredAnswers = redact.URLsIn(options.StoredAnswers)
	r.Options = options
	r.changed()
}

// remove deletes exchanges, and numbers the rest again.
func (r *Record) remove(unwanted func(*Exchange) bool) {
	count := len(r.Exchanges)
	r.Exchanges = slices.DeleteFunc(r.Exchanges, unwanted)
	if len(r.Exchanges) == count {
		return
	}
	newNumber := map[int]int{}
	for i, x := range r.Exchanges {
		newNumber[x.Number] = i + 1
		x.Number = i + 1
	}
	if check := r.Options.Schemas; check != nil {
		for i, drift := range check.Drifts {
			check.Drifts[i].Exchange = newNumber[drift.Exchange]
		}
	}
	r.changed()
}

// changed notes that the record no longer matches its file or its digest.
func (r *Record) changed() {
	r.file = nil
	r.writtenBy = ""
	r.digest = ""
}
