// Package listing holds what every source of sellers yields: listings, and the problems
// of the entries that could not be used.
package listing

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/redact"
)

// Limits on a list or a registry. Larger input is refused with an error.
const (
	MaxBytes   = 64 << 20 // the whole source
	MaxEntries = 100_000  // rows or records
)

// A Listing is an agent and what its source says about it. Only URL is always set. The
// text is untrusted and a URL may hold a secret, so sanitise and redact before showing either.
type Listing struct {
	URL      string // absolute http or https, without userinfo or fragment
	Name     string
	Protocol string // a hint: "mcp", "a2a", "aamp" or empty

	// From a list. Paths are as written there.

	Auth       auth.Spec
	TokenEnv   string // the same as Auth.Token.Env
	Tenant     string
	Brand      string
	Operator   string
	Account    string
	Governance string // URL of the governance agent
	Answers    string // path of an answers file
	Buy        Buy
	Line       int // where the row starts, from 1

	// From the registry.

	Type   string  // "sales" or "governance"
	Badges []Badge // sorted by role

	// From a publisher's files.

	Publisher string // its domain
}

// A Buy is what a line of a list plans to buy. Any of it may be missing.
type Buy struct {
	Products   []string // ids
	Budget     decimal.NullDecimal
	Currency   string    // an ISO 4217 code, or a sign such as typed.SomeDollar
	Start, End time.Time // midnight in UTC of the flight's first and last day
	FlightDays int       // as given, or as the dates imply
	Brief      string
	Signed     string // the path of the exhibit that was signed
}

// A Badge is a role for which the registry has verified an agent.
type Badge struct {
	Role     string   // such as "media-buy"
	Versions []string // AdCP releases, such as "3.1"; empty if none is named
}

// Key identifies a seller as one buyer sees it: by URL, brand, operator, account, tenant
// and where the credentials are kept. It ignores the buy, the case of the host, a default
// port and a trailing slash. It is a hexadecimal digest, safe to show and as a file name.
// It is the same in every run, unless HasLastingKey says otherwise.
func (l Listing) Key() string {
	canonical := address.Canonical(l.URL)
	if l.HasLastingKey() {
		return l.keyAt(canonical)
	}
	return l.keyAt(canonical + runSalt())
}

// runSalt is never stored, so no guess at a password can be tested against a key that is.
var runSalt = sync.OnceValue(rand.Text)

// HasLastingKey is false if the address holds a password or a short key, and no publisher
// has made it public. Its Key then holds for this run only.
func (l Listing) HasLastingKey() bool { return l.Publisher != "" || !redact.IsGuessable(l.URL) }

// LooseKey is like Key, and the same in every run. Listings that differ only in a password
// or a short key may share it.
func (l Listing) LooseKey() string {
	canonical := address.Canonical(l.URL)
	if l.HasLastingKey() {
		return l.keyAt(canonical)
	}
	return l.keyAt(redact.URL(canonical))
}

func (l Listing) keyAt(canonical string) string {
	// Stored sweeps hold keys. These five parts must stay as they are, and any other
	// may count only when it is set.
	parts := fmt.Appendf(nil, "%q%q%q%q%q",
		canonical, strings.ToLower(l.Brand), strings.ToLower(l.Operator), l.Account, l.tokenEnv())
	if l.Tenant != "" {
		parts = fmt.Appendf(parts, "tenant%q", l.Tenant)
	}
	for _, setting := range auth.Settings() {
		values := l.Auth.Values(setting)
		if setting != auth.TokenEnv && len(values) > 0 {
			parts = fmt.Appendf(parts, "%s%q", setting, values)
		}
	}
	sum := sha256.Sum256(parts)
	return hex.EncodeToString(sum[:12])
}

func (l Listing) tokenEnv() string { return cmp.Or(l.Auth.Token.Env, l.TokenEnv) }

// ProtocolHint returns the protocol that a text names, or "".
func ProtocolHint(text string) string {
	switch protocol := strings.ToLower(text); protocol {
	case "mcp", "a2a", "aamp":
		return protocol
	}
	return ""
}
