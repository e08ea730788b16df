package report

import (
	"fmt"
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// ChangeText is a change in words, as a diff's JSON has it. It may hold a seller's text.
type ChangeText struct {
	Kind      diff.Kind    `json:"kind"`
	ID        string       `json:"id"`
	Term      terms.Aspect `json:"term,omitzero"`
	Action    string       `json:"action,omitzero"`
	Subject   string       `json:"subject"`
	Old       string       `json:"old"`
	New       string       `json:"new"`
	Note      string       `json:"note,omitzero"`
	Unordered bool         `json:"unordered,omitzero"`
	Products  []string     `json:"products,omitempty"`
}

// wordChange puts each part of a change in words.
func wordChange(change diff.Change) ChangeText {
	return ChangeText{
		Kind:      change.Kind,
		ID:        change.ID(),
		Term:      change.Aspect,
		Action:    change.Action,
		Subject:   changeSubject(change),
		Old:       changeValue(change, change.Old),
		New:       changeValue(change, change.New),
		Note:      changeNote(change),
		Unordered: change.Unordered,
		Products:  change.Products,
	}
}

// DescribeChange words a change as a sentence or two, without its products.
func DescribeChange(change diff.Change) string {
	return strings.TrimSpace(changeSentence(change) + " " + changeNote(change))
}

func changeSentence(change diff.Change) string {
	subject := changeSubject(change)
	old := changeValue(change, change.Old)
	new := changeValue(change, change.New)
	switch change.Topic {
	case diff.OfBreach:
		return fmt.Sprintf("%s: promised %s%s; now %s.", subject, old, citePromise(change.Source), new)
	case diff.OfHarsherProduct:
		return fmt.Sprintf("%s: %s; on the harshest product before, %s.", subject, new, old)
	case diff.OfProducts, diff.OfWithdrawal:
		if change.Old == diff.Offered || change.Old == diff.Seen {
			return fmt.Sprintf("%s: no longer %s.", subject, old)
		}
		return fmt.Sprintf("%s: newly %s.", subject, new)
	}
	return fmt.Sprintf("%s: was %s; now %s.", subject, old, new)
}

func citePromise(source *terms.Source) string {
	switch {
	case source == nil:
		return ""
	case source.Date == "":
		return " (" + source.Document + ")"
	}
	return " on " + source.Date.InWords() + " (" + source.Document + ")"
}

func changeSubject(change diff.Change) string {
	switch change.Topic {
	case diff.OfBreach:
		if change.Unordered {
			return "Possible breach, " + changedTerm(change)
		}
		return "Breach, " + changedTerm(change)
	case diff.OfTerm, diff.OfCheck:
		return wording.Capitalise(changedTerm(change))
	case diff.OfWrittenTerm:
		return "In writing, " + changedTerm(change)
	case diff.OfHarsherProduct:
		return "New product, " + changedTerm(change)
	}
	return topicTitle(change.Topic)
}

// changedTerm names the rule or the term that a change is in.
func changedTerm(change diff.Change) string {
	if change.Rule != "" {
		title := rungs.Finding{ID: change.Rule}.Rule().Title
		return strings.ToLower(title) + " (" + change.Rule + ")"
	}
	action := terms.Action{Name: change.Action}.Meaning()
	if action != change.Action {
		action += " (" + change.Action + ")"
	}
	switch change.Aspect {
	case terms.OfList:
		return "list of allowed changes (allowed_actions)"
	case terms.OfPolicy:
		return "price of cancelling (cancellation_policy)"
	case terms.OfFee:
		return "cancellation fee"
	case terms.OfNotice:
		return "notice to cancel"
	case terms.OfDelivery:
		return "type of delivery, which decides whether a pause ends what you owe"
	case terms.OfModes:
		return "approval to " + action
	case terms.OfStatuses:
		return "when your agent may " + action
	case terms.OfResponse:
		return "time to answer a request to " + action
	case terms.OfCompletion:
		return "time to " + action
	case terms.OfLimits:
		return "limit on the right to " + action
	}
	return "right to " + action
}

func topicTitle(topic diff.Topic) string {
	words := map[diff.Topic]string{
		diff.OfCeiling:       "Ceiling",
		diff.OfDocumented:    "Rung with the written answers",
		diff.OfCost:          "Cost of a mistake",
		diff.OfWithdrawal:    "Products that you named",
		diff.OfMislabels:     "Writes marked read-only",
		diff.OfProductRung:   "Product's rung",
		diff.OfScope:         "Products seen",
		diff.OfProducts:      "Products",
		diff.OfProductIDs:    "Product ids",
		diff.OfSeller:        "Seller",
		diff.OfRubric:        "Rubric",
		diff.OfCaller:        "Seen as",
		diff.OfNamedProducts: "Products named",
		diff.OfBrief:         "Brief",
		diff.OfYardstick:     "Release to measure by",
		diff.OfBudget:        "Budget",
		diff.OfGovernance:    "Governance agent",
		diff.OfAnswers:       "Written answers",
	}
	return words[topic]
}

func changeNote(change diff.Change) string {
	if change.Old == diff.NotStored || change.New == diff.NotStored {
		return "A scorecard of rubric 1 cannot show whether this changed. Compare with its evidence file instead."
	}
	switch change.Topic {
	case diff.OfCeiling, diff.OfProductRung:
		return rungNote(change)
	case diff.OfProductIDs:
		return "They were matched by their names or terms, and compared."
	case diff.OfMislabels:
		if change.Kind == diff.Worse {
			return "An agent that trusts the mark would run them without asking."
		}
	}
	if change.Unordered && change.Aspect == terms.OfFee {
		return "Which costs more depends on the buy; work it out for yours."
	}
	if finding, ok := change.New.(diff.Finding); ok && finding.Reason != rungs.ReasonAbsent {
		return finding.Detail
	}
	return ""
}

// rungNote says why a rung moved, or why there is none.
func rungNote(change diff.Change) string {
	old, _ := change.Old.(diff.Standing)
	new, _ := change.New.(diff.Standing)
	if len(change.Causes) == 0 {
		return new.Problem
	}
	rose := new.Rung > old.Rung
	reasons := make([]string, len(change.Causes))
	for i, cause := range change.Causes {
		reasons[i] = causeInWords(cause, rose)
	}
	causes := strings.Join(reasons, "; ")
	if rose && change.Kind == diff.Worse {
		return "It rose only because a term was withdrawn or can no longer be read: " + causes + "."
	}
	return "Cause: " + causes + "."
}

func causeInWords(cause diff.Cause, rose bool) string {
	if cause.Gate != "" {
		return rungs.Finding{ID: cause.Gate}.Rule().Noun()
	}
	when := "not seen before"
	if rose {
		when = "no longer seen"
	}
	count := wording.Count(len(cause.Products), "product")
	return fmt.Sprintf("%s on a lower rung, %s (%s)", count, when, wording.List(cause.Products, briefNames))
}
