//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory returns a process's largest resident size. Linux starts the count at the
// size of the parent, so this program stays small: it imports no product package.
func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return int64(peak) //nolint:unconvert // it has 32 bits on some systems
}

// settle writes out what earlier runs left for the disk, so that the next does not pay for it.
func settle() { syscall.Sync() }
