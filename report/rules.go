package report

import (
	"io"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

func ruleRungs(rule *rungs.Rule) string {
	labels := make([]string, len(rule.Rungs))
	for i, rung := range rule.Rungs {
		labels[i] = rungLabel(rung)
	}
	return strings.Join(labels, ", ")
}

func ruleSection(rule *rungs.Rule) page.Section {
	kind := "A " + cond(rule.Kind == rungs.Hygiene, "hygiene check (--hygiene)", "safeguard") + ". It is reported, and never changes the rung."
	if rule.Kind == rungs.Gate {
		kind = "A gate of rung " + ruleRungs(rule) + ", judged " + cond(rule.PerProduct(), "for each product.", "once.")
	}
	return page.Section{Title: rule.Title + " (" + rule.ID + ")", Pairs: []page.Pair{
		{Label: "Kind", Text: kind}, {Label: "Met when", Text: rule.MetWhen}, {Label: "Why", Text: rule.Why}, {Label: "Ask for", Text: rule.Ask},
		{Label: "Source", Text: rule.Citation + ". Applies from AdCP " + rule.Since.String() + "."},
	}}
}

func ruleIndex() page.Section {
	g := &page.Grid{Head: []string{"Id", "Kind", "Rung", "What it is"}, Flexible: []int{3}}
	for _, rule := range rungs.Rules {
		g.Add(page.Cells(rule.ID, string(rule.Kind), ruleRungs(rule), rule.Title)...)
	}
	return page.Section{Grid: g}
}

// WriteRules explains one rule or, given nil, lists and explains them all.
func (f Format) WriteRules(w io.Writer, rule *rungs.Rule, options Options) error {
	if rule != nil {
		s := ruleSection(rule)
		return f.writePage(w, &page.Page{Title: s.Title, Sections: []page.Section{{Pairs: s.Pairs}}}, options)
	}
	p := &page.Page{Title: "Rules", Sections: []page.Section{ruleIndex()}}
	for _, rule := range rungs.Rules {
		p.Sections = append(p.Sections, ruleSection(rule))
	}
	return f.writePage(w, p, options)
}
