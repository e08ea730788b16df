package report

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/report/internal/html"
	"rungcheck/report/internal/page"
	"rungcheck/rungs"
	"rungcheck/wording"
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

// indexSeller is a row of the index's table, as index.js reads it.
type indexSeller struct {
	ID         string       `json:"id"` // in the address of its scorecard
	Name       string       `json:"name"`
	Target     string       `json:"target"`
	Buyer      string       `json:"buyer,omitzero"`
	Publisher  string       `json:"publisher,omitzero"`
	Alerts     []string     `json:"alerts,omitempty"`
	Status     rungs.Status `json:"status"`
	Ceiling    int          `json:"ceiling"`
	Possible   int          `json:"possible"`
	Documented int          `json:"documented,omitzero"`
	Cost       string       `json:"cost,omitzero"`
	CostShare  float64      `json:"costShare"` // only to sort by
	Gates      int          `json:"gates"`
	Products   int          `json:"products"`
	Sample     bool         `json:"sample,omitzero"`
	Partial    bool         `json:"partial,omitzero"`
	HeldBy     string       `json:"heldBy"`
	Fields     []Showing    `json:"fields"`
	Evidence   string       `json:"evidence"`
	Sections   []int        `json:"sections"` // of its scorecard, by their numbers in the batch

	drawn []drawnSection
}

// drawnSection is a scorecard's HTML up to the end of one section. Many sellers have the
// same one, which is then held and written only once.
type drawnSection = unique.Handle[string]

// indexBatch is one line of the index's data. The browser unpacks only the batch that is opened.
type indexBatch struct {
	Sellers    []indexSeller `json:"sellers"`
	Scorecards []byte        `json:"scorecards"` // see pack
}

const (
	sellersInBatch = 100
	maxBatchBytes  = 4 << 20 // before it is compressed
)

// IndexRows writes the data behind a sweep's index, as sellers arrive.
type IndexRows struct {
	out        io.Writer
	sellers    []indexSeller
	bytes      int
	compressor *gzip.Writer
}

// NewIndexRows starts the data, for WriteIndex to read back. Call Flush after the last seller.
func NewIndexRows(w io.Writer) *IndexRows {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return &IndexRows{out: w, compressor: compressor}
}

// IndexRow is a seller's row and its scorecard, ready to be written.
type IndexRow struct {
	seller indexSeller
	bytes  int
}

// NewIndexRow draws a seller for the index. That is most of the work, and many may do it at once.
func NewIndexRow(card *rungs.Scorecard, listing Listing) IndexRow {
	scorecard := pageBuffers.Get().(*bytes.Buffer)
	defer pageBuffers.Put(scorecard)
	scorecard.Reset()
	html.WriteFragment(scorecard, indexScorecard(card, listing))

	seller := newIndexSeller(card, listing)
	for section := range bytes.SplitAfterSeq(scorecard.Bytes(), []byte("</section>")) {
		seller.drawn = append(seller.drawn, unique.Make(string(section)))
	}
	return IndexRow{seller: seller, bytes: scorecard.Len()}
}

var pageBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Add writes a row.
func (r *IndexRows) Add(row IndexRow) error {
	r.sellers = append(r.sellers, row.seller)
	r.bytes += row.bytes
	if len(r.sellers) < sellersInBatch && r.bytes < maxBatchBytes {
		return nil
	}
	return r.Flush()
}

// Flush writes the sellers that are still held.
func (r *IndexRows) Flush() error {
	if len(r.sellers) == 0 {
		return nil
	}
	// Sellers that are held back alike read alike, and so compress well side by side.
	slices.SortStableFunc(r.sellers, func(a, b indexSeller) int { return cmp.Compare(a.HeldBy, b.HeldBy) })
	packed, err := r.pack(numberSections(r.sellers))
	if err != nil {
		return err
	}
	batch := indexBatch{Sellers: r.sellers, Scorecards: packed}
	*r = IndexRows{out: r.out, compressor: r.compressor}
	// With no "<" in it, the data cannot end the element that holds it.
	return encodeJSON(r.out, batch, wording.Plain, jsontext.EscapeForHTML(true))
}

