package report

import (
	"fmt"
	"strconv"
	"strings"

	"rungcheck/probe/observe"
	"rungcheck/rungs"
)

func outcomeLabel(outcome rungs.Outcome) string {
	return strings.ReplaceAll(strings.Replace(string(outcome), "unmet", "not met", 1), "_", " ")
}

func describeRef(ref *rungs.Ref) string {
	return strings.TrimSpace(fmt.Sprintf("exchange %d %s", ref.Exchange, ref.Pointer))
}

func (v view) findingItem(f rungs.Finding) item {
	entry := item{Marker: "-", Label: outcomeLabel(f.Outcome), Tone: f.Outcome, Text: f.ID + ": " + strings.TrimSpace(f.Detail+" "+f.Note)}
	if v.verbose {
		if entry.Evidence = f.Evidence; f.Ask != "" {
			entry.Details = []pair{{Label: "Ask", Text: f.Ask}}
		}
	}
	if v.formal {
		entry.Title, entry.Text = f.Rule().Title+" ("+f.ID+")", strings.TrimSpace(f.Detail+" "+f.Note)
		if metWhen := f.Rule().MetWhen; metWhen != "" && v.Protocol != observe.AAMP { // it is worded for AdCP
			entry.Details = append(entry.Details, pair{Label: "Met when", Text: metWhen})
		}
	}
	return entry
}

func (v view) findings(kind rungs.Kind) section {
	titles := map[rungs.Kind]string{rungs.Gate: "Gates", rungs.Safeguard: "Safeguards, which never change the rung", rungs.Hygiene: "Hygiene, which never changes the rung"}
	s := section{ID: string(kind), Title: titles[kind]}
	for _, f := range v.Checks {
		if f.Rule().Kind == kind {
			s.Items = append(s.Items, v.findingItem(f))
		}
	}
	return s
}

func (v view) documents() section {
	d := v.Documents
	if d == nil {
		return section{}
	}
	s := section{ID: "documents", Title: "From your answers, not from the seller's agent"}
	if plan := d.Plan.String(); plan != "" {
		s.Lead = "Your plan: " + plan + "."
	}
	for _, f := range d.Gained(v.Scorecard) {
		s.Items = append(s.Items, v.findingItem(f))
	}
	for _, entry := range warningItems(d.Warnings) {
		entry.Label, entry.Tone = "warning", rungs.Unknown
		s.Items = append(s.Items, entry)
	}
	if s.empty() {
		s.Lead = "The answers settle no gate yet."
	}
	return s
}

func (v view) negotiation() section {
	n := v.Negotiation
	if n == nil {
		return section{}
	}
	s := section{ID: "negotiation", Title: "Negotiation", Lead: n.Summary}
	if v.Protocol != observe.AAMP && (!v.verbose || v.formal) {
		return s
	}
	for _, fact := range n.Facts {
		s.Pairs = append(s.Pairs, pair{Label: fact.Label, Text: fact.Value + ": " + fact.Detail})
	}
	if len(n.Tiers) > 0 {
		s.Grid, s.Notes = &grid{Head: []string{"Reference tier", "Rounds", "Per round", "In total", "Share of gap"}}, []string{n.TiersNote}
	}
	for _, tier := range n.Tiers {
		percent := func(n int) string { return strconv.Itoa(n) + "%" }
		s.Grid.add(cells(tier.Name, strconv.Itoa(tier.Rounds), percent(tier.PerRound), percent(tier.Total), percent(tier.GapShare))...)
	}
	return s
}

const briefDrifts = 10

func (v view) drift() section {
	check := v.Schemas
	if check == nil {
		return section{}
	}
	s := section{ID: "drift", Title: "Drift from the official schemas", Lead: "No reply could be validated against " + check.Bundle + "."}
	if len(check.Checked) > 0 {
		s.Lead = fmt.Sprintf("%s against %s: %s.", strings.Join(check.Checked, " and "), check.Bundle, rungs.Count(len(check.Drifts)+check.Omitted, "drift"))
	}
	for i, drift := range check.Drifts {
		if i == briefDrifts && !v.verbose {
			s.Notes = []string{"The rest are shown with --verbose."}
			break
		}
		entry := item{Marker: "-", Text: drift.Tool + ": " + drift.Problem + cond(drift.Count > 1, fmt.Sprintf(" (%d times).", drift.Count), ".")}
		if v.verbose {
			entry.Evidence = &rungs.Ref{Exchange: drift.Exchange, Pointer: drift.Pointer}
		}
		s.Items = append(s.Items, entry)
	}
	return s
}

func (v view) calls() section {
	g := &grid{Head: []string{"Exchange", "Call", "HTTP", "Bytes", "Fault"}, Flexible: []int{1}}
	for _, c := range v.Calls {
		name := c.Call
		if c.Role != "" {
			name += " (" + string(c.Role) + ")"
		}
		g.add(cells(strconv.Itoa(c.Exchange), name, strconv.Itoa(c.Status), strconv.Itoa(c.Bytes), c.Fault)...)
	}
	return section{ID: "calls", Title: "Calls made", Grid: g}
}
