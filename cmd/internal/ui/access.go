package ui

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/ui/vault"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/typed"
	"rungcheck/wording"
)

const (
	waitField      = "wait"
	maxWaitSeconds = 3600
)

// accessColumns lists the cells that the access form gives as they are typed.
func accessColumns() []string {
	return []string{
		urlColumn, tenantColumn, accountColumn, brandColumn, operatorColumn, briefColumn, protocolColumn,
		governanceColumn, string(auth.OAuthTokenURL),
	}
}

// accessRevision covers all that the access form replaces.
func accessRevision(stored *plandir.Line) string {
	cells := sellerCells(stored.Cells)
	delete(cells, nameColumn)
	return revisionOf(cells)
}

// saveAccess keeps where a seller is and how it knows the buyer, and checks it. Unlike the other
// forms, it is not saved as it is typed: half a key cannot be told from part of an address.
func (s *Server) saveAccess(w http.ResponseWriter, r *http.Request, l *line) error {
	if err := readMultipartForm(w, r); err != nil {
		return err
	}
	if r.PostForm.Has("forget") {
		return s.forgetCredentials(w, r, l)
	}
	o, err := s.readOrder(r, l)
	if err != nil {
		return err
	}
	cells, form, err := readAccess(r, l)
	if err != nil {
		return err
	}
	if l.Stored.Keychain {
		_ = s.vault.Recall(secretNames(l.listingOf(l.Stored.Cells))...) // what is missing is asked for
	}
	if err := s.checkAccess(form); err != nil {
		return err
	}
	s.checks.stop(l.ID)
	written, _ := l.answersFile() // answers that cannot be read are not missed
	if err := s.storeAccess(r, l, cells, form.typed); err != nil {
		return err
	}
	if err := s.start(o); err != nil {
		return err
	}
	if written.text != "" && !s.hasAnswers(l.ID, written.text) {
		moved := &addition{}
		moved.note("the line “%s” is now a buy from a seller that was in the plan already, and has that seller's "+
			"answers. Its own are kept, and come back if you give it its old address and tenant again", l.Name)
		s.lastAdded.Store(moved)
		return goTo(w, r, "/")
	}
	return goTo(w, r, l.Path())
}

// hasAnswers reports whether a line's answers are still these, as far as can be told.
func (s *Server) hasAnswers(id, text string) bool {
	l, err := s.loadLine(id)
	if err != nil {
		return true
	}
	written, err := l.answersFile()
	return err != nil || written.text == text
}

// readOrder reads the settings that hold for one check only.
func (s *Server) readOrder(r *http.Request, l *line) (order, error) {
	o := s.orderFor(r, l.ID)
	o.signIn = r.PostForm.Has("sign_in")
	o.request.AllowNewAccount = r.PostForm.Has("new_account")
	if posted(r, waitField) == "" {
		return o, nil
	}
	seconds, err := typed.Count(posted(r, waitField))
	if err != nil || seconds < 1 || seconds > maxWaitSeconds {
		return o, wrong(waitField, "give the wait as a number of seconds, from 1 to %d", maxWaitSeconds)
	}
	o.request.Timeout = time.Duration(seconds) * time.Second
	return o, nil
}

// readAccess returns the seller's cells as the form has them, with any key still in its address.
func readAccess(r *http.Request, l *line) (discovery.Cells, *credentialsForm, error) {
	cells := sellerCells(l.Stored.Cells)
	setCredentials(cells, auth.Spec{})
	for _, column := range accessColumns() {
		text := posted(r, column)
		if err := checkCell(column, text); err != nil {
			return nil, nil, err
		}
		setCell(cells, column, text)
	}
	form := newCredentialsForm(r, l, l.listingOf(cells))
	if err := form.read(); err != nil {
		return nil, nil, err
	}
	setCredentials(cells, form.seller.Auth)
	if problem := listingOf(cells).Problem; problem != nil {
		return nil, nil, wrong(form.field(), "%s", problem.Cause)
	}
	maps.Copy(form.typed, keyedAddresses(form.seller))
	return cells, form, nil
}

func checkCell(column, text string) error {
	if text == "" && column != urlColumn {
		return nil
	}
	return mistakeIn(column, discovery.CheckCell(column, text))
}

