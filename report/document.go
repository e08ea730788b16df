package report

import (
	"fmt"
	"strings"

	"rungcheck/rungs"
)

// page is a report for people, in no particular format. Its text is already clean.
type page struct {
	Title    string
	Headline string
	Sections []section
}

// section is a part of a page.
type section struct {
	ID    string // stable, for a renderer that treats one specially
	Title string
	Lead  string // a paragraph before the rest
	Pairs []pair
	Grid  *grid
	Items []item
	Notes []string // small print after the rest
	Fold  string   // if set, a web page keeps the grid closed behind these words
}

// pair is a labelled value.
type pair struct {
	Label, Text string
	Literal     bool // an address or a digest
}

// grid is a table. Its flexible columns wrap; the others keep their width.
type grid struct {
	Head     []string
	Flexible []int
	Rows     [][]cell
}

// cell is text and, where it states an outcome, that outcome for colour.
type cell struct {
	Text string
	Tone rungs.Outcome
}

// item is an entry in a list.
type item struct {
	Marker   string // a number or a dash
	Label    string
	Tone     rungs.Outcome // of the label
	Title    string        // in a document, a line above the text
	Text     string
	Details  []pair
	Evidence *rungs.Ref
	Call     string // the call that the evidence is from
}

// Proof spells out an item's evidence.
func (entry item) Proof() []pair {
	ref := entry.Evidence
	if ref == nil {
		return nil
	}
	proof := []pair{{Label: "Exchange", Text: strings.TrimSuffix(fmt.Sprintf("%d: %s", ref.Exchange, entry.Call), ": ")}}
	if ref.Pointer != "" {
		proof = append(proof, pair{"Pointer", ref.Pointer, true})
	}
	if ref.Excerpt != "" {
		proof = append(proof, pair{"Excerpt", ref.Excerpt, true})
	}
	return proof
}

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

func (g *grid) add(row ...cell) { g.Rows = append(g.Rows, row) }

func (s section) empty() bool {
	return s.Lead == "" && len(s.Pairs)+len(s.Items)+len(s.Notes) == 0 && (s.Grid == nil || len(s.Grid.Rows) == 0)
}