// numberSections lists the different sections, and tells each seller which are its own. All
// the first sections come first, then all the second, and so on: they share most of their
// words, but gzip looks back only 32 KiB, which is less than one scorecard.
func numberSections(sellers []indexSeller) []string {
	mostSections := 0
	for _, seller := range sellers {
		mostSections = max(mostSections, len(seller.drawn))
	}
	var sections []string
	numbers := map[drawnSection]int{}
	for position := range mostSections {
		for i := range sellers {
			seller := &sellers[i]
			if position >= len(seller.drawn) {
				continue
			}
			section := seller.drawn[position]
			if _, known := numbers[section]; !known {
				numbers[section] = len(sections)
				sections = append(sections, section.Value())
			}
			seller.Sections = append(seller.Sections, numbers[section])
		}
	}
	return sections
}

// pack compresses sections, each ended by a form feed.
func (r *IndexRows) pack(sections []string) ([]byte, error) {
	var packed bytes.Buffer
	r.compressor.Reset(&packed)
	out := bufio.NewWriter(r.compressor)
	for _, section := range sections {
		_, _ = out.WriteString(section) // Flush reports any failure
		_ = out.WriteByte('\f')
	}
	err := cmp.Or(out.Flush(), r.compressor.Close())
	return packed.Bytes(), err
}

func newIndexSeller(card *rungs.Scorecard, listing Listing) indexSeller {
	seller := indexSeller{
		ID:         strings.TrimSuffix(path.Base(listing.Evidence), path.Ext(listing.Evidence)),
		Name:       Clean(cmp.Or(card.Name, card.Target)),
		Target:     Clean(card.Target),
		Buyer:      Clean(describeBuyer(card.SeenAs.Identity)),
		Publisher:  Clean(listing.Publisher),
		Alerts:     alertLabels(card),
		Status:     card.Status,
		Ceiling:    int(card.Ceiling),
		Possible:   int(card.Possible),
		Documented: int(card.Documented),
		CostShare:  1,
		Gates:      card.GatesMet(),
		Products:   len(card.Products),
		Sample:     card.Scope == rungs.ScopeSample,
		Partial:    card.Partial,
		HeldBy:     heldBackBy(card),
		Evidence:   listing.Evidence,
	}
	if card.Cost != nil {
		seller.Cost = card.Cost.String()
		seller.CostShare = card.Cost.Share.Fraction().InexactFloat64()
	}
	if card.Problem != nil {
		seller.HeldBy = strings.ReplaceAll(string(card.Problem.Reason), "_", " ")
	}
	for _, field := range card.Fields {
		seller.Fields = append(seller.Fields, showingOf(card, field))
	}
	return seller
}

// indexScorecard is a seller's whole scorecard, less the method, which the index holds once for all.
func indexScorecard(card *rungs.Scorecard, listing Listing) *page.Page {
	p := newView(card, Format{Name: htmlFormat}, Options{}).typesetPage(listing.section())
	p.Contents = false // the address is taken, so there can be no anchors
	p.MakeSafe()
	return p
}

func (l Listing) section() page.Section {
	var pairs []page.Pair
	if l.Line > 0 {
		pairs = append(pairs, page.Pair{Label: "Listed", Text: fmt.Sprintf("on line %d", l.Line)})
	}
	pairs = append(pairs, page.Pair{Label: "Named by", Text: l.Publisher}, page.Pair{Label: "Note", Text: l.Note})
	for _, badge := range l.Badges {
		name := strings.TrimSpace(badge.Role + " " + strings.Join(badge.Versions, ", "))
		text := name + ", from the registry; it does not change the rung. " + badge.Note
		pairs = append(pairs, page.Pair{Label: "Badge", Text: text})
	}
	return page.Section{Title: "In this sweep", Pairs: page.Stated(pairs...)}
}
