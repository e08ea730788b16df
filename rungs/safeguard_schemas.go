package rungs

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// This file holds the safeguards that read the tools' input schemas.

// writingTasksAnd lists the tasks that make or change a buy, and some more.
func writingTasksAnd(more ...string) []string {
	return slices.Concat(adcp.CommittingTasks(), adcp.ChangingTasks(), more)
}

var requiredFieldsSafeguard = &Rule{
	ID:    "required_fields",
	Title: "Required fields",
	Kind:  Safeguard,
	Since: adcp.Line25,
	MetWhen: "Each tool that commits spend requires what the release requires. " +
		"It is unknown where the schema is hidden or only names its arguments.",
	Why: "A tool that requires nothing accepts a buy with no dates, and what happens next is " +
		"decided out of sight.",
	Citation: "AdCP media-buy/create-media-buy-request.json",
	Ask:      sentence("require the release's mandatory fields on every tool that commits spend"),
	seller:   judgeRequiredFields,
}

func judgeRequiredFields(c sellerCheck) Finding {
	c = c.about("what a buy must state")
	var findings []Finding
	for _, tool := range c.Tools.Among(adcp.CommittingTasks()...) {
		findings = append(findings, judgeRequiredOf(c, tool))
	}
	if len(findings) == 0 {
		return c.withoutTool()
	}
	return worst(findings...)
}

func judgeRequiredOf(c sellerCheck, tool *observe.Tool) Finding {
	schema := tool.Schema()
	mandatory := adcp.ArgumentsOf(tool.Name, c.yardstick).Required
	optional := slices.DeleteFunc(slices.Clone(mandatory), func(name string) bool {
		return slices.Contains(schema.Required, name)
	})
	switch {
	case len(optional) == 0:
		return met(schema.Place, "%s requires all %d of the release's mandatory fields", tool.Name, len(mandatory))
	case schema.Hidden() || schema.Cut:
		return c.hidden(tool)
	case schema.NamesOnly():
		return notSeenAs(reasonHiddenSchema, "%s only names its arguments", tool.Name).of(c.subject, schema.Place)
	case len(schema.Required) == 0:
		const noDates = "%s declares no required field, so by its schema it accepts a buy with no dates"
		const format = "%s requires none of the release's %d mandatory fields"
		return unmet(ReasonAbsent, schema.Place, format, tool.Name, len(mandatory)).
			warning("nothing_required", noDates, tool.Name)
	}
	return unmet(ReasonMismatch, schema.Place, "%s does not require %s", tool.Name, wording.List(optional, 5))
}

const idempotencyKey = "idempotency_key"

var idempotencySafeguard = &Rule{
	ID:    "idempotency",
	Title: "Safe retries",
	Kind:  Safeguard,
	Since: adcp.Line30,
	MetWhen: "The tools that spend or change, and sync_governance, declare idempotency_key, " +
		"and adcp.idempotency says that it is supported.",
	Why:      "Without it, a retry after a time-out can book the same buy twice.",
	Citation: "AdCP protocol/get-adcp-capabilities-response.json",
	Ask:      sentence("accept idempotency_key on every write, and declare adcp.idempotency"),
	seller:   judgeIdempotency,
	aamp:     judgeBookingKey,
}

func judgeIdempotency(c sellerCheck) Finding {
	c = c.about("protection against a repeated write (idempotency)")
	var findings []Finding
	for _, tool := range c.Tools.Among(writingTasksAnd(adcp.SyncGovernance)...) {
		ofTool := c.about("the key that makes a retry of %s safe (%s)", tool.Name, idempotencyKey)
		findings = append(findings, ofTool.argumentOf(tool, idempotencyKey))
	}
	if len(findings) == 0 {
		return c.withoutTool()
	}
	capabilities := &c.Capabilities
	const declaration = "/adcp/idempotency/supported"
	switch {
	case !capabilities.Read && (c.Tools.Has(adcp.GetCapabilities) || !c.Tools.Complete):
		return worst(append(findings, c.unseen(capabilities.Fault))...)
	case capabilities.Idempotent == nil:
		return worst(append(findings, c.absent(capabilities.Place))...)
	case !*capabilities.Idempotent:
		const format = "%s declares that a repeated write is not recognised"
		return unmet(ReasonDisclaimed, capabilities.Place.At(declaration, "false"), format, theSeller)
	}
	const format = "writes take an idempotency_key, and %s declares that it honours it"
	return worst(slices.Insert(findings, 0, met(capabilities.Place.At(declaration, "true"), format, theSeller))...)
}

