package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/cmd/internal/sweepdir"
)

// Release 0.1.0 made these two sweeps, which must never be made again. Between them, three
// of four sellers changed a term that its scorecards did not store.
const (
	firstRubric = "testdata/first-rubric"
	january     = firstRubric + "/2027-01"
	february    = firstRubric + "/2027-02"
)

func TestAnOldSweepsEvidenceShowsWhatItsScorecardsLeftOut(t *testing.T) {
	expect(t, "diff "+january+" "+february, 1, "3 of 4 sellers got worse",
		"was up to 10%; now up to 2%", "now invalid", "was 30% of what is left; now 60%")
	expect(t, "diff "+january+" "+january, 0)
	expect(t, "history "+firstRubric, 0, "3 sellers", "Steady: 1 seller")
}

func TestAnOldScorecardAloneSaysWhatItCannotShow(t *testing.T) {
	alone := filepath.Join(t.TempDir(), "old.jsonl")
	if err := os.WriteFile(alone, []byte(readFile(t, january, sweepdir.ScorecardsFile)), 0o600); err != nil {
		t.Fatal(err)
	}
	codes := map[string]int{"Garbled": 3, "Rewritten": 3, "Tighter": 0, "Steady": 0}
	for _, seller := range readCards(t, readFile(t, february, sweepdir.ScorecardsFile)) {
		today := filepath.Join(february, seller.Listing.Evidence)
		result := shell{}.run(t, "diff", alone, today).want(t, codes[seller.Name])
		if seller.Name != "Steady" {
			result.want(t, codes[seller.Name], "was not stored")
		}
	}
}

func TestTwoOldScorecardsAloneSayWhatTheyCannotShow(t *testing.T) {
	folder := t.TempDir()
	alone := func(sweep, name string) string {
		path := filepath.Join(folder, filepath.Base(sweep)+name+".json")
		for line := range strings.Lines(readFile(t, sweep, sweepdir.ScorecardsFile)) {
			if readCards(t, line)[0].Name != name {
				continue
			}
			if err := os.WriteFile(path, []byte(line), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return path
	}
	for _, test := range []struct {
		name string
		code int
		says string
	}{
		{"Tighter", 3, "cannot show whether this changed"},
		{"Rewritten", 3, "at odds with what is published"},
		{"Garbled", 0, "would not show"}, // its two scorecards are those of an ordinary seller
	} {
		old := alone(january, test.name)
		shell{}.run(t, "diff", old, alone(february, test.name)).want(t, test.code, test.says)
		shell{}.run(t, "diff", old, old).want(t, 0)
	}
}
