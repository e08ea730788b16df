// Package discovery finds the sellers to probe: in a list that a person keeps
// ([Read]), in the AdCP registry ([FetchRegistry]), or in a publisher's
// well-known files ([ResolvePublisher]).
//
// It never contacts a seller's agent. Network functions send only GET, through
// the caller's [http.RoundTripper], which is where an address guard and a
// User-Agent belong. No [Problem] or error repeats a rejected cell or a URL's
// userinfo or query.
package discovery

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/auth"
)

// Limits on a list or a registry. Larger input is refused with an error.
const (
	MaxBytes    = 64 << 20 // the whole source
	MaxEntries  = 100_000  // rows or records
	MaxRowBytes = 64 << 10 // one row of a list
)

// A Listing is an agent and what its source says about it. Only URL is always
// set. The text is untrusted and a URL's query may hold a secret, so sanitise
// and redact before showing either.
type Listing struct {
	URL      string // absolute http or https, without userinfo or fragment
	Name     string
	Protocol string // a hint: "mcp", "a2a", "aamp" or empty

	TokenEnv   string    // name of the environment variable that holds the token
	Auth       auth.Spec // its paths are as written in the list
	Tenant     string
	Buy        Buy
	Brand      string
	Operator   string
	Account    string
	Governance string // URL of the governance agent
	Answers    string // path of an answers file, as written in the list
	Line       int    // where the row starts in a list, from 1; otherwise 0

	Type   string  // the registry's agent type: "sales" or "governance"
	Badges []Badge // the registry's verification badges, sorted by role

	Publisher string // the publisher domain whose files led here
}

// A Buy is what a line of a list plans to buy. Any of it may be missing.
type Buy struct {
	Products   []string // ids
	Budget     decimal.NullDecimal
	Currency   string    // an ISO 4217 code, or a sign such as typed.SomeDollar
	Start, End time.Time // midnight in UTC of the flight's first and last day
	FlightDays int       // as given, or as the dates imply
	Brief      string
	Signed     string // the path of the exhibit that was signed, as written in the list
}

// A Badge is a role for which the registry has verified an agent.
type Badge struct {
	Role     string   // such as "media-buy"
	Versions []string // AdCP releases, such as "3.1"; empty if none is named
}

// Key identifies a seller as one buyer sees it: by URL, brand, operator,
// account and token variable. It ignores the case of the host, a default port
// and a trailing slash. It is a hexadecimal digest, safe as a file name.
func (l Listing) Key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%q",
		addressKey(l.URL), strings.ToLower(l.Brand), strings.ToLower(l.Operator), l.Account, l.TokenEnv))
	return hex.EncodeToString(sum[:12])
}

// A Problem is a row, record or file that could not be used.
type Problem struct {
	Line  int // line of a list, from 1; otherwise 0
	Cause string
	Next  string // what to do about it
}

// Error gives the line, the cause and the next step in one sentence.
func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Cause + "; " + p.Next
	}
	return fmt.Sprintf("line %d: %s; %s", p.Line, p.Cause, p.Next)
}

// A Result is all that a source held. Each row of a list and each record of a
// registry is in exactly one of the first five fields.
type Result struct {
	Sellers    []Listing      // in source order, each [Listing.Key] once
	Governance []Listing      // the registry's governance agents
	Others     map[string]int // the registry's remaining agents, counted by type
	Duplicates int            // entries that repeated an earlier one
	Problems   []Problem      // to be shown to the user

	IgnoredColumns []string // headings in a list that mean nothing here
}

// Merge joins the results of several sources, listing each agent once.
func Merge(results ...Result) Result {
	var c collector
	for _, r := range results {
		for _, l := range r.Sellers {
			c.addSeller(l)
		}
		for _, l := range r.Governance {
			c.addGovernance(l)
		}
		for agentType, n := range r.Others {
			c.addOthers(agentType, n)
		}
		c.Duplicates += r.Duplicates
		c.Problems = append(c.Problems, r.Problems...)
		c.IgnoredColumns = append(c.IgnoredColumns, r.IgnoredColumns...)
	}
	return c.Result
}

// A collector builds a Result, folding duplicates as they arrive.
type collector struct {
	Result
	position map[slot]int
}

type slot struct {
	list *[]Listing
	key  string
}

func (c *collector) addSeller(l Listing)     { c.add(&c.Sellers, l) }
func (c *collector) addGovernance(l Listing) { c.add(&c.Governance, l) }

// add appends l, or lets it fill the blanks of the listing that it repeats.
func (c *collector) add(list *[]Listing, l Listing) {
	at := slot{list, l.Key()}
	i, repeated := c.position[at]
	if !repeated {
		if c.position == nil {
			c.position = map[slot]int{}
		}
		c.position[at] = len(*list)
		*list = append(*list, l)
		return
	}
	first := &(*list)[i]
	if conflict(addressKey(first.Governance), addressKey(l.Governance)) || conflict(first.Answers, l.Answers) {
		c.Problems = append(c.Problems, Problem{l.Line,
			fmt.Sprintf("this repeats the seller on line %d with another governance URL or answers file", first.Line),
			"keep one of the two rows"})
		return
	}
	c.Duplicates++
	first.Name = cmp.Or(first.Name, l.Name)
	first.Protocol = cmp.Or(first.Protocol, l.Protocol)
	first.Governance = cmp.Or(first.Governance, l.Governance)
	first.Answers = cmp.Or(first.Answers, l.Answers)
	first.Type = cmp.Or(first.Type, l.Type)
	first.Publisher = cmp.Or(first.Publisher, l.Publisher)
	if len(first.Badges) == 0 {
		first.Badges = l.Badges
	}
}

func conflict(a, b string) bool { return a != "" && b != "" && a != b }

func (c *collector) addOthers(agentType string, n int) {
	if c.Others == nil {
		c.Others = map[string]int{}
	}
	c.Others[agentType] += n
}

// protocolHint returns the protocol that text names, or "".
func protocolHint(text string) string {
	switch p := strings.ToLower(text); p {
	case "mcp", "a2a", "aamp":
		return p
	}
	return ""
}
