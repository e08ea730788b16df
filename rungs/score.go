package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/version"
	"rungcheck/wording"
)

// Score judges a record; with record.Options it gives the live run's scorecard. It
// fails only on options that are not valid: whatever the seller did is in the scorecard.
func Score(record *evidence.Record, options evidence.Options) (*Scorecard, error) {
	f := &facts{Observation: observe.Observe(record)}
	release, err := f.chooseRelease(options.Release)
	if err != nil {
		return nil, err
	}
	if f.budget, err = readBudget(options.Budget); err != nil {
		return nil, err
	}
	answers, err := readWritten(options.Answers, f.Target, f.Endpoint)
	if err != nil {
		return nil, err
	}
	card := &Scorecard{
		FormatVersion: FormatVersion, RubricVersion: RubricVersion, ToolVersion: version.Tool(), EvidenceSHA256: record.Digest(),
		Target: f.Target, Endpoint: f.Endpoint, Name: f.Name, Protocol: f.Protocol, Transport: f.Transport, Governance: f.Governance,
		Recorder: f.Recorder, ObservedAt: f.At, SeenAs: f.seenAs(), Release: release, Status: Scored, Schemas: options.Schemas, Calls: callsMade(record),
		Options: Choices{Products: options.Products, Release: options.Release, Brief: f.Brief, Budget: options.Budget},
	}

	products := f.chooseProducts(card)
	membership := f.groupProducts(products, answers)
	if len(membership) < len(products) {
		f.Catalogue.Cut = wording.Say("its products' terms come to more than the limit of %d MiB", maxTermsBytes>>20)
	}
	wire := f.judge()
	card.Checks = wire.checks
	for i, t := range f.groups {
		t.group.Standing = wire.groups[i]
	}
	if answers != nil {
		f.document(card, answers, wire.warnings)
	}
	f.placeProducts(card, products, membership)
	if len(f.groups) == 0 {
		card.Status, card.Problem = f.diagnose(card.MissingProducts)
	}
	f.conclude(card)
	card.Warnings = f.warnings(card, wire.warnings)
	card.Questions = f.questions(card, answers)
	card.Negotiation = f.negotiation(card)
	f.priceUndo(card)
	return card, nil
}

// CheckOptions reports what is wrong with options for a seller, before it is probed.
func CheckOptions(options evidence.Options) error {
	_, err := (&facts{Observation: &observe.Observation{}}).chooseRelease(options.Release)
	if err == nil {
		_, err = readBudget(options.Budget)
	}
	if err == nil {
		_, err = readWritten(options.Answers)
	}
	return err
}

// chooseProducts returns the products in scope.
func (f *facts) chooseProducts(card *Scorecard) (products []*observe.Product) {
	found := make(map[string]bool, len(card.Options.Products))
	for _, id := range card.Options.Products {
		found[id] = false
	}
	for i := range f.Catalogue.Products {
		p := &f.Catalogue.Products[i]
		if _, named := found[p.ID]; named {
			found[p.ID] = true
		} else if len(found) > 0 {
			continue
		}
		products = append(products, p)
	}
	for _, id := range card.Options.Products {
		if !found[id] && len(f.Catalogue.Products) > 0 {
			found[id], card.MissingProducts = true, append(card.MissingProducts, id)
		}
	}
	return products
}

// placeProducts lists the groups, lowest first, and the products with their rungs.
func (f *facts) placeProducts(card *Scorecard, products []*observe.Product, membership []*terms) {
	slices.SortStableFunc(f.groups, func(a, b *terms) int {
		return cmp.Or(cmp.Compare(a.group.Ceiling, b.group.Ceiling), cmp.Compare(b.group.Count, a.group.Count))
	})
	position := make(map[*terms]int, len(f.groups))
	for i, t := range f.groups {
		position[t], card.Groups = i, append(card.Groups, t.group)
	}
	card.Products = make([]Product, len(membership))
	for i, t := range membership {
		p := products[i]
		card.Products[i] = Product{
			ID: p.ID, Name: p.Name, Ceiling: t.group.Ceiling, Possible: t.group.Possible, Group: position[t],
			Evidence: Ref{Exchange: p.Place.In.Number, Pointer: p.Place.Pointer},
		}
		if t.group.Documented != nil {
			card.Products[i].Documented = t.group.Documented.Ceiling
		}
	}
}

