package command

import (
	"fmt"
	"sync"
	"time"
)

const progressInterval = 200 * time.Millisecond

// progress reports how many sellers are done, and how many are still to come.
type progress func() (done, waiting int)

// showProgress keeps a line up to date on a terminal, until the function it returns is called.
func (a *app) showProgress(current progress) (stop func()) {
	if !isTerminal(a.Stderr) || a.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stopping := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { a.drawProgress(current, stopping) })
	return func() {
		close(stopping)
		drawing.Wait()
	}
}

func (a *app) drawProgress(current progress, stopping <-chan struct{}) {
	started := time.Now()
	doneEarlier, _ := current()
	widest := 0
	for {
		done, waiting := current()
		line := progressLine(done, waiting, done-doneEarlier, time.Since(started))
		widest = max(widest, len(line))
		fmt.Fprintf(a.Stderr, "\r%-*s", widest, line)
		select {
		case <-time.After(progressInterval):
		case <-stopping:
			fmt.Fprintf(a.Stderr, "\r%*s\r", widest+len("^C"), "") // clears the line
			return
		}
	}
}

// progressLine estimates the time left from the sellers that this run has finished.
func progressLine(done, waiting, fresh int, elapsed time.Duration) string {
	line := fmt.Sprintf("Probed %d of %d", done, done+waiting)
	if fresh == 0 || waiting == 0 {
		return line
	}
	left := elapsed / time.Duration(fresh) * time.Duration(waiting)
	return fmt.Sprintf("%s, about %s left", line, max(left.Round(time.Second), time.Second))
}