// checkAccess checks the request after each control is added, so that a mistake is pinned on the right one.
func (s *Server) checkAccess(form *credentialsForm) error {
	seller := form.seller
	held := lookup(func(name string) string { return cmp.Or(form.typed[name], s.vault.Get(name)) })
	var request probe.Request
	for _, setting := range []struct {
		field string
		into  *string
		text  string
	}{
		{urlColumn, &request.URL, held.withKey(seller.URL)},
		{briefColumn, &request.Brief, seller.Buy.Brief},
		{brandColumn, &request.Brand, seller.Brand},
		{operatorColumn, &request.Operator, seller.Operator},
		{accountColumn, &request.Account, seller.Account},
		{governanceColumn, &request.Governance, held.withKey(seller.Governance)},
		{governanceTokenField, &request.GovernanceCredentials.Token, held(governanceName(seller))},
	} {
		*setting.into = setting.text
		if strings.Contains(setting.text, redact.Redacted) {
			return wrong(setting.field, "part of this may be a key, so it was not kept; paste the whole of it again")
		}
		if err := request.Check(); err != nil {
			return mistakeIn(setting.field, err)
		}
	}
	credentials, err := held.credentials(seller)
	if err != nil {
		return nil // the command line may have named where they are; if not, the check says so
	}
	request.Credentials = credentials
	return mistakeIn(form.field(), request.Check())
}

// storeAccess gives the cells to the lines of the seller, and the secrets to the vault.
func (s *Server) storeAccess(r *http.Request, l *line, cells discovery.Cells, secrets map[string]string) error {
	if accessRevision(&l.Stored) != posted(r, "revision") {
		return errStale
	}
	names := secretNames(l.listingOf(cells))
	keychain := r.PostForm.Has("keychain")
	s.hold(secrets)
	if err := s.updateKeychain(l, names, keychain); err != nil {
		return err
	}
	ids := l.siblings()
	if identityOf(cells) != identityOf(l.Stored.Cells) {
		if err := s.keepFilesByName(l, ids); err != nil {
			return err
		}
	}
	_, err := s.editLine(r, accessRevision, func(m *plandir.Manifest, _ *plandir.Line) {
		for _, id := range ids {
			if stored := m.Line(id); stored != nil {
				setAccess(stored, cells, id == l.ID)
				stored.Keychain = keychain
			}
		}
	})
	if err != nil {
		return err
	}
	return s.dropSecrets(l, ids, names)
}

// setAccess replaces what the access form holds. The brief is one line's own.
func setAccess(stored *plandir.Line, cells discovery.Cells, withBrief bool) {
	for _, setting := range auth.Settings() {
		setCell(stored.Cells, string(setting), cells[string(setting)])
	}
	for _, column := range accessColumns() {
		if column != briefColumn || withBrief {
			setCell(stored.Cells, column, cells[column])
		}
	}
	stored.Unread = wording.Message{}
}

func (s *Server) updateKeychain(l *line, names []string, wanted bool) error {
	if !wanted && !l.Stored.Keychain {
		return nil
	}
	if !wanted {
		return mistakeIn("keychain", s.vault.Release(secretNames(l.listingOf(l.Stored.Cells))...))
	}
	err := s.vault.Keep(names...)
	if err == nil || errors.Is(err, vault.ErrLocked) {
		return mistakeIn("keychain", err)
	}
	return wrong("keychain", "%s. Untick this, and the credentials are held until rungcheck stops", err)
}

// siblings lists the lines that are this seller under this name. Under another name, a seller
// at the same address is on its way to being another tenant.
func (l *line) siblings() []string {
	if l.seller == nil {
		return []string{l.ID}
	}
	return slices.DeleteFunc(slices.Clone(l.seller.LineIDs), func(id string) bool {
		return l.plan.Manifest.Line(id).Cells[nameColumn] != l.Stored.Cells[nameColumn]
	})
}

// keepFilesByName is for a seller that is about to get another address, tenant or account.
// The folder then knows it only by its name, so it must have one, and know it.
func (s *Server) keepFilesByName(l *line, ids []string) error {
	written, err := l.answersFile()
	if err != nil || !l.IsScored() && written.text == "" {
		return nil // there is nothing to keep
	}
	err = s.updatePlan(func(m *plandir.Manifest) {
		for _, id := range ids {
			if stored := m.Line(id); stored != nil {
				stored.Cells[nameColumn] = l.Name
			}
		}
	})
	if err != nil {
		return err
	}
	named, err := s.loadLine(l.ID)
	if err == nil {
		_, err = named.placeFiles()
	}
	return err
}

func (s *Server) forgetCredentials(w http.ResponseWriter, r *http.Request, l *line) error {
	if accessRevision(&l.Stored) != posted(r, "revision") {
		return errStale
	}
	ids := l.siblings()
	if err := s.dropSecrets(l, ids, nil); err != nil {
		return err
	}
	_, err := s.editLine(r, accessRevision, func(m *plandir.Manifest, _ *plandir.Line) {
		for _, id := range ids {
			if stored := m.Line(id); stored != nil {
				setCredentials(stored.Cells, auth.Spec{})
				stored.Keychain = false
			}
		}
	})
	if err != nil {
		return err
	}
	return goTo(w, r, l.Path()+"/access")
}
