//go:build browser

package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
)

// sweepPage is a sweep's index in Chromium. With RUNGCHECK_SCREENSHOTS set to a folder,
// it saves pictures there.
type sweepPage struct {
	*testing.T
	ctx context.Context
}

func openSweepPage(t *testing.T, dir string) sweepPage {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(
		ctx,
		append(chromedp.DefaultExecAllocatorOptions[:], chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	p := sweepPage{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 900),
		chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(dir, sweepdir.IndexFile))))
	return p
}

func (p sweepPage) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p sweepPage) holds(condition string) {
	p.Helper()
	script := `{ const one = s => document.querySelector(s), text = s => one(s).innerText; Boolean(` + condition + `) }`
	var holds bool
	var err error
	for deadline := time.Now().Add(10 * time.Second); !holds &&
		time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		holds, err = chromedp.Run(p.ctx, chromedp.Evaluate[bool](script))
	}
	if !holds {
		p.Fatalf("never true: %s (%v)", condition, err)
	}
}

func (p sweepPage) press(selector, keys string) {
	p.Helper()
	p.holds(fmt.Sprintf(`one(%q).focus() ?? document.activeElement.matches(%[1]q)`, selector))
	p.do(chromedp.KeyEvent(keys))
}

// look checks, narrow and wide, that nothing sticks out of the page.
func (p sweepPage) look(name, from string) {
	p.Helper()
	for _, width := range []int64{320, 760, 1280} {
		p.do(chromedp.EmulateViewport(width, 1200))
		p.holds(fmt.Sprintf(`one(%q).scrollIntoView() ?? true`, from))
		p.holds(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		if folder := os.Getenv("RUNGCHECK_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
			if err != nil {
				p.Fatal(err)
			}
			writeFile(p.T, filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", filepath.Base(p.Name()), name, width)),
				string(picture))
		}
	}
}

func TestSweepIndexInABrowser(t *testing.T) {
	const markup = `</script><img src=x onerror=document.title=1>`
	for _, count := range []int{20, 2000} {
		t.Run(fmt.Sprint("index-", count), func(t *testing.T) {
			list := "name,url\nPending,to follow\n"
			dir := t.TempDir()
			each := count / len(fixtures.Demos)
			for _, demo := range fixtures.Demos {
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
			p := openSweepPage(t, dir)
			matches := func(n int) { p.holds(fmt.Sprintf(`text('#count').startsWith('%d of %d match')`, n, count)) }
			first := func(name string) { p.holds(fmt.Sprintf(`text('#list a') === %q`, name)) }

			matches(count)
			first("Larkfield Television 0")
			p.look("top", "main")
			p.press(`[data-sort=rank] button`, kb.Enter)
			first("Ironbridge Outdoor 0")
			if count > 100 {
				p.press("#more", kb.Enter)
				p.holds(`one('#list').rows.length === 200`)
			}
			p.press(`[data-field="5 could_not_see"]`, kb.Enter)
			matches(3 * each)
			p.press("#field", kb.Home)
			p.press("#rung", kb.End+kb.ArrowUp+kb.ArrowUp)
			matches(3 * each)
			p.press(`[data-sort=name] button`, kb.Enter)
			first(markup)
			p.look("table", "#fields")
			p.press("#search", "onerror")
			matches(1)

			p.press("#list a", kb.Enter)
			p.holds(`text('#seller').includes('costs the whole budget') && text('#seller').includes('Eight questions')`)
			p.holds(`!one('img') && document.title.startsWith('</script>')`)
			p.holds(`performance.getEntriesByType('resource').length === 0`)
			p.look("scorecard", "#seller")
			p.holds(`history.back() ?? true`)
			p.holds(`one('#seller').hidden && document.activeElement.matches('#list a')`)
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
	p := openSweepPage(t, sweepOfNames(t))
	only := func(name string) {
		t.Helper()
		p.holds(fmt.Sprintf(`one('#list').rows.length === 1 && text('#list a') === %q`, name))
	}
	for query, name := range map[string]string{
		"red":            "Red Hill",
		"STRASSE muller": "Müller Straße",
		"방송":             "한국방송",
		"oats.example":   "Müller Straße",
		"danger":         "Misleading",
	} {
		p.holds(fmt.Sprintf(`(one('#search').value = %q) && one('#search').dispatchEvent(new Event('input'))`, query))
		only(name)
	}
	p.press("#alerts a", kb.Enter)
	only("Misleading")
	p.holds(`text('#list .alerted .tag') === 'Danger'`)
}

func TestASellerInTheIndexHasAnAddressAndPrintsWhole(t *testing.T) {
	p := openSweepPage(t, sweepOfNames(t))
	p.press("#search", "hill")
	p.press("#list a", kb.Enter)
	p.holds(`text('#seller h1') === 'Red Hill' && location.hash.startsWith('#seller=')`)
	p.do(chromedp.Reload())
	p.holds(`text('#seller h1') === 'Red Hill' && one('#sweep').hidden`)

	p.holds(`dispatchEvent(new Event('beforeprint')) && !one('#seller details:not([open])')`)
	p.holds(`['Excerpt', 'Calls made', 'The method and its limits'].every(part => text('#seller').includes(part))`)
	p.press("#back", kb.Enter)
	p.holds(`one('#seller').hidden && !one('#sweep').hidden`)
}
