package diff

import (
	"slices"
	"strings"
	"unicode"
)

// pair is the old and the new terms of some products.
type pair struct {
	old, new *group
	products []string // their new ids
}

// pairing is two catalogues laid side by side.
type pairing struct {
	pairs      []*pair
	went, came []product
	// The old and new ids of the products that were paired although their ids differ.
	oldIDs, newIDs []string

	byGroups map[[2]*group]*pair
	ranking  *ranking
}

// pairProducts matches products by id, and then finds those that were renewed under another.
func (c *comparison) pairProducts() *pairing {
	p := &pairing{went: c.old.products, came: c.new.products, byGroups: map[[2]*group]*pair{}, ranking: c.newRanking()}
	p.matchBy(func(product product) string { return product.id })
	p.matchBy(func(product product) string { return product.name })
	if c.askedOtherwise() || c.old.cut() || c.new.cut() || c.fall().narrowed() || c.rise().narrowed() {
		return p // what is missing from one side may still be on offer
	}
	if len(p.pairs) > 0 {
		p.matchBy(editionLabels(c.old.products, c.new.products))
		return p
	}
	// Every product was renewed, or the seller makes its products up for each brief.
	old, new := p.went, p.came
	p.went, p.came = nil, nil
	p.matchByTerms(old, new)
	return p
}

// editionLabels labels ctv_2026 and ctv_2027 alike, if no other product on either side is so named.
func editionLabels(old, new []product) func(product) string {
	stem := func(p product) string { return strings.Join(strings.FieldsFunc(p.id, unicode.IsDigit), "") }
	_, oldByStem := groupBy(old, stem)
	_, newByStem := groupBy(new, stem)
	return func(p product) string {
		label := stem(p)
		if len(oldByStem[label]) > 1 || len(newByStem[label]) > 1 {
			return ""
		}
		return label
	}
}

func (p *pairing) add(old, new product) {
	groups := [2]*group{old.group, new.group}
	shared := p.byGroups[groups]
	if shared == nil {
		shared = &pair{old: old.group, new: new.group}
		p.byGroups[groups] = shared
		p.pairs = append(p.pairs, shared)
	}
	shared.products = append(shared.products, new.id)
	if old.id != new.id {
		p.oldIDs = append(p.oldIDs, old.id)
		p.newIDs = append(p.newIDs, new.id)
	}
}

// matchBy pairs the products still unpaired that share a label. An empty label matches nothing.
func (p *pairing) matchBy(label func(product) string) {
	if len(p.went) == 0 || len(p.came) == 0 {
		return
	}
	oldLabels, old := groupBy(p.went, label)
	newLabels, new := groupBy(p.came, label)
	p.went, p.came = nil, nil
	for _, name := range oldLabels {
		switch {
		case name == "" || new[name] == nil:
			p.went = append(p.went, old[name]...)
		case len(old[name]) == 1 && len(new[name]) == 1:
			p.add(old[name][0], new[name][0])
		default:
			p.matchByTerms(old[name], new[name])
		}
	}
	for _, name := range newLabels {
		if name == "" || old[name] == nil {
			p.came = append(p.came, new[name]...)
		}
	}
}

// matchByTerms pairs products that nothing else tells apart. Terms that both sides have
// are unchanged, and the rest are paired from the harshest down. Any left over came or went.
func (p *pairing) matchByTerms(old, new []product) {
	oldTerms, oldProducts := groupBy(old, publishedTerms)
	newTerms, newProducts := groupBy(new, publishedTerms)
	var oldOnly, newOnly [][]product
	for _, published := range oldTerms {
		if newProducts[published] == nil {
			oldOnly = append(oldOnly, oldProducts[published])
		} else {
			p.addAll(oldProducts[published], newProducts[published])
		}
	}
	for _, published := range newTerms {
		if oldProducts[published] == nil {
			newOnly = append(newOnly, newProducts[published])
		}
	}

	byHarshness := func(a, b []product) int { return p.ranking.harsherFirst(a[0].group, b[0].group) }
	slices.SortStableFunc(oldOnly, byHarshness)
	slices.SortStableFunc(newOnly, byHarshness)
	paired := min(len(oldOnly), len(newOnly))
	for i := range paired {
		p.addAll(oldOnly[i], newOnly[i])
	}
	p.went = append(p.went, slices.Concat(oldOnly[paired:]...)...)
	p.came = append(p.came, slices.Concat(newOnly[paired:]...)...)
}

// addAll pairs new products, which share their terms, with old ones that share theirs.
func (p *pairing) addAll(old, new []product) {
	for i, product := range new {
		p.add(old[min(i, len(old)-1)], product)
	}
}
