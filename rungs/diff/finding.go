package diff

import (
	"strconv"
	"strings"
	"unique"

	"rungcheck/rungs"
)

// The rules that a diff has something of its own to say about.
const (
	catalogueGate    = "catalogue"
	actionsGate      = "allowed_actions"
	pausedGate       = "paused"
	tolerancesGate   = "tolerances"
	exitGate         = "exit"
	cancellationGate = "cancellation_policy"
	aggregationGate  = "aggregation_window"
	requiredFields   = "required_fields"
	surfaceSafeguard = "surface"
)

// Finding is what a rule found, without its evidence.
type Finding struct {
	ID      string
	Outcome rungs.Outcome
	Reason  rungs.Reason
	// Unseen tells two sorts of unknown apart: what could not be seen, and what was seen
	// and settles nothing, such as a field that the seller disclaims.
	Unseen bool
	Days   int    // of the aggregation window
	Detail string `json:"-"` // the scorecard's sentence, if the rule did not pass

	tools string // the writes that are marked read-only, one a line
}

func findingOf(f rungs.Finding) Finding {
	finding := Finding{ID: f.ID, Outcome: f.Outcome, Reason: f.Reason, tools: strings.Join(f.Tools, "\n")}
	if !f.Outcome.Passes() {
		finding.Detail = f.Detail.String()
	}
	switch f.Reason {
	case rungs.ReasonDisclaimed, rungs.ReasonCurrency, rungs.ReasonDocument, rungs.ReasonCreateOnly:
	default:
		finding.Unseen = f.Outcome == rungs.Unknown
	}
	if f.ID == aggregationGate && f.Outcome == rungs.Met && f.Evidence != nil {
		days, _ := strconv.ParseFloat(f.Evidence.Excerpt.String(), 64) // it is the number that met the gate
		finding.Days = int(days)
	}
	return finding
}

func (f Finding) rule() *rungs.Rule { return rungs.Finding{ID: f.ID}.Rule() }

// level orders findings from the worst. What was not seen is below them all.
func (f Finding) level() int {
	switch {
	case f.Unseen:
		return -1
	case f.Outcome.Passes():
		return 2
	case f.ID == pausedGate && f.Reason == rungs.ReasonDocument: // the most that AAMP can show
		return 1
	}
	return 0
}

// Missing reports whether the seller does not show the rule's field at all.
func (f Finding) Missing() bool {
	return f.Reason == rungs.ReasonAbsent || f.Reason == rungs.ReasonNotInRelease
}

func (f Finding) mislabelled() Names {
	if f.tools == "" {
		return nil
	}
	return strings.Split(f.tools, "\n")
}

// findings are kept once for all the sellers that share them, as most do.
type findings []unique.Handle[Finding]

func (f findings) find(id string) (Finding, bool) {
	for _, handle := range f {
		if handle.Value().ID == id {
			return handle.Value(), true
		}
	}
	return Finding{}, false
}

// blocking returns the findings that stand before a rung.
func (f findings) blocking(rung rungs.Rung) []Finding {
	var blocking []Finding
	for _, handle := range f {
		finding := handle.Value()
		if !finding.Outcome.Passes() && finding.rule().NeededFor(rung) {
			blocking = append(blocking, finding)
		}
	}
	return blocking
}
