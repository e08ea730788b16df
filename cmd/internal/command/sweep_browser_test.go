//go:build browser

package command

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"rungcheck/cmd/internal/browsertest"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
)

func openIndex(t *testing.T, dir string) *browsertest.Browser {
	t.Helper()
	b := browsertest.Chromium(t)
	b.Open(filepath.Join(dir, sweepdir.IndexFile))
	return b
}

func TestSweepIndexInABrowser(t *testing.T) {
	const markup = `</script><img src=x onerror=document.title=1>`
	// The seller with live buys has the rung of another, so it shows nothing more here.
	demos := slices.DeleteFunc(slices.Clone(fixtures.Demos), func(d fixtures.Demo) bool { return d.Name == "trading" })
	for _, count := range []int{20, 2000} {
		t.Run(fmt.Sprint("index-", count), func(t *testing.T) {
			list := "name,url\nPending,to follow\n"
			dir := t.TempDir()
			each := count / len(demos)
			for _, demo := range demos {
				seller := demo.Seller()
				address := fixtures.Start(t, seller).URL
				for n := range each {
					name := fmt.Sprintf("%s %d", seller.Name, n)
					if n == 1 && demo.Name == "rung-3" {
						name = markup
					}
					list += fmt.Sprintf("%s,%s?tenant=%d\n", name, address, n)
				}
			}
			shell{stdin: list}.run(t, "sweep", "-", "--out", dir, "--allow-private").want(t, 0)
			b := openIndex(t, dir)
			matches := func(n int) { b.Await(`text('#count').startsWith('%d of %d match')`, n, count) }
			first := func(name string) { b.Await(`text('#list a') === %q`, name) }

			matches(count)
			first("Larkfield Television 0")
			b.Look(fmt.Sprint("index-top-", count))
			b.Press(`[data-sort=rank] button`, browsertest.Enter)
			first("Ironbridge Outdoor 0")
			if count > 100 {
				b.Press("#more", browsertest.Enter)
				b.Await(`one('#list').rows.length === 200`)
			}
			b.Press(`[data-field="5 could_not_see"]`, browsertest.Enter)
			matches(3 * each)
			b.Press("#field", browsertest.Home)
			b.Press("#rung", browsertest.End+browsertest.ArrowUp+browsertest.ArrowUp)
			matches(3 * each)
			b.Press(`[data-sort=name] button`, browsertest.Enter)
			first(markup)
			b.Look(fmt.Sprint("index-table-", count))
			b.Press("#search", "onerror")
			matches(1)

			b.Press("#list a", browsertest.Enter)
			b.Await(`text('#seller').includes('costs the whole budget') && text('#seller').includes('Eight questions')`)
			b.Await(`!one('img') && document.title.startsWith('</script>')`)
			b.Await(`performance.getEntriesByType('resource').length === 0`)
			b.Look(fmt.Sprint("index-scorecard-", count))
			b.Await(`history.back() ?? true`)
			b.Await(`one('#seller').hidden && document.activeElement.matches('#list a')`)
			matches(1)
		})
	}
}

// sweepOfNames sweeps a seller with a write marked read-only, and a harmless one under several names and brands.
func sweepOfNames(t *testing.T) (dir string) {
	t.Helper()
	harmless := fixtures.Start(t, fixtures.Full()).URL
	misleading := fixtures.Full().With(func(s *fixtures.Seller) { s.Tool("create_media_buy").ReadOnly = new(true) })
	list := "name,url,brand\n" +
		"Müller Straße," + harmless + ",oats.example\n" +
		"Red Hill," + harmless + ",rye.example\n" +
		"한국방송," + harmless + ",rice.example\n" +
		"Misleading," + fixtures.Start(t, misleading).URL + ",\n"
	dir = t.TempDir()
	shell{stdin: list}.run(t, "sweep", "-", "--out", dir, "--allow-private").want(t, 0)
	return dir
}

func TestTheIndexFindsSellersByTheirWords(t *testing.T) {
	b := openIndex(t, sweepOfNames(t))
	only := func(name string) {
		t.Helper()
		b.Await(`one('#list').rows.length === 1 && text('#list a') === %q`, name)
	}
	for query, name := range map[string]string{
		"red":            "Red Hill",
		"STRASSE muller": "Müller Straße",
		"방송":             "한국방송",
		"oats.example":   "Müller Straße",
		"danger":         "Misleading",
	} {
		b.Await(`(one('#search').value = %q) && one('#search').dispatchEvent(new Event('input'))`, query)
		only(name)
	}
	b.Press("#alerts a", browsertest.Enter)
	only("Misleading")
	b.Await(`text('#list .alerted .tag') === 'Danger'`)
}

func TestASellerInTheIndexHasAnAddressAndPrintsWhole(t *testing.T) {
	b := openIndex(t, sweepOfNames(t))
	b.Press("#search", "hill")
	b.Press("#list a", browsertest.Enter)
	b.Await(`text('#seller h1') === 'Red Hill' && location.hash.startsWith('#seller=')`)
	b.Reload()
	b.Await(`text('#seller h1') === 'Red Hill' && one('#sweep').hidden`)

	b.Press("#seller .items summary", browsertest.Enter)
	b.Await(`['Excerpt', 'Calls made', 'The method and its limits'].every(part => text('#seller').includes(part))`)
	b.Press("#back", browsertest.Enter)
	b.Await(`one('#seller').hidden && !one('#sweep').hidden`)
}
