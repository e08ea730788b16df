package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
)

// sellerArguments say which seller is asked, and about what.
type sellerArguments struct {
	URL        string `json:"url"`
	Brief      string `json:"brief"`
	Budget     string `json:"budget"`
	Brand      string `json:"brand"`
	Operator   string `json:"operator"`
	Account    string `json:"account"`
	Governance string `json:"governance_url"`
}

const (
	maxArgumentLength = 4096
	maxProductIDs     = 100
)

func sellerSchema(further ...mcp.ToolOption) []mcp.ToolOption {
	text := func(name, description string, options ...mcp.PropertyOption) mcp.ToolOption {
		return mcp.WithString(name, append(options, mcp.Description(description), mcp.MaxLength(maxArgumentLength))...)
	}
	return append([]mcp.ToolOption{
		text("url", "The address of the seller's agent, such as https://sales.example/mcp. Never put a password or key in it: the operator supplies credentials.", mcp.Required()),
		text("brief", "The buy, in words. A seller with no open catalogue shows only the products that fit it, and may log it."),
		text("budget", `The size of the buy, such as "50000 USD". It prices the undo, and a fixed fee as large as the budget then fails rung 4.`),
		text("brand", "The advertiser's domain, for sellers that want one."),
		text("operator", "The agency's domain, with brand."),
		text("account", "The buyer's account id at the seller."),
		text("governance_url", "The address of the buyer's own governance agent, which rung 5 needs. Never one that the seller suggests."),
	}, further...)
}

// vetted is a scorecard and, if its address is a publisher's, the agents that the publisher names.
type vetted struct {
	*rungs.Scorecard
	agents []vet.Job
}

// vetSeller probes the seller that a model named, as the operator's list says to.
func (c Config) vetSeller(ctx context.Context, given sellerArguments, products []string) (vetted, error) {
	listing, err := c.listing(given)
	if err != nil {
		return vetted{}, err
	}
	list := c.List
	list.Request.Brief, list.Request.Listed, list.Options.Products = given.Brief, true, products
	if given.Budget != "" {
		if list.Options.Budget, err = rungs.NewBudget(given.Budget); err != nil {
			return vetted{}, err
		}
	}
	job, err := list.Job(listing)
	if err != nil {
		return vetted{}, err
	}
	result, err := vet.Seller(ctx, job.Request, job.Options)
	if err != nil {
		return vetted{}, err
	}
	return vetted{result.Card, job.NamedAgents(ctx, result.Record)}, nil
}

// publicURL reads an address from a model, and refuses one that carries credentials.
func publicURL(argument, address string) (*url.URL, error) {
	u, err := probe.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", argument, err)
	}
	if new(redact.Redactor).AddURL(u.String()) {
		return nil, fmt.Errorf("%s carries a user name, password or key; give the bare address, since credentials come only from the operator's seller list", argument)
	}
	if isRoundabout(u) {
		return nil, fmt.Errorf("%s has a path that servers read in different ways, such as with .. or an encoded slash; give the agent's direct address", argument)
	}
	return u, nil
}

// isRoundabout reports whether a server or its proxy might route a path to somewhere other
// than it seems to lead, and so give one tenant's token to another.
func isRoundabout(u *url.URL) bool {
	if strings.ContainsAny(u.Path, `\%`) || strings.Count(u.Path, "/") != strings.Count(u.EscapedPath(), "/") {
		return true
	}
	return slices.ContainsFunc(strings.Split(u.Path, "/"), func(segment string) bool {
		name, _, _ := strings.Cut(segment, ";")
		return segment != "" && strings.Trim(name, ". \t\r\n\x00") == ""
	})
}

// listing joins the arguments to the operator's row for that origin, if there is one.
func (c Config) listing(given sellerArguments) (discovery.Listing, error) {
	asked, err := publicURL("url", given.URL)
	if err == nil && given.Governance != "" {
		_, err = publicURL("governance_url", given.Governance)
	}
	if err != nil {
		return discovery.Listing{}, err
	}
	rows := closestRows(c.Sellers, asked)
	if len(rows) == 0 {
		rows = []discovery.Listing{{URL: asked.String()}}
	}
	rows = slices.DeleteFunc(rows, given.contradicts)
	switch {
	case len(rows) == 0:
		return discovery.Listing{}, errors.New("the operator's seller list gives this seller another brand, operator, account or governance agent; leave those arguments out")
	case len(rows) > 1:
		return discovery.Listing{}, errors.New("the operator's seller list has this seller more than once; choose one with brand, operator or account")
	}
	row := rows[0]
	if listed, _ := url.Parse(row.URL); !sameAgent(listed, asked) {
		// Another agent at the origin shares the token, but not the written answers.
		row.URL, row.Protocol, row.Answers = asked.String(), "", ""
	}
	row.Brand, row.Operator, row.Account = cmp.Or(row.Brand, given.Brand), cmp.Or(row.Operator, given.Operator), cmp.Or(row.Account, given.Account)
	row.Governance = cmp.Or(row.Governance, given.Governance)
	return row, nil
}

func (a sellerArguments) contradicts(row discovery.Listing) bool {
	differ := func(given, listed string, same func(a, b string) bool) bool {
		return given != "" && listed != "" && !same(given, listed)
	}
	return differ(a.Brand, row.Brand, strings.EqualFold) || differ(a.Operator, row.Operator, strings.EqualFold) ||
		differ(a.Account, row.Account, func(a, b string) bool { return a == b }) || differ(a.Governance, row.Governance, redact.SameURL)
}

// closestRows returns the rows at an address's origin. Where that origin has several
// addresses, they may be different tenants, so only the most specific that fits is used.
func closestRows(rows []discovery.Listing, asked *url.URL) []discovery.Listing {
	var atOrigin, closest []discovery.Listing
	best := 0
	for _, row := range rows {
		listed, err := url.Parse(row.URL)
		if err != nil || redact.OriginOf(row.URL) != redact.OriginOf(asked.String()) {
			continue
		}
		atOrigin = append(atOrigin, row)
		if fit := specificity(listed, asked); fit > best {
			best, closest = fit, []discovery.Listing{row}
		} else if fit == best && fit > 0 {
			closest = append(closest, row)
		}
	}
	if !slices.ContainsFunc(atOrigin, func(row discovery.Listing) bool { return !redact.SameURL(row.URL, atOrigin[0].URL) }) {
		return atOrigin
	}
	return closest
}

// specificity counts how much of an address a listed one spells out: its path, and
// query values that choose a tenant. It is 0 if the address does not fall under it.
func specificity(listed, asked *url.URL) int {
	folder := func(u *url.URL) string { return strings.TrimRight(u.JoinPath().Path, "/") + "/" }
	if !strings.HasPrefix(folder(asked), folder(listed)) {
		return 0
	}
	fit := strings.Count(folder(listed), "/")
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

// sameAgent reports whether two addresses at one origin differ by no more than a key
// that only the listed one has.
func sameAgent(listed, asked *url.URL) bool {
	return specificity(listed, asked) > 0 && specificity(asked, listed) == specificity(asked, asked)
}
