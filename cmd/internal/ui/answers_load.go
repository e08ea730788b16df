package ui

import (
	"bytes"
	"net/http"
	"slices"

	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/identity"
	"rungcheck/rungs/answers"
	"rungcheck/wording"
)

// vouchField is the user's word that a file is this seller's, where the file cannot show it.
const vouchField = "vouch"

// loadAnswers replaces a seller's answers with those in a saved file.
func (s *Server) loadAnswers(w http.ResponseWriter, r *http.Request, l *line) error {
	written, err := l.callAnswers()
	if err != nil {
		return err
	}
	uploads, err := readUploads(w, r, 2*answers.MaxBytes)
	if err != nil {
		return mistakeIn("file", err)
	}
	const notLoaded = "that file was not loaded, and your answers are as they were: %s"
	file, err := l.acceptAnswers(uploads[0].data)
	if err != nil {
		return wrong("file", notLoaded, err)
	}
	if !r.PostForm.Has(vouchField) && !l.surelyOwns(file) {
		return wrong(vouchField, notLoaded, whyInDoubt(file))
	}
	if err := written.swap(file); err != nil {
		return err
	}
	return goTo(w, r, l.Path()+"/call")
}

func (l *line) acceptAnswers(data []byte) (*answers.File, error) {
	text, err := readAnswersText(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	file, err := answers.Parse(text)
	switch {
	case err != nil:
		return nil, wording.Errorf("it is not an answers file, or is from a later release; %s", answers.StartAfresh)
	case l.checkOwns(file) != nil:
		return nil, wording.Errorf("it is for %s. Choose this seller's own file", describeSeller(ownerOf(file)))
	case !l.formCanHold(file):
		return nil, wording.Errorf("part of it cannot be read; %s", answers.StartAfresh)
	}
	return file, nil
}

// surelyOwns reports whether a file that fits the line's address can be no other seller's there.
// The agent's own name would not show that, since a gateway may give all its tenants one.
func (l *line) surelyOwns(file *answers.File) bool {
	if ownerOf(file).Tenant != "" {
		return true
	}
	if id := file.TakenOn().ID; id != "" {
		return slices.Contains(l.seller.LineIDs, id)
	}
	hasNeighbour := slices.ContainsFunc(l.plan.Sellers, func(other *planner.Seller) bool {
		return other != l.seller && identity.SameAddress(other.URL, l.seller.URL)
	})
	return l.Card.SeenAs.Anonymous && l.Card.Seller().Tenant == "" && !hasNeighbour
}

func whyInDoubt(file *answers.File) wording.Message {
	const maxNameBytes = 100
	origin := wording.Say("it does not say which of them it is for")
	if name := file.TakenOn().Name; name != "" {
		origin = wording.Say("it was taken for “%s”, on another line or plan", wording.Clip(name, maxNameBytes))
	}
	return wording.Say("several sellers can share this address, and %s. "+
		"If it is this seller's, tick the box and choose it again", origin)
}
