package rungs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// compareMeasures notes what the buyer, or rungcheck, did differently.
func (c *comparison) compareMeasures() {
	for _, measure := range []struct {
		id, subject string
		of          func(*Snapshot) string
	}{
		{"rubric", "Rubric", func(s *Snapshot) string { return "version " + strconv.Itoa(s.rubric) }},
		{"seen_as", "Seen as", func(s *Snapshot) string { return s.seenAs }},
		{"named_products", "Products named (--product)", func(s *Snapshot) string { return strings.Join(s.options.Products, ", ") }},
		{"brief", "Brief (--brief)", func(s *Snapshot) string { return s.options.Brief }},
		{"yardstick", "Release to measure by (--release)", func(s *Snapshot) string { return s.options.Release }},
		{"budget", "Budget (--budget)", (*Snapshot).budget},
		{"governance", "Governance agent (--governance)", (*Snapshot).governor},
	} {
		if old, new := measure.of(c.old), measure.of(c.new); old != new {
			show := func(text string) string { return cmp.Or(wording.Clip(text, maxExcerpt), "none") }
			c.add(Difference{Kind: ChangedMeasure, ID: measure.id, Subject: measure.subject, Old: show(old), New: show(new)})
		}
	}
}

func (s *Snapshot) budget() string {
	if s.options.Budget == nil {
		return ""
	}
	return Money(exact(s.options.Budget.Amount), s.options.Budget.Currency)
}

func (s *Snapshot) governor() string {
	if s.governance == "" {
		return ""
	}
	return redact.CanonicalURL(s.governance)
}

// askedOtherwise reports whether the buyer's own choices may have brought other products.
func (c *comparison) askedOtherwise() bool {
	old, new := c.old, c.new
	return !slices.Equal(old.options.Products, new.options.Products) || old.buyer() != new.buyer() ||
		old.options.Brief != new.options.Brief && (old.scope != ScopeCatalogue || new.scope != ScopeCatalogue)
}

// sight is how much was seen: a catalogue outweighs any number of findings.
func (s *Snapshot) sight() (seen int) {
	for _, m := range s.checks {
		if !m.Value().blind && m.Value().id != aggregationGate.ID && (Finding{ID: m.Value().id}).Rule().Kind == Gate {
			seen++
		}
	}
	return choose(s.Status == Scored, len(Rules), 0) + seen
}

// compareStatus reports a seller that stopped or began answering. One failure that
// turns into another, with as little seen, is no change.
func (c *comparison) compareStatus() {
	oldSight, newSight := c.old.sight(), c.new.sight()
	if oldSight == newSight || c.old.Status == Scored && c.new.Status == Scored {
		return
	}
	f := c.fall(oldSight > newSight)
	c.add(Difference{Kind: f.forwards(c.darkening(f)), ID: ChangeCeiling, Subject: "Ceiling", Old: c.old.standing(), New: c.new.standing()})
}

// darkening says whose doing it is that a seller is not scored at the end of a fall.
func (c *comparison) darkening(f fall) ChangeKind {
	if f.from.Status != Scored || f.vanished() == LostSight {
		return LostSight
	}
	if f.to.Status == NotASeller {
		return Worse
	}
	if nothingOffered := f.to.fault == evidence.FaultEmpty || f.to.fault == NoSuchProduct; nothingOffered && c.askedOtherwise() {
		return ChangedMeasure
	}
	return LostSight
}

// standing words the rung, or the reason that there is none.
func (s *Snapshot) standing() string {
	if s.Status == Scored {
		return s.String()
	}
	return "not scored, as " + cmp.Or(s.problem, string(s.Status))
}

// level orders marks from the worst. What was not seen is below them all.
func (m mark) level() int {
	switch {
	case m.blind:
		return -1
	case m.outcome.Passes():
		return 2
	case m.id == pausedGate.ID && m.reason == ReasonDocument: // the most that AAMP can show
		return 1
	}
	return 0
}

// String words the mark in brief.
func (m mark) String() string {
	switch {
	case m.outcome == Met:
		return "met"
	case m.outcome == NotApplicable:
		return "not needed"
	case m.blind:
		return "not seen"
	case m.reason == ReasonAbsent || m.reason == ReasonNotInRelease:
		return "not shown"
	case m.reason == ReasonDisclaimed || m.reason == ReasonInvalid:
		return string(m.reason)
	case m.outcome == Unknown:
		return "not stated"
	}
	return "not met"
}

