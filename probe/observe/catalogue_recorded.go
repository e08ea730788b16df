package observe

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// recordedCatalogue returns the catalogue that a record shows, else the most telling failure.
func recordedCatalogue(calls []*evidence.Call) Catalogue {
	var answered []Catalogue
	var failed Catalogue
	pinned := false
	briefSent := false
	for _, pages := range catalogueReads(calls) {
		cat := ReadCatalogue(pages.first, pages.fetch)
		cat.Unpinned = pinned && cat.Pinned == ""
		briefSent = briefSent || cat.Brief != ""
		cat.BriefSent = briefSent
		if cat.Fault == nil {
			answered = append(answered, cat)
			continue
		}
		pinned = pinned || cat.Pinned != ""
		if failed.Fault == nil || relevanceOf(cat.Fault) >= relevanceOf(failed.Fault) {
			failed = cat
		}
	}
	switch len(answered) {
	case 0:
		return failed
	case 1:
		return answered[0]
	}
	return merge(answered)
}

// catalogueReads groups the calls for products: each first page, with the pages that follow it.
func catalogueReads(calls []*evidence.Call) []*recordedPages {
	var reads []*recordedPages
	latest := map[string]*recordedPages{}
	for _, c := range calls {
		if c.Tool != adcp.GetProducts && c.Tool != adcp.ListProducts {
			continue
		}
		if !c.Cursor().Exists() {
			latest[c.Tool] = &recordedPages{}
			reads = append(reads, latest[c.Tool])
		}
		if read := latest[c.Tool]; read != nil {
			read.add(c, c.Cursor())
		}
	}
	return reads
}

// merge makes one catalogue of several answers, as another tool may record. The one that
// shows most leads, and every other view of a product is added, so that the worse counts.
func merge(answers []Catalogue) Catalogue {
	lead := slices.MaxFunc(answers, func(a, b Catalogue) int { return a.coverage() - b.coverage() })
	known := map[string]*Product{}
	for i, p := range lead.Products {
		known[p.ID] = &lead.Products[i]
	}
	merged := catalogueReader{Catalogue: lead}
	merged.Products = nil
	merged.Pages = nil
	merged.add(lead.Products)
	for _, other := range answers {
		for _, p := range other.Products {
			if view, ok := completed(p, &other, &lead, known[p.ID]); ok {
				merged.add([]Product{view})
			} else if lead.Whole && merged.Cut.IsZero() { // a sample never claimed to have them
				merged.Cut = wording.Say("some products came back only without their terms")
			}
		}
		merged.Pages = append(merged.Pages, other.Pages...)
		merged.Sandbox = merged.Sandbox || other.Sandbox
		merged.caller = inCommon(merged.caller, other.caller)
		merged.Identified = merged.Identified && other.Identified
		if merged.Cut.IsZero() && !lead.Whole {
			merged.Cut = other.Cut // only a whole catalogue makes up for what another answer lacks
		}
	}
	return merged.finish()
}

// shows reports whether a field would be there if a product had it.
func (cat *Catalogue) shows(field string) bool {
	return cat.Asked(field) && (field != fieldPolicy || cat.Tool != adcp.ListProducts)
}

// coverage ranks answers: by the fields that they show, and then by the products.
func (cat *Catalogue) coverage() int {
	rank := 0
	inOrderOfWeight := []bool{
		cat.shows(fieldActions), cat.shows(fieldPolicy), cat.shows(fieldDelivery), cat.Whole, cat.Cut.IsZero(),
	}
	for _, has := range inOrderOfWeight {
		rank *= 2
		if has {
			rank++
		}
	}
	return rank
}

// completed fills the fields that an answer did not show from the leading answer's view
// of the product, which may be nil. Without that, it reports false: a field that was not
// asked for must not pass for absent.
func completed(p Product, from, lead *Catalogue, leading *Product) (Product, bool) {
	for _, field := range []string{fieldActions, fieldPolicy, fieldDelivery} {
		if *p.field(field) != "" || from.shows(field) || !lead.shows(field) {
			continue
		}
		if leading == nil {
			return p, false
		}
		*p.field(field) = *leading.field(field)
	}
	return p, true
}

// inCommon keeps only what two requests both said of the caller.
func inCommon(a, b evidence.Identity) evidence.Identity {
	same := func(x, y string) string {
		if x != y {
			return ""
		}
		return x
	}
	return evidence.Identity{
		Credentials: same(a.Credentials, b.Credentials),
		Tenant:      same(a.Tenant, b.Tenant),
		Brand:       same(a.Brand, b.Brand),
		Operator:    same(a.Operator, b.Operator),
		Account:     same(a.Account, b.Account),
	}
}
