package rungs

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/negotiation"
	"rungcheck/rungs/terms"
	"rungcheck/version"
)

// Score judges a record; with record.Options it gives the live run's scorecard. It
// fails only on options that are not valid: whatever the seller did is in the scorecard.
func Score(record *evidence.Record, options evidence.Options) (*Scorecard, error) {
	file, err := parseAnswers(options)
	if err != nil {
		return nil, err
	}
	f, err := readFacts(record, options, file)
	if err != nil {
		return nil, err
	}
	if file != nil {
		if err := file.CheckSeller(sellerOf(f.Target, f.Identity), f.Endpoint); err != nil {
			return nil, err
		}
		if err := refuseMistakes(f.answers, options); err != nil {
			return nil, err
		}
	}
	return f.score(record, options), nil
}

// ScoreDraft is Score with answers that are still being typed, in place of those in the
// options. Their mistakes earn nothing, and are among the warnings. A nil file is none.
func ScoreDraft(record *evidence.Record, options evidence.Options, file *answers.File) (*Scorecard, error) {
	f, err := readFacts(record, options, file)
	if err != nil {
		return nil, err
	}
	return f.score(record, options), nil
}

func (f *facts) score(record *evidence.Record, options evidence.Options) *Scorecard {
	card := f.newCard(record, options)
	products := f.chooseProducts(card)
	membership := f.groupProducts(products)
	if len(membership) < len(products) {
		f.Catalogue.Cut = say("its products' terms come to more than the limit of %d MiB", maxTermsBytes>>20)
	}

	published := make([]terms.Terms, len(f.groups))
	for i, group := range f.groups {
		published[i] = group.Terms()
	}
	wire := f.judge(published, unamended)
	card.Checks = wire.checks
	for i, group := range f.groups {
		group.Standing = wire.standings[i]
	}
	if f.answers != nil {
		f.document(card, wire.warnings)
	}
	f.listProducts(card, products, membership)
	f.placeSeller(card)
	f.explain(card, wire.warnings)
	return card
}

// CheckOptions reports what is wrong with options for a seller, before it is probed.
func CheckOptions(options evidence.Options) error {
	if _, err := parseRelease(options.Release); err != nil {
		return err
	}
	if _, err := readBuy(options.Budget, time.Time{}); err != nil {
		return err
	}
	file, err := parseAnswers(options)
	if err != nil || file == nil {
		return err
	}
	return refuseMistakes(answers.Check(file, answersContext(nil)), options)
}

func parseAnswers(options evidence.Options) (*answers.File, error) {
	if options.Answers == "" {
		return nil, nil
	}
	return answers.Parse(options.Answers)
}

// refuseMistakes fails on the mistakes in new answers. Those that came inside a saved
// file were accepted once, and that file must still open.
func refuseMistakes(checked *answers.Checked, options evidence.Options) error {
	if options.Answers == options.StoredAnswers {
		return nil
	}
	return checked.Err()
}

// readFacts reads the record and the options.
func readFacts(record *evidence.Record, options evidence.Options, file *answers.File) (*facts, error) {
	chosen, err := parseRelease(options.Release)
	if err != nil {
		return nil, err
	}
	f := &facts{Observation: observe.Observe(record)}
	f.releases = releasesOf(f.Observation, chosen)
	f.buy, err = readBuy(options.Budget, f.At)
	if err != nil {
		return nil, err
	}
	if file != nil {
		f.answers = answers.Check(file, answersContext(&f.Catalogue))
	}
	return f, nil
}

func (f *facts) newCard(record *evidence.Record, options evidence.Options) *Scorecard {
	return &Scorecard{
		FormatVersion:  FormatVersion,
		RubricVersion:  RubricVersion,
		ToolVersion:    version.Tool(),
		EvidenceSHA256: record.Digest(),
		Target:         f.Target,
		Endpoint:       f.Endpoint,
		Name:           f.Name,
		Protocol:       f.Protocol,
		Transport:      f.Transport,
		Governance:     f.Governance,
		Recorder:       f.Recorder,
		ObservedAt:     f.At,
		SeenAs:         describeCaller(f.SeenAs),
		Release:        f.release(),
		seller:         sellerOf(f.Target, f.Identity),
		Status:         Scored,
		Sandbox:        f.Catalogue.Sandbox,
		Breaches:       []Breach{},
		Schemas:        options.Schemas,
		Calls:          callsMade(record),
		Options: Choices{
			Products: options.Products,
			Release:  options.Release,
			Brief:    f.Brief,
			Budget:   options.Budget,
		},
	}
}

