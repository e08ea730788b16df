package saved

import (
	"errors"
	"fmt"
	"slices"

	"rungcheck/probe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

// Compare finds what changed between two inputs. With sameSeller, two files are taken
// to be of one seller whatever their addresses.
func Compare(old, new Input, sameSeller bool) (*rungs.Diff, error) {
	partners := rungs.MatchSellers(old.Sellers(), new.Sellers())
	matched := slices.IndexFunc(partners, func(partner int) bool { return partner >= 0 })
	var notices []string
	switch oneEach := len(old.Snapshots) == 1 && len(new.Snapshots) == 1; {
	case sameSeller && !oneEach:
		return nil, errors.New("--same-seller needs one seller on each side; give that seller's two evidence files")
	case matched < 0 && oneEach && (sameSeller || old.Single() && new.Single()):
		was, now := old.Snapshots[0].Seller, new.Snapshots[0].Seller
		switch sameAddress := redact.SameURL(was.Target, now.Target); {
		case !sameSeller && sameAddress && was.Tenant != now.Tenant:
			return nil, fmt.Errorf("these are different sellers: tenants %q and %q of %s; if they are one, add --same-seller", was.Tenant, now.Tenant, now.Target)
		case !sameSeller && !sameAddress && (!isLocal(was.Target) || !isLocal(now.Target)):
			return nil, fmt.Errorf("these are different sellers: %s and %s; if the seller has moved, add --same-seller", was.Target, now.Target)
		case !sameAddress:
			notices = []string{fmt.Sprintf("The addresses differ, and are taken as one seller: %s and %s.", was.Target, now.Target)}
		}
		partners[0] = 0
	case matched >= 0 && !oneEach && (old.Single() || new.Single()):
		// One seller against many asks about that seller; the rest neither came nor went.
		notices = []string{fmt.Sprintf("Only this seller is compared, of the %d on the other side.", max(len(old.Snapshots), len(new.Snapshots)))}
		old.Snapshots, new.Snapshots, partners = old.Snapshots[partners[matched]:][:1], new.Snapshots[matched:][:1], []int{0}
	}
	diff := rungs.DiffSides(old.Side, new.Side, partners)
	if diff.Compared+diff.Count(rungs.LostSight)+diff.Count(rungs.GainedSight) == 0 && !old.Unfinished && !new.Unfinished {
		return nil, fmt.Errorf("%s and %s have no seller in common; sellers are matched by address, tenant, brand, operator and account, and if several rows share those, give that seller's two evidence files", old.Name, new.Name)
	}
	diff.Notices = notices
	return diff, nil
}

// isLocal reports an address on this computer, where a demo gets a new port on each run.
func isLocal(address string) bool {
	u, err := probe.ParseURL(address)
	return err == nil && probe.IsLoopback(u.Hostname())
}
