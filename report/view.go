package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rungcheck/probe/observe"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// view is the one view model: a scorecard with its text made safe, cut into the
// sections that every format for people draws from.
type view struct {
	*rungs.Scorecard
	options Options
	verbose bool
	formal  bool // for a document: each set of terms has a label, and each finding its rule
}

func newView(card *rungs.Scorecard, format Format, options Options) view {
	return view{Scorecard: card, options: options, verbose: options.Verbose || format.isTypeset(), formal: format.isTypeset()}
}

// Title names the seller.
func (v view) Title() string { return cmp.Or(v.Name, v.Target) }

func (v view) page() *page.Page {
	if v.formal {
		return v.document()
	}
	return &page.Page{Title: v.Title(), Headline: v.Verdict, Sections: v.sections()}
}

// sections returns the report from the top down. The verdict comes before them.
func (v view) sections() []page.Section {
	all := []page.Section{v.summary()}
	if v.sawAnything() {
		all = append(all, v.ladder(), v.dials(), v.fields(), v.products(), v.undo(), v.documents(), v.negotiation(), v.findings(rungs.Hygiene), v.drift())
	}
	all = append(all, v.warnings())
	if v.sawAnything() {
		all = append(all, v.asks())
	}
	all = append(all, v.questions())
	if !v.sawAnything() {
		all = slices.Insert(all, 1, v.findings(rungs.Hygiene))
	}
	if v.verbose {
		all = append(all, v.findings(rungs.Gate), v.findings(rungs.Safeguard), v.productList(), v.calls())
	}
	return slices.DeleteFunc(all, page.Section.IsEmpty)
}

// sawAnything reports whether enough was seen for the ladder to say something.
func (v view) sawAnything() bool { return v.Possible != 0 }

func (v view) summary() page.Section {
	s := page.Section{ID: "summary"}
	add := func(when bool, label, text string) {
		if when {
			s.Pairs = append(s.Pairs, page.Pair{Label: label, Text: text})
		}
	}
	if v.Problem != nil {
		add(true, "Try next", v.Problem.Next)
		add(true, "Status", string(v.Status))
	}
	if v.Documents != nil {
		add(true, "Documented", v.Documents.Verdict)
	}
	add(v.Best > v.Ceiling, "Best", fmt.Sprintf("Rung %d, on %s; name products with --product.", v.Best, rungs.Count(v.BestCount, "product")))
	add(v.Possible > v.Ceiling, "Possible", fmt.Sprintf("Rung %d, if all that could not be seen turns out well.", v.Possible))
	add(v.Status == rungs.Scored, "Scope", v.ScopeNote)
	add(v.verbose && v.Options.Brief != "", "Brief", v.Options.Brief)
	s.Pairs = append(s.Pairs, page.Pair{Label: "Endpoint", Text: cmp.Or(v.Endpoint, v.Target), Literal: true})
	add(true, "Seen", v.When()+", as "+v.SeenAs.Summary+v.over())
	if v.verbose {
		add(true, "Made by", v.MadeBy())
		s.Pairs = append(s.Pairs, page.Pair{Label: "Evidence", Text: v.EvidenceSHA256, Literal: true})
	}
	return s
}

// When gives the time of the probe.
func (v view) When() string { return Minute(v.ObservedAt) }

// Minute writes a time for people, to the minute.
func Minute(moment time.Time) string { return moment.UTC().Format("2006-01-02 15:04 UTC") }

// MadeBy names the versions of the tool and the rubric.
func (v view) MadeBy() string {
	return fmt.Sprintf("rungcheck %s, rubric %d", v.ToolVersion, v.RubricVersion)
}

func (v view) over() string {
	if v.Protocol == "" {
		return ""
	}
	return ", over " + strings.ToUpper(string(v.Protocol))
}

// stepStatus words a row of the ladder.
func (v view) stepStatus(step rungs.Step) page.Cell {
	status := map[rungs.Outcome]string{rungs.Met: "verified", rungs.Unknown: "unknown", rungs.Unmet: "not met"}[step.Outcome]
	if v.isDocumented(step) {
		return page.Cell{Text: "documented", Tone: page.Unsure}
	}
	return page.Cell{Text: status, Tone: tone(step.Outcome)}
}

