package report

import (
	"io"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// WriteRules explains one rule or, given nil, lists and explains them all.
func (f Format) WriteRules(w io.Writer, rule *rungs.Rule, options Options) error {
	options = f.adapt(options)
	if rule != nil {
		p := &page.Page{Title: ruleTitle(rule), Answer: explainRule(rule, options)}
		return f.writePage(w, p, options)
	}
	p := &page.Page{Title: "Rules", Sections: []page.Section{listRules()}}
	for _, rule := range rungs.Rules() {
		p.Sections = append(p.Sections, page.Section{Title: ruleTitle(rule), Pairs: explainRule(rule, options)})
	}
	return f.writePage(w, p, options)
}

func ruleTitle(rule *rungs.Rule) string { return rule.Title + " (" + rule.ID + ")" }

func listRules() page.Section {
	grid := &page.Grid{Head: []string{"Id", "Kind", "Rung", "What it is"}, Flexible: []int{3}}
	for _, rule := range rungs.Rules() {
		grid.Add(page.Cells(rule.ID, string(rule.Kind), ruleRungs(rule), rule.Title)...)
	}
	return page.Section{Grid: grid}
}

func ruleRungs(rule *rungs.Rule) string {
	labels := make([]string, len(rule.Rungs))
	for i, rung := range rule.Rungs {
		labels[i] = rungLabel(rung)
	}
	return strings.Join(labels, ", ")
}

func explainRule(rule *rungs.Rule, options Options) []page.Pair {
	return page.Stated(
		page.Pair{Label: "Kind", Text: options.word(ruleKind(rule))},
		page.Pair{Label: "Met when", Text: rule.MetWhen},
		page.Pair{Label: "Why", Text: rule.Why},
		page.Pair{Label: "Ask for", Text: options.word(rule.Ask)},
		page.Pair{Label: "Example", Text: strings.Join(strings.Fields(rule.Example), " "), Literal: true},
		page.Pair{Label: "Source", Text: options.say("%s. Applies from AdCP %s.", rule.Citation, rule.Since)},
	)
}

func ruleKind(rule *rungs.Rule) wording.Message {
	switch {
	case rule.Kind == rungs.Hygiene:
		return wording.Say("A hygiene check, made only with %s. It is reported, and never changes the rung.",
			wording.Hygiene)
	case rule.Kind == rungs.Safeguard:
		return wording.Say("A safeguard. It is reported, and never changes the rung.")
	case rule.PerProduct():
		return wording.Say("A gate of rung %s, judged for each product.", ruleRungs(rule))
	}
	return wording.Say("A gate of rung %s, judged once.", ruleRungs(rule))
}
