package rungs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shopspring/decimal"
)

// counted returns the entries that earn something, by name.
func counted(entries []Action) map[string]Action {
	actions := map[string]Action{}
	for _, a := range entries {
		if a.Ignored == "" && len(a.Modes) > 0 {
			actions[a.Name] = a
		}
	}
	return actions
}

func (c *comparison) compareActionLists(old, new *offerTerms) (differences []Difference) {
	if old.packed == new.packed {
		return nil
	}
	oldEntries, newEntries := old.unpack(), new.unpack()
	if went, came := new.actions == 0, old.actions == 0; went != came {
		return []Difference{c.compareField(allowedActionsGate.ID, old, new, went, actionNames(slices.Concat(oldEntries, newEntries)))}
	}
	oldActions, newActions, done := counted(oldEntries), counted(newEntries), map[string]bool{}
	for _, a := range slices.Concat(oldEntries, newEntries) {
		was, wasAllowed := oldActions[a.Name]
		now, isAllowed := newActions[a.Name]
		switch {
		case done[a.Name]:
		case wasAllowed && isAllowed:
			differences = append(differences, c.compareActions(was, now)...)
		case wasAllowed || isAllowed:
			f := c.fall(wasAllowed)
			action, _ := ends(f, was, now)
			with, lacking := ends(f, old, new)
			_, others := ends(f, oldEntries, newEntries)
			differences = append(differences, actionGone(f, action, with, lacking, others))
		}
		done[a.Name] = true
	}
	return differences
}

// actionGone is the difference of an action that is allowed at the start of a fall and
// not at its end, where the entries are others.
func actionGone(f fall, action Action, from, to *offerTerms, others []Action) Difference {
	d := Difference{Kind: f.forwards(f.vanished()), ID: "action", Subject: "Action " + action.Name}
	allowed, gone := action.describeModes(), "not listed"
	if i := slices.IndexFunc(others, func(other Action) bool { return other.Name == action.Name }); i >= 0 {
		d.Kind, gone = f.forwards(Worse), "listed to no effect ("+others[i].Ignored+")"
	}
	// An action that closes the gate on limits costs a rung, so the side without it is the better.
	if gate := from.checks.find(tolerancesGate.ID); action.needsLimits() && f.kindOf(d) == Worse && !gate.outcome.Passes() && to.checks.find(gate.id).outcome.Passes() {
		back := f.opposite()
		d.Kind, allowed = back.forwards(back.cause(gate)), allowed+", with no limits in numbers"
	}
	d.Old, d.New = oldAndNew(f, allowed, gone)
	return d
}

func (a Action) describeModes() string {
	return strings.TrimSuffix(strings.TrimPrefix(Action{Modes: a.Modes}.String(), " ("), ")")
}

// modeRange returns the freest and the strictest mode in which the seller may take the action.
func (a Action) modeRange() (freest, strictest int) {
	freest = len(Modes)
	for _, mode := range a.Modes {
		freest, strictest = min(freest, slices.Index(Modes, mode)), max(strictest, slices.Index(Modes, mode))
	}
	return freest, strictest
}

// statuses returns those in which the action is allowed. With none listed, AdCP
// allows it in all that are not final.
func (a Action) statuses() []string {
	if len(a.Statuses) == 0 {
		return []string{"pending_creatives", "pending_start", "active", "paused"}
	}
	return a.Statuses
}

func (c *comparison) compareActions(was, now Action) (differences []Difference) {
	add := func(d Difference, differs bool, id, subject, old, new string) {
		if differs {
			d.ID, d.Subject, d.Old, d.New = id, subject, old, new
			differences = append(differences, d)
		}
	}
	oldFreest, oldStrictest := was.modeRange()
	newFreest, newStrictest := now.modeRange()
	d, differs := shifted(newFreest > oldFreest || newStrictest > oldStrictest, newFreest < oldFreest || newStrictest < oldStrictest)
	add(d, differs, "mode", "Mode of "+now.Name, was.describeModes(), now.describeModes())

	d, differs = shifted(len(without(was.statuses(), now.statuses())) > 0, len(without(now.statuses(), was.statuses())) > 0)
	add(d, differs, "allowed_statuses", "Statuses that allow "+now.Name, list(was.statuses(), 7), list(now.statuses(), 7))

	promise := func(id, subject, old, new string) {
		f := c.fall(new == "")
		switch _, silent := ends(f, was, now); {
		case old == new:
			return
		case old != "" && new != "":
			d, differs = shifted(comparePeriods(old, new))
		default: // what is done at once needs no promise
			d, differs = Difference{Kind: f.forwards(f.vanished())}, !silent.Instant()
		}
		add(d, differs, id, subject+now.Name, cmp.Or(describePeriod(old), "not promised"), cmp.Or(describePeriod(new), "not promised"))
	}
	promise("response_max", "Time to answer ", was.ResponseMax, now.ResponseMax)
	promise("completion_max", "Time to complete ", was.CompletionMax, now.CompletionMax)
	return append(differences, c.compareLimits(was, now)...)
}

