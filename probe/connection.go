package probe

import (
	"context"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/mcpclient"
)

// Connection is a seller's session, kept open after its probe so that a buy can be read
// again in one round trip. It is for one caller at a time.
type Connection struct {
	run    *run
	link   *link
	survey *survey
	end    context.CancelCauseFunc
}

// Connect is Run, but it keeps the session. The connection is nil if there is none that
// can be kept. It may read buys, whether or not the request asks for any now.
func Connect(ctx context.Context, request Request) (*evidence.Record, *Connection, error) {
	r, err := newRun(request)
	if err != nil {
		return nil, nil, err
	}
	r.mayReadBuys = true
	r.signIn(ctx)
	lifetime, end := context.WithCancelCause(context.WithoutCancel(ctx))
	c := &Connection{run: r, link: r.connect(lifetime, r.seller, ""), end: end}

	c.within(ctx, func(limited context.Context) {
		c.survey = r.surveyAll(limited, c.link)
		if c.survey != nil && !c.survey.canBeKept() {
			c.survey.session.Close()
			c.survey = nil
		}
	})
	record, err := r.record(ctx, c.link)
	if err != nil || c.survey == nil || lifetime.Err() != nil {
		c.Close()
		return record, nil, err
	}
	return record, c, nil
}

// canBeKept is false of a legacy stream, which is one exchange and is recorded only once it ends.
func (s *survey) canBeKept() bool {
	over, isMCP := s.session.(*mcpclient.Session)
	return !isMCP || over.Transport() != mcpclient.LegacySSE
}

// ReadBuy reads one buy afresh, and returns a record of that read alone. After a read
// that failed, close the connection and open another.
func (c *Connection) ReadBuy(ctx context.Context, id string) (*evidence.Record, error) {
	if err := checkBuyID(id); err != nil {
		return nil, err
	}
	c.within(ctx, func(limited context.Context) { c.survey.readBuys(limited, id) })
	return c.run.record(ctx, c.link)
}

// within gives work the time of one probe. If that runs out the whole connection ends,
// since a request for a token belongs to the connection and not to one call.
func (c *Connection) within(ctx context.Context, work func(context.Context)) {
	limited, stop := c.run.budget.Start(ctx)
	defer stop()
	unwatch := context.AfterFunc(limited, func() { c.end(context.Cause(limited)) })
	defer unwatch()
	work(limited)
}

// Close ends the session.
func (c *Connection) Close() {
	if c.survey != nil {
		c.survey.session.Close()
	}
	c.end(nil)
	c.link.close()
}
