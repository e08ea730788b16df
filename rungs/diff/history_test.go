package diff_test

import (
	"strings"
	"testing"

	"rungcheck/rungs"
	"rungcheck/rungs/diff"
)

func TestTrendAndSince(t *testing.T) {
	cards := map[string]*rungs.Scorecard{
		"5":       score(t, governed(30)),
		"4":       score(t),
		"3":       score(t, without("cancellation_policy")),
		"dear":    score(t, fee(share(0.9))),
		"hidden":  score(t, hiddenSchemas),
		"both":    score(t, hiddenSchemas, without("cancellation_policy")),
		"sandbox": score(t, simulated),
		"locked":  score(t, locked),
		"empty":   score(t, products()),
	}
	for _, card := range cards {
		card.Target = addressA
		card.Endpoint = addressA
	}
	for _, test := range []struct {
		sweeps string // a dot is a sweep that lacks the seller
		trend  diff.Trend
		since  int
	}{
		{"4 4 4", diff.Steady, 0},
		{"4 3 3", diff.Fell, 1},
		{"3 4 3", diff.Fell, 2},
		{"3 locked 4", diff.Rose, 2},
		{"4 3 4", diff.Recovered, 2},
		{"4 locked 4", diff.Recovered, 2},
		{"5 4 4", diff.Remeasured, 1},
		{"4 5 4", diff.Remeasured, 2},
		{"5 4 3", diff.Fell, 2},
		{"5 3", diff.Fell, 1},
		{"4 locked locked", diff.NoLongerScored, 1},
		{"4 locked empty", diff.NoLongerScored, 2},
		{"locked empty", diff.NeverScored, 1},
		{"4 dear dear", diff.WorseTerms, 1},
		{"4 locked dear", diff.WorseTerms, 2},
		{"4 . dear", diff.WorseTerms, 2},
		{"4 hidden dear", diff.WorseTerms, 2},
		{"dear 4 dear", diff.WorseTerms, 2},
		{"4 dear 4", diff.Recovered, 2},
		{"dear 4 4", diff.Steady, 0},
		{"4 hidden hidden", diff.SeenOtherwise, 1},
		{"hidden 4", diff.SeenOtherwise, 1},
		{"4 hidden 4", diff.Recovered, 2},
		{"4 hidden 3", diff.Fell, 2},
		{"4 both hidden 4", diff.Recovered, 3},
		{"3 sandbox", diff.SeenOtherwise, 1},
		{"3 sandbox 3", diff.Recovered, 2},
		{"5 dear", diff.WorseTerms, 1},
		{"4 sandbox", diff.Steady, 1},
		{"4 . .", diff.Left, 1},
		{". 4", diff.NewlyScored, 1},
		{"locked 4 4", diff.NewlyScored, 1},
	} {
		var history diff.History
		for name := range strings.FieldsSeq(test.sweeps) {
			var side diff.Side
			if card := cards[name]; card != nil {
				side.Snapshots = []*diff.Snapshot{diff.Take(card)}
			}
			history.Add(diff.Sweep{}, side)
		}
		track := history.Tracks[0]
		if len(history.Tracks) != 1 || track.Trend() != test.trend || track.Since() != test.since {
			t.Errorf("%s: %s since %d, want %s since %d", test.sweeps, track.Trend(), track.Since(), test.trend,
				test.since)
		}
	}
}
