package discovery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A listParser reads a seller list row by row.
type listParser struct {
	collector
	separator rune
	header    *header // nil until one is seen
	started   bool    // a seller has been seen, so no title can follow
}

func parseList(text string) (Result, error) {
	var p listParser
	p.separator, text = chooseSeparator(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
	count := 0
	for r := range rows(text, p.separator) {
		if err := p.read(r); err != nil {
			return Result{}, err
		}
		if count++; count > MaxEntries {
			return Result{}, fmt.Errorf("the list has more than %d rows; split it into several files", MaxEntries)
		}
	}
	if len(p.Sellers)+len(p.Problems) == 0 {
		return Result{}, errors.New("the list names no sellers; write one agent URL on each line")
	}
	return p.Result, nil
}

// read returns an error only for what puts the whole list in doubt.
func (p *listParser) read(r row) error {
	if len(r.raw) > MaxRowBytes {
		return Problem{r.line, "the row is longer than " + size(MaxRowBytes), "check that this file is a seller list, with one seller on each line"}
	}
	if r.cells == nil {
		p.Problems = append(p.Problems, Problem{r.line, `a quotation mark (") is unmatched or out of place`, "put quotation marks around whole cells only"})
		return nil
	}
	if mayBeHashName(r.raw, p.separator) {
		p.Problems = append(p.Problems, Problem{r.line, "the row starts with #, which could begin a name or a comment",
			"to probe it, put the name in quotation marks or remove the #; to skip it, put a space after the #"})
		p.started = true
		return nil
	}
	if isHeader, err := p.readHeader(r); isHeader {
		return err
	}
	var f fields
	switch {
	case p.header == nil:
		var ok bool
		if f, ok = guessFields(r, p.separator); !ok {
			return Problem{r.line, "the list has no header, and what stands beside the URL could mean several things",
				"add a first line that names the columns, from url, name, protocol, token_env, brand, operator, account, governance and answers"}
		}
	case len(r.cells) > len(p.header.headings):
		p.Problems = append(p.Problems, Problem{r.line,
			fmt.Sprintf("the row has %d cells but the header has %d", len(r.cells), len(p.header.headings)),
			fmt.Sprintf("give every column a heading, and put quotation marks around a cell that contains %q", p.separator)})
		return nil
	default:
		if err := p.header.checkRivals(r); err != nil {
			return err
		}
		f = p.header.fields(r.cells)
	}
	p.started = p.started || p.header != nil || isURL(f[urlColumn]) || strings.Contains(r.raw, "://")
	if l, problem := f.listing(r.line); problem != nil {
		p.Problems = append(p.Problems, *problem)
	} else {
		p.addSeller(l)
	}
	return nil
}

// readHeader takes r as a header if it is one. A later header, as in two files
// joined together, replaces the first.
func (p *listParser) readHeader(r row) (bool, error) {
	h := asHeader(r.cells)
	if h == nil {
		return false, nil
	}
	if p.header != nil && slices.Equal(h.headings, p.header.headings) {
		return true, nil
	}
	saysURL, known := h.places[urlColumn] != nil, len(r.cells)-len(h.places[ignored])
	switch {
	case (p.started || p.header != nil) && (!saysURL || known == 1):
		return false, nil // more likely a seller called "Partner" whose URL is missing
	case !saysURL && len(r.cells) == 1:
		return true, nil // a title such as "Sellers"
	case !p.started && p.header == nil:
		p.Problems = nil // the rows above were titles
	}
	p.header = h
	err := h.settle(r.line)
	p.IgnoredColumns = h.unused()
	return true, err
}
