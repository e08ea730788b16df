package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// Sweep is the totals of a sweep, and what its source held besides sellers.
type Sweep struct {
	Probed   int                  `json:"probed"`
	Private  int                  `json:"private"` // of those, the ones stopped by our own address guard
	Barred   int                  `json:"barred"`  // and the ones whose agent has shut this caller out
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

// Add counts a seller.
func (s *Sweep) Add(card *rungs.Scorecard) {
	if s.Statuses == nil {
		s.Statuses = map[rungs.Status]int{}
	}
	s.Probed++
	s.Statuses[card.Status]++
	if card.Status == rungs.Blocked && card.Problem != nil {
		switch card.Problem.Reason {
		case evidence.FaultGuard:
			s.Private++
		case evidence.FaultCaller, evidence.FaultAccount:
			s.Barred++
		}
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
			s.Fields = append(s.Fields, FieldTally{Name: field.Name, Sellers: map[Showing]int{}})
		}
		s.Fields[i].Sellers[showingOf(card, field)]++
	}
}

func (s Sweep) listed() int { return s.Probed + len(s.BadRows) }

// stage is a step of the funnel from listed to scored, and what was lost on the way to it.
type stage struct {
	Label string
	Count int
	Lost  string
}

// loss is some sellers that did not reach a stage.
type loss struct {
	count int
	why   string
}

// next returns the stage that is left after some losses.
func (s stage) next(label string, losses ...loss) stage {
	next := stage{Label: label, Count: s.Count}
	var reasons []string
	for _, loss := range losses {
		next.Count -= loss.count
		if loss.count > 0 {
			reasons = append(reasons, fmt.Sprintf("%d %s", loss.count, loss.why))
		}
	}
	next.Lost = strings.Join(reasons, ", ")
	return next
}

func (s Sweep) funnel() []stage {
	listed := stage{Label: "Listed", Count: s.listed()}
	probed := listed.next("Probed",
		loss{len(s.BadRows), "unusable"},
		loss{s.Private, "at a private address"})
	answered := probed.next("Answered",
		loss{s.Statuses[rungs.Unreachable], "unreachable"},
		loss{s.Statuses[rungs.Blocked] - s.Private - s.Barred, "blocked"})
	sellers := answered.next("Sales agents",
		loss{s.Statuses[rungs.ProtocolError], "with a protocol error"},
		loss{s.Statuses[rungs.NotASeller], "with no catalogue tool"})
	scored := sellers.next("Scored",
		loss{s.Statuses[rungs.AuthRequired], "wanting credentials"},
		loss{s.Barred, "barring you"},
		loss{s.Statuses[rungs.NoProducts], "with no products"})
	return []stage{listed, probed, answered, sellers, scored}
}

// uncountedNotes says what the source held that the funnel does not count.
func (s Sweep) uncountedNotes() (notes []string) {
	if s.Publishers > 0 {
		notes = append(notes, "The agents of "+wording.Count(s.Publishers, "publisher")+" are counted in their place.")
	}
	if s.Duplicates > 0 {
		notes = append(notes, wording.Count(s.Duplicates, "duplicate")+" left out.")
	}
	if others := s.otherAgents(); len(others) > 0 {
		notes = append(notes, "Other agents listed, and not probed: "+strings.Join(others, ", ")+".")
	}
	return notes
}

func (s Sweep) otherAgents() (counts []string) {
	const (
		maxTypes     = 12
		maxTypeBytes = 30
	)
	if len(s.Governance) > 0 {
		counts = append(counts, fmt.Sprintf("%d governance", len(s.Governance)))
	}
	for i, kind := range slices.Sorted(maps.Keys(s.Others)) {
		if i == maxTypes {
			return append(counts, "and more")
		}
		counts = append(counts, fmt.Sprintf("%d %s", s.Others[kind], Clean(wording.Clip(kind, maxTypeBytes))))
	}
	return counts
}

// WriteText writes the closing lines of a sweep, which point to its index page.
func (s Sweep) WriteText(w io.Writer, index string) error {
	return buffered(w, func(out io.Writer) error {
		digits := len(strconv.Itoa(s.listed()))
		for _, stage := range s.funnel() {
			fmt.Fprintf(out, "%-20s %*d", stage.Label, digits, stage.Count)
			if stage.Lost != "" {
				fmt.Fprintf(out, "  (less %s)", stage.Lost)
			}
			fmt.Fprintln(out)
		}
		for i, count := range s.Ceilings {
			if count > 0 {
				fmt.Fprintf(out, "%-20s %*d\n", "  Rung "+rungName(rungs.Rung(i+1)), digits, count)
			}
		}
		fmt.Fprintln(out)
		for _, note := range s.uncountedNotes() {
			fmt.Fprintln(out, note)
		}
		fmt.Fprintf(out, "Open %s for each seller's findings.\n", Clean(index))
		return nil
	})
}
