//go:build browser

package ui_test

import (
	"testing"

	"rungcheck/cmd/internal/browsertest"
)

func TestBrowserComesInByTheKeyAndSavesAcrossARestart(t *testing.T) {
	browsertest.InEach(t, func(t *testing.T, b *browsertest.Browser) {
		s, _ := serveWithKey(t)
		b.Open(s.origin)
		b.Sees("h1", lockedOut)
		b.Look("locked")

		b.Open(<-s.opened) // a file, and so another site
		b.Await(`location.href === %q && byId('sellers') && document.cookie === ''`, s.origin+"/")

		// Another user's page, on another port, is opened as it is when its address is pasted.
		other, _ := serveWithKey(t)
		b.Open(other.printed)
		b.Await(`location.href === %q && byId('sellers')`, other.origin+"/")

		b.Open(s.origin)
		b.Follow(`.demos button[value="rung-2"]`)
		b.Follow("#to-call")
		s.stop()
		b.Type("question.2.answer", "The exact payload")
		b.Sees("#trouble", "Not saved")
		s.start()
		awaitSaved(b)
		b.Reload()
		b.Await(`byId('question.2.answer').value === 'The exact payload'`)
	})
}
