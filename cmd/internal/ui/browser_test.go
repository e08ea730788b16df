//go:build browser

package ui_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rungcheck/fixtures"
)

func TestBrowserFromAddressToVerifiedExhibit(t *testing.T) {
	release := make(chan struct{})
	seller := fixtures.Start(t, openSeller().With(func(s *fixtures.Seller) {
		s.Token = token
		s.Intercept = func(_ http.ResponseWriter, call *fixtures.Call) bool {
			if call.Header.Get("Authorization") != "" {
				select { // so that there is progress to watch
				case <-release:
				case <-call.Context().Done():
				}
			}
			return false
		}
	}))
	b := newBrowser(t)
	home, stop := serve(t, "127.0.0.1:0")
	b.do(chromedp.Navigate(home))
	b.look("1-start")

	b.typeIn("sellers", seller.URL)
	b.typeIn("budget", "50,000 USD"+kb.Enter)
	b.await(`text('.notice').includes('enter it under Credentials') && byId('budget').value === '50,000 USD'`)
	b.look("1-failed")
	b.typeIn("token", token)
	b.typeIn("budget", " or so"+kb.Enter)
	b.await(`text('[id="budget.messages"]').includes('is not a number') &&
		document.activeElement.id === 'budget' &&
		byId('token').value !== ''`)
	b.typeIn("budget", strings.Repeat(kb.Backspace, len(" or so"))+kb.Enter)

	b.await(`text('#progress').includes('Reading what it publishes')`)
	b.look("2-progress")
	close(release)
	b.await(`text('.score').includes('2')`)
	b.await(`text('#product-list').includes(%q) && !window.injected && document.scripts.length === 1`, scriptName)
	b.look("2-scorecard")

	b.click(".toolbar .primary")
	b.typeIn("question.1.answer", "Rung 3, "+scriptName)
	b.typeIn("tolerance.1.max_delta_percent", "10%")
	b.typeIn("tolerance.1.source", "Email from the seller")
	b.typeIn("tolerance.1.date", "last Tuesday")
	b.await(`text('[id="tolerance.1.messages"]').includes('is not a date') &&
		document.activeElement.id === 'tolerance.1.date'`)
	b.look("3-mistake")
	b.do(chromedp.Reload())
	b.await(`byId('tolerance.1.date').value === 'last Tuesday' && byId('tolerance.1.date').ariaInvalid === 'true'`)
	b.typeIn("tolerance.1.date", strings.Repeat(kb.Backspace, len("last Tuesday"))+"2027-01-31")
	b.await(`text('#documented') === '3 Envelope' && text('#undo').includes('unknown')`)

	b.typeIn("cancellation.1.notice", "14 days")
	b.typeIn("cancellation.1.fee", "A s") // chooses "A share of what is left"
	b.typeIn("cancellation.1.percent", "25%")
	b.click(`[id="cancellation.1.source"] + button`)
	b.await(`text('#documented') === '4 Post-hoc' &&
		text('#undo').includes('11,250 USD') &&
		text('[id="status.5"]') === 'Answered'`)
	b.look("3-call")

	b.typeIn("question.8.answer", "3.1")
	b.do(chromedp.Reload())
	b.await(`byId('question.8.answer').value === '3.1' &&
		byId('question.1.answer').value.endsWith(%q) &&
		!window.injected`, scriptName)
	b.await(`!JSON.stringify({...localStorage, ...sessionStorage}).includes(%q) &&
		!document.documentElement.outerHTML.includes(%[1]q)`, token)

	b.click(".toolbar .primary")
	b.await(`text('.summary').includes('in writing, the highest is rung 4 (Post-hoc)')`)
	b.look("4-download")
	file := b.download(`a[href$="exhibit.zip"]`)
	said := verify(t, file)
	if !strings.Contains(said, "ocumented") {
		t.Errorf("verify does not mention the answers: %s", said)
	}

	// What is typed after rungcheck has stopped comes back when it runs again.
	b.click(`nav a[href$="/call"]`)
	b.await(`byId('answers')`)
	b.wantNoErrors()
	stop()
	b.typeIn("question.2.answer", "The exact payload")
	b.await(`text('#unsaved').includes('this browser keeps your answers')`)
	serve(t, strings.Trim(strings.TrimPrefix(home, "http:"), "/"))
	b.do(chromedp.Navigate(home))
	b.typeIn("sellers", seller.URL)
	b.click("#check summary")
	b.typeIn("token", token+kb.Enter)
	b.await(`text('.score').includes('2')`)
	b.click(".toolbar .primary")
	b.await(`byId('question.2.answer').value === 'The exact payload' && text('#documented') === '4 Post-hoc'`)

	b.do(chromedp.Navigate(home), chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{file}))
	b.await(`text('.verdict').includes('in writing, the highest is rung 4 (Post-hoc)')`)
}

func TestBrowserComparesTheDemos(t *testing.T) {
	b := newBrowser(t)
	home, _ := serve(t, "127.0.0.1:0")
	b.do(chromedp.Navigate(home))
	b.click(".demos button:last-child")
	b.await(`text('.report .headline').startsWith('Larkfield Television ranks first')`)
	b.look("2-comparison")
	b.click(".choices a:last-child")
	b.await(`text('.score').includes('1')`)
	b.click(".toolbar .primary")
	b.await(`text('h1') === 'Quayside Broadcasting' && byId('answers')`)
	b.click(".deciding summary")
	b.typeIn("new_action", "Extend")
	b.click(`button[value="action"]`)
	b.await(`text(':target legend') === 'Change 5: Extend flight'`)
	b.look("3-call-bare")
	b.wantNoErrors()
}

func TestBrowserVerifiesExhibitsAndFollowsAPublisher(t *testing.T) {
	b := newBrowser(t)
	home, _ := serve(t, "127.0.0.1:0")
	honest, forged := exhibits(t)
	for tone, content := range map[string]string{"good": honest, "bad": forged} {
		file := filepath.Join(t.TempDir(), "sales.zip")
		err := os.WriteFile(file, []byte(content), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		b.do(chromedp.Navigate(home), chromedp.SetUploadFiles(chromedp.CSS("#files"), []string{file}))
		b.await(`text('.notice.%s').includes('The exhibit for') && text('.score').includes('2')`, tone)
		b.look("2-exhibit-" + tone)
	}
	b.do(chromedp.Navigate(home))
	b.typeIn("sellers", publisher(t, 2))
	b.typeIn("budget", kb.Enter)
	b.await(`text('.notice').includes('names 2 sales agents') &&
		text('h1') === '2 sellers compared' &&
		text('.choices').includes('/sales/1')`)
	b.look("2-publisher")
	b.wantNoErrors()
}