// comparePeriods orders two ISO 8601 durations. One that cannot be read has no order.
func comparePeriods(old, new string) (longer, shorter bool) {
	was, oldOK := periodSeconds(old)
	now, newOK := periodSeconds(new)
	if !oldOK || !newOK {
		return true, true
	}
	return signs(now.Cmp(was))
}

var periodParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$`)
})

// periodSeconds takes a month as 30 days and a year as 365.
func periodSeconds(period string) (total decimal.Decimal, ok bool) {
	parts := periodParts().FindStringSubmatch(period)
	if parts == nil {
		return total, false
	}
	for i, seconds := range []int64{365 * secondsPerDay, 30 * secondsPerDay, secondsPerDay, 3600, 60, 1} {
		number, ok := Number(cmp.Or(parts[i+1], "0"))
		if !ok {
			return total, false
		}
		total = total.Add(number.Mul(decimal.NewFromInt(seconds)))
	}
	return total, true
}

func (c *comparison) compareLimits(was, now Action) (differences []Difference) {
	describe := func(limits ...Limit) string {
		texts := make([]string, len(limits))
		for i, limit := range limits {
			texts[i] = limit.String()
		}
		return strings.Join(texts, ", ")
	}
	limit := Difference{ID: "tolerance", Subject: "Limits of " + now.Name}
	// A conditional action without numbers is not unlimited: its limits are withheld.
	f := c.fall(len(now.Limits) == 0)
	if from, to := ends(f, was, now); len(from.Limits) > 0 && len(to.Limits) == 0 && !to.Instant() {
		kind, state := f.vanished(), "not stated"
		if f.to.olderServed {
			kind, state = LostSight, "not seen, as an older release was served"
		}
		limit.Kind = f.forwards(kind)
		limit.Old, limit.New = oldAndNew(f, describe(from.Limits...), state)
		return []Difference{limit}
	}
	bounds := map[string]*[2]Limit{}
	var names []string
	for side, limits := range [2][]Limit{was.Limits, now.Limits} {
		for _, bound := range limits {
			if bounds[bound.Name] == nil {
				bounds[bound.Name], names = &[2]Limit{}, append(names, bound.Name)
			}
			bounds[bound.Name][side] = bound
		}
	}
	for _, name := range names {
		old, new := bounds[name][0], bounds[name][1]
		if d, differs := shifted(compareBounds(old, new)); differs {
			none := "no " + strings.ReplaceAll(name, "_", " ")
			d.ID, d.Subject, d.Old, d.New = limit.ID, limit.Subject, choose(old.Name == "", none, describe(old)), choose(new.Name == "", none, describe(new))
			differences = append(differences, d)
		}
	}
	return differences
}

// compareBounds says whether a bound leaves less room than it did, or more. Bounds in
// different currencies have no order.
func compareBounds(old, new Limit) (tighter, looser bool) {
	switch {
	case old == new:
		return false, false
	case old.Name == "" || new.Name == "":
		return old.Name == "", new.Name == ""
	}
	was, oldUnit := old.size()
	now, newUnit := new.size()
	switch {
	case oldUnit != newUnit || oldUnit == "":
		return true, true
	case hasPrefix(new.Name, "max", "latest"):
		return signs(was.Cmp(now))
	}
	return signs(now.Cmp(was))
}

// size returns a bound as a number and what that measures, which is empty if it cannot be read.
func (l Limit) size() (size decimal.Decimal, measure string) {
	if moment, err := time.Parse(time.RFC3339, strings.ToUpper(l.Value)); err == nil {
		return decimal.NewFromInt(moment.Unix()), "date"
	}
	number, ok := Number(l.Value)
	switch {
	case !ok:
		return number, ""
	case l.Name == "max_change" || l.Name == "minimum_notice":
		return (&Policy{NoticeInterval: l.Value, NoticeUnit: l.Unit}).NoticeSeconds(), "time"
	}
	return number, "number " + l.Unit
}
