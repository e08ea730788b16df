package rungs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/terms"
	"rungcheck/rungs/terms/read"
	"rungcheck/wording"
)

const (
	maxTermsBytes = 12 << 20 // of distinct terms in one catalogue
	maxExamples   = 3
)

// The product fields that hold its terms.
const (
	actionsField = "allowed_actions"
	policyField  = "cancellation_policy"
)

// productGroup is a Group while it is being scored. Its terms are read and judged once.
type productGroup struct {
	*Group
	first *observe.Product
	ids   []string // of all its products; kept only with answers, for breaches
	keys  string   // the first product's fields, once they are needed

	// Why each field would be missing, if it is.
	noActions, noPolicy *absence
}

// groupKey is what products must share to be judged together.
type groupKey struct {
	actions, policy, delivery string
	currencies, misspelt      string
	namedInAnswers            string
}

// grouper sorts products into groups with the same terms.
type grouper struct {
	*facts
	noActions, noPolicy *absence

	known     map[groupKey]*productGroup
	catalogue *read.Catalogue
	bytes     int
}

// groupProducts fills f.groups, and returns each product's group. It stops early
// where the terms come to more than the limit.
func (f *facts) groupProducts(products []*observe.Product) []*productGroup {
	g := grouper{
		facts:     f,
		noActions: new(f.absenceFromProduct(actionsField, allowedActionsGate.Since)),
		noPolicy:  new(f.absenceFromProduct(policyField, cancellationGate.Since)),
		known:     map[groupKey]*productGroup{},
		catalogue: read.NewCatalogue(),
	}
	membership := make([]*productGroup, 0, len(products))
	for _, product := range products {
		group := g.groupOf(product)
		if group == nil {
			break
		}
		group.Count++
		if group.Count <= maxExamples {
			group.Examples = append(group.Examples, product.ID)
		}
		if f.answers != nil {
			group.ids = append(group.ids, product.ID)
		}
		membership = append(membership, group)
	}
	return membership
}

func (g *grouper) groupOf(product *observe.Product) *productGroup {
	key := groupKey{actions: product.Actions, policy: product.Policy, delivery: product.DeliveryType}
	var currencies []terms.Currency
	if g.buy.Budget != nil || g.answers != nil || strings.Contains(product.Policy, string(terms.FeeFixed)) {
		for _, code := range product.Currencies() {
			currencies = append(currencies, terms.Currency(code))
		}
		key.currencies = fmt.Sprint(currencies)
	}
	for _, misspelling := range product.Misspelt {
		key.misspelt += misspelling.Key + " "
	}
	if g.answers != nil && g.answers.Names(product.ID) {
		key.namedInAnswers = product.ID
	}
	if group := g.known[key]; group != nil {
		return group
	}

	g.bytes += min(len(product.Actions), read.MaxFieldBytes) + min(len(product.Policy), read.MaxFieldBytes)
	if g.bytes > maxTermsBytes {
		return nil
	}
	group := g.readGroup(product, currencies)
	g.known[key] = group
	g.groups = append(g.groups, group)
	return group
}

func (g *grouper) readGroup(product *observe.Product, currencies []terms.Currency) *productGroup {
	group := &Group{DeliveryType: product.DeliveryType, Currencies: currencies}
	group.Actions, group.ActionsSeen = g.catalogue.Actions(product.Actions)
	group.Policy, group.PolicySeen = read.Policy(product.Policy, currencies)
	if group.ActionsSeen.Missing() {
		group.ActionsSeen.State = g.noActions.state()
	}
	if group.PolicySeen.Missing() {
		group.PolicySeen.State = g.noPolicy.state()
	}
	return &productGroup{Group: group, first: product, noActions: g.noActions, noPolicy: g.noPolicy}
}

// policyNeedsBrief reports whether the seller may well publish its cancellation policies,
// through a tool that was not called.
func (f *facts) policyNeedsBrief() bool {
	return f.Catalogue.Tool == adcp.ListProducts && f.Tools.Has(adcp.GetProducts) && !f.Catalogue.BriefSent
}

