package rungs

import (
	"slices"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// Documents is what the buyer's answers add. It is always kept apart from what the wire proves.
type Documents struct {
	Verdict  string         `json:"verdict"`
	Checks   []Finding      `json:"checks"`            // every gate, with the answers
	General  terms.Promises `json:"promises,omitzero"` // those for every product that has none of its own
	Plan     answers.Plan   `json:"plan"`
	Warnings []Warning      `json:"warnings"` // conflicts, answers that earn nothing, and weak plans
	// Answers is nil in a scorecard that was read back.
	Answers *answers.Checked `json:"-"`
}

// Gained returns the gates that the answers changed, or that rest on them.
func (d *Documents) Gained(card *Scorecard) []Finding {
	return slices.DeleteFunc(slices.Clone(d.Checks), func(f Finding) bool {
		wire := card.Check(f.ID)
		sameCounts := f.Counts == nil || wire.Counts == nil || *f.Counts == *wire.Counts
		return f.Reason != ReasonDocumented && f.Outcome == wire.Outcome && f.Reason == wire.Reason && sameCounts
	})
}

// Unused returns the warnings about answers that were typed and earn nothing.
func (d *Documents) Unused() []Warning {
	ids := []answers.Code{
		answers.EarnsNothing, answers.UnknownProduct, answers.Malformed, answers.Unreadable,
		answers.Conflicting, answers.NearProduct, warningExpired,
	}
	return slices.DeleteFunc(slices.Clone(d.Warnings), func(w Warning) bool {
		return !slices.Contains(ids, answers.Code(w.ID))
	})
}

const warningExpired = "expired"

// answersContext is what an answers file is checked against. The catalogue is nil before a probe.
func answersContext(catalogue *observe.Catalogue) answers.Context {
	context := answers.Context{Questions: len(questionRules), ToolFields: ConfirmableFields()}
	if catalogue == nil {
		return context
	}
	context.WholeCatalogue = catalogue.Whole && catalogue.Cut.IsZero()
	context.Products = make([]answers.Product, len(catalogue.Products))
	for i, product := range catalogue.Products {
		context.Products[i] = answers.Product{ID: product.ID, Name: product.Name}
	}
	return context
}

// planCap returns the highest rung that the buyer's own governance supports.
func planCap(plan answers.Plan) Rung {
	if !plan.Blocks() {
		return Top - 1
	}
	return Top
}

// document judges the seller again with the answers, and leaves the wire's result as it is.
func (f *facts) document(card *Scorecard, raised []Warning) {
	review := promiseReview{facts: f, noted: map[*terms.Source]bool{}}
	general := f.answers.For("")
	relied := make([]terms.Terms, len(f.groups))
	for i, group := range f.groups {
		group.Promises = general
		if f.answers.Names(group.first.ID) {
			group.Promises = f.answers.For(group.first.ID)
		}
		relied[i] = group.Terms().With(group.Promises, f.buy)
		review.compare(group)
	}
	j := f.judge(relied, review.settleField)

	limit := planCap(f.answers.Plan)
	_, possible := blockedBy(j.checks).ceilings()
	card.DocumentedPossible = min(possible, limit)
	for i, group := range f.groups {
		standing := &j.standings[i]
		standing.capAt(limit)
		group.Documented = standing
		if i == 0 {
			card.Documented = standing.Ceiling
			card.DocumentedPossible = standing.Possible
		}
		card.Documented = min(card.Documented, standing.Ceiling)
		card.DocumentedPossible = min(card.DocumentedPossible, standing.Possible)
	}

	further := slices.DeleteFunc(j.warnings, func(w Warning) bool { return hasWarning(raised, w) })
	ofPlan := planWarnings(f.answers.Plan, card.Check(aggregationGate.ID))
	card.Breaches = review.breaches.List()
	if len(card.Breaches) == 0 {
		further = append(further, f.lowerInWriting(card.Documented, limit)...)
	}
	card.Documents = &Documents{
		Checks:   slices.DeleteFunc(j.checks, func(f Finding) bool { return f.Rule().Kind != Gate }),
		General:  general,
		Plan:     f.answers.Plan,
		Warnings: slices.Concat(problemWarnings(f.answers.Problems), review.warnings, further, ofPlan),
		Answers:  f.answers,
	}
}

// lowerInWriting warns that the verified rung, which heads a scorecard, is not the one to rely on.
func (f *facts) lowerInWriting(documented, planLimit Rung) []Warning {
	verified := planLimit
	for _, group := range f.groups {
		verified = min(verified, group.Ceiling)
	}
	if len(f.groups) == 0 || documented >= verified {
		return nil
	}
	text := sentence("what is in writing is harsher than what is published, so rely on rung %d only", documented)
	return []Warning{{ID: "lower_in_writing", Text: text, Danger: true}}
}

// promiseReview sets what was written against what is published.
type promiseReview struct {
	*facts
	breaches BreachSet
	warnings []Warning
	noted    map[*terms.Source]bool // the promises that already have a warning
	offered  map[string]bool        // whether any product lists an action, once asked
}

func (r *promiseReview) warn(source *terms.Source, id string, clause wording.Message) {
	if !r.noted[source] {
		r.noted[source] = true
		at := r.answers.Place(source)
		r.warnings = append(r.warnings, Warning{ID: id, Text: sentence("%s %s", at.Message(), clause), At: &at})
	}
}

func (r *promiseReview) warnOfExpiry(source *terms.Source) {
	r.warn(source, warningExpired, say("earns nothing: it expired on %s", source.Expires.InWords()))
}

func (r *promiseReview) compare(group *productGroup) {
	_, expired := group.Promises.InForceAt(r.buy.At)
	for _, source := range expired {
		r.warnOfExpiry(source)
	}
	for _, difference := range group.Terms().Against(group.Promises, r.buy) {
		switch {
		case r.isForOtherProducts(difference):
		case difference.Order == terms.Harsher:
			r.breaches.Add(difference, group.ids...)
		default:
			const format = "promises %s, and what %s publishes may be harsher for your buy: %s"
			r.warn(difference.Source, "conflict", say(format, difference.Was, group.first.ID, difference.Now))
		}
	}
}

// isForOtherProducts reports a limit that names no product, on an action that only some
// products have. It says how far that action goes, and not that every product offers it.
func (r *promiseReview) isForOtherProducts(difference terms.Difference) bool {
	if difference.Aspect != terms.OfLimits || difference.Now.State != terms.Absent || difference.Source.Named {
		return false
	}
	offered, asked := r.offered[difference.Action]
	if !asked {
		offered = slices.ContainsFunc(r.groups, func(g *productGroup) bool {
			_, listed := g.Terms().ActionFor(difference.Action)
			return listed
		})
		if r.offered == nil {
			r.offered = map[string]bool{}
		}
		r.offered[difference.Action] = offered
	}
	return offered
}

// settleField applies a written yes or no to a tool field. A yes settles only what
// could not be seen. A no always counts, being the harsher.
func (r *promiseReview) settleField(rule *Rule, wire Finding) Finding {
	field, answered := r.answers.Fields[rule.ID]
	switch {
	case !answered:
		return wire
	case field.Supported && field.Source.ExpiredAt(r.buy.At):
		r.warnOfExpiry(field.Source)
		return wire
	case field.Supported && wire.Outcome == Unknown:
		return met(evidence.Place{}, "%s states that it honours %s", theSeller, rule.ID).restingOn(field.Source)
	case field.Supported != wire.Outcome.Passes() && wire.Outcome != Unknown:
		r.warn(field.Source, "conflict",
			say("conflicts with what is published, and the harsher counts: %s", wire.Clause()))
	}
	if field.Supported || wire.Outcome == Unmet || field.Source.ExpiredAt(r.buy.At) {
		return wire
	}
	refused := unmet(ReasonDocumented, evidence.Place{}, "%s states that it does not honour %s", theSeller, rule.ID)
	return refused.restingOn(field.Source)
}

// restingOn marks a finding with those of its sources that are documents.
func (f Finding) restingOn(sources ...*terms.Source) Finding {
	var documents []string
	for _, source := range sources {
		if source.Is(terms.Written) && !slices.Contains(documents, source.String()) {
			documents = append(documents, source.String())
			f = f.noting("in writing: %s", source.String())
		}
	}
	if len(documents) > 0 && f.Outcome == Met {
		f.Reason = ReasonDocumented
		f.Evidence = nil
	}
	return f
}

// sourcesOf returns where actions and their limits come from.
func sourcesOf(actions ...terms.Action) []*terms.Source {
	var sources []*terms.Source
	for _, action := range actions {
		sources = append(sources, action.Source)
		for _, limit := range action.Limits {
			sources = append(sources, limit.Source)
		}
	}
	return sources
}

func problemWarnings(problems answers.Problems) []Warning {
	warnings := make([]Warning, len(problems))
	for i, problem := range problems {
		warnings[i] = Warning{ID: string(problem.Code), Text: wording.Sentence(problem.Message()), At: &problem.At}
	}
	return warnings
}

func planWarnings(plan answers.Plan, window Finding) []Warning {
	var list warningList
	if plan.Threshold != nil && plan.Unlimited != nil && *plan.Unlimited {
		list.add("threshold_and_unlimited",
			"the plan has both a reallocation threshold and unlimited reallocation. AdCP allows only one")
	}
	if plan.Threshold != nil && plan.Total != nil && plan.Threshold.Amount.GreaterThanOrEqual(plan.Total.Amount) {
		list.add("threshold_equals_total",
			"the reallocation threshold is the plan's whole total, so it stops nothing, "+
				"and its meaning shifts when the total changes. Lower it, or say unlimited if you mean that")
	}
	if plan.Threshold != nil && window.Outcome != Met {
		list.add("threshold_without_window",
			"with no running total of spend, the reallocation threshold caps one change and nothing more")
	}
	if !plan.Blocks() {
		list.add("governance_not_enforcing",
			"a governance agent in %s mode blocks nothing, which caps the documented rung at %d",
			plan.Mode, planCap(plan))
	}
	return list
}

// WrittenTerms returns an answers file with only the written terms of the products in scope,
// or "" if there are no answers.
func (c *Scorecard) WrittenTerms() string {
	if c.Documents == nil {
		return ""
	}
	ids := make([]string, len(c.Products))
	for i, product := range c.Products {
		ids[i] = product.ID
	}
	return c.Documents.Answers.SellersCopy(ids)
}
