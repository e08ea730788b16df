package probe

import (
	"context"
	"strings"
	"time"

	"rungcheck/probe/internal/budget"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

const (
	// DefaultBrief is sent to a seller that has no way to list its whole catalogue.
	DefaultBrief = "Connected TV video inventory in the United States"
	// DefaultTimeout bounds a probe whose request names no time.
	DefaultTimeout = 60 * time.Second
	// LargeSeller is how many bytes a seller may send before Request.Admit is called.
	LargeSeller = budget.LargeSeller

	maxArgument = 16 << 10 // bytes in a brief, an account id or an address
	maxDomain   = 253
)

// Request describes one probe. Only URL is needed.
type Request struct {
	URL         string
	Protocol    observe.Protocol // empty to detect it
	Credentials Credentials

	// Brand and Operator are domains. With Account, they say whom the catalogue is for.
	Brand, Operator, Account string
	// AllowNewAccount lets Brand and Operator be sent together, as the key of an account,
	// to a seller that shows no catalogue otherwise. Before AdCP 3.3, a seller may then
	// open an account on its default terms.
	AllowNewAccount bool

	// Brief replaces the read of the whole catalogue, or the default brief.
	Brief string
	// ProductsNamed says that the buy is for certain products. They are then asked for in
	// a way that shows their cancellation policies, even if it does not show every product.
	ProductsNamed bool

	// Buys also reads the caller's own buys that are not over or, with BuyID, that one buy.
	Buys  bool
	BuyID string

	// Governance is the URL of the buyer's governance agent.
	Governance            string
	GovernanceCredentials Credentials

	// Hygiene adds the reads that test whether declarations hold.
	Hygiene bool
	// Timeout bounds the whole probe. Zero means DefaultTimeout.
	Timeout time.Duration

	// Listed says that URL came from a third party and not from the user, so that it
	// too must be a public address. GovernanceListed says so of Governance.
	Listed, GovernanceListed bool
	// AllowPrivate lets third parties point at private addresses.
	AllowPrivate bool

	// Network carries the requests. Nil means the system's proxy and roots.
	Network *Network
	// Admit, if set, is called once when the seller has sent LargeSeller bytes, so
	// that a caller can bound the memory of many probes. Time spent in it is not
	// counted against the seller.
	Admit func(context.Context)
}

// Check reports what is wrong with a request, without sending anything.
func (r Request) Check() error {
	_, err := newRun(r)
	return err
}

// tidied returns the request with its text as it will be sent, or what is wrong with that.
func (r Request) tidied() (Request, error) {
	r.Brand = tidyDomain(r.Brand)
	r.Operator = tidyDomain(r.Operator)
	r.Brief = strings.ToValidUTF8(strings.TrimSpace(r.Brief), "?")
	r.Account = strings.ToValidUTF8(strings.TrimSpace(r.Account), "?")
	switch {
	case r.Brand != "" && !isDomain(r.Brand):
		return r, wording.Errorf("the brand must be a domain, such as acme.example")
	case r.Operator != "" && !isDomain(r.Operator):
		return r, wording.Errorf("the operator must be a domain, such as agency.example")
	case r.Operator != "" && r.Brand == "":
		return r, wording.Errorf("an operator buys for a brand: give the brand's domain too")
	case len(r.Brief) > maxArgument || len(r.Account) > maxArgument:
		return r, wording.Errorf("a brief or account id may be %d KiB at most; shorten it", maxArgument>>10)
	case r.Timeout < 0:
		return r, wording.Errorf("the time-out must be positive, such as 60s")
	}
	if err := checkBuyID(r.BuyID); err != nil {
		return r, err
	}
	switch r.Protocol {
	case "", observe.MCP, observe.A2A, observe.AAMP:
		return r, nil
	}
	return r, wording.Errorf("the protocol must be mcp, a2a or aamp; leave it out to have it detected")
}

func checkBuyID(id string) error {
	if len(id) > maxArgument {
		return wording.Errorf("a buy's id may be %d KiB at most", maxArgument>>10)
	}
	return nil
}

// agents returns the seller, and the governance agent if one is named.
func (r Request) agents() (seller, governor *agent, err error) {
	seller, err = newAgent(r.URL, r.Listed, r.Credentials)
	if err != nil || r.Governance == "" {
		return seller, nil, err
	}
	governor, err = newAgent(r.Governance, r.GovernanceListed, r.GovernanceCredentials)
	if err != nil {
		return nil, nil, wording.Errorf("governance agent: %s", err)
	}
	return seller, governor, nil
}

// tidyDomain reads a domain that may have been pasted as a web site's address.
func tidyDomain(text string) string {
	text = strings.ToLower(withoutProse(text))
	text = strings.TrimPrefix(text, "https://")
	text = strings.TrimPrefix(text, "http://")
	return strings.TrimSuffix(text, "/")
}

func isDomain(text string) bool {
	for label := range strings.SplitSeq(text, ".") {
		isWord := strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
		if label == "" || !isWord || strings.Trim(label, "-") != label {
			return false
		}
	}
	return len(text) <= maxDomain
}
