//go:build browser

// Package browsertest drives headless Chromium and Firefox for tests, through one set of
// steps. Each step waits for a condition, never for a time. With RUNGCHECK_SCREENSHOTS set
// to a folder, Look and Print save what they see there.
package browsertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Keys that Type can press, beside characters. They have WebDriver's codes.
const (
	Backspace = "\uE003"
	Tab       = "\uE004"
	Enter     = "\uE007"
	End       = "\uE010"
	Home      = "\uE011"
	ArrowUp   = "\uE013"
)

const (
	patience     = 90 * time.Second // for one condition, on a loaded machine
	pollInterval = 25 * time.Millisecond
	wideScreen   = 1280
	screenHeight = 800
)

// engine is what differs between the browsers.
type engine interface {
	navigate(address string) error
	evaluate(script string) (string, error) // the script gives a string
	press(keys string) error
	chooseFiles(selector string, paths []string) error
	dropFiles(paths []string) error // on the window's top left corner
	resize(width, height int) error
	screenshot() ([]byte, error) // of the whole page
	print() ([]byte, error)
	faults() []string // scripts that threw, and breaches of the page's security policy
}

// Browser is one tab. A step that fails ends the test.
type Browser struct {
	t         *testing.T
	engine    engine
	downloads string
}

// Chromium starts Chromium, until the test ends.
func Chromium(t *testing.T) *Browser { return start(t, startChromium) }

// Firefox starts Firefox, until the test ends.
func Firefox(t *testing.T) *Browser { return start(t, startFirefox) }

// InEach runs a test once in each browser.
func InEach(t *testing.T, test func(*testing.T, *Browser)) {
	t.Run("chromium", func(t *testing.T) { test(t, Chromium(t)) })
	t.Run("firefox", func(t *testing.T) { test(t, Firefox(t)) })
}

func start(t *testing.T, launch func(t *testing.T, downloads string) (engine, error)) *Browser {
	t.Helper()
	b := &Browser{t: t, downloads: t.TempDir()}
	var err error
	b.engine, err = launch(t, b.downloads)
	if err != nil {
		t.Fatalf("the browser did not start; .ci/run installs it: %v", err)
	}
	t.Cleanup(func() {
		for _, fault := range b.engine.faults() {
			t.Errorf("the page reported: %s", fault)
		}
	})
	b.must(b.engine.resize(wideScreen, screenHeight))
	return b
}

func (b *Browser) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Open goes to an address, or to a file by its path.
func (b *Browser) Open(place string) {
	b.t.Helper()
	if !strings.Contains(place, "://") {
		place = "file://" + filepath.ToSlash(place)
	}
	b.must(b.engine.navigate(place))
}

// helpers are in scope for every expression.
const helpers = `const byId = (id) => document.getElementById(id);
	const one = (selector) => document.querySelector(selector);
	const all = (selector) => [...document.querySelectorAll(selector)];
	const text = (selector) => one(selector).innerText;`

// Value returns a JavaScript expression's value as text. It may use byId, one, all and text.
func (b *Browser) Value(expression string) string {
	b.t.Helper()
	value, err := b.engine.evaluate("{" + helpers + "String(" + expression + ")}")
	b.must(err)
	return value
}

// Await waits, through any navigation, until an expression is true. With values, it is a format.
func (b *Browser) Await(expression string, values ...any) {
	b.t.Helper()
	if len(values) > 0 {
		expression = fmt.Sprintf(expression, values...)
	}
	script := "{" + helpers + "String(document.readyState === 'complete' && Boolean(" + expression + "))}"
	var err error
	holds := eventually(func() bool {
		var value string
		value, err = b.engine.evaluate(script)
		return value == "true"
	})
	if !holds {
		page, _ := b.engine.evaluate(`location.href + '\n' + document.body.innerText`)
		b.t.Fatalf("never true: %s (%v)\n%s", expression, err, page)
	}
}

func eventually(holds func() bool) bool {
	deadline := time.Now().Add(patience)
	for range time.Tick(pollInterval) {
		if holds() {
			return true
		}
		if time.Now().After(deadline) {
			break
		}
	}
	return false
}

// Sees waits until an element shows each of some phrases.
func (b *Browser) Sees(selector string, phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		b.Await(`text(%q).includes(%q)`, selector, phrase)
	}
}

// Press gives an element the focus, and presses keys.
func (b *Browser) Press(selector, keys string) {
	b.t.Helper()
	b.Await(`one(%q).focus() ?? document.activeElement.matches(%[1]q)`, selector)
	b.must(b.engine.press(keys))
}

