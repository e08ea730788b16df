package diff

import (
	"net/url"
	"slices"
	"strings"

	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
)

// NoPartner stands for a new seller that is not among the old.
const NoPartner = -1

// Match returns, for each new seller, the index of the same one among the old, or
// NoPartner. It pairs sellers from the same row of a list, then those that are alike in
// every way, and last any two at one address that are each other's closest match.
func Match(old, new []Seller) []int {
	m := &matcher{old: old, new: new, taken: make([]bool, len(old))}
	m.partners = slices.Repeat([]int{NoPartner}, len(new))
	m.pairEqual(func(s Seller) likeness { return likeness{key: s.Key} })
	m.pairEqual(func(s Seller) likeness {
		return likeness{id: s.ID(), brand: s.Brand, operator: s.Operator, name: s.Name, anonymous: s.Anonymous()}
	})
	m.pairClosest()
	return m.partners
}

// likeness is what two sellers must share to be paired at once. The zero value matches nothing.
type likeness struct {
	key                   string
	id                    identity.Seller
	brand, operator, name string
	anonymous             bool
}

type matcher struct {
	old, new []Seller
	partners []int  // for each new seller, the index of the old one, or NoPartner
	taken    []bool // for each old seller, whether it has a partner
}

func (m *matcher) pair(old, new int) {
	m.partners[new] = old
	m.taken[old] = true
}

// unpaired returns the indexes of the sellers on each side that have no partner yet.
func (m *matcher) unpaired() (old, new []int) {
	for i, taken := range m.taken {
		if !taken {
			old = append(old, i)
		}
	}
	for i, partner := range m.partners {
		if partner == NoPartner {
			new = append(new, i)
		}
	}
	return old, new
}

// pairEqual pairs sellers that share a likeness. Several that share one are paired in
// their order, unless they are different rows of a sweep, whose order means nothing.
func (m *matcher) pairEqual(likenessOf func(Seller) likeness) {
	oldLeft, newLeft := m.unpaired()
	_, old := groupBy(oldLeft, func(i int) likeness { return likenessOf(m.old[i]) })
	_, new := groupBy(newLeft, func(i int) likeness { return likenessOf(m.new[i]) })
	delete(old, likeness{})
	for shared, was := range old {
		now := new[shared]
		onlyPair := len(was) == 1 && len(now) == 1
		for i := range min(len(was), len(now)) {
			if onlyPair || m.old[was[i]].Key == m.new[now[i]].Key {
				m.pair(was[i], now[i])
			}
		}
	}
}

// maxCandidates is how many sellers at one address are weighed against each other.
const maxCandidates = 256

// pairClosest pairs each two sellers that are closer to each other than to any other.
func (m *matcher) pairClosest() {
	oldLeft, newLeft := m.unpaired()
	// An address is vague if part of it was hidden with nothing to tell one hidden value from another.
	vague := slices.ContainsFunc(oldLeft, func(i int) bool { return m.old[i].ID().Vague() }) ||
		slices.ContainsFunc(newLeft, func(i int) bool { return m.new[i].ID().Vague() })
	oldAt := map[place][]int{}
	for _, i := range oldLeft {
		for _, place := range m.old[i].places(vague) {
			oldAt[place] = append(oldAt[place], i)
		}
	}

	closestOld := map[int]closest{} // for each new seller
	closestNew := map[int]closest{} // for each old seller
	for _, now := range newLeft {
		for _, place := range m.new[now].places(vague) {
			if len(oldAt[place]) > maxCandidates && len(newLeft) > maxCandidates {
				continue
			}
			for _, was := range oldAt[place] {
				score := closeness(m.old[was], m.new[now])
				closestOld[now] = closestOld[now].consider(was, score)
				closestNew[was] = closestNew[was].consider(now, score)
			}
		}
	}
	for now, best := range closestOld {
		inReturn := closestNew[best.index]
		if best.isClear() && inReturn.isClear() && inReturn.index == now {
			m.pair(best.index, now)
		}
	}
}

// place is where a seller may be found on the other side.
type place struct{ address, tenant string }

// places returns the address that was probed and the one that answered. With vague, each is
// cut at its first hidden value, so that addresses which may be the same fall in one place.
func (s Seller) places(vague bool) []place {
	var places []place
	for _, address := range []string{s.Target, s.Endpoint} {
		if address == "" {
			continue
		}
		address = canonical(address)
		if vague {
			address, _, _ = strings.Cut(address, redact.Redacted)
		}
		places = append(places, place{address, s.Tenant})
	}
	return slices.Compact(places)
}

// closest is the best candidate so far.
type closest struct {
	index, score int
	tied         bool
}

func (c closest) consider(index, score int) closest {
	if score > c.score {
		return closest{index: index, score: score}
	}
	if score == c.score && index != c.index {
		c.tied = true
	}
	return c
}

// isClear reports whether there is a candidate, and no other is as close.
func (c closest) isClear() bool { return c.score > 0 && !c.tied }

// closeness counts what two sellers at one place have in common. It is 0 if anything
// shows that they are not the same.
func closeness(was, now Seller) int {
	switch {
	case !CouldBeOne(was, now), conflict(was.ListedAs, now.ListedAs):
		return 0
	case conflict(was.Brand, now.Brand), conflict(was.Operator, now.Operator), conflict(was.Account, now.Account):
		return 0
	}
	score := 1
	for _, shared := range []bool{
		identity.SameAddress(was.Target, now.Target),
		was.Brand == now.Brand,
		was.Operator == now.Operator,
		was.Account == now.Account,
		was.Anonymous() == now.Anonymous(),
		was.Name == now.Name,
		was.Name != "" && now.Name != "" && namesAgree(was.Name, now.Name),
	} {
		if shared {
			score++
		}
	}
	return score
}

// conflict reports whether two values are both given, and differ.
func conflict(a, b string) bool { return a != b && a != "" && b != "" }

// CouldBeOne reports whether two sellers may be one that has moved. They are not if they
// name different tenants, or different agents in their addresses' keys or queries.
func CouldBeOne(was, now Seller) bool {
	if was.Tenant != now.Tenant {
		return false
	}
	match := identity.New(was.Target, "", "").Compare(identity.New(now.Target, "", ""))
	switch {
	case match == identity.Compatible, match == identity.Same && was.ID().Vague():
		// The address could have been any agent's, so the name that it gave itself must decide.
		return was.ListedAs != "" || now.ListedAs != "" || namesAgree(was.Name, now.Name)
	case match == identity.Same:
		return true
	case match == identity.OtherKey:
		return false
	}
	wasQuery := queryOf(was.Target)
	nowQuery := queryOf(now.Target)
	return wasQuery == nowQuery || wasQuery == "" || nowQuery == ""
}

// namesAgree reports whether two agents may have given one name. Releases differ in which
// keys they hide there, and in what they leave in a key's place.
func namesAgree(a, b string) bool {
	return !conflict(a, b) || redact.CouldStandFor(a, b) || redact.CouldStandFor(b, a)
}

func queryOf(address string) string {
	u, err := url.Parse(canonical(address))
	if err != nil {
		return ""
	}
	return u.RawQuery
}
