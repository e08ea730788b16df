package main

import (
	"fmt"
	"strconv"
)

// target is a figure that rungcheck aims for.
type target struct {
	limit   float64
	unit    string
	isFloor bool // more is better
}

func atMost(limit float64, unit string) target { return target{limit: limit, unit: unit} }

func atLeast(limit float64, unit string) target {
	return target{limit: limit, unit: unit, isFloor: true}
}

// The units of the targets.
const (
	times      = "×"
	mebibytes  = " MiB"
	plainCount = ""
)

func (t target) String() string {
	limit := strconv.FormatFloat(t.limit, 'f', -1, 64) + t.unit
	if t.isFloor {
		return "at least " + limit
	}
	return "at most " + limit
}

func (t target) metBy(figure float64) bool {
	if t.isFloor {
		return figure >= t.limit
	}
	return figure <= t.limit
}

// hold sets a figure beside its target, for the table at the end.
func (b *bench) hold(what string, figure float64, t target) {
	verdict := "missed"
	if t.metBy(figure) {
		verdict = "met"
	}
	shown := fmt.Sprintf("%.2f", figure)
	if t.unit != times {
		shown = fmt.Sprintf("%.0f", figure)
	}
	b.targets = append(b.targets, fmt.Sprintf("%s\t%s%s\t%s\t%s", what, shown, t.unit, t, verdict))
}

// holdMemory does nothing where the system does not say how much was used.
func (b *bench) holdMemory(what string, f figures, mostMiB float64) {
	if f.peak > 0 {
		b.hold(what, f.mebibytes(), atMost(mostMiB, mebibytes))
	}
}

func (b *bench) printTargets() {
	if len(b.targets) > 0 {
		table("Targets", append([]string{"\tMeasured\tTarget"}, b.targets...))
	}
}
