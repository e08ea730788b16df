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
}

// Point is a seller in one sweep.
type Point struct {
	Status  rungs.Status `json:"status"` // empty if the sweep lacks the seller
	Ceiling rungs.Rung   `json:"ceiling"`
	Partial bool         `json:"partial"`
	// Moved says why the ceiling is not the last one that the seller had. It is empty if it is.
	Moved Kind `json:"moved,omitzero"`
}

// Unscored reports whether the sweep has the seller, and no rung for it.
func (p Point) Unscored() bool { return p.Status != "" && p.Status != rungs.Scored }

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
		point.Moved = ceilingKind(t.lastScored, s)
		t.lastScored = s
	}
	t.Points[len(t.Points)-1] = point
}

// ceilingKind returns the kind of the change in a seller's ceiling, if there is one.
func ceilingKind(old, new *Snapshot) Kind {
	if old == nil || old.Ceiling == new.Ceiling {
		return ""
	}
	for _, change := range Snapshots(old, new).Changes {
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
	for start > 0 && t.Points[start-1].Status == last.Status && t.Points[start-1].Ceiling == last.Ceiling {
		start--
	}
	return start
}

// Trend says how a seller has fared over the whole series.
type Trend string

// The trends.
const (
	Fell           Trend = "fell"             // it ended below an earlier rung
	NoLongerScored Trend = "no_longer_scored" // it had a rung, and the latest sweep could not score it
	Rose           Trend = "rose"
	NewlyScored    Trend = "newly_scored" // the first sweep lacked it, or could not score it
	Recovered      Trend = "recovered"    // it dipped or could not be scored for a time, and is back where it began
	Remeasured     Trend = "remeasured"   // its rung moved only with the way that it was measured
	Left           Trend = "left"         // the latest sweep lacks it
	Steady         Trend = "steady"
	NeverScored    Trend = "never_scored"
)

// Trends lists the trends, from the most pressing.
func Trends() []Trend {
	return []Trend{Fell, NoLongerScored, Rose, NewlyScored, Recovered, Remeasured, Left, Steady, NeverScored}
}

// course sums up a seller's moves over time. A move that came only from a change in how it
// was measured, such as a new rubric, is not counted in net or peak.
type course struct {
	lastRung   rungs.Rung
	net        int // rungs above the first one, at the end
	peak       int // and at the highest
	moved      bool
	remeasured bool // the measure changed at some point
	outage     bool // it could not be scored after it once had been
}

func (t Track) course() course {
	var c course
	for _, point := range t.Points {
		switch {
		case point.Ceiling == 0:
			c.outage = c.outage || (point.Unscored() && c.lastRung > 0)
			continue
		case point.Moved == ChangedMeasure:
			c.remeasured = true
		case point.Moved != "":
			c.moved = true
			c.net += int(point.Ceiling - c.lastRung)
			c.peak = max(c.peak, c.net)
		}
		c.lastRung = point.Ceiling
	}
	return c
}

// Trend returns the most pressing trend that fits the seller.
func (t Track) Trend() Trend {
	c := t.course()
	switch {
	case c.lastRung == 0:
		return NeverScored
	case c.net < c.peak:
		return Fell
	case t.NoLongerScored():
		return NoLongerScored
	case c.net > 0:
		return Rose
	case t.Last().Status == "":
		return Left
	case t.Points[0].Ceiling == 0:
		return NewlyScored
	case c.moved || c.outage:
		return Recovered
	case c.remeasured:
		return Remeasured
	}
	return Steady
}

// Sort orders the sellers by trend, then by how far they moved, then from the highest rung.
func (h *History) Sort() {
	slices.SortStableFunc(h.Tracks, func(a, b Track) int {
		first, second := a.course(), b.course()
		return cmp.Or(
			cmp.Compare(slices.Index(Trends(), a.Trend()), slices.Index(Trends(), b.Trend())),
			cmp.Compare(second.peak-second.net, first.peak-first.net),
			cmp.Compare(second.net, first.net),
			cmp.Compare(second.lastRung, first.lastRung),
			cmp.Compare(a.Target, b.Target),
			cmp.Compare(a.Key, b.Key),
		)
	})
}
