//go:build browser

package ui_test

import (
	"bufio"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"rungcheck/cmd/internal/browsertest"
	"rungcheck/fixtures"
)

const enter = browsertest.Enter

// program is the built command, serving the page from a process of its own.
type program struct {
	t       *testing.T
	binary  string
	folder  string
	data    string // the user's own folder
	address string // to listen on
	home    string // the page's
	kill    func()
}

func build(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "rungcheck")
	if out, err := exec.Command("go", "build", "-o", binary, "rungcheck/cmd/rungcheck").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return binary
}

// launch starts the program. With a key, the page is used under it, as from outside a virtual machine.
func launch(t *testing.T, binary, key string) *program {
	t.Helper()
	p := &program{t: t, binary: binary, folder: t.TempDir(), data: t.TempDir(), address: "127.0.0.1:0"}
	if err := os.Mkdir(filepath.Join(p.data, "rungcheck"), 0o700); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(p.data, "rungcheck", "page-key"), key)
	p.start()
	p.home = "http://" + p.address + "/" + key
	return p
}

func (p *program) start() {
	p.t.Helper()
	process := exec.Command(p.binary, "ui", p.folder, "--no-open", "--addr", p.address)
	process.Env = append(os.Environ(), "XDG_DATA_HOME="+p.data)
	out, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.kill = sync.OnceFunc(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	p.t.Cleanup(p.kill)
	printed, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		p.t.Fatal(err)
	}
	p.address = strings.Trim(strings.TrimPrefix(printed, "http:"), "/\n")
}

func tab(name string) string { return `.tabs a[href$="/` + name + `"]` }

func awaitSaved(b *browsertest.Browser) { b.Await(`text('#saving') === 'Saved'`) }

func typeWrittenTerms(b *browsertest.Browser) {
	b.Type("tolerance.1.max_delta_percent", "10%")
	b.Type("tolerance.1.source", "Email from the seller")
	b.Type("tolerance.1.date", "2026-01-31")
	b.Await(`parseInt(text('#documented')) > 2`)
}

func TestBrowserJourneyFromAnAddressToAVerifiedExhibit(t *testing.T) {
	binary := build(t)
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		held, release := slow(locked(openSeller()))
		address := fixtures.Start(t, held).URL
		p := launch(t, binary, rand.Text())
		b.Open(p.home)
		b.Await(`one('.demos button:last-child').getBoundingClientRect().bottom < innerHeight`)
		b.Look("start")

		b.Type("sellers", address)
		b.Type("budget", "50,000 USD or so"+enter)
		b.Await(`text('[id="budget.mistake"]').includes('is not a number') && document.activeElement.id === 'budget'`)
		b.Type("budget", "50,000 USD")
		b.Follow("#add .primary")
		b.Sees("#progress", "Reading what it publishes", "s so far")
		b.Look("progress")
		b.Back()
		b.Await(`byId('sellers').value === %q && byId('budget').value === '50,000 USD'`, address)
		b.Follow("#lines .who a")
		release()

		b.Sees("#unscored", "enter it under Access")
		b.Look("refused")
		b.Type("token", `"Bearer `+token+`"`+enter)
		b.Sees(".score", "2")
		b.Await(`one('#product-list').textContent.includes(%q) && !window.injected`, scriptName)
		b.Look("scorecard")

		takeTheCall(b)
		b.Follow("#to-documents")
		b.Type("reference", "IO-77")
		b.Follow("#make-exhibit")
		b.Await(`byId('clause').value.includes(text('#exhibit-id'))`)
		b.Look("exhibit")
		archive := b.Download("#download-exhibit", ".zip")
		if said := commandLine(t, 0, "verify", archive); !strings.Contains(said, "IO-77") {
			t.Errorf("verify does not give the reference: %s", said)
		}
		b.Follow(tab("files"))
		b.Look("documents")
		b.Await(`!byId('show_budget').checked`)
		plain := readFile(t, b.Download("#schedule", "schedule.pdf"))
		b.Press("#show_budget", " ")
		if readFile(t, b.Download("#schedule", "schedule.pdf")) == plain {
			t.Error("the tick does not change the schedule")
		}

		// What is typed while rungcheck is down is saved once it is back.
		b.Follow(tab("call"))
		p.kill()
		b.Type("question.2.answer", "The exact payload")
		b.Sees("#trouble", "Not saved")
		p.start()
		awaitSaved(b)
		b.Reload()
		b.Await(`byId('question.2.answer').value === 'The exact payload' && text('#documented').includes('4')`)
		b.Await(`localStorage.length + sessionStorage.length + document.cookie.length === 0`)

		b.Follow(".tabs a")
		if paper := b.Print("page-scorecard"); !strings.Contains(paper, "The method and its limits") {
			t.Errorf("the printed scorecard is not whole: %s", paper)
		}
		b.Follow(".back")
		b.Sees("#totals", "16,250 USD")
		b.Await(`location.href === %q`, p.home+"/")
		paper := b.Print("page-plan")
		if !strings.Contains(paper, "16,250 USD") || strings.Contains(paper, "Check all") {
			t.Errorf("the printed plan is: %s", paper)
		}
	})
}

