//go:build browser

package command

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/browsertest"
	"rungcheck/rungs"
)

func TestSavedDiffAndHistoryInABrowser(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	high, low, locked := threeCards(t)
	muller := low
	muller.Name = "Müller TV"
	storeSweep(t, "all/1", 1, true, slices.Repeat([]rungs.Scorecard{high}, 100)...)
	storeSweep(t, "all/2", 2, true, append(slices.Repeat([]rungs.Scorecard{low}, 98), locked, muller)...)
	expect(t, "diff all/1 all/2 -o diff.html", 1)
	expect(t, "history all -o history.html", 0)

	b := browsertest.Chromium(t)
	for _, name := range []string{"diff", "history"} {
		b.Open(filepath.Join(dir, name+".html"))
		b.Press(".search input", "muller")
		b.Await(`text('main').includes('Müller TV') && !text('main').includes('Harbourlight')`)
		b.Look(name)
		b.Reload()
		b.Press(".search input", "red")
		b.Await(`text('output') === '0 found'`) // "scored" does not start so
	}

	b.Reload()
	b.Look("market")
	if chart := readFile(t, b.Download(`[download="rungs.svg"]`, ".svg")); !strings.Contains(chart, "on each rung") {
		t.Errorf("the saved chart is:\n%s", chart)
	}
}