// isDocumented reports whether the answers, and not the wire, open a rung.
func (v view) isDocumented(step rungs.Step) bool {
	stillShut := func(id string) bool { return !rungs.FindingIn(v.Documents.Checks, id).Outcome.Passes() }
	return step.Outcome != rungs.Met && step.Rung <= v.Documented && v.Documents != nil && !slices.ContainsFunc(step.Needs, stillShut)
}

func (v view) ladder() page.Section {
	g := &page.Grid{Head: []string{"Rung", "The agent may", "Status", "Evidence"}, Flexible: []int{1, 3}}
	for _, step := range v.Ladder {
		g.Add(page.Cell{Text: fmt.Sprintf("%d %s", step.Rung, step.Name)}, page.Cell{Text: step.May}, v.stepStatus(step), page.Cell{Text: strings.TrimSpace(step.Evidence + " " + step.Note)})
	}
	return page.Section{ID: "ladder", Title: "The ceiling", Grid: g}
}

func (v view) dials() page.Section {
	return page.Section{ID: "dials", Title: "The two dials", Pairs: []page.Pair{
		{Label: "It may write", Text: v.Dials.WriteText}, {Label: "A person looks", Text: v.Dials.ReviewText},
	}}
}

func (v view) fields() page.Section {
	g := &page.Grid{Head: []string{"Field", "What it is for", "In " + cmp.Or(v.Release.Yardstick, "AAMP"), "This seller"}, Flexible: []int{1}}
	for _, field := range v.Fields {
		g.Add(page.Cell{Text: field.Name}, page.Cell{Text: field.Meaning}, page.Cell{Text: yesNo(field.InRelease)}, page.Cell{Text: field.Seen, Tone: tone(field.Outcome)})
	}
	title := "The six fields"
	if v.Protocol != observe.AAMP {
		title += ", against AdCP " + v.Release.Yardstick
	}
	return page.Section{ID: "fields", Title: title, Grid: g}
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

const briefWarnings = 6

func (v view) warnings() page.Section {
	s := page.Section{ID: "warnings", Title: "Warnings", Items: warningItems(v.Warnings)}
	if extra := len(s.Items) - briefWarnings; extra > 1 && !v.verbose {
		s.Items, s.Notes = s.Items[:briefWarnings], []string{fmt.Sprintf("%d more with --verbose.", extra)}
	}
	return s
}

func warningItems(warnings []rungs.Warning) (items []page.Item) {
	for _, warning := range warnings {
		entry := page.Item{Text: warning.Text}
		if warning.ID == rungs.WarningWriteMarkedRead {
			entry.Label, entry.Tone = "DANGER", page.Bad
		}
		items = append(items, entry)
	}
	return items
}

func (v view) asks() page.Section {
	s := page.Section{ID: "asks", Title: "What to ask for"}
	for _, step := range v.Ladder {
		if len(step.Asks) > 0 {
			s.Pairs = append(s.Pairs, page.Pair{Label: fmt.Sprintf("For rung %d", step.Rung), Bullets: slices.Clone(step.Asks)})
		}
	}
	return s
}

func (v view) questions() page.Section {
	s := page.Section{ID: "questions", Title: "Eight questions for the call"}
	for _, q := range v.Questions {
		entry := page.Item{Number: q.Number, Label: questionLabel(q), Text: q.Text, Tone: page.Good}
		if q.Status == rungs.Open {
			entry.Tone = page.Unsure
		}
		if v.sawAnything() || v.verbose {
			entry.Details = append(entry.Details, page.Pair{Label: "Seen", Text: q.Seen})
		}
		if q.Answer != nil {
			from := strings.Trim(q.Answer.Source+", "+q.Answer.Date, ", ")
			entry.Details = append(entry.Details, page.Pair{Label: "Said", Text: q.Answer.Text + " (" + cmp.Or(from, "no source") + ")"})
		}
		if q.Status == rungs.Open || v.verbose {
			entry.Details = append(entry.Details, page.Pair{Label: "Good", Text: q.Good})
		}
		s.Items = append(s.Items, entry)
	}
	return s
}

func questionLabel(q rungs.Question) string {
	label := string(q.Status)
	if q.Deciding {
		label += ", DECIDING"
	}
	switch len(q.Rungs) {
	case 1:
		return fmt.Sprintf("%s, rung %d", label, q.Rungs[0])
	case 2:
		return fmt.Sprintf("%s, rungs %d and %d", label, q.Rungs[0], q.Rungs[1])
	}
	return label + ", all rungs"
}
