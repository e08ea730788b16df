package rungs

import (
	"cmp"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

var declaredToolsCheck = &Rule{
	ID:       "declared_tools",
	Title:    "Declared, and listed",
	Kind:     Hygiene,
	Since:    adcp.Line30,
	MetWhen:  "Each protocol and specialism that the agent declares has its required tools in the list.",
	Why:      "A declaration is only a claim, and a buying agent that believes it calls tools that are not there.",
	Citation: "AdCP compliance, required_tools in protocols/ and specialisms/",
	Ask: sentence("list the tools that each declared protocol and specialism requires, or " +
		"withdraw the declaration"),
	seller: judgeDeclaredTools,
}

func judgeDeclaredTools(c sellerCheck) Finding {
	capabilities := &c.Capabilities
	if !capabilities.Read || !c.Tools.Complete {
		return c.about("whether the declared tools are listed").unseen(cmp.Or(c.Tools.Fault, capabilities.Fault))
	}
	var gaps []string
	for _, claim := range slices.Concat(capabilities.Protocols, capabilities.Specialisms) {
		for _, choice := range toolsRequiredBy(claim) {
			if len(c.Tools.Among(choice...)) == 0 {
				gaps = append(gaps, claim+" without "+choice[0])
			}
		}
	}
	if len(gaps) > 0 {
		return unmet(ReasonMismatch, c.Tools.Place, "the agent declares %s", wording.List(gaps, 6))
	}
	return met(c.Tools.Place, "each declared protocol and specialism has its tools")
}

// anyOf is tools of which one will do.
type anyOf = []string

func allOf(tools ...string) []anyOf {
	choices := make([]anyOf, len(tools))
	for i, tool := range tools {
		choices[i] = anyOf{tool}
	}
	return choices
}

// toolsRequiredBy lists what a protocol or a specialism commits an agent to.
func toolsRequiredBy(claim string) []anyOf {
	catalogue := anyOf{adcp.GetProducts, adcp.ListProducts}
	buying := adcp.CommittingTasks()
	switch claim {
	case "media_buy", "sales-proposal-mode":
		return []anyOf{catalogue, buying}
	case "sales-guaranteed", "sales-non-guaranteed", "sales-broadcast-tv", "sales-catalog-driven":
		return []anyOf{catalogue, buying, {adcp.SyncGovernance}}
	case "governance-aware-seller":
		return []anyOf{{adcp.SyncGovernance}, buying}
	case "sales-social":
		return allOf(adcp.SyncGovernance,
			"sync_audiences", "sync_catalogs", "sync_creatives", "sync_event_sources", "preview_creative")
	case "governance":
		return []anyOf{{"sync_plans", "list_content_standards", "create_property_list", "create_collection_list"}}
	case "governance-delivery-monitor":
		return allOf("check_governance")
	case "governance-spend-authority":
		return allOf("sync_plans", "check_governance")
	case "signals", "signal-owned":
		return allOf("get_signals")
	case "signal-marketplace":
		return allOf("get_signals", "activate_signal")
	case "brand", "brand-rights":
		return allOf("get_brand_identity")
	case "sponsored_intelligence":
		return allOf("si_initiate_session")
	case "audience-sync":
		return allOf(adcp.ListAccounts, "sync_audiences")
	case "collection-lists":
		return allOf("create_collection_list")
	case "property-lists":
		return allOf("create_property_list")
	case "content-standards":
		return allOf("list_content_standards")
	case "creative-ad-server", "creative-generative", "creative-template":
		return allOf("build_creative")
	case "creative-transformers":
		return allOf("list_transformers", "build_creative")
	}
	return nil
}
