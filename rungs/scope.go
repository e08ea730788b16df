package rungs

import (
	"slices"

	"rungcheck/probe/observe"
	"rungcheck/typed"
	"rungcheck/wording"
)

// chooseProducts returns the products in scope, and notes the named ones that did not come back.
func (f *facts) chooseProducts(card *Scorecard) []*observe.Product {
	named := card.Options.Products
	accountedFor := make(map[string]bool, len(named))
	for _, id := range named {
		accountedFor[id] = false
	}
	var products []*observe.Product
	for i := range f.Catalogue.Products {
		product := &f.Catalogue.Products[i]
		_, isNamed := accountedFor[product.ID]
		if isNamed {
			accountedFor[product.ID] = true
		}
		if isNamed || len(named) == 0 {
			products = append(products, product)
		}
	}
	for _, id := range named {
		if !accountedFor[id] && len(f.Catalogue.Products) > 0 {
			accountedFor[id] = true
			card.MissingProducts = append(card.MissingProducts, id)
		}
	}
	return products
}

func (f *facts) scope(card *Scorecard) (Scope, wording.Message) {
	scope, note := f.howChosen(card)
	switch {
	case len(card.Products) == 0:
		return scope, sentence("no products")
	case card.Partial:
		return scope, wording.Join(" ", note, sentence("partial: %s", f.Catalogue.Cut))
	}
	return scope, note
}

func (f *facts) howChosen(card *Scorecard) (Scope, wording.Message) {
	count := wording.Count(len(card.Products), "product")
	sample := func(chooser string) wording.Message {
		return sentence("a sample of %s, chosen by %s. Others may differ", count, chooser)
	}
	switch {
	case len(card.Options.Products) > 0:
		return ScopeProducts, sentence("%s that you named", count)
	case f.Catalogue.Whole:
		return ScopeCatalogue, sentence("the catalogue: %s", count)
	case f.Brief != "" && (f.Catalogue.Brief != "" || len(card.Products) == 0):
		return ScopeBrief, sentence("%s, chosen by your brief", count)
	case f.Recorder != "":
		return ScopeSample, sample("the recording's request")
	case f.Catalogue.Brief == "":
		return ScopeSample, sample("the seller, which takes no brief")
	}
	return ScopeSample, sample("a stock US connected-TV brief")
}

// maxMissingNamed is how many missing products are named, and so how many misspellings are looked for.
const maxMissingNamed = 5

// describeMissing lists the named products that did not come back, each with the one probably meant.
func (f *facts) describeMissing(missing []string) string {
	described := slices.Clone(missing)
	for i, id := range missing[:min(len(missing), maxMissingNamed)] {
		if meant := f.nearestProduct(id); meant != "" {
			described[i] += " (did you mean " + meant + "?)"
		}
	}
	return wording.List(described, maxMissingNamed)
}

// nearestProduct returns the id of the product whose id, or else whose name, a text misspells.
func (f *facts) nearestProduct(text string) string {
	products := f.Catalogue.Products
	ids := make([]string, len(products))
	names := make([]string, len(products))
	for i := range products {
		ids[i] = products[i].ID
		names[i] = products[i].Name
	}
	if id, ok := typed.Nearest(text, ids); ok {
		return id
	}
	if name, ok := typed.Nearest(text, names); ok {
		return ids[slices.Index(names, name)]
	}
	return ""
}
