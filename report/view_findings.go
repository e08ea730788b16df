package report

import (
	"fmt"
	"strconv"
	"strings"

	"rungcheck/probe/observe"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

func tone(outcome rungs.Outcome) page.Tone {
	switch outcome {
	case rungs.Met:
		return page.Good
	case rungs.Unknown:
		return page.Unsure
	case rungs.Unmet:
		return page.Bad
	}
	return ""
}

func cond[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func outcomeLabel(outcome rungs.Outcome) string {
	return strings.ReplaceAll(strings.Replace(string(outcome), "unmet", "not met", 1), "_", " ")
}

func describeRef(ref *rungs.Ref) string {
	return strings.TrimSpace(fmt.Sprintf("exchange %d %s", ref.Exchange, ref.Pointer))
}

func (v view) findingItem(f rungs.Finding) page.Item {
	entry := page.Item{Label: outcomeLabel(f.Outcome), Tone: tone(f.Outcome), Text: f.ID + ": " + strings.TrimSpace(f.Detail+" "+f.Note)}
	if v.verbose {
		if entry.Proof = v.proof(f.Evidence); f.Ask != "" {
			entry.Details = []page.Pair{{Label: "Ask", Text: f.Ask}}
		}
	}
	if v.formal {
		entry.Title, entry.Text = f.Rule().Title+" ("+f.ID+")", strings.TrimSpace(f.Detail+" "+f.Note)
		if metWhen := f.Rule().MetWhen; metWhen != "" && v.Protocol != observe.AAMP { // it is worded for AdCP
			entry.Details = append(entry.Details, page.Pair{Label: "Met when", Text: metWhen})
		}
	}
	return entry
}

func (v view) findings(kind rungs.Kind) page.Section {
	titles := map[rungs.Kind]string{rungs.Gate: "Gates", rungs.Safeguard: "Safeguards, which never change the rung", rungs.Hygiene: "Hygiene, which never changes the rung"}
	s := page.Section{ID: string(kind), Title: titles[kind]}
	for _, f := range v.Checks {
		if f.Rule().Kind == kind {
			s.Items = append(s.Items, v.findingItem(f))
		}
	}
	return s
}

func (v view) documents() page.Section {
	d := v.Documents
	if d == nil {
		return page.Section{}
	}
	s := page.Section{ID: "documents", Title: "From your answers, not from the seller's agent"}
	if plan := d.Plan.String(); plan != "" {
		s.Lead = "Your plan: " + plan + "."
	}
	for _, f := range d.Gained(v.Scorecard) {
		s.Items = append(s.Items, v.findingItem(f))
	}
	for _, entry := range warningItems(d.Warnings) {
		entry.Label, entry.Tone = "warning", page.Unsure
		s.Items = append(s.Items, entry)
	}
	if s.IsEmpty() {
		s.Lead = "The answers settle no gate yet."
	}
	return s
}

func (v view) negotiation() page.Section {
	n := v.Negotiation
	if n == nil {
		return page.Section{}
	}
	s := page.Section{ID: "negotiation", Title: "Negotiation", Lead: n.Summary}
	if v.Protocol != observe.AAMP && (!v.verbose || v.formal) {
		return s
	}
	for _, fact := range n.Facts {
		s.Pairs = append(s.Pairs, page.Pair{Label: fact.Label, Text: fact.Value + ": " + fact.Detail})
	}
	if len(n.Tiers) > 0 {
		s.Grid, s.Notes = &page.Grid{Head: []string{"Reference tier", "Rounds", "Per round", "In total", "Share of gap"}}, []string{n.TiersNote}
	}
	for _, tier := range n.Tiers {
		percent := func(n int) string { return strconv.Itoa(n) + "%" }
		s.Grid.Add(page.Cells(tier.Name, strconv.Itoa(tier.Rounds), percent(tier.PerRound), percent(tier.Total), percent(tier.GapShare))...)
	}
	return s
}

const briefDrifts = 10

func (v view) drift() page.Section {
	check := v.Schemas
	if check == nil {
		return page.Section{}
	}
	s := page.Section{ID: "drift", Title: "Drift from the official schemas", Lead: "No reply could be validated against " + check.Bundle + "."}
	if len(check.Checked) > 0 {
		s.Lead = fmt.Sprintf("%s against %s: %s.", strings.Join(check.Checked, " and "), check.Bundle, rungs.Count(len(check.Drifts)+check.Omitted, "drift"))
	}
	for i, drift := range check.Drifts {
		if i == briefDrifts && !v.verbose {
			s.Notes = []string{"The rest are shown with --verbose."}
			break
		}
		entry := page.Item{Text: drift.Tool + ": " + drift.Problem + cond(drift.Count > 1, fmt.Sprintf(" (%d times).", drift.Count), ".")}
		if v.verbose {
			entry.Proof = v.proof(&rungs.Ref{Exchange: drift.Exchange, Pointer: drift.Pointer})
		}
		s.Items = append(s.Items, entry)
	}
	return s
}

func (v view) calls() page.Section {
	g := &page.Grid{Head: []string{"Exchange", "Call", "HTTP", "Bytes", "Fault"}, Flexible: []int{1}}
	for _, c := range v.Calls {
		name := c.Call
		if c.Role != "" {
			name += " (" + string(c.Role) + ")"
		}
		g.Add(page.Cells(strconv.Itoa(c.Exchange), name, strconv.Itoa(c.Status), strconv.Itoa(c.Bytes), c.Fault)...)
	}
	return page.Section{ID: "calls", Title: "Calls made", Grid: g}
}
