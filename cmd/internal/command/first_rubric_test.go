package command

import (
	"os"
	"path/filepath"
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
