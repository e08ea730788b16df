package diff

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"

	"github.com/go-json-experiment/json"

	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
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

// ID returns the seller's identity.
func (s Seller) ID() identity.Seller { return identity.New(s.Target, s.Tenant, s.Account) }

// Reading is the headline of a scorecard.
type Reading struct {
	Status     rungs.Status `json:"status"`
	Ceiling    rungs.Rung   `json:"ceiling"`
	Partial    bool         `json:"partial"`
	ObservedAt time.Time    `json:"observed_at"`
}

// Snapshot is the little of a scorecard that a diff needs, so that whole sweeps fit in memory.
type Snapshot struct {
	Seller
	Reading

	problem    string
	fault      evidence.FaultKind
	scope      rungs.Scope
	sandbox    bool
	documented rungs.Rung
	findings   findings // of the rules that judge the seller as a whole
	today      findings // those of them that are known as today's rubric has them
	products   []product
	written    *written // nil if nothing was given in writing
	signed     bool     // a contract rests on it

	// How the seller was measured.
	rubric     int
	anonymous  bool
	choices    rungs.Choices
	buy        terms.Buy
	governance string
	yardstick  string
	hasAnswers bool
	// limitsHidden is set if the catalogue came in a release that has no limits on
	// actions, although the seller advertises one that has.
	limitsHidden bool

	termsInPart bool   // it has only the terms that rubric 1 stored
	evidence    string // the digest of what it was scored from
	conflict    bool   // rubric 1 found that a written term differs from the published one
}

// product is one product in scope.
type product struct {
	id, name string
	group    *group
}

// group is what products with the same terms share.
type group struct {
	ceiling   rungs.Rung
	published packed[terms.Terms]
	promises  packed[terms.Promises]
	named     bool       // a written term was given for these products alone
	stop      terms.Stop // under the published terms, at the time of the probe
	findings  findings   // of the product gates
	unquoted  []string   // the actions whose limits rubric 1 may have dropped
	// cutInLimits is the one of those, if any, that rubric 1's quotation shows to have some.
	cutInLimits string
}

// written is what a seller gave in writing, besides the promises that each group has.
type written struct {
	general terms.Promises   // for products that the answers do not name
	answers *answers.Checked // nil in a stored scorecard
	fields  []string         // the gates that writing settled
}

// packed holds a value as JSON, which is a fraction of its size, and once for all the
// sellers that share it. Equal values are ==.
type packed[T any] struct{ text unique.Handle[string] }

func pack[T any](value T) packed[T] { return packed[T]{unique.Make(string(encode(value)))} }

func (p packed[T]) unpack() T {
	var value T
	_ = json.Unmarshal([]byte(p.text.Value()), &value) // pack wrote it
	return value
}

// Take reduces a scorecard to a snapshot.
func Take(card *rungs.Scorecard) *Snapshot {
	s := &Snapshot{
		Seller:       Seller{Name: card.Name, Target: card.Target, Endpoint: card.Endpoint},
		Reading:      Reading{Status: card.Status, ObservedAt: card.ObservedAt},
		scope:        card.Scope,
		sandbox:      card.Sandbox,
		documented:   card.Documented,
		products:     productsOf(card),
		written:      writtenOf(card),
		rubric:       card.RubricVersion,
		anonymous:    card.SeenAs.Anonymous,
		choices:      card.Options,
		buy:          card.Buy(),
		governance:   card.Governance,
		yardstick:    card.Release.Yardstick,
		hasAnswers:   card.Documents != nil,
		limitsHidden: limitsHidden(card.Release),
		termsInPart:  card.RubricVersion == 1,
		evidence:     card.EvidenceSHA256,
		conflict:     hadConflict(card),
	}
	s.Identity = card.SeenAs.Identity
	s.choices.Products = distinct(card.Options.Products)
	if card.Status == rungs.Scored {
		s.Ceiling = card.Ceiling
		s.Partial = card.Partial
	}
	if card.Problem != nil {
		s.problem = card.Problem.Detail.String()
		s.fault = card.Problem.Reason
	}
	for _, finding := range card.Checks {
		if finding.Rule().PerProduct() || finding.ID == catalogueGate {
			continue
		}
		handle := unique.Make(findingOf(finding))
		s.findings = append(s.findings, handle)
		if s.termsInPart && finding.QuotesHonouredArgument() {
			s.today = append(s.today, handle)
		}
	}
	if card.RubricVersion == rungs.RubricVersion {
		s.today = s.findings
	}
	return s
}

