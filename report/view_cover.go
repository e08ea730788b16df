package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/rungs"
)

const documentKind = "Seller autonomy scorecard"

// cover is the first page of a document. It makes sense without the rest.
type cover struct {
	Title    string
	Rung     string // the ceiling, or empty
	RungName string
	Verdict  string
	Danger   string // the loudest warning
	Asides   []pair // what qualifies the verdict
	Stairs   []stair
	Dials    []pair
	Terms    []pair
	Facts    []pair
}

// stair is a rung in the picture of the ladder.
type stair struct {
	rungs.Step
	State  stairState
	Status string // the state in words, so that colour is never the only sign
	Flag   string // on the highest verified rung, and the highest documented one
}

type stairState string

const (
	stairVerified   stairState = "verified"
	stairDocumented stairState = "documented"
	stairUnknown    stairState = "unknown"
	stairUnmet      stairState = "unmet"
)

func (v view) cover() *cover {
	c := &cover{Title: v.Title(), RungName: "Not scored", Verdict: v.Verdict, Danger: v.danger(), Asides: v.asides(), Facts: v.facts()}
	if v.Ceiling != 0 {
		c.Rung, c.RungName = rungLabel(v.Ceiling), v.Ceiling.Name()
	}
	if v.sawAnything() {
		c.Stairs = v.stairs()
	}
	if len(v.Groups) > 0 {
		c.Dials = v.dials().Pairs
		c.Terms = []pair{
			{Label: "Products", Text: v.productNames()},
			{Label: "Changes", Text: v.lowestChanges()},
			{Label: "Cancelling", Text: capital(cond(len(v.Groups) > 1 && v.anyPolicy(), "at worst, ", "")+v.WorstTerm()) + "."},
		}
	}
	return c
}

func (v view) danger() string {
	if len(v.Warnings) > 0 && v.Warnings[0].ID == rungs.WarningWriteMarkedRead {
		return v.Warnings[0].Text
	}
	return ""
}

func (v view) anyPolicy() bool {
	return slices.ContainsFunc(v.Groups, func(g *rungs.Group) bool { return g.Policy != nil })
}

// productNames names the first few products.
func (v view) productNames() string {
	const shown = 6
	var ids []string
	for _, p := range v.Products[:min(len(v.Products), shown)] {
		ids = append(ids, p.ID)
	}
	more := len(v.Products) - shown
	return strings.Join(ids, ", ") + cond(more > 0, fmt.Sprintf(" and %d more, under \"Every product\"", more), "") + "."
}

// lowestChanges gives the changes that are allowed on the products that set the ceiling.
func (v view) lowestChanges() string {
	changes, alike := describeChanges(v.Groups[0].Standing, false), 0
	for _, group := range v.Groups {
		alike += cond(describeChanges(group.Standing, false) == changes, group.Count, 0)
	}
	return capital(changes) + cond(alike < len(v.Products), fmt.Sprintf(" (%d of %d products; the rest are no lower)", alike, len(v.Products)), "") + "."
}

// capital starts one of our own phrases as a sentence.
func capital(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }

// labelled drops the pairs that have no text.
func labelled(all ...pair) (pairs []pair) {
	for _, p := range all {
		if p.Text != "" {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

func (v view) asides() []pair {
	var next, documented string
	if v.Problem != nil {
		next = v.Problem.Next
	}
	if v.Documents != nil {
		documented = v.Documents.Verdict
	}
	return labelled(
		pair{Label: "Try next", Text: next},
		pair{Label: "Documented", Text: documented},
		pair{Label: "Best", Text: cond(v.Best > v.Ceiling, fmt.Sprintf("Rung %d, on %d of %s.", v.Best, v.BestCount, rungs.Count(len(v.Products), "product")), "")},
		pair{Label: "Possible", Text: cond(v.Possible > v.Ceiling, fmt.Sprintf("Rung %d, if all that could not be seen turns out well.", v.Possible), "")},
	)
}

func (v view) facts() []pair {
	endpoint := cmp.Or(v.Endpoint, v.Target)
	return labelled(
		pair{"Endpoint", endpoint, true},
		pair{"Asked at", cond(v.Target != endpoint, v.Target, ""), true},
		pair{"Governance", v.Governance, true},
		pair{Label: "Observed", Text: v.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC") + v.over() + cond(v.sawAnything() && v.Release.Yardstick != "", ", against AdCP "+v.Release.Yardstick, "")},
		pair{Label: "Seen as", Text: v.SeenAs.Summary},
		pair{Label: "Scope", Text: cond(len(v.Products) == 0, "No products were seen.", v.ScopeNote)},
		pair{Label: "Named", Text: strings.Join(v.Options.Products, ", ")},
		pair{Label: "Not returned", Text: strings.Join(v.MissingProducts, ", ")},
		pair{Label: "Brief", Text: v.Options.Brief},
		pair{Label: "Recorded by", Text: v.Recorder},
		pair{Label: "Made by", Text: v.MadeBy()},
		pair{"Evidence SHA-256", v.EvidenceSHA256, true},
	)
}

func (v view) stairs() (stairs []stair) {
	for _, step := range v.Ladder {
		s := stair{Step: step, State: stairUnmet, Status: "Not met"}
		switch {
		case step.Outcome == rungs.Met:
			s.State, s.Status = stairVerified, "Verified"
		case v.isDocumented(step):
			s.State, s.Status = stairDocumented, "In writing only"
		case step.Outcome == rungs.Unknown:
			s.State, s.Status = stairUnknown, "Unknown"
		}
		switch step.Rung {
		case v.Ceiling:
			s.Flag = "Ceiling"
		case v.Documented:
			s.Flag = "Documented"
		}
		stairs = append(stairs, s)
	}
	return stairs
}

func statusLabel(status rungs.Status) string { return strings.ReplaceAll(string(status), "_", " ") }
