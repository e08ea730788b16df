package saved

import (
	"net/url"
	"slices"

	"rungcheck/probe/identity"
	"rungcheck/report"
	"rungcheck/rungs/diff"
	"rungcheck/wording"
)

// Compare finds what changed between two inputs. With sameSeller, two files are taken
// to be of one seller whatever their addresses.
func Compare(old, new *Input, sameSeller bool) (report.Diff, error) {
	oneEach := len(old.Snapshots) == 1 && len(new.Snapshots) == 1
	if sameSeller && !oneEach {
		const format = "%s needs one seller on each side; give that seller's two evidence files"
		return report.Diff{}, wording.Errorf(format, AsOneSeller)
	}
	partners := diff.Match(old.Sellers(), new.Sellers())
	matched := slices.IndexFunc(partners, func(partner int) bool { return partner != diff.NoPartner })
	unsure := unsureNotices(old.Sellers(), new.Sellers(), partners)
	if sameSeller {
		unsure = nil
	}
	switch {
	case matched < 0 && (sameSeller || (old.single() && new.single())):
		return compareAsOne(old.Side, new.Side, sameSeller)
	case matched >= 0 && !oneEach && (old.single() || new.single()):
		changes := compareOneOfMany(old.Side, new.Side, partners[matched], matched)
		changes.Notices = append(changes.Notices, unsure...)
		return changes, nil
	}

	changes := diff.ComparePaired(old.Side, new.Side, partners)
	accountedFor := changes.Compared + changes.Count(diff.LostVisibility) + changes.Count(diff.GainedVisibility)
	if accountedFor == 0 && !old.Unfinished && !new.Unfinished {
		const format = "%s and %s have no seller in common; sellers are matched by address, tenant, brand, operator " +
			"and account, and if several rows share those, give that seller's two evidence files"
		return report.Diff{}, wording.Errorf(format, old.Name, new.Name)
	}
	return report.Diff{Diff: changes, Notices: unsure}, nil
}

// unsureNotices names the sellers that were paired although their addresses hide what
// might tell them apart, unless the user's list gave both the same name.
func unsureNotices(old, new []diff.Seller, partners []int) []wording.Message {
	const maxNamed = 5
	var addresses []string
	for i, partner := range partners {
		if partner == diff.NoPartner {
			continue
		}
		was := old[partner]
		now := new[i]
		sameRow := now.ListedAs != "" && now.ListedAs == was.ListedAs || now.Key != "" && now.Key == was.Key
		if !sameRow && (was.ID().Vague() || now.ID().Vague()) {
			addresses = append(addresses, now.Target)
		}
	}
	if len(addresses) == 0 {
		return nil
	}
	const format = "check that both sides are of the same seller: a key in its address is not kept in a form " +
		"that tells it from every other (%s)"
	return []wording.Message{wording.Say(format, wording.List(addresses, maxNamed))}
}

// compareAsOne compares two files of one seller each, which did not match by themselves.
func compareAsOne(old, new diff.Side, sameSeller bool) (report.Diff, error) {
	was := old.Snapshots[0].Seller
	now := new.Snapshots[0].Seller
	if !sameSeller {
		if err := checkOneSeller(was, now); err != nil {
			return report.Diff{}, err
		}
	}
	changes := report.Diff{Diff: diff.ComparePaired(old, new, []int{0})}
	if !identity.SameAddress(was.Target, now.Target) {
		notice := wording.Say("the addresses differ, and are taken as one seller: %s and %s", was.Target, now.Target)
		changes.Notices = append(changes.Notices, notice)
	} else if !sameSeller {
		changes.Notices = unsureNotices([]diff.Seller{was}, []diff.Seller{now}, []int{0})
	}
	return changes, nil
}

// checkOneSeller refuses two files that are of different sellers. It accepts one seller
// seen for two buyers, and a demo, which gets a new port on each run.
func checkOneSeller(was, now diff.Seller) error {
	match := was.ID().Compare(now.ID())
	switch {
	case match == identity.OtherTenant:
		const format = "these are different sellers: tenants %q and %q of %s; if they are one, %s"
		return wording.Errorf(format, was.Tenant, now.Tenant, now.Target, TakeAsOneSeller)
	case match == identity.OtherKey:
		const format = "these are different sellers: %s and %s differ in a hidden part; if only a key was replaced, %s"
		return wording.Errorf(format, was.Target, now.Target, TakeAsOneSeller)
	case match != identity.OtherAddress && !diff.CouldBeOne(was, now):
		const format = "these are different sellers: %q and %q at %s; if it was renamed, %s"
		return wording.Errorf(format, was.Name, now.Name, now.Target, TakeAsOneSeller)
	case match != identity.OtherAddress:
		return nil
	case isLocal(was.Target) && isLocal(now.Target) && diff.CouldBeOne(was, now):
		return nil
	}
	const format = "these are different sellers: %s and %s; if the seller has moved, %s"
	return wording.Errorf(format, was.Target, now.Target, TakeAsOneSeller)
}

func isLocal(address string) bool {
	u, err := url.Parse(address)
	return err == nil && identity.IsLoopback(u.Hostname())
}

// compareOneOfMany compares one seller's file with that seller among many. The rest neither came nor went.
func compareOneOfMany(old, new diff.Side, oldIndex, newIndex int) report.Diff {
	many := max(len(old.Snapshots), len(new.Snapshots))
	old.Snapshots = []*diff.Snapshot{old.Snapshots[oldIndex]}
	new.Snapshots = []*diff.Snapshot{new.Snapshots[newIndex]}
	return report.Diff{
		Diff:    diff.ComparePaired(old, new, []int{0}),
		Notices: []wording.Message{wording.Say("only this seller is compared, of the %d on the other side", many)},
	}
}
