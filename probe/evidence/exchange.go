package evidence

import (
	"net/http"
	"time"
)

// Role says what an exchange was for. The seller's own have none.
type Role string

// The roles of exchanges that are kept apart from the seller's.
const (
	RoleGovernance Role = "governance"
	RoleStranger   Role = "hygiene:stranger" // a session without credentials
	RoleFilter     Role = "hygiene:filter"
	RolePlainGet   Role = "hygiene:get"
)

// session returns the role of the session in which an exchange of this role is made.
func (r Role) session() Role {
	if r == RoleFilter {
		return ""
	}
	return r
}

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
	// Reduced marks a body that was written again with only what a rule reads.
	Reduced bool

	call     *Call
	redacted bool     // Redact has been through it, so only a further secret could change it
	issued   []string // secrets that the seller issued in its headers, until the record is scrubbed
	cookies  []string // the same, for cookies that are searched for with their names
}

// Failure is why an exchange ended without a whole reply.
type Failure struct {
	Kind    FaultKind `json:"kind"`
	Message string    `json:"message"`
}

// Withheld stands in for a body that may hold another client's data.
type Withheld struct {
	Items int       `json:"items"`
	Fault FaultKind `json:"fault,omitzero"`
}

// opensStream reports whether the exchange is a stream that carries the replies to other requests.
func (x *Exchange) opensStream() bool {
	return x.Method == http.MethodGet && IsEventStream(x.Header)
}

func (x *Exchange) redirects() bool { return x.Status >= 300 && x.Status < 400 }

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
