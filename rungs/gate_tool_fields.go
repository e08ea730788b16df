package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// This file holds the gates that ask whether a tool takes an argument.

// digestArgument ties a buy to the exact terms that were approved.
const digestArgument = "proposal_terms_digest"

var pausedGate = &Rule{
	ID:    "paused",
	Title: "Way to book on hold",
	Kind:  Gate,
	Rungs: []Rung{2},
	Since: adcp.Line31,
	MetWhen: "A tool that commits spend declares paused, or proposal_terms_digest (approval of exact terms), " +
		"as a top-level argument.",
	Why: "It lets your agent put a buy together and stop before anything is delivered. " +
		"A buy on hold is already binding.",
	Citation:    "AdCP media-buy/create-media-buy-request.json and media-buy/accept-proposal-request.json",
	Ask:         sentence("accept paused when a buy is created, and show it in the tool's input schema"),
	Example:     `"properties": {"paused": {"type": "boolean"}}`,
	wireName:    "paused",
	field:       &fieldInfo{row: 6, meaning: "books a buy on hold"},
	confirmable: true,
	seller:      judgePaused,
	aamp:        judgeQuoting,
}

func judgePaused(c sellerCheck) Finding {
	finding := c.argument(adcp.CommittingTasks(), "paused", digestArgument)
	if finding.Outcome == Met {
		return finding.noting("a buy booked on hold delivers nothing, but is already binding")
	}
	if c.argument(adcp.ChangingTasks(), "paused").Outcome != Met {
		return finding
	}
	guard := "nothing guards that window against a second writer"
	if judgeRevision(c).Outcome == Met {
		guard = "revision guards that window against a second writer"
	}
	fallback := say("the fallback is to create the buy and then pause it: it is live in between, and %s", guard)
	return finding.noting("%s", fallback).
		warning("create_then_pause", "a buy may not be able to start on hold; %s", fallback)
}

// judgeQuoting looks for AAMP's nearest thing to a buy on hold, which is a quote before the booking.
func judgeQuoting(c sellerCheck) Finding {
	storefront := c.Storefront
	switch {
	case !storefront.Described:
		const format = "quoting before booking could not be seen without the OpenAPI document"
		return unknown(reasonNotSeen, storefront.Place, format)
	case !storefront.Quote.Listed || !storefront.Book.Listed:
		return unmet(ReasonAbsent, storefront.Place, "%s does not offer AAMP's quote before booking", theSeller).
			asking("offer a quote that commits nothing until it is booked")
	}
	const format = "quoting before booking is declared, but trying it would write, and nothing records " +
		"the buyer's approval"
	return unknown(ReasonDocument, storefront.Quote.Place, format).
		asking("confirm in writing that a quote commits nothing until it is booked")
}

var planGate = &Rule{
	ID:    "plan_id",
	Title: "Link to the spending plan",
	Kind:  Gate,
	Rungs: []Rung{3},
	Since: adcp.Line30,
	MetWhen: "A tool that commits spend declares plan_id or governance_context. Where that cannot be seen, " +
		"a declared governance check of such a tool stands in.",
	Why: "Your limits live in a plan at your governance agent, the service that holds them. " +
		"Without this link they never reach the seller.",
	Citation: "AdCP media-buy/create-media-buy-request.json",
	Ask: sentence("accept plan_id or governance_context when a buy is created, and show it in the " +
		"tool's input schema"),
	Example:     `"properties": {"plan_id": {"type": "string"}}`,
	wireName:    "plan_id",
	field:       &fieldInfo{row: 4, meaning: "links a buy to your plan"},
	confirmable: true,
	seller:      judgePlanLink,
}

func judgePlanLink(c sellerCheck) Finding {
	finding := c.argument(adcp.CommittingTasks(), "plan_id", "governance_context")
	declared := c.Capabilities.GovernanceAware
	if slices.ContainsFunc(c.Capabilities.EnforcedTasks, isCommitting) {
		declared = &c.Capabilities.EnforcedPlace
	}
	if finding.Outcome != Unknown || declared == nil {
		return finding
	}
	const format = "%s declares that it consults %s governance agent, which needs the link to the plan"
	return found(Met, ReasonImplied, *declared, format, theSeller, your).noting("%s", finding.Clause())
}

func isCommitting(task string) bool { return slices.Contains(adcp.CommittingTasks(), task) }

var revisionGate = &Rule{
	ID:      "revision",
	Title:   "Protection from overwriting",
	Kind:    Gate,
	Rungs:   []Rung{3},
	Since:   adcp.Line30,
	MetWhen: "A tool that changes a live buy declares revision.",
	Why: "It makes the seller refuse a change that was based on an old view of the buy, " +
		"so your agent cannot overwrite what a person has just changed.",
	Citation:    "AdCP media-buy/update-media-buy-request.json and media-buy/control-media-buy-request.json",
	Ask:         sentence("accept revision when a buy is changed, and show it in the tool's input schema"),
	Example:     `"properties": {"revision": {"type": "integer"}}`,
	wireName:    "revision",
	field:       &fieldInfo{row: 5, meaning: "stops your agent overwriting a person"},
	confirmable: true,
	seller:      judgeRevision,
}

func judgeRevision(c sellerCheck) Finding { return c.argument(adcp.ChangingTasks(), "revision") }

// argument judges an argument, or any that does the same job, on each of the listed
// tools among these. The buyer chooses which tool to call, so the best one decides.
func (c sellerCheck) argument(tools []string, names ...string) Finding {
	var findings []Finding
	for _, tool := range c.Tools.Among(tools...) {
		for _, name := range names {
			finding := c.argumentOf(tool, name)
			if finding.Outcome == Met && name != names[0] {
				finding.Via = name
				finding.Detail = sentence("%s, which does the job of %s", finding.Clause(), names[0])
			}
			findings = append(findings, finding)
		}
	}
	unlisted := c.unlisted()
	if unlisted.Outcome == Unmet {
		unlisted = unlisted.noting("none of %s is listed", wording.List(tools, len(tools)))
	}
	return best(append(findings, unlisted))
}

// best returns the first of the findings with the best outcome.
func best(findings []Finding) Finding {
	result := findings[0]
	for _, finding := range findings[1:] {
		if result.Outcome.worseThan(finding.Outcome) {
			result = finding
		}
	}
	return result
}

func (c sellerCheck) argumentOf(tool *observe.Tool, name string) Finding {
	schema := tool.Schema()
	argument, declared := schema.Find(name)
	switch {
	case !declared && (schema.Hidden() || schema.Cut):
		return c.hidden(tool)
	case !declared:
		return c.absent(schema.Place).noting("%s declares other arguments, but not this one", tool.Name)
	}
	if quoted := disclaimerIn(schema.Descriptions(name)); quoted != "" {
		const format = `%s declares %s, but says of it: "%s"`
		return unknown(ReasonDisclaimed, argument.Place(), format, tool.Name, name, quoted).
			asking("honour %s on %s, or confirm in writing that it is honoured", name, tool.Name)
	}
	finding := met(argument.Place(), "%s accepts %s", tool.Name, name)
	if schema.FromSpec {
		finding.Reason = reasonSpecSchema
		finding = finding.noting("the schema is the specification's own, so it may show more than has been built").
			warning("spec_schema", "the seller lists the specification's own schemas, which may show more "+
				"than it has built")
	}
	return finding
}
