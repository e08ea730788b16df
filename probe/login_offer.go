package probe

import (
	"context"
	"net/url"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/guard"
	"rungcheck/probe/internal/login"
	"rungcheck/probe/internal/oauth"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// unreachedError says that an agent failed before it could ask for any credentials.
type unreachedError struct{ fault *evidence.Fault }

func (e unreachedError) Error() string {
	return wording.Say("no agent answered (%s)", e.fault.Describe()).String()
}

// lookForLogin calls an agent until it has shown how to sign in.
func (r *run) lookForLogin(ctx context.Context, l *link) (*login.Offer, error) {
	found := find(ctx, l, r.request.Protocol)
	if found.storefront != nil {
		return r.findOffer(ctx, l)
	}
	if found.session == nil {
		return r.offerAtTheDoor(ctx, l)
	}
	defer found.session.Close()
	s := &survey{link: l, session: found.session, request: Request{Brief: r.request.Brief}}
	isAdCP := s.introduce(ctx, found.guessed)
	wasRefused := l.authorizer.bestChallenge() != ""
	offer, err := r.findOffer(ctx, l)
	if err == nil || wasRefused || !isAdCP {
		return offer, err
	}
	// Some sellers name their metadata only when they refuse the catalogue.
	s.readCatalogue(wire.InLane(ctx, wire.LaneCatalogue), "")
	if l.authorizer.bestChallenge().MetadataAddress() == "" {
		return nil, err
	}
	return r.findOffer(ctx, l)
}

// offerAtTheDoor returns the sign-in of an agent with which no session was opened.
func (r *run) offerAtTheDoor(ctx context.Context, l *link) (*login.Offer, error) {
	record, err := r.record(context.WithoutCancel(ctx), l)
	if err != nil {
		return nil, err
	}
	fault := observe.Observe(record).Fault
	if fault != nil && !fault.Is(evidence.FaultCredentials) {
		return nil, unreachedError{fault}
	}
	return r.findOffer(ctx, l)
}

// findOffer reads the metadata of an agent that has been called.
func (r *run) findOffer(ctx context.Context, l *link) (*login.Offer, error) {
	z := l.authorizer
	address := z.firstAddress.Load()
	if address == nil {
		address = l.agent.address
	}
	return login.Find(ctx, login.Agent{
		Finder:    oauth.Finder{Agent: z.resourceOf(address), Transport: z.transport},
		Challenge: z.bestChallenge(),
		Declared:  z.declared,
		Guard: func(ctx context.Context, discovered *url.URL) error {
			wasTyped := redact.OriginOf(discovered.String()) == l.agent.origin && !l.agent.listed
			if wasTyped || r.request.AllowPrivate {
				return nil
			}
			return guard.CheckName(ctx, discovered.Hostname())
		},
	})
}

// noteLogin adds to the record whether a seller that refused an anonymous caller offers a
// sign-in. Only a seller that pointed to one is asked.
func (r *run) noteLogin(ctx context.Context, l *link, record *evidence.Record) {
	pointsToOne := l.authorizer.declared != "" || l.authorizer.bestChallenge().MetadataAddress() != ""
	if !pointsToOne || !record.Identity.Anonymous() {
		return
	}
	seen := observe.Observe(record)
	if !seen.Fault.Is(evidence.FaultCredentials) && !seen.Catalogue.Fault.Is(evidence.FaultCredentials) {
		return
	}
	ctx, stop := r.budget.Side(ctx)
	defer stop()
	offer, err := r.findOffer(ctx, l)
	switch {
	case err != nil:
	case offer.Registers():
		record.SignIn = evidence.SignInOpen
	default:
		record.SignIn = evidence.SignInByClient
	}
}
