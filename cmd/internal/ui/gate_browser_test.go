//go:build browser

package ui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"rungcheck/cmd/internal/browsertest"
)

func TestBrowserComesInByTheKeyAndSavesAcrossARestart(t *testing.T) {
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		s := serve(t)
		b.Open(<-s.opened) // a file, and so another site
		b.Await(`location.href === %q && byId('sellers')`, s.root+"/")
		b.Follow(`.demos button[value="rung-2"]`)
		b.Follow("#to-call")
		s.stop()
		b.Type("question.2.answer", "The exact payload")
		b.Sees("#trouble", "Not saved")
		s.start()
		awaitSaved(b)
		bookmark := b.Value("location.href")

		b.Open(s.origin) // the browser has kept nothing that lets it in
		b.Sees("h1", lockedOut)
		b.Look("locked")
		b.Open(bookmark)
		b.Await(`byId('question.2.answer').value === 'The exact payload'`)
	})
}

func TestBrowserGivesTheKeyToNoOtherServerFileOrPrintout(t *testing.T) {
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		s := serve(t)
		s.add("invented", "rung-2")
		b.Open(s.root)

		b.Value(`URL.createObjectURL = new Proxy(URL.createObjectURL, {
			apply: (...call) => (window.savedFromMemory = Reflect.apply(...call))})`)
		b.Download(`a[href$="plan.csv"]`, "plan.csv")
		b.Await(`window.savedFromMemory`)

		b.Value(`addEventListener('beforeprint', () => (window.printed = [location, ...document.links].join(' ')))`)
		b.Print("keyed-plan")
		b.Await(`printed.includes('/lines/') && !printed.includes(%q) && location.href === %q`, s.key, s.root+"/")

		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "Received ", r.Header)
		}))
		defer other.Close()
		b.Value(fmt.Sprintf(`one('.brand').href = %q`, other.URL))
		b.Follow(".brand")
		b.Sees("body", "Received")
		if received := b.Value(`text('body') + document.referrer`); strings.Contains(received, s.key) {
			t.Errorf("another port has the key: %s", received)
		}
	})
}
