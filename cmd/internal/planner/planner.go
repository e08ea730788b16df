// Package planner works through a media plan, for the command line and the web page alike:
// it checks the sellers, scores each line, and keeps the work in the plan's folder.
package planner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// MaxSellers is the most sellers in one plan, which holds all their scorecards in memory.
const MaxSellers = 500

// Plan is a plan's lines as they were at one moment. After an edit, load it again.
// It is safe for concurrent use.
type Plan struct {
	Manifest *plandir.Manifest
	Sellers  []*Seller // in the order of their first lines

	lines  []plan.Line // as read, and not yet scored
	signed []string    // the path of each line's signed exhibit, or ""
	folder *plandir.Folder
	inputs *files.Inputs

	entries func() []plandir.Entry // listEntries, worked out once
}

// Seller is the lines that one probe serves.
type Seller struct {
	// Row has the seller's cells, without the keys in its addresses. Its buy has the products
	// of all the lines, and the brief if they share one.
	roster.Row
	LineIDs []string

	position      int   // among the plan's sellers
	lines         []int // positions among the plan's lines
	namesProducts bool  // on any line
}

// Load reads the plan in a folder. Inputs, which may be nil, learns of the files that it names.
func Load(folder *plandir.Folder, inputs *files.Inputs) (*Plan, error) {
	manifest, err := folder.Read()
	if err != nil {
		return nil, err
	}
	p, err := New(manifest, folder.Dir, inputs)
	if err != nil {
		return nil, err
	}
	p.folder = folder
	return p, nil
}

// New returns a plan that is kept nowhere. Its paths start from dir.
func New(manifest *plandir.Manifest, dir string, inputs *files.Inputs) (*Plan, error) {
	if err := manifest.Settle(); err != nil {
		return nil, err
	}
	typed := make([]discovery.Cells, len(manifest.Lines))
	for i, line := range manifest.Lines {
		typed[i] = manifest.WithDefaults(line.Cells)
	}
	p := &Plan{Manifest: manifest, inputs: inputs}
	p.entries = sync.OnceValue(p.listEntries)
	sellers := map[string]*Seller{}
	var highestNumber int
	for i, read := range discovery.ReadCells(typed).Lines {
		row := roster.Sources{Inputs: inputs}.Row(read.Listing, dir)
		line := newLine(manifest.Lines[i], read)
		line.Number = cmp.Or(manifest.Lines[i].Row, highestNumber+1) // one from no sheet follows those before it
		highestNumber = max(highestNumber, line.Number)
		p.lines = append(p.lines, line)
		p.signed = append(p.signed, row.Path(row.Buy.Signed))
		if !line.Problem.IsZero() {
			continue
		}
		key := row.Key()
		if sellers[key] == nil {
			sellers[key] = &Seller{Row: row, position: len(p.Sellers)}
			p.Sellers = append(p.Sellers, sellers[key])
		}
		sellers[key].addLine(i, line.ID, row.Buy)
	}
	if len(p.Sellers) > MaxSellers {
		return nil, wording.Errorf("a plan holds at most %d sellers, and this has %d; split it",
			MaxSellers, len(p.Sellers))
	}
	return p, nil
}

func newLine(stored plandir.Line, read discovery.PlanLine) plan.Line {
	line := plan.Line{
		ID:      stored.ID,
		Name:    vet.ListedName(read.Listing),
		Problem: stored.Unread,
		Buy: plan.Buy{
			Products:   read.Buy.Products,
			Budget:     read.Buy.Budget,
			Currency:   terms.Currency(read.Buy.Currency),
			Start:      read.Buy.Start,
			End:        read.Buy.End,
			FlightDays: read.Buy.FlightDays,
		},
	}
	if read.Problem != nil && line.Problem.IsZero() {
		line.Problem = causeOf(*read.Problem)
	}
	if !line.Problem.IsZero() {
		line.Name = cmp.Or(line.Name, hostOf(read.URL))
	}
	return line
}

// causeOf words a problem without its line, which a report gives in its own way.
func causeOf(problem discovery.Problem) wording.Message {
	return wording.Join("; ", problem.Cause, problem.Next)
}

func hostOf(address string) string {
	_, host, _ := strings.Cut(vet.Origin(address), "://")
	return host
}

func (s *Seller) addLine(position int, id string, buy discovery.Buy) {
	isFirst := len(s.lines) == 0
	s.lines = append(s.lines, position)
	s.LineIDs = append(s.LineIDs, id)
	s.namesProducts = s.namesProducts || len(buy.Products) > 0
	switch {
	case isFirst:
		s.Buy = discovery.Buy{Products: slices.Clone(buy.Products), Brief: buy.Brief}
	case len(s.Buy.Products) == 0 || len(buy.Products) == 0: // it may be of any product
		s.Buy.Products = nil
	default:
		s.Buy.Products = slices.Compact(slices.Sorted(slices.Values(append(s.Buy.Products, buy.Products...))))
	}
	if buy.Brief != s.Buy.Brief { // one probe has one brief, so ask for everything
		s.Buy.Brief = ""
	}
}

// SellerOf returns the seller of a line, or nil if there is no such line or it cannot be read.
func (p *Plan) SellerOf(lineID string) *Seller {
	for _, seller := range p.Sellers {
		if slices.Contains(seller.LineIDs, lineID) {
			return seller
		}
	}
	return nil
}

// Identity says which seller it is, as an answers file names it.
func (s *Seller) Identity() identity.Seller { return identity.New(s.URL, s.Tenant, s.Account) }

// asked is a digest of all that decides what a probe of the seller is shown, but for credentials.
func (s *Seller) asked() string {
	question := fmt.Appendf(nil, "%q %q %q %q", s.Identity(), s.Brand, s.Operator, s.Buy.Brief)
	digest := sha256.Sum256(question)
	return fmt.Sprintf("%x", digest[:12])
}

func (p *Plan) listEntries() []plandir.Entry {
	entries := make([]plandir.Entry, len(p.Sellers))
	for i, seller := range p.Sellers {
		entries[i] = plandir.Entry{
			Key:     seller.Key(),
			Name:    vet.ListedName(seller.Listing),
			Address: seller.URL,
			Tenant:  seller.Tenant,
			Account: seller.Account,
			Asked:   seller.asked(),
		}
	}
	return entries
}

// Files returns a seller's files, and gives it a folder if it has none. The plan must be in a folder.
func (p *Plan) Files(seller *Seller) (plandir.Files, error) { return p.place(seller, "") }

func (p *Plan) place(seller *Seller, ownName string) (plandir.Files, error) {
	return p.folder.Place(p.entries(), seller.position, cmp.Or(ownName, hostOf(seller.URL)))
}

// SavedFiles returns a seller's files, or nil if it has none. It changes nothing.
func (p *Plan) SavedFiles(seller *Seller) (*plandir.Files, error) {
	placed, err := p.placed()
	if err != nil {
		return nil, err
	}
	return placed[seller.position], nil
}

// placed returns each seller's files, or nil for one that has none. It changes nothing.
func (p *Plan) placed() ([]*plandir.Files, error) {
	placed := make([]*plandir.Files, len(p.Sellers))
	if p.folder == nil {
		return placed, nil
	}
	manifest, err := p.folder.Read()
	if err != nil {
		return nil, err
	}
	for i, position := range manifest.Match(p.entries()) {
		if position >= 0 {
			placed[i] = new(p.folder.Files(manifest.Sellers[position]))
		}
	}
	return placed, nil
}
