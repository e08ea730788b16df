// Command bench times rungcheck beside its peers, as whole processes, against sellers on
// loopback that have a process of their own. From the repository:
//
//	go run ./cmd/internal/bench
//
// The peers on the official SDKs run if RUNGCHECK_SDK names a folder with the packages of
// fixtures/official/package.json installed. Only ratios within one run mean anything.
package main

import (
	"bufio"
	"context"
	_ "embed" // the peer's script
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

//go:embed script.mjs
var script []byte

// bench is one run of the benchmark.
type bench struct {
	ctx    context.Context
	dir    string // scratch, and where the contenders run
	origin string // of the sellers
	runs   int    // 0 for each part's own number
	peers  bool

	targets []string // the rows of the last table
}

type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"one", (*bench).oneSeller},
	{"trips", (*bench).roundTrips},
	{"sweep", (*bench).sweepBesidePeers},
	{"plan", (*bench).plans},
	{"checks", (*bench).repeatedChecks},
	{"terms", (*bench).distinctTerms},
	{"commands", (*bench).commands},
	{"history", (*bench).history},
	{"scale", (*bench).sweepAtScale},
}

func main() {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	chosen := flag.String("parts", strings.Join(names, ","), "the parts to run")
	runs := flag.Int("runs", 0, "how often to run each command (default: as suits the part)")
	sessions := flag.Bool("sessions", false, "have the sellers keep MCP sessions, which rungcheck then ends")
	serving := flag.Bool("serve", false, "only serve the sellers, until standard input closes")
	flag.Parse()

	var err error
	wanted := strings.Split(*chosen, ",")
	unknown := func(name string) bool { return !slices.Contains(names, name) }
	switch {
	case *serving:
		err = serve(*sessions)
	case *runs < 0 || flag.NArg() > 0 || slices.ContainsFunc(wanted, unknown):
		err = errors.New("-runs takes a positive number, and -parts any of " + strings.Join(names, ","))
	default:
		err = run(wanted, *runs, *sessions)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(wanted []string, runs int, sessions bool) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	dir, err := os.MkdirTemp("", "rungcheck-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := &bench{ctx: ctx, dir: dir, runs: runs}
	if err := b.build(); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s. Times are medians; memory is the highest peak.\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	if err := b.findPeers(); err != nil {
		return err
	}
	stopSellers, err := b.startSellers(sessions)
	if err != nil {
		return err
	}
	defer stopSellers()
	return b.runParts(wanted)
}

// runParts carries on after a part that fails, so that the other figures are not lost.
func (b *bench) runParts(wanted []string) error {
	var failures []error
	for _, p := range parts {
		if !slices.Contains(wanted, p.name) || b.ctx.Err() != nil {
			continue
		}
		if err := p.run(b); err != nil {
			failures = append(failures, fmt.Errorf("part %s: %w", p.name, err))
		}
	}
	b.printTargets()
	return errors.Join(failures...)
}

func (b *bench) build() error {
	build := exec.CommandContext(b.ctx, "go", "build", "-o", b.dir,
		"rungcheck/cmd/rungcheck", "rungcheck/cmd/internal/bench/floor")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the programs; run this within the repository: %w\n%s", err, output)
	}
	return nil
}

func (b *bench) findPeers() error {
	sdk := os.Getenv("RUNGCHECK_SDK")
	if sdk == "" {
		fmt.Println("RUNGCHECK_SDK is not set, so the MCP SDK script and the adcp CLI are skipped; " +
			"see go doc ./fixtures/official.")
		return nil
	}
	b.peers = true
	modules, err := filepath.Abs(filepath.Join(sdk, "node_modules"))
	if err != nil {
		return err
	}
	if err := os.Symlink(modules, b.path("node_modules")); err != nil {
		return err
	}
	return os.WriteFile(b.path("script.mjs"), script, 0o600)
}

func (b *bench) startSellers(sessions bool) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.CommandContext(b.ctx, self, "-serve", "-sessions="+strconv.FormatBool(sessions))
	process.Stderr = os.Stderr
	lifeline, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	b.origin = strings.TrimSpace(line)
	return func() {
		_ = lifeline.Close()
		_ = process.Wait()
	}, err
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }
