package rungs

import (
	"strconv"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

const (
	maxTermsBytes = 12 << 20 // of distinct ladder fields in one catalogue
	maxExamples   = 3
)

// terms is what products that are alike have in common. Each set is read and judged once.
type terms struct {
	group *Group
	first *observe.Product
	keys  string // its fields, once they are needed

	actions    []Action
	badActions error
	policy     *Policy
	badPolicy  error

	policyFrom string // the document that supplied it, if not the wire
}

// place points at one of the product's fields or, where it is missing, at the product.
func (t *terms) place(field, raw string) evidence.Place {
	if raw == "" {
		if t.keys == "" {
			t.keys = observe.Keys(t.first.Place.Shows)
		}
		return t.first.Place.At("", t.keys)
	}
	return t.first.Place.At("/"+field, raw)
}

func (t *terms) actionsPlace() evidence.Place { return t.place("allowed_actions", t.first.Actions) }

func (t *terms) actionPlace(a Action) evidence.Place {
	if a.from != "" {
		return evidence.Place{}
	}
	return t.first.Place.At("/allowed_actions/"+strconv.Itoa(a.position), a.String())
}

func (t *terms) where(keep func(Action) bool) (kept []Action) {
	for _, action := range t.actions {
		if keep(action) {
			kept = append(kept, action)
		}
	}
	return kept
}

// deeds names actions as they follow "may": "increase budget and extend flight".
func deeds(actions []Action) string { return strings.ReplaceAll(actionNames(actions), "_", " ") }

func actionNames(actions []Action) string {
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = action.Name
	}
	return list(names, 4)
}

// groupProducts sorts the products in scope into groups with the same terms. It
// returns each product's group, up to the point where the limit is reached.
func (f *facts) groupProducts(products []*observe.Product, answers *written) (membership []*terms) {
	type key struct{ actions, policy, delivery, currencies, named string }
	known := map[key]*terms{}
	byActions := map[string]*terms{} // groups mostly differ in their policies alone
	size := 0
	for _, p := range products {
		k := key{actions: p.Actions, policy: p.Policy, delivery: p.DeliveryType}
		var currencies []string
		if f.budget != nil || strings.Contains(p.Policy, FeeFixed) {
			currencies = p.Currencies()
			k.currencies = strings.Join(currencies, " ")
		}
		if answers != nil && answers.named[p.ID] {
			k.named = p.ID
		}
		t := known[k]
		if t == nil {
			if size += min(len(p.Actions), maxFieldBytes) + min(len(p.Policy), maxFieldBytes); size > maxTermsBytes {
				break
			}
			t = readTerms(p, currencies, byActions[p.Actions])
			byActions[p.Actions] = t
			known[k], f.groups = t, append(f.groups, t)
		}
		if t.group.Count++; t.group.Count <= maxExamples {
			t.group.Examples = append(t.group.Examples, p.ID)
		}
		membership = append(membership, t)
	}
	return membership
}

// readTerms reads a product's terms. It takes the actions from an earlier set that has the same.
func readTerms(p *observe.Product, currencies []string, sameActions *terms) *terms {
	t := &terms{first: p, group: &Group{DeliveryType: p.DeliveryType, Currencies: currencies}}
	if sameActions != nil {
		t.actions, t.badActions = sameActions.actions, sameActions.badActions
	} else if p.Actions != "" {
		t.actions, t.badActions = readActions(p.Actions)
	}
	if p.Policy != "" {
		t.policy, t.badPolicy = readPolicy(p.Policy)
	}
	if t.policy != nil && t.policy.Fee == FeeFixed && len(currencies) == 1 {
		t.policy.Currency = currencies[0]
	}
	return t
}

// missingFromProduct reports a product field that did not come. That is unknown
// where the way in which we asked could have hidden it.
func (f *facts) missingFromProduct(place evidence.Place, since adcp.Line, subject string) Finding {
	switch {
	case len(f.Catalogue.Fields) > 0:
		return finding(Unknown, ReasonNotSeen, place, "%s could not be seen, as the recording asked for only some fields", subject)
	case f.served != 0 && f.served < since && !f.Capabilities.Read && (f.Tools.Has(adcp.GetCapabilities) || !f.Tools.Complete):
		return finding(Unknown, ReasonOlderRelease, place, "%s could not be seen, as the seller answered in AdCP %s and its newer releases could not be read", subject, f.served)
	case f.served != 0 && f.served < since && f.newest >= since:
		return finding(Unknown, ReasonOlderRelease, place, "%s could not be seen, as the seller advertises AdCP %s but answered in %s", subject, f.newest, f.served)
	}
	return f.absent(place, since, subject)
}