func takeTheCall(b *browsertest.Browser) {
	b.Follow("#to-call")
	b.Type("question.1.answer", "Rung 3, "+scriptName)
	typeWrittenTerms(b)
	b.Type("tolerance.1.expires", "1/2/2099")
	b.Sees(`[id="tolerance.1.expires.mistake"]`, "could be")
	b.Await(`document.activeElement.id === 'tolerance.1.expires' && document.activeElement.ariaInvalid === 'true'`)
	b.Look("call-mistake")
	b.Type("tolerance.1.expires", browsertest.Backspace)

	b.Type("cancellation.1.notice", "14 days")
	b.Type("cancellation.1.fee", "A s") // chooses "A share of what is left"
	b.Type("cancellation.1.percent", "25%")
	b.Type("cancellation.1.source", "x"+browsertest.Backspace) // a false start
	b.Press(`[id="cancellation.1.source.shortcut"]`, enter)
	b.Await(`byId('cancellation.1.source').value === 'Email from the seller'`)
	b.Sees("#panel", "highest is rung 4", "11,250 USD")

	b.Follow(`button[name=add][value=cancellation]`)
	b.Await(`document.activeElement.id === 'cancellation.2.notice'`)
	b.Follow(`button[name=remove][value="cancellation.2"]`)
	b.Await(`!byId('cancellation.2') && byId('question.1.answer').value.endsWith(%q) && !window.injected`, scriptName)
	b.Look("call")
}

func TestBrowserKeepsAnInventedSellersWorkAndDropsTheBanner(t *testing.T) {
	b := browsertest.Chromium(t)
	p := launch(t, build(t), "") // this journey is at the plain address
	b.Open(p.home)
	b.Follow(`.demos button[value="rung-1"]`)
	b.Follow("#to-call")
	b.Sees("#reach", "Nothing in writing can lift this seller", "paused")
	b.Look("call-typical")

	b.Open(p.home)
	b.Follow(`.demos button[value="rung-2"]`)
	b.Follow(tab("buy"))
	b.Type("budget", "80k")
	b.Press("[data-products]", enter)
	b.Press(`[id="picker.list"] input`, " ")
	b.Look("products")
	b.Press(`[id="picker.done"]`, enter)
	b.Await(`byId('products').value === 'ctv_prime' && text('#seller').includes('80,000')`)
	b.Look("buy")
	b.Follow(tab("call"))
	typeWrittenTerms(b)
	b.Type("tolerance.1.products", "all")
	b.Follow(tab("files"))
	b.Follow("#make-exhibit")
	archive := b.Download("#download-exhibit", ".zip")

	p.kill()
	p.start()
	b.Follow(".tabs a")
	b.Follow("#check")
	b.Sees("#result", "in writing, the highest is rung 4", "80,000")

	b.Open(serve(t).root)
	b.Choose("files", archive)
	b.Sees("#verification", "Verified")
	b.Look("opened-exhibit")
	b.Follow(tab("call"))
	b.Type("tolerance.1.max_delta_percent", "20%")
	b.Follow(".tabs a")
	b.Await(`one('.score') && !byId('verification')`)
}
