package rungs

import (
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// This file says, for each question, what the probe saw and whether that answers all of it.

func seenOfDefaultRung(_ *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	switch {
	case card.Status != Scored:
		return sentence("no rung could be verified"), Open
	case card.Ceiling == Top:
		return sentence("rung %d can be verified; what is switched on by default cannot", Top), Open
	}
	needed := make([]string, len(card.CappedBy))
	for i, id := range card.CappedBy {
		needed[i] = "the " + card.Check(id).Rule().Noun()
	}
	return sentence("rung %d. The next needs %s", card.Ceiling, wording.List(needed, 3)), Open
}

func seenOfApproval(f *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	var exact, others []string
	for _, tool := range f.Tools.Among(adcp.CommittingTasks()...) {
		if f.check(pausedGate).argumentOf(tool, digestArgument).Outcome == Met {
			exact = append(exact, tool.Name)
		} else {
			others = append(others, tool.Name)
		}
	}
	if len(exact) == 0 {
		return card.Check(pausedGate.ID).Detail, Open
	}
	seen := say("approval is tied to exact terms (%s) on %s", digestArgument, wording.List(exact, 3))
	switch {
	case len(others) > 0:
		return sentence("%s, but not on %s", seen, wording.List(others, 3)), Open
	case !f.Tools.Complete:
		return sentence("%s; there may be other ways to buy", seen), Open
	}
	return wording.Sentence(seen), Settled
}

func seenOfApprovalRecord(f *facts, _ *Scorecard) (wording.Message, QuestionStatus) {
	if f.Governor != nil && f.Governor.Tools.Has("get_plan_audit_logs") {
		const log = "your governance agent keeps a log (get_plan_audit_logs); no field says that a person approved"
		return sentence(log), Open
	}
	return sentence("nothing in the protocol says that a person approved"), Open
}

func seenOfTolerances(_ *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	deciding := func(findings []Finding) Finding {
		if list := FindingIn(findings, allowedActionsGate.ID); !list.Outcome.Passes() {
			return list
		}
		return FindingIn(findings, tolerancesGate.ID)
	}
	wire := deciding(card.Checks)
	seen := wire.Detail
	broken := slices.ContainsFunc(card.Breaches, func(b Breach) bool { return terms.Action{Name: b.Action}.Envelope() })
	switch {
	case broken || !deciding(card.reliedChecks()).Outcome.Passes():
		return seen, Open
	case wire.Outcome.Passes():
		return seen, Settled
	}
	return seen, Answered
}

func seenOfCancelling(f *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	finding := card.Check(cancellationGate.ID)
	seen := finding.Detail
	if finding.Outcome == Met && len(card.Groups) > 1 {
		seen = sentence("every product has a price. At worst: %s", card.WorstTerm())
	}
	if len(card.Groups) == 0 {
		return seen, Open
	}
	status := Settled
	for _, group := range card.Groups {
		relied := group.ReliedTerms()
		switch {
		case relied.Policy == nil:
			return seen, Open
		case !pricesALiveBuy(relied, f.buy):
			return wording.Join(" ", seen,
				sentence("but nothing lets a live buy of %s be cancelled", group.Examples[0])), Open
		case group.Policy == nil || !pricesALiveBuy(group.Terms(), f.buy):
			status = Answered
		}
	}
	if slices.ContainsFunc(card.Breaches, func(b Breach) bool { return b.Action == "" || b.Action == terms.Cancel }) {
		return seen, Open
	}
	return seen, status
}

// pricesALiveBuy reports whether a policy is the price of something that the buyer can do.
// A written policy is itself the seller's word for that, unless a list of actions says otherwise.
func pricesALiveBuy(t terms.Terms, buy terms.Buy) bool {
	if t.ActionsSeen.Missing() {
		return t.Policy.Source.Is(terms.Written)
	}
	return !t.NeedsCancel() || t.StopAt(buy.At).CancelOffered
}

func seenOfThreshold(_ *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	return wording.Join(" ", sentence("it is set in your plan, which the seller cannot show"),
		card.Check(planGate.ID).Detail), Open
}

func seenOfWindow(_ *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	finding := card.Check(aggregationGate.ID)
	if finding.Outcome == Met {
		return sentence("%s, and does not say for whom", finding.Clause()), Open
	}
	return finding.Detail, Open
}

func seenOfRelease(f *facts, card *Scorecard) (wording.Message, QuestionStatus) {
	switch release := card.Release; {
	case release.Served != "" && len(release.Advertised) == 0:
		return sentence("it answered in %s, and advertises no list of releases", release.Served), Open
	case release.Source == releaseInferred:
		return sentence("its tools are those of AdCP %s, which is past its end of life", f.yardstick), Open
	}
	finding := card.Check(releaseSafeguard.ID)
	return wording.Join(" ", finding.Detail, finding.Note), Open
}
