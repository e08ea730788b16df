// Package page models a document for people, in no particular format. Package report
// says what a page holds, and each renderer beside this package draws it.
package page

import (
	"slices"
	"time"
)

// Page is a document. Its parts are drawn in the order of these fields.
// Call MakeSafe before giving it to a renderer.
type Page struct {
	Kind     string // what sort of document it is, shown above the title
	Title    string
	Alerts   []Item // what the reader must see before anything else
	Badge    *Badge // drawn beside the headline, in HTML and PDF
	Headline string
	Answer   []Pair    // the few lines that go with the headline
	Cover    []Section // the rest of a document's first page
	Sections []Section

	Contents bool      // in HTML, the sections have anchors and a list of links to them
	Footer   string    // on every page of a PDF
	Date     time.Time // of a PDF
}

// Badge is a large figure between two small words, such as "Rung 3 Envelope".
// With no figure, only the caption is drawn.
type Badge struct{ Label, Figure, Caption string }

// Section is a titled part of a page. Its parts are drawn in the order of these fields.
type Section struct {
	ID     string // its anchor in HTML
	Title  string
	Lead   string  // an opening paragraph
	Stairs []Stair // a picture, drawn in HTML and PDF only
	Bars   []Bar   // another
	Pairs  []Pair
	Grid   *Grid
	Items  []Item
	// Signatories are those who get lines to sign on, in a PDF only.
	Signatories []string
	Notes       []string // small print

	Fold string // if set, a screen shows the grid and the items in a box that scrolls, under these words
}

// Tone says whether a statement is good news. The words must say so too.
type Tone string

// The tones. The zero value is neutral.
const (
	Good   Tone = "met"
	Unsure Tone = "unknown"
	Bad    Tone = "unmet"
)

// Pair is a label with a text, a list, or a text and then a list.
type Pair struct {
	Label   string
	Text    string
	Bullets []string
	Literal bool // the text is an address, a digest or code
	Tone    Tone // of the text
}

// Grid is a table.
type Grid struct {
	Head     []string
	Flexible []int // the columns that hold prose, and so wrap first
	Rows     [][]Cell
}

// Cell is one cell of a grid.
type Cell struct {
	Text string
	Tone Tone
}

// Item is an entry in a list.
type Item struct {
	Number  int    // zero for a bullet
	Label   string // a tag before the text
	Tone    Tone   // of the label
	Title   string // emphasised, before the text
	Text    string
	Details []Pair
	Proof   []Pair // where the evidence is; HTML folds it away, with the details
}

// Bar is a bar of a chart: a whole, and the part of it that matters. Both are shares of
// the chart's width, from 0 to 1. Its text must give the figure too.
type Bar struct {
	Label       string
	Text        string
	Whole, Part float64
	Tone        Tone // Unsure where the part is only the most that it can be
}

// Stair is a step in a picture of a staircase, which has five.
type Stair struct {
	Name   string
	State  StairState
	Status string // the state in words, so that colour is never the only sign
	Flag   string // a pointer above the step
	Text   string // below the step
	Note   string
}

// StairState chooses how a step is drawn.
type StairState string

// The states of a step.
const (
	Verified   StairState = "verified"
	Documented StairState = "documented"
	Unseen     StairState = "unknown"
	Unmet      StairState = "unmet"
)

// Cells returns a row of neutral cells.
func Cells(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

// Add appends a row.
func (g *Grid) Add(row ...Cell) { g.Rows = append(g.Rows, row) }

// HasRows reports whether there is anything to draw. A nil grid has no rows.
func (g *Grid) HasRows() bool { return g != nil && len(g.Rows) > 0 }

// IsFlexible reports whether a column holds prose.
func (g *Grid) IsFlexible(column int) bool { return slices.Contains(g.Flexible, column) }

// DropEmptyColumns removes the columns in which no row has any text.
func (g *Grid) DropEmptyColumns() {
	for column := len(g.Head) - 1; column >= 0; column-- {
		hasText := func(row []Cell) bool { return row[column].Text != "" }
		if !slices.ContainsFunc(g.Rows, hasText) {
			g.dropColumn(column)
		}
	}
}

func (g *Grid) dropColumn(column int) {
	g.Head = slices.Delete(g.Head, column, column+1)
	for i, row := range g.Rows {
		g.Rows[i] = slices.Delete(row, column, column+1)
	}
	var flexible []int
	for _, other := range g.Flexible {
		if other < column {
			flexible = append(flexible, other)
		} else if other > column {
			flexible = append(flexible, other-1)
		}
	}
	g.Flexible = flexible
}

// IsEmpty reports whether a section has nothing but its title.
func (s Section) IsEmpty() bool {
	parts := len(s.Stairs) + len(s.Bars) + len(s.Pairs) + len(s.Items) + len(s.Notes)
	return s.Lead == "" && parts == 0 && !s.Grid.HasRows()
}

// Filled returns the sections that are not empty.
func Filled(sections ...Section) []Section { return slices.DeleteFunc(sections, Section.IsEmpty) }

// Stated returns the pairs that have a text or a list.
func Stated(pairs ...Pair) []Pair {
	return slices.DeleteFunc(pairs, func(p Pair) bool { return p.Text == "" && len(p.Bullets) == 0 })
}