// Type types in the place of a control's text.
func (b *Browser) Type(id, keys string) {
	b.t.Helper()
	b.Await(`byId(%q).focus() ?? byId(%[1]q).select?.() ?? document.activeElement.id === %[1]q`, id)
	b.must(b.engine.press(keys))
}

// Paste puts text in the place of a control's, as pasting does. Unlike Type, it can hold a tab.
func (b *Browser) Paste(id, text string) {
	b.t.Helper()
	b.Await(`(byId(%q).value = %q, byId(%[1]q).dispatchEvent(new Event('input', {bubbles: true})))`, id, text)
}

// Follow presses a link or a button from the keyboard, and waits for the next page.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	b.leave(func() { b.Press(selector, Enter) })
}

// Back goes back a page.
func (b *Browser) Back() {
	b.t.Helper()
	b.leave(func() { b.Value(`setTimeout(() => history.back())`) })
}

// Reload loads the page again.
func (b *Browser) Reload() {
	b.t.Helper()
	b.leave(func() { b.Value(`setTimeout(() => location.reload())`) })
}

// leave marks the page, so that it is not mistaken for the next.
func (b *Browser) leave(step func()) {
	b.t.Helper()
	mark := time.Now().UnixMicro()
	b.Await(`window.testMark = %d`, mark)
	step()
	b.Await(`window.testMark !== %d`, mark)
}

// Choose gives files to a file input.
func (b *Browser) Choose(id string, paths ...string) {
	b.t.Helper()
	b.Await(`byId(%q)`, id)
	b.must(b.engine.chooseFiles(fmt.Sprintf("[id=%q]", id), paths))
}

// Drop drags files onto the page from outside it, and lets go of them away from any control.
func (b *Browser) Drop(paths ...string) {
	b.t.Helper()
	b.Await("true")
	b.must(b.engine.dropFiles(paths))
}

// Download presses a link, and returns the path of the file that comes. Its name ends as given.
func (b *Browser) Download(selector, ending string) string {
	b.t.Helper()
	b.Press(selector, Enter)
	var found []string
	arrived := eventually(func() bool {
		found, _ = filepath.Glob(filepath.Join(b.downloads, "*"+ending))
		unfinished, _ := filepath.Glob(filepath.Join(b.downloads, "*.part"))
		if len(found) == 0 || len(unfinished) > 0 {
			return false
		}
		info, err := os.Stat(found[0])
		return err == nil && info.Size() > 0 // Firefox reserves the name with an empty file
	})
	if !arrived {
		b.t.Fatalf("%s downloaded nothing", selector)
	}
	kept := filepath.Join(b.t.TempDir(), filepath.Base(found[0]))
	b.must(os.Rename(found[0], kept))
	return kept
}

// Look checks the page from narrow to wide: nothing scrolls sideways, every control has a
// label, and no id is used twice.
func (b *Browser) Look(name string) {
	b.t.Helper()
	for _, width := range []int{320, 700, 900, wideScreen} {
		b.must(b.engine.resize(width, screenHeight))
		b.Await(`innerWidth === %d`, width)
		if screenshots() != "" {
			picture, err := b.engine.screenshot()
			b.must(err)
			b.keep(fmt.Sprintf("%s-%d.png", name, width), picture)
		}
		b.Await(`document.documentElement.scrollWidth <= document.documentElement.clientWidth /* at %d */`, width)
	}
	b.Await(`all('input:not([type=hidden]), select, textarea').every((c) => c.labels.length === 1 || c.ariaLabel)`)
	b.Await(`all('[id]').every((element) => byId(element.id) === element)`)
}

// Print prints the page, and returns the words on the paper with one space between them.
func (b *Browser) Print(name string) string {
	b.t.Helper()
	document, err := b.engine.print()
	b.must(err)
	b.keep(name+".pdf", document)
	reader := exec.CommandContext(b.t.Context(), "pdftotext", "-raw", "-", "-")
	reader.Stdin = strings.NewReader(string(document))
	words, err := reader.Output()
	b.must(err)
	return strings.Join(strings.Fields(string(words)), " ")
}

func screenshots() string { return os.Getenv("RUNGCHECK_SCREENSHOTS") }

func (b *Browser) keep(name string, content []byte) {
	b.t.Helper()
	if screenshots() == "" {
		return
	}
	if strings.HasSuffix(b.t.Name(), "firefox") {
		name = "firefox-" + name
	}
	b.must(os.WriteFile(filepath.Join(screenshots(), name), content, 0o600))
}
