package ui

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"rungcheck/cmd/internal/planner"
	"rungcheck/cmd/internal/ui/vault"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/redact"
)

// quickCheck is how long a request waits for its check, so that a quick one shows no flash of progress.
const quickCheck = 400 * time.Millisecond

// order is a check that was asked for.
type order struct {
	lines   []string      // ids
	request probe.Request // what each probe starts from
	signIn  bool          // have the person sign in first; there is then one seller
}

// orderFor returns the check that a form asks for.
func (s *Server) orderFor(r *http.Request, lines ...string) order {
	o := order{lines: lines, request: s.Defaults}
	o.request.Buys = r.PostForm.Has("buys")
	return o
}

func (s *Server) checkAll(w http.ResponseWriter, r *http.Request) error {
	loaded, err := s.load()
	if err != nil {
		return err
	}
	var ids []string
	for _, stored := range loaded.Manifest.Lines {
		ids = append(ids, stored.ID)
	}
	if err := s.start(s.orderFor(r, ids...)); err != nil {
		return err
	}
	return goTo(w, r, "/")
}

func (s *Server) checkLine(w http.ResponseWriter, r *http.Request, l *line) error {
	o := s.orderFor(r, l.ID)
	o.signIn = s.needsSignIn(l)
	if err := s.start(o); err != nil {
		return err
	}
	if o.request.Buys {
		return goTo(w, r, l.Path()+"/live")
	}
	return goTo(w, r, l.Path())
}

func (s *Server) stopAll(w http.ResponseWriter, r *http.Request) error {
	s.checks.stopAll()
	return goTo(w, r, "/")
}

func (s *Server) stopLine(w http.ResponseWriter, r *http.Request, l *line) error {
	s.checks.stop(l.ID)
	return goTo(w, r, l.Path())
}

// start checks the sellers of some lines in the background.
func (s *Server) start(o order) error {
	loaded, err := s.load()
	if err != nil {
		return err
	}
	var ids []string
	for _, seller := range loaded.Sellers {
		if hasAnyOf(seller, o.lines) {
			ids = append(ids, seller.LineIDs...)
		}
	}
	ctx, started, ids := s.checks.begin(s.ctx, ids)
	c := &check{Server: s, order: o, run: started, plan: loaded}
	c.lines = ids
	go func() {
		err := c.probe(ctx)
		if ctx.Err() != nil {
			err = nil
		}
		s.checks.end(started, ids, err)
	}()
	select {
	case <-started.done:
	case <-time.After(quickCheck):
	}
	return nil
}

func hasAnyOf(seller *planner.Seller, ids []string) bool {
	return slices.ContainsFunc(seller.LineIDs, func(id string) bool { return slices.Contains(ids, id) })
}

// check is an order under way.
type check struct {
	*Server
	order
	run  *run
	plan *planner.Plan

	keychainLocked bool
}

func (c *check) probe(ctx context.Context) error {
	if len(c.lines) == 0 {
		return nil
	}
	for _, id := range c.lines {
		if stored := c.plan.Manifest.Line(id); stored.Keychain && !c.keychainLocked {
			err := c.vault.Recall(secretNames(c.plan.SellerOf(id).Listing)...) // what is missing is asked for
			c.keychainLocked = errors.Is(err, vault.ErrLocked)
		}
	}
	if c.signIn {
		if err := c.awaitSignIn(ctx, c.plan.SellerOf(c.lines[0])); err != nil {
			return err
		}
	}
	_, err := c.plan.Check(ctx, planner.Checking{
		Request:   c.request,
		Store:     c.Store,
		Only:      func(seller *planner.Seller) bool { return hasAnyOf(seller, c.lines) },
		Access:    c.accessTo,
		Started:   func(seller *planner.Seller) { c.advance(seller, reading) },
		Publisher: c.offerAgents,
		Finished:  c.finish,
	})
	return err
}

// accessTo goes on reading a seller's live buys once they have been asked for, so that a stricter one stays in sight.
func (c *check) accessTo(seller *planner.Seller) planner.Access {
	access := c.access(seller.Listing)
	if kept, _ := c.plan.SavedFiles(seller); kept != nil {
		last, _ := kept.Evidence() // if it cannot be read, this check replaces it
		access.Buys = last != nil && last.BuysAsked
	}
	return access
}

func (c *check) advance(seller *planner.Seller, to stage) {
	c.checks.update(c.run, seller.LineIDs, func(p *progress) { p.stage = to })
}

// offerAgents keeps a publisher's agents for the user to choose from.
func (c *check) offerAgents(seller *planner.Seller, publisher vet.Publisher) {
	var addresses []string
	for _, agent := range publisher.Agents {
		addresses = append(addresses, redact.URL(agent.Request.URL))
	}
	c.checks.update(c.run, seller.LineIDs, func(p *progress) { p.Agents = addresses })
}

func (c *check) finish(seller *planner.Seller, err error) {
	if err == nil {
		c.advance(seller, idle)
		return
	}
	// The cause would name a variable or a file, which nobody at the page has chosen.
	if hasCredentials(seller.Auth) && c.access(seller.Listing).Credentials == nil {
		err = errNoSecrets
		if c.keychainLocked && c.plan.Manifest.Line(seller.LineIDs[0]).Keychain {
			err = vault.ErrLocked
		}
	}
	c.checks.update(c.run, seller.LineIDs, func(p *progress) { p.fail(err) })
}

// needsSignIn reports whether a line's seller is reached by signing in, and has not let the last token in.
func (s *Server) needsSignIn(l *line) bool {
	if l.seller == nil || !l.seller.Auth.Login {
		return false
	}
	mayBeHeld := l.Stored.Keychain || s.vault.Get(signInName(l.seller.Listing)) != ""
	return !mayBeHeld || l.Progress.stage == failed || l.wantsCredentials()
}

// awaitSignIn offers the seller's sign-in page, and holds the token that comes of it.
func (c *check) awaitSignIn(ctx context.Context, seller *planner.Seller) error {
	request, err := c.signInRequest(seller.Listing, c.request)
	if err != nil {
		return err
	}
	signIn, err := probe.StartLogin(ctx, request)
	if err != nil {
		return err
	}
	c.checks.update(c.run, seller.LineIDs, func(p *progress) {
		p.stage = signingIn
		p.SignIn = signIn
	})
	credentials, err := signIn.Wait(ctx)
	if err != nil {
		return err
	}
	name := signInName(seller.Listing)
	c.vault.Put(name, credentials.Token)
	c.checks.update(c.run, seller.LineIDs, func(p *progress) { p.SignIn = nil })
	if c.plan.Manifest.Line(seller.LineIDs[0]).Keychain {
		return c.vault.Keep(name)
	}
	return nil
}
