package rungs

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
)

// specArguments returns a tool's arguments in the yardstick or, for a tool that
// came later, in the newest release.
func (f *facts) specArguments(tool string) (all, required []string) {
	if all, required = adcp.SpecArguments(tool, f.yardstick); all == nil {
		return adcp.SpecArguments(tool, adcp.Line32)
	}
	return all, required
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

var requiredFieldsSafeguard = Rule{
	ID: "required_fields", Title: "Required fields", Kind: Safeguard, Since: adcp.Line25,
	MetWhen:  "Each tool that commits spend requires what the release requires. It is unknown where the schema is hidden or only names its arguments.",
	Why:      "A tool that requires nothing accepts a buy with no dates, and what happens next is decided out of sight.",
	Ask:      "Require the release's mandatory fields on every tool that commits spend.",
	Citation: "AdCP media-buy/create-media-buy-request.json",
	seller: func(f *facts) Finding {
		const subject = "What a buy must state"
		tools := f.Tools.Among(adcp.CommittingTools...)
		if len(tools) == 0 {
			return f.withoutTool(subject)
		}
		results := make([]Finding, len(tools))
		for i, tool := range tools {
			schema := tool.Schema()
			_, required := f.specArguments(tool.Name)
			switch missing := without(required, schema.Required); {
			case len(missing) == 0:
				results[i] = met(schema.Place, "%s requires all %d of the release's mandatory fields", tool.Name, len(required))
			case schema.Hidden() || schema.Cut:
				results[i] = f.hidden(tool, subject)
			case schema.NamesOnly():
				results[i] = finding(Unknown, ReasonHiddenSchema, schema.Place, "%s could not be seen, as %s only names its arguments", subject, tool.Name)
			case len(schema.Required) == 0:
				results[i] = finding(Unmet, ReasonAbsent, schema.Place, "%s requires none of the release's %d mandatory fields", tool.Name, len(required)).
					warning("nothing_required", tool.Name+" declares no required field, so by its schema it accepts a buy with no dates")
			default:
				results[i] = finding(Unmet, ReasonMismatch, schema.Place, "%s does not require %s", tool.Name, list(missing, 5))
			}
		}
		return worst(results)
	},
}

// withoutTool judges a safeguard whose tool is not in the list.
func (f *facts) withoutTool(subject string) Finding {
	if !f.Tools.Complete {
		return f.unseen(subject, f.Tools.Fault)
	}
	return finding(NotApplicable, ReasonNotNeeded, f.Tools.Place, "No tool is listed to which this applies")
}

var idempotencySafeguard = Rule{
	ID: "idempotency", Title: "Safe retries", Kind: Safeguard, Since: adcp.Line30,
	MetWhen:  "The tools that spend or change, and sync_governance, declare idempotency_key, and adcp.idempotency says that it is supported.",
	Why:      "Without it, a retry after a time-out can book the same buy twice.",
	Ask:      "Accept idempotency_key on every write, and declare adcp.idempotency.",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	seller: func(f *facts) Finding {
		const subject = "Protection against a repeated write (idempotency)"
		var results []Finding
		for _, tool := range f.Tools.Among(slices.Concat(adcp.CommittingTools, adcp.ChangingTools, []string{"sync_governance"})...) {
			result := f.judgeArgument(tool, "idempotency_key", adcp.Line30, "The key that makes a retry of "+tool.Name+" safe (idempotency_key)")
			results = append(results, result)
		}
		if len(results) == 0 {
			return f.withoutTool(subject)
		}
		switch caps := &f.Capabilities; {
		case !caps.Read && (f.Tools.Has(adcp.GetCapabilities) || !f.Tools.Complete):
			results = append(results, f.unseen(subject, caps.Fault))
		case caps.Idempotent == nil:
			results = append(results, f.absent(caps.Place, adcp.Line30, subject))
		case !*caps.Idempotent:
			return finding(Unmet, ReasonDisclaimed, caps.Place.At("/adcp/idempotency/supported", "false"), "The seller declares that a repeated write is not recognised")
		default:
			results = slices.Insert(results, 0, met(caps.Place.At("/adcp/idempotency/supported", "true"), "Writes take an idempotency_key, and the seller declares that it honours it"))
		}
		return worst(results)
	},
	aamp: func(f *facts) Finding {
		switch book := f.Storefront.Book; {
		case !book.Listed:
			return finding(Unknown, ReasonNotSeen, f.Storefront.Place, "The booking request could not be seen")
		case book.Request.Has("idempotency_key"):
			return met(book.Request.Place, "Booking takes an idempotency_key")
		default:
			return finding(Unmet, ReasonAbsent, book.Request.Place, "Booking takes no idempotency_key")
		}
	},
}

var governanceSurfaceSafeguard = Rule{
	ID: "governance_surface", Title: "Governance schema", Kind: Safeguard, Since: adcp.Line30,
	MetWhen:  "sync_governance declares the shape of each item in accounts. The finding also says which governance tasks are experimental.",
	Why:      "Every control from rung 3 up arrives through this tool, and experimental tasks may change between releases.",
	Ask:      "Publish the full schema of sync_governance.",
	Citation: "AdCP account/sync-governance-request.json and governance/*.json",
	seller: func(f *facts) Finding {
		const subject = "The shape of the accounts in sync_governance"
		tool := f.Tools.Find("sync_governance")
		if tool == nil {
			return f.withoutTool(subject)
		}
		result := f.hidden(tool, subject)
		if schema := tool.Schema(); schema.TypedItems("accounts") {
			result = met(schema.Place, "sync_governance declares the shape of its accounts")
		} else if !schema.Hidden() && !schema.Cut && !schema.NamesOnly() {
			result = f.absent(schema.Place, adcp.Line30, subject)
		}
		result = result.noting("sync_plans, check_governance, report_plan_outcome and get_plan_audit_logs are experimental in AdCP.")
		if declared := slices.DeleteFunc(slices.Clone(f.Capabilities.Experimental), func(name string) bool { return !strings.HasPrefix(name, "governance") }); len(declared) > 0 {
			result = result.noting("The seller marks " + list(declared, 4) + " as experimental.")
		}
		return result
	},
}

var surfaceSafeguard = Rule{
	ID: "surface", Title: "Arguments match the release", Kind: Safeguard, Since: adcp.Line25,
	MetWhen:  "get_products and each tool that spends or changes declare the release's arguments, no fewer and no others.",
	Why:      "A schema can be the same size as the specification's and still lack the fields that matter.",
	Ask:      "Bring the tools' arguments into line with the release.",
	Citation: "AdCP media-buy/*-request.json",
	seller: func(f *facts) Finding {
		const subject = "Whether the arguments match the release"
		tools := f.Tools.Among(slices.Concat(adcp.CommittingTools, adcp.ChangingTools, []string{adcp.GetProducts})...)
		if len(tools) == 0 {
			return f.withoutTool(subject)
		}
		results := []Finding{met(tools[0].Schema().Place, "The tools' arguments match AdCP %s", f.yardstick)}
		var differences []string
		for _, tool := range tools {
			schema := tool.Schema()
			if schema.Hidden() || schema.Cut {
				results = append(results, f.hidden(tool, subject))
				continue
			}
			spec, _ := f.specArguments(tool.Name)
			declared := without(schema.Names(), []string{"adcp_version", "adcp_major_version"})
			var parts []string
			if missing := without(spec, declared); len(missing) > 0 {
				parts = append(parts, "lacks "+list(missing, 30))
			}
			if foreign := without(declared, spec); len(foreign) > 0 {
				parts = append(parts, "adds "+list(foreign, 30))
			}
			if len(parts) > 0 {
				differences = append(differences, tool.Name+" "+strings.Join(parts, "; it ")+".")
				results = append(results, finding(Unmet, ReasonMismatch, schema.Place, "Some tools' arguments differ from AdCP %s", f.yardstick))
			}
		}
		return worst(results).noting(strings.Join(differences, " "))
	},
}
