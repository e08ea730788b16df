package command

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
)

const childArgsVariable = "RUNGCHECK_TEST_SWEEP"

// childProcess returns a process that runs the command line in place of the calling test,
// which must call becomeChild first.
func childProcess(t *testing.T, stdin string, args []string, launcher ...string) *exec.Cmd {
	launcher = append(launcher, os.Args[0], "-test.run=^"+t.Name()+"$")
	child := exec.CommandContext(t.Context(), launcher[0], launcher[1:]...)
	child.Env = append(os.Environ(), childArgsVariable+"="+strings.Join(args, "\n"))
	child.Stdin = strings.NewReader(stdin)
	return child
}

func becomeChild() {
	if args := os.Getenv(childArgsVariable); args != "" {
		system := System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
		os.Exit(Run(context.Background(), strings.Split(args, "\n"), system))
	}
}

func TestSweepSurvivesBeingKilled(t *testing.T) {
	becomeChild()
	const count = 90
	farm := startFarm(t, fixtures.Full())
	dir := t.TempDir()
	args := []string{"sweep", "-", "--out", dir, "--allow-private", "--concurrency", "8"}
	for _, fatal := range []int{30, 60} {
		reached := make(chan struct{})
		farm.onArrival(func(call context.Context, n int) {
			if n == fatal {
				close(reached)
				<-call.Done()
			}
		})
		child := childProcess(t, farm.list(count), args)
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		exited := make(chan error, 1)
		go func() { exited <- child.Wait() }()
		select {
		case <-reached:
			_ = child.Process.Kill()
			<-exited
		case err := <-exited:
			t.Fatalf("the sweep ended early: %v", err)
		}
	}
	farm.onArrival(nil)
	saved := readFile(t, dir, sweepdir.ScorecardsFile)
	saved = saved[:strings.LastIndexByte(saved, '\n')+1]
	if manifest, err := sweepdir.ReadManifest(dir); err != nil || manifest.Done() {
		t.Fatalf("after the kill: %+v, %v", manifest, err)
	}
	// Only those that were being probed may be missing.
	if lines := strings.Count(saved, "\n"); lines < 60-8 {
		t.Fatalf("only %d sellers were saved before the kill", lines)
	}
	shell{stdin: farm.list(count)}.run(t, args...).want(t, 0, "resuming")
	for target, line := range finishedSweep(t, dir, count) {
		if line.Ceiling != 4 {
			t.Errorf("%s: %s", target, line.Verdict)
		}
	}
	if !strings.HasPrefix(readFile(t, dir, sweepdir.ScorecardsFile), saved) {
		t.Error("what was saved before the kill was not kept")
	}
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestSweepOnAFullDisk(t *testing.T) {
	becomeChild()
	if runtime.GOOS == "windows" {
		t.Skip("it needs ulimit")
	}
	for blocks, file := range map[string]string{"4": ".har", "150": sweepdir.ScorecardsFile} {
		farm := startFarm(t, fixtures.Full())
		dir := t.TempDir()
		args := []string{"sweep", "-", "--out", dir, "--allow-private"}
		child := childProcess(t, farm.list(20), args, "sh", "-c", "ulimit -f "+blocks+` && exec "$@"`, "sh")
		output, _ := child.CombinedOutput()
		screen{
			err:  string(output),
			code: child.ProcessState.ExitCode(),
		}.want(t, 2, "cannot write ", file+": file too large", "the same command resumes")
		readCards(t, readFile(t, dir, sweepdir.ScorecardsFile))
		paths, _ := filepath.Glob(filepath.Join(dir, sweepdir.EvidenceFolder, "*"))
		for _, path := range paths {
			shell{}.run(t, "score", path).want(t, 0)
		}
		shell{stdin: farm.list(20)}.run(t, args...).want(t, 0)
		finishedSweep(t, dir, 20)
	}
}
