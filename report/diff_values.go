package report

import (
	"cmp"
	"fmt"
	"strings"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// maxSettingLength is how much of a brief, or of an address, a change quotes.
const maxSettingLength = 320

// changeValue words one side of a change.
func changeValue(change diff.Change, value diff.Value) string {
	switch value := value.(type) {
	case diff.Term:
		return termValue(change, value.Value)
	case diff.Standing:
		return standingValue(value.Status, value.Rung)
	case diff.Finding:
		return findingValue(value)
	case diff.Cost:
		return value.String()
	case diff.Extent:
		return extentValue(value)
	case diff.Names:
		return cmp.Or(strings.Join(value, ", "), "none")
	case diff.Setting:
		return cmp.Or(wording.Clip(string(value), maxSettingLength), "none")
	case diff.Rubric:
		return fmt.Sprintf("version %d", value)
	case diff.Caller:
		return callerValue(value)
	case diff.Budget:
		return budgetValue(value)
	case diff.Presence:
		return presenceValue(value)
	}
	return ""
}

func termValue(change diff.Change, value terms.Value) string {
	switch {
	case value.State == terms.NotSeen:
		return "not seen"
	case value.State == terms.Invalid && len(value.Actions) == 1:
		return "unreadable (" + value.Actions[0].Conditions() + ")"
	case value.State == terms.Absent && change.Topic == diff.OfWrittenTerm:
		return "not given"
	case value.State == terms.Absent:
		return absentTerm(change.Aspect)
	case value.State == terms.Stated && change.Aspect == terms.OfList:
		names := make([]string, len(value.Actions))
		for i, action := range value.Actions {
			names[i] = action.Name
		}
		return wording.List(names, len(names))
	}
	return value.String()
}

func absentTerm(aspect terms.Aspect) string {
	switch aspect {
	case terms.OfAction:
		return "not offered"
	case terms.OfResponse, terms.OfCompletion:
		return "not promised"
	case terms.OfList, terms.OfPolicy:
		return "not published"
	}
	return "not stated"
}

func standingValue(status rungs.Status, rung rungs.Rung) string {
	if status != rungs.Scored {
		return "not scored (" + statusInWords(status) + ")"
	}
	return fmt.Sprintf("rung %d (%s)", rung, rung.Name())
}

func findingValue(finding diff.Finding) string {
	switch {
	case finding.Days > 0:
		return wording.Count(finding.Days, "day")
	case finding.Reason == rungs.ReasonDocumented:
		return "in writing"
	case finding.Reason == rungs.ReasonImplied:
		return "implied by its governance, not shown"
	case finding.Reason == rungs.ReasonDisclaimed, finding.Reason == rungs.ReasonInvalid:
		return string(finding.Reason)
	case finding.Unseen:
		return "not seen"
	case finding.Missing():
		return "not published"
	case finding.Outcome == rungs.Unknown:
		return "not stated"
	}
	return finding.Outcome.InWords()
}

func extentValue(extent diff.Extent) string {
	var source string
	switch extent.Scope {
	case rungs.ScopeCatalogue:
		source = "from the catalogue"
	case rungs.ScopeBrief:
		source = "chosen by your brief"
	case rungs.ScopeSample:
		source = "as a sample"
	case rungs.ScopeProducts:
		source = "that you named"
	}
	text := fmt.Sprintf("%d %s", extent.Products, source)
	if extent.Partial {
		text += ", cut short"
	}
	if extent.Sandbox {
		text += ", simulated"
	}
	return text
}

func callerValue(caller diff.Caller) string {
	text := "an anonymous caller"
	if !caller.Anonymous() {
		text = "a caller with credentials (" + caller.Credentials + ")"
	}
	if buyer := describeBuyer(caller.Identity); buyer != "" {
		text += ", " + buyer
	}
	return text
}

func budgetValue(budget diff.Budget) string {
	if budget.Amount == nil {
		return "none"
	}
	return fmt.Sprintf("%s over %s, noticed after %s", budget.Amount, budget.Flight, budget.Unnoticed)
}

func presenceValue(presence diff.Presence) string {
	words := map[diff.Presence]string{
		diff.Offered:         "offered",
		diff.NotOffered:      "not offered",
		diff.Seen:            "seen",
		diff.NotSeen:         "not seen",
		diff.Given:           "given",
		diff.NotGiven:        "none",
		diff.Expired:         "expired",
		diff.NotStored:       "not stored",
		diff.InConflict:      "at odds with what is published",
		diff.NotListed:       "not listed",
		diff.NotReached:      "not reached by the unfinished sweep",
		diff.RowUnusable:     "not probed, as its row could not be used",
		diff.PublisherUnread: "not probed, as its publisher's agents could not all be found",
		diff.ListUnread:      "not found, and the list has a row that could not be read",
		diff.RegistryUnread:  "not found, and the registry has more records that could not be read",
	}
	return words[presence]
}
