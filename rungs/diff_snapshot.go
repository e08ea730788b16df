package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

// Seller says which seller a scorecard is of, and for which buyer.
type Seller struct {
	Name     string `json:"name"`
	Target   string `json:"target"`
	Endpoint string `json:"endpoint,omitzero"`
	evidence.Identity

	// From the listing, in a sweep.
	Key       string `json:"key,omitzero"`
	ListedAs  string `json:"-"`
	Publisher string `json:"-"`
}

// Reading is the headline of a scorecard.
type Reading struct {
	Status     Status    `json:"status"`
	Ceiling    Rung      `json:"ceiling"`
	Partial    bool      `json:"partial"`
	ObservedAt time.Time `json:"observed_at"`
}

// Snapshot is the little of a scorecard that a diff needs, so that whole sweeps fit in memory.
type Snapshot struct {
	Seller
	Reading

	anonymous          bool
	problem            string
	fault              evidence.FaultKind
	scope              Scope
	documented         Rung
	rubric             int
	options            Choices
	governance, seenAs string
	yardstick          string
	olderServed        bool // the catalogue came in a release without limits, though one with them is advertised
	checks             marks
	offers             []offer
}

// mark is a finding without its evidence. Most are alike across sellers, and are kept once.
type mark struct {
	id      string
	outcome Outcome
	reason  Reason
	detail  string
	tools   string // one a line
	blind   bool   // nothing was seen either way
	value   string // the number that it rests on, where that is compared
}

type marks []unique.Handle[mark]

func (m marks) find(id string) mark {
	for _, handle := range m {
		if handle.Value().id == id {
			return handle.Value()
		}
	}
	return mark{}
}

// offer is a product.
type offer struct {
	id, name string
	terms    *offerTerms
}

// offerTerms is what the products of one group share.
type offerTerms struct {
	ceiling    Rung
	packed     unique.Handle[string] // the actions as JSON, which is a fraction of their size
	actions    int
	policy     *Policy
	currencies []string // of a fixed fee
	checks     marks
}

// Snapshot reduces the scorecard for Changes and Diff.
func (c *Scorecard) Snapshot() *Snapshot {
	s := &Snapshot{
		Seller:    Seller{Name: c.Name, Target: c.Target, Endpoint: c.Endpoint, Identity: c.SeenAs.Identity},
		Reading:   Reading{c.Status, c.Ceiling, c.Partial, c.ObservedAt},
		anonymous: c.SeenAs.Anonymous, seenAs: c.SeenAs.Summary, scope: c.Scope, documented: c.Documented,
		rubric: c.RubricVersion, options: c.Options, governance: c.Governance, yardstick: c.Release.Yardstick,
	}
	s.options.Products = slices.Compact(slices.Sorted(slices.Values(c.Options.Products)))
	if c.Status != Scored {
		s.Ceiling, s.Partial = 0, false
	}
	if c.Problem != nil {
		s.problem, s.fault = clause(c.Problem.Detail), c.Problem.Reason
	}
	if served := c.Release.Served.Line(); served != 0 && served < tolerancesGate.Since && len(c.Release.Advertised) > 0 {
		s.olderServed = c.Release.Advertised[0].Line() >= tolerancesGate.Since
	}
	for _, f := range c.Checks {
		if !f.Rule().PerProduct() && f.ID != catalogueGate.ID {
			s.checks = append(s.checks, markOf(f, false))
		}
	}
	groups := make([]*offerTerms, len(c.Groups))
	s.offers = make([]offer, len(c.Products))
	for i, p := range c.Products {
		if groups[p.Group] == nil {
			groups[p.Group] = termsOf(c.Groups[p.Group], c.cameFromList(p))
		}
		s.offers[i] = offer{p.ID, p.Name, groups[p.Group]}
	}
	return s
}

// cameFromList reports whether list_products gave the product, which never shows a policy.
func (c *Scorecard) cameFromList(p Product) bool {
	call := p.Evidence.Exchange - 1
	return call >= 0 && call < len(c.Calls) && strings.HasSuffix(c.Calls[call].Call, adcp.ListProducts)
}

func termsOf(group *Group, listed bool) *offerTerms {
	byName := slices.SortedStableFunc(slices.Values(group.Actions), func(a, b Action) int { return cmp.Compare(a.Name, b.Name) })
	packed, _ := json.Marshal(byName, jsontext.AllowInvalidUTF8(true)) // it is only strings
	t := &offerTerms{ceiling: group.Ceiling, packed: unique.Make(string(packed)), actions: len(byName), policy: group.Policy}
	if t.policy != nil && t.policy.Fee == FeeFixed {
		if t.currencies = slices.Sorted(slices.Values(group.Currencies)); t.policy.Currency != "" {
			t.currencies = []string{t.policy.Currency}
		}
	}
	for _, f := range group.Checks {
		t.checks = append(t.checks, markOf(f, listed && f.ID == cancellationGate.ID))
	}
	return t
}

func (t *offerTerms) unpack() (actions []Action) {
	_ = json.Unmarshal([]byte(t.packed.Value()), &actions) // termsOf wrote it
	return actions
}

// markOf tells two sorts of unknown apart: what could not be seen, and what was seen
// and settles nothing, such as a field that the seller disclaims or a limit left out.
func markOf(f Finding, hidden bool) unique.Handle[mark] {
	seen := f.Reason == ReasonDisclaimed || f.Reason == ReasonCurrency || f.Reason == ReasonDocument && !hidden
	m := mark{id: f.ID, outcome: f.Outcome, reason: f.Reason, detail: f.Detail, tools: strings.Join(f.Tools, "\n"), blind: f.Outcome == Unknown && !seen}
	if f.ID == aggregationGate.ID && f.Outcome == Met && f.Evidence != nil {
		m.value = f.Evidence.Excerpt
	}
	return unique.Make(m)
}

// String words the reading: "rung 3 (Envelope)", or why there is none.
func (r Reading) String() string {
	if r.Status != Scored {
		return "not scored (" + string(r.Status) + ")"
	}
	return describeRung(r.Ceiling)
}

func describeRung(r Rung) string { return fmt.Sprintf("rung %d (%s)", r, r.Name()) }

// Comparable reports whether a saved scorecard has all that a diff rests on. One that
// was trimmed or spoilt would otherwise pass for a seller with nothing to report.
func (c *Scorecard) Comparable() bool {
	if c.Target == "" || len(c.Checks) == 0 || !slices.Contains(Statuses, c.Status) || c.Status == Scored && (c.Ceiling < 1 || len(c.Products) == 0) {
		return false
	}
	return !slices.ContainsFunc(c.Groups, func(g *Group) bool {
		return g.Ceiling < 1 || g.Ceiling > Top || len(g.Checks) == 0 || g.Policy != nil && !g.Policy.readable()
	})
}

func (p *Policy) readable() bool {
	_, timed := Number(p.NoticeInterval)
	_, priced := Number(choose(p.Fee == FeeFixed, p.Amount, p.Rate))
	return timed && (priced && (p.Fee == FeeFixed || p.Fee == FeePercent) || p.Fee == FeeNone || p.Fee == FeeFull)
}
