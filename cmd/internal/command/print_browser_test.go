//go:build browser

package command

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/browsertest"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/rungs"
)

// What is folded away on the screen must still reach the paper.
func TestSavedPagesPrintWhole(t *testing.T) {
	index := filepath.Join(sweepOfNames(t), sweepdir.IndexFile)
	dir := t.TempDir()
	t.Chdir(dir)
	high, low, _ := threeCards(t)
	last := low
	last.Name = "Müller TV"
	storeSweep(t, "all/1", 1, true, slices.Repeat([]rungs.Scorecard{high}, 100)...)
	storeSweep(t, "all/2", 2, true, append(slices.Repeat([]rungs.Scorecard{low}, 99), last)...)
	expect(t, "diff all/1 all/2 -o diff.html", 1)
	expect(t, "history all -o history.html", 0)
	expect(t, "demo rung-3 -o scorecard.html", 0)

	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		wantOnPaper := func(name string, phrases ...string) {
			t.Helper()
			paper := b.Print(name)
			for _, phrase := range phrases {
				if !strings.Contains(paper, phrase) {
					t.Errorf("the printed %s lacks %q", name, phrase)
				}
			}
		}
		for _, name := range []string{"diff", "history"} {
			b.Open(filepath.Join(dir, name+".html"))
			b.Await(`one('.fold').offsetHeight <= innerHeight && window.find('Müller TV')`)
			b.Look(name + "-found")
			wantOnPaper(name, "Müller TV")
		}
		wholeScorecard := []string{"Excerpt", "Calls made", "The method and its limits"}
		b.Open(filepath.Join(dir, "scorecard.html"))
		// Nothing rests on a browser's printing what a closed details element holds.
		b.Await(`!one('details > :not(summary)') && one('.proof').offsetHeight === 0`)
		wantOnPaper("scorecard", wholeScorecard...)
		b.Press(".items summary", browsertest.Enter)
		b.Await(`one('.proof').offsetHeight > 0`)

		b.Open(index)
		wantOnPaper("index", "Müller Straße", "Red Hill", "Misleading")
		b.Press("#list a", browsertest.Enter)
		b.Await(`one('#sweep').hidden`)
		wantOnPaper("index-seller", wholeScorecard...)
	})
}
