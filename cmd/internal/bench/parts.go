package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/report"
	"rungcheck/rungs"
)

const (
	sweepDelay       = 50 * time.Millisecond
	sweepConcurrency = 256
	figuresHead      = "\tWall\tCPU\tMemory"
)

func (b *bench) rungcheck(name string, args ...string) contender {
	return contender{name: name, command: append([]string{b.path("rungcheck")}, args...)}
}

func (b *bench) addresses(s shape, delay time.Duration, count int) string {
	var list strings.Builder
	for n := range count {
		list.WriteString(b.origin + s.path(delay, n) + "\n")
	}
	return list.String()
}

// fetchers are the peers that fetch from a list of addresses, and do no more.
func (b *bench) fetchers(list string, concurrency int) []contender {
	atOnce := strconv.Itoa(concurrency)
	floor := contender{name: "floor: five bare POSTs", command: []string{b.path("floor"), atOnce}, stdin: list}
	if !b.peers {
		return []contender{floor}
	}
	script := contender{name: "MCP SDK script", command: []string{"node", "script.mjs", atOnce}, stdin: list}
	return []contender{floor, script}
}

// saving is a probe that writes a new file each time, so that no earlier one has to be kept.
func (b *bench) saving(name, address, flag, file string) contender {
	c := b.rungcheck(name, "probe", address, flag, file)
	c.before = func() error { return os.RemoveAll(b.path(file)) }
	return c
}

// probers are rungcheck and its peers, for one seller.
func (b *bench) probers(delay time.Duration) []contender {
	address := b.origin + ordinary.path(delay, 0)
	ours := b.saving("rungcheck probe", address, "--evidence", "one.har")
	return append([]contender{ours}, b.fetchers(address, 1)...)
}

