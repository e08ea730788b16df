// Package identity says whether two references are to the same seller, without
// holding any secret from its address.
package identity

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"rungcheck/probe/redact"
)

// Seller is one seller, as one buyer deals with it. Make it with New. It is safe to
// show and to store, and it can be the key of a map.
type Seller struct {
	// Address is spelt one way, with a fingerprint in the place of each secret.
	Address string
	Tenant  string
	Account string
}

// New returns a seller's identity. An address gives the same one before and after
// it is redacted.
func New(address, tenant, account string) Seller {
	return Seller{
		Address: canonical(address),
		Tenant:  strings.TrimSpace(tenant),
		Account: strings.TrimSpace(account),
	}
}

// Match is the result of comparing two identities.
type Match int

// The ways in which two identities differ or agree.
const (
	OtherAddress Match = iota
	// OtherKey is a difference only in a hidden part of the address. That may be another
	// seller on one platform, or the same seller after its key was replaced.
	OtherKey
	OtherTenant
	OtherAccount
	// Compatible is agreement in all that can be seen, where an address is vague.
	Compatible
	Same
)

// Agrees reports whether nothing tells the two sellers apart.
func (m Match) Agrees() bool { return m == Same || m == Compatible }

// Compare says how two identities differ. The order does not matter.
func (s Seller) Compare(other Seller) Match {
	match := compareAddresses(s.Address, other.Address)
	switch {
	case !match.Agrees():
		return match
	case s.Tenant != other.Tenant:
		return OtherTenant
	case s.Account != other.Account:
		return OtherAccount
	}
	return match
}

// Or fills in what s leaves out from another identity. It is for a file that need
// not name a tenant or an account.
func (s Seller) Or(other Seller) Seller {
	return Seller{
		Address: cmp.Or(s.Address, other.Address),
		Tenant:  cmp.Or(s.Tenant, other.Tenant),
		Account: cmp.Or(s.Account, other.Account),
	}
}

// Vague reports whether other sellers' addresses may look the same. A short value is hidden
// with a fingerprint that many share, and a password, or anything in release 0.1.0, with none.
func (s Seller) Vague() bool {
	return slices.ContainsFunc(parts(s.Address), redact.IsVague)
}

// SameAddress reports whether nothing tells two addresses apart.
func SameAddress(a, b string) bool {
	return compareAddresses(canonical(a), canonical(b)).Agrees()
}

// canonical spells an address without its secrets, the default port, a trailing slash
// or capitals in the host, and with its query in the order of the names.
func canonical(address string) string {
	address = redact.URL(strings.TrimSpace(address))
	if address == "" {
		return ""
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	address = redact.OriginOf(address) + strings.TrimRight(u.EscapedPath(), "/")
	if u.RawQuery == "" {
		return address
	}
	pairs := strings.Split(u.RawQuery, "&")
	slices.SortStableFunc(pairs, func(a, b string) int { return cmp.Compare(nameOf(a), nameOf(b)) })
	return address + "?" + strings.Join(pairs, "&")
}

// nameOf returns the name in a query's name=value pair. A lone value has none.
func nameOf(pair string) string {
	name, _, named := strings.Cut(pair, "=")
	if !named {
		return ""
	}
	return name
}

func compareAddresses(a, b string) Match {
	if a == b {
		return Same
	}
	partsOfA := parts(a)
	partsOfB := parts(b)
	if len(partsOfA) != len(partsOfB) {
		return OtherAddress
	}
	match := Same
	for i := range partsOfA {
		match = min(match, compareParts(partsOfA[i], partsOfB[i]))
	}
	return match
}

func compareParts(a, b string) Match {
	switch {
	case a == b:
		return Same
	case a == redact.Redacted || b == redact.Redacted:
		return Compatible
	case redact.IsPlaceholder(a) && redact.IsPlaceholder(b):
		return OtherKey
	}
	return OtherAddress
}

// parts splits an address into its names, its values and the delimiters between them.
func parts(address string) []string {
	var list []string
	for {
		at := strings.IndexAny(address, "/?&;=")
		if at < 0 {
			return append(list, address)
		}
		list = append(list, address[:at], address[at:at+1])
		address = address[at+1:]
	}
}