// TakeSigned reduces the scorecard of an exhibit. A contract covers each of its products,
// so none can go as mere churn.
func TakeSigned(card *rungs.Scorecard) *Snapshot {
	s := Take(card)
	s.signed = true
	return s
}

func limitsHidden(release rungs.Release) bool {
	since := rungs.FindRule(tolerancesGate).Since
	served := release.Served.Line()
	if served == 0 || len(release.Advertised) == 0 {
		return false
	}
	return served < since && release.Advertised[0].Line() >= since
}

func productsOf(card *rungs.Scorecard) []product {
	groups := make([]*group, len(card.Groups))
	for i, scored := range card.Groups {
		groups[i] = groupOf(scored, card)
	}
	products := make([]product, len(card.Products))
	for i, p := range card.Products {
		// Without the copies, each would keep the seller's whole reply in memory.
		products[i] = product{id: strings.Clone(p.ID), name: strings.Clone(p.Name), group: groups[p.Group]}
	}
	return products
}

func groupOf(scored *rungs.Group, card *rungs.Scorecard) *group {
	published := scored.Terms()
	var unquoted []string
	if card.RubricVersion == 1 {
		published, unquoted = withQuotedActions(scored)
	}
	byName := func(a, b terms.Action) int { return cmp.Compare(a.Name, b.Name) }
	published.Actions = slices.SortedStableFunc(slices.Values(published.Actions), byName)
	g := &group{
		ceiling:   scored.Ceiling,
		published: pack(published),
		promises:  pack(scored.Promises),
		named:     namesProducts(scored.Promises),
		stop:      published.StopAt(card.ObservedAt),
		unquoted:  unquoted,
	}
	if len(unquoted) > 0 {
		g.cutInLimits = actionCutInLimits(scored)
	}
	for _, check := range scored.Checks {
		finding := findingOf(check)
		if check.ID == cancellationGate && published.PolicySeen.State == terms.NotSeen {
			finding.Unseen = true
		}
		g.findings = append(g.findings, unique.Make(finding))
	}
	return g
}

func namesProducts(promises terms.Promises) bool {
	var sources []*terms.Source
	for _, action := range promises.Actions {
		sources = append(sources, action.Source)
	}
	for _, tolerance := range promises.Tolerances {
		sources = append(sources, tolerance.Source())
	}
	if promises.Policy != nil {
		sources = append(sources, promises.Policy.Source)
	}
	return slices.ContainsFunc(sources, func(source *terms.Source) bool { return source != nil && source.Named })
}

func writtenOf(card *rungs.Scorecard) *written {
	if card.Documents == nil {
		return nil
	}
	w := &written{general: generalPromises(card), answers: card.Documents.Answers}
	for _, finding := range card.Documents.Checks {
		if finding.Outcome == rungs.Met && finding.Reason == rungs.ReasonDocumented && !finding.Rule().PerProduct() {
			w.fields = append(w.fields, finding.ID)
		}
	}
	promised := func(g *rungs.Group) bool { return !g.Promises.IsZero() }
	if w.general.IsZero() && len(w.fields) == 0 && !slices.ContainsFunc(card.Groups, promised) {
		return nil
	}
	return w
}

// Comparable reports whether a stored scorecard has all that a diff rests on. One that
// was trimmed or spoilt would otherwise pass for a seller with nothing to report.
func Comparable(card *rungs.Scorecard) bool {
	if card.Target == "" || len(card.Checks) == 0 || !slices.Contains(rungs.Statuses(), card.Status) {
		return false
	}
	if card.Status == rungs.Scored && (card.Ceiling < 1 || len(card.Products) == 0) {
		return false
	}
	spoilt := func(g *rungs.Group) bool { return g.Ceiling < 1 || g.Ceiling > rungs.Top || len(g.Checks) == 0 }
	return !slices.ContainsFunc(card.Groups, spoilt)
}

func (s *Snapshot) scored() bool { return s.Status == rungs.Scored }

func (s *Snapshot) standing() Standing {
	return Standing{Status: s.Status, Rung: s.Ceiling, Problem: s.problem}
}

// cut reports whether products are, or may be, missing from what the seller sent.
func (s *Snapshot) cut() bool { return s.Partial && s.scope != rungs.ScopeProducts }

// whole reports whether every product that the seller offers was seen.
func (s *Snapshot) whole() bool { return s.scope == rungs.ScopeCatalogue && !s.Partial }

func (s *Snapshot) extent() Extent {
	return Extent{Scope: s.scope, Partial: s.cut(), Sandbox: s.sandbox, Products: len(s.products)}
}
