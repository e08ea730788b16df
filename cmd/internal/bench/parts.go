package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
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
	peers := []contender{{name: "floor: five bare POSTs", command: []string{b.path("floor"), strconv.Itoa(concurrency)}, stdin: list}}
	if b.peers {
		peers = append(peers, contender{name: "MCP SDK script", command: []string{"node", "script.mjs", strconv.Itoa(concurrency)}, stdin: list})
	}
	return peers
}

// probers are rungcheck and its peers, for one seller.
func (b *bench) probers(delay time.Duration) []contender {
	address := b.origin + ordinary.path(delay, 0)
	return append([]contender{b.rungcheck("rungcheck probe", "probe", address, "--evidence", "one.har")}, b.fetchers(address, 1)...)
}

// beside prints each contender's time as a multiple of the first one's.
func beside(title string, contenders []contender, results []figures) {
	rows := []string{figuresHead + "\tBeside rungcheck"}
	for i, c := range contenders {
		verdict := ""
		if ratio := float64(results[i].wall) / float64(results[0].wall); ratio > 1 {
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
	if err == nil && b.peers {
		cli := contender{name: "adcp CLI: get_products", command: []string{
			"node", filepath.Join("node_modules", "@adcp", "sdk", "bin", "adcp.js"), b.origin + ordinary.path(0, 0),
			"get_products", `{"buying_mode":"wholesale"}`, "--protocol", "mcp", "--json",
		}}
		var slow []figures
		slow, err = b.measure(3, cli)
		contenders, results = append(contenders, cli), append(results, slow...)
	}
	if err == nil {
		beside("One seller (24 tools, 12 products)", contenders, results)
	}
	return err
}

func (b *bench) roundTrips() error {
	const delay = 100 * time.Millisecond
	near, far := b.probers(0), b.probers(delay)
	results, err := b.measure(5, slices.Concat(near, far)...)
	if err != nil {
		return err
	}
	rows := []string{"\tNo delay\tWith it\tRound trips"}
	for i, c := range near {
		quick, slow := results[i].wall, results[len(near)+i].wall
		rows = append(rows, fmt.Sprintf("%s\t%.3f s\t%.3f s\t%.1f", c.name, quick.Seconds(), slow.Seconds(), float64(slow-quick)/float64(delay)))
	}
	table("Round trips in a row, from 100 ms added to each reply", rows)
	return nil
}

// sweep writes a whole folder, and fails unless every seller was scored.
func (b *bench) sweep(name, folder string, s shape, delay time.Duration, count int) contender {
	c := b.rungcheck(name, "sweep", "-", "--out", folder, "--allow-private", "--concurrency", strconv.Itoa(sweepConcurrency))
	c.stdin = b.addresses(s, delay, count)
	c.before = func() error {
		defer settle()
		return os.RemoveAll(b.path(folder))
	}
	c.after = func() error {
		defer settle()
		var manifest struct {
			Found struct{ Statuses struct{ Scored int } }
		}
		text, err := os.ReadFile(filepath.Join(b.path(folder), "sweep.json"))
		if err == nil {
			err = json.Unmarshal(text, &manifest)
		}
		if scored := manifest.Found.Statuses.Scored; err == nil && scored != count {
			err = fmt.Errorf("only %d of %d sellers were scored", scored, count)
		}
		return err
	}
	return c
}

func (b *bench) sweepBesidePeers() error {
	ours := b.sweep("rungcheck sweep", "sweep", ordinary, sweepDelay, 2000)
	contenders := append([]contender{ours}, b.fetchers(ours.stdin, sweepConcurrency)...)
	results, err := b.measure(5, contenders...)
	if err == nil {
		beside("2,000 sellers, 50 ms a reply, 256 at once; only rungcheck scores and saves", contenders, results)
	}
	return err
}

func (b *bench) sweepAtScale() error {
	rows := []string{figuresHead + "\tWall a seller"}
	for _, size := range []struct {
		shape
		count int
	}{{ordinary, 20}, {ordinary, 2000}, {ordinary, 20_000}, {longTools, 500}} {
		name := fmt.Sprintf("%d sellers with %s", size.count, size.name)
		contenders := []contender{b.sweep(name, "sweep", size.shape, sweepDelay, size.count), b.rungcheck("  its diff with itself", "diff", "sweep", "sweep")}
		results, err := b.measure(1, contenders...)
		if err != nil {
			return err
		}
		for i, c := range contenders {
			rows = append(rows, fmt.Sprintf("%s\t%s\t%.2f ms", c.name, results[i], results[i].wall.Seconds()*1000/float64(size.count)))
		}
	}
	table("Sweeps by size, 50 ms a reply, 256 at once", rows)
	return nil
}

func (b *bench) commands() error {
	// The complaint about a format that does not exist names those that do.
	complaint, _ := exec.CommandContext(b.ctx, b.path("rungcheck"), "demo", "--format", "?").CombinedOutput()
	_, formats, ok := strings.Cut(strings.TrimSpace(string(complaint)), "one of ")
	if !ok {
		return fmt.Errorf("cannot tell the formats from %q", complaint)
	}
	for _, s := range shapes {
		address := b.origin + s.path(0, 0)
		var contenders []contender
		for format := range strings.SplitSeq(formats, ", ") {
			contenders = append(contenders, b.rungcheck("probe --format "+format, "probe", address, "--format", format))
		}
		contenders = append(contenders,
			b.rungcheck("probe --verbose", "probe", address, "--verbose"),
			b.rungcheck("probe --evidence", "probe", address, "--evidence", "seller.har"),
			b.rungcheck("probe --exhibit", "probe", address, "--exhibit", "seller.zip"),
			b.rungcheck("probe, 5 sellers", append([]string{"probe"}, strings.Fields(b.addresses(s, 0, 5))...)...),
			b.rungcheck("score", "score", "seller.har"),
			b.rungcheck("answers", "answers", "seller.har"),
			b.rungcheck("verify", "verify", "seller.zip"),
			b.sweep("sweep, 5 sellers", "old", s, 0, 5),
			b.rungcheck("diff of two such sweeps", "diff", "old", "new"),
			b.overMCP(address), b.inThePage(address),
		)
		// This also has the sellers encode their replies before anything is timed.
		if _, err := b.once(b.sweep("", "new", s, 0, 5)); err != nil {
			return err
		}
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
