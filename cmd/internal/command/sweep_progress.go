package command

import (
	"fmt"
	"time"
)

// showProgress keeps a line up to date on a terminal, until the function it returns is called.
func (a *app) showProgress(progress func() (done, waiting int)) (stop func()) {
	if _, isTerminal := terminalWidth(a.Stderr); !isTerminal || a.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	started := time.Now()
	earlier, _ := progress()
	go func() {
		defer close(stopped)
		for width := 0; ; {
			done, waiting := progress()
			line := progressLine(done, waiting, done-earlier, time.Since(started))
			width = max(width, len(line))
			fmt.Fprintf(a.Stderr, "\r%-*s", width, line)
			select {
			case <-time.After(200 * time.Millisecond):
			case <-stopping:
				fmt.Fprintf(a.Stderr, "\r%*s\r", width+len("^C"), "")
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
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
