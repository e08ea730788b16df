//go:build browser

package command

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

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
	for _, page := range []struct {
		name, command string
		code          int
	}{
		{"diff", "diff all/1 all/2", 1},
		{"history", "history all", 0},
	} {
		if err := os.Mkdir(page.name, 0o700); err != nil {
			t.Fatal(err)
		}
		expect(t, page.command+" -o "+page.name+"/index.html", page.code)
		p := openSweepPage(t, filepath.Join(dir, page.name))
		p.holds(`!text('main').includes('Müller')`) // it is folded away

		p.press(".search input", "muller")
		p.holds(`text('main').includes('Müller TV') && !text('main').includes('Harbourlight')`)
		p.holds(`one('.search input').select() ?? true`)
		p.press(".search input", "red")
		p.holds(`text('output') === '0 found'`) // "scored" does not start so

		p.do(chromedp.Reload(), chromedp.EmulateViewport(320, 1400))
		p.holds(`document.querySelectorAll('details').forEach(fold => fold.open = true) ?? true`)
		p.holds(`document.documentElement.scrollWidth <= 320`)
	}
}
