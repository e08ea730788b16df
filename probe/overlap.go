package probe

import (
	"context"
	"time"

	"rungcheck/probe/evidence"
)

// stragglerGrace is how long a call may outlast the one beside it, on top of a few
// times that one's duration, before it is taken to be stuck.
const stragglerGrace = time.Second

// sideBySide makes two calls at once. Some servers serve one connection at a time,
// or lose a reply when requests overlap, so a call that is stuck once the other has
// ended is made again alone; coped then reports false.
func (w *wire) sideBySide(ctx context.Context, calls [2]func(context.Context) *evidence.Call) (results [2]*evidence.Call, coped bool) {
	together, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	start := w.budget.elapsed()
	ended := make(chan int)
	for i, call := range calls {
		go func() {
			results[i] = call(together)
			ended <- i
		}()
	}
	<-ended
	grace, stop := w.budget.within(ctx, stragglerGrace+3*(w.budget.elapsed()-start))
	defer stop()
	select {
	case <-ended:
		return results, true
	case <-grace.Done():
	}
	giveUp(&failure{evidence.FaultTimeout, "no answer came while another call was under way"})
	if late := <-ended; results[late].Fault != nil && ctx.Err() == nil {
		results[late] = calls[late](ctx)
	}
	return results, false
}
