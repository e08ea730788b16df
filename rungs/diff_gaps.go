package rungs

import (
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"rungcheck/probe/redact"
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
	targets, publishers map[string]bool
	anyone              string // a reason that holds for every seller
}

func (s Side) blindSpots(other Side) blindSpots {
	b := blindSpots{targets: map[string]bool{}, publishers: map[string]bool{}}
	for _, target := range s.Gaps.Targets {
		b.targets[redact.CanonicalURL(target)], b.publishers[bareHost(target)] = true, true
	}
	for _, domain := range s.Gaps.Publishers {
		b.publishers[domain] = true
	}
	for _, snapshot := range s.Snapshots {
		if snapshot.Status != Scored && snapshot.Publisher == "" { // a publisher that led to no agent keeps a scorecard
			b.publishers[bareHost(snapshot.Target)] = true
		}
	}
	switch {
	case s.Unfinished:
		b.anyone = "not reached by the unfinished sweep"
	case s.Gaps.UnreadRows > 0:
		b.anyone = "not found, and the list has a row that could not be read"
	case s.Gaps.UnreadRecords > other.Gaps.UnreadRecords: // a registry always has some, which its reader cannot mend
		b.anyone = "not found, and the registry has more records that could not be read"
	}
	return b
}

// explain returns "" if the side would have had the seller, were it listed.
func (b blindSpots) explain(seller Seller) string {
	switch {
	case b.targets[redact.CanonicalURL(seller.Target)]:
		return "not probed, as its row could not be used"
	case seller.Publisher != "" && b.publishers[seller.Publisher]:
		return "not probed, as the agents of " + seller.Publisher + " could not all be found"
	}
	return b.anyone
}

// inDoubt reports whether two rows that differ were paired only because the true partner
// of one of them could not be used.
func inDoubt(was, now Seller, before, after blindSpots) bool {
	if was.Key == now.Key || was.Key == "" || now.Key == "" {
		return false
	}
	return before.targets[redact.CanonicalURL(now.Target)] || after.targets[redact.CanonicalURL(was.Target)]
}

// bareHost returns the host of an address that has no path, as a publisher's has none.
func bareHost(address string) string {
	u, err := url.Parse(address)
	if err != nil || strings.Trim(u.Path, "/") != "" {
		return ""
	}
	host, _ := idna.ToASCII(strings.TrimSuffix(u.Hostname(), ".")) // on an error, as much as could be converted
	return host
}
