package rungs

import (
	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

var catalogueGate = &Rule{
	ID:       "catalogue",
	Title:    "Product catalogue",
	Kind:     Gate,
	Rungs:    []Rung{1},
	Since:    adcp.Line25,
	MetWhen:  "At least one product came back.",
	Why:      "Every other product gate is read from the products. No products never counts as all products passing.",
	Citation: "AdCP media-buy/get-products-response.json",
	Ask:      sentence("give access to the product catalogue, with credentials if it needs them"),
	seller:   judgeCatalogue,
	aamp:     judgeCatalogue,
}

func judgeCatalogue(c sellerCheck) Finding {
	if len(c.groups) == 0 {
		return c.unseen(c.Catalogue.Fault)
	}
	return met(c.Catalogue.Place, "%s came back", wording.Count(len(c.Catalogue.Products), "product"))
}
