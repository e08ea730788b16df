package answers

import (
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// NewFile returns a file that names a seller, and has nothing else yet.
func NewFile(seller identity.Seller) *File {
	file := &File{}
	file.Add(Head, headFor(seller))
	return file
}

func headFor(seller identity.Seller) Entry {
	return Entry{
		KeySeller:  {Text: seller.Address},
		KeyTenant:  {Text: seller.Tenant},
		KeyAccount: {Text: seller.Account},
	}
}

// seller returns the seller that the file names.
func (f *File) seller() identity.Seller {
	head := f.only(Head)
	return identity.New(head[KeySeller].Text, head[KeyTenant].Text, head[KeyAccount].Text)
}

// PlanLine is the line of a plan on which answers were taken.
type PlanLine struct {
	ID   string
	Name string // the seller's
}

// TakenOn returns the line that the file names, or zero. No score depends on it, and a seller's copy leaves it out.
func (f *File) TakenOn() PlanLine {
	head := f.only(Head)
	return PlanLine{ID: head[KeyPlanLine].Text, Name: head[KeyPlanName].Text}
}

// SetTakenOn names a line in a file that names its seller.
func (f *File) SetTakenOn(line PlanLine) {
	head := f.only(Head)
	head[KeyPlanLine] = Value{Text: line.ID}
	head[KeyPlanName] = Value{Text: line.Name}
}

// CheckSeller refuses a file that is for another seller than the probed one, whose
// address may have led to another endpoint. A file that names no tenant or no account
// is for any.
func (f *File) CheckSeller(probed identity.Seller, endpoint string) error {
	named := f.seller().Or(probed)
	match := named.Compare(probed)
	if match == identity.OtherAddress && endpoint != "" {
		match = named.Compare(identity.New(endpoint, probed.Tenant, probed.Account))
	}
	head := f.only(Head)
	switch match {
	case identity.Same, identity.Compatible:
		return nil
	case identity.OtherTenant:
		return otherSeller(head[KeyTenant], "tenant", probed.Tenant)
	case identity.OtherAccount:
		return otherSeller(head[KeyAccount], "account", probed.Account)
	case identity.OtherKey:
		return refusal(OtherSeller, head[KeySeller].Line, "these answers are for this address with another key in it; "+
			"use that seller's own file or, if only the key has changed, write seller: %s", probed.Address)
	}
	return refusal(OtherSeller, head[KeySeller].Line, "these answers are for %s, not %s; use that seller's own file "+
		"or, if the seller has only moved, put its new address on that line",
		wording.Clip(named.Address, maxCitedBytes), probed.Address)
}

// Vague reports whether the address that the file names could also be another seller's.
func (c *Checked) Vague() bool { return identity.New(c.head[KeySeller].Text, "", "").Vague() }

func otherSeller(named Value, what, probed string) error {
	name := wording.Clip(named.Text, maxCitedBytes)
	if probed == "" {
		return refusal(OtherSeller, named.Line, "these answers are for the %s %q, and the check named none; "+
			"check the seller with that %s", what, name, what)
	}
	return refusal(OtherSeller, named.Line, "these answers are for the %s %q, not %q; use that %s's own file",
		what, name, probed, what)
}

// checkNamed refuses a file with no seller, which may only be misspelt.
func (f *File) checkNamed() error {
	if f.only(Head)[KeySeller].Text != "" {
		return nil
	}
	detail := wording.Say("the file does not name its seller; add a line such as `seller: https://sales.example/mcp`")
	return append(f.unread, Problem{Code: Malformed, Detail: detail})
}

func (c *checker) checkHead(file *File) {
	c.head = headFor(file.seller())
	address := file.only(Head)[KeySeller]
	if redact.HasKey(address.Text) {
		const format = "the address holds a secret, and this file may be passed on; write %s"
		c.Problems = append(c.Problems, Problem{
			Code:   SecretInAddress,
			At:     Location{Key: KeySeller, Line: address.Line},
			Detail: wording.Say(format, redact.URL(address.Text)),
		})
	}
}
