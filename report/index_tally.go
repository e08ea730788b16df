package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Sweep is the totals of a sweep, and what its source held besides sellers.
type Sweep struct {
	Probed   int                  `json:"probed"`
	Private  int                  `json:"private"` // of those, the ones stopped by our own address guard
	Statuses map[rungs.Status]int `json:"statuses"`
	Ceilings [rungs.Top]int       `json:"ceilings"` // scored sellers by rung, from 1
	Possible [rungs.Top]int       `json:"possible"`
	Fields   []FieldTally         `json:"fields"`

	BadRows           []string          `json:"bad_rows,omitempty"`
	IgnoredColumns    []string          `json:"ignored_columns,omitempty"`
	Duplicates        int               `json:"duplicates"`
	Publishers        int               `json:"publishers"`
	PublisherProblems []string          `json:"publisher_problems,omitempty"`
	Others            map[string]int    `json:"other_agents,omitempty"` // by the registry's type
	Governance        []GovernanceAgent `json:"governance_agents,omitempty"`
}

// GovernanceAgent is one that the registry lists. It has no bearing on any seller's rung.
type GovernanceAgent struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// FieldTally counts sellers by what they show of one of the six fields.
type FieldTally struct {
	Name    string          `json:"name"`
	Sellers map[Showing]int `json:"sellers"`
}

// Showing is how much of a field a seller shows.
type Showing string

// The showings. Only Absent says that a seller lacks the field.
const (
	Published Showing = "published"
	InPart    Showing = "in_part" // on some products only, or in a form that does not pass
	Absent    Showing = "absent"
	Unseen    Showing = "could_not_see"
)

func showing(card *rungs.Scorecard, field rungs.Field) Showing {
	switch f := card.Check(field.Check); {
	case f.Outcome == rungs.Met:
		return Published
	case f.Counts != nil && f.Counts.Met > 0:
		return InPart
	case f.Outcome != rungs.Unmet:
		return Unseen
	case slices.Contains([]rungs.Reason{rungs.ReasonAbsent, rungs.ReasonNotInRelease, rungs.ReasonNotInAAMP}, f.Reason):
		return Absent
	}
	return InPart
}

// Add counts a seller.
func (s *Sweep) Add(card *rungs.Scorecard) {
	if s.Statuses == nil {
		s.Statuses = map[rungs.Status]int{}
	}
	s.Probed++
	s.Statuses[card.Status]++
	if card.Problem != nil && card.Problem.Reason == evidence.FaultGuard {
		s.Private++
	}
	if card.Ceiling > 0 && card.Possible > 0 {
		s.Ceilings[card.Ceiling-1]++
		s.Possible[card.Possible-1]++
	}
	if card.Status == rungs.NotASeller {
		return
	}
	for i, field := range card.Fields {
		if i == len(s.Fields) {
			s.Fields = append(s.Fields, FieldTally{field.Name, map[Showing]int{}})
		}
		s.Fields[i].Sellers[showing(card, field)]++
	}
}

// stage is a step of the funnel, and what was lost on the way to it.
type stage struct {
	Label string
	Count int
	Lost  string
}

func (s Sweep) funnel() []stage {
	n := s.Statuses
	stages := []stage{{Label: "Listed", Count: s.Probed + len(s.BadRows)}}
	type loss struct {
		count int
		why   string
	}
	step := func(label string, losses ...loss) {
		next, words := stage{Label: label, Count: stages[len(stages)-1].Count}, []string{}
		for _, l := range losses {
			if next.Count -= l.count; l.count > 0 {
				words = append(words, fmt.Sprintf("%d %s", l.count, l.why))
			}
		}
		next.Lost = strings.Join(words, ", ")
		stages = append(stages, next)
	}
	step("Probed", loss{len(s.BadRows), "unusable"}, loss{s.Private, "at a private address"})
	step("Answered", loss{n[rungs.Unreachable], "unreachable"}, loss{n[rungs.Blocked] - s.Private, "blocked"})
	step("Sales agents", loss{n[rungs.ProtocolError], "with a protocol error"}, loss{n[rungs.NotASeller], "with no catalogue tool"})
	step("Scored", loss{n[rungs.AuthRequired], "wanting credentials"}, loss{n[rungs.NoProducts], "with no products"})
	return stages
}

// asides says what the source held that the funnel does not count.
func (s Sweep) asides() (notes []string) {
	if s.Publishers > 0 {
		notes = append(notes, fmt.Sprintf("The agents of %s are counted in their place.", rungs.Count(s.Publishers, "publisher")))
	}
	if s.Duplicates > 0 {
		notes = append(notes, rungs.Count(s.Duplicates, "duplicate")+" left out.")
	}
	var others []string
	if len(s.Governance) > 0 {
		others = append(others, fmt.Sprintf("%d governance", len(s.Governance)))
	}
	for i, kind := range slices.Sorted(maps.Keys(s.Others)) {
		if i == maxAgentTypes {
			others = append(others, "and more")
			break
		}
		others = append(others, fmt.Sprintf("%d %s", s.Others[kind], Clean(wording.Clip(kind, 30))))
	}
	if others != nil {
		notes = append(notes, "Other agents listed, and not probed: "+strings.Join(others, ", ")+".")
	}
	return notes
}

const maxAgentTypes = 12

// WriteText writes the closing lines of a sweep, which point to its index page.
func (s Sweep) WriteText(w io.Writer, index string) error {
	return buffered(w, func(out io.Writer) error {
		stages := s.funnel()
		width := len(fmt.Sprint(stages[0].Count))
		row := func(label string, count int, note string) {
			fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("%-20s %*d  %s", label, width, count, note), " "))
		}
		for _, stage := range stages {
			if stage.Lost != "" {
				stage.Lost = "(less " + stage.Lost + ")"
			}
			row(stage.Label, stage.Count, stage.Lost)
		}
		for i, count := range s.Ceilings {
			if count > 0 {
				row(fmt.Sprintf("  Rung %d %s", i+1, rungs.Rung(i+1).Name()), count, "")
			}
		}
		fmt.Fprintln(out)
		for _, note := range s.asides() {
			fmt.Fprintln(out, note)
		}
		fmt.Fprintf(out, "Open %s for each seller's findings.\n", Clean(index))
		return nil
	})
}
