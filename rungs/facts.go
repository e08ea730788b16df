package rungs

import (
	"cmp"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// facts is all that a rule may look at.
type facts struct {
	*observe.Observation
	releases
	buy     terms.Buy
	groups  []*productGroup
	answers *answers.Checked // nil without an answers file
}

func (f *facts) isAAMP() bool { return f.Protocol == observe.AAMP }

// overA2A reports whether the protocol itself hides the tools' arguments and marks.
func (f *facts) overA2A() bool { return f.Protocol == observe.A2A }

func (c *Scorecard) overA2A() bool { return c.Protocol == observe.A2A }

// absence is why something did not come, and what that counts as.
type absence struct {
	outcome   Outcome
	reason    Reason
	predicate wording.Message // follows the name of what did not come
	ask       wording.Message // a sentence, if what the rule asks for would not be fair
}

func (a absence) of(subject wording.Message, place evidence.Place) Finding {
	finding := found(a.outcome, a.reason, place, "%s %s", subject, a.predicate)
	finding.Ask = a.ask
	return finding
}

func (a absence) state() terms.State {
	if a.outcome == Unknown {
		return terms.NotSeen
	}
	return terms.Absent
}

func missing() absence {
	return absence{outcome: Unmet, reason: ReasonAbsent, predicate: say("is not published")}
}

func notSeen() absence {
	return absence{outcome: Unknown, reason: reasonNotSeen, predicate: say("could not be seen")}
}

func notSeenAs(reason Reason, format string, values ...any) absence {
	return absence{outcome: Unknown, reason: reason, predicate: say("could not be seen, as %s", say(format, values...))}
}

func notInAAMP() absence {
	predicate := say("has no place in AAMP, a limit of the protocol and not %s choice", sellers)
	return absence{outcome: Unmet, reason: ReasonNotInAAMP, predicate: predicate}
}

// absenceSince explains something that the seller does not show, which came with a release.
func (f *facts) absenceSince(since adcp.Line) absence {
	switch {
	case f.isAAMP():
		return notInAAMP()
	case f.yardstick < since:
		predicate := say("does not exist in AdCP %s; it came with %s", f.yardstick, since)
		return absence{outcome: Unmet, reason: ReasonNotInRelease, predicate: predicate}
	}
	return missing()
}

// sellerCheck is one rule being applied to the seller.
type sellerCheck struct {
	*facts
	rule    *Rule
	subject wording.Message // what its findings speak of
}

func (f *facts) check(rule *Rule) sellerCheck {
	return sellerCheck{facts: f, rule: rule, subject: rule.subject()}
}

// about returns the check with another subject for its findings.
func (c sellerCheck) about(format string, values ...any) sellerCheck {
	c.subject = say(format, values...)
	return c
}

// absent reports that the seller does not show the subject.
func (c sellerCheck) absent(place evidence.Place) Finding {
	return c.absenceSince(c.rule.Since).of(c.subject, place)
}

// unseen reports that the subject could not be read, because of a fault if there is one.
func (c sellerCheck) unseen(fault *evidence.Fault) Finding {
	fault = cmp.Or(fault, c.Fault)
	switch {
	case fault == nil:
		return notSeen().of(c.subject, evidence.Place{})
	case fault.Kind == evidence.FaultCredentials || fault.Kind == evidence.FaultAccount:
		return unknown(reasonCredentials, fault.Place, "%s could not be seen without the right credentials", c.subject)
	}
	return notSeen().of(c.subject, fault.Place)
}

// unlisted reports a tool that is not in the list, which proves nothing unless the whole list was read.
func (c sellerCheck) unlisted() Finding {
	if !c.Tools.Complete {
		return c.unseen(c.Tools.Fault)
	}
	return c.absent(c.Tools.Place)
}

// withoutTool judges a safeguard whose tool is not in the list.
func (c sellerCheck) withoutTool() Finding {
	if !c.Tools.Complete {
		return c.unseen(c.Tools.Fault)
	}
	return notNeeded(c.Tools.Place, "no tool is listed to which this applies")
}

// hidden reports what a tool's schema keeps from view.
func (c sellerCheck) hidden(tool *observe.Tool) Finding {
	why := notSeenAs(reasonHiddenSchema, "%s hides the arguments of %s", theSeller, tool.Name)
	if c.overA2A() {
		why = notSeenAs(reasonHiddenSchema, "A2A does not show arguments")
	} else if tool.Schema().Cut {
		why = notSeenAs(reasonHiddenSchema, "part of the schema of %s could not be followed", tool.Name)
	}
	return why.of(c.subject, tool.Schema().Place)
}
