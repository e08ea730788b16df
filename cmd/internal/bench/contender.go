package main

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// contender is a command to time as a whole process.
type contender struct {
	name    string
	command []string
	stdin   string
	exit    int // the code with which it must end
	// talk is the one conversation that a server is timed for.
	talk func(io.Writer, *bufio.Reader) error
	// before and after run outside the timing. An error from either ends the benchmark.
	before, after func() error
}

// run runs the contender's process to its end.
func (c contender) run(process *exec.Cmd) error {
	if c.talk != nil {
		return converse(process, c.talk)
	}
	process.Stdin = strings.NewReader(c.stdin)
	err := process.Run()
	switch {
	case process.ProcessState != nil && process.ProcessState.ExitCode() == c.exit:
		return nil
	case err == nil:
		return errors.New("it found nothing wrong, and should have")
	}
	return err
}

// converse starts a server, has one conversation with it, and ends it.
func converse(process *exec.Cmd, talk func(io.Writer, *bufio.Reader) error) error {
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return err
	}
	err := talk(in, bufio.NewReader(out))
	_ = process.Process.Kill()
	_ = process.Wait()
	return err
}

func (b *bench) rungcheck(name string, args ...string) contender {
	return contender{name: name, command: append([]string{b.path("rungcheck")}, args...)}
}

// saving is a probe that writes a new file each time, so that no earlier one has to be kept.
func (b *bench) saving(name, address, flag, file string) contender {
	c := b.rungcheck(name, "probe", address, flag, file)
	c.before = func() error { return os.RemoveAll(b.path(file)) }
	return c
}

// setAside moves a folder out of the way, if it is there. It is deleted only at the end,
// since ext4 is slow to create files just after many have been deleted.
func (b *bench) setAside(folder string) error {
	aside, err := os.MkdirTemp(b.dir, "aside-")
	if err != nil {
		return err
	}
	err = os.Rename(b.path(folder), filepath.Join(aside, "folder"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (b *bench) address(s shape, delay time.Duration) string { return b.origin + s.path(delay, 0) }

// addresses lists sellers of one shape, one a line.
func (b *bench) addresses(s shape, delay time.Duration, count int) string {
	var list strings.Builder
	for n := range count {
		list.WriteString(b.origin + s.path(delay, n) + "\n")
	}
	return list.String()
}