// beside prints each contender's time as a multiple of the first one's.
func beside(title string, contenders []contender, results []figures) {
	rows := []string{figuresHead + "\tBeside rungcheck"}
	for i, c := range contenders {
		verdict := ""
		ratio := float64(results[i].wall) / float64(results[0].wall)
		if ratio > 1 {
			verdict = fmt.Sprintf("rungcheck is %.1f× as fast", ratio)
		} else if i > 0 {
			verdict = fmt.Sprintf("rungcheck takes %.2f× as long", 1/ratio)
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", c.name, results[i], verdict))
	}
	table(title, rows)
}

func (b *bench) oneSeller() error {
	contenders := b.probers(0)
	results, err := b.measure(21, contenders...)
	if err != nil {
		return err
	}
	if b.peers {
		cli := contender{name: "adcp CLI: get_products", command: []string{
			"node", filepath.Join("node_modules", "@adcp", "sdk", "bin", "adcp.js"), b.origin + ordinary.path(0, 0),
			"get_products", `{"buying_mode":"wholesale"}`, "--protocol", "mcp", "--json",
		}}
		slow, err := b.measure(3, cli)
		if err != nil {
			return err
		}
		contenders = append(contenders, cli)
		results = append(results, slow...)
	}
	beside("One seller (24 tools, 12 products)", contenders, results)
	return nil
}

func (b *bench) roundTrips() error {
	const delay = 100 * time.Millisecond
	near := b.probers(0)
	results, err := b.measure(5, slices.Concat(near, b.probers(delay))...)
	if err != nil {
		return err
	}
	rows := []string{"\tNo delay\tWith it\tRound trips"}
	for i, c := range near {
		quick := results[i].wall.Seconds()
		slow := results[len(near)+i].wall.Seconds()
		trips := (slow - quick) / delay.Seconds()
		rows = append(rows, fmt.Sprintf("%s\t%.3f s\t%.3f s\t%.1f", c.name, quick, slow, trips))
	}
	table("Round trips in a row, from 100 ms added to each reply", rows)
	return nil
}

// sweep writes a whole folder, and fails unless every seller was scored.
func (b *bench) sweep(name, folder string, s shape, delay time.Duration, count int) contender {
	atOnce := strconv.Itoa(sweepConcurrency)
	c := b.rungcheck(name, "sweep", "-", "--out", folder, "--allow-private", "--concurrency", atOnce)
	c.stdin = b.addresses(s, delay, count)
	c.before = func() error {
		defer settle()
		return os.RemoveAll(b.path(folder))
	}
	c.after = func() error {
		defer settle()
		return checkAllScored(b.path(folder), count)
	}
	return c
}

func checkAllScored(folder string, count int) error {
	manifest, err := sweepdir.ReadManifest(folder)
	if err != nil {
		return err
	}
	if scored := manifest.Found.Statuses[rungs.Scored]; scored != count {
		return fmt.Errorf("only %d of %d sellers were scored", scored, count)
	}
	return nil
}

func (b *bench) sweepBesidePeers() error {
	ours := b.sweep("rungcheck sweep", "sweep", ordinary, sweepDelay, 2000)
	contenders := append([]contender{ours}, b.fetchers(ours.stdin, sweepConcurrency)...)
	results, err := b.measure(5, contenders...)
	if err != nil {
		return err
	}
	beside("2,000 sellers, 50 ms a reply, 256 at once; only rungcheck scores and saves", contenders, results)
	return nil
}

func (b *bench) sweepAtScale() error {
	sizes := []struct {
		shape shape
		count int
	}{{ordinary, 20}, {ordinary, 2000}, {ordinary, 20_000}, {longTools, 500}}
	rows := []string{figuresHead + "\tWall a seller"}
	for _, size := range sizes {
		name := fmt.Sprintf("%d sellers with %s", size.count, size.shape.name)
		contenders := []contender{
			b.sweep(name, "sweep", size.shape, sweepDelay, size.count),
			b.rungcheck("  its diff with itself", "diff", "sweep", "sweep"),
		}
		results, err := b.measure(1, contenders...)
		if err != nil {
			return err
		}
		for i, c := range contenders {
			milliseconds := results[i].wall.Seconds() * 1000 / float64(size.count)
			rows = append(rows, fmt.Sprintf("%s\t%s\t%.2f ms", c.name, results[i], milliseconds))
		}
	}
	table("Sweeps by size, 50 ms a reply, 256 at once", rows)
	return nil
}

func (b *bench) commands() error {
	for _, s := range shapes {
		// This sweep is for the diff. It also has the sellers encode their replies before anything is timed.
		if _, err := b.once(b.sweep("", "new", s, 0, 5)); err != nil {
			return err
		}
		contenders := b.everyCommand(s)
		results, err := b.measure(3, contenders...)
		if err != nil {
			return err
		}
		rows := []string{figuresHead}
		for i, c := range contenders {
			rows = append(rows, fmt.Sprintf("%s\t%s", c.name, results[i]))
		}
		table("Each command, with "+s.name, rows)
	}
	return nil
}

// everyCommand is in the order in which the commands need each other's files.
func (b *bench) everyCommand(s shape) []contender {
	address := b.origin + s.path(0, 0)
	var contenders []contender
	for _, format := range report.FormatNames() {
		contenders = append(contenders, b.rungcheck("probe --format "+format, "probe", address, "--format", format))
	}
	probeFive := append([]string{"probe"}, strings.Fields(b.addresses(s, 0, 5))...)
	return append(contenders,
		b.rungcheck("probe --verbose", "probe", address, "--verbose"),
		b.saving("probe --evidence", address, "--evidence", "seller.har"),
		b.saving("probe --exhibit", address, "--exhibit", "seller.zip"),
		b.rungcheck("probe, 5 sellers", probeFive...),
		b.rungcheck("score", "score", "seller.har"),
		b.rungcheck("score, 2 files", "score", "seller.har", "seller.zip"),
		b.rungcheck("answers", "answers", "seller.har"),
		b.rungcheck("verify", "verify", "seller.zip"),
		b.sweep("sweep, 5 sellers", "old", s, 0, 5),
		b.rungcheck("diff of two such sweeps", "diff", "old", "new"),
		b.overMCP(address),
		b.inThePage(address),
	)
}
