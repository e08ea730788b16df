//go:build browser

package ui_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is headless Chromium. With RUNGCHECK_SCREENSHOTS set to a folder, it saves
// a picture of each step there.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	errors []string
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("tests tagged browser need Chromium on PATH: run .ci/run (%v)", err)
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync", "hide-scrollbars",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	b := &browser{t: t, ctx: ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	err = chromedp.Listen(ctx, func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		thrown, threw := event.(*runtime.EventExceptionThrown)
		logged, wasLogged := event.(*log.EventEntryAdded)
		if threw {
			b.errors = append(b.errors, fmt.Sprintf("%+v", thrown.ExceptionDetails.Exception))
		} else if wasLogged && logged.Entry.Source == "security" {
			b.errors = append(b.errors, logged.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// wantNoErrors fails if a script threw, or the page broke its own security policy.
func (b *browser) wantNoErrors() {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.errors) > 0 {
		b.t.Errorf("the page reported %q", b.errors)
	}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	err := chromedp.Do(b.ctx, steps...)
	if err != nil {
		b.t.Fatal(err)
	}
}

// await waits, through any navigation, until a JavaScript expression is true.
func (b *browser) await(format string, args ...any) {
	b.t.Helper()
	condition := format
	if len(args) > 0 {
		condition = fmt.Sprintf(format, args...)
	}
	script := `{ const byId = (id) => document.getElementById(id), text = (s) => document.querySelector(s).textContent;
		document.readyState === 'complete' && Boolean(` + condition + `) }`
	var err error
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		var holds bool
		if holds, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)); holds {
			return
		}
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.innerText`))
	b.t.Fatalf("never true: %s (%v)\n%s", condition, err, page)
}

// typeIn presses keys at the end of a control's text.
func (b *browser) typeIn(id, keys string) {
	b.t.Helper()
	b.await(`byId(%q).focus() ?? document.activeElement.id === %[1]q`, id)
	b.do(chromedp.KeyEvent(kb.End + keys))
}

// click presses a link or a button from the keyboard.
func (b *browser) click(selector string) {
	b.t.Helper()
	b.await(`document.querySelector(%q).focus() ?? document.activeElement.matches(%[1]q)`, selector)
	b.do(chromedp.KeyEvent(kb.Enter))
}

func (b *browser) download(selector string) string {
	b.t.Helper()
	folder := b.t.TempDir()
	allow := cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	_, err := chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, allow)
	if err != nil {
		b.t.Fatal(err)
	}
	b.click(selector)
	for b.ctx.Err() == nil {
		found, _ := filepath.Glob(filepath.Join(folder, "*.zip"))
		if len(found) > 0 {
			return found[0]
		}
		time.Sleep(25 * time.Millisecond)
	}
	b.t.Fatal("nothing was downloaded")
	return ""
}

// look checks a step on a narrow and a wide screen: nothing scrolls sideways, every
// control has a label, and no id is used twice.
func (b *browser) look(step string) {
	b.t.Helper()
	for _, width := range []int64{375, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		folder := os.Getenv("RUNGCHECK_SCREENSHOTS")
		if folder != "" {
			b.await(`document.activeElement === document.body ||
			(document.activeElement.scrollIntoView({block: 'center'}), true)`)
			b.shoot(filepath.Join(folder, fmt.Sprintf("%s-%d.png", step, width)), chromedp.CaptureScreenshot())
			b.shoot(filepath.Join(folder, fmt.Sprintf("%s-%d-whole.png", step, width)), chromedp.FullScreenshot(100))
		}
		b.await(`innerWidth === %d && document.documentElement.scrollWidth <= innerWidth`, width)
	}
	b.await(`[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]
			.every((control) => control.labels.length === 1)`)
	b.await(`[...document.querySelectorAll('[id]')].every((element) => byId(element.id) === element)`)
}

func (b *browser) shoot(path string, capture chromedp.Action[[]byte]) {
	b.t.Helper()
	picture, err := chromedp.Run(b.ctx, capture)
	if err == nil {
		err = os.WriteFile(path, picture, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
