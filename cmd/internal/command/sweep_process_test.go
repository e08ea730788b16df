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

const sweepChildArgs = "RUNGCHECK_TEST_SWEEP"

// sweepChild returns a process that runs the command line in place of the calling test,
// which must call sweepBecomeChild first.
func sweepChild(t *testing.T, stdin string, args []string, launcher ...string) *exec.Cmd {
	launcher = append(launcher, os.Args[0], "-test.run=^"+t.Name()+"$")
	child := exec.CommandContext(t.Context(), launcher[0], launcher[1:]...)
	child.Env, child.Stdin = append(os.Environ(), sweepChildArgs+"="+strings.Join(args, "\n")), strings.NewReader(stdin)
	return child
}

func sweepBecomeChild() {
	if args := os.Getenv(sweepChildArgs); args != "" {
		os.Exit(Run(context.Background(), strings.Split(args, "\n"), System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}))
	}
}

func TestSweepSurvivesBeingKilled(t *testing.T) {
	sweepBecomeChild()
	const count = 90
	farm, dir := startSweepFarm(t, fixtures.Full()), t.TempDir()
	args := []string{"sweep", "-", "--out", dir, "--allow-private", "--concurrency", "8"}
	for _, fatal := range []int{30, 60} {
		reached := make(chan struct{})
		farm.onArrival(func(call context.Context, n int) {
			if n == fatal {
				close(reached)
				<-call.Done()
			}
		})
		child := sweepChild(t, farm.list(count), args)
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
	saved := sweepRead(t, dir, sweepdir.ScorecardsFile)
	saved = saved[:strings.LastIndexByte(saved, '\n')+1]
	if m, err := sweepdir.ReadManifest(dir); err != nil || m.Done() || strings.Count(saved, "\n") < 60-8-32 { // less those being probed, and those waiting to be saved
		t.Fatalf("after the kill: %+v, %v, and %d sellers saved", m, err, strings.Count(saved, "\n"))
	}
	sweepCall{stdin: farm.list(count)}.run(t, args...).want(t, 0, "resuming")
	for target, line := range sweepFinished(t, dir, count) {
		if line.Ceiling != 4 {
			t.Errorf("%s: %s", target, line.Verdict)
		}
	}
	if !strings.HasPrefix(sweepRead(t, dir, sweepdir.ScorecardsFile), saved) {
		t.Error("what was saved before the kill was not kept")
	}
}

// A limit on the size of files fails a write partway, as a full disk does.
func TestSweepOnAFullDisk(t *testing.T) {
	sweepBecomeChild()
	if runtime.GOOS == "windows" {
		t.Skip("it needs ulimit")
	}
	for blocks, file := range map[string]string{"4": ".har", "150": sweepdir.ScorecardsFile} {
		farm, dir := startSweepFarm(t, fixtures.Full()), t.TempDir()
		args := []string{"sweep", "-", "--out", dir, "--allow-private"}
		child := sweepChild(t, farm.list(20), args, "sh", "-c", "ulimit -f "+blocks+` && exec "$@"`, "sh")
		output, _ := child.CombinedOutput()
		sweepScreen{err: string(output), code: child.ProcessState.ExitCode()}.want(t, 2, "cannot write ", file+": file too large", "the same command resumes")
		sweepLines(t, sweepRead(t, dir, sweepdir.ScorecardsFile))
		paths, _ := filepath.Glob(filepath.Join(dir, sweepdir.EvidenceFolder, "*"))
		for _, path := range paths {
			sweepCall{}.run(t, "score", path).want(t, 0)
		}
		sweepCall{stdin: farm.list(20)}.run(t, args...).want(t, 0)
		sweepFinished(t, dir, 20)
	}
}
