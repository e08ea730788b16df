package roster

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe/discovery"
)

// ReadLines is ReadList for a file that may be a plan. It also returns each usable line,
// of which a seller may have several. A saved registry has none.
func (s Sources) ReadLines(path string) (source Source, lines []Row, err error) {
	var content bytes.Buffer
	source.Result, err = files.ReadInput(s.Inputs, path, func(r io.Reader) (discovery.Result, error) {
		return discovery.Read(io.TeeReader(r, &content))
	})
	if err != nil {
		return source, nil, err
	}
	plan, _ := discovery.ReadPlan(&content) // what Read accepts, it refuses only for being a registry
	if len(plan.Lines) > 0 {
		source.Result = sellersOf(plan)
	}
	folder := filepath.Dir(path)
	for _, listing := range source.Sellers {
		source.Rows = append(source.Rows, Row{Listing: listing, Folder: folder})
	}
	for _, line := range plan.Lines {
		if line.Problem == nil {
			lines = append(lines, Row{Listing: line.Listing, Folder: folder})
		}
	}
	return source, lines, nil
}

// sellersOf lists each of a plan's sellers once. Where a seller's lines cannot be added up
// to one buy, it keeps only their products, and their brief if they share it.
func sellersOf(plan discovery.Plan) discovery.Result {
	positions := map[string][]int{}
	for i, line := range plan.Lines {
		if line.Problem == nil && !line.Buy.IsZero() {
			positions[line.Key()] = append(positions[line.Key()], i)
		}
	}
	plan.Lines = slices.Clone(plan.Lines)
	for _, own := range positions {
		together := plan.Lines[own[0]].Buy
		brief := together.Brief
		addsUp := true
		for _, i := range own {
			buy := plan.Lines[i].Buy
			addsUp = addsUp && together.RunsWith(buy)
			together.Signed = cmp.Or(together.Signed, buy.Signed)
			if buy.Brief != brief {
				brief = ""
			}
		}
		if addsUp {
			continue
		}
		for _, i := range own {
			plan.Lines[i].Buy = discovery.Buy{Products: plan.Lines[i].Buy.Products, Brief: brief}
		}
	}
	return plan.Sellers()
}
