package rungs

import (
	"slices"

	"rungcheck/probe/redact"
)

// buyer is what a scorecard shows of the difference between two rows for one address.
func (s Seller) buyer() [4]string { return [4]string{s.Tenant, s.Brand, s.Operator, s.Account} }

// likeness is what two sellers must share to match. The zero value matches nothing.
type likeness struct {
	id, name  string
	buyer     [4]string
	anonymous bool
}

func byKey(s Seller) likeness { return likeness{id: s.Key} }

func at(address string, buyer [4]string) likeness {
	if address == "" {
		return likeness{}
	}
	return likeness{id: redact.CanonicalURL(address), buyer: buyer}
}

func byTarget(s Seller) likeness   { return at(s.Target, s.buyer()) }
func byEndpoint(s Seller) likeness { return at(s.Endpoint, s.buyer()) }
func byTenant(s Seller) likeness   { return at(s.Target, [4]string{s.Tenant}) }

func byCaller(s Seller) likeness {
	l := byTarget(s)
	l.anonymous = s.Anonymous()
	return l
}

func byName(s Seller) likeness {
	l := byCaller(s)
	l.name = s.Name
	return l
}

// MatchSellers returns, for each new seller, the index of the same one among the old,
// or -1. The same seller is the one with the same listing key. Where there is none, or
// the row was edited, the nearest likeness stands in for it, if it leaves no doubt.
func MatchSellers(old, new []Seller) (partners []int) {
	m := matcher{old, new, slices.Repeat([]int{-1}, len(new)), make([]bool, len(old))}
	m.pair(byKey, byKey, func(_, _ Seller, _ bool) bool { return true })
	m.pair(byName, byName, sameRow)
	m.pair(byCaller, byCaller, sameRow)
	m.pair(byTarget, byTarget, sameRow)
	m.pair(byEndpoint, byEndpoint, sameRow)
	m.pair(byEndpoint, byTarget, sameRow)
	m.pair(byTarget, byEndpoint, sameRow)
	m.pair(byTenant, byTenant, func(was, now Seller, unrivalled bool) bool {
		return unrivalled && sameRow(was, now, true) && couldBeOne(was.buyer(), now.buyer())
	})
	return m.partners
}

// sameRow reports whether two sellers that are alike may be paired. A sweep's lines are
// in the order that they finished, so only plain scorecards are paired by their order.
func sameRow(was, now Seller, unrivalled bool) bool {
	if was.ListedAs != "" && now.ListedAs != "" && was.ListedAs != now.ListedAs {
		return false
	}
	return unrivalled || was.Key == "" && now.Key == ""
}

// couldBeOne reports whether two buyers differ only in what one of them leaves out.
func couldBeOne(a, b [4]string) bool {
	return slices.EqualFunc(a[:], b[:], func(x, y string) bool { return x == y || x == "" || y == "" })
}

type matcher struct {
	old, new []Seller
	partners []int
	taken    []bool
}

// pair matches the sellers still unmatched that are alike, and that accept lets through.
// Two are unrivalled if no other shares their likeness.
func (m matcher) pair(ofOld, ofNew func(Seller) likeness, accept func(was, now Seller, unrivalled bool) bool) {
	olds, news := map[likeness][]int{}, map[likeness][]int{}
	for i, s := range m.old {
		if !m.taken[i] {
			l := ofOld(s)
			olds[l] = append(olds[l], i)
		}
	}
	for i, s := range m.new {
		if m.partners[i] < 0 {
			l := ofNew(s)
			news[l] = append(news[l], i)
		}
	}
	delete(olds, likeness{})
	for l, was := range olds {
		now := news[l]
		for i := range min(len(was), len(now)) {
			if accept(m.old[was[i]], m.new[now[i]], len(was) == 1 && len(now) == 1) {
				m.partners[now[i]], m.taken[was[i]] = was[i], true
			}
		}
	}
}
