//go:build browser

package ui_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/cmd/internal/browsertest"
	"rungcheck/fixtures"
	"rungcheck/probe/discovery"
	"rungcheck/table"
)

func TestBrowserChecksAListStopsAndUnlocksOneSeller(t *testing.T) {
	b := browsertest.Chromium(t)
	s := serve(t)
	held, release := slow(fixtures.Full())
	lockedAddress := fixtures.Start(t, locked(fixtures.Full())).URL
	pasted := "Acme TV\t" + fixtures.Start(t, openSeller()).URL + "\nTortoise\t" + fixtures.Start(t, held).URL +
		"\nBolt\t" + lockedAddress
	b.Open(s.root)
	b.Paste("sellers", pasted+" tbc")
	b.Type("budget", "10,000 USD"+enter)
	b.Sees(`[id="sellers.mistake"]`, "In the line with "+lockedAddress)
	b.Await(`byId('sellers').value.slice(byId('sellers').selectionStart).startsWith('Bolt')`)
	b.Paste("sellers", pasted)
	b.Follow("#add .primary")
	b.Sees("#overview", "Checking 1 line", "Acme TV", "It wants credentials")
	b.Look("plan-checking")

	b.Follow("#stop")
	b.Await(`byId('sellers').value === %q && text('#lines').includes('The check was stopped')`, pasted)
	if file := readFile(t, b.Download(`a[href$="plan.csv"]`, ".csv")); !strings.Contains(file, "Tortoise") {
		t.Errorf("the unchecked seller is left out:\n%s", file)
	}
	release()
	b.Open(s.root + s.linePaths()[2])
	b.Type("token", token+enter)
	b.Sees(".score", "4")
	b.Follow(".back")
	b.Follow(`a[href$="/comparison"]`)
	b.Sees(".headline", "Bolt ranks first")
	b.Look("comparison")
	b.Follow(".back")
	b.Follow("#check-all")
	b.Await(`all('#lines .rung').length === 3`)
}

func TestBrowserTakesAWorkbookAndFollowsTheCommandLine(t *testing.T) {
	b := browsertest.Chromium(t)
	s := serve(t)
	dir := t.TempDir()
	commandLine(t, 1, "plan", "--demo", "--out", s.folder)
	b.Open(s.root)
	b.Sees("#worse", "Broken promise")
	b.Look("plan")

	var workbook strings.Builder
	address := fixtures.Start(t, fixtures.Trading()).URL
	err := discovery.WriteList(&workbook, table.XLSX, []discovery.Listing{{Name: "From a workbook", URL: address}})
	if err != nil {
		t.Fatal(err)
	}
	b.Open(s.root)
	b.Choose("files", writeFile(t, filepath.Join(dir, "plan.xlsx"), workbook.String()))
	b.Await(`text('#seller h1') === 'From a workbook' && one('.score')`)
	b.Follow(tab("live"))
	b.Follow("#read-buys")
	b.Sees("#result", "Each buy")
	b.Look("live-buys")

	b.Follow(tab("buy"))
	line := strings.TrimPrefix(b.Value("location.href"), s.root)
	s.edit(line, "budget", "7,000 USD")
	b.Await(`byId('budget').value === '7,000 USD'`)
	b.Type("name", "Renamed")
	b.Sees("#seller", "Renamed", "7,000 USD")

	// A tab that has not yet heard of an edit overwrites nothing.
	b.Await(`byId('buy').elements.revision.value = 'older', byId('budget').value = '1',
		byId('budget').dispatchEvent(new Event('input', {bubbles: true}))`)
	b.Sees("#trouble", "changed elsewhere")
	s.get(line).says("7,000 USD")
}