// cause says whose doing it is that a finding fell to this mark.
func (f fall) cause(to mark) ChangeKind {
	byRelease := to.id == surfaceSafeguard.ID || to.id == requiredFieldsSafeguard.ID
	switch governed := to.id == aggregationGate.ID; {
	case governed && f.to.governance == "":
		return ChangedMeasure
	case to.blind, to.id == tolerancesGate.ID && to.outcome == Unknown && f.to.olderServed:
		return LostSight
	case to.id == cancellationGate.ID && f.from.budget() != f.to.budget() && (to.reason == ReasonCommitment || to.reason == ReasonCurrency):
		return ChangedMeasure
	case f.from.rubric != f.to.rubric, governed && f.from.governor() != f.to.governor(), byRelease && f.from.yardstick != f.to.yardstick:
		return ChangedMeasure
	case !governed && (to.reason == ReasonAbsent || to.reason == ReasonNotInRelease || to.reason == ReasonMismatch):
		return f.vanished()
	}
	return Worse
}

// compareMarks returns the difference between two findings of one rule, which have different levels.
func (c *comparison) compareMarks(old, new mark) Difference {
	f := c.fall(old.level() > new.level())
	_, to := ends(f, old, new)
	return markDifference(f.forwards(f.cause(to)), old, new)
}

func markDifference(kind ChangeKind, old, new mark) Difference {
	subject := Finding{ID: new.id}.Rule().Title + " (" + new.id + ")"
	return Difference{Kind: kind, ID: new.id, Subject: subject, Old: old.String(), New: new.String(), Note: new.detail}
}

// compareChecks compares the findings that are about the seller as a whole.
func (c *comparison) compareChecks() {
	// Where a seller went dark or came back, that one change says it for every finding.
	saidByStatus := slices.ContainsFunc(c.changes, func(change Change) bool { return change.ID == ChangeCeiling })
	for _, handle := range c.new.checks {
		new := handle.Value()
		switch old := c.old.checks.find(new.id); {
		case old.id == "", old.outcome == NotApplicable, new.outcome == NotApplicable:
		case old.blind != new.blind && saidByStatus:
		case c.compareMislabels(old, new):
		case old.level() != new.level():
			c.add(c.compareMarks(old, new))
		case old.value != "" && new.value != "" && !exact(old.value).Equal(exact(new.value)):
			f := c.fall(exact(old.value).GreaterThan(exact(new.value)))
			d := markDifference(f.forwards(f.cause(new)), old, new)
			d.Old, d.New, d.Note = quantity(exact(old.value).String(), "day"), quantity(exact(new.value).String(), "day"), ""
			c.add(d)
		}
	}
}

// compareMislabels reports writes that came to be marked read-only, or ceased to be.
// It returns whether there were any at either time.
func (c *comparison) compareMislabels(old, new mark) bool {
	if old.tools+new.tools == "" || old.blind || new.blind {
		return false
	}
	names := func(m mark) []string { return strings.FieldsFunc(m.tools, func(r rune) bool { return r == '\n' }) }
	describe := func(m mark) string { return choose(m.tools == "", "none", list(names(m), 4)) }
	more, fewer := len(without(names(new), names(old))) > 0, len(without(names(old), names(new))) > 0
	if d, differs := shifted(more, fewer); differs {
		d.ID, d.Subject, d.Old, d.New = WarningWriteMarkedRead, "Writes marked read-only", describe(old), describe(new)
		d.Note = choose(more, "A host that trusts the mark would let them run unasked.", "")
		c.add(d)
	}
	return true
}

// shifted begins the difference of a term that got harsher, milder, or some of each.
func shifted(harsher, milder bool) (d Difference, differs bool) {
	return Difference{Kind: choose(harsher, Worse, Better), Unordered: harsher && milder}, harsher || milder
}

// compareDocumented reports the rung that counts the buyer's answers. It follows the
// wire where that moved the same way, and otherwise the answers themselves changed.
func (c *comparison) compareDocumented() {
	old, new := c.old.documented, c.new.documented
	if old == new {
		return
	}
	f, kind := c.fall(old > new), ChangedMeasure
	for _, cause := range []ChangeKind{LostSight, Worse} {
		if min(old, new) > 0 && slices.ContainsFunc(c.changes, func(change Change) bool { return change.Kind == f.forwards(cause) && !change.Unordered }) {
			kind = cause
		}
	}
	describe := func(r Rung) string { return choose(r == 0, "no answers", describeRung(r)) }
	c.add(Difference{Kind: f.forwards(kind), ID: "documented", Subject: "Rung with written answers (--answers)", Old: describe(old), New: describe(new)})
}
