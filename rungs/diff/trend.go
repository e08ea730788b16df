package diff

import (
	"cmp"
	"slices"

	"rungcheck/rungs"
)

// Trend says how a seller has fared over the whole series.
type Trend string

// The trends.
const (
	Fell           Trend = "fell"             // it ended below an earlier rung, by its own doing
	NoLongerScored Trend = "no_longer_scored" // it had a rung, and the latest sweep could not score it
	WorseTerms     Trend = "worse_terms"      // something other than its rung is worse than it was
	SeenOtherwise  Trend = "seen_otherwise"   // its rung moved with how much could be seen
	Rose           Trend = "rose"
	NewlyScored    Trend = "newly_scored" // the first sweep lacked it, or could not score it
	Recovered      Trend = "recovered"    // it was worse or not to be seen for a time, and is back where it began
	Remeasured     Trend = "remeasured"   // its rung moved only with the way that it was measured
	Left           Trend = "left"         // the latest sweep lacks it
	Steady         Trend = "steady"
	NeverScored    Trend = "never_scored"
)

// Trends lists the trends, from the most pressing.
func Trends() []Trend {
	return []Trend{
		Fell, NoLongerScored, WorseTerms, SeenOtherwise, Rose, NewlyScored, Recovered, Remeasured, Left, Steady,
		NeverScored,
	}
}

// course sums up a seller's moves over time. Only the moves that were the seller's doing
// count in net and peak: not those of a new rubric, or of a catalogue cut short.
type course struct {
	firstRung, highestRung, lastRung rungs.Rung

	net        int  // rungs above the first one, at the end
	peak       int  // and at the highest
	lastMove   Kind // of the ceiling
	worse      bool // at its last rung
	wavered    bool // it moved, was worse, or could not be scored after it once had been
	seenMore   bool // a move came from gained visibility
	remeasured bool // a move came from a change of measure
}

func (t Track) course() course {
	var c course
	for _, point := range t.Points {
		switch {
		case point.Ceiling > 0:
			c.add(point)
		case point.Unscored() && c.lastRung > 0:
			c.wavered = true
		}
	}
	return c
}

// add takes in the next point that has a rung.
func (c *course) add(point Point) {
	switch point.Moved {
	case Worse, Better:
		c.net += int(point.Ceiling - c.lastRung)
		c.peak = max(c.peak, c.net)
	case GainedVisibility:
		c.seenMore = true
	case ChangedMeasure:
		c.remeasured = true
	}
	if point.Worse || (point.Moved != "" && point.Moved != ChangedMeasure) {
		c.wavered = true
	}
	c.lastMove = cmp.Or(point.Moved, c.lastMove)
	c.worse = point.Worse
	c.firstRung = cmp.Or(c.firstRung, point.Ceiling)
	c.highestRung = max(c.highestRung, point.Ceiling)
	c.lastRung = point.Ceiling
}

// Trend returns the most pressing trend that fits the seller.
func (t Track) Trend() Trend {
	c := t.course()
	switch {
	case c.lastRung == 0:
		return NeverScored
	case c.lastRung < c.highestRung && (c.net < c.peak || t.belowAccepted):
		return Fell
	case t.NoLongerScored():
		return NoLongerScored
	case c.worse:
		return WorseTerms
	case c.lastMove == LostVisibility:
		return SeenOtherwise
	case c.net > 0 && c.lastRung > c.firstRung:
		return Rose
	case c.seenMore && c.lastRung != c.firstRung:
		return SeenOtherwise
	case t.Last().Status == "":
		return Left
	case t.Points[0].Ceiling == 0:
		return NewlyScored
	case c.remeasured && c.lastRung != c.firstRung:
		return Remeasured
	case c.wavered:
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
