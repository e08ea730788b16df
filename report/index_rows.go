package report

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// Listing is what a sweep knows of a seller besides its scorecard.
type Listing struct {
	Key       string  `json:"key"`      // identifies the seller, as this buyer sees it
	Evidence  string  `json:"evidence"` // the HAR file, from the sweep's folder
	Name      string  `json:"name,omitzero"`
	Line      int     `json:"line,omitzero"`
	Publisher string  `json:"publisher,omitzero"` // whose files named it
	Badges    []Badge `json:"badges,omitempty"`
	Note      string  `json:"note,omitzero"`
}

// Badge is a registry's verification of a role. It never changes a rung.
type Badge struct {
	Role     string   `json:"role"`
	Versions []string `json:"versions"`
	Note     string   `json:"note,omitzero"` // how it names less than the release scored
}

// IndexRows writes the data behind a sweep's table, which index.js reads: for each seller
// a line of nested JSON arrays of strings. Sellers share most of their sentences, so a
// string that has come before is given as its position among the strings so far.
type IndexRows struct {
	out        *bufio.Writer
	line       []byte
	positions  map[string]int
	strings    int // how many have been written
	remembered int // the bytes that positions holds
}

const (
	maxRemembered = 4 << 20
	maxIndexItems = 40 // of one section; the evidence gives the rest
)

// NewIndexRows starts the data, for WriteIndex to read back.
func NewIndexRows(w io.Writer) *IndexRows {
	return &IndexRows{out: bufio.NewWriterSize(w, 32<<10), positions: map[string]int{}}
}

// Add writes a seller's cells, in the order in which index.js names them, and its findings.
func (r *IndexRows) Add(card *rungs.Scorecard, listing Listing) error {
	v := view{Scorecard: card} // text cleans each string, once for all sellers
	number := func(n rungs.Rung) string { return strconv.Itoa(int(n)) }
	r.line = r.line[:0]
	r.array(func() {
		r.texts(card.Name, card.Target, listing.Publisher, string(card.Status), number(card.Ceiling), number(card.Possible),
			number(card.Documented), strconv.Itoa(card.GatesMet()), strconv.Itoa(len(card.Products)), string(card.Scope), strconv.FormatBool(card.Partial),
			holdsBack(card), card.Verdict, listing.Evidence)
		r.array(func() {
			for _, field := range card.Fields {
				r.text(string(showing(card, field)))
			}
		})
		r.array(func() {
			for _, s := range v.indexSections(listing) {
				r.section(s)
			}
		})
	})
	_, err := r.out.Write(append(bytes.TrimSuffix(r.line, []byte(",")), '\n'))
	return err
}

// Flush writes what is still buffered.
func (r *IndexRows) Flush() error { return r.out.Flush() }

func holdsBack(card *rungs.Scorecard) string {
	if card.Problem != nil {
		return strings.ReplaceAll(string(card.Problem.Reason), "_", " ")
	}
	return contender{view: view{Scorecard: card}}.caps()
}

func (v view) indexSections(listing Listing) []page.Section {
	all := []page.Section{v.summary(), listing.section()}
	if v.sawAnything() {
		all = append(all, v.ladder(), v.products(), v.documents(), v.warnings(), v.asks(), v.findings(rungs.Gate), v.findings(rungs.Safeguard))
	}
	return slices.DeleteFunc(append(all, v.findings(rungs.Hygiene)), page.Section.IsEmpty)
}

func (l Listing) section() (s page.Section) {
	add := func(when bool, label, text string) {
		if when {
			s.Pairs = append(s.Pairs, page.Pair{Label: label, Text: text})
		}
	}
	add(l.Line > 0, "Listed", "on line "+strconv.Itoa(l.Line))
	add(l.Publisher != "", "Named by", l.Publisher)
	add(l.Note != "", "Note", l.Note)
	for _, badge := range l.Badges {
		add(true, "Badge", strings.TrimSpace(badge.Role+" "+strings.Join(badge.Versions, ", "))+", from the registry; it does not change the rung. "+badge.Note)
	}
	return s
}

func (r *IndexRows) section(s page.Section) {
	g := cmp.Or(s.Grid, &page.Grid{})
	if len(g.Rows) > maxIndexItems || len(s.Items) > maxIndexItems {
		s.Notes = append(s.Notes, "There are more in the full scorecard.")
	}
	r.array(func() {
		r.texts(s.Title, s.Lead)
		r.array(func() {
			for _, p := range s.Pairs {
				r.flat(p.Label, p.Text+strings.Join(p.Bullets, " "))
			}
		})
		r.texts(g.Head...)
		r.array(func() {
			for _, row := range g.Rows[:min(len(g.Rows), maxIndexItems)] {
				r.array(func() {
					for _, c := range row {
						r.flat(c.Text, string(c.Tone))
					}
				})
			}
		})
		r.array(func() {
			for _, entry := range s.Items[:min(len(s.Items), maxIndexItems)] {
				r.flat(entry.Label, string(entry.Tone), entry.Text)
			}
		})
		r.texts(s.Notes...)
	})
}

// array writes an array, and like text a comma after it.
func (r *IndexRows) array(members func()) {
	r.line = append(r.line, '[')
	members()
	r.line = append(bytes.TrimSuffix(r.line, []byte(",")), ']', ',')
}

func (r *IndexRows) texts(texts ...string) { r.array(func() { r.flat(texts...) }) }

func (r *IndexRows) flat(texts ...string) {
	for _, text := range texts {
		r.text(text)
	}
}

func (r *IndexRows) text(text string) {
	if position, ok := r.positions[text]; ok {
		r.line = append(strconv.AppendInt(r.line, int64(position), 10), ',')
		return
	}
	if r.remembered += len(text) + 32; r.remembered > maxRemembered {
		clear(r.positions)
		r.remembered = len(text)
	}
	r.positions[strings.Clone(text)] = r.strings // the text may be part of a large reply
	r.strings++
	quoted, _ := jsontext.AppendQuote(nil, Clean(text)) // clean text is valid
	// With no "<" in it, the data cannot end the element that holds it.
	r.line = append(append(r.line, bytes.ReplaceAll(quoted, []byte("<"), []byte(`\u003c`))...), ',')
}
