// Command rungcheck tells an advertising buyer how much autonomy it can safely give
// its buying agent with a given seller.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/pkg/browser"

	"rungcheck/cmd/internal/command"
)

// softMemoryLimit makes the collector work harder before a seller at its limits
// can push the process past 256 MiB.
const softMemoryLimit = 216 << 20

// gracePeriod is how long a command has to stop by itself after Ctrl-C.
const gracePeriod = time.Second

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C ends the process outright
		time.Sleep(gracePeriod)
		os.Exit(command.ExitInterrupted)
	})
	browser.Stdout = nil // what a browser prints is no part of our output
	browser.Stderr = nil
	system := command.System{
		Stdin:       os.Stdin,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
		Getenv:      os.Getenv,
		OpenBrowser: browser.OpenURL,
	}
	os.Exit(command.Run(ctx, os.Args[1:], system))
}