func judgeBookingKey(c sellerCheck) Finding {
	book := c.Storefront.Book
	switch {
	case !book.Listed:
		return unknown(reasonNotSeen, c.Storefront.Place, "the booking request could not be seen")
	case book.Request.Has(idempotencyKey):
		return met(book.Request.Place, "booking takes an idempotency_key")
	}
	return unmet(ReasonAbsent, book.Request.Place, "booking takes no idempotency_key")
}

var governanceSurfaceSafeguard = &Rule{
	ID:    "governance_surface",
	Title: "Full schema for spending controls",
	Kind:  Safeguard,
	Since: adcp.Line30,
	MetWhen: "sync_governance declares the shape of each item in accounts. " +
		"The finding also says which governance tasks are experimental.",
	Why: "Every control from rung 3 up arrives through this tool, and experimental tasks may change " +
		"between releases.",
	Citation: "AdCP account/sync-governance-request.json and governance/*.json",
	Ask:      sentence("publish the full schema of sync_governance"),
	seller:   judgeGovernanceSchema,
}

func judgeGovernanceSchema(c sellerCheck) Finding {
	c = c.about("the shape of the accounts in sync_governance")
	tool := c.Tools.Find(adcp.SyncGovernance)
	if tool == nil {
		return c.withoutTool()
	}
	var finding Finding
	switch schema := tool.Schema(); {
	case schema.TypedItems("accounts"):
		finding = met(schema.Place, "%s declares the shape of its accounts", tool.Name)
	case schema.Hidden() || schema.Cut || schema.NamesOnly():
		finding = c.hidden(tool)
	default:
		finding = c.absent(schema.Place)
	}
	finding = finding.noting("in AdCP, sync_plans, check_governance, report_plan_outcome and get_plan_audit_logs " +
		"are experimental")
	experimental := slices.DeleteFunc(slices.Clone(c.Capabilities.Experimental), func(name string) bool {
		return !strings.HasPrefix(name, "governance")
	})
	if len(experimental) > 0 {
		return finding.noting("%s marks %s as experimental", theSeller, wording.List(experimental, 4))
	}
	return finding
}

var surfaceSafeguard = &Rule{
	ID:    "surface",
	Title: "Arguments match the release",
	Kind:  Safeguard,
	Since: adcp.Line25,
	MetWhen: "get_products and each tool that spends or changes declare the release's arguments, no " +
		"fewer and no others.",
	Why:      "A schema can be the same size as the specification's and still lack the fields that matter.",
	Citation: "AdCP media-buy/*-request.json",
	Ask:      sentence("bring the tools' arguments into line with the release"),
	seller:   judgeSurface,
}

const maxArgumentsNamed = 30

func judgeSurface(c sellerCheck) Finding {
	c = c.about("whether the arguments match the release")
	tools := c.Tools.Among(writingTasksAnd(adcp.GetProducts)...)
	if len(tools) == 0 {
		return c.withoutTool()
	}
	finding := met(tools[0].Schema().Place, "the tools' arguments match AdCP %s", c.yardstick)
	var notes wording.Message
	for _, tool := range tools {
		schema := tool.Schema()
		if schema.Hidden() || schema.Cut {
			finding = worst(finding, c.hidden(tool))
			continue
		}
		differences := argumentDifferences(adcp.ArgumentsOf(tool.Name, c.yardstick), schema.Names())
		if !differences.IsZero() {
			notes = wording.Join(" ", notes, sentence("%s %s", tool.Name, differences))
			differs := unmet(ReasonMismatch, schema.Place, "some tools' arguments differ from AdCP %s", c.yardstick)
			finding = worst(finding, differs)
		}
	}
	finding.Note = notes
	return finding
}

func argumentDifferences(expected adcp.Arguments, declared []string) wording.Message {
	var lacks, adds wording.Message
	if names := expected.Missing(declared); len(names) > 0 {
		lacks = say("lacks %s", wording.List(names, maxArgumentsNamed))
	}
	if names := expected.Foreign(declared); len(names) > 0 {
		adds = say("adds %s", wording.List(names, maxArgumentsNamed))
	}
	return wording.Join("; it ", lacks, adds)
}
