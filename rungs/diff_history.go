package rungs

import (
	"cmp"
	"slices"
	"time"
)

// HistoryFormatVersion is the version of a history's JSON.
const HistoryFormatVersion = 1

// History is each seller's rung over a series of sweeps.
type History struct {
	Sweeps  []HistorySweep
	Tracks  []Track
	Notices []string
}

// HistorySweep is one sweep of the series.
type HistorySweep struct {
	Name       string    `json:"name"`
	Started    time.Time `json:"started"`
	Unfinished bool      `json:"unfinished"`
}

// Track is one seller's points, one for each sweep.
type Track struct {
	Seller
	Points []Point
}

// Point is a seller in one sweep. It is small, as there is one for every seller and sweep.
type Point struct {
	ceiling int8
	status  int8 // a position in Statuses, from 1; 0 if the sweep lacks the seller
	Partial bool
}

// Ceiling returns the rung, or 0 if there is none.
func (p Point) Ceiling() Rung { return Rung(p.ceiling) }

// Status returns the seller's status, which is empty if the sweep lacks the seller.
func (p Point) Status() Status {
	if p.status == 0 {
		return ""
	}
	return Statuses[p.status-1]
}

// Add appends a sweep, which is later than those before it.
func (h *History) Add(sweep HistorySweep, side Side) {
	known := make([]Seller, len(h.Tracks))
	for i := range h.Tracks {
		known[i], h.Tracks[i].Points = h.Tracks[i].Seller, append(h.Tracks[i].Points, Point{})
	}
	h.Sweeps = append(h.Sweeps, sweep)
	for i, partner := range MatchSellers(known, side.Sellers()) {
		if partner < 0 {
			partner, h.Tracks = len(h.Tracks), append(h.Tracks, Track{Points: make([]Point, len(h.Sweeps))})
		}
		s, track := side.Snapshots[i], &h.Tracks[partner]
		name, endpoint := cmp.Or(s.Name, track.Name), cmp.Or(s.Endpoint, track.Endpoint) // an outage shows neither
		track.Seller = s.Seller
		track.Name, track.Endpoint = name, endpoint
		track.Points[len(h.Sweeps)-1] = Point{int8(s.Ceiling), int8(slices.Index(Statuses, s.Status) + 1), s.Partial}
	}
}

// Ends returns the first and the last rung that the seller was given, or zeros.
func (t Track) Ends() (first, last Rung) {
	for _, point := range t.Points {
		first, last = cmp.Or(first, point.Ceiling()), cmp.Or(point.Ceiling(), last)
	}
	return first, last
}

// Peak returns the highest rung that the seller was given.
func (t Track) Peak() (peak Rung) {
	for _, point := range t.Points {
		peak = max(peak, point.Ceiling())
	}
	return peak
}

// Sort puts first the sellers furthest below their peak, then those that rose most,
// then the highest.
func (h *History) Sort() {
	slices.SortStableFunc(h.Tracks, func(a, b Track) int {
		aFirst, aLast := a.Ends()
		bFirst, bLast := b.Ends()
		return cmp.Or(cmp.Compare(b.Peak()-bLast, a.Peak()-aLast), cmp.Compare(bLast-bFirst, aLast-aFirst), cmp.Compare(bLast, aLast), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Key, b.Key))
	})
}