func TestBrowserOpensFilesThatAreDroppedOnThePlan(t *testing.T) {
	archive, _ := exhibits(t)
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		s := serve(t)
		dir := t.TempDir()
		rows := "name,url,budget\nFrom a sheet," + fixtures.Start(t, fixtures.Full()).URL + ",900 USD\n"
		sheet := writeFile(t, filepath.Join(dir, "plan.csv"), rows)
		b.Open(s.root)
		b.Drop(sheet, writeFile(t, filepath.Join(dir, "half.zip"), archive[:len(archive)/2]))
		b.Sees(`[id="files.mistake"]`, "half.zip", "cut short")
		b.Await(`!one('.dragging') && !byId('lines')`)

		b.Drop(sheet, writeFile(t, filepath.Join(dir, "exhibit.zip"), archive))
		b.Await(`all('#lines .rung').length === 2 && text('#lines').includes('From a sheet')`)

		b.Drop(writeFile(t, sheet, strings.Replace(rows, "900", "700", 1)))
		b.Sees("#seller", "From a sheet", "700 USD")
	})
}

func TestBrowserAsksWhoseAnswersAFileHas(t *testing.T) {
	b := browsertest.Chromium(t)
	s := serve(t)
	address := gateway(t, byToken)
	line := s.add("sellers", address).path
	s.edit(line+"/access", "token", token+"-south")
	unnamed := "seller: " + address + "\nquestions: [{number: 1, answer: From the file}]\n"
	file := writeFile(t, filepath.Join(t.TempDir(), "answers.yaml"), unnamed)
	b.Open(s.root + line + "/call")
	b.Await(`!byId('vouch').checkVisibility()`)
	b.Choose("file", file)
	b.Sees(`[id="vouch.mistake"]`, "was not loaded", "tick the box")
	b.Look("whose-answers")
	b.Press("#vouch", " ")
	b.Choose("file", file)
	b.Await(`byId('question.1.answer').value === 'From the file' && !byId('vouch').checked`)
}

func TestBrowserKeepsTwoTenantsOfAGatewayApart(t *testing.T) {
	b := browsertest.Chromium(t)
	s := serve(t)
	address := gateway(t, byTenantHeader)
	b.Open(s.root)
	b.Paste("sellers", "name,url,tenant\nNorth,"+address+",north\nSouth,"+address+",south")
	b.Follow("#add .primary")
	b.Await(`all('#lines .rung').length === 2`)
	lines := s.linePaths()

	b.Open(s.root + lines[0] + "/call")
	typeWrittenTerms(b)
	b.Follow(tab("files"))
	norths := b.Download(`a[href$="answers.yaml"]`, ".yaml")
	b.Follow(tab("access"))
	b.Look("access")

	b.Open(s.root + lines[1] + "/call")
	b.Choose("file", norths)
	b.Sees(`[id="file.mistake"]`, "was not loaded", "tenant north")
	b.Await(`byId('tolerance.1.source').value === ''`)
}

func TestBrowserBringsOverAnswers(t *testing.T) {
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		s := serve(t)
		key, values := earlierCopy(fixtures.Start(t, openSeller()).URL, "")
		b.Open(s.origin) // where 0.1.0 had its page
		b.Value(fmt.Sprintf(`localStorage.setItem(%q, JSON.stringify({at: 1, values: %q}))`, key, values))
		b.Open(s.root)
		b.Sees("#earlier", "earlier release")
		b.Look("earlier")
		b.Follow("#earlier button")
		b.Await(`localStorage.length === 0`)
		b.Follow("#check-all")
		b.Sees("#totals", "16,250 USD")
	})
}

func TestBrowserSignsInAndChoosesAPublishersAgent(t *testing.T) {
	b := browsertest.Chromium(t)
	s := serve(t)
	b.Open(s.root)
	b.Type("sellers", signInSeller(t))
	b.Follow("#add .primary")
	b.Follow("#sign-in")
	b.Await(`byId('sign-in-page')`)
	b.Look("sign-in")
	line := b.Value("location.href")
	b.Open(b.Value(`byId('sign-in-page').href`))
	b.Open(line)
	b.Sees(".score", "4")

	b.Open(s.root)
	b.Type("sellers", publisher(t, 2))
	b.Follow("#add .primary")
	b.Press("#agents .tick input", " ")
	b.Look("publisher")
	b.Follow("#add-agents")
	b.Await(`text('#seller').includes('/sales/0') && one('.score')`)
}