// absenceFromProduct explains a product field that did not come. That is unknown
// where the way in which we asked could have hidden it.
func (f *facts) absenceFromProduct(field string, since adcp.Line) absence {
	servedOlder := f.served != 0 && f.served < since
	capabilitiesUnread := !f.Capabilities.Read && (f.Tools.Has(adcp.GetCapabilities) || !f.Tools.Complete)
	switch {
	case field == policyField && f.policyNeedsBrief():
		const format = "list_products never shows one, and get_products is asked only if you describe the buy with %s"
		why := notSeenAs(ReasonDocument, format, wording.Brief)
		why.ask = sentence("confirm the notice period and the fee for cancelling")
		return why
	case field == policyField && f.Catalogue.Tool == adcp.ListProducts:
		return notSeenAs(ReasonDocument, "only list_products answered, and it never shows one")
	case !f.Catalogue.Asked(field):
		return notSeenAs(reasonNotSeen, "the request asked for only some fields")
	case servedOlder && capabilitiesUnread:
		const format = "%s answered in AdCP %s and its newer releases could not be read"
		return notSeenAs(reasonOlderRelease, format, theSeller, f.served)
	case servedOlder && f.newest >= since:
		return notSeenAs(reasonOlderRelease, "%s advertises AdCP %s but answered in %s", theSeller, f.newest, f.served)
	}
	return f.absenceSince(since)
}

// productCheck is one rule being applied to one set of terms.
type productCheck struct {
	terms.Terms
	buy   terms.Buy
	rule  *Rule
	group *productGroup // nil for terms that are not a catalogue's
}

// place points at one of the product's fields or, where it is missing, at the product.
func (c productCheck) place(field string) evidence.Place {
	if c.group == nil {
		return evidence.Place{}
	}
	product := c.group.first
	text := product.Actions
	if field == policyField {
		text = product.Policy
	}
	if text != "" {
		return product.Place.At("/"+field, text)
	}
	if c.group.keys == "" {
		c.group.keys = observe.Keys(product.Place.Shows)
	}
	return product.Place.At("", c.group.keys)
}

// placeOf points at the published entry for an action, if there is one.
func (c productCheck) placeOf(action terms.Action) evidence.Place {
	if c.group == nil {
		return evidence.Place{}
	}
	published := c.group.Actions
	i := slices.IndexFunc(published, func(a terms.Action) bool { return a.Name == action.Name })
	if i < 0 {
		return evidence.Place{}
	}
	return c.group.first.Place.At("/"+actionsField+"/"+strconv.Itoa(i), published[i].String())
}

// absenceOf says why a field is missing.
func (c productCheck) absenceOf(field string) absence {
	switch {
	case c.group != nil && field == policyField:
		return *c.group.noPolicy
	case c.group != nil:
		return *c.group.noActions
	case field == policyField && c.PolicySeen.State == terms.NotSeen,
		field == actionsField && c.ActionsSeen.State == terms.NotSeen:
		return notSeen()
	}
	return missing()
}

// withMisspelling adds to a finding about a missing field the key that was probably meant for it.
func (c productCheck) withMisspelling(finding Finding, field string) Finding {
	if c.group == nil {
		return finding
	}
	for _, misspelling := range c.group.first.Misspelt {
		if misspelling.Field == field {
			finding.Detail = sentence("%s; the key %q is not read, and should be %s", finding.Clause(), misspelling.Key,
				field)
			finding.Evidence = misspelling.Place.Ref()
			return finding.asking("rename the key %q to %s", misspelling.Key, field)
		}
	}
	return finding
}

// withoutList judges a rule that rests on the list of actions, when there is none to read.
func (c productCheck) withoutList() Finding {
	place := c.place(actionsField)
	if c.ActionsSeen.State == terms.Invalid {
		return unmet(ReasonInvalid, place, "the list of allowed changes is invalid, so it gives no %s", c.rule.Noun())
	}
	why := c.absenceOf(actionsField)
	if why.outcome == Unknown {
		return unknown(why.reason, place, "%s could not be seen without the list of allowed changes", c.rule.subject())
	}
	return unmet(why.reason, place, "there is no list of allowed changes, and so no %s", c.rule.Noun())
}

// invalid reports a field that is published and cannot be read, and asks for it to be corrected.
func (c productCheck) invalid(field string, seen terms.Presence) Finding {
	return unmet(ReasonInvalid, c.place(field), "%s is invalid: %s", c.rule.subject(), seen.Problem).
		asking("correct %s: %s", field, seen.Problem)
}
