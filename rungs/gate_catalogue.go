package rungs

import (
	"rungcheck/probe/adcp"
)

var catalogueGate = Rule{
	ID: "catalogue", Title: "Product catalogue", Kind: Gate, Rungs: []Rung{1}, Since: adcp.Line25,
	MetWhen:  "At least one product came back.",
	Why:      "Every other product gate is read from the products. No products never counts as all products passing.",
	Ask:      "Access to the product catalogue, with credentials if it needs them.",
	Citation: "AdCP media-buy/get-products-response.json",
	seller:   judgeCatalogue,
	aamp:     judgeCatalogue,
}

func judgeCatalogue(f *facts) Finding {
	if len(f.groups) == 0 {
		return f.unseen("The catalogue", f.Catalogue.Fault)
	}
	return met(f.Catalogue.Place, "%s came back", Count(len(f.Catalogue.Products), "product"))
}
