package observe

import (
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// Limits on what is read from a record, all well above real use.
const (
	MaxProducts  = 25_000 // products in one catalogue
	maxTools     = 2_000  // tools in one listing
	maxPages     = 1_000  // pages of one catalogue
	maxToolPages = 100    // pages of one tool listing
	maxIdlePages = 5      // pages in a row that add nothing
)

// pager follows a list's cursors. A probe fetches each page from the seller and a score
// finds it in the record, so both stop at the same point.
type pager struct {
	fetch     func(cursor string) *evidence.Call // nil for a page that was never asked for
	asked     map[string]bool
	idlePages int
	fault     *evidence.Fault // of the page that failed
}

func newPager(fetch func(cursor string) *evidence.Call) *pager {
	return &pager{fetch: fetch, asked: map[string]bool{}}
}

// next returns the page at a cursor, or else why it cannot be had. Added says whether
// the page before held anything new.
func (p *pager) next(cursor string, added bool) (*evidence.Call, wording.Message) {
	p.idlePages++
	if added {
		p.idlePages = 0
	}
	switch {
	case cursor == "":
		return nil, wording.Say("the seller has more, but gave no cursor to ask for them")
	case redact.Unrecoverable(cursor):
		return nil, wording.Say("the seller's cursor holds a secret, so it could not be sent back")
	case p.asked[cursor] || p.idlePages >= maxIdlePages:
		return nil, wording.Say("the seller's pages went round in a circle")
	case len(p.asked)+1 >= maxPages:
		return nil, wording.Say("it has more than the limit of %d pages", maxPages)
	}
	p.asked[cursor] = true
	page := p.fetch(cursor)
	if page == nil {
		return nil, wording.Say("its next page was not recorded")
	}
	p.fault = faultOf(page)
	if p.fault != nil {
		return nil, wording.Say("a page failed: %s", p.fault.Reason())
	}
	return page, wording.Message{}
}
