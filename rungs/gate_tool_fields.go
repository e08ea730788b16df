package rungs

import (
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

var pausedGate = Rule{
	ID: "paused", Title: "Booking on hold", Kind: Gate, Rungs: []Rung{2}, Since: adcp.Line31,
	MetWhen:  "A tool that commits spend declares paused, or proposal_terms_digest (approval of an exact payload), as a top-level argument.",
	Why:      "It lets the agent put a buy together and stop before anything is delivered. A paused buy is already a commitment.",
	Ask:      "Accept paused when a buy is created, and show it in the tool's input schema.",
	Citation: "AdCP media-buy/create-media-buy-request.json and media-buy/accept-proposal-request.json",
	seller: func(f *facts) Finding {
		result := f.toolField("Booking on hold (paused)", adcp.Line31, adcp.CommittingTools, "paused", "proposal_terms_digest")
		if result.Outcome == Met {
			return result.noting("A buy booked paused withholds delivery, but is already a commitment.")
		}
		if f.toolField("", 0, adcp.ChangingTools, "paused").Outcome != Met {
			return result
		}
		guard := "nothing guards that window against a second writer"
		if revisionGate.seller(f).Outcome == Met {
			guard = "revision guards that window against a second writer"
		}
		fallback := "The fallback is to create the buy and then pause it: it is live in between, and " + guard
		return result.noting(fallback+".").warning("create_then_pause", "A buy cannot be shown to start on hold. "+fallback)
	},
	aamp: func(f *facts) Finding {
		switch s := f.Storefront; {
		case !s.Described:
			return finding(Unknown, ReasonNotSeen, s.Place, "Quoting before booking could not be seen without the OpenAPI document")
		case !s.Quote.Listed || !s.Book.Listed:
			return finding(Unmet, ReasonAbsent, s.Place, "This seller does not offer AAMP's quote before booking")
		}
		return finding(Unknown, ReasonDocument, f.Storefront.Quote.Place, "Quoting before booking is declared, but trying it would write, and nothing records the buyer's approval").
			asking("Confirm in writing that a quote commits nothing until it is booked.")
	},
}

var planGate = Rule{
	ID: "plan_id", Title: "Link to your plan", Kind: Gate, Rungs: []Rung{3}, Since: adcp.Line30,
	MetWhen:  "A tool that commits spend declares plan_id or governance_context. Where that cannot be seen, a met governance_enforced stands in.",
	Why:      "Your limits live in a plan at your governance agent. Without this link they never reach the seller.",
	Ask:      "Accept plan_id or governance_context when a buy is created, and show it in the tool's input schema.",
	Citation: "AdCP media-buy/create-media-buy-request.json",
	seller: func(f *facts) Finding {
		result := f.toolField("The link from a buy to your plan (plan_id)", adcp.Line30, adcp.CommittingTools, "plan_id", "governance_context")
		if aware := f.Capabilities.GovernanceAware; result.Outcome == Unknown && aware != nil {
			return met(*aware, "The seller declares that it consults your governance agent, which needs the link to your plan").noting(result.Detail)
		}
		return result
	},
}

var revisionGate = Rule{
	ID: "revision", Title: "Guard on crossed edits", Kind: Gate, Rungs: []Rung{3}, Since: adcp.Line30,
	MetWhen:  "A tool that changes a live buy declares revision.",
	Why:      "It makes the seller refuse a change that was based on an old view of the buy, so the agent cannot overwrite a person.",
	Ask:      "Accept revision when a buy is changed, and show it in the tool's input schema.",
	Citation: "AdCP media-buy/update-media-buy-request.json and media-buy/control-media-buy-request.json",
	seller: func(f *facts) Finding {
		return f.toolField("The guard on crossed edits (revision)", adcp.Line30, adcp.ChangingTools, "revision")
	},
}

// toolField judges an argument on each listed tool of a role. The buyer chooses
// which tool to call, so the best one decides.
func (f *facts) toolField(subject string, since adcp.Line, role []string, arguments ...string) Finding {
	best := f.unlisted(since, subject)
	if best.Outcome == Unmet {
		best = best.noting("None of " + list(role, 3) + " is listed.")
	}
	for i, tool := range f.Tools.Among(role...) {
		for j, argument := range arguments {
			result := f.judgeArgument(tool, argument, since, subject)
			if better := result.Outcome.rank() - best.Outcome.rank(); better > 0 || better == 0 && i+j == 0 {
				best = result
			}
		}
	}
	return best
}

func (f *facts) judgeArgument(tool *observe.Tool, name string, since adcp.Line, subject string) Finding {
	schema := tool.Schema()
	argument, declared := schema.Find(name)
	if !declared {
		if schema.Hidden() || schema.Cut {
			return f.hidden(tool, subject)
		}
		return f.absent(schema.Place, since, subject).noting(tool.Name + " declares other arguments, but not this one.")
	}
	if sentence := disclaimer(schema.Descriptions(name)); sentence != "" {
		return finding(Unknown, ReasonDisclaimed, argument.Place(), "%s declares %s, but says of it: \"%s\"", tool.Name, name, sentence)
	}
	result := met(argument.Place(), "%s accepts %s", tool.Name, name)
	if schema.FromSpec {
		result.Reason = ReasonSpecSchema
		result = result.noting("The schema is the specification's own, so it may show more than this seller has built.").
			warning("spec_schema", "The seller lists the specification's own schemas, which may show more than it has built")
	}
	return result
}

// disclaimer returns the sentence, if any, in which a description takes its field
// back. It is the one reading of prose, and can only lower a score.
func disclaimer(descriptions []string) string {
	phrases := []string{"not honored", "not honoured", "not yet implemented", "not supported", "has no effect", "is ignored"}
	for _, description := range descriptions {
		for sentence := range strings.SplitAfterSeq(strings.Join(strings.Fields(description), " "), ". ") {
			lower := strings.ToLower(sentence)
			if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) }) {
				return wording.Clip(strings.TrimRight(sentence, ". "), maxExcerpt)
			}
		}
	}
	return ""
}