// listProducts lists the groups, lowest first, and the products with their rungs.
func (f *facts) listProducts(card *Scorecard, products []*observe.Product, membership []*productGroup) {
	slices.SortStableFunc(f.groups, func(a, b *productGroup) int {
		return cmp.Or(cmp.Compare(a.Ceiling, b.Ceiling), cmp.Compare(b.Count, a.Count))
	})
	positions := make(map[*productGroup]int, len(f.groups))
	for i, group := range f.groups {
		positions[group] = i
		card.Groups = append(card.Groups, group.Group)
	}
	card.Products = make([]Product, len(membership))
	for i, group := range membership {
		product := products[i]
		card.Products[i] = Product{
			ID:       product.ID,
			Name:     product.Name,
			Ceiling:  group.Ceiling,
			Possible: group.Possible,
			Group:    positions[group],
			Evidence: evidence.Ref{Exchange: product.Place.In.Number, Pointer: product.Place.Pointer},
		}
		if group.Documented != nil {
			card.Products[i].Documented = group.Documented.Ceiling
		}
	}
}

// placeSeller works out the seller's rungs from those of its products.
func (f *facts) placeSeller(card *Scorecard) {
	if len(card.Groups) == 0 {
		card.Status, card.Problem = f.diagnose(card)
		if card.Status != NotASeller && (f.Tools.Seen || f.isAAMP()) {
			_, card.Possible = blockedBy(card.Checks).ceilings()
		} else {
			card.DocumentedPossible = 0
		}
		return
	}
	card.Ceiling = card.Groups[0].Ceiling
	card.Best = card.Groups[len(card.Groups)-1].Ceiling
	card.Possible = Top
	for _, group := range card.Groups {
		card.Possible = min(card.Possible, group.Possible)
		if group.Ceiling == card.Best {
			card.BestCount += group.Count
		}
	}
	for _, finding := range blockers(card.Checks, card.Ceiling+1) {
		card.CappedBy = append(card.CappedBy, finding.ID)
	}
}

// explain adds all that follows from the rungs and the findings.
func (f *facts) explain(card *Scorecard, raised []Warning) {
	card.Partial = !f.Catalogue.Cut.IsZero() && len(f.Catalogue.Products) > 0
	card.Scope, card.ScopeNote = f.scope(card)
	priceMistakes(card)
	if budget := card.Options.Budget; budget != nil {
		card.Undo = &UndoBasis{Budget: *budget, Assumptions: card.Assumptions().String()}
	}
	card.Verdict = f.verdict(card).String()
	if card.Documents != nil {
		card.Documents.Verdict = documentedVerdict(card).String()
	}
	card.Autonomy = autonomyOf(card)
	card.Requests = nextRequests(card)
	card.Ladder = ladderOf(card)
	card.Dials = dialsOf(card)
	card.Fields = f.fields(card)
	card.Warnings = f.warnings(card, raised)
	card.Questions = f.questions(card)
	if card.Status != NotASeller {
		card.Negotiation = negotiation.Of(f.Observation)
	}
}

func describeCaller(identity evidence.Identity) SeenAs {
	parts := []string{"an anonymous caller"}
	if !identity.Anonymous() {
		parts[0] = "a caller with " + identity.Credentials
	}
	add := func(label, value string) {
		if value != "" {
			parts = append(parts, label+" "+value)
		}
	}
	add("brand", identity.Brand)
	add("operator", identity.Operator)
	add("account", identity.Account)
	add("tenant", identity.Tenant)
	return SeenAs{Anonymous: identity.Anonymous(), Identity: identity, Summary: strings.Join(parts, ", ")}
}

func callsMade(record *evidence.Record) []CallMade {
	calls := make([]CallMade, len(record.Exchanges))
	for i, exchange := range record.Exchanges {
		call := exchange.Call()
		calls[i] = CallMade{
			Exchange: exchange.Number,
			Role:     exchange.Role,
			Call:     call.Label(),
			Status:   exchange.Status,
			Bytes:    len(exchange.Body),
		}
		if call.Fault != nil {
			calls[i].Fault = string(call.Fault.Kind)
		}
	}
	return calls
}
