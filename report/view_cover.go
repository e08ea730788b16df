package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

const documentKind = "Seller autonomy scorecard"

func (v view) document() *page.Page {
	p := &page.Page{
		Kind: documentKind, Title: v.Title(), Badge: &page.Badge{Caption: "Not scored"}, Headline: v.Verdict, Answer: v.asides(),
		Sections: v.documentSections(), Contents: true, Footer: "Evidence SHA-256 " + v.EvidenceSHA256, Date: v.ObservedAt,
	}
	if v.danger() != "" {
		p.Alerts = []page.Item{{Label: "Danger", Tone: page.Bad, Text: v.danger()}}
	}
	if v.Ceiling != 0 {
		p.Badge = &page.Badge{Label: "Rung", Figure: rungLabel(v.Ceiling), Caption: v.Ceiling.Name()}
	}
	if v.sawAnything() {
		p.Cover = []page.Section{{Title: "What your agent may do", Stairs: v.stairs(), Pairs: v.dials().Pairs}}
	}
	if len(v.Groups) > 0 {
		p.Cover = append(p.Cover, page.Section{Title: "Terms, as published", Pairs: []page.Pair{
			{Label: "Products", Text: v.productNames()},
			{Label: "Changes", Text: v.lowestChanges()},
			{Label: "Cancelling", Text: capital(cond(len(v.Groups) > 1 && v.anyPolicy(), "at worst, ", "")+v.WorstTerm()) + "."},
		}})
	}
	p.Cover = append(p.Cover, page.Section{Title: "What was examined", Pairs: v.facts()})
	return p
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

func (v view) asides() []page.Pair {
	var next, documented string
	if v.Problem != nil {
		next = v.Problem.Next
	}
	if v.Documents != nil {
		documented = v.Documents.Verdict
	}
	return page.Stated(
		page.Pair{Label: "Try next", Text: next},
		page.Pair{Label: "Documented", Text: documented},
		page.Pair{Label: "Best", Text: cond(v.Best > v.Ceiling, fmt.Sprintf("Rung %d, on %d of %s.", v.Best, v.BestCount, rungs.Count(len(v.Products), "product")), "")},
		page.Pair{Label: "Possible", Text: cond(v.Possible > v.Ceiling, fmt.Sprintf("Rung %d, if all that could not be seen turns out well.", v.Possible), "")},
	)
}

func (v view) facts() []page.Pair {
	endpoint := cmp.Or(v.Endpoint, v.Target)
	return page.Stated(
		page.Pair{Label: "Endpoint", Text: endpoint, Literal: true},
		page.Pair{Label: "Asked at", Text: cond(v.Target != endpoint, v.Target, ""), Literal: true},
		page.Pair{Label: "Governance", Text: v.Governance, Literal: true},
		page.Pair{Label: "Observed", Text: v.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC") + v.over() + cond(v.sawAnything() && v.Release.Yardstick != "", ", against AdCP "+v.Release.Yardstick, "")},
		page.Pair{Label: "Seen as", Text: v.SeenAs.Summary},
		page.Pair{Label: "Scope", Text: cond(len(v.Products) == 0, "No products were seen.", v.ScopeNote)},
		page.Pair{Label: "Named", Text: strings.Join(v.Options.Products, ", ")},
		page.Pair{Label: "Not returned", Text: strings.Join(v.MissingProducts, ", ")},
		page.Pair{Label: "Brief", Text: v.Options.Brief},
		page.Pair{Label: "Recorded by", Text: v.Recorder},
		page.Pair{Label: "Made by", Text: v.MadeBy()},
		page.Pair{Label: "Evidence SHA-256", Text: v.EvidenceSHA256, Literal: true},
	)
}

func (v view) stairs() (stairs []page.Stair) {
	for _, step := range v.Ladder {
		s := page.Stair{Name: fmt.Sprintf("%d %s", step.Rung, step.Name), Text: step.May, Note: "Undo: " + step.Undo, State: page.Unmet, Status: "Not met"}
		switch {
		case step.Outcome == rungs.Met:
			s.State, s.Status = page.Verified, "Verified"
		case v.isDocumented(step):
			s.State, s.Status = page.Documented, "In writing only"
		case step.Outcome == rungs.Unknown:
			s.State, s.Status = page.Unseen, "Unknown"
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
