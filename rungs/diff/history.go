package diff

import (
	"cmp"
	"slices"
	"time"

	"rungcheck/rungs"
)

// History is each seller's rung over a series of sweeps.
type History struct {
	Sweeps []Sweep
	Tracks []Track
}

// Sweep is one sweep of the series.
type Sweep struct {
	Name       string    `json:"name"`
	Started    time.Time `json:"started"`
	Unfinished bool      `json:"unfinished"`
}

// Track is one seller's points, one for each sweep.
type Track struct {
	Seller
	Points []Point

	lastScored *Snapshot
	// accepted is the last snapshot that was neither worse nor less visible than the one
	// accepted before it. Terms that changed during an outage are still held against it.
	accepted      *Snapshot
	belowAccepted bool // its last rung is, by its own doing
}

// Point is a seller in one sweep.
type Point struct {
	Status  rungs.Status `json:"status"` // empty if the sweep lacks the seller
	Ceiling rungs.Rung   `json:"ceiling"`
	Partial bool         `json:"partial"`
	Sandbox bool         `json:"sandbox"`
	// Worse says that something is worse than it was in an earlier sweep, whatever the ceiling did.
	Worse bool `json:"worse"`
	// Moved says why the ceiling is not the last one that the seller had. It is empty if it is.
	Moved Kind `json:"moved,omitzero"`
}

// Unscored reports whether the sweep has the seller, and no rung for it.
func (p Point) Unscored() bool { return p.Status != "" && p.Status != rungs.Scored }

func (p Point) standsAs(other Point) bool {
	p.Moved = other.Moved // how it came there is no part of how it stands
	return p == other
}

// Add appends a sweep, which is later than those before it.
func (h *History) Add(sweep Sweep, side Side) {
	h.Sweeps = append(h.Sweeps, sweep)
	known := make([]Seller, len(h.Tracks))
	for i := range h.Tracks {
		known[i] = h.Tracks[i].Seller
		h.Tracks[i].Points = append(h.Tracks[i].Points, Point{})
	}
	for i, partner := range Match(known, side.Sellers()) {
		if partner == NoPartner {
			partner = len(h.Tracks)
			h.Tracks = append(h.Tracks, Track{Points: make([]Point, len(h.Sweeps))})
		}
		h.Tracks[partner].record(side.Snapshots[i])
	}
}

// record fills in the track's last point.
func (t *Track) record(s *Snapshot) {
	seller := s.Seller
	// An outage shows neither a name nor an endpoint.
	seller.Name = cmp.Or(s.Name, t.Name)
	seller.Endpoint = cmp.Or(s.Endpoint, t.Endpoint)
	t.Seller = seller

	point := Point{Status: s.Status, Ceiling: s.Ceiling, Partial: s.Partial}
	if s.scored() {
		point.Sandbox = s.sandbox
		point.Moved = whyMoved(t.lastScored, s)
		point.Worse = t.judge(s)
		t.lastScored = s
	}
	t.Points[len(t.Points)-1] = point
}

// judge reports whether a snapshot is worse than the accepted one, and accepts it if it is as good.
func (t *Track) judge(s *Snapshot) (worse bool) {
	var changes []Change
	if t.accepted != nil {
		changes = Snapshots(t.accepted, s).Changes
	}
	t.belowAccepted = ceilingKind(changes) == Worse
	// No later sweep can show what an old one did not store, so that holds none back.
	changes = slices.DeleteFunc(changes, func(change Change) bool { return change.Old == Value(NotStored) })
	kind, found := mostPressing(changes, Worse, LostVisibility)
	if !found {
		t.accepted = s
	}
	return kind == Worse
}

// whyMoved returns the kind of the change in a seller's ceiling, if there is one.
func whyMoved(old, new *Snapshot) Kind {
	switch {
	case old == nil || old.Ceiling == new.Ceiling:
		return ""
	case old.sandbox && !new.sandbox: // the simulated rung was never the seller's
		return GainedVisibility
	}
	return ceilingKind(Snapshots(old, new).Changes)
}

func ceilingKind(changes []Change) Kind {
	for _, change := range changes {
		if change.Topic == OfCeiling {
			return change.Kind
		}
	}
	return ""
}

// Last returns the seller's point in the latest sweep.
func (t Track) Last() Point { return t.Points[len(t.Points)-1] }

// NoLongerScored reports whether the seller once had a rung, and the latest sweep could not score it.
func (t Track) NoLongerScored() bool { return t.lastScored != nil && t.Last().Unscored() }

// Since returns the first sweep from which the seller has stood as it does now.
func (t Track) Since() int {
	last := t.Last()
	start := len(t.Points) - 1
	for start > 0 && t.Points[start-1].standsAs(last) {
		start--
	}
	return start
}
