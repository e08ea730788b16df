//go:build browser

package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// longestTest ends a browser that hangs.
const longestTest = 8 * time.Minute

// chromium is driven over its DevTools protocol.
type chromium struct {
	ctx context.Context

	mu       sync.Mutex
	reported []string
}

func startChromium(t *testing.T, downloads string) (engine, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // its sandbox refuses to run as root
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
		"disable-component-update", "disable-sync", "no-proxy-server", "hide-scrollbars",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestTest)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)

	c := &chromium{ctx: ctx}
	err = c.navigate("about:blank")
	if err != nil {
		return nil, err
	}
	allow := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads}
	_, err = chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, allow)
	if err != nil {
		return nil, err
	}
	return c, chromedp.Listen(ctx, c.hear)
}

func (c *chromium) hear(event any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		c.reported = append(c.reported, fmt.Sprintf("%+v", event.ExceptionDetails.Exception))
	case *log.EventEntryAdded:
		if event.Entry.Source == "security" {
			c.reported = append(c.reported, event.Entry.Text)
		}
	}
}

func (c *chromium) faults() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.reported)
}

func (c *chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c *chromium) evaluate(script string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](script))
}

func (c *chromium) press(keys string) error {
	codes := strings.NewReplacer(
		Backspace, kb.Backspace, Tab, kb.Tab, Enter, kb.Enter, End, kb.End, Home, kb.Home, ArrowUp, kb.ArrowUp,
	)
	return chromedp.Do(c.ctx, chromedp.KeyEvent(codes.Replace(keys)))
}

func (c *chromium) chooseFiles(selector string, paths []string) error {
	return chromedp.Do(c.ctx, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

func (c *chromium) dropFiles(paths []string) error {
	const allowCopy = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: allowCopy}
	for _, step := range []input.DispatchDragEventParams{{Type: "dragEnter"}, {Type: "dragOver"}, {Type: "drop"}} {
		step.X = 5
		step.Y = 5
		step.Data = data
		if _, err := chromedp.Call(c.ctx, input.DispatchDragEvent, step); err != nil {
			return err
		}
	}
	return nil
}

func (c *chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
}

func (c *chromium) print() ([]byte, error) {
	printed, err := chromedp.Call(c.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	if err != nil {
		return nil, err
	}
	return printed.Data, nil
}
