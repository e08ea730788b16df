package plandir

import (
	"cmp"
	"os"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe/identity"
)

// Match finds the entry of each of a plan's sellers, or -1 for one that has none. A seller
// keeps its files when its credentials, its name or its address change, one at a time,
// and when it is renamed as it gets its first account.
func (m *Manifest) Match(sellers []Entry) []int {
	found := make([]int, len(sellers))
	for i := range found {
		found[i] = -1
	}
	taken := make([]bool, len(m.Sellers))
	for _, mark := range []func(Entry) string{Entry.keyMark, Entry.fullMark, Entry.dealingMark, Entry.nameMark} {
		free := map[string][]int{}
		for position, entry := range m.Sellers {
			if !taken[position] {
				free[mark(entry)] = append(free[mark(entry)], position)
			}
		}
		for i, seller := range sellers {
			if found[i] >= 0 {
				continue
			}
			alike := free[mark(seller)]
			if len(alike) == 0 || mark(seller) == "" {
				continue
			}
			found[i] = alike[0]
			taken[alike[0]] = true
			free[mark(seller)] = alike[1:]
		}
	}
	for i, seller := range sellers {
		if found[i] < 0 {
			found[i] = m.takeWithoutAccount(seller, taken)
		}
	}
	return found
}

// takeWithoutAccount finds a free entry from before the buyer had an account with a seller, or -1.
func (m *Manifest) takeWithoutAccount(seller Entry, taken []bool) int {
	if seller.Account == "" {
		return -1
	}
	seller.Account = ""
	for position, entry := range m.Sellers {
		if !taken[position] && entry.Account == "" && entry.dealingMark() == seller.dealingMark() {
			taken[position] = true
			return position
		}
	}
	return -1
}

// The marks by which a seller is known again, from the surest.

func (e Entry) keyMark() string { return e.Key }

func (e Entry) fullMark() string { return e.dealingMark() + "\n" + e.nameMark() }

func (e Entry) dealingMark() string {
	seller := identity.New(e.Address, e.Tenant, e.Account)
	return strings.Join([]string{seller.Address, seller.Tenant, seller.Account}, "\n")
}

func (e Entry) nameMark() string { return foldName(e.Name) }

// Place returns the files of one of a plan's sellers, and gives it a folder if it has
// none. That is called by the seller's name in the plan or, failing that, by otherName.
func (f *Folder) Place(sellers []Entry, which int, otherName string) (Files, error) {
	var placed Files
	err := f.updateSellers(func(m *Manifest) error {
		placed = f.Files(f.enter(m, sellers[which], m.Match(sellers)[which], otherName))
		return files.CannotWrite(placed.dir(), os.MkdirAll(placed.dir(), 0o700))
	})
	return placed, err
}

// NameFolders settles, in the plan's order, the folder of each wanted seller that has a
// name. Of two with one name, the first then gets the plain one, whichever answers sooner.
func (f *Folder) NameFolders(sellers []Entry, wanted func(which int) bool) error {
	return f.updateSellers(func(m *Manifest) error {
		for i, position := range m.Match(sellers) {
			if wanted(i) && sellers[i].Name != "" {
				f.enter(m, sellers[i], position, "")
			}
		}
		return nil
	})
}

// enter brings the entry at a position up to date, or with -1 adds one, and returns it.
func (f *Folder) enter(m *Manifest, seller Entry, position int, otherName string) Entry {
	if position < 0 {
		position = len(m.Sellers)
		m.Sellers = append(m.Sellers, Entry{Folder: f.freeName(m, cmp.Or(seller.Name, otherName))})
	}
	stored := &m.Sellers[position]
	stored.Key = seller.Key
	stored.Name = seller.Name
	stored.Address = seller.Address
	stored.Tenant = seller.Tenant
	stored.Account = seller.Account
	// With no evidence for it to misdescribe, the question is noted ahead of its answer.
	// A first check then need not rewrite the manifest as each seller answers.
	if !f.Files(*stored).HasEvidence() {
		stored.Asked = seller.Asked
	}
	return *stored
}
