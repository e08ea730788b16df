package diff

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"rungcheck/probe/identity"
)

// Gaps is what a sweep's source held and the sweep could not look at. A seller that is
// missing for one of these reasons has not gone.
type Gaps struct {
	Targets    []string `json:"targets,omitempty"`    // of the rows that could not be used
	Publishers []string `json:"publishers,omitempty"` // whose files could be read only in part
	// How many rows of a list, and records of a registry, did not even give an address.
	UnreadRows    int `json:"unread_rows,omitzero"`
	UnreadRecords int `json:"unread_records,omitzero"`
}

// blindSpots says why a side may lack a seller that the other side has.
type blindSpots struct {
	addresses  map[string]bool
	publishers map[string]bool
	otherwise  Presence // the reason for any other seller
}

func (s Side) blindSpots(other Side) blindSpots {
	b := blindSpots{addresses: map[string]bool{}, publishers: map[string]bool{}, otherwise: NotListed}
	for _, target := range s.Gaps.Targets {
		b.addresses[canonical(target)] = true
		b.publishers[bareHost(target)] = true
	}
	for _, domain := range s.Gaps.Publishers {
		b.publishers[domain] = true
	}
	for _, snapshot := range s.Snapshots {
		// A publisher that led to no agent keeps a scorecard of its own.
		if !snapshot.scored() && snapshot.Publisher == "" {
			b.publishers[bareHost(snapshot.Target)] = true
		}
	}
	switch {
	case s.Unfinished:
		b.otherwise = NotReached
	case s.Gaps.UnreadRows > 0:
		b.otherwise = ListUnread
	case s.Gaps.UnreadRecords > other.Gaps.UnreadRecords: // a registry always has some
		b.otherwise = RegistryUnread
	}
	return b
}

// explain says why the side lacks a seller.
func (b blindSpots) explain(seller Seller) Presence {
	switch {
	case b.addresses[canonical(seller.Target)]:
		return RowUnusable
	case seller.Publisher != "" && b.publishers[seller.Publisher]:
		return PublisherUnread
	}
	return b.otherwise
}

// inDoubt reports whether two rows that differ were paired only because the true partner
// of one of them could not be used.
func inDoubt(was, now Seller, old, new blindSpots) bool {
	if was.Key == now.Key || was.Key == "" || now.Key == "" {
		return false
	}
	return old.addresses[canonical(now.Target)] || new.addresses[canonical(was.Target)]
}

// canonical returns an address in the one spelling that identities use.
func canonical(address string) string { return identity.New(address, "", "").Address }

// bareHost returns the host of an address that has no path, as a publisher's has none.
func bareHost(address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.Trim(u.Path, "/") != "" {
		return ""
	}
	host, _ := idna.ToASCII(strings.TrimSuffix(u.Hostname(), ".")) // on an error, as much as could be converted
	return host
}