// conclude works out the headline figures, and the tables that explain them.
func (f *facts) conclude(card *Scorecard) {
	if card.Status == Scored {
		card.Ceiling, card.Possible, card.Best = card.Groups[0].Ceiling, Top, card.Groups[len(card.Groups)-1].Ceiling
		for _, group := range card.Groups {
			card.Possible = min(card.Possible, group.Possible)
			if group.Ceiling == card.Best {
				card.BestCount += group.Count
			}
		}
	} else if card.Status != NotASeller && (f.Tools.Seen || f.Protocol == observe.AAMP) {
		_, card.Possible = shut{}.with(card.Checks).climb()
	}
	if card.Possible == 0 {
		card.DocumentedPossible = 0
	}
	card.Partial = !f.Catalogue.Cut.IsZero() && len(f.Catalogue.Products) > 0
	card.Scope, card.ScopeNote = f.scope(card)
	card.Ladder, card.Dials, card.Fields = ladder(card), dials(card), f.fields(card)

	if card.Status != Scored {
		card.Verdict = "Not scored: " + clause(card.Problem.Detail) + "."
		return
	}
	card.Verdict = fmt.Sprintf("Rung %d (%s) is the highest you can verify", card.Ceiling, card.Ceiling.Name())
	if card.Ceiling == Top {
		card.Verdict += ", and the top of the ladder: every gate is met."
		return
	}
	blocking := blockers(card.Checks, card.Ceiling+1)
	for _, finding := range blocking {
		card.CappedBy = append(card.CappedBy, finding.ID)
	}
	card.Verdict += ", because " + clause(blocking[0].Detail) + "."
}

func (f *facts) scope(card *Scorecard) (scope Scope, note string) {
	count := Count(len(card.Products), "product")
	switch {
	case len(card.Options.Products) > 0:
		scope, note = ScopeProducts, count+" that you named."
	case f.Catalogue.Whole:
		scope, note = ScopeCatalogue, "The catalogue: "+count+"."
	case f.Brief != "" && (f.Catalogue.Brief != "" || len(card.Products) == 0):
		scope, note = ScopeBrief, count+", chosen by your brief."
	case f.Recorder != "":
		scope, note = ScopeSample, "A sample of "+count+", chosen by the recording's request. Others may differ."
	case f.Catalogue.Brief == "":
		scope, note = ScopeSample, "A sample of "+count+", chosen by the seller, which takes no brief. Others may differ."
	default:
		scope, note = ScopeSample, "A sample of "+count+", chosen by a stock US connected-TV brief. Others may differ."
	}
	switch {
	case len(card.Products) == 0:
		return scope, "No products."
	case card.Partial:
		note += " Partial: " + f.Catalogue.Cut.String() + "."
	}
	return scope, note
}

func (f *facts) seenAs() SeenAs {
	identity := f.Identity
	if len(f.Catalogue.Products) > 0 && !f.Catalogue.Identified { // the seller would not take them
		identity.Brand, identity.Operator, identity.Account = "", "", ""
	}
	parts := []string{"an anonymous caller"}
	if !identity.Anonymous() {
		parts[0] = "a caller with " + identity.Credentials
	}
	for _, part := range [][2]string{{"brand", identity.Brand}, {"operator", identity.Operator}, {"account", identity.Account}, {"tenant", identity.Tenant}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return SeenAs{Anonymous: identity.Anonymous(), Identity: identity, Summary: strings.Join(parts, ", ")}
}

func callsMade(record *evidence.Record) []CallMade {
	calls := make([]CallMade, len(record.Exchanges))
	for i, x := range record.Exchanges {
		c := x.Call()
		calls[i] = CallMade{Exchange: x.Number, Role: x.Role, Call: c.Label(), Status: x.Status, Bytes: len(x.Body)}
		if c.Fault != nil {
			calls[i].Fault = string(c.Fault.Kind)
		}
	}
	return calls
}
