package roster

import (
	"bytes"
	"io"
	"path/filepath"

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
	folder := filepath.Dir(path)
	for _, listing := range source.Sellers {
		source.Rows = append(source.Rows, Row{Listing: listing, Folder: folder})
	}
	plan, _ := discovery.ReadPlan(&content) // what Read accepts, it refuses only for being a registry
	for _, line := range plan.Lines {
		if line.Problem == nil {
			lines = append(lines, Row{Listing: line.Listing, Folder: folder})
		}
	}
	return source, lines, nil
}
