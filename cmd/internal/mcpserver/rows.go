package mcpserver

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"rungcheck/cmd/internal/roster"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// row joins a model's arguments to the operator's row for that origin, if there is one.
func (c Config) row(given sellerArguments) (roster.Row, error) {
	asked, err := publicURL("url", given.URL)
	if err != nil {
		return roster.Row{}, err
	}
	if given.Governance != "" {
		if _, err := publicURL("governance_url", given.Governance); err != nil {
			return roster.Row{}, err
		}
	}
	row, err := c.onlyRow(asked, given)
	if err != nil {
		return row, err
	}
	if !sameAgent(asShown(row.URL), asShown(asked.String())) {
		// Another agent at the origin shares the credentials, but not the buy or the written answers.
		row.URL = asked.String()
		row.Protocol = ""
		row.Answers = ""
		row.Buy = discovery.Buy{}
		row.Line = 0 // and so no part of the plan
	}
	row.Brand = cmp.Or(row.Brand, given.Brand)
	row.Operator = cmp.Or(row.Operator, given.Operator)
	row.Account = cmp.Or(row.Account, given.Account)
	row.Governance = cmp.Or(row.Governance, given.Governance)
	return row, nil
}

// listsOriginOf reports whether the operator's plan has a seller at an address's scheme, host and port.
func (c Config) listsOriginOf(address string) bool {
	asked, err := probe.ParseURL(address)
	return err == nil && slices.ContainsFunc(c.Sellers, func(row roster.Row) bool {
		return len(c.Plan[row.Line]) > 0 && redact.OriginOf(row.URL) == redact.OriginOf(asked.String())
	})
}

// onlyRow returns the one row that fits, or a bare row for a seller that is not listed.
func (c Config) onlyRow(asked *url.URL, given sellerArguments) (roster.Row, error) {
	rows := closestRows(c.Sellers, asked)
	if len(rows) == 0 {
		return roster.Row{Listing: discovery.Listing{URL: asked.String()}}, nil
	}
	rows = slices.DeleteFunc(rows, given.contradicts)
	switch len(rows) {
	case 0:
		return roster.Row{}, errors.New("the operator's seller list gives this seller another brand, operator, " +
			"account or governance agent; leave those arguments out")
	case 1:
		return rows[0], nil
	default:
		return roster.Row{}, errors.New("the operator's seller list has this seller more than once; " +
			"choose one with brand, operator or account")
	}
}

func (a sellerArguments) contradicts(row roster.Row) bool {
	return differ(a.Brand, row.Brand, strings.EqualFold) ||
		differ(a.Operator, row.Operator, strings.EqualFold) ||
		differ(a.Account, row.Account, func(a, b string) bool { return a == b }) ||
		differ(a.Governance, row.Governance, identity.SameAddress)
}

// differ reports whether both values are there, and are not the same.
func differ(given, listed string, same func(a, b string) bool) bool {
	return given != "" && listed != "" && !same(given, listed)
}

// publicURL reads an address from a model, and refuses one that carries credentials.
func publicURL(argument, address string) (*url.URL, error) {
	u, err := probe.ParseURL(address)
	switch {
	case err != nil:
		return nil, wording.Errorf("%s: %s", argument, err)
	case redact.HasKey(u.String()):
		return nil, wording.Errorf("%s carries a user name, password or key; give the bare address, "+
			"since credentials come only from the operator's seller list", argument)
	case isRoundabout(u):
		return nil, wording.Errorf("%s has a path that servers read in different ways, "+
			"such as with .. or an encoded slash; give the agent's direct address", argument)
	}
	return u, nil
}

// isRoundabout reports whether a server or its proxy might route a path to somewhere other
// than it seems to lead, and so give one tenant's token to another.
func isRoundabout(u *url.URL) bool {
	hasEncodedSlash := strings.Count(u.Path, "/") != strings.Count(u.EscapedPath(), "/")
	if hasEncodedSlash || strings.ContainsAny(u.Path, `\%`) {
		return true
	}
	return slices.ContainsFunc(strings.Split(u.Path, "/"), mayBeDotSegment)
}

// mayBeDotSegment is true of "..", and of what some servers take for it, such as "..;x".
func mayBeDotSegment(segment string) bool {
	name, _, _ := strings.Cut(segment, ";")
	return segment != "" && strings.Trim(name, ". \t\r\n\x00") == ""
}

// closestRows returns the rows at an address's origin. Where that origin has several
// addresses, they may be different tenants, so only the most specific that fits is used.
func closestRows(rows []roster.Row, asked *url.URL) []roster.Row {
	var atOrigin []roster.Row
	for _, row := range rows {
		if redact.OriginOf(row.URL) == redact.OriginOf(asked.String()) {
			atOrigin = append(atOrigin, row)
		}
	}
	elsewhere := func(row roster.Row) bool { return !identity.SameAddress(row.URL, atOrigin[0].URL) }
	if !slices.ContainsFunc(atOrigin, elsewhere) {
		return atOrigin
	}
	var closest []roster.Row
	best := 0
	for _, row := range atOrigin {
		fit := specificity(asShown(row.URL), asShown(asked.String()))
		if fit > best {
			best = fit
			closest = nil
		}
		if fit == best && fit > 0 {
			closest = append(closest, row)
		}
	}
	return closest
}

// asShown returns a valid address as a model knows it, with a fingerprint in the place of each key.
func asShown(address string) *url.URL {
	shown, _ := url.Parse(redact.URL(address))
	return shown
}

// specificity counts how much of an address a listed one spells out: its path, and
// query values that choose a tenant. It is 0 if the address does not fall under it.
func specificity(listed, asked *url.URL) int {
	if !strings.HasPrefix(folderOf(asked), folderOf(listed)) {
		return 0
	}
	fit := strings.Count(folderOf(listed), "/")
	for name, values := range listed.Query() {
		switch {
		case slices.Equal(values, asked.Query()[name]):
			fit++
		case redact.IsPlainName(name) || asked.Query().Has(name):
			return 0
		}
	}
	return fit
}

// folderOf returns an address's path, with one slash at its end.
func folderOf(u *url.URL) string { return strings.TrimRight(u.JoinPath().Path, "/") + "/" }

// sameAgent reports whether two addresses at one origin differ by no more than a key
// that only the listed one has.
func sameAgent(listed, asked *url.URL) bool {
	return specificity(listed, asked) > 0 && specificity(asked, listed) == specificity(asked, asked)
}
